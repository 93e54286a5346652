/* Selects and submits the kernels of exact integer convolution. */
#include "src/filter/weighted_sum.h"

#include <stdlib.h>

void fvi_make_derivative_taps(int16_t *taps, int size, int order)
{
    taps[0] = 1;
    for (int length = 1; length < size; length++) {
        int sign = length <= order ? -1 : 1;
        taps[length] = 0;
        for (int i = length; i >= 0; i--)
            taps[i] = (int16_t)((i ? taps[i - 1] : 0) + sign * taps[i]);
    }
}

typedef struct {
    int64_t sum, abs_sum; /* of the taps, and of their absolute values */
    int min, max;
} tap_totals;

static tap_totals compute_tap_totals(fvi_taps taps)
{
    tap_totals totals = {0};
    for (int i = 0; i < taps.count; i++) {
        totals.sum += taps.values[i];
        totals.abs_sum += abs(taps.values[i]);
        totals.min = fvi_min(totals.min, taps.values[i]);
        totals.max = fvi_max(totals.max, taps.values[i]);
    }
    return totals;
}

/* Rounding to nearest is the floor of (sum + divisor/2) / divisor. A 31-bit reciprocal that is
 * rounded up gives that floor for every dividend from 0 to 2³⁰, so S16 results are first offset to
 * be positive. Larger dividends saturate anyway. */
static bool make_quotient(fv_context *fv, fvi_quotient *quotient, fv_type type, int divisor,
                          int64_t abs_sum)
{
    *quotient = (fvi_quotient){.start = divisor / 2, .type = type};
    if (!fvi_check_int(fv, "divisor", divisor, 1, 1 << 30))
        return false;
    while (divisor >> (quotient->shift + 1))
        quotient->shift++;
    if (divisor & (divisor - 1)) {
        int max_divisor = type == FV_U8 ? 1 << 21 : type == FV_S16 ? 1 << 14 : 1;
        if (divisor > max_divisor)
            return fvi_set_error(
                fv, FV_ERROR_RANGE,
                "divisor is %d; for %s dst it must be a power of two or at most %d", divisor,
                fv_type_name(type), max_divisor);
        quotient->multiplier =
            (int32_t)((((int64_t)1 << (31 + quotient->shift)) + divisor - 1) / divisor);
        quotient->offset = type == FV_S16 ? 32768 : 0;
        quotient->start += quotient->offset * divisor;
    }
    int max_sum = (INT32_MAX - quotient->start) / 255;
    return abs_sum <= max_sum ||
           fvi_set_error(
               fv, FV_ERROR_OVERFLOW,
               "the sum of absolute taps is %.0f, which could overflow; the maximum is %d",
               (double)abs_sum, max_sum);
}

/* Returns the bytes of `params` that are in use. */
static size_t set_taps(fvi_weighted_sum_params *params, const fv_image *src, const int16_t *taps,
                       int width, int height)
{
    size_t count = (size_t)width * (size_t)height;
    params->channels = (size_t)src->channels;
    params->left = width / 2;
    params->top = height / 2;
    params->width = width;
    params->height = height;
    params->tap_count = 0;
    for (size_t i = 0; i < count; i++) {
        params->kernel[i] = taps[i];
        params->tap_count += taps[i] != 0;
    }
    return offsetof(fvi_weighted_sum_params, kernel) + count * sizeof *taps;
}

static void list_taps(const fvi_stage *stage, void *table)
{
    const fvi_weighted_sum_params *params = stage->params;
    int pixel_bytes = (int)fvi_get_pixel_bytes(stage->in[0].image);
    fvi_tap *tap = table;
    for (int sign = 1; sign >= -1; sign -= 2)
        for (int i = 0; i < params->width * params->height; i++)
            if (sign * params->kernel[i] > 0)
                *tap++ = (fvi_tap){(int16_t)(i / params->width - params->top), params->kernel[i],
                                   (i % params->width - params->left) * pixel_bytes};
    *tap = (fvi_tap){.weight = INT16_MAX};
}

static const fvi_kernel sum_kernels[] = {[FV_U8] = fvi_weighted_sum_u8,
                                         [FV_S16] = fvi_weighted_sum_s16,
                                         [FV_S32] = fvi_weighted_sum_s32};

