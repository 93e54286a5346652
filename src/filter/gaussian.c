/* The entry points of Gaussian blurs, which select among the paths in docs/paths.md. */
#include "reference/filter/binomial.h"
#include "src/filter/gaussian_weights.h"
#include "src/filter/weighted_sum.h"

#include <math.h>

enum { MAX_RADIUS = FV_MAX_KERNEL_SIDE / 2, MAX_EXACT_BINOMIAL = 11 };

static fv_status submit_small_binomial(fv_context *fv, const fv_image *src, fv_image *dst, int size,
                                       const fv_border *border)
{
    static const fvi_kernel kernels[][2] = {[FV_U8] = {fvi_binomial_3_u8, fvi_binomial_5_u8},
                                            [FV_U16] = {fvi_binomial_3_u16, fvi_binomial_5_u16},
                                            [FV_F32] = {fvi_binomial_3_f32, fvi_binomial_5_f32}};
    size_t sum_bytes = src->type == FV_U8 ? 2 : 4;
    return fvi_submit_square(fv, src, (fvi_port){"dst", dst}, kernels[src->type][size == 5], size,
                             (size_t)(size - 1) * sum_bytes * fvi_get_row_capacity(src, 0), border);
}

static fv_status submit_binomial(fv_context *fv, const fv_image *src, fv_image *dst, int size,
                                 const fv_border *border)
{
    static const fvi_kernel cascades[] = {fvi_binomial_7_u8, fvi_binomial_9_u8};
    if ((size == 7 || size == 9) && fvi_can_cascade(fv, cascades[size == 9]))
        return fvi_submit_cascade(fv, src, (fvi_port){"dst", dst}, cascades[size == 9], size,
                                  border);
    int16_t taps[MAX_EXACT_BINOMIAL];
    fvi_make_derivative_taps(taps, size, 0);
    fvi_taps axis_taps = {taps, size};
    int total = 1;
    for (int i = 1; i < size; i++)
        total *= 2;
    return fvi_submit_weighted_sum(fv, src, (fvi_port){"dst", dst}, axis_taps, axis_taps,
                                   total * total, false, border);
}

/* Sizes 3 and 5 of F32, and 7 of U8. */
static fv_status submit_small_square(fv_context *fv, const fv_image *src, fv_image *dst,
                                     const fvi_gaussian_params *params, const fv_border *border)
{
    static const fvi_kernel kernels[] = {fvi_gaussian_3_f32, fvi_gaussian_5_f32, fvi_gaussian_7_u8};
    fvi_stage_desc desc = {.in = {{"src", src}},
                           .out = {{"dst", dst}},
                           .kernel = kernels[params->radius - 1],
                           .params = params,
                           .params_bytes =
                               offsetof(fvi_gaussian_params, weights) + 3 * sizeof(float),
                           .radius_x = params->radius,
                           .radius_y = params->radius,
                           .border = border};
    if (src->type == FV_U8)
        desc.state_bytes = 6 * sizeof(int16_t) * fvi_get_row_capacity(src, 0);
    return fvi_submit_stencil(fv, &desc);
}

typedef struct {
    int size;
    double sigma;
} gaussian_axis;

static bool are_axes_equal(gaussian_axis x, gaussian_axis y)
{
    return x.size == y.size && x.sigma == y.sigma;
}

static fv_status submit_weighted(fv_context *fv, const fv_image *src, fv_image *dst,
                                 gaussian_axis x, gaussian_axis y, const fv_border *border)
{
    static const fvi_kernel kernels[] = {
        [FV_U8] = fvi_gaussian_u8, [FV_U16] = fvi_gaussian_u16, [FV_F32] = fvi_gaussian_f32};
    /* The kernels need a radius, so size 1 gets outer taps of 0. */
    fvi_separable_gaussian_params params = {
        border->mode, .vertical = {(size_t)src->channels, fvi_max(y.size / 2, 1)},
        .horizontal = {(size_t)src->channels, fvi_max(x.size / 2, 1)}};
    float taps_x[MAX_RADIUS + 1], taps_y[MAX_RADIUS + 1];
    taps_x[1] = taps_y[1] = 0;
    fvi_make_gaussian_taps(taps_x, x.size / 2, x.sigma);
    fvi_make_gaussian_taps(taps_y, y.size / 2, y.sigma);
    int square_size = are_axes_equal(x, y) ? x.size : 0;
    double gain = 1;
    if (src->type == FV_U8) {
        if (square_size == 7 && fvi_quantize_size_7(&params.horizontal, taps_x))
            return submit_small_square(fv, src, dst, &params.horizontal, border);
        gain = fvi_quantize_separable(&params, taps_x, taps_y);
    } else {
        fvi_sum_tails(&params.horizontal, taps_x);
        fvi_sum_tails(&params.vertical, taps_y);
        if (src->type == FV_F32 && (square_size == 3 || square_size == 5))
            return submit_small_square(fv, src, dst, &params.horizontal, border);
    }
    for (int c = 0; border->mode == FV_BORDER_CONSTANT && c < src->channels; c++)
        params.border_values[c] =
            (float)(src->type == FV_F32 ? border->value[c] : fvi_round(border->value[c]) * gain);
    size_t state_element_bytes = src->type == FV_U8 ? FVI_GAUSSIAN_U8_STATE_BYTES
                                                    : (FVI_GAUSSIAN_FLOAT_ROWS + 1) * sizeof(float);
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 .kernel = kernels[src->type],
                                 .radius_y = params.vertical.radius,
                                 .border = border,
                                 .state_bytes = state_element_bytes *
                                                fvi_get_line_capacity(&params, (size_t)src->width),
                                 FVI_PARAMS(params)};
    return fvi_submit_stencil(fv, &desc);
}

