#include "reference/analysis/ntt.h"

/* From a value below twice the modulus. */
static uint32_t reduce_once(uint32_t value)
{
    return value < FVI_NTT_MODULUS ? value : value - FVI_NTT_MODULUS;
}

static uint32_t multiply_by_twiddle(uint32_t residue, fvi_twiddle twiddle)
{
    uint32_t quotient =
        (uint32_t)(((uint64_t)residue * (uint32_t)twiddle.quotient + (1u << 30)) >> 31);
    return reduce_once(residue * (uint32_t)twiddle.value - quotient * FVI_NTT_MODULUS +
                       FVI_NTT_MODULUS);
}

static void transform_binary(uint32_t *tile, size_t height, const fvi_twiddle *twiddles,
                             bool is_inverse)
{
    for (size_t coarse = 1, fine = height / 2; fine > 0; coarse *= 2, fine /= 2) {
        size_t block_count = is_inverse ? fine : coarse,
               half = FVI_NTT_STRIP * (is_inverse ? coarse : fine);
        for (size_t block = 0; block < block_count; block++) {
            for (uint32_t *a = tile + 2 * half * block, *end = a + half; a < end; a++) {
                uint32_t b = is_inverse ? a[half] : multiply_by_twiddle(a[half], twiddles[block]);
                uint32_t difference = reduce_once(*a + FVI_NTT_MODULUS - b);
                *a = reduce_once(*a + b);
                a[half] =
                    is_inverse ? multiply_by_twiddle(difference, twiddles[block]) : difference;
            }
        }
    }
}

static uint32_t subtract_residues(uint32_t a, uint32_t b)
{
    return reduce_once(a + FVI_NTT_MODULUS - b);
}

/* With 1 + w + w² = 0, both rotations of b and c take one product. */
static void transform_thirds(uint32_t *strip, size_t third, fvi_twiddle cube_root)
{
    for (uint32_t *data = strip; data < strip + third; data++) {
        uint32_t a = data[0], b = data[third], c = data[2 * third],
                 product = multiply_by_twiddle(subtract_residues(b, c), cube_root);
        data[0] = reduce_once(a + reduce_once(b + c));
        data[third] = reduce_once(subtract_residues(a, c) + product);
        data[2 * third] = subtract_residues(subtract_residues(a, b), product);
    }
}

static void transform_columns(uint32_t *strip, size_t height, const fvi_twiddles *twiddles,
                              bool is_inverse)
{
    size_t side = fvi_get_binary_side(height);
    if (side < height)
        transform_thirds(strip, side * FVI_NTT_STRIP, twiddles->cube_root);
    for (size_t y = 0; y < height; y += side)
        transform_binary(strip + y * FVI_NTT_STRIP, side, twiddles->binary, is_inverse);
}
FVI_DEFINE_VARIANT(fvi_ntt_columns, scalar, .run = transform_columns);

static void multiply_tile(uint32_t *tile, const uint32_t *factors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t product = (uint64_t)tile[i] * factors[i];
        uint32_t multiple = (uint32_t)product * (uint32_t)FVI_NTT_MODULUS_INVERSE;
        tile[i] = reduce_once((uint32_t)((product - (uint64_t)multiple * FVI_NTT_MODULUS) >> 32) +
                              FVI_NTT_MODULUS);
    }
}
FVI_DEFINE_VARIANT(fvi_ntt_multiply, scalar, .run = multiply_tile);

static void transpose_square(const uint32_t *src, uint32_t *dst, const uint16_t *order,
                             bool is_inverse)
{
    for (size_t y = 0; y < FVI_NTT_STRIP; y++)
        for (size_t x = 0; x < FVI_NTT_STRIP; x++)
            dst[(is_inverse ? x : order[x]) * FVI_NTT_STRIP + y] =
                src[(is_inverse ? order[y] : y) * FVI_NTT_STRIP + x];
}
FVI_DEFINE_VARIANT(fvi_ntt_transpose, scalar, .run = transpose_square);

static void load_strip(const uint8_t *src, size_t src_stride, uint32_t *strip,
                       const uint16_t *order, size_t row_count)
{
    for (size_t y = 0; y < row_count; y++, src += src_stride)
        for (size_t x = 0; x < FVI_NTT_STRIP; x++)
            strip[(size_t)order[y] * FVI_NTT_STRIP + x] = src[x];
}
FVI_DEFINE_VARIANT(fvi_ntt_load, scalar, .run = load_strip);

static void store_strip(const uint32_t *strip, const uint16_t *order, uint32_t *dst,
                        size_t dst_stride, size_t row_count, uint32_t bias)
{
    for (size_t y = 0; y < row_count; y++, dst += dst_stride)
        for (size_t x = 0; x < FVI_NTT_STRIP; x++)
            dst[x] = reduce_once(strip[(size_t)order[y] * FVI_NTT_STRIP + x] + bias) - bias;
}
FVI_DEFINE_VARIANT(fvi_ntt_store, scalar, .run = store_strip);
