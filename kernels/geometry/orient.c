/* Mirroring, dst[x] = src[count − 1 − x], and transposition, dst[y][x] = src[x][y]. Pixels of 3, 6
 * or 12 bytes move as three channels, and others as one element. A row's last block overlaps the
 * one before it, which is safe because nothing here is in place. */
#include "reference/geometry/orient.h"
#include "kernels/channels.h"
#include "kernels/geometry/transpose.h"

FVI_INLINE int get_channel_count(size_t pixel_bytes)
{
    return pixel_bytes % 3 ? 1 : 3;
}

FVI_INLINE uint8x16_t reverse_elements(uint8x16_t vector, size_t element_bytes)
{
    if (element_bytes == 16)
        return vector;
#ifdef __aarch64__
    const uint8x16_t lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vqtbl1q_u8(vector, veorq_u8(lanes, vdupq_n_u8((uint8_t)(16 - element_bytes))));
#else
    vector = element_bytes == 1   ? vrev64q_u8(vector)
             : element_bytes == 2 ? (uint8x16_t)vrev64q_u16((uint16x8_t)vector)
             : element_bytes == 4 ? (uint8x16_t)vrev64q_u32((uint32x4_t)vector)
                                  : vector;
    return vextq_u8(vector, vector, 8);
#endif
}

FVI_INLINE void mirror_block(uint8_t *dst, const uint8_t *src, size_t vector_count,
                             size_t pixel_bytes)
{
    int channels = get_channel_count(pixel_bytes);
    size_t element_bytes = pixel_bytes / (size_t)channels;
    fvi_channels pixels[4];
    FVI_UNROLL
    for (size_t i = 0; i < vector_count; i++) {
        pixels[i] = fvi_load_channels(src + 16 * i, channels, element_bytes);
        FVI_UNROLL
        for (int c = 0; c < channels; c++)
            pixels[i].val[c] = reverse_elements(pixels[i].val[c], element_bytes);
    }
    FVI_UNROLL
    for (size_t i = 0; i < vector_count; i++)
        fvi_store_channels(dst + 16 * i, pixels[vector_count - 1 - i], channels, element_bytes);
}

FVI_INLINE void mirror_pixels(uint8_t *dst, const uint8_t *src, size_t count, size_t pixel_bytes)
{
    size_t vector_bytes = 16 * (size_t)get_channel_count(pixel_bytes),
           vector_count = pixel_bytes % 3 ? 4 : 1;
    size_t remaining_bytes = count * pixel_bytes, block = vector_bytes * vector_count;
    if (remaining_bytes < vector_bytes) {
        fvi_mirror_scalar.run(dst, src, count, pixel_bytes);
        return;
    }

    for (; remaining_bytes >= block; remaining_bytes -= block, dst += block)
        mirror_block(dst, src + remaining_bytes - block, vector_count, pixel_bytes);
    for (; remaining_bytes > vector_bytes; remaining_bytes -= vector_bytes, dst += vector_bytes)
        mirror_block(dst, src + remaining_bytes - vector_bytes, 1, pixel_bytes);
    if (remaining_bytes)
        mirror_block(dst + remaining_bytes - vector_bytes, src, 1, pixel_bytes);
}

static void mirror_row(uint8_t *dst, const uint8_t *src, size_t count, size_t pixel_bytes)
{
    FVI_ASSERT(count > 0 && dst != src);
    FVI_WITH_PIXEL_BYTES(pixel_bytes, mirror_pixels,
                         fvi_mirror_scalar.run(dst, src, count, pixel_bytes), dst, src, count);
}

FVI_DEFINE_VARIANT(fvi_mirror, neon, .run = mirror_row);

/* Half a vector of each of three channels. */
FVI_INLINE void store_triples(uint8_t *dst, uint8x8_t a, uint8x8_t b, uint8x8_t c,
                              size_t element_bytes)
{
    if (element_bytes == 1)
        vst3_u8(dst, ((uint8x8x3_t){{a, b, c}}));
    else
        vst3_u16((void *)dst, ((uint16x4x3_t){{(uint16x4_t)a, (uint16x4_t)b, (uint16x4_t)c}}));
}

