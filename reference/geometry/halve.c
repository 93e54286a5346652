/* The scalar means of 2×2 blocks. */
#include "reference/geometry/halve.h"

#define MEAN_OF_INTEGERS(a, b, c, d) (((a) + (b) + (c) + (d) + 2) >> 2)
#define MEAN_OF_FLOATS(a, b, c, d) (((a) * 0.25f + (b) * 0.25f) + ((c) * 0.25f + (d) * 0.25f))

#define HALVE(name, type, mean)                                                                    \
    FVI_SCALAR_BLOCK_KERNEL(name, .vector_width = 2, .row_count = 2)                               \
    {                                                                                              \
        typedef type element;                                                                      \
        size_t channels = (size_t)*(const int *)args->params;                                      \
        const element *upper = fvi_get_input_row(args, 0, 0),                                      \
                      *lower = fvi_get_input_row(args, 0, 1);                                      \
        element *dst = fvi_get_output(args, 0);                                                    \
        for (size_t x = 0, count = args->count; x < count; x += 2)                                 \
            for (size_t i = x * channels; i < (x + 1) * channels; i++)                             \
                *dst++ =                                                                           \
                    (element)mean(upper[i], lower[i], upper[i + channels], lower[i + channels]);   \
    }

HALVE(fvi_halve_u8, uint8_t, MEAN_OF_INTEGERS)
HALVE(fvi_halve_u16, uint16_t, MEAN_OF_INTEGERS)
HALVE(fvi_halve_f32, float, MEAN_OF_FLOATS)
