/* The adaptive threshold, as a composite of a blur, a subtraction and a threshold. */
#include <fovea/arithmetic.h>
#include <fovea/threshold.h>

#include "src/filter/separable.h"
#include "src/runtime/feed_ops.h"

#include <math.h>

fv_status fv_adaptive_threshold(fv_context *fv, const fv_image *src, fv_image *dst,
                                fv_adaptive_options options, fv_border border)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_odd(fv, "options.size", options.size, 3, FV_MAX_KERNEL_SIDE) ||
        !fvi_check_real(fv, "options.offset", options.offset, -255, 255) ||
        !fvi_check_int(fv, "options.weights", (int)options.weights, FV_BOX_WEIGHTS,
                       FV_GAUSSIAN_WEIGHTS) ||
        !fvi_check_filter(fv, src, FVI_TYPES(U8), dst, &border) ||
        !fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"dst", dst}, true))
        return fvi_get_status(fv);
    fv_image mean = {0}, difference = {0};
    fvi_begin_composite(fv);
    if (options.weights == FV_BOX_WEIGHTS)
        fv_box(fv, src, &mean, options.size, options.size, border);
    else
        fv_gaussian(fv, src, &mean, options.size, 0.15 * options.size + 0.35, border);
    double offset = ceil(options.offset);
    if (fvi_has_variable_parameters(fv)) { /* a signed difference serves offsets of both signs */
        difference.type = FV_S16;
        fv_subtract(fv, src, fv_operand_image(&mean), &difference);
        fv_compare(fv, &difference, fv_operand_constant(-offset), dst,
                   options.inverse ? FV_LESS_EQUAL : FV_GREATER);
        return fvi_end_composite(fv);
    }
    /* Bytes saturate at 0, so the difference is taken in the direction in which it matters:
     * src − mean > −offset, or equally not mean − src > offset − 1. */
    bool subtracts_src = offset > 0;
    fv_subtract(fv, subtracts_src ? &mean : src, fv_operand_image(subtracts_src ? src : &mean),
                &difference);
    fv_threshold(fv, &difference, dst, subtracts_src ? offset - 1 : -offset, 255,
                 subtracts_src != options.inverse ? FV_BINARY_INVERSE : FV_BINARY);
    return fvi_end_composite(fv);
}
