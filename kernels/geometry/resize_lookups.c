/* Groups the taps of a row into table lookups, and runs the kernels that use them. Source offsets
 * have 21 bits, in U32 lanes, and lookup indices are under FVI_LOOKUP_TABLE_BYTES. */
#include "kernels/geometry/resize_lookups.h"

enum { WINDOW_BYTES = 16 };

/* Covers sixteen offsets with the fewest windows of `width` bytes, lowest first. Returns their
 * count, or 0 if FVI_LOOKUP_TABLE_BYTES of them are not enough. */
FVI_INLINE int cover_offsets(fvi_shuffle_entry *lookup, uint32x4_t offsets[4],
                             uint32_t source_bytes, uint8_t width)
{
    uint32_t last_window = source_bytes - width;
    uint8x16_t indices = vdupq_n_u8(0), covered = indices;
    for (int count = 0; count * width < FVI_LOOKUP_TABLE_BYTES;) {
        uint32_t start = vminvq_u32(
            vminq_u32(vminq_u32(offsets[0], offsets[1]), vminq_u32(offsets[2], offsets[3])));
        start = start < last_window ? start : last_window;
        uint32x4_t relative_offsets[4];
        FVI_UNROLL
        for (int i = 0; i < 4; i++)
            relative_offsets[i] =
                vminq_u32(vsubq_u32(offsets[i], vdupq_n_u32(start)), vdupq_n_u32(16));
        uint8x16_t index =
            fvi_unzip_low_bytes(fvi_unzip_low_halves(relative_offsets[0], relative_offsets[1]),
                                fvi_unzip_low_halves(relative_offsets[2], relative_offsets[3]));
        uint8x16_t is_in_window = vcltq_u8(index, vdupq_n_u8(width));
        indices =
            vbslq_u8(is_in_window, vaddq_u8(index, vdupq_n_u8((uint8_t)(width * count))), indices);
        covered = vorrq_u8(covered, is_in_window);
        lookup->windows[count++] = start;
        if (vminvq_u32((uint32x4_t)covered) == UINT32_MAX) {
            vst1q_u8(lookup->indices, indices);
            return count;
        }
        FVI_UNROLL
        for (int i = 0; i < 4; i++)
            offsets[i] = vorrq_u32(offsets[i], vcltq_u32(relative_offsets[i], vdupq_n_u32(width)));
    }
    return 0;
}

/* cover_offsets() for offsets within 32 bytes, or 0 for others. Where no more windows are needed,
 * they start at a multiple of eight, which saves an in-order core a cycle for each load. */
FVI_INLINE int cover_close_offsets(fvi_shuffle_entry *lookup, const uint32x4_t offsets[4],
                                   uint32_t source_bytes)
{
    uint32_t min_offset =
        vminvq_u32(vminq_u32(vminq_u32(offsets[0], offsets[1]), vminq_u32(offsets[2], offsets[3])));
    uint32_t max_offset =
        vmaxvq_u32(vmaxq_u32(vmaxq_u32(offsets[0], offsets[1]), vmaxq_u32(offsets[2], offsets[3])));
    uint32_t count = (max_offset - min_offset) / 16 + 1, start = min_offset & ~7u;
    start = max_offset - start < 16 * count ? start : min_offset;
    if (count > 2 || start + 16 * count > source_bytes)
        return 0;
    uint8x16_t low_bytes = fvi_unzip_low_bytes(fvi_unzip_low_halves(offsets[0], offsets[1]),
                                               fvi_unzip_low_halves(offsets[2], offsets[3]));
    vst1q_u8(lookup->indices, vsubq_u8(low_bytes, vdupq_n_u8((uint8_t)start)));
    lookup->windows[0] = start;
    lookup->windows[1] = start + 16 * (count - 1);
    return (int)count;
}

/* A nearest lookup holds sixteen outputs; a bilinear one the left and then the right bytes of
 * eight. A weight of 256 is two of 128 on the same byte. */
