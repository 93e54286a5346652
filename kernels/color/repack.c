/* NEON kernels between YUV frames. The general loop handles every pair of layouts, with
 * loop-invariant branches. */
#include "reference/color/repack.h"
#include "kernels/channels.h"

/* Thirty-two pixels of two rows, with chroma at half width. */
typedef struct {
    uint8x16x2_t luma[2], chroma[2];
} yuv_block;

FVI_INLINE uint8x16x2_t order_pair(uint8x16x2_t pair, bool is_swapped)
{
    return is_swapped ? (uint8x16x2_t){{pair.val[1], pair.val[0]}} : pair;
}

FVI_INLINE uint8x16_t average_2x2(const uint8_t *upper, const uint8_t *lower)
{
    uint16x8_t left = vpadalq_u8(vpaddlq_u8(vld1q_u8(upper)), vld1q_u8(lower));
    uint16x8_t right = vpadalq_u8(vpaddlq_u8(vld1q_u8(upper + 16)), vld1q_u8(lower + 16));
    return vrshrn_high_n_u16(vrshrn_n_u16(left, 2), right, 2);
}

typedef struct {
    bool is_v_first, is_luma_second;
} byte_order;

/* `averages_rows` averages the chroma of the two rows. */
FVI_INLINE yuv_block load_block(const uint8_t *src[2][3], size_t x, byte_order order,
                                bool averages_rows, fvi_yuv_kind kind)
{
    yuv_block block;
    FVI_UNROLL
    for (int y = 0; y < 2; y++) {
        if (kind == FVI_PACKED_422) {
            uint8x16x2_t left = order_pair(vld2q_u8(src[y][0] + 2 * x), order.is_luma_second);
            uint8x16x2_t right = order_pair(vld2q_u8(src[y][0] + 2 * x + 32), order.is_luma_second);
            block.luma[y] = (uint8x16x2_t){{left.val[0], right.val[0]}};
            block.chroma[y] = order_pair(vuzpq_u8(left.val[1], right.val[1]), order.is_v_first);
            continue;
        }
        block.luma[y] = (uint8x16x2_t){{vld1q_u8(src[y][0] + x), vld1q_u8(src[y][0] + x + 16)}};
        int row = fvi_get_chroma_rows(kind) == 1 ? y : 0;
        FVI_UNROLL
        for (int c = 0; c < 2; c++)
            block.chroma[y].val[c] =
                kind == FVI_NO_CHROMA ? vdupq_n_u8(128)
                : kind == FVI_PLANAR_420 || kind == FVI_PLANAR_422
                    ? vld1q_u8(src[row][1 + c] + x / 2)
                : kind != FVI_PLANAR_444
                    ? order_pair(vld2q_u8(src[row][1] + x), order.is_v_first).val[c]
                : averages_rows ? average_2x2(src[0][1 + c] + x, src[1][1 + c] + x)
                                : average_2x2(src[y][1 + c] + x, src[y][1 + c] + x);
    }
    FVI_UNROLL
    for (int c = 0; c < 2; c++)
        if (fvi_get_chroma_rows(kind) == 1 && kind != FVI_PLANAR_444 && averages_rows)
            block.chroma[0].val[c] = vrhaddq_u8(block.chroma[0].val[c], block.chroma[1].val[c]);
    return block;
}

FVI_INLINE void store_block(uint8_t *dst[2][3], size_t x, yuv_block block, byte_order order,
                            fvi_yuv_kind kind)
{
    FVI_UNROLL
    for (int y = 0; y < 2; y++) {
        uint8x16x2_t chroma = order_pair(block.chroma[y], order.is_v_first);
        uint8x16x2_t pairs = vzipq_u8(chroma.val[0], chroma.val[1]);
        FVI_UNROLL
        for (size_t i = 0; i < 2; i++) {
            uint8x16x2_t bytes = order_pair((uint8x16x2_t){{block.luma[y].val[i], pairs.val[i]}},
                                            order.is_luma_second);
            uint8x16x2_t duplicated = {{block.chroma[y].val[i], block.chroma[y].val[i]}};
            if (kind == FVI_PACKED_422)
                vst2q_u8(dst[y][0] + 2 * x + 32 * i, bytes);
            else
                vst1q_u8(dst[y][0] + x + 16 * i, block.luma[y].val[i]);
            if (kind == FVI_PLANAR_444)
                vst2q_u8(dst[y][1 + i] + x, duplicated);
            if (kind == FVI_SEMI_PLANAR_422)
                vst1q_u8(dst[y][1] + x + 16 * i, pairs.val[i]);
            if (kind == FVI_PLANAR_422 || (kind == FVI_PLANAR_420 && y == 0))
                vst1q_u8(dst[y][1 + i] + x / 2, block.chroma[y].val[i]);
        }
    }
    uint8x16x2_t chroma = order_pair(block.chroma[0], order.is_v_first);
    if (kind == FVI_SEMI_PLANAR_420)
        vst2q_u8(dst[0][1] + x, chroma);
}

/* (luma·luma_q7 / 2 + offset_q6) / 64, rounded and saturated. The sum fits S16. */
FVI_INLINE uint8x16_t rescale_luma(uint8x16_t luma, uint8x16_t luma_q7, uint16x8_t offset_q6)
{
    uint16x8_t low = vsraq_n_u16(offset_q6, vmull_u8(vget_low_u8(luma), vget_low_u8(luma_q7)), 1);
    uint16x8_t high = vsraq_n_u16(offset_q6, vmull_high_u8(luma, luma_q7), 1);
    return vqrshrun_high_n_s16(vqrshrun_n_s16((int16x8_t)low, 6), (int16x8_t)high, 6);
}

