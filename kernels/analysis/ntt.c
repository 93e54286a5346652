/* The contract has the formulas. Residues are below 2³¹, so sums fit unsigned lanes, and
 * differences signed ones. */
#include "reference/analysis/ntt.h"
#include "kernels/neon.h"

#define MODULUS vdupq_n_u32(FVI_NTT_MODULUS)

/* From a signed value whose magnitude is below the modulus. */
FVI_INLINE uint32x4_t reduce_signed(uint32x4_t value)
{
    return vminq_u32(value, vaddq_u32(value, MODULUS));
}

FVI_INLINE uint32x4_t add_residues(uint32x4_t a, uint32x4_t b)
{
    uint32x4_t sum = vaddq_u32(a, b);
    return vminq_u32(sum, vsubq_u32(sum, MODULUS));
}

/* Barrett's method, for any signed `value`: the quotient is within 1, so the remainder's magnitude
 * is below the modulus. `twiddle` is an fvi_twiddle. */
FVI_INLINE uint32x4_t multiply_by_twiddle(uint32x4_t value, int32x2_t twiddle)
{
    uint32x4_t quotient = (uint32x4_t)vqrdmulhq_lane_s32((int32x4_t)value, twiddle, 1);
    return reduce_signed(
        vmlsq_u32(vmulq_lane_u32(value, (uint32x2_t)twiddle, 0), quotient, MODULUS));
}

/* With `is_unit`, the twiddle is 1. */
FVI_INLINE void apply_butterfly(uint32x4_t *a, uint32x4_t *b, int32x2_t twiddle, bool is_inverse,
                                bool is_unit)
{
    uint32x4_t operand = is_inverse || is_unit ? *b : multiply_by_twiddle(*b, twiddle);
    uint32x4_t difference = vsubq_u32(*a, operand);
    *a = add_residues(*a, operand);
    *b = is_inverse && !is_unit ? multiply_by_twiddle(difference, twiddle)
                                : reduce_signed(difference);
}

/* Two levels of one block, whose quarters have `quarter` elements. */
FVI_INLINE void transform_block(uint32_t *data, size_t quarter, const fvi_twiddle *twiddles,
                                size_t block, bool is_inverse, bool is_first)
{
    int32x2_t outer = vld1_s32(&twiddles[block].value),
              inner[2] = {vld1_s32(&twiddles[2 * block].value),
                          vld1_s32(&twiddles[2 * block + 1].value)};
    for (uint32_t *end = data + quarter; data < end; data += 8) {
        uint32x4_t v[4][2];
        FVI_EACH (i, 8)
            v[i / 2][i % 2] = vld1q_u32(data + i / 2 * quarter + i % 2 * 4);
        FVI_EACH (i, 4)
            if (!is_inverse)
                apply_butterfly(&v[i / 2][i % 2], &v[i / 2 + 2][i % 2], outer, false, is_first);
        FVI_EACH (i, 4)
            apply_butterfly(&v[i & 2][i % 2], &v[(i & 2) + 1][i % 2], inner[i / 2], is_inverse,
                            is_first && i < 2);
        FVI_EACH (i, 4)
            if (is_inverse)
                apply_butterfly(&v[i / 2][i % 2], &v[i / 2 + 2][i % 2], outer, true, is_first);
        FVI_EACH (i, 8)
            vst1q_u32(data + i / 2 * quarter + i % 2 * 4, v[i / 2][i % 2]);
    }
}

/* Levels go in pairs. With an odd count, the one left over is the coarsest, whose twiddle is 1. */
FVI_INLINE void transform_levels(uint32_t *tile, size_t height, const fvi_twiddle *twiddles,
                                 bool is_inverse)
{
    size_t level_count = (size_t)__builtin_ctz((unsigned)height), count = FVI_NTT_STRIP * height;
    for (size_t pass = 0, pass_count = (level_count + 1) / 2; pass < pass_count; pass++) {
        size_t end_level = level_count - 2 * (is_inverse ? pass : pass_count - 1 - pass),
               quarter = count >> end_level;
        if (end_level == 1) {
            for (uint32_t *data = tile; data < tile + quarter; data += 8) {
                uint16x8x2_t low = fvi_load_pair((uint16_t *)data),
                             high = fvi_load_pair((uint16_t *)(data + quarter));
                FVI_EACH (i, 2) {
                    uint32x4_t a = (uint32x4_t)low.val[i], b = (uint32x4_t)high.val[i];
                    apply_butterfly(&a, &b, vdup_n_s32(0), false, true);
                    vst1q_u32(data + 4 * i, a);
                    vst1q_u32(data + quarter + 4 * i, b);
                }
            }
            continue;
        }
        transform_block(tile, quarter, twiddles, 0, is_inverse, true);
        for (size_t block = 1; block < (size_t)1 << (end_level - 2); block++)
            transform_block(tile + 4 * quarter * block, quarter, twiddles, block, is_inverse,
                            false);
    }
}

FVI_INLINE uint32x4_t subtract_residues(uint32x4_t a, uint32x4_t b)
{
    return reduce_signed(vsubq_u32(a, b));
}

