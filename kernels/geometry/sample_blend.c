/* Bilinear blends of the taps that the scratch holds, or of F32 pixels directly from the source.
 * Each blends vertically, then horizontally:
 *
 *     U8    as bilinear.h
 *     U16   the same with Q16 fractions: columns are at most 65535·2¹⁶, and fit U32
 *     F32   first·(1 − weight) + second·weight */
#include "kernels/geometry/sample_blend.h"
#include "kernels/geometry/bilinear.h"

/* The pixel that each of 8·channels elements belongs to. */
static const uint8_t pixel_of_element[FV_MAX_CHANNELS][FVI_BLOCK * FV_MAX_CHANNELS] = {
    {0, 1, 2, 3, 4, 5, 6, 7},
    {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7},
    {0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 7, 7, 7},
    {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3,
     4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7},
};

/* The Q16 fractions of eight coordinates from index `i`. Null `fine` bits are 0. */
FVI_INLINE uint16x8_t load_fractions_q16(const int32_t *position_q8, const uint8_t *fine, size_t i)
{
    uint16x8_t coarse =
        vshlq_n_u16(fvi_unzip_low_halves((uint32x4_t)vld1q_s32(position_q8 + i),
                                         (uint32x4_t)vld1q_s32(position_q8 + i + 4)),
                    8);
    return fine ? vaddw_u8(coarse, vld1_u8(fine + i)) : coarse;
}

FVI_INLINE uint16x4_t get_half(uint16x8_t lanes, bool is_high)
{
    return is_high ? vget_high_u16(lanes) : vget_low_u16(lanes);
}

/* fvi_blend_taps() at twice the width, on one half of the vectors. */
FVI_INLINE uint16x4_t blend_u16(const uint8x16_t taps[4], uint16x8_t x_q16, uint16x8_t y_q16,
                                bool is_high)
{
    uint32x4_t columns[2];
    FVI_UNROLL
    for (int k = 0; k < 2; k++) {
        uint16x4_t top = get_half((uint16x8_t)taps[k], is_high),
                   y_weights = get_half(y_q16, is_high);
        columns[k] = vmlal_u16(vmlsl_u16(vshll_n_u16(top, 16), top, y_weights),
                               get_half((uint16x8_t)taps[k + 2], is_high), y_weights);
    }
    int32x4_t centered =
        (int32x4_t)vshll_n_u16(get_half(veorq_u16(x_q16, vdupq_n_u16(0x8000)), is_high), 16);
    int32x4_t horizontal_term =
        vqrdmulhq_s32((int32x4_t)vhsubq_u32(columns[1], columns[0]), centered);
    return vraddhn_u32(vhaddq_u32(columns[0], columns[1]), (uint32x4_t)horizontal_term);
}

/* Returns `first` exactly where it equals `second` or `weight` is 0. */
FVI_INLINE float32x4_t interpolate_weighted(float32x4_t first, float32x4_t second,
                                            float32x4_t complement, float32x4_t weight,
                                            uint32x4_t has_weight)
{
    float32x4_t sum = vaddq_f32(vmulq_f32(first, complement), vmulq_f32(second, weight));
    return vbslq_f32(vbicq_u32(has_weight, vceqq_f32(first, second)), sum, first);
}

typedef struct {
    float32x4_t complement, weight;
    uint32x4_t has_weight;
} blend_weights;

FVI_INLINE blend_weights make_weights(uint32x4_t fraction_q16)
{
    float32x4_t weight = vcvtq_n_f32_u32(fraction_q16, 16);
    return (blend_weights){vsubq_f32(vdupq_n_f32(1), weight), weight,
                           vtstq_u32(fraction_q16, fraction_q16)};
}

FVI_INLINE float32x4_t interpolate_linear(float32x4_t first, float32x4_t second,
                                          uint32x4_t fraction_q16)
{
    blend_weights weights = make_weights(fraction_q16);
    return interpolate_weighted(first, second, weights.complement, weights.weight,
                                weights.has_weight);
}

FVI_INLINE float32x4_t interpolate_by_lane(const uint8x16_t pair[2], blend_weights weights,
                                           size_t lane)
{
    return interpolate_weighted(
        (float32x4_t)pair[0], (float32x4_t)pair[1], vdupq_n_f32(weights.complement[lane]),
        vdupq_n_f32(weights.weight[lane]), vdupq_n_u32(weights.has_weight[lane]));
}

FVI_INLINE float32x4_t blend_f32(const uint8x16_t taps[4], uint16x8_t x_q16, uint16x8_t y_q16,
                                 bool is_high)
{
    uint32x4_t y_weights = vmovl_u16(get_half(y_q16, is_high));
    return interpolate_linear(
        interpolate_linear((float32x4_t)taps[0], (float32x4_t)taps[2], y_weights),
        interpolate_linear((float32x4_t)taps[1], (float32x4_t)taps[3], y_weights),
        vmovl_u16(get_half(x_q16, is_high)));
}

