/* The entry points of convolution with integer taps. */
#include "src/filter/weighted_sum.h"
#include "src/runtime/feed_ops.h"

static bool check_call(fv_context *fv, const fv_image *src, fv_image *dst, int width, int height,
                       const fv_border *border)
{
    fv_type type = fvi_get_type_or_default(dst, FV_U8);
    return fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_ANY_CHANNELS) &&
           fvi_check_int(fv, "width", width, 1, FV_MAX_KERNEL_SIDE) &&
           fvi_check_int(fv, "height", height, 1, FV_MAX_KERNEL_SIDE) &&
           fvi_check_border(fv, border, src->type, src->channels, false) &&
           fvi_check_type(fv, "dst", type, FVI_TYPES(U8) | FVI_TYPES(S16) | FVI_TYPES(S32)) &&
           fvi_check_dst_like(fv, "dst", dst, src, type, src->channels);
}

/* A call whose taps an earlier stage writes. `taps_y` is null unless it is separable. */
typedef struct {
    fv_image src, dst;
    const int16_t *taps, *taps_y;
    int width, height, divisor;
    fv_border border;
} convolve_call;

static fv_status repeat_convolve_call(fv_context *fv, const void *values, void *user)
{
    (void)values;
    convolve_call *call = user;
    if (call->taps_y)
        return fv_convolve_separable(fv, &call->src, &call->dst, call->taps, call->width,
                                     call->taps_y, call->height, call->divisor, call->border);
    return fv_convolve(fv, &call->src, &call->dst, call->taps, call->width, call->height,
                       call->divisor, call->border);
}

static fv_status defer_convolution(fv_context *fv, convolve_call call, fv_image *dst)
{
    fvi_defer_call(fv, repeat_convolve_call, &call, sizeof call);
    *dst = call.dst;
    return fvi_get_status(fv);
}

fv_status fv_convolve(fv_context *fv, const fv_image *src, fv_image *dst, const int16_t *taps,
                      int width, int height, int divisor, fv_border border)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_pointer(fv, "taps", taps) ||
        !check_call(fv, src, dst, width, height, &border) ||
        !fvi_check_int(fv, "width times height", width * height, 1, FV_MAX_TAPS))
        return fvi_get_status(fv);
    if (fvi_is_result(fv, taps, (size_t)width * (size_t)height * sizeof *taps))
        return defer_convolution(
            fv, (convolve_call){*src, *dst, taps, NULL, width, height, divisor, border}, dst);
    return fvi_submit_convolution(fv, src, (fvi_port){"dst", dst}, taps, width, height, divisor,
                                  fvi_has_variable_parameters(fv), &border);
}

fv_status fv_convolve_separable(fv_context *fv, const fv_image *src, fv_image *dst,
                                const int16_t *taps_x, int width, const int16_t *taps_y, int height,
                                int divisor, fv_border border)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_pointer(fv, "taps_x", taps_x) ||
        !fvi_check_pointer(fv, "taps_y", taps_y) ||
        !check_call(fv, src, dst, width, height, &border))
        return fvi_get_status(fv);
    size_t x_bytes = (size_t)width * sizeof *taps_x, y_bytes = (size_t)height * sizeof *taps_y;
    if (fvi_is_result(fv, taps_x, x_bytes) || fvi_is_result(fv, taps_y, y_bytes))
        return defer_convolution(fv,
                                 (convolve_call){*src, *dst, fvi_retain_array(fv, taps_x, x_bytes),
                                                 fvi_retain_array(fv, taps_y, y_bytes), width,
                                                 height, divisor, border},
                                 dst);
    return fvi_submit_weighted_sum(fv, src, (fvi_port){"dst", dst}, (fvi_taps){taps_x, width},
                                   (fvi_taps){taps_y, height}, divisor,
                                   fvi_has_variable_parameters(fv), &border);
}
