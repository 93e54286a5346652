/* Scalar integer convolution: dst = quotient(start + Σ weight·pixel); see fvi_quotient. */
#include "reference/filter/weighted_sum.h"

FVI_INLINE void store_quotient(void *dst, size_t i, int32_t sum, const fvi_quotient *quotient)
{
    if (quotient->multiplier)
        sum = (int32_t)((int64_t)sum * quotient->multiplier >> 31 >> quotient->shift) -
              quotient->offset;
    else
        sum >>= quotient->shift;
    if (quotient->type == FV_U8)
        ((uint8_t *)dst)[i] = fvi_saturate_u8(sum);
    else if (quotient->type == FV_S16)
        ((int16_t *)dst)[i] = fvi_saturate_s16(sum);
    else
        ((int32_t *)dst)[i] = sum;
}

/* Partial sums may wrap; the total fits int32_t. */
FVI_INLINE void compute_weighted_sum(const fvi_kernel_args *args, fv_type src_type)
{
    const fvi_weighted_sum_params *params = args->params;
    const fvi_tap *taps = args->table;
    for (size_t i = 0, count = args->count * params->channels; i < count; i++) {
        uint32_t sum = (uint32_t)params->quotient.start;
        for (size_t t = 0; t < params->tap_count; t++) {
            const void *src = fvi_get_tap_row(args, taps[t]);
            int32_t value = src_type == FV_U8    ? ((const uint8_t *)src)[i]
                            : src_type == FV_S16 ? ((const int16_t *)src)[i]
                                                 : ((const int32_t *)src)[i];
            sum += (uint32_t)value * (uint32_t)taps[t].weight;
        }
        store_quotient(fvi_get_output(args, 0), i, (int32_t)sum, &params->quotient);
    }
}

FVI_SCALAR_KERNEL(fvi_weighted_sum_u8)
{
    compute_weighted_sum(args, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_weighted_sum_s16)
{
    compute_weighted_sum(args, FV_S16);
}

FVI_SCALAR_KERNEL(fvi_weighted_sum_s32)
{
    compute_weighted_sum(args, FV_S32);
}

FVI_SCALAR_KERNEL(fvi_narrow_weighted_sum_u8)
{
    fvi_weighted_sum_u8_scalar.run(args);
}

FVI_SCALAR_KERNEL(fvi_byte_weighted_sum_u8)
{
    fvi_weighted_sum_u8_scalar.run(args);
}
