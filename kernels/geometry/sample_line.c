/* Bilinear U8 along a straight line, with the formula and ranges of bilinear.h. A segment whose
 * ends are interior is all interior, so pixels need no bounds tests. Windows need no planning
 * either: the slopes determine whether they fit, and which end of a block is its window's corner.
 * That holds in perspective too, since a span's quadratic term changes its slope by at most an
 * eighth. */
#include "kernels/geometry/sample_line.h"
#include "kernels/geometry/sample_cursor.h"
#include "kernels/geometry/sample_gather.h"
#include "kernels/geometry/sample_window.h"

#include <limits.h>
#include <stdlib.h>

/* The coordinate of pixel `i` on `axis`, relative to its curve's origin. */
FVI_INLINE int32_t evaluate_line_q24(const fvi_coordinates *coordinates, int axis, size_t i)
{
    const fvi_curve *curve = &coordinates->curves[i >> coordinates->span_shift][axis];
    int span = 1 << coordinates->span_shift, curve_index = ((int)i & (span - 1)) - span / 2;
    return curve->start_q24 + curve_index * (curve->slope_q24 + curve_index * curve->quadratic_q24);
}

/* Whether a window and the bicubic taps at pixel `i` are inside the source, with a one-pixel margin
 * for the rounding of other spans. All between two such pixels are then inside too. */
FVI_INLINE bool is_inside_with_margin(const fvi_sample_job *job, size_t i)
{
    const fvi_curve *curves = job->coordinates->curves[i >> job->coordinates->span_shift];
    int x = curves[0].origin + (evaluate_line_q24(job->coordinates, 0, i) >> 24);
    int y = curves[1].origin + (evaluate_line_q24(job->coordinates, 1, i) >> 24);
    return x > 1 && y > 1 && x < job->sampler->src.width - FVI_WINDOW_WIDTH &&
           y < job->sampler->src.height - FVI_WINDOW_HEIGHT;
}

size_t fvi_find_line(const fvi_sample_job *job, size_t first, size_t count, size_t *skipped_count)
{
    while (count && !is_inside_with_margin(job, first + count - 1))
        count -= FVI_GROUP;
    size_t start = 0;
    while (start < count && !is_inside_with_margin(job, first + start))
        start += FVI_GROUP;
    *skipped_count = start;
    return count - start;
}

/* The signed Q8 coordinates of the next two blocks, relative to their span's origin. */
FVI_INLINE void read_strip(fvi_cursor *cursor, uint16x8_t x_q8[2], uint16x8_t y_q8[2])
{
    FVI_UNROLL
    for (int block = 0; block < 2; block++) {
        fvi_raw_coordinates raw[2];
        fvi_advance_cursor(cursor, raw);
        x_q8[block] = fvi_get_low_bits(cursor, raw[0]);
        y_q8[block] = fvi_get_low_bits(cursor, raw[1]);
    }
}

/* ---- Windows ---- */

/* The maximum count of columns or rows that a block's taps can cover. */
FVI_INLINE int get_block_extent(const fvi_coordinates *coordinates, int axis, size_t first,
                                size_t count)
{
    int64_t max_slope_q24 = 0;
    size_t last = coordinates->kind == FVI_FROM_LINES ? first : first + count - 1;
    for (size_t i = first >> coordinates->span_shift; i <= last >> coordinates->span_shift; i++) {
        const fvi_curve *curve = &coordinates->curves[i][axis];
        int64_t slope_q24 =
            llabs(curve->slope_q24) + (llabs(curve->quadratic_q24) << coordinates->span_shift);
        max_slope_q24 = slope_q24 > max_slope_q24 ? slope_q24 : max_slope_q24;
    }
    return 2 + (int)((max_slope_q24 * (FVI_BLOCK - 1) + 0xffffff) >> 24);
}

/* The lookup indices, fractions and window offsets of two blocks. */
typedef struct {
    uint8x16_t cells[2], fraction_y[2];
    uint16x8_t x_q8[2];
    ptrdiff_t offsets[2];
} strip_lookup;

/* Iterates over one span, by axis. `min_q24` follows the end of each block with the minimum
 * coordinate, and `lanes_q24` are the distances of the block's pixels from that end. */
typedef struct {
    int64_t min_q24[2], step_q24[2], second_difference_q24[2];
    int32x4_t lanes_q24[2][2], lane_steps_q24[2][2];
} line_iterator;

/* Locates the next two blocks. A window's left column is a multiple of `alignment`. Positions are
 * relative to the window's corner, so they are under 16 columns and 4 rows, and fit Q8 in U16. */