/* GCC 12 copies both vectors for each call of the intrinsic, but not of the builtin behind it. */
#if __GNUC__ == 12 && !defined(__clang__)
#define STORE_LANES __builtin_aarch64_st2_lanev2di_sus
#else
#define STORE_LANES vst2q_lane_u64
#endif

/* The low halves of two vectors to one row, and the high halves to another: the stores do the last
 * round of a transposition. */
FVI_INLINE void store_halves(uint8_t *low, uint8_t *high, uint8x16_t a, uint8x16_t b)
{
#ifdef __aarch64__
    uint64x2x2_t pair = {{(uint64x2_t)a, (uint64x2_t)b}};
    STORE_LANES((void *)low, pair, 0);
    STORE_LANES((void *)high, pair, 1);
#else
    vst1q_u8(low, vcombine_u8(vget_low_u8(a), vget_low_u8(b)));
    vst1q_u8(high, vcombine_u8(vget_high_u8(a), vget_high_u8(b)));
#endif
}

/* A tile gives a vector to each output row, or half of one for each of three channels. Pixels of 8
 * or 16 bytes take two vectors from each of four rows, and pixels of 12 bytes three. */
FVI_INLINE size_t get_tile_rows(size_t pixel_bytes)
{
    return pixel_bytes == 12 || pixel_bytes % 8 == 0 ? 4
           : pixel_bytes % 3                         ? 16 / pixel_bytes
                                                     : 24 / pixel_bytes;
}

FVI_INLINE size_t get_tile_columns(size_t pixel_bytes)
{
#ifdef __aarch64__
    if (pixel_bytes == 3)
        return 8;
#endif
    size_t bytes = pixel_bytes % 8 == 0 ? 32 : 16 * (size_t)get_channel_count(pixel_bytes);
    return pixel_bytes == 1 ? 8 : bytes / pixel_bytes;
}

FVI_INLINE void transpose_wide_tile(uint8_t *dst, ptrdiff_t dst_stride, const uint8_t *src,
                                    ptrdiff_t stride, size_t pixel_bytes)
{
    uint8x16_t vectors[2][4];
    FVI_UNROLL
    for (ptrdiff_t i = 0; i < 8; i++)
        vectors[i % 2][i / 2] = vld1q_u8(src + i / 2 * stride + i % 2 * 16);
    FVI_UNROLL
    for (ptrdiff_t i = 0; i < 2; i++) {
        if (pixel_bytes == 16) {
            fvi_store_vectors(dst + i * dst_stride, vectors[i], 4);
        } else {
            uint8_t *upper = dst + 2 * i * dst_stride;
            store_halves(upper, upper + dst_stride, vectors[i][0], vectors[i][1]);
            store_halves(upper + 16, upper + dst_stride + 16, vectors[i][2], vectors[i][3]);
        }
    }
}

/* Four by four pixels. Each moves as a vector whose last four bytes the next one overwrites. The
 * last load and store of a row end where the tile does. */
FVI_INLINE void transpose_12_byte_tile(uint8_t *dst, ptrdiff_t dst_stride, const uint8_t *src,
                                       ptrdiff_t stride)
{
    FVI_EACH (x, 4) {
        uint8x16_t pixels[4];
        FVI_EACH (y, 4)
            pixels[y] = vld1q_u8(src + (ptrdiff_t)y * stride + (x < 3 ? 12 * x : 32));
        FVI_EACH (y, 4)
            pixels[y] = x < 3 ? pixels[y] : vextq_u8(pixels[y], pixels[y], 4);
        pixels[3] = vextq_u8(vextq_u8(pixels[2], pixels[2], 12), pixels[3], 12);
        FVI_EACH (y, 4)
            vst1q_u8(dst + (ptrdiff_t)x * dst_stride + (y < 3 ? 12 * y : 32), pixels[y]);
    }
}

