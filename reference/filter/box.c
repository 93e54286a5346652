/* Scalar box blurs: dst = Σ window / area. box.h gives each pass's formula and range. */
#include "reference/filter/box.h"

FVI_SCALAR_KERNEL(fvi_box_3_u8)
{
    ptrdiff_t channels = (ptrdiff_t)*(const size_t *)args->params;
    uint8_t *dst = fvi_get_output(args, 0);
    for (ptrdiff_t i = 0, count = (ptrdiff_t)args->count * channels; i < count; i++) {
        int sum = 0;
        for (int dy = -1; dy <= 1; dy++) {
            const uint8_t *src = fvi_get_input_row(args, 0, dy);
            sum += src[i - channels] + src[i] + src[i + channels];
        }
        dst[i] = (uint8_t)((sum * FVI_NINTH_Q15 + (1 << 14)) >> 15);
    }
}

FVI_INLINE uint32_t load_element(const fvi_kernel_args *args, int dy, size_t i, fv_type type)
{
    const void *src = fvi_get_input_row(args, 0, dy);
    return type == FV_U8 ? ((const uint8_t *)src)[i] : ((const uint16_t *)src)[i];
}

FVI_INLINE void sum_vertical(const fvi_kernel_args *args, fv_type type)
{
    const fvi_box_params params = *(const fvi_box_params *)args->params;
    uint32_t *sums = (uint32_t *)args->state + (size_t)args->x * params.channels;
    int last_dy = params.size - 1 - params.anchor;
    for (size_t i = 0, count = args->count * params.channels; i < count; i++) {
        uint32_t sum = args->restart ? 0 : sums[i];
        for (int dy = args->restart ? -params.anchor : last_dy; dy <= last_dy; dy++)
            sum += load_element(args, dy, i, type);
        sums[i] = sum - load_element(args, -params.anchor, i, type);
        ((uint32_t *)fvi_get_output(args, 0))[i] =
            (sum + (1u << params.shift >> 1)) >> params.shift;
    }
}

FVI_INLINE void sum_horizontal(const fvi_kernel_args *args, fv_type type)
{
    const fvi_box_params params = *(const fvi_box_params *)args->params;
    const uint32_t *columns = fvi_get_input(args, 0);
    ptrdiff_t channels = (ptrdiff_t)params.channels, first = -params.anchor * channels,
              last = first + (params.size - 1) * channels;
    for (ptrdiff_t c = 0, count = (ptrdiff_t)args->count * channels; c < channels; c++) {
        uint32_t sum = 0;
        for (ptrdiff_t i = first; i < last; i += channels)
            sum += columns[c + i];
        for (ptrdiff_t i = c; i < count; sum -= columns[i + first], i += channels) {
            sum += columns[i + last];
            fvi_store_int(fvi_get_output(args, 0), (size_t)i, type,
                          (int)(((int64_t)sum * params.inverse_area_q31 + (1 << 30)) >> 31));
        }
    }
}

FVI_SCALAR_KERNEL(fvi_box_u8_v)
{
    sum_vertical(args, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_box_u8_h)
{
    sum_horizontal(args, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_box_u16_v)
{
    sum_vertical(args, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_box_u16_h)
{
    sum_horizontal(args, FV_U16);
}

static void add_rows(float *sum, const float *a, const float *b, float scale, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum[i] = a[i] + b[i] * scale;
}

FVI_SCALAR_KERNEL(fvi_box_f32_v)
{
    fvi_sum_floats_v(args, add_rows);
}

FVI_SCALAR_KERNEL(fvi_box_f32_h)
{
    const fvi_box_params params = *(const fvi_box_params *)args->params;
    size_t channels = params.channels, size = (size_t)params.size;
    float *dst = fvi_get_output(args, 0);
    for (size_t c = 0; c < channels; c++) {
        const float *src =
            (const float *)fvi_get_input(args, 0) - (size_t)params.anchor * channels + c;
        size_t phase = (size_t)args->x % size;
        for (size_t x = 0; x < args->count; x += size - phase, phase = 0) {
            size_t end = x + size - phase, last = end < args->count ? end : args->count;
            float backward = 0, forward = 0;
            for (size_t k = end; k-- > x;) {
                backward += src[k * channels];
                if (k < last)
                    dst[k * channels + c] = backward;
            }
            for (size_t k = end; k < x + size - 1; k++)
                forward += src[k * channels];
            for (size_t k = x; k < last; k++) {
                forward += k + size > end ? src[(k + size - 1) * channels] : 0;
                dst[k * channels + c] = (dst[k * channels + c] + forward) / params.scaled_area;
            }
        }
    }
}
