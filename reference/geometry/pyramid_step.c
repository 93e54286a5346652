/* The scalar pyramid steps, with the formulas of the contract. */
#include "reference/geometry/pyramid_step.h"

FVI_SCALAR_BLOCK_KERNEL(fvi_pyramid_down, .vector_width = 2, .row_count = 2)
{
    static const int taps[5] = {1, 4, 6, 4, 1};
    ptrdiff_t channels = *(const int *)args->params;
    uint8_t *dst = fvi_get_output(args, 0);
    for (ptrdiff_t x = 0, count = (ptrdiff_t)args->count; x < count; x += 2) {
        for (ptrdiff_t i = x * channels; i < (x + 1) * channels; i++) {
            int sum = 128;
            FVI_UNROLL
            for (int dy = -2; dy <= 2; dy++) {
                const uint8_t *src = (const uint8_t *)fvi_get_input_row(args, 0, dy) + i;
                sum += taps[dy + 2] * (src[-2 * channels] + 4 * src[-channels] + 6 * src[0] +
                                       4 * src[channels] + src[2 * channels]);
            }
            *dst++ = (uint8_t)(sum >> 8);
        }
    }
}

/* Eight times the value at the middle sample, or halfway to the next. */
FVI_INLINE int upsample_q3(int before, int middle, int after, int is_halfway)
{
    return is_halfway ? 4 * (middle + after) : before + 6 * middle + after;
}

FVI_SCALAR_BLOCK_KERNEL(fvi_pyramid_up, .vector_width = 2, .row_count = 2)
{
    ptrdiff_t channels = *(const int *)args->params;
    for (ptrdiff_t x = 0, count = (ptrdiff_t)args->count; x < count; x++) {
        for (ptrdiff_t c = 0; c < channels; c++) {
            int sums[3];
            for (int k = 0; k < 3; k++) {
                const uint8_t *src =
                    (const uint8_t *)fvi_get_input_row(args, 0, 2 * k - 2) + x / 2 * channels + c;
                sums[k] = upsample_q3(src[-channels], src[0], src[channels], x & 1);
            }
            for (int y = 0; y < 2; y++)
                ((uint8_t *)fvi_get_output_row(args, 0, y))[x * channels + c] =
                    (uint8_t)((upsample_q3(sums[0], sums[1], sums[2], y) + 32) >> 6);
        }
    }
}
