/** @file
 * Running sums and averages of frames.
 *
 * `src` is U8 with 1 to 4 channels. `acc` has the same size and channels, and is updated.
 */
#ifndef FOVEA_ACCUMULATE_H
#define FOVEA_ACCUMULATE_H

#include "core.h"

/** acc += src. `acc` is S16, which saturates, or F32. */
FV_API fv_status fv_accumulate(fv_context *fv, const fv_image *src, fv_image *acc);

/** acc += src² >> shift. `acc` is S16, which saturates, or F32. `shift` is from 0 to 15. */
FV_API fv_status fv_accumulate_squared(fv_context *fv, const fv_image *src, fv_image *acc,
                                       int shift);

/** acc = (1 − alpha)·acc + alpha·src, for `alpha` from 0 to 1.
 *
 * `acc` is U8, F32, or U16 in 8.8 fixed point (256 times the value). Integer results are within 1,
 * and exact at 0 and 1. A U8 accumulator stalls when `alpha` is small: at 0.01, differences under
 * about 50 never converge. Use a wider type for a slow average.
 */
FV_API fv_status fv_accumulate_weighted(fv_context *fv, const fv_image *src, fv_image *acc,
                                        double alpha);

#endif
