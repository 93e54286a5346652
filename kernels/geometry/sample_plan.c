/* Finds the window of each block, and each pixel's cell in it. On each axis:
 *
 *     last   = max ⌊coordinate⌋, plus 1 for bilinear
 *     corner = min(min ⌊coordinate⌋, max(last − window size + 1, source size − window size))
 *     cell   = 16·(⌊y⌋ − corner y) + ⌊x⌋ − corner x
 *
 * Coordinates saturate to S16. One vector holds the four blocks' values for x, then those for y. */
#include "kernels/geometry/sample_plan.h"
#include "kernels/geometry/sample_cursor.h"

FVI_INLINE int32x4_t select_extremum_s32(int32x4_t a, int32x4_t b, bool is_max)
{
    return is_max ? vmaxq_s32(a, b) : vminq_s32(a, b);
}

FVI_INLINE int32x4_t reduce_pairwise_s32(int32x4_t a, int32x4_t b, bool is_max)
{
    return is_max ? vpmaxq_s32(a, b) : vpminq_s32(a, b);
}

FVI_INLINE int16x8_t reduce_pairwise_s16(int16x8_t a, int16x8_t b, bool is_max)
{
    return is_max ? vpmaxq_s16(a, b) : vpminq_s16(a, b);
}

/* The minimum or maximum coordinates of two blocks, partially reduced, in the cursor's format. */
FVI_INLINE int32x4_t reduce_pair(const fvi_cursor *cursor, fvi_raw_coordinates first,
                                 fvi_raw_coordinates second, bool is_max)
{
    if (!fvi_is_map(cursor->kind))
        return (int32x4_t)reduce_pairwise_s16((int16x8_t)fvi_get_low_bits(cursor, first),
                                              (int16x8_t)fvi_get_low_bits(cursor, second), is_max);
    return reduce_pairwise_s32(select_extremum_s32(first.half[0], first.half[1], is_max),
                               select_extremum_s32(second.half[0], second.half[1], is_max), is_max);
}

/* Completes the reduction of `pairs`, indexed by [axis][pair]. Returns four blocks' columns, then
 * their rows, relative to the cursor's origin. */
FVI_INLINE int16x8_t reduce_group(const fvi_cursor *cursor, int32x4_t pairs[2][2], bool is_max)
{
    if (fvi_is_map(cursor->kind)) {
        fvi_raw_coordinates extrema = {{reduce_pairwise_s32(pairs[0][0], pairs[0][1], is_max),
                                        reduce_pairwise_s32(pairs[1][0], pairs[1][1], is_max)}};
        return fvi_get_integer_pixels(cursor, extrema, 0);
    }
    int16x8_t x = reduce_pairwise_s16((int16x8_t)pairs[0][0], (int16x8_t)pairs[0][1], is_max);
    int16x8_t y = reduce_pairwise_s16((int16x8_t)pairs[1][0], (int16x8_t)pairs[1][1], is_max);
    return vshrq_n_s16(reduce_pairwise_s16(x, y, is_max), 8);
}

/* ⌊coordinate⌋ modulo 256, for sixteen pixels. */
FVI_INLINE uint8x16_t get_pixel_low_bytes(const fvi_cursor *cursor, const uint16x8_t low_bits[2])
{
    return fvi_has_integer_lanes(cursor) ? fvi_unzip_low_bytes(low_bits[0], low_bits[1])
                                         : fvi_unzip_high_bytes(low_bits[0], low_bits[1]);
}

/* Four lanes for columns, then four for rows. */
FVI_INLINE int16x8_t combine_axes(int x, int y)
{
    return vcombine_s16(vdup_n_s16((int16_t)x), vdup_n_s16((int16_t)y));
}