FVI_INLINE strip_lookup advance_strip(line_iterator *iterator, fvi_coordinate_kind kind,
                                      int alignment, const fvi_source_rows *rows)
{
    strip_lookup result;
    uint16x8_t q8[2][2]; /* [axis][block] */
    FVI_EACH (block, 2) {
        result.offsets[block] =
            fvi_get_window_offset(rows, (ptrdiff_t)(iterator->min_q24[0] >> 24) & -alignment,
                                  (int)(iterator->min_q24[1] >> 24));
        FVI_EACH (axis, 2) {
            int32x4_t *lanes = iterator->lanes_q24[axis];
            int32x4_t min_q24 = vdupq_n_s32(
                (int32_t)(iterator->min_q24[axis] & (((axis ? 1 : alignment) << 24) - 1)));
            q8[axis][block] =
                (uint16x8_t)vaddhn_high_s32(vaddhn_s32(min_q24, lanes[0]), min_q24, lanes[1]);
            iterator->min_q24[axis] += iterator->step_q24[axis];
            iterator->step_q24[axis] += iterator->second_difference_q24[axis];
            for (int half = 0; kind == FVI_FROM_CURVES && half < 2; half++)
                lanes[half] = vaddq_s32(lanes[half], iterator->lane_steps_q24[axis][half]);
        }
        result.x_q8[block] = q8[0][block];
        result.fraction_y[block] = fvi_unzip_low_bytes(q8[1][block], q8[1][block]);
    }
    uint8x16_t left = vsliq_n_u8(fvi_unzip_high_bytes(q8[0][0], q8[0][1]),
                                 fvi_unzip_high_bytes(q8[1][0], q8[1][1]), 4);
    uint8x16_t right = vaddq_u8(left, vdupq_n_u8(1));
    result.cells[0] = (uint8x16_t)vzip1q_u64((uint64x2_t)left, (uint64x2_t)right);
    result.cells[1] = (uint8x16_t)vzip2q_u64((uint64x2_t)left, (uint64x2_t)right);
    return result;
}

FVI_INLINE uint8x16_t sample_strip(const fvi_source_rows *rows, bool has_four_rows,
                                   strip_lookup lookup)
{
    fvi_bilinear_partial blends[2];
    FVI_UNROLL
    for (int block = 0; block < 2; block++) {
        uint8x16x2_t taps = fvi_look_up_taps(fvi_load_window(rows, lookup.offsets[block]),
                                             has_four_rows, lookup.cells[block]);
        uint16x8_t centered_x_q16 =
            veorq_u16(vshlq_n_u16(lookup.x_q8[block], 8), vdupq_n_u16(0x8000));
        blends[block] = fvi_blend_taps(taps.val[0], taps.val[1], (int16x8_t)centered_x_q16,
                                       lookup.fraction_y[block]);
    }
    return fvi_finish_blends(blends[0], blends[1]);
}

/* Starts the iterator at pixel `first`. */
FVI_INLINE void start_span(line_iterator *iterator, fvi_coordinate_kind kind,
                           const fvi_coordinates *coordinates, size_t first)
{
    const fvi_curve *curves = coordinates->curves[first >> coordinates->span_shift];
    int span = 1 << coordinates->span_shift;
    FVI_EACH (axis, 2) {
        /* Every span of an affine warp has the same slope. */
        int64_t slope = kind == FVI_FROM_LINES ? coordinates->curves[0][axis].slope_q24
                                               : curves[axis].slope_q24;
        int64_t quadratic = kind == FVI_FROM_LINES ? 0 : curves[axis].quadratic_q24;
        int min_end = slope < 0 ? FVI_BLOCK - 1 : 0;
        int curve_index = ((int)first & (span - 1)) - span / 2 + min_end;
        iterator->min_q24[axis] = (int64_t)curves[axis].origin * (1 << 24) +
                                  curves[axis].start_q24 +
                                  curve_index * (slope + curve_index * quadratic);
        iterator->step_q24[axis] = FVI_BLOCK * (slope + quadratic * (2 * curve_index + FVI_BLOCK));
        iterator->second_difference_q24[axis] = quadratic * 2 * FVI_BLOCK * FVI_BLOCK;
        FVI_EACH (half,
                  2) { /* lane i is at i·(slope + quadratic·(2·curve_index + i)) from that end */
            int32x4_t i = (int32x4_t){0, 1, 2, 3} + (4 * (int)half - min_end);
            int32x4_t quadratic_terms = i * (int32_t)quadratic;
            iterator->lanes_q24[axis][half] =
                i * (quadratic_terms + (int32_t)(slope + 2 * quadratic * curve_index));
            iterator->lane_steps_q24[axis][half] = quadratic_terms * (2 * FVI_BLOCK);
        }
    }
}

