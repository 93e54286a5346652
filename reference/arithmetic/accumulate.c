/* Scalar accumulation; accumulate.h has the formulas and their ranges. */
#include "reference/arithmetic/accumulate.h"

FVI_SCALAR_KERNEL(fvi_accumulate_s16)
{
    const uint8_t *src = fvi_get_input(args, 0);
    const int16_t *acc = fvi_get_input(args, 1);
    int16_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = fvi_saturate_s16(acc[i] + src[i]);
}

FVI_SCALAR_KERNEL(fvi_accumulate_f32)
{
    const uint8_t *src = fvi_get_input(args, 0);
    const float *acc = fvi_get_input(args, 1);
    float *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = acc[i] + (float)src[i];
}

FVI_SCALAR_KERNEL(fvi_accumulate_squared_s16)
{
    const uint8_t *src = fvi_get_input(args, 0);
    const int16_t *acc = fvi_get_input(args, 1);
    int16_t *dst = fvi_get_output(args, 0);
    int shift = ((const fvi_accumulate_params *)args->params)->shift;
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = fvi_saturate_s16(acc[i] + (src[i] * src[i] >> shift));
}

FVI_SCALAR_KERNEL(fvi_accumulate_squared_f32)
{
    const uint8_t *src = fvi_get_input(args, 0);
    const float *acc = fvi_get_input(args, 1);
    float *dst = fvi_get_output(args, 0);
    int shift = ((const fvi_accumulate_params *)args->params)->shift;
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = acc[i] + (float)(src[i] * src[i] >> shift);
}

FVI_SCALAR_KERNEL(fvi_accumulate_weighted_u8)
{
    const uint8_t *src = fvi_get_input(args, 0), *acc = fvi_get_input(args, 1);
    uint8_t *dst = fvi_get_output(args, 0);
    unsigned alpha = ((const fvi_accumulate_params *)args->params)->alpha_q8;
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = (uint8_t)((acc[i] * (256 - alpha) + src[i] * alpha + 128) >> 8);
}

FVI_SCALAR_KERNEL(fvi_accumulate_weighted_u16)
{
    const uint8_t *src = fvi_get_input(args, 0);
    const uint16_t *acc = fvi_get_input(args, 1);
    uint16_t *dst = fvi_get_output(args, 0);
    unsigned alpha = ((const fvi_accumulate_params *)args->params)->alpha_q16;
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = (uint16_t)((acc[i] * (65536 - alpha) + src[i] * 256u * alpha + 32768) >> 16);
}

FVI_SCALAR_KERNEL(fvi_accumulate_weighted_f32)
{
    const uint8_t *src = fvi_get_input(args, 0);
    const float *acc = fvi_get_input(args, 1);
    float *dst = fvi_get_output(args, 0);
    const fvi_accumulate_params params = *(const fvi_accumulate_params *)args->params;
    for (size_t i = 0, count = args->count; i < count; i++)
        dst[i] = acc[i] * params.one_minus_alpha + (float)src[i] * params.alpha;
}