#ifdef __aarch64__
/* Eight by eight pixels of three bytes, transposed as 32-bit lanes. The lower four rows reserve a
 * lane for the end of the upper ones, so no access passes the tile's edge. */
FVI_INLINE void transpose_rgb_tile(uint8_t *dst, ptrdiff_t dst_stride, const uint8_t *src,
                                   ptrdiff_t stride)
{
    const uint8x16_t expand_indices = {0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0};
    const uint8x16_t packed[2] = {{0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14},
                                  {0, 0, 0, 0, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14}};
    FVI_UNROLL
    for (ptrdiff_t half = 0; half < 2; half++) {
        uint8x16_t vectors[8];
        FVI_UNROLL
        for (ptrdiff_t y = 0; y < 8; y++)
            vectors[y] = vqtbl1q_u8(vld1q_u8(src + y * stride + 8 * half),
                                    expand_indices + (uint8_t)(4 * half));
        fvi_exchange_elements(vectors, 8, 1, 4);
        uint32x4_t columns[2][4];
        FVI_UNROLL
        for (int i = 0; i < 8; i++) {
            uint64x2_t a = (uint64x2_t)vectors[i & 5], b = (uint64x2_t)vectors[i | 2];
            columns[i / 4][i % 4] = (uint32x4_t)vqtbl1q_u8(
                (uint8x16_t)(i & 2 ? vzip2q_u64(a, b) : vzip1q_u64(a, b)), packed[i / 4]);
        }
        FVI_UNROLL
        for (ptrdiff_t x = 0; x < 4; x++) {
            uint8_t *row_dst = dst + (4 * half + x) * dst_stride;
            vst1_u8(row_dst, vget_low_u8((uint8x16_t)columns[0][x]));
            vst1q_u8(row_dst + 8, (uint8x16_t)vcopyq_laneq_u32(columns[1][x], 0, columns[0][x], 2));
        }
    }
}
#endif

/* Two rows of bytes, zipped, are one row of 16-bit elements. */
FVI_INLINE void transpose_tile(uint8_t *dst, ptrdiff_t dst_stride, const uint8_t *src,
                               ptrdiff_t stride, size_t pixel_bytes)
{
#ifdef __aarch64__
    if (pixel_bytes == 3) {
        transpose_rgb_tile(dst, dst_stride, src, stride);
        return;
    }
#endif
    int channels = get_channel_count(pixel_bytes);
    size_t element_bytes = pixel_bytes == 1 ? 2 : pixel_bytes / (size_t)channels,
           half = 8 / element_bytes;
    size_t vector_count = channels == 1 ? 2 * half : half;
    uint8x16_t vectors[3][8];
    FVI_UNROLL
    for (size_t i = 0; i < vector_count; i++) {
        const uint8_t *row_src = src + (ptrdiff_t)i * stride * (pixel_bytes == 1 ? 2 : 1);
        fvi_channels pixels =
            pixel_bytes == 1
                ? (fvi_channels){{fvi_zip_halves(vld1_u8(row_src), vld1_u8(row_src + stride))}}
                : fvi_load_channels(row_src, channels, element_bytes);
        FVI_UNROLL
        for (int c = 0; c < channels; c++)
            vectors[c][i] = pixels.val[c];
    }
    FVI_UNROLL
    for (int c = 0; c < channels; c++)
        fvi_transpose_squares(vectors[c], half, element_bytes);
    if (channels == 1)
        fvi_transpose_squares(vectors[0] + half, half, element_bytes);
    FVI_UNROLL
    for (size_t i = 0; i < half; i++, dst += dst_stride) {
        uint8_t *second_row = dst + (ptrdiff_t)half * dst_stride;
        if (channels == 1) {
            store_halves(dst, second_row, vectors[0][i], vectors[0][half + i]);
        } else {
            store_triples(dst, vget_low_u8(vectors[0][i]), vget_low_u8(vectors[1][i]),
                          vget_low_u8(vectors[2][i]), element_bytes);
            store_triples(second_row, vget_high_u8(vectors[0][i]), vget_high_u8(vectors[1][i]),
                          vget_high_u8(vectors[2][i]), element_bytes);
        }
    }
}

