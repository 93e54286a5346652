/* SSD = ΣP² + ΣT² − 2ΣPT, and ZNCC = (nΣPT − ΣPΣT) / √((nΣP² − (ΣP)²)(nΣT² − (ΣT)²)). With n at
 * most 2¹⁶, each sum is below 2³² and each product below 2⁴⁸. */
#include "reference/analysis/template.h"
#include "kernels/neon.h"

static void slide_columns(fvi_patch_columns columns, const uint8_t *entering,
                          const uint8_t *leaving, size_t count)
{
    int32_t *sums = (int32_t *)columns.sums, *squares = (int32_t *)columns.squares;
    for (size_t x = 0; x < count; x += 8) {
        uint8x8_t added = vld1_u8(entering + x), removed = vld1_u8(leaving + x);
        int16x8_t difference = (int16x8_t)vsubl_u8(added, removed),
                  sum = (int16x8_t)vaddl_u8(added, removed);
        int32x4_t results[4] = {
            vaddw_s16(vld1q_s32(sums + x), vget_low_s16(difference)),
            vaddw_high_s16(vld1q_s32(sums + x + 4), difference),
            vmlal_s16(vld1q_s32(squares + x), vget_low_s16(difference), vget_low_s16(sum)),
            vmlal_high_s16(vld1q_s32(squares + x + 4), difference, sum)};
        FVI_EACH (i, 4)
            vst1q_s32((i < 2 ? sums : squares) + x + i % 2 * 4, results[i]);
    }
}
FVI_DEFINE_VARIANT(fvi_slide_columns, neon, .run = slide_columns);

/* The sums of four consecutive patches, from `previous`, whose last lane is the one before. */
FVI_INLINE uint32x4_t slide_patches(uint32x4_t previous, const uint32_t *columns, size_t width)
{
    uint32x4_t zero = vdupq_n_u32(0),
               steps = vsubq_u32(vld1q_u32(columns + width - 1), vld1q_u32(columns - 1));
    steps = vaddq_u32(steps, vextq_u32(zero, steps, 3));
    steps = vaddq_u32(steps, vextq_u32(zero, steps, 2));
    return vaddq_u32(steps, vdupq_n_u32(previous[3]));
}

/* a·b − c·d, whose magnitude is below 2⁴⁷, correctly rounded: both of its parts convert exactly. */
FVI_INLINE float32x4_t subtract_products(uint32x4_t a, uint32x4_t b, uint32x4_t c, uint32x4_t d)
{
    uint64x2_t first =
        vmlsl_u32(vmull_u32(vget_low_u32(a), vget_low_u32(b)), vget_low_u32(c), vget_low_u32(d));
    uint64x2_t second = vmlsl_high_u32(vmull_high_u32(a, b), c, d);
    uint32x4_t low = vuzp1q_u32((uint32x4_t)first, (uint32x4_t)second);
    int32x4_t high = (int32x4_t)vcombine_u32(vshrn_n_u64(first, 23), vshrn_n_u64(second, 23));
    float32x4_t offset = vdupq_n_f32(0x1p23f);
    return vaddq_f32(vmulq_f32(vcvtq_f32_s32(high), offset),
                     vsubq_f32(vbslq_f32(vdupq_n_u32(0x7FFFFF), (float32x4_t)low, offset), offset));
}

FVI_INLINE void score_row(const fvi_template_sums *pattern, fvi_patch_columns columns,
                          const uint32_t *correlations, float *scores, size_t count, bool is_zncc)
{
    const fvi_template_sums template_sums = *pattern;
    uint32x4_t sums = vdupq_n_u32(fvi_sum_leading_columns(columns.sums, template_sums.width));
    uint32x4_t squares = vdupq_n_u32(fvi_sum_leading_columns(columns.squares, template_sums.width)),
               area = vdupq_n_u32(template_sums.area);
    float32x4_t one = vdupq_n_f32(1);
    for (size_t start = 0; start < count; start += 8) {
        float32x4_t results[2];
        FVI_EACH (v, 2) {
            size_t x = start + 4 * v;
            sums = slide_patches(sums, columns.sums + x, template_sums.width);
            squares = slide_patches(squares, columns.squares + x, template_sums.width);
            uint32x4_t products =
                vmlaq_n_u32(vld1q_u32(correlations + x), sums, template_sums.center);
            if (is_zncc) {
                float32x4_t covariance =
                    subtract_products(area, products, vdupq_n_u32(template_sums.sum), sums);
                float32x4_t norm =
                    vsqrtq_f32(vmaxq_f32(subtract_products(area, squares, sums, sums), one));
                results[v] = vmaxq_f32(
                    vminq_f32(vdivq_f32(vmulq_n_f32(covariance, template_sums.inverse_norm), norm),
                              one),
                    vnegq_f32(one));
            } else {
                results[v] =
                    vcvtq_f32_u32(vsubq_u32(vaddq_u32(squares, vdupq_n_u32(template_sums.squares)),
                                            vaddq_u32(products, products)));
            }
        }
        FVI_EACH (v, 2)
            vst1q_f32(scores + start + 4 * v, results[v]);
    }
}

static void score_patches(const fvi_template_sums *pattern, fvi_patch_columns columns,
                          const uint32_t *correlations, float *scores, size_t count)
{
    if (pattern->is_zncc)
        score_row(pattern, columns, correlations, scores, count, true);
    else
        score_row(pattern, columns, correlations, scores, count, false);
}
FVI_DEFINE_VARIANT(fvi_score_patches, neon, .run = score_patches);
