/* Bilinear resizing of bytes, by table lookups:
 *
 *     row        = left·(256 − weight) + right·weight                 at most 255·256, in U16
 *     correction = round((even − odd) / 2·step weight / 2¹⁵)          within ±255·128, in S16
 *     dst        = (even + correction + 128) >> 8, or odd − correction if that row is nearer
 *
 * A block of columns keeps its lookups in registers while it iterates over the steps, and so do the
 * two source rows that it has interpolated horizontally. */
#include "kernels/geometry/resize_lookups.h"

typedef struct {
    uint16x8_t val[FVI_LOOKUP_COUNT];
} block_q8;

/* left·(256 − w) + right·w, at most 255·256. */
FVI_INLINE block_q8 interpolate_h(const fvi_block_lookups *block_lookups, const uint8_t *src,
                                  int window_count)
{
    block_q8 sums;
    uint8x16_t tables[FVI_LOOKUP_COUNT][2]; /* GCC 16 would keep an array of tuples on the stack */
    uint8x16_t bytes[FVI_LOOKUP_COUNT];
    FVI_EACH (i, FVI_LOOKUP_COUNT)
        FVI_EACH (k, 2)
            tables[i][k] = vld1q_u8(src + block_lookups->windows[i][k]);
    FVI_EACH (i, FVI_LOOKUP_COUNT)
        bytes[i] = window_count == 1 ? vqtbl1q_u8(tables[i][0], block_lookups->indices[i])
                   : window_count == 2
                       ? fvi_look_up_pair((uint8x16x2_t){{tables[i][0], tables[i][1]}},
                                          block_lookups->indices[i])
                       : fvi_look_up_bytes(block_lookups, (int)i, src, window_count);
    FVI_EACH (i, FVI_LOOKUP_COUNT)
        sums.val[i] = vmull_u8(vget_low_u8(bytes[i]), vget_low_u8(block_lookups->weights[i]));
    FVI_EACH (i, FVI_LOOKUP_COUNT)
        sums.val[i] = vmlal_high_u8(sums.val[i], bytes[i], block_lookups->weights[i]);
    return sums;
}

FVI_INLINE block_q8 compute_half_differences(block_q8 even, block_q8 odd)
{
    FVI_EACH (i, FVI_LOOKUP_COUNT)
        even.val[i] = vhsubq_u16(even.val[i], odd.val[i]);
    return even;
}

/* The output of one block of a row: `fractions` if it keeps them, and otherwise `bytes`. */
typedef struct {
    uint8x8_t bytes[FVI_LOOKUP_COUNT];
    uint16x8_t fractions[FVI_LOOKUP_COUNT];
} block_output;

/* Stores the first or the second `half` of `output`. */
FVI_INLINE void store_output(uint8_t *dst, const block_output *output, size_t half,
                             bool keeps_fraction)
{
    FVI_EACH (k, FVI_LOOKUP_COUNT / 2) {
        size_t i = FVI_LOOKUP_COUNT / 2 * half + k;
        if (keeps_fraction)
            vst1q_u8(dst + 16 * i, (uint8x16_t)output->fractions[i]);
        else
            vst1_u8(dst + 8 * i, output->bytes[i]);
    }
}

FVI_INLINE void store_block(uint8_t *dst, const block_output *output, bool keeps_fraction)
{
    if (!FVI_HAS_32_VECTORS && !keeps_fraction) { /* where two halves are already one vector */
        vst1q_u8(dst, vcombine_u8(output->bytes[0], output->bytes[1]));
        return;
    }
    FVI_EACH (half, 2)
        store_output(dst, output, half, keeps_fraction);
}

/* The weight is in lane 0. GCC would load a broadcast one through an integer register. */
FVI_INLINE int16x4_t load_weight(const fvi_resize_step *step)
{
    return (int16x4_t)vld1_u8((const uint8_t *)step + offsetof(fvi_resize_step, weight));
}

/* The farther row's weight times odd − even, which is within ±255·128. */
FVI_INLINE uint16x8_t compute_correction(uint16x8_t half_difference, int16x4_t weight)
{
    return (uint16x8_t)vqrdmulhq_lane_s16((int16x8_t)half_difference, weight, 0);
}

/* The correction is added to the even row, or subtracted from the odd one. */
FVI_INLINE void apply_correction(block_output *output, size_t i, uint16x8_t nearer,
                                 uint16x8_t correction, bool subtracts)
{
    output->bytes[i] =
        subtracts ? vrsubhn_u16(nearer, correction) : vraddhn_u16(nearer, correction);
    output->fractions[i] =
        subtracts ? vsubq_u16(nearer, correction) : vaddq_u16(nearer, correction);
}

