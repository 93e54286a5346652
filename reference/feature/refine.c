/* Scalar step of sub-pixel refinement: bilinear samples, their central differences, and the
 * weighted sums of refine.h, in F32. */
#include "reference/feature/refine.h"

static float interpolate_h(const uint8_t *left, float fraction)
{
    return (float)left[0] + (float)(left[1] - left[0]) * fraction;
}

static void compute_sums_scalar(const fvi_refine_window *window, const float *weights,
                                float *samples, fvi_refine_sums *result)
{
    FVI_ASSERT(window->columns % FVI_REFINE_LANES == 0);
    const fvi_refine_window local_window = *window;
    ptrdiff_t pitch = (ptrdiff_t)fvi_get_sample_pitch(local_window.columns);

    for (int y = 0; y < 2 * local_window.radius + 3; y++) {
        for (int x = 0; x < local_window.columns + 2; x++) {
            const uint8_t *pixel = local_window.pixels + y * local_window.stride_bytes + x;
            float upper = interpolate_h(pixel, local_window.fraction_x),
                  lower = interpolate_h(pixel + local_window.stride_bytes, local_window.fraction_x);
            samples[y * pitch + x] = upper + (lower - upper) * local_window.fraction_y;
        }
    }
    fvi_refine_sums sums = {0};

    for (int y = 0; y <= 2 * local_window.radius; y++) {
        for (int x = 0; x < local_window.columns; x++) {
            const float *center = samples + (y + 1) * pitch + x + 1;
            float gx = center[1] - center[-1], gy = center[pitch] - center[-pitch],
                  weight = *weights++;
            float projection =
                gx * (float)(x - local_window.radius) + gy * (float)(y - local_window.radius);
            const float terms[5] = {weight * gx * gx, weight * gx * gy, weight * gy * gy,
                                    weight * gx * projection, weight * gy * projection};
            for (int i = 0; i < 5; i++)
                sums.lanes[i][x % FVI_REFINE_LANES] += terms[i];
        }
    }
    *result = sums;
}

FVI_DEFINE_VARIANT(fvi_refine_step, scalar, .run = compute_sums_scalar);