static bool has_byte_weights(tap_totals totals)
{
    return totals.min >= -UINT8_MAX && totals.max <= UINT8_MAX;
}

/* Taps of 0 count too, so that a pipeline can change them. */
static size_t get_tap_list_bytes(const fvi_weighted_sum_params *params)
{
    return ((size_t)params->width * (size_t)params->height + 1) * sizeof(fvi_tap);
}

static fvi_filter_pass make_pass(fvi_weighted_sum_params *params, fvi_kernel kernel,
                                 size_t params_bytes)
{
    return (fvi_filter_pass){kernel,
                             params,
                             params_bytes,
                             params->width * params->height,
                             .table_bytes = get_tap_list_bytes(params),
                             .prepare = list_taps};
}

fv_status fvi_submit_weighted_sum(fv_context *fv, const fv_image *src, fvi_port dst,
                                  fvi_taps horizontal, fvi_taps vertical, int divisor,
                                  bool are_taps_variable, const fv_border *border)
{
    fvi_weighted_sum_params first, second;
    tap_totals totals_x = compute_tap_totals(horizontal), totals_y = compute_tap_totals(vertical);
    if (!make_quotient(fv, &second.quotient, dst.image->type, divisor,
                       (totals_x.abs_sum ? totals_x.abs_sum : 1) * totals_y.abs_sum))
        return fvi_get_status(fv);
    /* Column sums span 255·totals_y.abs_sum. Centred, they fit S16 if that abs_sum ≤ 257. */
    bool is_narrow = !are_taps_variable && totals_y.abs_sum <= 257 && has_byte_weights(totals_y);
    int32_t center = is_narrow ? (int32_t)(255 * (totals_y.sum - totals_y.abs_sum) / 2 +
                                           (255 * totals_y.abs_sum + 1) / 2)
                               : 0;
    first.quotient = (fvi_quotient){.start = -center, .type = is_narrow ? FV_S16 : FV_S32};
    second.quotient.start = (int32_t)(uint32_t)(second.quotient.start + center * totals_x.sum);
    size_t first_bytes = set_taps(&first, src, vertical.values, 1, vertical.count);
    size_t second_bytes = set_taps(&second, src, horizontal.values, horizontal.count, 1);
    fvi_separable filter = {
        make_pass(&first, is_narrow ? fvi_narrow_weighted_sum_u8 : sum_kernels[FV_U8], first_bytes),
        make_pass(&second, sum_kernels[first.quotient.type], second_bytes), first.quotient.type,
        (double)totals_y.sum, -center};
    return fvi_submit_separable(fv, src, dst, &filter, border);
}

fv_status fvi_submit_cascade(fv_context *fv, const fv_image *src, fvi_port dst, fvi_kernel kernel,
                             int size, const fv_border *border)
{
    size_t state_bytes = (size_t)(size - 1) * sizeof(uint32_t) * fvi_get_row_capacity(src, 0);
    return fvi_submit_square(fv, src, dst, kernel, size, state_bytes, border);
}

static void arrange_dense_weights(const fvi_stage *stage, void *table)
{
    const fvi_weighted_sum_params *params = stage->params;
    int8_t *weight = table;
    for (int quad = 0; quad < fvi_count_dense_quads(params->height); quad++) {
        for (int i = 0; i < params->width * FVI_QUAD_ROWS * FVI_QUAD_ROWS; i++) {
            int x = i / (FVI_QUAD_ROWS * FVI_QUAD_ROWS),
                y = FVI_QUAD_ROWS * quad + i % FVI_QUAD_ROWS - i / FVI_QUAD_ROWS % FVI_QUAD_ROWS;
            *weight++ =
                (int8_t)(y >= 0 && y < params->height ? params->kernel[y * params->width + x] : 0);
        }
    }
}

/* Selects fvi_dense_sum_u8 if it is faster. One kernel column of a quad costs about as much as a
 * listed tap, and twice as much as a narrow one. */