FVI_INLINE void sample_windows(fvi_coordinate_kind kind, const fvi_sample_job *job,
                               bool has_four_rows, int column_count, size_t first, size_t count,
                               uint8_t *dst)
{
    const fvi_coordinates coordinates = *job->coordinates;
    const fvi_source_rows rows = fvi_get_source_rows(job->sampler);
    int alignment =
        column_count + FVI_WINDOW_ALIGNMENT - 1 <= FVI_WINDOW_WIDTH ? FVI_WINDOW_ALIGNMENT : 1;
    for (size_t span_count; count; first += span_count, count -= span_count) {
        span_count = fvi_get_cursor_count(kind, &coordinates, first, count);
        line_iterator iterator;
        start_span(&iterator, kind, &coordinates, first);
        const uint8_t *end = dst + span_count;
        do {
            vst1q_u8(dst, sample_strip(&rows, has_four_rows,
                                       advance_strip(&iterator, kind, alignment, &rows)));
            dst += FVI_STRIP;
        } while (dst < end);
    }
}

/* ---- Gathering ---- */

/* A span's pixels are all within a signed byte of its origin. */
FVI_INLINE void locate_line(fvi_coordinate_kind kind, const fvi_sample_job *job, size_t first,
                            size_t count, int32_t bias_bytes)
{
    const fvi_coordinates coordinates = *job->coordinates;
    int8x16_t pixel_bytes = vdupq_n_s8((int8_t)job->sampler->pixel_bytes);
    int16_t stride_bytes = (int16_t)job->sampler->src.stride_bytes;
    int32_t *offsets = job->scratch->offsets;
    fvi_fractions *fractions = job->scratch->fractions;
    for (size_t span_count; count; first += span_count, count -= span_count) {
        span_count = fvi_get_cursor_count(FVI_FROM_LINES, &coordinates, first, count);
        fvi_cursor cursor = fvi_make_cursor(kind, false, &coordinates, first);
        const fvi_curve *curves = coordinates.curves[first >> coordinates.span_shift];
        int32x4_t origin =
            vdupq_n_s32(curves[1].origin * stride_bytes +
                        curves[0].origin * (int)job->sampler->pixel_bytes + bias_bytes);
        for (const int32_t *end = offsets + span_count; offsets < end; fractions++) {
            FVI_UNROLL
            for (int i = 0; i < FVI_GROUP; i += FVI_STRIP) {
                uint16x8_t x_q8[2], y_q8[2];
                read_strip(&cursor, x_q8, y_q8);
                fvi_store_fractions(x_q8, y_q8, fractions, (size_t)i);
                int8x16_t x = (int8x16_t)fvi_unzip_high_bytes(x_q8[0], x_q8[1]);
                int16x8_t x_offsets[2] = {vmull_s8(vget_low_s8(x), vget_low_s8(pixel_bytes)),
                                          vmull_high_s8(x, pixel_bytes)};
                FVI_UNROLL
                for (int block = 0; block < 2; block++, offsets += FVI_BLOCK)
                    fvi_store_offsets(vaddw_s16(origin, vget_low_s16(x_offsets[block])),
                                      vaddw_high_s16(origin, x_offsets[block]),
                                      vshrq_n_s16((int16x8_t)y_q8[block], 8), stride_bytes,
                                      offsets);
            }
        }
    }
}

void fvi_locate_line(const fvi_sample_job *job, size_t first, size_t count, int32_t bias_bytes)
{
    if (job->coordinates->kind == FVI_FROM_LINES)
        locate_line(FVI_FROM_LINES, job, first, count, bias_bytes);
    else
        locate_line(FVI_FROM_CURVES, job, first, count, bias_bytes);
}

FVI_INLINE void sample_line(fvi_coordinate_kind kind, const fvi_sample_job *job, size_t first,
                            size_t count, uint8_t *dst)
{
    size_t pixel_bytes = job->sampler->pixel_bytes;
    int row_count = pixel_bytes > 1 ? FVI_WINDOW_HEIGHT + 1
                                    : get_block_extent(job->coordinates, 1, first, count);
    int column_count = row_count > FVI_WINDOW_HEIGHT
                           ? INT_MAX
                           : get_block_extent(job->coordinates, 0, first, count);
    if (column_count > FVI_WINDOW_WIDTH) {
        for (size_t i = 0; i < count; i += FVI_GATHER_BATCH) {
            size_t batch_count = count - i < FVI_GATHER_BATCH ? count - i : FVI_GATHER_BATCH;
            fvi_locate_line(job, first + i, batch_count, 0);
            fvi_gather_bilinear(job, job->scratch->fractions, sizeof(fvi_fractions), 0, batch_count,
                                dst + i * pixel_bytes);
        }
    } else if (row_count == FVI_WINDOW_HEIGHT) {
        sample_windows(kind, job, true, column_count, first, count, dst);
    } else {
        sample_windows(kind, job, false, column_count, first, count, dst);
    }
}

void fvi_sample_line(const fvi_sample_job *job, size_t first, size_t count, uint8_t *dst)
{
    if (job->coordinates->kind == FVI_FROM_LINES)
        sample_line(FVI_FROM_LINES, job, first, count, dst);
    else
        sample_line(FVI_FROM_CURVES, job, first, count, dst);
}