FVI_INLINE int find_lookup(fvi_shuffle_entry *lookup, const fvi_resize_tap *taps, bool is_nearest,
                           uint32_t source_bytes, uint8_t width)
{
    uint32x4_t offsets[4];
    FVI_UNROLL
    for (size_t i = 0; i < 2; i++) {
        uint32x4_t tap_words = vld1q_u32(taps + 4 * i);
        uint32x4_t distance =
            vandq_u32(vshrq_n_u32(tap_words, FVI_TAP_DISTANCE_SHIFT), vdupq_n_u32(7));
        offsets[i] = vshrq_n_u32(tap_words, FVI_TAP_OFFSET_SHIFT);
        offsets[i + 2] = is_nearest ? vshrq_n_u32(vld1q_u32(taps + 8 + 4 * i), FVI_TAP_OFFSET_SHIFT)
                                    : vaddq_u32(offsets[i], distance);
    }
    uint8x8_t right = vmovn_u16(fvi_unzip_low_halves(vld1q_u32(taps), vld1q_u32(taps + 4)));
    right = vbsl_u8(vtst_u8(right, right), right, vdup_n_u8(128));
    vst1q_u8(lookup->weights, vcombine_u8(vsub_u8(vdup_n_u8(0), right), right));
    vst1q_u32(lookup->windows, vdupq_n_u32(0));
    vst1q_u32(lookup->windows + 4, vdupq_n_u32(0));
    int count = width == 16 ? cover_close_offsets(lookup, offsets, source_bytes) : 0;
    return count ? count : cover_offsets(lookup, offsets, source_bytes, width);
}

/* Returns the maximum window count of a lookup, or 0 if one failed. */
FVI_INLINE int find_lookups(const fvi_columns *columns, uint8_t width)
{
    const fvi_columns local_columns = *columns;
    size_t output_count = local_columns.is_nearest ? 16 : 8,
           block_bytes = FVI_LOOKUP_COUNT * output_count;
    size_t count = fvi_get_padded_count(columns, block_bytes);
    fvi_shuffle_entry *lookup = local_columns.lookups;
    uint32_t source_bytes = (uint32_t)fvi_max_size(columns->source_bytes, WINDOW_BYTES);
    int max_windows = 0;
    for (size_t x = 0; x < count; x += block_bytes) {
        const fvi_resize_tap *taps = columns->taps + fvi_get_block_start(x, block_bytes, count);
        for (size_t i = 0; i < FVI_LOOKUP_COUNT; i++, taps += output_count) {
            int window_count =
                find_lookup(lookup++, taps, local_columns.is_nearest, source_bytes, width);
            if (!window_count)
                return 0;
            max_windows = fvi_max(max_windows, window_count);
        }
    }
    return max_windows;
}

static void prepare_lookups(fvi_columns *columns)
{
    FVI_ASSERT(columns->count > 0);

    columns->window_count = find_lookups(columns, 16);
    if (FVI_LOOKUP_TABLE_BYTES < 16 * FVI_MAX_WINDOWS && !columns->window_count &&
        find_lookups(columns, 8))
        columns->window_count = FVI_MAX_WINDOWS;
}

FVI_DEFINE_VARIANT(fvi_find_lookups, neon, .run = prepare_lookups);

/* Source rows that are narrower than a window, and output rows that are narrower than a block, are
 * copied through buffers. */
static FVI_NOINLINE void resize_narrow_rows(const fvi_resize_batch *job,
                                            void (*resize_blocks)(const fvi_resize_batch *),
                                            bool has_narrow_output, size_t element_bytes)
{
    const fvi_columns *columns = job->columns;
    fvi_resize_step steps[FVI_MAX_RESIZE_STEPS + 1];
    uint8_t source_rows[FVI_MAX_RESIZE_STEPS][2][WINDOW_BYTES],
        rows[FVI_MAX_RESIZE_STEPS][FVI_MAX_BLOCK_TAPS];
    memcpy(steps, job->steps, (job->step_count + 1) * sizeof *steps);
    for (size_t i = 0; has_narrow_output && i < job->step_count; i++)
        steps[i].dst = rows[i];
    for (size_t i = 0; columns->source_bytes < WINDOW_BYTES && i < job->step_count; i++)
        FVI_EACH (k, 2)
            if (steps[i].flags & (k ? FVI_ODD_CHANGED : FVI_EVEN_CHANGED))
                steps[i].source[k] =
                    memcpy(source_rows[i][k], steps[i].source[k], columns->source_bytes);
    resize_blocks(&(fvi_resize_batch){columns, steps, job->step_count, job->reloads_rows});
    for (size_t i = 0; has_narrow_output && i < job->step_count; i++)
        memcpy(job->steps[i].dst, rows[i], columns->count * element_bytes);
}

void fvi_resize_by_lookups(const fvi_resize_batch *job,
                           void (*resize_blocks)(const fvi_resize_batch *),
                           const fvi_resize_variant *scalar, size_t element_bytes)
{
    const fvi_columns *columns = job->columns;
    bool has_narrow_output = columns->count < FVI_LOOKUP_COUNT * (columns->is_nearest ? 16u : 8u);
    if (!columns->window_count)
        scalar->run(job);
    else if (has_narrow_output || columns->source_bytes < WINDOW_BYTES)
        resize_narrow_rows(job, resize_blocks, has_narrow_output, element_bytes);
    else
        resize_blocks(job);
}
