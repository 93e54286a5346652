/* Two pixels are linked if both are invalid, or both are valid and differ by at most
 * `max_difference`. A run is a maximal sequence of linked pixels in a row. */
#pragma once

#include "reference/kernel.h"

enum {
    FVI_RUN_STARTS = 1,
    FVI_RUN_ABOVE_STARTS = 2,
    FVI_RUNS_JOIN =
        4 /* linked to the pixel above, unless the previous column joins the same runs */
};

/* flags[x] describes column x + 1. `count` is at least the vector width. */
FVI_DEFINE_KERNEL_TYPE(fvi_flag_runs_variant, void, const int16_t *above, const int16_t *row,
                       uint8_t *flags, size_t count, int invalid_value, int max_difference);
FVI_DECLARE_TYPED_KERNEL(fvi_flag_runs_variant, fvi_flag_runs, neon, scalar);

FVI_INLINE bool fvi_are_linked(int a, int b, int invalid_value, int max_difference)
{
    return (a == invalid_value) == (b == invalid_value) && __builtin_abs(a - b) <= max_difference;
}
