/* NEON kernels on an ORB patch: intensity moments, the structure tensor and the rotated pattern. */
#include "reference/feature/orb.h"
#include "kernels/neon.h"

/* A row is columns −16 to −1 and 0 to 15. Column sums are at most 31·255, and a lane of y·(below
 * − above) is within ±15·4·255, so both fit S16. */
static void compute_moments_neon(fvi_orb_patch *patch)
{
    static const int8_t columns[32] = {-16, -15, -14, -13, -12, -11, -10, -9, -8, -7, -6,
                                       -5,  -4,  -3,  -2,  -1,  0,   1,   2,  3,  4,  5,
                                       6,   7,   8,   9,   10,  11,  12,  13, 14, 15};
    const uint8_t *above = patch->center - 16, *below = above;
    int8x16_t x[2] = {vld1q_s8(columns), vld1q_s8(columns + 16)};
    uint16x8x2_t sums[2] = {fvi_widen_u8(vsetq_lane_u8(0, vld1q_u8(above), 0)),
                            fvi_widen_u8(vld1q_u8(above + 16))};
    int32x4_t moment_y = vdupq_n_s32(0), moment_x = moment_y;
    for (int y = 1; y <= FV_ORB_RADIUS; y++) {
        above -= patch->stride_bytes;
        below += patch->stride_bytes;
        uint8x16_t half_width = vld1q_dup_u8(&fvi_orb_half_widths[y]), upper[2], lower[2];
        FVI_UNROLL
        for (int k = 0; k < 2; k++) {
            uint8x16_t is_inside = vcleq_u8((uint8x16_t)vabsq_s8(x[k]), half_width);
            upper[k] = vandq_u8(vld1q_u8(above + 16 * k), is_inside);
            lower[k] = vandq_u8(vld1q_u8(below + 16 * k), is_inside);
            sums[k].val[0] =
                vaddq_u16(sums[k].val[0], vaddl_u8(vget_low_u8(upper[k]), vget_low_u8(lower[k])));
            sums[k].val[1] = vaddq_u16(sums[k].val[1], vaddl_high_u8(upper[k], lower[k]));
        }
        uint16x8_t row_difference = vsubq_u16(vpadalq_u8(vpaddlq_u8(lower[0]), lower[1]),
                                              vpadalq_u8(vpaddlq_u8(upper[0]), upper[1]));
        moment_y = vpadalq_s16(moment_y, vmulq_n_s16((int16x8_t)row_difference, (int16_t)y));
    }
    FVI_UNROLL
    for (int k = 0; k < 4; k++) {
        int16x8_t weights = vmovl_s8(vld1_s8(columns + 8 * k)),
                  totals = (int16x8_t)sums[k / 2].val[k % 2];
        moment_x = vmlal_high_s16(vmlal_s16(moment_x, vget_low_s16(weights), vget_low_s16(totals)),
                                  weights, totals);
    }
    patch->sums[0] = vaddvq_s32(moment_x);
    patch->sums[1] = vaddvq_s32(moment_y);
}

FVI_DEFINE_VARIANT(fvi_orb_moments, neon, .run = compute_moments_neon);

/* The eighth lane is beyond the block, and is dropped from the sums of the upper halves. */
static void compute_structure_neon(fvi_orb_patch *patch)
{
    const uint8_t *pixels = patch->center - (FVI_ORB_HARRIS_RADIUS + 1) * (patch->stride_bytes + 1);
    int16x8_t differences[3] = {0}, smoothed[3] = {0};
    int32x4_t low[3] = {0}, high[3] = {0};
    FVI_UNROLL
    for (int y = 0; y < 2 * FVI_ORB_HARRIS_RADIUS + 3; y++, pixels += patch->stride_bytes) {
        uint8x8_t left = vld1_u8(pixels), right = vld1_u8(pixels + 2);
        differences[y % 3] = (int16x8_t)vsubl_u8(right, left);
        smoothed[y % 3] =
            (int16x8_t)vmlal_u8(vaddl_u8(left, right), vld1_u8(pixels + 1), vdup_n_u8(2));
        if (y < 2)
            continue;
        int16x8_t gx = vaddq_s16(vaddq_s16(differences[0], differences[1]),
                                 vaddq_s16(differences[2], differences[(y + 2) % 3]));
        int16x8_t gy = vsubq_s16(smoothed[y % 3], smoothed[(y + 1) % 3]);
        FVI_UNROLL
        for (int k = 0; k < 3; k++) {
            int16x8_t a = k < 2 ? gx : gy, b = k < 1 ? gx : gy;
            low[k] = vmlal_s16(low[k], vget_low_s16(a), vget_low_s16(b));
            high[k] = vmlal_high_s16(high[k], a, b);
        }
    }
    FVI_UNROLL
    for (int k = 0; k < 3; k++)
        patch->sums[k] = vaddvq_s32(vaddq_s32(low[k], vsetq_lane_s32(0, high[k], 3)));
}

FVI_DEFINE_VARIANT(fvi_orb_structure, neon, .run = compute_structure_neon);

/* Rotated offsets are within ±21.3 in Q10, which fits S16. */
static void rotate_pattern_neon(fvi_orb_patch *patch, const fvi_orb_offsets *offsets)
{
    ptrdiff_t stride = patch->stride_bytes;
    const uint8_t *corner = patch->center - FVI_ORB_ROTATED_RADIUS * (stride + 1);
    for (int y = 0; y <= 2 * FVI_ORB_ROTATED_RADIUS; y++) {
        const uint8_t *src = corner + y * stride;
        const uint8x16_t pixels[3] = {vld1q_u8(src), vld1q_u8(src + 16), vld1q_u8(src + 32)};
        fvi_store_vectors(patch->pixels + y * FVI_ORB_PITCH, pixels, 3);
    }
    int16x8_t cosine = vdupq_n_s16(patch->cosine_q15), sine = vdupq_n_s16(patch->sine_q15);
    int16x8_t center = vdupq_n_s16(FVI_ORB_ROTATED_RADIUS * (FVI_ORB_PITCH + 1));
    for (int i = 0; i < 2 * FVI_ORB_BITS; i += 16) {
        uint16x8x2_t indices;
        FVI_UNROLL
        for (int k = 0; k < 2; k++) {
            int16x8_t x = vld1q_s16(offsets->x + i + 8 * k);
            int16x8_t y = vld1q_s16(offsets->y + i + 8 * k);
            int16x8_t rotated_x = vsubq_s16(vqrdmulhq_s16(x, cosine), vqrdmulhq_s16(y, sine));
            int16x8_t rotated_y = vaddq_s16(vqrdmulhq_s16(x, sine), vqrdmulhq_s16(y, cosine));
            indices.val[k] = (uint16x8_t)vaddq_s16(vrsraq_n_s16(center, rotated_x, 10),
                                                   vshlq_n_s16(vrshrq_n_s16(rotated_y, 10), 6));
        }
        fvi_store_pair(patch->indices + i, indices);
    }
}

FVI_DEFINE_VARIANT(fvi_orb_rotate, neon, .run = rotate_pattern_neon);
