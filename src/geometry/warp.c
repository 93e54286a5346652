/* Warps. Along a row, a source coordinate is start + slope·i / (1 + d·i), at i pixels from where
 * it is evaluated in double, with d = `denominator_slope`. A parabola in fixed point follows that
 * for a span of pixels. */
#include <fovea/warp.h>

#include "src/geometry/matrix.h"
#include "src/geometry/sample.h"

enum { MAX_SPAN_SHIFT = 7, MIN_SPAN_SHIFT = 5, SEGMENT_PIXELS = 256 };

typedef struct {
    fvi_sampling sampling;
    fvi_curve curves[FVI_CHUNK >> MIN_SPAN_SHIFT][2];
    int32_t x_q8[SEGMENT_PIXELS], y_q8[SEGMENT_PIXELS];
    _Alignas(float) uint8_t stacked_rows[4096]; /* of narrow rows */
} warp_state;
_Static_assert(offsetof(warp_state, sampling) == 0,
               "fvi_start_sampling() initializes the start of the state");

/* One row of the output: coordinate k is (x_coefficients[k]·x + intercepts[k]) /
 * (x_coefficients[2]·x
 * + intercepts[2]). */
typedef struct {
    double x_coefficients[3], intercepts[3];
} row_projection;

FVI_INLINE double evaluate_row(const row_projection *row, int k, double x)
{
    return row->x_coefficients[k] * x + row->intercepts[k];
}

FVI_INLINE double select_max(double a, double b)
{
    return a > b ? a : b;
}

/* The longest span for which the parabolas between `left` and `right` fit their fixed point and
 * have an error below 1/1024 pixel; 0 if there is none. An overflow fails a comparison. A span
 * that is valid for two rows is valid for all between them, since each term is linear in y. */
FVI_INLINE int find_span_shift(const row_projection *rows, size_t count, double left, double right)
{
    double min_divisor = INFINITY, slope = 0;
    FVI_UNROLL
    for (size_t i = 0; i < count; i++) {
        double first = evaluate_row(&rows[i], 2, left), last = evaluate_row(&rows[i], 2, right);
        if (!(first * last > 0 && first * evaluate_row(rows, 2, right) > 0))
            return 0;
        double row_min = fabs(first) < fabs(last) ? fabs(first) : fabs(last);
        min_divisor = i && min_divisor < row_min ? min_divisor : row_min;
    }
    double scale = 1 / min_divisor, denominator_slope = fabs(rows->x_coefficients[2]) * scale;
    FVI_UNROLL
    for (size_t i = 0; i < 2 * count; i++) {
        const row_projection *row = &rows[i / 2];
        int k = (int)(i % 2);
        double magnitude = fabs(evaluate_row(row, k, left)) + fabs(evaluate_row(row, k, right));
        if (!(magnitude * scale < FVI_COORDINATE_LIMIT))
            return 0;
        /* The derivative is this over the square of the divisor. */
        double derivative_numerator = row->x_coefficients[k] * scale * row->intercepts[2] -
                                      row->intercepts[k] * scale * row->x_coefficients[2];
        slope = select_max(slope, fabs(derivative_numerator) * scale);
    }
    for (int shift = MAX_SPAN_SHIFT; shift >= MIN_SPAN_SHIFT; shift--) {
        double half_span = 1 << (shift - 1), max_displacement = slope * half_span,
               denominator_change = denominator_slope * half_span;
        if (max_displacement < 116 && denominator_change < 1.0 / 16 &&
            max_displacement * denominator_change * denominator_change < 3.0 / 1024)
            return shift;
    }
    return 0;
}

static int find_row_span_shift(const row_projection *row, double left, double right)
{
    return find_span_shift(row, 1, left, right);
}

/* The offset that converts the sampler's rounding down to rounding to nearest. */
FVI_INLINE double get_rounding_offset(const fvi_sampler *sampler)
{
    return sampler->precision == FVI_INTEGER_PIXELS ? 0.5 : 0.5 / 256;
}

