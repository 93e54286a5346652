/* Gradients and the Laplacian. */
#include "reference/filter/sobel.h"
#include "src/filter/weighted_sum.h"

enum { MAX_SIZE = 7 };

static bool check_source(fv_context *fv, const fv_image *src, const fv_border *border)
{
    return fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_ANY_CHANNELS) &&
           fvi_check_border(fv, border, src->type, src->channels, false);
}

static bool check_output(fv_context *fv, const char *name, fv_image *dst, const fv_image *src,
                         int size)
{
    fv_type type = fvi_get_type_or_default(dst, size == 7 ? FV_S32 : FV_S16);
    if (size == 7 && type == FV_S16)
        return fvi_set_error(fv, FV_ERROR_OVERFLOW,
                             "%s is S16, which size 7 could overflow; use S32", name);
    return fvi_check_type(fv, name, type, FVI_TYPES(S16) | FVI_TYPES(S32)) &&
           fvi_check_dst_like(fv, name, dst, src, type, src->channels);
}

static bool check_gradients(fv_context *fv, const fv_image *src, fv_image *gx, fv_image *gy,
                            int size, const fv_border *border)
{
    return check_source(fv, src, border) &&
           (gx || gy || fvi_set_error(fv, FV_ERROR_NULL, "gx and gy are both null")) &&
           (!gx || check_output(fv, "gx", gx, src, size)) &&
           (!gy || check_output(fv, "gy", gy, src, size));
}

/* Size 3 takes one pass. Larger sizes are always Sobel filters. */
static void submit_gradient(fv_context *fv, const fv_image *src, fvi_port dst, fvi_taps horizontal,
                            fvi_taps vertical, fvi_kernel cascade, const fv_border *border)
{
    int size = fvi_max(horizontal.count, vertical.count);
    int16_t taps[9];
    for (int i = 0; size == 3 && i < horizontal.count * vertical.count; i++)
        taps[i] = (int16_t)(horizontal.values[i % horizontal.count] *
                            vertical.values[i / horizontal.count]);
    if (size == 3)
        fvi_submit_convolution(fv, src, dst, taps, horizontal.count, vertical.count, 1, false,
                               border);
    else if (dst.image->type == (size == 5 ? FV_S16 : FV_S32) && fvi_can_cascade(fv, cascade))
        fvi_submit_cascade(fv, src, dst, cascade, size, border);
    else
        fvi_submit_weighted_sum(fv, src, dst, horizontal, vertical, 1, false, border);
}

static fv_status submit_gradients(fv_context *fv, const fv_image *src, fv_image *gx, fv_image *gy,
                                  fvi_taps difference, fvi_taps smoothing, const fv_border *border)
{
    static const fvi_kernel cascades[][2] = {{fvi_sobel_5_x, fvi_sobel_5_y},
                                             {fvi_sobel_7_x, fvi_sobel_7_y}};
    const fvi_kernel *sobel = cascades[difference.count == 7];
    fvi_port ports[] = {{"gx", gx}, {"gy", gy}};
    if (gx && gy && !fvi_check_no_overlap(fv, ports[0], ports[1], false))
        return fvi_get_status(fv);
    fvi_begin_composite(fv);
    if (gx)
        submit_gradient(fv, src, ports[0], difference, smoothing, sobel[0], border);
    if (gy)
        submit_gradient(fv, src, ports[1], smoothing, difference, sobel[1], border);
    return fvi_end_composite(fv);
}

static bool are_both_s16(const fv_image *gx, const fv_image *gy)
{
    return gx && gy && gx->type == FV_S16 && gy->type == FV_S16;
}

static fv_status submit_gradient_pair(fv_context *fv, const fv_image *src, fv_image *gx,
                                      fv_image *gy, fvi_kernel kernel, const fv_border *border)
{
    size_t channels = (size_t)src->channels;
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"gx", gx}, {"gy", gy}},
                                 .kernel = kernel,
                                 .radius_x = 1,
                                 .radius_y = 1,
                                 .border = border,
                                 FVI_PARAMS(channels)};
    return fvi_submit_stencil(fv, &desc);
}

fv_status fv_sobel(fv_context *fv, const fv_image *src, fv_image *gx, fv_image *gy, int size,
                   fv_border border)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_odd(fv, "size", size, 3, MAX_SIZE) ||
        !check_gradients(fv, src, gx, gy, size, &border))
        return fvi_get_status(fv);
    if (size == 3 && are_both_s16(gx, gy))
        return submit_gradient_pair(fv, src, gx, gy, fvi_sobel_3, &border);
    int16_t difference[MAX_SIZE], smoothing[MAX_SIZE];
    fvi_make_derivative_taps(difference, size, 1);
    fvi_make_derivative_taps(smoothing, size, 0);
    return submit_gradients(fv, src, gx, gy, (fvi_taps){difference, size},
                            (fvi_taps){smoothing, size}, &border);
}

static const int16_t central_taps[] = {-1, 0, 1};

fv_status fv_scharr(fv_context *fv, const fv_image *src, fv_image *gx, fv_image *gy,
                    fv_border border)
{
    if (!fvi_begin_call(fv, __func__) || !check_gradients(fv, src, gx, gy, 3, &border))
        return fvi_get_status(fv);
    if (are_both_s16(gx, gy))
        return submit_gradient_pair(fv, src, gx, gy, fvi_scharr, &border);
    return submit_gradients(fv, src, gx, gy, (fvi_taps){central_taps, 3},
                            (fvi_taps){(const int16_t[]){3, 10, 3}, 3}, &border);
}

fv_status fv_central_difference(fv_context *fv, const fv_image *src, fv_image *gx, fv_image *gy,
                                fv_border border)
{
    if (!fvi_begin_call(fv, __func__) || !check_gradients(fv, src, gx, gy, 3, &border))
        return fvi_get_status(fv);
    if (are_both_s16(gx, gy))
        return submit_gradient_pair(fv, src, gx, gy, fvi_central_difference, &border);
    return submit_gradients(fv, src, gx, gy, (fvi_taps){central_taps, 3},
                            (fvi_taps){&central_taps[2], 1}, &border);
}

int fvi_make_laplacian_taps(int16_t *taps, int size)
{
    int side = fvi_max(size, 3);
    int16_t second_derivative[MAX_SIZE], smoothing[MAX_SIZE] = {0, 1, 0};
    fvi_make_derivative_taps(second_derivative, side, 2);
    if (size > 1)
        fvi_make_derivative_taps(smoothing, side, 0);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            taps[y * side + x] = (int16_t)(second_derivative[x] * smoothing[y] +
                                           smoothing[x] * second_derivative[y]);
    return side;
}

fv_status fv_laplacian(fv_context *fv, const fv_image *src, fv_image *dst, int size,
                       fv_border border)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_odd(fv, "size", size, 1, MAX_SIZE) ||
        !check_source(fv, src, &border) || !check_output(fv, "dst", dst, src, size))
        return fvi_get_status(fv);
    int16_t taps[MAX_SIZE * MAX_SIZE];
    int side = fvi_make_laplacian_taps(taps, size);
    return fvi_submit_convolution(fv, src, (fvi_port){"dst", dst}, taps, side, side, 1, false,
                                  &border);
}
