/** @file
 * The magnitude and phase of gradients.
 *
 * `gx` and `gy` are both S16, S32 or F32, with the same size and 1 to 4 channels. The magnitude may
 * overwrite either of them.
 */
#ifndef FOVEA_POLAR_H
#define FOVEA_POLAR_H

#include "core.h"

/** The unit and range of a phase. The phase of (0, 0) is 0. */
typedef enum fv_phase_range {
    FV_PHASE_SIGNED = 0,  /**< atan2(gy, gx) in 256ths of a turn, from 0 to 255, wrapping. */
    FV_PHASE_UNSIGNED = 1 /**< atan2(gy, gx) in degrees, plus 180 if negative: from 0 to 180. */
} fv_phase_range;

/** |gx| + |gy| or √(gx² + gy²), in the gradients' type.
 *
 * Integers saturate. L1 is exact. L2 is within 1, or 1 part in 2²² for S32 and F32, and exact for
 * S16 where the root is an integer. F32 squares cannot overflow.
 */
FV_API fv_status fv_magnitude(fv_context *fv, const fv_image *gx, const fv_image *gy,
                              fv_image *magnitude, fv_norm norm);

/** The gradients' direction in U8: within 1, and exact along the axes and diagonals. */
FV_API fv_status fv_phase(fv_context *fv, const fv_image *gx, const fv_image *gy, fv_image *phase,
                          fv_phase_range range);

/** fv_magnitude() and fv_phase(), reading the gradients from memory once. */
FV_API fv_status fv_magnitude_phase(fv_context *fv, const fv_image *gx, const fv_image *gy,
                                    fv_image *magnitude, fv_image *phase, fv_norm norm,
                                    fv_phase_range range);

/** atan2(gy, gx) of F32 gradients as F32, from 0 to `full_turn`, such as 360 or 2π. It is within
 * 2·10⁻⁵ of a turn, and exact along the axes. The angle of (0, 0) is 0. */
FV_API fv_status fv_compute_angle(fv_context *fv, const fv_image *gx, const fv_image *gy,
                                  fv_image *angle, double full_turn);

#endif