FVI_INLINE fvi_curve make_curve(double start, double slope, double quadratic, double rounding)
{
    int32_t origin = (int32_t)start;
    return (fvi_curve){origin, (int32_t)((start - origin + rounding) * 0x1p24),
                       (int32_t)(slope * 0x1p24), (int32_t)(quadratic * 0x1p24)};
}

/* i / (1 + d·i) is i − d·i² + d²·i³ − …, and within ±half_span, i³ is close to ¾·half_span²·i. */
FVI_INLINE void fit_curves(const row_projection *row, bool is_projective, int left, int count,
                           int span, double rounding, fvi_curve (*curves)[2])
{
    double half_span = span * 0.5, middle = left + half_span, scale = 1 / row->intercepts[2];
    for (int offset = 0; offset < count; offset += span, middle += span, curves++) {
        if (is_projective)
            scale = 1 / evaluate_row(row, 2, middle);
        double denominator_slope = row->x_coefficients[2] * scale;
        FVI_UNROLL
        for (int k = 0; k < 2; k++) {
            double start = evaluate_row(row, k, middle) * scale,
                   slope = row->x_coefficients[k] * scale, quadratic = 0;
            if (is_projective) {
                slope -= start * denominator_slope;
                quadratic = -slope * denominator_slope;
                slope -= quadratic * denominator_slope * (0.75 * half_span * half_span);
            }
            (*curves)[k] = make_curve(start, slope, quadratic, rounding);
        }
    }
}

/* Near the horizon, or where the warp shrinks eightfold, each pixel is projected by itself. Four
 * divisions come first, so that they overlap. */
FVI_INLINE void project_pixels(const row_projection *row, int left, int count,
                               fvi_precision precision, fvi_positions positions)
{
    const row_projection local_copy = *row;
    for (int i = 0; i < (int)fvi_round_up((size_t)count, FVI_GROUP); i += 4) {
        double x[4], scales[4];
        FVI_UNROLL
        for (int k = 0; k < 4; k++) {
            x[k] = left + i + k;
            double divisor = evaluate_row(&local_copy, 2, x[k]);
            scales[k] = 1 / (divisor == 0 ? NAN : divisor);
        }
        FVI_UNROLL
        for (int k = 0; k < 4; k++)
            fvi_set_position(positions, (size_t)(i + k),
                             fvi_round_position(evaluate_row(&local_copy, 0, x[k]) * scales[k],
                                                evaluate_row(&local_copy, 1, x[k]) * scales[k],
                                                precision));
    }
}

/* Computes the pixels from `left` up to `right` of the row at `dst`. */
static void warp_pixels(warp_state *state, const row_projection *row, int left, int right,
                        uint8_t *dst)
{
    bool is_nearest = state->sampling.sampler.precision == FVI_INTEGER_PIXELS,
         is_projective = row->x_coefficients[2] != 0;
    double rounding = get_rounding_offset(&state->sampling.sampler);
    /* The last span may run past the row's end. */
    int max_span = 1 << MAX_SPAN_SHIFT;
    int row_shift = find_row_span_shift(
        row, left, left + (double)fvi_round_up((size_t)(right - left), (size_t)max_span));
    fvi_coordinates coordinates = {.curves = (const fvi_curve(*)[2])state->curves,
                                   .positions = {.x_q8 = state->x_q8, .y_q8 = state->y_q8}};
    /* Where no span length is valid for the entire row, each segment selects one. */
    for (int x = left, count; x < right; x += count) {
        count = fvi_min(right - x, row_shift ? FVI_CHUNK : SEGMENT_PIXELS);
        coordinates.span_shift = row_shift;
        if (!row_shift)
            coordinates.span_shift = find_row_span_shift(
                row, x, (double)((size_t)x + fvi_round_up((size_t)count, (size_t)max_span)));
        coordinates.kind = !coordinates.span_shift ? FVI_FROM_POSITIONS
                           : is_projective         ? FVI_FROM_CURVES
                                                   : FVI_FROM_LINES;
        if (coordinates.kind == FVI_FROM_POSITIONS && is_nearest)
            project_pixels(row, x, count, FVI_INTEGER_PIXELS, coordinates.positions);
        else if (coordinates.kind == FVI_FROM_POSITIONS)
            project_pixels(row, x, count, FVI_FRACTION_Q8, coordinates.positions);
        else if (is_projective)
            fit_curves(row, true, x, count, 1 << coordinates.span_shift, rounding, state->curves);
        else
            fit_curves(row, false, x, count, 1 << coordinates.span_shift, rounding, state->curves);
        fvi_sample_chunk(&state->sampling, &coordinates, count,
                         dst + (size_t)x * state->sampling.sampler.pixel_bytes);
    }
}