/* The fields of `step`, which are read during the step before. */
typedef struct {
    const fvi_resize_step *step;
    const uint8_t *source[2];
    unsigned flags;
    int16x4_t weight;
    size_t offset; /* of the block in an output row */
    uint8_t *previous_dst;
    block_output previous_output;
} step_cursor;

/* With enough registers, each step's output is stored during the next, which hides its latency. The
 * first such store of a block is of stale bytes, which the second overwrites. */
FVI_INLINE void store_previous_half(const step_cursor *cursor, size_t half, bool keeps_fraction)
{
    if (FVI_HAS_32_VECTORS && half < 2)
        store_output(cursor->previous_dst, &cursor->previous_output, half, keeps_fraction);
}

FVI_INLINE block_q8 compute_corrections(const step_cursor *cursor, block_q8 half_differences,
                                        bool keeps_fraction)
{
    FVI_EACH (i, FVI_LOOKUP_COUNT) {
        half_differences.val[i] = compute_correction(half_differences.val[i], cursor->weight);
        store_previous_half(cursor, i, keeps_fraction);
    }
    return half_differences;
}

/* Computes the output of the cursor's step, and advances. If `has_pending_store`, the previous
 * output has not been stored yet. */
FVI_INLINE void finish_step(step_cursor *cursor, block_q8 nearer, block_q8 corrections,
                            bool subtracts, bool has_pending_store, bool keeps_fraction)
{
    uint8_t *row = cursor->step->dst;
    cursor->step++;
    FVI_EACH (half, 2)
        if (has_pending_store)
            store_previous_half(cursor, half, keeps_fraction);
    FVI_EACH (i, FVI_LOOKUP_COUNT) {
        apply_correction(&cursor->previous_output, i, nearer.val[i], corrections.val[i], subtracts);
        if (i == 0)
            cursor->flags = cursor->step->flags;
        if (i == 1)
            cursor->weight = load_weight(cursor->step);
        if (i + 2 >= FVI_LOOKUP_COUNT)
            cursor->source[i % 2] = cursor->step->source[i % 2];
    }
    cursor->previous_dst = row + cursor->offset;
    if (!FVI_HAS_32_VECTORS)
        store_block(cursor->previous_dst, &cursor->previous_output, keeps_fraction);
}

/* A step between two rows whose weights are equal, or two steps that share one product. */
FVI_INLINE void run_shortcut(step_cursor *cursor, block_q8 even, block_q8 odd,
                             block_q8 half_differences)
{
    bool is_odd_nearer = cursor->flags & FVI_ODD_IS_NEARER;
    if (cursor->flags & FVI_IS_MIDWAY) {
        if (is_odd_nearer)
            finish_step(cursor, odd, half_differences, false, true, false);
        else
            finish_step(cursor, even, half_differences, true, true, false);
        return;
    }
    block_q8 corrections = compute_corrections(cursor, half_differences, false);
    if (is_odd_nearer) {
        finish_step(cursor, odd, corrections, true, false, false);
        finish_step(cursor, even, corrections, false, true, false);
    } else {
        finish_step(cursor, even, corrections, false, false, false);
        finish_step(cursor, odd, corrections, true, true, false);
    }
}