/* `corner_counts` is the count of window positions inside the source. */
FVI_INLINE void plan_group(fvi_cursor *cursor, int16x8_t corner_counts, fvi_group *group)
{
    int32x4_t minima[2][2], maxima[2][2];
    uint16x8_t low_bits[2][2][2]; /* [pair][axis][block] */
    FVI_UNROLL
    for (int pair = 0; pair < 2; pair++) {
        fvi_raw_coordinates first[2], second[2];
        fvi_advance_cursor(cursor, first);
        fvi_advance_cursor(cursor, second);
        FVI_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            minima[axis][pair] = reduce_pair(cursor, first[axis], second[axis], false);
            maxima[axis][pair] = reduce_pair(cursor, first[axis], second[axis], true);
            low_bits[pair][axis][0] = fvi_get_low_bits(cursor, first[axis]);
            low_bits[pair][axis][1] = fvi_get_low_bits(cursor, second[axis]);
        }
    }
    int16x8_t origin =
        vcombine_s16(vget_low_s16(cursor->origin[0]), vget_low_s16(cursor->origin[1]));
    int16x8_t last = reduce_group(cursor, maxima, true);
    if (!cursor->is_nearest)
        last = vqaddq_s16(last, vdupq_n_s16(1));
    /* A window that would overhang the right or bottom edge moves back as far as it still covers
     * its pixels. */
    int16x8_t min_corner =
        vqsubq_s16(last, combine_axes(FVI_WINDOW_WIDTH - 1, FVI_WINDOW_HEIGHT - 1));
    int16x8_t last_inside = vqsubq_s16(corner_counts, vaddq_s16(origin, vdupq_n_s16(1)));
    int16x8_t corner =
        vminq_s16(reduce_group(cursor, minima, false), vmaxq_s16(min_corner, last_inside));
    last = vqsubq_s16(last, corner);

    /* 16·row + column, minus that of the corner, is correct modulo 256 wherever the window fits.
     */
    uint8x16_t corner_cells =
        vaddq_u8((uint8x16_t)corner, vshlq_n_u8((uint8x16_t)vextq_s16(corner, corner, 4), 4));
    FVI_UNROLL
    for (int pair = 0; pair < 2; pair++) {
        uint8x16_t cells = vaddq_u8(get_pixel_low_bytes(cursor, low_bits[pair][0]),
                                    vshlq_n_u8(get_pixel_low_bytes(cursor, low_bits[pair][1]), 4));
        uint8x16_t block = vcombine_u8(vdup_n_u8(4 * pair), vdup_n_u8(4 * pair + 2));
        vst1q_u8(group->windows.cell + 16 * pair, vsubq_u8(cells, vqtbl1q_u8(corner_cells, block)));
        if (!cursor->is_nearest)
            fvi_store_fractions(low_bits[pair][0], low_bits[pair][1], &group->fractions, 16 * pair);
    }

    if (!fvi_is_map(cursor->kind))
        corner = vaddq_s16(corner, origin);
    uint8x8_t at_edge = vmovn_u16(vcgeq_u16((uint16x8_t)corner, (uint16x8_t)corner_counts));
    vst1q_s16((int16_t *)&group->windows, corner);
    vst1_u8((uint8_t *)&group->windows + sizeof corner,
            vbsl_u8(vdup_n_u8(FVI_AT_EDGE), at_edge, (uint8x8_t)vqmovn_s16(last)));
}

FVI_INLINE void plan_groups(fvi_coordinate_kind kind, bool is_nearest, const fvi_sample_job *job,
                            size_t first, size_t count)
{
    const fvi_coordinates coordinates = *job->coordinates;
    const fv_image *src = &job->sampler->src;
    int16x8_t corner_counts = combine_axes(src->width - FVI_WINDOW_WIDTH + 1,
                                           fvi_max(src->height - FVI_WINDOW_HEIGHT + 1, 0));
    fvi_group *group = job->scratch->groups;
    for (size_t span_count; count; first += span_count, count -= span_count) {
        span_count = fvi_get_cursor_count(kind, &coordinates, first, count);
        fvi_cursor cursor = fvi_make_cursor(kind, is_nearest, &coordinates, first);
        const fvi_group *end = group + span_count / FVI_GROUP;
        do
            plan_group(&cursor, corner_counts, group);
        while (++group < end);
    }
}

void fvi_plan_windows(const fvi_sample_job *job, size_t first, size_t count)
{
    if (job->sampler->precision == FVI_INTEGER_PIXELS)
        FVI_FOR_CURSOR_KIND(plan_groups, true, job, first, count);
    else
        FVI_FOR_CURSOR_KIND(plan_groups, false, job, first, count);
}
