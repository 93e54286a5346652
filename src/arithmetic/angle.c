/* The entry point of the F32 angle. */
#include <fovea/polar.h>

#include "reference/arithmetic/angle.h"
#include "src/common/operation.h"

fv_status fv_compute_angle(fv_context *fv, const fv_image *gx, const fv_image *gy, fv_image *angle,
                           double full_turn)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "gx", gx, FVI_TYPES(F32), FVI_ANY_CHANNELS) ||
        !fvi_check_src_like(fv, "gy", gy, gx, FV_F32, gx->channels) ||
        !fvi_check_real(fv, "full_turn", full_turn, 1e-9, 1e9) ||
        !fvi_check_dst_like(fv, "angle", angle, gx, FV_F32, gx->channels))
        return fvi_get_status(fv);
    /* Hastings's minimax arctangent (1955), in radians: within 10⁻⁴ from 0 to 1. */
    static const double coefficients[] = {0.9992150, -0.3211819, 0.1462766, -0.0389929};
    fvi_angle_params params = {.full_turn = (float)full_turn};
    for (int i = 0; i < 4; i++)
        params.coefficients[i] =
            (float)(coefficients[i] * full_turn / (360 * FVI_RADIANS_PER_DEGREE));
    return fvi_submit_point(fv, &(fvi_stage_desc){.in = {{"gx", gx}, {"gy", gy}},
                                                  .out = {{"angle", angle}},
                                                  .kernel = fvi_angle,
                                                  .elementwise = true,
                                                  FVI_PARAMS(params)});
}
