/* The 5×5 median of one-byte pixels, in tiles of 2×2 outputs. LD2 separates even and odd pixels,
 * so that each lane is one tile. Its four windows share a core of 4×4 pixels:
 *     a  t t t t  b      c: the core, of which ranks 3 to 12 can be a median
 *     l  c c c c  r      l, r: merged with those for the left or the right outputs, which leaves
 * six l  c c c c  r      t, u: merged with those for the upper or the lower output, which leaves
 * two l  c c c c  r      a, b, d, e: the output is the median of those two and its corner l  c c c
 * c  r d  u u u u  e Vertically adjacent tiles share sorted lines and merged pairs of lines. That
 * is 218 minima and maxima per tile. */
#include "kernels/filter/sorting_network.h"
#include "reference/filter/median.h"

#ifdef FVI_BUILD_CORE_VARIANTS

enum { ROWS = 16, TILES = ROWS / 2 };

/* The six pixels of a tile in one source row. */
typedef struct {
    uint8x16_t middle[4]; /* sorted */
    uint8x16_t ends[2];
} tile_line;

FVI_INLINE tile_line load_line(const uint8_t *src)
{
    uint8x16x2_t center = vld2q_u8(src), left = vld2q_u8(src - 2), right = vld2q_u8(src + 2);
    return (tile_line){{center.val[0], center.val[1], left.val[1], right.val[0]},
                       {left.val[0], right.val[1]}};
}

FVI_INLINE void sort_line(tile_line *line)
{
    static const uint8_t comparators[][2] = {{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}};
    fvi_run_comparators(line->middle, comparators, 5, FV_U8);
}

FVI_INLINE void copy_vectors(uint8x16_t *dst, const uint8x16_t *src, size_t count)
{
    FVI_EACH (k, count)
        dst[k] = src[k];
}

FVI_INLINE void copy_line(tile_line *dst, const tile_line *src)
{
    copy_vectors(dst->middle, src->middle, 4);
    copy_vectors(dst->ends, src->ends, 2);
}

/* `merged` receives the eight sorted middle pixels of two lines, and ends[side] their two sorted
 * end pixels. */
FVI_INLINE void merge_lines(uint8x16_t *merged, uint8x16_t ends[2][2], const tile_line *upper,
                            const tile_line *lower)
{
    FVI_EACH (side, 2) {
        ends[side][0] = vminq_u8(upper->ends[side], lower->ends[side]);
        ends[side][1] = vmaxq_u8(upper->ends[side], lower->ends[side]);
    }
    copy_vectors(merged, upper->middle, 4);
    copy_vectors(merged + 4, lower->middle, 4);
    fvi_merge_runs(merged, 4, 4, 2);
}

/* The left and right outputs of a row, from their six candidates each and the line that only this
 * row covers. */
FVI_INLINE uint8x16x2_t select_medians(uint8x16_t candidates[2][6], const tile_line *line)
{
    uint8x16_t values[2][10];
    uint8x16x2_t medians;
    FVI_EACH (side, 2) {
        copy_vectors(values[side], candidates[side], 6);
        copy_vectors(values[side] + 6, line->middle, 4);
        fvi_merge_runs(values[side], 6, 4, 3);
    }
    FVI_EACH (side, 2)
        medians.val[side] = vminq_u8(values[side][5], line->ends[side]);
    FVI_EACH (side, 2)
        medians.val[side] = vmaxq_u8(values[side][4], medians.val[side]);
    return medians;
}

/* What later tiles need is stored explicitly, because the registers cannot hold it. */
FVI_INLINE void filter_tile_column(const fvi_kernel_args *args, size_t x)
{
    tile_line top_lines[TILES + 2], upper, lower;
    uint8x16_t pairs[TILES + 1][8], merged[16], previous_ends[2][2];
    const void *(*in)[FVI_MAX_PORTS] = args->in - 2;
    void *(*out)[FVI_MAX_PORTS] = args->out;
    lower = load_line((const uint8_t *)in[0][0] + x);
    sort_line(&lower);
    copy_line(&top_lines[0], &lower);
    upper = load_line((const uint8_t *)in[1][0] + x);
    lower = load_line((const uint8_t *)in[2][0] + x);
    sort_line(&upper);
    sort_line(&lower);
    copy_line(&top_lines[1], &lower);
    merge_lines(merged, previous_ends, &upper, &lower);
    copy_vectors(pairs[0], merged, 8);
    upper = load_line((const uint8_t *)in[3][0] + x);
    sort_line(&upper);
    for (size_t tile = 0; tile < TILES; tile++, in += 2, out += 2) {
        uint8x16_t ends[2][2], candidates[2][6];
        lower = load_line((const uint8_t *)in[4][0] + x);
        sort_line(&lower);
        copy_line(&top_lines[tile + 2], &lower);
        merge_lines(merged + 8, ends, &upper, &lower);
        copy_vectors(merged, pairs[tile], 8);
        copy_vectors(pairs[tile + 1], merged + 8, 8);
        fvi_merge_runs(merged, 8, 8, 3);
        FVI_EACH (side, 2) {
            uint8x16_t values[14];
            copy_vectors(values, merged + 3, 10);
            copy_vectors(values + 10, previous_ends[side], 2);
            copy_vectors(values + 12, ends[side], 2);
            copy_vectors(previous_ends[side], ends[side], 2);
            fvi_merge_runs(values + 10, 2, 2, 1);
            fvi_merge_runs(values, 10, 4, 4);
            copy_vectors(candidates[side], values + 4, 6);
        }
        const uint8_t *bottom_row = in[5][0];
        uint8_t *upper_dst = out[0][0], *lower_dst = out[1][0];
        copy_line(&lower, &top_lines[tile]);
        uint8x16x2_t medians = select_medians(candidates, &lower);
        vst2q_u8(upper_dst + x, medians);
        upper = load_line(bottom_row + x);
        sort_line(&upper);
        vst2q_u8(lower_dst + x, select_medians(candidates, &upper));
    }
}

FVI_IN_ORDER_NO_HOISTING
FVI_TIER_KERNEL(fvi_median_5_u8, neon_in_order, .vector_width = 32, .row_count = ROWS)
{
    if (*(const size_t *)args->params > 1) {
        fvi_median_5_u8_neon.run(args);
        return;
    }
    for (size_t x = 0, count = args->count; x < count; x += 32)
        filter_tile_column(args, x);
}

#endif