/* Validates an axis, derives a size of 0 from sigma, and gives equal kernels one description. */
static bool resolve_axis(fv_context *fv, gaussian_axis *axis, const char *size_name,
                         const char *sigma_name)
{
    if (axis->sigma != FV_OPENCV_SIGMA &&
        !fvi_check_real(fv, sigma_name, axis->sigma, 0, axis->size ? 1e6 : MAX_RADIUS / 3.0))
        return false;
    if (axis->size == 0 && axis->sigma > 0)
        axis->size = 2 * fvi_min((int)ceil(3 * axis->sigma), MAX_RADIUS) + 1;
    if (axis->size == 1 || (axis->sigma == FV_OPENCV_SIGMA && axis->size <= 5))
        axis->sigma = 0;
    return fvi_check_odd(fv, size_name, axis->size, 1, FV_MAX_KERNEL_SIDE);
}

static fv_status submit_gaussian(fv_context *fv, const fv_image *src, fv_image *dst,
                                 gaussian_axis x, gaussian_axis y, const fv_border *border)
{
    if (!fvi_check_filter(fv, src, FVI_TYPES(U8) | FVI_TYPES(U16) | FVI_TYPES(F32), dst, border))
        return fvi_get_status(fv);
    bool is_binomial = x.sigma == 0 && are_axes_equal(x, y);
    if (is_binomial && (x.size == 3 || x.size == 5))
        return submit_small_binomial(fv, src, dst, x.size, border);
    if (is_binomial && src->type == FV_U8 && x.size <= MAX_EXACT_BINOMIAL)
        return submit_binomial(fv, src, dst, x.size, border);
    return submit_weighted(fv, src, dst, x, y, border);
}

fv_status fv_gaussian(fv_context *fv, const fv_image *src, fv_image *dst, int size, double sigma,
                      fv_border border)
{
    gaussian_axis axis = {size, sigma};
    if (!fvi_begin_call(fv, __func__) || !fvi_check_real(fv, "sigma", sigma, 0, 1e6) ||
        !resolve_axis(fv, &axis, "size", "sigma"))
        return fvi_get_status(fv);
    return submit_gaussian(fv, src, dst, axis, axis, &border);
}

fv_status fv_gaussian_xy(fv_context *fv, const fv_image *src, fv_image *dst, int width, int height,
                         double sigma_x, double sigma_y, fv_border border)
{
    gaussian_axis x = {width, sigma_x}, y = {height, sigma_y};
    if (!fvi_begin_call(fv, __func__) || !resolve_axis(fv, &x, "width", "sigma_x") ||
        !resolve_axis(fv, &y, "height", "sigma_y"))
        return fvi_get_status(fv);
    return submit_gaussian(fv, src, dst, x, y, &border);
}

fv_status fv_get_gaussian_taps(fv_context *fv, float *taps, int size, double sigma)
{
    gaussian_axis axis = {size, sigma};
    if (!fvi_begin_call(fv, __func__) || !fvi_check_pointer(fv, "taps", taps) ||
        !fvi_check_odd(fv, "size", size, 1, FV_MAX_KERNEL_SIDE) ||
        !resolve_axis(fv, &axis, "size", "sigma"))
        return fvi_get_status(fv);
    fvi_make_gaussian_taps(taps + size / 2, size / 2, axis.sigma);
    for (int i = 0; i < size / 2; i++)
        taps[i] = taps[size - 1 - i];
    return FV_OK;
}