FVI_INLINE byte_order get_byte_order(const fvi_yuv_layout *layout)
{
    return (byte_order){layout->chroma[0].first_byte > layout->chroma[1].first_byte,
                        layout->luma.first_byte};
}

#define WITH_ANY_KIND(kind, function, ...)                                                         \
    ((kind) == FVI_NO_CHROMA ? function(__VA_ARGS__, FVI_NO_CHROMA)                                \
                             : FVI_WITH_YUV_KIND(kind, function, __VA_ARGS__))

/* If the layouts are these, repacks them in a loop without branches and returns true. U is before
 * V in both, and `is_luma_second` is for the one that is packed. */
FVI_INLINE bool try_fixed_layouts(uint8_t *dst[2][3], const uint8_t *src[2][3], size_t count,
                                  const fvi_repack_params *params, fvi_yuv_kind src_kind,
                                  fvi_yuv_kind dst_kind, bool is_luma_second)
{
    if (params->src.kind != src_kind || params->dst.kind != dst_kind ||
        (params->src.luma.first_byte || params->dst.luma.first_byte) != is_luma_second)
        return false;
    byte_order order = {false, is_luma_second};
    for (size_t x = 0; x < count; x += 32)
        store_block(dst, x, load_block(src, x, order, fvi_get_chroma_rows(dst_kind) == 2, src_kind),
                    order, dst_kind);
    return true;
}

/* These pairs are common, and their loops are so short that branches would dominate. */
FVI_INLINE bool try_common_layouts(uint8_t *dst[2][3], const uint8_t *src[2][3], size_t count,
                                   const fvi_repack_params *params)
{
    return try_fixed_layouts(dst, src, count, params, FVI_PACKED_422, FVI_SEMI_PLANAR_420, false) ||
           try_fixed_layouts(dst, src, count, params, FVI_PACKED_422, FVI_PLANAR_422, false) ||
           try_fixed_layouts(dst, src, count, params, FVI_PACKED_422, FVI_PLANAR_422, true) ||
           try_fixed_layouts(dst, src, count, params, FVI_PLANAR_422, FVI_PACKED_422, false) ||
           try_fixed_layouts(dst, src, count, params, FVI_PLANAR_422, FVI_PACKED_422, true) ||
           try_fixed_layouts(dst, src, count, params, FVI_PLANAR_422, FVI_PLANAR_420, false);
}

FVI_NEON_KERNEL(fvi_repack, .vector_width = 32, .row_count = 2)
{
    const fvi_repack_params params = *(const fvi_repack_params *)args->params;
    const uint8_t *src[2][3];
    uint8_t *dst[2][3];
    FVI_UNROLL
    for (int i = 0; i < 6; i++) {
        int y = i / 3, c = i % 3;
        src[y][c] = fvi_get_input_row(args, c ? params.src.chroma[c - 1].plane : 0, y);
        dst[y][c] = fvi_get_output_row(args, c ? params.dst.chroma[c - 1].plane : 0, y);
    }
    byte_order src_order = get_byte_order(&params.src), dst_order = get_byte_order(&params.dst);
    bool averages_rows = fvi_get_chroma_rows(params.dst.kind) == 2;
    if (!src_order.is_v_first && !dst_order.is_v_first &&
        try_common_layouts(dst, src, args->count, &params))
        return;
    for (size_t x = 0, count = args->count; x < count; x += 32) {
        yuv_block block =
            WITH_ANY_KIND(params.src.kind, load_block, src, x, src_order, averages_rows);
        if (params.luma_q7) {
            FVI_UNROLL
            for (int i = 0; i < 4; i++)
                block.luma[i / 2].val[i % 2] =
                    rescale_luma(block.luma[i / 2].val[i % 2], vdupq_n_u8(params.luma_q7),
                                 vdupq_n_u16((uint16_t)params.offset_q6));
        }
        WITH_ANY_KIND(params.dst.kind, store_block, dst, x, block, dst_order);
    }
}

/* A row of the matrix sums to under 2, so results stay within 128 ± 280. */
FVI_NEON_KERNEL(fvi_recolor, .vector_width = 16)
{
    const fvi_recolor_params params = *(const fvi_recolor_params *)args->params;
    const uint8_t *src[3] = {fvi_get_input(args, 0), fvi_get_input(args, 1),
                             fvi_get_input(args, 2)};
    uint8_t *dst[3] = {fvi_get_output(args, 0), fvi_get_output(args, 1), fvi_get_output(args, 2)};
    for (size_t x = 0, count = args->count; x < count; x += 16) {
        uint8x16x2_t samples[3];
        FVI_UNROLL
        for (int c = 0; c < 3; c++)
            samples[c] = vzipq_u8(vdupq_n_u8(0), veorq_u8(vld1q_u8(src[c] + x), vdupq_n_u8(0x80)));
        FVI_UNROLL
        for (int c = 0; c < 3; c++) {
            int16x8_t sums[2] = {vdupq_n_s16(params.offsets_q6[c]),
                                 vdupq_n_s16(params.offsets_q6[c])};
            FVI_UNROLL
            for (int i = 0; i < 6; i++)
                sums[i % 2] =
                    vaddq_s16(sums[i % 2], vqrdmulhq_n_s16((int16x8_t)samples[i / 2].val[i % 2],
                                                           params.matrix_q13[c][i / 2]));
            vst1q_u8(dst[c] + x, vqrshrun_high_n_s16(vqrshrun_n_s16(sums[0], 6), sums[1], 6));
        }
    }
}