/* Sixteen bytes of each tap, from `offset`. */
FVI_INLINE void load_taps(const fvi_sample_scratch *scratch, fv_type type, bool is_paired,
                          size_t offset, uint8x16_t taps[4])
{
    FVI_UNROLL
    for (int k = 0; k < 4; k += 2) {
        taps[k] = vld1q_u8(scratch->taps[k] + (is_paired ? 2 * offset : offset));
        taps[k + 1] = vld1q_u8(is_paired ? scratch->taps[k] + 2 * offset + 16
                                         : scratch->taps[k + 1] + offset);
        if (is_paired && type == FV_U16) {
            uint16x8x2_t sides = vuzpq_u16((uint16x8_t)taps[k], (uint16x8_t)taps[k + 1]);
            taps[k] = (uint8x16_t)sides.val[0];
            taps[k + 1] = (uint8x16_t)sides.val[1];
        } else if (is_paired) {
            uint32x4x2_t sides = vuzpq_u32((uint32x4_t)taps[k], (uint32x4_t)taps[k + 1]);
            taps[k] = (uint8x16_t)sides.val[0];
            taps[k + 1] = (uint8x16_t)sides.val[1];
        }
    }
}

/* Eight elements, which start `offset` bytes into the row. */
FVI_INLINE void blend_elements(const fvi_sample_scratch *scratch, fv_type type, bool is_paired,
                               size_t offset, uint16x8_t x_q16, uint16x8_t y_q16, uint8_t *dst)
{
    uint8x16_t taps[4], next_taps[4];
    if (type == FV_U8) {
        FVI_UNROLL
        for (int k = 0; k < 4; k += 2)
            taps[k] = vcombine_u8(vld1_u8(scratch->taps[k] + offset),
                                  vld1_u8(scratch->taps[k + 1] + offset));
        fvi_bilinear_partial blend =
            fvi_blend_taps(taps[0], taps[2], (int16x8_t)veorq_u16(x_q16, vdupq_n_u16(0x8000)),
                           fvi_unzip_high_bytes(y_q16, y_q16));
        vst1_u8(dst + offset, fvi_finish_blend(blend));
    } else if (type == FV_U16) {
        load_taps(scratch, type, is_paired, offset, taps);
        vst1q_u8(dst + offset, (uint8x16_t)vcombine_u16(blend_u16(taps, x_q16, y_q16, false),
                                                        blend_u16(taps, x_q16, y_q16, true)));
    } else {
        load_taps(scratch, type, is_paired, offset, taps);
        load_taps(scratch, type, is_paired, offset + 16, next_taps);
        vst1q_u8(dst + offset, (uint8x16_t)blend_f32(taps, x_q16, y_q16, false));
        vst1q_u8(dst + offset + 16, (uint8x16_t)blend_f32(next_taps, x_q16, y_q16, true));
    }
}

/* Blends each block as `channels` vectors of eight elements, with the fractions permuted to
 * match. */
FVI_INLINE void blend_staged_type(const fvi_sample_job *job, fv_type type, bool is_paired,
                                  fvi_positions positions, size_t count, uint8_t *dst)
{
    const fvi_sample_scratch *scratch = job->scratch;
    int channels = is_paired ? 1 : job->sampler->src.channels;
    uint8x16_t fraction_indices[FV_MAX_CHANNELS]; /* indices of each element's 16-bit fraction */
    for (int part = 0; part < channels; part++) {
        uint16x8_t pixel = vmovl_u8(vld1_u8(pixel_of_element[channels - 1] + FVI_BLOCK * part));
        fraction_indices[part] = (uint8x16_t)vmlaq_n_u16(vdupq_n_u16(0x0100), pixel, 0x0202);
    }
    size_t offset_bytes = 0;
    for (size_t i = 0; i < count; i += FVI_BLOCK) {
        uint16x8_t x_q16 = load_fractions_q16(positions.x_q8, positions.fine_x, i);
        uint16x8_t y_q16 = load_fractions_q16(positions.y_q8, positions.fine_y, i);
        for (int part = 0; part < channels; part++) {
            blend_elements(
                scratch, type, is_paired, offset_bytes,
                is_paired ? x_q16
                          : (uint16x8_t)vqtbl1q_u8((uint8x16_t)x_q16, fraction_indices[part]),
                is_paired ? y_q16
                          : (uint16x8_t)vqtbl1q_u8((uint8x16_t)y_q16, fraction_indices[part]),
                dst);
            offset_bytes += FVI_BLOCK * fvi_get_element_bytes(type);
        }
    }
}

