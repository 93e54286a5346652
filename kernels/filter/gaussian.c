/* A U8 Gaussian of any size, with the formulas and ranges of fvi_gaussian_u8.
 *
 * Eight rows are filtered vertically and transposed into columns: vectors that hold one element
 * of each row. The columns are filtered horizontally, and transposed back. Both passes therefore
 * apply their taps to whole vectors, for any channel count. In each, a group of adjacent outputs
 * shares its loads: output n needs inputs n − k and n + k for tap k, so the next tap reuses all
 * of them but one on each side. */
#include "reference/filter/gaussian.h"
#include "kernels/neon.h"

enum {
    ROWS = 8,
    BLOCK = 16,
    GROUP_ROWS = FVI_HAS_32_VECTORS ? 4 : 2,
    GROUP_PIXELS = FVI_HAS_32_VECTORS ? 6 : 3
};

/* ---- Vertical ---- */

/* One weight in every lane. Armv7 can multiply both halves of a vector by a half. */
#ifdef __aarch64__
typedef uint8x16_t q8_weight;
#else
typedef uint8x8_t q8_weight;
#endif

/* Source row y is at index y modulo GROUP_ROWS of `above` and `below`. */
typedef struct {
    uint8x16_t above[GROUP_ROWS], below[GROUP_ROWS];
    uint16x8_t sums[GROUP_ROWS][4]; /* with 8-bit weights: two for the even taps, two for the odd */
    uint32x4_t wide_sums[GROUP_ROWS][4]; /* with 16-bit weights */
} row_group;

/* Adds tap k, where k modulo GROUP_ROWS is `phase`. The first tap of a parity sets its sums. */
FVI_INLINE void add_q8_tap(row_group *group, size_t phase, q8_weight weights, bool rounds_up,
                           bool is_first)
{
    uint8x16_t means[GROUP_ROWS];
    FVI_EACH (n, GROUP_ROWS) {
        size_t y = (n + 1) % GROUP_ROWS; /* the rows that were just loaded come last */
        uint8x16_t above = group->above[(y - phase) % GROUP_ROWS],
                   below = group->below[(y + phase) % GROUP_ROWS];
        means[y] = is_first && phase == 0 ? above
                   : rounds_up            ? vrhaddq_u8(above, below)
                                          : vhaddq_u8(above, below);
    }
    FVI_EACH (n, GROUP_ROWS) {
        size_t y = (n + 1) % GROUP_ROWS;
        uint16x8_t *sums = group->sums[y] + phase % 2 * 2;
#ifdef __aarch64__
        uint16x8x2_t result =
            is_first ? fvi_multiply_bytes_wide(means[y], weights)
                     : fvi_add_product((uint16x8x2_t){{sums[0], sums[1]}}, means[y], weights);
        FVI_EACH (half, 2)
            sums[half] = result.val[half];
#else
        FVI_EACH (half, 2) {
            uint8x8_t mean = half ? vget_high_u8(means[y]) : vget_low_u8(means[y]);
            sums[half] = is_first ? vmull_u8(mean, weights) : vmlal_u8(sums[half], mean, weights);
        }
#endif
    }
}

FVI_INLINE void add_q16_tap(row_group *group, size_t phase, uint16x8_t weights, bool is_first)
{
    FVI_EACH (n, GROUP_ROWS / 2) {
        uint16x8x2_t pairs[2];
        FVI_EACH (i, 2) {
            size_t y = (2 * n + i + 1) % GROUP_ROWS;
            pairs[i] = fvi_add_wide(group->above[(y - phase) % GROUP_ROWS],
                                    group->below[(y + phase) % GROUP_ROWS]);
        }
        FVI_EACH (i, 4) {
            uint16x8_t pair = pairs[i / 2].val[i % 2];
            uint32x4_t *sums = group->wide_sums[(2 * n + i / 2 + 1) % GROUP_ROWS] + i % 2 * 2;
            sums[0] = is_first ? vmull_u16(vget_low_u16(pair), vget_low_u16(weights))
                               : vmlal_u16(sums[0], vget_low_u16(pair), vget_low_u16(weights));
            sums[1] =
                is_first ? vmull_high_u16(pair, weights) : vmlal_high_u16(sums[1], pair, weights);
        }
    }
}