/* For fewer columns than a tile has, the source is read once, and each of its pixels is stored to a
 * different output row. */
FVI_INLINE void scatter_columns(const fvi_transposition *job, size_t count, size_t pixel_bytes)
{
    enum { BATCH_PIXELS = 8 };
    for (size_t next = 0; next < count; next += BATCH_PIXELS) {
        size_t x = next + BATCH_PIXELS <= count ? next : count - BATCH_PIXELS;
        const uint8_t *src[BATCH_PIXELS];
        FVI_EACH (i, BATCH_PIXELS)
            src[i] = job->src + (ptrdiff_t)(x + i) * job->src_stride;
        uint8_t *dst = job->dst + x * pixel_bytes;
        for (size_t offset = 0; offset < job->row_count * pixel_bytes;
             offset += pixel_bytes, dst += job->dst_stride) {
            uint32_t pixels[BATCH_PIXELS] = {0};
            FVI_EACH (i, BATCH_PIXELS)
                memcpy(&pixels[i], src[i] + offset, pixel_bytes);
            FVI_EACH (i, BATCH_PIXELS)
                memcpy(dst + i * pixel_bytes, &pixels[i], pixel_bytes);
        }
    }
}

FVI_INLINE void transpose_pixels(const fvi_transposition *job, size_t count, size_t pixel_bytes)
{
    const fvi_transposition local_job = *job;
    size_t tile_rows = get_tile_rows(pixel_bytes), tile_columns = get_tile_columns(pixel_bytes);
    if (count < tile_rows || local_job.row_count < tile_columns) {
        if (count >= 8 && pixel_bytes <= 4 && pixel_bytes != 3)
            scatter_columns(&local_job, count, pixel_bytes);
        else
            fvi_transpose_scalar.run(job, count);
        return;
    }
    /* Full tiles, then one overlapping column of tiles for the remainder. */
    for (size_t first = 0, tile_count = local_job.row_count / tile_columns; tile_count;) {
        for (size_t next = 0; next < count; next += tile_rows) {
            size_t x = next + tile_rows <= count ? next : count - tile_rows;
            const uint8_t *src =
                local_job.src + (ptrdiff_t)x * local_job.src_stride + first * pixel_bytes;
            const uint8_t *end = src + tile_count * tile_columns * pixel_bytes;
            uint8_t *dst =
                local_job.dst + (ptrdiff_t)first * local_job.dst_stride + x * pixel_bytes;
            for (; src < end; src += tile_columns * pixel_bytes,
                              dst += (ptrdiff_t)tile_columns * local_job.dst_stride)
                if (pixel_bytes == 12)
                    transpose_12_byte_tile(dst, local_job.dst_stride, src, local_job.src_stride);
                else if (pixel_bytes % 8)
                    transpose_tile(dst, local_job.dst_stride, src, local_job.src_stride,
                                   pixel_bytes);
                else
                    transpose_wide_tile(dst, local_job.dst_stride, src, local_job.src_stride,
                                        pixel_bytes);
        }
        tile_count = first + tile_count * tile_columns < local_job.row_count;
        first = local_job.row_count - tile_columns;
    }
}

static void transpose_rows(const fvi_transposition *job, size_t count)
{
    FVI_ASSERT(job->dst != job->src);
    FVI_WITH_PIXEL_BYTES(job->pixel_bytes, transpose_pixels, fvi_transpose_scalar.run(job, count),
                         job, count);
}

FVI_DEFINE_VARIANT(fvi_transpose, neon, .run = transpose_rows, .row_count = 16);
