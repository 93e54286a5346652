/* Convolution by a list of integer taps: dst = quotient(start + Σ weight·pixel). The entry point
 * rejects taps for which that sum could exceed S32. */
#include "kernels/filter/weighted_sum.h"

#include <stdlib.h>

#ifdef __aarch64__
enum { BYTE_VECTORS = 4 };
#else
enum { BYTE_VECTORS = 2 };
#endif

FVI_INLINE void add_tap(int32x4_t sums[8], const uint8_t *src, const int16_t *weight,
                        fv_type src_type)
{
    int16x8_t weights = vld1q_dup_s16(weight);
    FVI_UNROLL
    for (size_t v = 0; v < 8; v++) {
        int16x8_t values = src_type == FV_U8
                               ? (int16x8_t)fvi_widen_u8(vld1q_u8(src + v / 4 * 16)).val[v / 2 % 2]
                               : (int16x8_t)vld1q_u8(src + v / 2 * 16);
        if (src_type == FV_S32)
            sums[v] = vmlaq_n_s32(sums[v], (int32x4_t)vld1q_u8(src + 16 * v), *weight);
        else if (v % 2)
            sums[v] = vmlal_high_s16(sums[v], values, weights);
        else
            sums[v] = vmlal_s16(sums[v], vget_low_s16(values), vget_low_s16(weights));
    }
}

FVI_INLINE void compute_weighted_sum(const fvi_kernel_args *args, fv_type src_type)
{
    const fvi_kernel_args local_args = *args;
    const fvi_weighted_sum_params *params = local_args.params;
    const fvi_quotient quotient = params->quotient;
    const fvi_tap *taps = local_args.table, *end = taps + params->tap_count;
    void *dst = fvi_get_output(&local_args, 0);
    for (size_t i = 0, count = local_args.count * params->channels; i < count; i += 32) {
        int32x4_t sums[8];
        FVI_UNROLL
        for (size_t v = 0; v < 8; v++)
            sums[v] = vdupq_n_s32(quotient.start);
        for (const fvi_tap *tap = taps; tap < end; tap++)
            add_tap(sums, fvi_get_tap_row(&local_args, *tap) + i * fvi_get_element_bytes(src_type),
                    &tap->weight, src_type);
        fvi_store_quotients(dst, i, sums, &quotient);
        fvi_store_quotients(dst, i + 16, sums + 4, &quotient);
    }
}

FVI_NEON_KERNEL(fvi_weighted_sum_u8, .vector_width = 32)
{
    compute_weighted_sum(args, FV_U8);
}

FVI_NEON_KERNEL(fvi_weighted_sum_s16, .vector_width = 32)
{
    compute_weighted_sum(args, FV_S16);
}

FVI_NEON_KERNEL(fvi_weighted_sum_s32, .vector_width = 32)
{
    compute_weighted_sum(args, FV_S32);
}

/* Byte multiplies take half as long. Partial sums wrap modulo 2¹⁶; the total fits S16. */
FVI_NEON_KERNEL(fvi_narrow_weighted_sum_u8, .vector_width = 64)
{
    const fvi_kernel_args local_args = *args;
    const fvi_weighted_sum_params *params = local_args.params;
    const fvi_tap *taps = local_args.table, *end = taps + params->tap_count;
    uint16x8_t start = vdupq_n_u16((uint16_t)params->quotient.start);
    uint16_t *dst = fvi_get_output(&local_args, 0);
    for (size_t i = 0, count = local_args.count * params->channels; i < count; i += 64) {
        uint16x8x2_t sums[4];
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++)
            sums[v] = (uint16x8x2_t){{start, start}};
        for (const fvi_tap *tap = taps; tap < end; tap++) {
            const uint8_t *src = fvi_get_tap_row(&local_args, *tap) + i;
            uint8x16_t bytes[4], abs_weight = vdupq_n_u8((uint8_t)abs(tap->weight));
            FVI_UNROLL
            for (size_t v = 0; v < 4; v++)
                bytes[v] = fvi_load_next(&src);
            if (tap->weight < 0) {
                FVI_UNROLL
                for (size_t v = 0; v < 4; v++) {
                    sums[v].val[0] =
                        vmlsl_u8(sums[v].val[0], vget_low_u8(bytes[v]), vget_low_u8(abs_weight));
                    sums[v].val[1] = vmlsl_high_u8(sums[v].val[1], bytes[v], abs_weight);
                }
            } else {
                FVI_UNROLL
                for (size_t v = 0; v < 4; v++)
                    sums[v] = fvi_add_product(sums[v], bytes[v], abs_weight);
            }
        }
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++)
            fvi_store_halves(dst + i + 16 * v, sums[v]);
    }
}