/* Narrows `interval` to full groups that hold every position within two pixels of the source. Where
 * the divisor keeps its sign, each side of the source is a linear bound on x. */
static void find_source_interval(const row_projection *row, const fv_image *src, int interval[2])
{
    double first = 0, last = interval[1], sign = row->intercepts[2] > 0 ? 1 : -1;
    if (!(row->intercepts[2] * evaluate_row(row, 2, last) > 0))
        return;
    FVI_UNROLL
    for (int side = 0; side < 4; side++) {
        int k = side / 2;
        double edge = side % 2 ? (k ? src->height : src->width) + 1 : -2,
               inward_sign = side % 2 ? -sign : sign;
        double first_distance = (row->intercepts[k] - edge * row->intercepts[2]) * inward_sign;
        double last_distance =
            (evaluate_row(row, k, interval[1]) - edge * evaluate_row(row, 2, interval[1])) *
            inward_sign;
        if (first_distance < 0 && last_distance < 0) {
            interval[1] = 0;
            return;
        }
        if (first_distance < 0 && isfinite(first_distance - last_distance))
            first = select_max(interval[1] * (first_distance / (first_distance - last_distance)),
                               first);
        else if (last_distance < 0 && isfinite(first_distance - last_distance))
            last = -select_max(interval[1] * (first_distance / (last_distance - first_distance)),
                               -last);
    }
    interval[1] = fvi_min((int)fvi_round_up((size_t)last + 1, FVI_GROUP), interval[1]);
    interval[0] = fvi_min((int)first / FVI_GROUP * FVI_GROUP, interval[1]);
}

static void fill_pixels(fvi_sampling *sampling, int left, int right, uint8_t *dst)
{
    static const fvi_coordinates invalid = {.kind = FVI_FROM_INVALID};
    for (int x = left; x < right; x += FVI_CHUNK)
        fvi_sample_chunk(sampling, &invalid, fvi_min(right - x, FVI_CHUNK),
                         dst + (size_t)x * sampling->sampler.pixel_bytes);
}

static void warp_row(warp_state *state, const row_projection *row, int width, uint8_t *dst)
{
    const fvi_sampler *sampler = &state->sampling.sampler;
    int interval[2] = {0, width};
    if (sampler->mode == FV_BORDER_CONSTANT && width > SEGMENT_PIXELS)
        find_source_interval(row, &sampler->src, interval);
    fill_pixels(&state->sampling, 0, interval[0], dst);
    warp_pixels(state, row, interval[0], interval[1], dst);
    fill_pixels(&state->sampling, interval[1], width, dst);
}

/* The span that each row of a narrow output fills, or 0 if no single span fits them all. */
static int find_stacking_shift(const fvi_stage *stage, const double matrix[9], row_projection row)
{
    int shift = MIN_SPAN_SHIFT;
    while (shift < MAX_SPAN_SHIFT && 1 << shift < stage->width)
        shift++;
    if (fvi_round_up((size_t)stage->width, FVI_GROUP) != (size_t)1 << shift)
        return 0;
    /* At the maximum span, the sampler's line path is faster. */
    if (stage->width == 1 << MAX_SPAN_SHIFT && row.x_coefficients[2] == 0)
        return 0;
    row_projection end_rows[2] = {row, row};
    fvi_transform_point(matrix, 0, 0, end_rows[0].intercepts);
    fvi_transform_point(matrix, 0, stage->height - 1, end_rows[1].intercepts);
    return find_span_shift(end_rows, 2, 0, 1 << shift) >= shift ? shift : 0;
}

