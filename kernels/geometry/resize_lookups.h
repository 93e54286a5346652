/* The table lookups that nearest and bilinear resizing share. A block of FVI_LOOKUP_COUNT lookups
 * is computed for all rows of a batch. The last block of a row overlaps the one before it, which is
 * safe because resizing is never in place. */
#pragma once

#include "kernels/neon.h"
#include "reference/geometry/resize_taps.h"

/* The lookups of a block are independent dependency chains, as many as the registers hold. The
 * windows of one lookup total at most FVI_LOOKUP_TABLE_BYTES. */
enum {
    FVI_LOOKUP_COUNT = FVI_HAS_32_VECTORS ? 4 : 2,
    FVI_LOOKUP_TABLE_BYTES = FVI_HAS_32_VECTORS ? 128 : 64
};

FVI_INLINE size_t fvi_get_block_start(size_t x, size_t block_bytes, size_t count)
{
    return x + block_bytes <= count ? x : count - block_bytes;
}

/* A row that is narrower than a block is computed as a full block. */
FVI_INLINE size_t fvi_get_padded_count(const fvi_columns *columns, size_t block_bytes)
{
    return columns->count > block_bytes ? columns->count : block_bytes;
}

/* The lookups of one block. The offsets of the first two windows of each stay in registers. */
typedef struct {
    uint8x16_t indices[FVI_LOOKUP_COUNT], weights[FVI_LOOKUP_COUNT];
    size_t windows[FVI_LOOKUP_COUNT][2];
    const fvi_shuffle_entry *lookups;
} fvi_block_lookups;

FVI_INLINE fvi_block_lookups fvi_load_lookups(const fvi_shuffle_entry *lookups)
{
    fvi_block_lookups block_lookups = {.lookups = lookups};
    FVI_UNROLL
    for (int i = 0; i < FVI_LOOKUP_COUNT; i++) {
        block_lookups.indices[i] = vld1q_u8(lookups[i].indices);
        block_lookups.weights[i] = vld1q_u8(lookups[i].weights);
        block_lookups.windows[i][0] = lookups[i].windows[0];
        block_lookups.windows[i][1] = lookups[i].windows[1];
    }
    return block_lookups;
}

/* On Armv7, GCC would copy both windows to consecutive registers for each half of the result. */
FVI_INLINE uint8x16_t fvi_look_up_pair(uint8x16x2_t windows, uint8x16_t indices)
{
    return FVI_HAS_32_VECTORS ? vqtbl2q_u8(windows, indices)
                              : vqtbx1q_u8(vqtbl1q_u8(windows.val[0], indices), windows.val[1],
                                           vsubq_u8(indices, vdupq_n_u8(16)));
}

FVI_INLINE uint8x16_t fvi_look_up_bytes(const fvi_block_lookups *block_lookups, int i,
                                        const uint8_t *src, int window_count)
{
    const uint32_t *window_offsets = block_lookups->lookups[i].windows;
    if (16 * window_count > FVI_LOOKUP_TABLE_BYTES) {
        uint8x16x4_t table;
        FVI_UNROLL
        for (size_t k = 0; k < 4; k++)
            table.val[k] = vcombine_u8(vld1_u8(src + window_offsets[2 * k]),
                                       vld1_u8(src + window_offsets[2 * k + 1]));
        return vqtbl4q_u8(table, block_lookups->indices[i]);
    }
    uint8x16_t first = vld1q_u8(src + block_lookups->windows[i][0]);
    if (window_count == 1)
        return vqtbl1q_u8(first, block_lookups->indices[i]);
    uint8x16_t second = vld1q_u8(src + block_lookups->windows[i][1]);
    if (window_count == 2)
        return fvi_look_up_pair((uint8x16x2_t){{first, second}}, block_lookups->indices[i]);
    uint8x16_t bytes = vqtbl4q_u8((uint8x16x4_t){{first, second, vld1q_u8(src + window_offsets[2]),
                                                  vld1q_u8(src + window_offsets[3])}},
                                  block_lookups->indices[i]);
    if (window_count == 4)
        return bytes;
    uint8x16x4_t upper_table = {
        {vld1q_u8(src + window_offsets[4]), vld1q_u8(src + window_offsets[5]),
         vld1q_u8(src + window_offsets[6]), vld1q_u8(src + window_offsets[7])}};
    return vorrq_u8(bytes,
                    vqtbl4q_u8(upper_table, vsubq_u8(block_lookups->indices[i], vdupq_n_u8(64))));
}

/* Calls `function(job, argument, window_count)` with a constant count. */
#define FVI_WITH_WINDOW_COUNT(function, argument)                                                  \
    switch (job->columns->window_count) {                                                          \
    case 1: function(job, argument, 1); break;                                                     \
    case 2: function(job, argument, 2); break;                                                     \
    case 3:                                                                                        \
    case 4: function(job, argument, 4); break;                                                     \
    default: function(job, argument, 8);                                                           \
    }

/* Runs `resize_blocks` on `job`, through buffers if its rows are narrow; or
 * `scalar` if its columns have no lookups. */
void fvi_resize_by_lookups(const fvi_resize_batch *job,
                           void (*resize_blocks)(const fvi_resize_batch *),
                           const fvi_resize_variant *scalar, size_t element_bytes);