static bool try_dot_product(fv_context *fv, fvi_stage_desc *desc, fvi_weighted_sum_params *params,
                            tap_totals totals, bool is_narrow)
{
    size_t quad_count = (size_t)fvi_count_dense_quads(params->height);
    if (totals.min < INT8_MIN || totals.max > INT8_MAX ||
        quad_count * (size_t)params->width * (is_narrow ? 2 : 1) >= params->tap_count ||
        !FVI_SELECT(fv, fvi_dense_sum_u8))
        return false;
    params->quotient.start += 128 * (int32_t)totals.sum;
    desc->kernel = fvi_dense_sum_u8;
    desc->table_bytes = quad_count * (size_t)params->width * FVI_QUAD_ROWS * FVI_QUAD_ROWS;
    desc->prepare = arrange_dense_weights;
    desc->state_bytes = quad_count * fvi_get_quad_stride_bytes(params->width, params->channels);
    return true;
}

static bool has_small_sums(tap_totals totals)
{
    return totals.min >= INT8_MIN && totals.max <= INT8_MAX &&
           totals.abs_sum <= FVI_MAX_SMALL_WEIGHT_SUM;
}

/* For the kernels that subtract 128 from each pixel and have no table. */
static void use_centered_kernel(fvi_stage_desc *desc, fvi_weighted_sum_params *params,
                                fvi_kernel kernel, tap_totals totals)
{
    params->quotient.start += 128 * (int32_t)totals.sum;
    desc->kernel = kernel;
    desc->table_bytes = 0;
    desc->prepare = NULL;
}

/* Selects fvi_square_sum_* if it applies and is faster. One of its taps costs about 0.4 listed
 * taps. */
static bool try_square_sum(fv_context *fv, fvi_stage_desc *desc, fvi_weighted_sum_params *params,
                           tap_totals totals)
{
    const fvi_quotient *quotient = &params->quotient;
    size_t size = (size_t)params->width;
    if (!FVI_HAS_32_VECTORS || params->width != params->height || (size != 3 && size != 5) ||
        (size - 1) * params->channels > FVI_MAX_SQUARE_MARGIN || quotient->type != FV_U8 ||
        quotient->multiplier || quotient->shift > 7 || !has_small_sums(totals) ||
        2 * size * size >= 5 * params->tap_count)
        return false;
    fvi_kernel kernel = size == 3 ? fvi_square_sum_3 : fvi_square_sum_5;
    if (!FVI_SELECT(fv, kernel))
        return false;
    use_centered_kernel(desc, params, kernel, totals);
    return true;
}

/* Selects fvi_small_dense_sum_u8 if it applies and is faster. One kernel column costs about
 * (5·height + 7) / 10 listed taps. */
static void try_small_dense_sum(fv_context *fv, fvi_stage_desc *desc,
                                fvi_weighted_sum_params *params, tap_totals totals)
{
    if (has_small_sums(totals) &&
        (size_t)params->width * (size_t)(5 * params->height + 7) < 10 * params->tap_count &&
        FVI_SELECT(fv, fvi_small_dense_sum_u8))
        use_centered_kernel(desc, params, fvi_small_dense_sum_u8, totals);
}

fv_status fvi_submit_convolution(fv_context *fv, const fv_image *src, fvi_port dst,
                                 const int16_t *taps, int width, int height, int divisor,
                                 bool are_taps_variable, const fv_border *border)
{
    fvi_weighted_sum_params params;
    tap_totals totals = compute_tap_totals((fvi_taps){taps, width * height});
    if (!make_quotient(fv, &params.quotient, dst.image->type, divisor, totals.abs_sum))
        return fvi_get_status(fv);
    size_t params_bytes = set_taps(&params, src, taps, width, height);
    bool is_narrow =
        dst.image->type == FV_S16 && divisor == 1 && totals.abs_sum + llabs(totals.sum) <= 256;
    fvi_stage_desc desc = {.in = {{"src", src}},
                           .out = {dst},
                           .kernel = sum_kernels[FV_U8],
                           .params = &params,
                           .params_bytes = params_bytes,
                           .radius_x = params.left,
                           .radius_y = params.top,
                           .border = border,
                           .table_bytes = get_tap_list_bytes(&params),
                           .prepare = list_taps};
    if (!are_taps_variable && has_byte_weights(totals)) {
        desc.kernel = is_narrow ? fvi_narrow_weighted_sum_u8 : fvi_byte_weighted_sum_u8;
        if (!try_square_sum(fv, &desc, &params, totals) &&
            !try_dot_product(fv, &desc, &params, totals, is_narrow))
            try_small_dense_sum(fv, &desc, &params, totals);
    }
    return fvi_submit_stencil(fv, &desc);
}