/* Loads the two source rows that a tap adds, where its index modulo GROUP_ROWS is `phase`. */
FVI_INLINE void load_outer_rows(row_group *group, size_t phase, const uint8_t *top,
                                const uint8_t *bottom, size_t i)
{
    group->above[-phase % GROUP_ROWS] = vld1q_u8(top + i);
    group->below[(phase - 1) % GROUP_ROWS] = vld1q_u8(bottom + i);
}

/* Fully unrolled, so that the rings need no copies. Each row's address is fetched a tap ahead. */
FVI_INLINE void add_q8_taps(row_group *group, const void *(*rows)[FVI_MAX_PORTS], size_t i,
                            const q8_weight *weights, int radius)
{
    const uint8_t *top = rows[-1][0], *bottom = rows[GROUP_ROWS][0];
    add_q8_tap(group, 0, weights[0], false, true);
    FVI_UNROLL
    for (int k = 1; k <= FVI_GAUSSIAN_MAX_Q8_RADIUS; k++) {
        q8_weight weight = weights[k];
        load_outer_rows(group, (size_t)k, top, bottom, i);
        add_q8_tap(group, (size_t)k, weight, fvi_is_pair_rounded_up(k, false), k == 1);
        if (k >= FVI_GAUSSIAN_MIN_Q8_RADIUS && k == radius)
            break;
        top = rows[-k - 1][0];
        bottom = rows[GROUP_ROWS + k][0];
    }
}

FVI_INLINE void add_q16_taps(row_group *group, const void *(*rows)[FVI_MAX_PORTS], size_t i,
                             const uint16_t *weights, int radius)
{
    const void *(*top)[FVI_MAX_PORTS] = rows, *(*bottom)[FVI_MAX_PORTS] = rows + GROUP_ROWS;
    add_q16_tap(group, 0, vld1q_dup_u16(weights), true);
    for (;; weights += GROUP_ROWS, radius -= GROUP_ROWS, top -= GROUP_ROWS, bottom += GROUP_ROWS) {
        const uint8_t *top_row = top[-1][0], *bottom_row = bottom[0][0];
        FVI_UNROLL
        for (int k = 1; k <= GROUP_ROWS; k++) {
            uint16x8_t weight = vld1q_dup_u16(weights + k);
            load_outer_rows(group, (size_t)k, top_row, bottom_row, i);
            add_q16_tap(group, (size_t)k, weight, false);
            if (k == radius)
                return;
            top_row = top[-k - 1][0];
            bottom_row = bottom[k][0];
        }
    }
}

/* Stores element x of row y, which is in rows[2·y + x / 8], at dst[ROWS·x + y]. Armv7 has only two
 * rows, and stores it at dst[4·ROWS·(x / 4) + 2·(x % 4) + y]. */
FVI_INLINE void store_transposed(uint16_t *dst, const uint16x8_t *rows)
{
#ifdef __aarch64__
    uint32x4_t pairs[8]; /* [4·(y / 2) + 2·half + x % 2] has rows y and y + 1 */
    FVI_EACH (v, 8)
        pairs[v] =
            (uint32x4_t)vtrnq_u16(rows[v / 4 * 4 + v / 2 % 2], rows[v / 4 * 4 + 2 + v / 2 % 2])
                .val[v % 2];
    uint16x8_t quads[8]; /* [4·half + x % 4] has all rows of columns x and x + 4 */
    FVI_EACH (v, 8)
        quads[v] = (uint16x8_t)vtrnq_u32(pairs[v / 4 * 2 + v % 2], pairs[4 + v / 4 * 2 + v % 2])
                       .val[v / 2 % 2];
    FVI_EACH (x, BLOCK) {
        uint16x8_t quad = quads[x / 8 * 4 + x % 4];
        if (x % 8 < 4)
            vst1_u16(dst + ROWS * x, vget_low_u16(quad));
        else
            vst1q_lane_u64((void *)(dst + ROWS * x), (uint64x2_t)quad, 1);
    }
#else
    FVI_EACH (v, 4)
        vst1q_u16(dst + 4 * v * ROWS, vzipq_u16(rows[v / 2], rows[2 + v / 2]).val[v % 2]);
#endif
}