FVI_INLINE void interpolate_reusing_rows(const fvi_resize_batch *job, bool keeps_fraction,
                                         int window_count)
{
    const fvi_columns *columns = job->columns;
    const fvi_shuffle_entry *lookups = columns->lookups;
    const fvi_resize_step *steps = job->steps;
    size_t block_bytes = 8 * (size_t)FVI_LOOKUP_COUNT,
           count = fvi_get_padded_count(columns, block_bytes);
    block_q8 even = {0}, odd = {0}, half_differences = {0};
    step_cursor cursor = {0};
    for (size_t x = 0; x < count; x += block_bytes, lookups += FVI_LOOKUP_COUNT) {
        cursor.step = steps;
        cursor.flags = steps->flags;
        FVI_EACH (k, 2)
            cursor.source[k] = steps->source[k];
        cursor.offset = fvi_get_block_start(x, block_bytes, count) << keeps_fraction;
        cursor.previous_dst = steps->dst + cursor.offset;
        cursor.weight = load_weight(steps);
        const fvi_block_lookups block_lookups = fvi_load_lookups(lookups);
        for (;;) {
            if (cursor.flags & FVI_EVEN_CHANGED) {
                even = interpolate_h(&block_lookups, cursor.source[0], window_count);
                if (cursor.flags & FVI_ODD_CHANGED)
                    odd = interpolate_h(&block_lookups, cursor.source[1], window_count);
            } else if (cursor.flags & FVI_ODD_CHANGED) {
                odd = interpolate_h(&block_lookups, cursor.source[1], window_count);
            } else {
                break;
            }
            half_differences = compute_half_differences(even, odd);
            do {
                if (window_count == 1 && !keeps_fraction &&
                    cursor.flags & (FVI_IS_MIDWAY | FVI_IS_MIRRORED)) {
                    run_shortcut(&cursor, even, odd, half_differences);
                    continue;
                }
                block_q8 corrections =
                    compute_corrections(&cursor, half_differences, keeps_fraction);
                if (cursor.flags & FVI_ODD_IS_NEARER)
                    finish_step(&cursor, odd, corrections, true, false, keeps_fraction);
                else
                    finish_step(&cursor, even, corrections, false, false, keeps_fraction);
            } while (cursor.flags & FVI_NONE_CHANGED);
        }
        if (FVI_HAS_32_VECTORS)
            store_block(cursor.previous_dst, &cursor.previous_output, keeps_fraction);
    }
}

/* Where few rows would be reused, a loop without branches is faster. */
FVI_INLINE void interpolate_reloading_rows(const fvi_resize_batch *job, bool keeps_fraction,
                                           int window_count)
{
    const fvi_columns *columns = job->columns;
    const fvi_shuffle_entry *lookups = columns->lookups;
    const fvi_resize_step *steps = job->steps, *end = steps + job->step_count;
    size_t block_bytes = 8 * (size_t)FVI_LOOKUP_COUNT,
           count = fvi_get_padded_count(columns, block_bytes);
    for (size_t x = 0; x < count; x += block_bytes, lookups += FVI_LOOKUP_COUNT) {
        const fvi_resize_step *step = steps;
        const uint8_t *nearer_row = step->source[0], *farther_row = step->source[1];
        size_t offset = fvi_get_block_start(x, block_bytes, count) << keeps_fraction;
        const fvi_block_lookups block_lookups = fvi_load_lookups(lookups);
        do {
            block_q8 nearer = interpolate_h(&block_lookups, nearer_row, window_count);
            block_q8 half_differences = compute_half_differences(
                nearer, interpolate_h(&block_lookups, farther_row, window_count));
            block_output output;
            FVI_EACH (i, FVI_LOOKUP_COUNT)
                apply_correction(&output, i, nearer.val[i],
                                 compute_correction(half_differences.val[i], load_weight(step)),
                                 false);
            nearer_row = step[1].source[0];
            farther_row = step[1].source[1];
            store_block(step->dst + offset, &output, keeps_fraction);
        } while (++step < end);
    }
}

FVI_IN_ORDER_NO_HOISTING
static void reuse_rows(const fvi_resize_batch *job)
{
    FVI_WITH_WINDOW_COUNT(interpolate_reusing_rows, false);
}

FVI_NO_HOISTING
static void reload_rows(const fvi_resize_batch *job)
{
    FVI_WITH_WINDOW_COUNT(interpolate_reloading_rows, false);
}

FVI_IN_ORDER_NO_HOISTING
static void reuse_rows_q8(const fvi_resize_batch *job)
{
    FVI_WITH_WINDOW_COUNT(interpolate_reusing_rows, true);
}

FVI_NO_HOISTING
static void reload_rows_q8(const fvi_resize_batch *job)
{
    FVI_WITH_WINDOW_COUNT(interpolate_reloading_rows, true);
}

static void resize_bilinear(const fvi_resize_batch *job)
{
    FVI_ASSERT(job->step_count <= FVI_MAX_RESIZE_STEPS);
    fvi_resize_by_lookups(job, job->reloads_rows ? reload_rows : reuse_rows,
                          &fvi_resize_bilinear_scalar, 1);
}

FVI_DEFINE_VARIANT(fvi_resize_bilinear, neon, .run = resize_bilinear);

static void resize_bilinear_q8(const fvi_resize_batch *job)
{
    FVI_ASSERT(job->step_count <= FVI_MAX_RESIZE_STEPS);
    fvi_resize_by_lookups(job, job->reloads_rows ? reload_rows_q8 : reuse_rows_q8,
                          &fvi_resize_bilinear_q8_scalar, sizeof(uint16_t));
}

FVI_DEFINE_VARIANT(fvi_resize_bilinear_q8, neon, .run = resize_bilinear_q8);