/* Narrow rows share the cost of calling the sampler, as the spans of one chunk. */
static void warp_stacked(const fvi_band *band, const double matrix[9], row_projection row,
                         int shift)
{
    warp_state *state = band->state;
    size_t pixel_bytes = state->sampling.sampler.pixel_bytes, pitch = pixel_bytes << shift;
    int max_rows = fvi_min(FVI_CHUNK >> shift, (int)(sizeof state->stacked_rows / pitch)),
        span = 1 << shift;
    bool is_projective = row.x_coefficients[2] != 0;
    double rounding = get_rounding_offset(&state->sampling.sampler);
    fvi_coordinates coordinates = {.kind = is_projective ? FVI_FROM_CURVES : FVI_FROM_LINES,
                                   .curves = (const fvi_curve(*)[2])state->curves,
                                   .span_shift = shift,
                                   .stacks_rows = true};
    for (int top = band->top; top < band->bottom; top += max_rows) {
        int row_count = fvi_min(max_rows, band->bottom - top);
        for (int i = 0; i < row_count; i++) {
            fvi_transform_point(matrix, 0, top + i, row.intercepts);
            fit_curves(&row, is_projective, 0, 1, span, rounding, state->curves + i);
        }
        fvi_sample_chunk(&state->sampling, &coordinates, row_count << shift, state->stacked_rows);
        for (int i = 0; i < row_count; i++)
            memcpy(fvi_get_plane_row(&band->out[0], top + i),
                   state->stacked_rows + (size_t)i * pitch,
                   (size_t)band->stage->width * pixel_bytes);
    }
}

static void iterate_warp_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const fvi_sampling_params *params = stage->params;
    double matrix[9] = {[8] = 1};
    memcpy(matrix, fvi_get_argument(stage, 0), stage->arguments[0].bytes);
    fvi_start_sampling(band, &params->sampler, params->variants);
    row_projection row = {.x_coefficients = {matrix[0], matrix[3], matrix[6]}};
    int shift = find_stacking_shift(stage, matrix, row);
    if (shift) {
        warp_stacked(band, matrix, row, shift);
        return;
    }
    for (int y = band->top; y < band->bottom; y++) {
        fvi_transform_point(matrix, 0, y, row.intercepts);
        warp_row(band->state, &row, stage->width, fvi_get_plane_row(&band->out[0], y));
    }
}

static bool check_matrix(fv_context *fv, const fvi_stage *stage, const void *matrix)
{
    return fvi_check_finite(fv, "matrix", matrix,
                            (int)(stage->arguments[0].bytes / sizeof(double)));
}

static fv_status submit_warp(fv_context *fv, const fv_image *src, fv_image *dst,
                             const double *matrix, size_t count, fv_interpolation interpolation,
                             const fv_border *border)
{
    fvi_sampling_params params;
    if (!fvi_check_sampling(fv, src, interpolation, border, &params) ||
        !fvi_check_pointer(fv, "dst", dst) ||
        !fvi_check_dst_like(fv, "dst", dst, dst->width || dst->height ? dst : src, src->type,
                            src->channels))
        return fvi_get_status(fv);
    fvi_argument argument = {"matrix", FVI_COPIED, matrix, count * sizeof(double), check_matrix};
    const fvi_stage_desc desc = {
        .arguments = &argument,
        FVI_PARAMS(params),
        .state_bytes = sizeof(warp_state),
        .iterate = iterate_warp_rows,
    };
    return fvi_submit_gather(fv, src, dst, desc);
}

fv_status fv_warp_affine(fv_context *fv, const fv_image *src, fv_image *dst, const double matrix[6],
                         fv_interpolation interpolation, fv_border border)
{
    return fvi_begin_call(fv, __func__)
               ? submit_warp(fv, src, dst, matrix, 6, interpolation, &border)
               : fvi_get_status(fv);
}

fv_status fv_warp_perspective(fv_context *fv, const fv_image *src, fv_image *dst,
                              const double matrix[9], fv_interpolation interpolation,
                              fv_border border)
{
    return fvi_begin_call(fv, __func__)
               ? submit_warp(fv, src, dst, matrix, 9, interpolation, &border)
               : fvi_get_status(fv);
}
