/* Scalar kernels on an ORB patch: intensity moments, the structure tensor and the rotated
 * pattern. A moment is under 31²·15·255 and a tensor sum at most 49·1020², so both fit 32 bits. */
#include "reference/feature/orb.h"

#include <stdlib.h>

const uint8_t fvi_orb_half_widths[FV_ORB_RADIUS + 1] = {15, 15, 15, 15, 14, 14, 14, 13,
                                                        13, 12, 11, 10, 9,  8,  6,  3};

static void compute_moments_scalar(fvi_orb_patch *patch)
{
    int32_t moment_x = 0, moment_y = 0;
    for (int y = -FV_ORB_RADIUS; y <= FV_ORB_RADIUS; y++) {
        const uint8_t *pixels = patch->center + y * patch->stride_bytes;
        for (int half_width = fvi_orb_half_widths[abs(y)], x = -half_width; x <= half_width; x++) {
            moment_x += x * pixels[x];
            moment_y += y * pixels[x];
        }
    }
    patch->sums[0] = moment_x;
    patch->sums[1] = moment_y;
}

FVI_DEFINE_VARIANT(fvi_orb_moments, scalar, .run = compute_moments_scalar);

static void compute_structure_scalar(fvi_orb_patch *patch)
{
    ptrdiff_t stride = patch->stride_bytes;
    memset(patch->sums, 0, sizeof patch->sums);
    for (int y = -FVI_ORB_HARRIS_RADIUS; y <= FVI_ORB_HARRIS_RADIUS; y++) {
        for (int x = -FVI_ORB_HARRIS_RADIUS; x <= FVI_ORB_HARRIS_RADIUS; x++) {
            const uint8_t *pixel = patch->center + y * stride + x;
            int diagonal = pixel[stride + 1] - pixel[-stride - 1],
                antidiagonal = pixel[1 - stride] - pixel[stride - 1];
            int gx = diagonal + antidiagonal + 2 * (pixel[1] - pixel[-1]),
                gy = diagonal - antidiagonal + 2 * (pixel[stride] - pixel[-stride]);
            patch->sums[0] += gx * gx;
            patch->sums[1] += gx * gy;
            patch->sums[2] += gy * gy;
        }
    }
}

FVI_DEFINE_VARIANT(fvi_orb_structure, scalar, .run = compute_structure_scalar);

FVI_INLINE int multiply_q10(int offset_q10, int factor_q15)
{
    return (offset_q10 * factor_q15 + (1 << 14)) >> 15;
}

static void rotate_pattern_scalar(fvi_orb_patch *patch, const fvi_orb_offsets *offsets)
{
    for (int y = -FVI_ORB_ROTATED_RADIUS; y <= FVI_ORB_ROTATED_RADIUS; y++)
        memcpy(patch->pixels + (y + FVI_ORB_ROTATED_RADIUS) * FVI_ORB_PITCH,
               patch->center + y * patch->stride_bytes - FVI_ORB_ROTATED_RADIUS,
               2 * FVI_ORB_ROTATED_RADIUS + 1);
    for (int i = 0, cosine = patch->cosine_q15, sine = patch->sine_q15; i < 2 * FVI_ORB_BITS; i++) {
        int x =
            (multiply_q10(offsets->x[i], cosine) - multiply_q10(offsets->y[i], sine) + 512) >> 10;
        int y =
            (multiply_q10(offsets->x[i], sine) + multiply_q10(offsets->y[i], cosine) + 512) >> 10;
        patch->indices[i] =
            (uint16_t)((y + FVI_ORB_ROTATED_RADIUS) * FVI_ORB_PITCH + x + FVI_ORB_ROTATED_RADIUS);
    }
}

FVI_DEFINE_VARIANT(fvi_orb_rotate, scalar, .run = rotate_pattern_scalar);
