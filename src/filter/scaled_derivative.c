/* Scaled derivatives and Laplacians. U8 uses the exact integer kernels and then a conversion;
 * other types use float taps. */
#include <fovea/convert.h>

#include "src/filter/weighted_sum.h"

enum { MAX_SIZE = 7 };

static bool check_call(fv_context *fv, const fv_image *src, fv_image *dst, double scale,
                       double offset, const fv_border *border)
{
    return fvi_check_src(fv, "src", src, FVI_PIXEL_TYPES, FVI_ANY_CHANNELS) &&
           fvi_check_real(fv, "scale", scale, -1e30, 1e30) &&
           fvi_check_real(fv, "offset", offset, -1e30, 1e30) &&
           fvi_check_converting_filter(fv, src, dst, FV_F32, border);
}

static void scale_taps(float *scaled, const int16_t *taps, int count, double scale)
{
    for (int i = 0; i < count; i++)
        scaled[i] = (float)(taps[i] * scale);
}

static fv_image make_sums_image(const fv_image *src, int size)
{
    return fv_wrap(NULL, src->width, src->height, 0, size == 7 ? FV_S32 : FV_S16, src->channels);
}

static fv_status submit_square(fv_context *fv, const fv_image *src, fv_image *dst,
                               const int16_t *taps, int side, double scale, double offset,
                               const fv_border *border)
{
    fvi_begin_composite(fv);
    if (src->type == FV_U8) {
        fv_image sums = make_sums_image(src, side);
        fvi_submit_convolution(fv, src, (fvi_port){"sums", &sums}, taps, side, side, 1, false,
                               border);
        fv_convert(fv, &sums, dst, scale, offset);
    } else {
        float scaled[MAX_SIZE * MAX_SIZE];
        scale_taps(scaled, taps, side * side, scale);
        fv_convolve_float(fv, src, dst, scaled, side, side, (fv_convolve_options){-1, -1, offset},
                          *border);
    }
    return fvi_end_composite(fv);
}

static fv_status submit_separable(fv_context *fv, const fv_image *src, fv_image *dst,
                                  const int16_t *taps_x, const int16_t *taps_y,
                                  const fv_derivative_options *options, const fv_border *border)
{
    fvi_begin_composite(fv);
    if (src->type == FV_U8) {
        fv_image sums = make_sums_image(src, options->size);
        if (options->order_x + options->order_y == 1)
            fv_sobel(fv, src, options->order_x ? &sums : NULL, options->order_y ? &sums : NULL,
                     options->size, *border);
        else
            fvi_submit_weighted_sum(fv, src, (fvi_port){"sums", &sums},
                                    (fvi_taps){taps_x, options->size},
                                    (fvi_taps){taps_y, options->size}, 1, false, border);
        fv_convert(fv, &sums, dst, options->scale, options->offset);
    } else {
        float scaled[2][MAX_SIZE];
        scale_taps(scaled[0], taps_x, options->size, options->scale);
        scale_taps(scaled[1], taps_y, options->size, 1);
        fv_convolve_separable_float(fv, src, dst, scaled[0], options->size, scaled[1],
                                    options->size, (fv_convolve_options){-1, -1, options->offset},
                                    *border);
    }
    return fvi_end_composite(fv);
}

static void make_axis_taps(int16_t *taps, int size, int order)
{
    static const int16_t identity[] = {0, 1, 0}, scharr_smoothing[] = {3, 10, 3};
    if (order == 0 && size < 3)
        memcpy(taps, size == 1 ? identity : scharr_smoothing, sizeof identity);
    else
        fvi_make_derivative_taps(taps, fvi_max(size, 3), order);
}

fv_status fv_differentiate(fv_context *fv, const fv_image *src, fv_image *dst,
                           fv_derivative_options options, fv_border border)
{
    bool is_scharr = options.size == FV_SCHARR_SIZE;
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_int(fv, "options.order_x", options.order_x, 0, 2) ||
        !fvi_check_int(fv, "options.order_y", options.order_y, 0, 2) ||
        !fvi_check_int(fv, "options.order_x + options.order_y", options.order_x + options.order_y,
                       1, is_scharr ? 1 : 4) ||
        !(is_scharr || fvi_check_odd(fv, "options.size", options.size, 1, MAX_SIZE)) ||
        !check_call(fv, src, dst, options.scale, options.offset, &border))
        return fvi_get_status(fv);
    int16_t taps_x[MAX_SIZE], taps_y[MAX_SIZE], taps[9];
    make_axis_taps(taps_x, options.size, options.order_x);
    make_axis_taps(taps_y, options.size, options.order_y);
    if (options.size > 3)
        return submit_separable(fv, src, dst, taps_x, taps_y, &options, &border);
    for (int i = 0; i < 9; i++)
        taps[i] = (int16_t)(taps_x[i % 3] * taps_y[i / 3]);
    return submit_square(fv, src, dst, taps, 3, options.scale, options.offset, &border);
}

fv_status fv_compute_scaled_laplacian(fv_context *fv, const fv_image *src, fv_image *dst, int size,
                                      double scale, double offset, fv_border border)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_odd(fv, "size", size, 1, MAX_SIZE) ||
        !check_call(fv, src, dst, scale, offset, &border))
        return fvi_get_status(fv);
    int16_t taps[MAX_SIZE * MAX_SIZE];
    int side = fvi_make_laplacian_taps(taps, size);
    return submit_square(fv, src, dst, taps, side, scale, offset, &border);
}
