/* Scalar sensor gain and bilinear demosaic; see demosaic.h. Every intermediate fits 17 bits. */
#include "reference/color/demosaic.h"
#include "reference/common/layout.h"

FVI_INLINE uint8_t apply_gain(const fvi_sensor_gain_params *params, int sample, size_t x)
{
    int shift = params->shift[x & 1], value = fvi_max(sample - params->black, 0);
    value = shift < 0 ? value >> -shift : fvi_min(value << shift, UINT16_MAX);
    return fvi_saturate_u8((fvi_multiply_q15(value >> 1, params->gain_q15[x & 1]) + 32) >> 6);
}

FVI_INLINE void apply_row_gain(const fvi_kernel_args *args, fv_type type)
{
    const fvi_sensor_gain_params params = *(const fvi_sensor_gain_params *)args->params;
    const void *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t x = 0, count = args->count; x < count; x++)
        dst[x] = apply_gain(&params, fvi_load_int(src, x, type), x);
}

FVI_SCALAR_KERNEL(fvi_sensor_gain_u8)
{
    apply_row_gain(args, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_sensor_gain_u16)
{
    apply_row_gain(args, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_sensor_gain_raw10)
{
    const fvi_sensor_gain_params params = *(const fvi_sensor_gain_params *)args->params;
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t group = 0, count = args->count; group < count; group++, src += 5)
        for (size_t x = 0; x < 4; x++)
            *dst++ = apply_gain(&params, src[x] << 2 | (src[4] >> 2 * x & 3), x);
}

FVI_INLINE int average_pair(int a, int b)
{
    return (a + b + 1) >> 1;
}

FVI_SCALAR_KERNEL(fvi_demosaic)
{
    const fvi_demosaic_params params = *(const fvi_demosaic_params *)args->params;
    const uint8_t *above = fvi_get_input_row(args, 0, -1), *src = fvi_get_input(args, 0),
                  *below = fvi_get_input_row(args, 0, 1);
    uint8_t *dst = fvi_get_output(args, 0);
    int has_last_channel = (args->y ^ params.y) & 1, row_channel = 2 * has_last_channel,
        phase = args->x ^ params.x ^ has_last_channel;
    for (int x = 0, count = (int)args->count; x < count; x++, dst += params.channels) {
        int horizontal = average_pair(src[x - 1], src[x + 1]),
            vertical = average_pair(above[x], below[x]);
        int corners =
            (average_pair(above[x - 1], above[x + 1]) + average_pair(below[x - 1], below[x + 1])) >>
            1;
        bool is_green = (x ^ phase) & 1;
        dst[params.channels - 1] = UINT8_MAX;
        dst[row_channel] = (uint8_t)(is_green ? horizontal : src[x]);
        dst[1] = (uint8_t)(is_green ? src[x] : (horizontal + vertical) >> 1);
        dst[2 - row_channel] = (uint8_t)(is_green ? vertical : corners);
    }
}
