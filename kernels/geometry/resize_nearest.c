/* Nearest resizing: dst[i] = src[offset of taps[i]], by table lookups or by copying each pixel. */
#include "kernels/geometry/resize_lookups.h"
#include "reference/geometry/orient.h"

FVI_INLINE void copy_nearest(const fvi_resize_batch *job, size_t block_bytes, int window_count)
{
    const fvi_columns *columns = job->columns;
    const fvi_shuffle_entry *lookups = columns->lookups;
    const fvi_resize_step *steps = job->steps, *end = steps + job->step_count;
    uint8x16_t bytes[FVI_LOOKUP_COUNT] = {0};
    for (size_t x = 0, count = fvi_get_padded_count(columns, block_bytes); x < count;
         x += block_bytes, lookups += FVI_LOOKUP_COUNT) {
        const fvi_block_lookups block_lookups = fvi_load_lookups(lookups);
        size_t offset = fvi_get_block_start(x, block_bytes, count);
        for (const fvi_resize_step *step = steps; step < end; step++) {
            uint8_t *dst = step->dst + offset;
            if (step->flags & FVI_EVEN_CHANGED) {
                FVI_UNROLL
                for (int i = 0; i < FVI_LOOKUP_COUNT; i++)
                    bytes[i] = fvi_look_up_bytes(&block_lookups, i, step->source[0], window_count);
            }
            FVI_UNROLL
            for (size_t i = 0; i < FVI_LOOKUP_COUNT; i++)
                vst1q_u8(dst + 16 * i, bytes[i]);
        }
    }
}

static void resize_nearest_blocks(const fvi_resize_batch *job)
{
    FVI_WITH_WINDOW_COUNT(copy_nearest, 16 * (size_t)FVI_LOOKUP_COUNT);
}

/* Up to eight bytes from each of two offsets. Both are loaded before either is stored. */
FVI_INLINE void copy_pair(uint8_t *dst, size_t pitch, const uint8_t *src, const size_t offsets[2],
                          size_t bytes)
{
    if (bytes == 8) {
        uint8x8_t first = vld1_u8(src + offsets[0]), second = vld1_u8(src + offsets[1]);
        vst1_u8(dst, first);
        vst1_u8(dst + pitch, second);
        return;
    }
    uint32_t words[2] = {0};
    FVI_EACH (i, 2)
        memcpy(&words[i], src + offsets[i], bytes);
    FVI_EACH (i, 2)
        memcpy(dst + i * pitch, &words[i], bytes);
}

/* A pixel of 3, 6 or 12 `bytes` is copied in two parts whose sizes are powers of two. */
FVI_INLINE void copy_pixels(uint8_t *dst, const uint8_t *src, const size_t *offsets, size_t count,
                            size_t bytes)
{
    size_t head_bytes = bytes % 3 ? bytes : bytes / 3 * 2;
    FVI_EACH (i, count / 2) {
        if (bytes == 16)
            fvi_store_vectors(
                dst + 32 * i,
                (uint8x16_t[]){vld1q_u8(src + offsets[2 * i]), vld1q_u8(src + offsets[2 * i + 1])},
                2);
        else
            copy_pair(dst + 2 * i * bytes, bytes, src, offsets + 2 * i, head_bytes);
    }
    if (head_bytes == bytes)
        return;
    FVI_EACH (i, count / 2)
        copy_pair(dst + 2 * i * bytes + head_bytes, bytes, src + head_bytes, offsets + 2 * i,
                  bytes - head_bytes);
}

enum { COPY_BLOCK = 2 * FVI_LOOKUP_COUNT + 2 };

/* Without lookups, each tap is one copy, whose offset stays in a register for all rows. */
FVI_INLINE void copy_taps(const fvi_resize_batch *job, size_t bytes)
{
    const fvi_columns *columns = job->columns;
    const fvi_resize_step *steps = job->steps, *end = steps + job->step_count;
    for (size_t next = 0, count = columns->count; next < count; next += COPY_BLOCK) {
        size_t x = fvi_get_block_start(next, COPY_BLOCK, count), offsets[COPY_BLOCK];
        FVI_UNROLL
        for (size_t i = 0; i < COPY_BLOCK; i++)
            offsets[i] = columns->taps[x + i] >> FVI_TAP_OFFSET_SHIFT;
        for (const fvi_resize_step *step = steps; step < end; step++)
            copy_pixels(step->dst + x * bytes, step->source[0], offsets, COPY_BLOCK, bytes);
    }
}

static void resize_nearest(const fvi_resize_batch *job)
{
    FVI_ASSERT(job->step_count <= FVI_MAX_RESIZE_STEPS);
    const fvi_columns *columns = job->columns;
    if (columns->window_count || columns->count < COPY_BLOCK) {
        fvi_resize_by_lookups(job, resize_nearest_blocks, &fvi_resize_nearest_scalar, 1);
        return;
    }
    FVI_WITH_PIXEL_BYTES(columns->tap_bytes, copy_taps, fvi_resize_nearest_scalar.run(job), job);
}

FVI_DEFINE_VARIANT(fvi_resize_nearest, neon, .run = resize_nearest);