void fvi_blend_staged(const fvi_sample_job *job, bool is_paired, fvi_positions positions,
                      size_t count, uint8_t *dst)
{
    fv_type type = job->sampler->src.type;
    if (type == FV_U8)
        blend_staged_type(job, FV_U8, false, positions, count, dst);
    else if (type == FV_U16 && is_paired)
        blend_staged_type(job, FV_U16, true, positions, count, dst);
    else if (type == FV_U16)
        blend_staged_type(job, FV_U16, false, positions, count, dst);
    else if (is_paired)
        blend_staged_type(job, FV_F32, true, positions, count, dst);
    else
        blend_staged_type(job, FV_F32, false, positions, count, dst);
}

/* Two pixels of two channels are a vector, and one load has a pixel's left and right taps. */
FVI_INLINE float32x4_t blend_pixel_pair(const fvi_sampler *sampler, const int32_t *offsets,
                                        blend_weights x, blend_weights y)
{
    uint64x2_t sides[2][2]; /* [row][left or right] */
    FVI_EACH (row, 2) {
        uint64x2_t first = (uint64x2_t)vld1q_u8(sampler->rows[row] + offsets[0]);
        uint64x2_t second = (uint64x2_t)vld1q_u8(sampler->rows[row] + offsets[1]);
        sides[row][0] = vzip1q_u64(first, second);
        sides[row][1] = vzip2q_u64(first, second);
    }
    float32x4_t columns[2];
    FVI_EACH (side, 2)
        columns[side] =
            interpolate_weighted((float32x4_t)sides[0][side], (float32x4_t)sides[1][side],
                                 y.complement, y.weight, y.has_weight);
    return interpolate_weighted(columns[0], columns[1], x.complement, x.weight, x.has_weight);
}

void fvi_blend_float_pairs(const fvi_sampler *sampler, fvi_positions positions,
                           const int32_t *offsets, size_t count, uint8_t *restrict dst)
{
    for (size_t i = 0; i < count; i += FVI_BLOCK, dst += 64) {
        uint16x8_t x_q16 = load_fractions_q16(positions.x_q8, positions.fine_x, i);
        uint16x8_t y_q16 = load_fractions_q16(positions.y_q8, positions.fine_y, i);
        uint16x8x2_t x_pairs = vzipq_u16(x_q16, x_q16), y_pairs = vzipq_u16(y_q16, y_q16);
        uint8x16_t results[4];
        FVI_EACH (v, 4)
            results[v] = (uint8x16_t)blend_pixel_pair(
                sampler, offsets + i + 2 * v,
                make_weights(vmovl_u16(get_half(x_pairs.val[v / 2], v % 2))),
                make_weights(vmovl_u16(get_half(y_pairs.val[v / 2], v % 2))));
        fvi_store_vectors(dst, results, 4);
    }
}

/* A pixel is a vector. With three channels, the next one overwrites its unused lane. */
void fvi_blend_wide(const fvi_sampler *sampler, fvi_positions positions, const int32_t *offsets,
                    size_t count, uint8_t *dst)
{
    size_t pixel_bytes = sampler->pixel_bytes;
    const uint8_t *upper = sampler->src.data, *lower = upper + sampler->src.stride_bytes;
    const uint8_t *corners[2][2] = {{upper, lower}, {upper + pixel_bytes, lower + pixel_bytes}};
    for (size_t i = 0; i < count; i += FVI_BLOCK) {
        uint16x8_t x_q16 = load_fractions_q16(positions.x_q8, positions.fine_x, i);
        uint16x8_t y_q16 = load_fractions_q16(positions.y_q8, positions.fine_y, i);
        for (int half = 0; half < 2; half++, offsets += 4, dst += 4 * pixel_bytes) {
            blend_weights x_weights = make_weights(vmovl_u16(vget_low_u16(x_q16))),
                          y_weights = make_weights(vmovl_u16(vget_low_u16(y_q16)));
            x_q16 = vextq_u16(x_q16, x_q16, 4);
            y_q16 = vextq_u16(y_q16, y_q16, 4);
            uint8x16_t pixels[4];
            FVI_EACH (k, 4) {
                uint8x16_t columns[2];
                FVI_EACH (side, 2)
                    columns[side] = (uint8x16_t)interpolate_by_lane(
                        (uint8x16_t[]){vld1q_u8(corners[side][0] + offsets[k]),
                                       vld1q_u8(corners[side][1] + offsets[k])},
                        y_weights, k);
                pixels[k] = (uint8x16_t)interpolate_by_lane(columns, x_weights, k);
            }
            /* The last vector ends where its pixel does. */
            if (pixel_bytes == 12)
                pixels[3] = vextq_u8(vextq_u8(pixels[2], pixels[2], 12), pixels[3], 12);
            FVI_EACH (k, 4)
                vst1q_u8(dst + (k < 3 ? k * pixel_bytes : 4 * pixel_bytes - 16), pixels[k]);
        }
    }
}
