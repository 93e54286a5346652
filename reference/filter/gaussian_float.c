/* Scalar Gaussians in F32, for U16 and F32 images, and the parts that the NEON variants share;
 * gaussian.h gives their formulas. */
#include "reference/filter/gaussian.h"
#include "reference/filter/separable.h"

#include <math.h>
#include <stdlib.h>

static double get_weight(const float *tails, int offset, int radius)
{
    int k = abs(offset);
    double outer = k < radius ? tails[k + 1] : 0;
    return k ? tails[k] - outer : 1 - 2 * outer;
}

static float sum_window(const fvi_kernel_args *args, int y, ptrdiff_t i, int radius_x, int radius_y)
{
    const fvi_gaussian_params *params = args->params;
    double sum = 0;
    for (int dy = -radius_y; dy <= radius_y && !isnan(sum); dy++) {
        const float *src = (const float *)fvi_get_input_row(args, 0, y + dy) + i;
        double row_weight = get_weight(params->weights.tails, dy, radius_y);
        for (int dx = -radius_x; dx <= radius_x && !isnan(sum); dx++) {
            double weight = row_weight * get_weight(params->weights.tails, dx, radius_x);
            sum += weight > 0 ? weight * src[dx * (ptrdiff_t)params->channels] : 0;
        }
    }
    return (float)sum;
}

void fvi_recompute_non_finite(const fvi_kernel_args *args, int row_count, int radius_x,
                              int radius_y)
{
    size_t count = args->count * ((const fvi_gaussian_params *)args->params)->channels;
    for (int y = 0; y < row_count; y++) {
        const float *src = fvi_get_input_row(args, 0, y);
        float *dst = fvi_get_output_row(args, 0, y);
        for (size_t i = 0; i < count; i++)
            if (!isfinite(dst[i]) && !isnan(src[i]))
                dst[i] = sum_window(args, y, (ptrdiff_t)i, radius_x, radius_y);
    }
}

static FVI_NOINLINE void extend_lines(const fvi_kernel_args *args, void *lines, int line_count)
{
    const fvi_separable_gaussian_params *params = args->params;
    fvi_extend_lines(lines, line_count, params, args->count, params->border_values, sizeof(float));
}

void fvi_run_float_gaussian(const fvi_kernel_args *args, int row_count,
                            void (*blur_vertical)(const fvi_kernel_args *args),
                            bool (*blur_horizontal)(const fvi_kernel_args *args))
{
    const fvi_separable_gaussian_params *params = args->params;
    size_t capacity = fvi_get_line_capacity(params, args->count);
    float *differences = args->state,
          *first_line = differences + capacity + fvi_get_line_margin(params);
    void *lines[FVI_GAUSSIAN_FLOAT_ROWS][FVI_MAX_PORTS];
    const void *line[1][FVI_MAX_PORTS];
    for (int y = 0; y < row_count; y++)
        lines[y][0] = first_line + (size_t)y * capacity;
    fvi_kernel_args vertical = {args->in, lines, &params->vertical, .count = args->count};
    fvi_kernel_args horizontal = {line, args->out, &params->horizontal, .state = differences,
                                  .count = args->count};
    blur_vertical(&vertical);
    extend_lines(args, first_line, row_count);
    for (int y = 0; y < row_count; y++, horizontal.out++) {
        line[0][0] = lines[y][0];
        if (blur_horizontal(&horizontal))
            continue;
        /* A non-finite element of the line makes its output non-finite, so only this case needs to
         * check the line. */
        vertical.in = args->in + y;
        vertical.out = lines + y;
        fvi_recompute_non_finite(&vertical, 1, 0, params->vertical.radius);
        extend_lines(args, lines[y][0], 1);
        blur_horizontal(&horizontal);
        fvi_recompute_non_finite(&horizontal, 1, params->horizontal.radius, 0);
    }
}

/* Returns whether all outputs are finite. */
FVI_INLINE bool blur_floats(const fvi_kernel_args *args, fvi_direction direction, fv_type src_type,
                            fv_type dst_type)
{
    const fvi_gaussian_params *params = args->params;
    size_t pixel_bytes = params->channels * fvi_get_element_bytes(src_type);
    bool is_finite = true;
    for (size_t i = 0, count = args->count * params->channels; i < count; i++) {
        float sum = fvi_load_float(fvi_get_input(args, 0), i, src_type), before = sum, after = sum;
        for (int k = 1; k <= params->radius; k++) {
            float earlier =
                fvi_load_float(fvi_get_neighbors(args, direction, -k, pixel_bytes), i, src_type);
            float later =
                fvi_load_float(fvi_get_neighbors(args, direction, k, pixel_bytes), i, src_type);
            sum += ((later - after) - (before - earlier)) * params->weights.tails[k];
            before = earlier;
            after = later;
        }
        fvi_store_float(fvi_get_output(args, 0), i, dst_type, sum);
        is_finite &= isfinite(sum) != 0;
    }
    return is_finite;
}

static void blur_u16_vertical(const fvi_kernel_args *args)
{
    blur_floats(args, FVI_VERTICAL, FV_U16, FV_F32);
}

static bool blur_u16_horizontal(const fvi_kernel_args *args)
{
    return blur_floats(args, FVI_HORIZONTAL, FV_F32, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_gaussian_u16)
{
    fvi_run_float_gaussian(args, 1, blur_u16_vertical, blur_u16_horizontal);
}

static void blur_f32_vertical(const fvi_kernel_args *args)
{
    blur_floats(args, FVI_VERTICAL, FV_F32, FV_F32);
}

static bool blur_f32_horizontal(const fvi_kernel_args *args)
{
    return blur_floats(args, FVI_HORIZONTAL, FV_F32, FV_F32);
}

FVI_SCALAR_KERNEL(fvi_gaussian_f32)
{
    fvi_run_float_gaussian(args, 1, blur_f32_vertical, blur_f32_horizontal);
}

FVI_INLINE void blur_small(const fvi_kernel_args *args, int radius)
{
    const fvi_gaussian_params *params = args->params;
    const float *tails = params->weights.tails, weights[] = {0, tails[1] - tails[2], tails[2]};
    ptrdiff_t channels = (ptrdiff_t)params->channels;
    for (size_t i = 0, count = args->count * params->channels; i < count; i++) {
        float lines[5], *line = lines + 2;
        for (int dy = -radius; dy <= radius; dy++) {
            const float *src = (const float *)fvi_get_input_row(args, 0, dy) + i;
            line[dy] = *src;
            for (int k = 1; k <= radius; k++)
                line[dy] += ((src[-k * channels] + src[k * channels]) - (*src + *src)) * weights[k];
        }
        float sum = *line;
        for (int k = 1; k <= radius; k++)
            sum += ((line[k] - line[k - 1]) - (line[1 - k] - line[-k])) * tails[k];
        ((float *)fvi_get_output(args, 0))[i] = sum;
    }
    fvi_recompute_non_finite(args, 1, radius, radius);
}

FVI_SCALAR_KERNEL(fvi_gaussian_3_f32)
{
    blur_small(args, 1);
}

FVI_SCALAR_KERNEL(fvi_gaussian_5_f32)
{
    blur_small(args, 2);
}