#ifndef __aarch64__
/* Completes Armv7's store_transposed() of all rows, as 4×4 transpositions of pairs. */
FVI_INLINE void transpose_row_pairs(uint16_t *columns)
{
    for (uint16_t *end = columns + ROWS * BLOCK; columns < end;) {
        uint32x4x4_t pairs = vld4q_u32((const uint32_t *)columns);
        FVI_EACH (x, 4) {
            vst1q_u16(columns, (uint16x8_t)pairs.val[x]);
            columns += ROWS;
        }
    }
}
#endif

/* Filters sixteen elements from `i` of the GROUP_ROWS rows from `rows`. `dst` points to the
 * first of those rows in column `i`. */
FVI_INLINE void blur_row_group(const void *(*rows)[FVI_MAX_PORTS], size_t i,
                               const fvi_gaussian_params *params, const q8_weight *q8_weights,
                               bool has_q8_weights, uint16_t *dst)
{
    row_group group;
    const uint8_t *src[GROUP_ROWS];
    FVI_EACH (y, GROUP_ROWS)
        src[y] = rows[y][0];
    FVI_EACH (y, GROUP_ROWS)
        group.above[y] = group.below[y] = vld1q_u8(src[y] + i);
    if (has_q8_weights)
        add_q8_taps(&group, rows, i, q8_weights, params->radius);
    else
        add_q16_taps(&group, rows, i, params->weights.q16, params->radius);
    uint16x4_t low_halves[2 * GROUP_ROWS];
    uint16x8_t results[2 * GROUP_ROWS];
    FVI_EACH (v, 2 * (size_t)GROUP_ROWS)
        if (!has_q8_weights)
            low_halves[v] = vrshrn_n_u32(group.wide_sums[v / 2][v % 2 * 2], 9);
    FVI_EACH (v, 2 * (size_t)GROUP_ROWS)
        results[v] =
            has_q8_weights
                ? vhaddq_u16(group.sums[v / 2][v % 2], group.sums[v / 2][2 + v % 2])
                : vrshrn_high_n_u32(low_halves[v], group.wide_sums[v / 2][v % 2 * 2 + 1], 9);
    store_transposed(dst, results);
}

/* Fills `count` columns, which must be at least BLOCK. The last block overlaps the one before. */
FVI_INLINE void blur_vertical(const fvi_kernel_args *args, uint16x8_t *columns, size_t count,
                              bool has_q8_weights)
{
    const fvi_gaussian_params *params =
        &((const fvi_separable_gaussian_params *)args->params)->vertical;
    const void *(*rows)[FVI_MAX_PORTS] = args->in;
    q8_weight q8_weights[FVI_GAUSSIAN_MAX_Q8_RADIUS + 1];
    for (int k = 0; has_q8_weights && k <= params->radius; k++)
        q8_weights[k] = (q8_weight){0} + params->q8[k];
#ifndef __aarch64__
    for (size_t start = 0; start < count; start += BLOCK) {
        size_t i = fvi_min_size(start, count - BLOCK);
        for (int y = 0; y < ROWS; y += 2)
            blur_row_group(rows + y, i, params, q8_weights, has_q8_weights,
                           (uint16_t *)(columns + i + y / 2));
        transpose_row_pairs((uint16_t *)(columns + i));
    }
#else
    for (int y = 0; y < ROWS; y += GROUP_ROWS) {
        for (size_t start = 0; start < count; start += BLOCK) {
            size_t i = fvi_min_size(start, count - BLOCK);
            blur_row_group(rows + y, i, params, q8_weights, has_q8_weights,
                           (uint16_t *)(columns + i) + y);
        }
    }
#endif
}

FVI_IN_ORDER_NO_HOISTING
FVI_ARMV7_SCHEDULE_LATE
static FVI_NOINLINE void blur_vertical_q8(const fvi_kernel_args *args, uint16x8_t *columns,
                                          size_t count)
{
    blur_vertical(args, columns, count, true);
}

FVI_IN_ORDER_NO_HOISTING
static FVI_NOINLINE void blur_vertical_q16(const fvi_kernel_args *args, uint16x8_t *columns,
                                           size_t count)
{
    blur_vertical(args, columns, count, false);
}

/* ---- Horizontal ---- */

/* One channel of adjacent pixels. Pixel x is at index x modulo GROUP_PIXELS of `left` and `right`.
 */
typedef struct {
    uint16x8_t left[GROUP_PIXELS], right[GROUP_PIXELS];
    uint32x4_t low[GROUP_PIXELS], high[GROUP_PIXELS];
} pixel_group;

