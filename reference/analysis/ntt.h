/* A number-theoretic transform: a Fourier transform of residues modulo a prime, so it is exact.
 * Residues are from 0 to FVI_NTT_MODULUS − 1, so a sum of two fits 32 bits.
 *
 * Kernels work on a *strip*: packed rows of FVI_NTT_STRIP residues, which stay in the cache through
 * all their levels. Its height is n or 3n, for a power of two n of at least FVI_NTT_STRIP. Sample y
 * of 3n is at row (y mod 3)·n + y mod n, which makes the transform one of 3 and one of n, with no
 * twiddles between them (Good and Thomas). An `order` lists such rows. */
#pragma once

#include "reference/kernel.h"

enum {
    FVI_NTT_MODULUS = 0x7FFE0001,         /* 2³¹ − 2¹⁷ + 1 */
    FVI_NTT_MODULUS_INVERSE = -0x7FFDFFFF /* modulo 2³² */
};

typedef struct {
    int32_t value, quotient; /* round(value·2³¹ / modulus) */
} fvi_twiddle;

enum { FVI_NTT_STRIP = 32, FVI_MAX_BINARY_SIDE = 512 };

typedef struct {
    fvi_twiddle cube_root;
    fvi_twiddle binary[FVI_MAX_BINARY_SIDE / 2];
} fvi_twiddles;

FVI_INLINE size_t fvi_get_binary_side(size_t side)
{
    return side % 3 ? side : side / 3;
}

FVI_INLINE uint32_t fvi_multiply_residues(uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b % FVI_NTT_MODULUS);
}

/* Transforms each column of a strip in place, by the butterfly (a + w·b, a − w·b). Block i of every
 * level has binary[i], and the result is in bit-reversed order. With `is_inverse` and the inverse
 * twiddles, it undoes that, apart from a factor of `height`. */
FVI_DEFINE_KERNEL_TYPE(fvi_ntt_columns_variant, void, uint32_t *strip, size_t height,
                       const fvi_twiddles *twiddles, bool is_inverse);
FVI_DECLARE_TYPED_KERNEL(fvi_ntt_columns_variant, fvi_ntt_columns, neon, scalar);

/* tile[i] = tile[i]·factors[i] / 2³², modulo the prime. */
FVI_DEFINE_KERNEL_TYPE(fvi_ntt_multiply_variant, void, uint32_t *tile, const uint32_t *factors,
                       size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_ntt_multiply_variant, fvi_ntt_multiply, neon, scalar);

/* Transposes a square. With `is_inverse` its rows are listed by `order` in `src`, and otherwise in
 * `dst`. On the other side they are consecutive. */
FVI_DEFINE_KERNEL_TYPE(fvi_ntt_transpose_variant, void, const uint32_t *src, uint32_t *dst,
                       const uint16_t *order, bool is_inverse);
FVI_DECLARE_TYPED_KERNEL(fvi_ntt_transpose_variant, fvi_ntt_transpose, neon, scalar);

/* Widens rows of bytes into a strip. */
FVI_DEFINE_KERNEL_TYPE(fvi_ntt_load_variant, void, const uint8_t *src, size_t src_stride,
                       uint32_t *strip, const uint16_t *order, size_t row_count);
FVI_DECLARE_TYPED_KERNEL(fvi_ntt_load_variant, fvi_ntt_load, neon, scalar);

/* dst = the integer from −`bias` upwards that has this residue, wrapped to 32 bits. */
FVI_DEFINE_KERNEL_TYPE(fvi_ntt_store_variant, void, const uint32_t *strip, const uint16_t *order,
                       uint32_t *dst, size_t dst_stride, size_t row_count, uint32_t bias);
FVI_DECLARE_TYPED_KERNEL(fvi_ntt_store_variant, fvi_ntt_store, neon, scalar);
