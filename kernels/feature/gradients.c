/* NEON narrowing of gradients: dst = src / 2^shift, with ties to even. The caller's shift makes
 * it fit S16. */
#include "reference/feature/gradients.h"
#include "kernels/neon.h"

/* A rounding shift sends ties up, so a value with an even quotient is first lowered by 1. */
FVI_INLINE uint32x4_t compute_quotients(const int32_t *src, int shift)
{
    int32x4_t value = vld1q_s32(src);
    int32x4_t is_even = (int32x4_t)vtstq_s32(vmvnq_s32(value), vdupq_n_s32(1 << shift));
    return (uint32x4_t)vrshlq_s32(vaddq_s32(value, is_even), vdupq_n_s32(-shift));
}

FVI_NEON_KERNEL(fvi_narrow_gradients, .vector_width = 16)
{
    int shift = *(const int *)args->params;
    for (int port = 0; port < 2; port++) {
        const int32_t *src = fvi_get_input(args, port), *end = src + args->count;
        for (int16_t *dst = fvi_get_output(args, port); src < end; src += 16, dst += 16)
            fvi_store_pair(
                dst, (uint16x8x2_t){{fvi_unzip_low_halves(compute_quotients(src, shift),
                                                          compute_quotients(src + 4, shift)),
                                     fvi_unzip_low_halves(compute_quotients(src + 8, shift),
                                                          compute_quotients(src + 12, shift))}});
    }
}