FVI_INLINE void add_weighted_mean(uint32x4_t *low, uint32x4_t *high, uint16x8_t mean,
                                  uint16x8_t weights, size_t lane)
{
#define ADD_LANE(k)                                                                                \
    *low = vmlal_laneq_u16(*low, vget_low_u16(mean), weights, k);                                  \
    *high = vmlal_high_laneq_u16(*high, mean, weights, k)
    switch (lane) {
    case 0: ADD_LANE(0); break;
    case 1: ADD_LANE(1); break;
    case 2: ADD_LANE(2); break;
    case 3: ADD_LANE(3); break;
    case 4: ADD_LANE(4); break;
    default: ADD_LANE(5);
    }
#undef ADD_LANE
}

/* Adds a tap whose index modulo GROUP_PIXELS is `phase`, from 1 to GROUP_PIXELS. Its weight is in
 * `lane`, and its new columns are `left` and `right`. */
FVI_INLINE void add_horizontal_tap(pixel_group *group, size_t phase, uint16x8_t weights,
                                   size_t lane, const uint16x8_t *left, const uint16x8_t *right)
{
    uint16x8_t means[GROUP_PIXELS];
    group->left[GROUP_PIXELS - phase] = *left;
    group->right[phase - 1] = *right;
    /* Pixels 1, 2 … and 0, so that the columns that were just loaded come last. */
    FVI_EACH (n, GROUP_PIXELS + 2) {
        size_t x = (n + 1) % GROUP_PIXELS, delayed_x = (n + GROUP_PIXELS - 1) % GROUP_PIXELS;
        if (n < GROUP_PIXELS)
            means[x] = vhaddq_u16(group->left[(x + GROUP_PIXELS - phase) % GROUP_PIXELS],
                                  group->right[(x + phase) % GROUP_PIXELS]);
        if (n >= 2)
            add_weighted_mean(&group->low[delayed_x], &group->high[delayed_x], means[delayed_x],
                              weights, lane);
    }
}

/* Adds the taps from 1 to `radius`. `left` and `right` are the group's first and last columns. On
 * Armv7 an exit within an iteration would make GCC copy the sums, so `head_count` taps come first
 * and leave whole iterations. */
FVI_INLINE void add_horizontal_taps(pixel_group *group, const uint16x8_t *left,
                                    const uint16x8_t *right, const uint16_t *weights, int radius,
                                    size_t channels, size_t head_count)
{
    FVI_EACH (n, head_count)
        add_horizontal_tap(group, n + 1, vld1q_u16(weights + 1), n, left -= channels,
                           right += channels);
    for (weights += head_count, radius -= (int)head_count;;
         weights += GROUP_PIXELS, radius -= GROUP_PIXELS, left -= GROUP_PIXELS * channels,
         right += GROUP_PIXELS * channels) {
        uint16x8_t next_weights =
            vld1q_u16(weights + 1); /* within the union, whose floats are larger */
        FVI_EACH (n, GROUP_PIXELS) {
            add_horizontal_tap(group, (head_count + n) % GROUP_PIXELS + 1, next_weights, n,
                               left - (n + 1) * channels, right + (n + 1) * channels);
            if (FVI_HAS_32_VECTORS && radius == (int)n + 1)
                return;
        }
        if (!FVI_HAS_32_VECTORS && radius == GROUP_PIXELS)
            return;
    }
}

/* Armv7 needs a whole iteration. The further taps have weights of 0, and stay in the margins. */
FVI_INLINE int get_horizontal_radius(const fvi_gaussian_params *params)
{
    return FVI_HAS_32_VECTORS ? params->radius : fvi_max(params->radius, GROUP_PIXELS);
}