static void transform_thirds(uint32_t *strip, size_t third, const fvi_twiddle *cube_root)
{
    int32x2_t twiddle = vld1_s32(&cube_root->value);
    for (uint32_t *data = strip; data < strip + third; data += 8) {
        uint32x4_t results[3][2];
        FVI_EACH (i, 2) {
            uint32x4_t a = vld1q_u32(data + 4 * i), b = vld1q_u32(data + third + 4 * i),
                       c = vld1q_u32(data + 2 * third + 4 * i),
                       product = multiply_by_twiddle(vsubq_u32(b, c), twiddle);
            results[0][i] = add_residues(a, add_residues(b, c));
            results[1][i] = add_residues(subtract_residues(a, c), product);
            results[2][i] = subtract_residues(subtract_residues(a, b), product);
        }
        FVI_EACH (i, 6)
            vst1q_u32(data + i / 2 * third + i % 2 * 4, results[i / 2][i % 2]);
    }
}

static void transform_columns(uint32_t *strip, size_t height, const fvi_twiddles *twiddles,
                              bool is_inverse)
{
    size_t side = fvi_get_binary_side(height);
    if (side < height)
        transform_thirds(strip, side * FVI_NTT_STRIP, &twiddles->cube_root);
    for (size_t y = 0; y < height; y += side) {
        if (is_inverse)
            transform_levels(strip + y * FVI_NTT_STRIP, side, twiddles->binary, true);
        else
            transform_levels(strip + y * FVI_NTT_STRIP, side, twiddles->binary, false);
    }
}
FVI_DEFINE_VARIANT(fvi_ntt_columns, neon, .run = transform_columns);

/* Montgomery's method. */
static void multiply_tile(uint32_t *tile, const uint32_t *factors, size_t count)
{
    for (size_t i = 0; i < count; i += 16) {
        uint32x4_t results[4];
        FVI_EACH (v, 4) {
            uint32x4_t a = vld1q_u32(tile + i + 4 * v), b = vld1q_u32(factors + i + 4 * v);
            uint32x4_t multiple = vmulq_n_u32(vmulq_u32(a, b), (uint32_t)FVI_NTT_MODULUS_INVERSE);
            results[v] = reduce_signed(
                (uint32x4_t)vhsubq_s32(vqdmulhq_s32((int32x4_t)a, (int32x4_t)b),
                                       vqdmulhq_s32((int32x4_t)multiple, (int32x4_t)MODULUS)));
        }
        FVI_EACH (v, 4)
            vst1q_u32(tile + i + 4 * v, results[v]);
    }
}
FVI_DEFINE_VARIANT(fvi_ntt_multiply, neon, .run = multiply_tile);

/* Between four rows of a strip and four columns of a square. */
FVI_INLINE void transpose_rows(const uint32_t *src, uint32_t *dst, const uint16_t *order,
                               bool is_inverse)
{
    size_t rows[4];
    FVI_EACH (i, 4)
        rows[i] = (size_t)order[i] * FVI_NTT_STRIP;
    _Pragma("GCC unroll 2") for (size_t start = 0; start < FVI_NTT_STRIP; start += 4)
    {
        uint32x4_t v[4];
        FVI_EACH (i, 4)
            v[i] = vld1q_u32(src + (is_inverse ? rows[i] + start : (start + i) * FVI_NTT_STRIP));
        uint32x4x2_t even = vzipq_u32(v[0], v[2]), odd = vzipq_u32(v[1], v[3]);
        FVI_EACH (i, 4)
            vst1q_u32(dst + (is_inverse ? (start + i) * FVI_NTT_STRIP : rows[i] + start),
                      vzipq_u32(even.val[i / 2], odd.val[i / 2]).val[i % 2]);
    }
}

static void transpose_square(const uint32_t *restrict src, uint32_t *restrict dst,
                             const uint16_t *order, bool is_inverse)
{
    for (size_t i = 0; i < FVI_NTT_STRIP; i += 4) {
        if (is_inverse)
            transpose_rows(src, dst + i, order + i, true);
        else
            transpose_rows(src + i, dst, order + i, false);
    }
}
FVI_DEFINE_VARIANT(fvi_ntt_transpose, neon, .run = transpose_square);

static void load_strip(const uint8_t *src, size_t src_stride, uint32_t *strip,
                       const uint16_t *order, size_t row_count)
{
    for (size_t y = 0; y < row_count; y++, src += src_stride) {
        uint32_t *dst = strip + (size_t)order[y] * FVI_NTT_STRIP;
        uint16x8x2_t words[2] = {fvi_widen_u8(vld1q_u8(src)), fvi_widen_u8(vld1q_u8(src + 16))};
        FVI_EACH (i, 8)
            vst1q_u32(
                dst + 4 * i,
                (uint32x4_t)vzipq_u16(words[i / 4].val[i / 2 % 2], vdupq_n_u16(0)).val[i % 2]);
    }
}
FVI_DEFINE_VARIANT(fvi_ntt_load, neon, .run = load_strip);

static void store_strip(const uint32_t *strip, const uint16_t *order, uint32_t *dst,
                        size_t dst_stride, size_t row_count, uint32_t bias)
{
    uint32x4_t biases = vdupq_n_u32(bias), values[FVI_NTT_STRIP / 4];
    for (size_t y = 0; y < row_count; y++, dst += dst_stride) {
        const uint32_t *src = strip + (size_t)order[y] * FVI_NTT_STRIP;
        FVI_EACH (i, FVI_NTT_STRIP / 4)
            values[i] = vsubq_u32(add_residues(vld1q_u32(src + 4 * i), biases), biases);
        FVI_EACH (i, FVI_NTT_STRIP / 4)
            vst1q_u32(dst + 4 * i, values[i]);
    }
}
FVI_DEFINE_VARIANT(fvi_ntt_store, neon, .run = store_strip);