/* Sums the taps from `tap` that have this `sign`, while their absolute weights total at most
 * 257, so that the sums fit U16. Returns the first tap that was not added. */
FVI_INLINE const fvi_tap *sum_group(uint16x8x2_t *sums, const fvi_kernel_args *args, size_t i,
                                    const fvi_tap *tap, int sign)
{
    unsigned remaining_weight = UINT16_MAX / UINT8_MAX, abs_weight = (unsigned)(sign * tap->weight);
    const uint8_t *src = fvi_get_tap_row(args, *tap) + i;
    FVI_EACH (v, BYTE_VECTORS)
        sums[v].val[0] = sums[v].val[1] = vdupq_n_u16(0);
    do {
        uint8x16_t bytes[BYTE_VECTORS], weight = vdupq_n_u8((uint8_t)abs_weight);
        const fvi_tap next = *++tap;
        remaining_weight -= abs_weight;
        FVI_EACH (v, BYTE_VECTORS)
            bytes[v] = fvi_load_next(&src);
        src = fvi_get_tap_row(args, next) + i;
        abs_weight = (unsigned)(sign * next.weight);
        FVI_EACH (v, BYTE_VECTORS)
            sums[v] = fvi_add_product(sums[v], bytes[v], weight);
    } while (abs_weight <= remaining_weight);
    return tap;
}

FVI_NEON_KERNEL(fvi_byte_weighted_sum_u8, .vector_width = 16 * BYTE_VECTORS)
{
    const fvi_kernel_args local_args = *args;
    const fvi_weighted_sum_params *params = local_args.params;
    const fvi_quotient quotient = params->quotient;
    void *dst = fvi_get_output(&local_args, 0);
    for (size_t i = 0, count = local_args.count * params->channels; i < count;
         i += 16 * (size_t)BYTE_VECTORS) {
        int32x4_t sums[4 * BYTE_VECTORS];
        FVI_EACH (v, 4 * (size_t)BYTE_VECTORS)
            sums[v] = vdupq_n_s32(quotient.start);
        const fvi_tap *tap = local_args.table;
        FVI_UNROLL
        for (int sign = 1; sign >= -1; sign -= 2) {
            while ((unsigned)(sign * tap->weight) <= UINT8_MAX) {
                uint16x8x2_t group[BYTE_VECTORS];
                tap = sum_group(group, &local_args, i, tap, sign);
                FVI_EACH (v, 2 * (size_t)BYTE_VECTORS) {
                    uint16x8_t group_sums = group[v / 2].val[v % 2];
                    uint32x4_t low = (uint32x4_t)sums[2 * v], high = (uint32x4_t)sums[2 * v + 1];
                    sums[2 * v] = (int32x4_t)(sign > 0 ? vaddw_u16(low, vget_low_u16(group_sums))
                                                       : vsubw_u16(low, vget_low_u16(group_sums)));
                    sums[2 * v + 1] = (int32x4_t)(sign > 0 ? vaddw_high_u16(high, group_sums)
                                                           : vsubw_high_u16(high, group_sums));
                }
            }
        }
        FVI_EACH (v, BYTE_VECTORS)
            fvi_store_quotients(dst, i + 16 * v, sums + 4 * v, &quotient);
    }
}