/* Filters `count` columns, rounded up to whole groups, into columns of bytes. */
FVI_INLINE void blur_columns(const fvi_gaussian_params *params, const uint16x8_t *columns,
                             uint8x8_t *dst, size_t count, size_t channels, size_t head_count)
{
    uint16x8_t center_weight = vld1q_dup_u16(params->weights.q16);
    int radius = get_horizontal_radius(params);
    for (size_t first = 0; first < count; first += GROUP_PIXELS * channels) {
        for (size_t c = 0; c < channels; c++) {
            const uint16x8_t *left = columns + first + c;
            pixel_group group;
            FVI_EACH (x, GROUP_PIXELS)
                group.left[x] = group.right[x] = left[x * channels];
            FVI_EACH (x, GROUP_PIXELS) {
                group.low[x] = vmull_u16(vget_low_u16(group.left[x]), vget_low_u16(center_weight));
                group.high[x] = vmull_high_u16(group.left[x], center_weight);
            }
            add_horizontal_taps(&group, left, left + (GROUP_PIXELS - 1) * channels,
                                params->weights.q16, radius, channels, head_count);
            uint16x8_t results_q8[GROUP_PIXELS];
            uint8x8_t results[GROUP_PIXELS];
            FVI_EACH (x, GROUP_PIXELS)
                results_q8[x] = fvi_unzip_high_halves(group.low[(x + 1) % GROUP_PIXELS],
                                                      group.high[(x + 1) % GROUP_PIXELS]);
            FVI_EACH (x, GROUP_PIXELS)
                results[(x + 1) % GROUP_PIXELS] = vqrshrn_n_u16(results_q8[x], 8);
            FVI_EACH (x, GROUP_PIXELS)
                dst[first + c + x * channels] = results[x];
        }
    }
}

FVI_INLINE void blur_channels(const fvi_gaussian_params *params, const uint16x8_t *columns,
                              uint8x8_t *dst, size_t count, size_t head_count)
{
    if (params->channels == 1)
        blur_columns(params, columns, dst, count, 1, head_count);
    else
        blur_columns(params, columns, dst, count, params->channels, head_count);
}

FVI_IN_ORDER_NO_HOISTING
FVI_ARMV7_SCHEDULE_LATE
static FVI_NOINLINE void blur_horizontal(const fvi_gaussian_params *params,
                                         const uint16x8_t *columns, uint8x8_t *dst, size_t count)
{
    switch (FVI_HAS_32_VECTORS ? 0 : get_horizontal_radius(params) % GROUP_PIXELS) {
    case 0: blur_channels(params, columns, dst, count, 0); break;
    case 1: blur_channels(params, columns, dst, count, 1); break;
    default: blur_channels(params, columns, dst, count, 2);
    }
}

/* Transposes `count` columns of bytes to the output rows. LD4 of eight columns gives rows y and y +
 * 4, interleaved, in val[y]. */
FVI_INLINE void store_rows(const fvi_kernel_args *args, const uint8x8_t *columns, size_t count)
{
    uint8_t *dst[ROWS];
    FVI_EACH (y, ROWS)
        dst[y] = fvi_get_output_row(args, 0, (int)y);
    for (size_t start = 0; start < count; start += BLOCK) {
        size_t i = fvi_min_size(start, count - BLOCK);
        uint8x16x4_t left = vld4q_u8((const uint8_t *)(columns + i)),
                     right = vld4q_u8((const uint8_t *)(columns + i + 8));
        uint8x16x2_t rows[4];
        FVI_EACH (y, 4)
            rows[y] = vuzpq_u8(left.val[y], right.val[y]);
        FVI_EACH (y, ROWS)
            vst1q_u8(dst[y] + i, rows[y % 4].val[y / 4]);
    }
}

FVI_NEON_KERNEL(fvi_gaussian_u8, .row_count = ROWS)
{
    const fvi_separable_gaussian_params *params = args->params;
    size_t count = args->count * params->horizontal.channels;
    if (count < BLOCK) {
        fvi_run_scalar_rows(&fvi_gaussian_u8_scalar, args, ROWS);
        return;
    }
    uint16x8_t *columns = (uint16x8_t *)args->state + fvi_get_line_margin(params),
               constant[FV_MAX_CHANNELS];
    uint8x8_t *results =
        (uint8x8_t *)((uint16x8_t *)args->state + fvi_get_line_capacity(params, args->count));
    FVI_EACH (c, FV_MAX_CHANNELS)
        constant[c] = vdupq_n_u16((uint16_t)params->border_values[c]);
    (params->has_q8_weights ? blur_vertical_q8 : blur_vertical_q16)(args, columns, count);
    fvi_extend_lines(columns, 1, params, args->count, constant, sizeof *columns);
    blur_horizontal(&params->horizontal, columns, results, count);
    store_rows(args, results, count);
}
