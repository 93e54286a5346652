/* Rasterises lines, polygons, ellipses, rectangles and masks into spans. */
#include "src/draw/raster.h"

/* Infinite coordinates are clamped to this. Products of several still fit a double. */
#define MAX_COORDINATE 1e39

typedef struct {
    double left, right;
} interval;

/* NaN stays NaN. */
FVI_INLINE double clamp_real(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

/* Samples have integer coordinates. */
FVI_INLINE fvi_vector convert_to_samples(const fvi_painter *painter, fvi_vector point)
{
    double scale = painter->sample_shift ? 4 : 1, offset = painter->sample_shift ? 1.5 : 0;
    return (fvi_vector){clamp_real(point.x, -MAX_COORDINATE, MAX_COORDINATE) * scale + offset,
                        clamp_real(point.y, -MAX_COORDINATE, MAX_COORDINATE) * scale + offset};
}

/* The band's rows from `top` up to `bottom`. */
FVI_INLINE fv_window clip_rows(const fvi_painter *painter, double top, double bottom)
{
    return (fv_window){fvi_clamp_ceiling(top, painter->clip.top, painter->clip.bottom),
                       fvi_clamp_ceiling(bottom, painter->clip.top, painter->clip.bottom)};
}

/* Adds the samples of a row from `left` up to `right`. */
static void add_interval(fvi_painter *painter, int y, double left, double right)
{
    fvi_span span = {fvi_clamp_ceiling(left, 0, painter->clip.right), y,
                     fvi_clamp_ceiling(right, 0, painter->clip.right), y + 1};
    if (span.left < span.right)
        fvi_add_span(painter, span);
}

/* A line as x = origin.x + (y − origin.y)·slope, from the end nearer the canvas for accuracy. */
typedef struct {
    fvi_vector origin;
    double slope;
} line;

FVI_INLINE line make_line(fvi_vector a, fvi_vector b)
{
    return (line){fabs(a.y) < fabs(b.y) ? a : b, (b.x - a.x) / (b.y - a.y)};
}

FVI_INLINE double get_line_x(line edge, double y)
{
    return edge.origin.x + (y - edge.origin.y) * edge.slope;
}

static void add_thin_line(fvi_painter *painter, fvi_vector a, fvi_vector b)
{
    a = (fvi_vector){floor(a.x + 0.5), floor(a.y + 0.5)};
    b = (fvi_vector){floor(b.x + 0.5), floor(b.y + 0.5)};
    double left = fmin(a.x, b.x), right = fmax(a.x, b.x) + 1;
    fv_window rows = clip_rows(painter, fmin(a.y, b.y), fmax(a.y, b.y) + 1);
    if (a.y == b.y) {
        if (rows.top < rows.bottom)
            add_interval(painter, rows.top, left, right);
        return;
    }
    line edge = make_line(a, b);
    for (int y = rows.top; y < rows.bottom; y++) {
        if (fabs(edge.slope) <= 1) {
            double x = floor(get_line_x(edge, y) + 0.5);
            add_interval(painter, y, x, x + 1);
        } else {
            double upper = clamp_real(get_line_x(edge, y - 0.5), left, right);
            double lower = clamp_real(get_line_x(edge, y + 0.5), left, right);
            add_interval(painter, y, upper < lower ? upper : lower, upper < lower ? lower : upper);
        }
    }
}

FVI_INLINE void extend_interval(interval *bounds, double left, double right)
{
    bounds->left = left < bounds->left ? left : bounds->left;
    bounds->right = right > bounds->right ? right : bounds->right;
}

/* The shape is convex, so a row spans its crossings of the two ends' discs and the two sides. */
static void add_thick_line(fvi_painter *painter, fvi_vector a, fvi_vector b, double radius)
{
    const fvi_vector ends[] = {a.y < b.y ? a : b, a.y < b.y ? b : a};
    fv_window rows = clip_rows(painter, ends[0].y - radius, ends[1].y + radius);
    if (rows.top >= rows.bottom)
        return;
    bool has_sides = a.y != b.y;
    line axis = has_sides ? make_line(a, b) : (line){0};
    double half_width = radius * sqrt(1 + axis.slope * axis.slope);
    double side_shift = radius * radius * axis.slope / half_width;
    for (int y = rows.top; y < rows.bottom; y++) {
        interval bounds = {INFINITY, -INFINITY};
        for (int i = 0; i < 2; i++) {
            double squared = radius * radius - (y - ends[i].y) * (y - ends[i].y), sign = 2 * i - 1;
            if (squared >= 0)
                extend_interval(&bounds, ends[i].x - sqrt(squared), ends[i].x + sqrt(squared));
            double axis_y = y + sign * side_shift, x = get_line_x(axis, y) + sign * half_width;
            if (has_sides && axis_y >= ends[0].y && axis_y <= ends[1].y)
                extend_interval(&bounds, x, x);
        }
        add_interval(painter, y, bounds.left, bounds.right);
    }
}

void fvi_add_polyline(fvi_painter *painter, const fv_polygon *polygon, bool is_closed,
                      double thickness)
{
    double radius = thickness / 2 * (1 << painter->sample_shift), margin = radius + 1;
    for (int i = !is_closed && polygon->count > 1; i < polygon->count; i++) {
        fvi_vector a =
            convert_to_samples(painter, fvi_get_vertex(polygon, (i ? i : polygon->count) - 1));
        fvi_vector b = convert_to_samples(painter, fvi_get_vertex(polygon, i));
        if (isnan(a.x + a.y + b.x + b.y) || (a.x < -margin && b.x < -margin) ||
            (a.x > painter->clip.right + margin && b.x > painter->clip.right + margin) ||
            (a.y < painter->clip.top - margin && b.y < painter->clip.top - margin) ||
            (a.y > painter->clip.bottom + margin && b.y > painter->clip.bottom + margin))
            continue;
        if (radius == 0.5)
            add_thin_line(painter, a, b);
        else
            add_thick_line(painter, a, b, radius);
    }
}

/* Each edge toggles a bit at the first sample to its right in each row, so reading a row's bits in
 * order gives its spans without sorting. A few edges are quicker to sort: see trapezoids.h. */
fvi_region_fill fvi_begin_region(fvi_painter *painter, double left, double right,
                                 size_t point_count)
{
    if (point_count <= FVI_MAX_LISTED_EDGES && left > -0x1p18 && right < 0x1p18) {
        fvi_edge_list *edges = (fvi_edge_list *)painter->crossings;
        edges->count = 0;
        return (fvi_region_fill){.edges = edges};
    }
    fvi_vector columns = convert_to_samples(painter, (fvi_vector){left, right});
    int first = fvi_clamp_ceiling(columns.x - 2, 0, painter->clip.right);
    int last = fvi_clamp_ceiling(columns.y + 1, first, painter->clip.right);
    fvi_region_fill fill = {first, (size_t)(last - first) / 64 + 1};
    memset(painter->crossings, 0,
           fill.row_words * (size_t)(painter->clip.bottom - painter->clip.top) * sizeof(uint64_t));
    return fill;
}

/* Adds the samples of a horizontal edge or a vertex, if it lies on a row of the band. */
FVI_INLINE void add_boundary(fvi_painter *painter, double y, double left, double right)
{
    if (y >= painter->clip.top && y < painter->clip.bottom && y == (int)y)
        add_interval(painter, (int)y, left, right + 0x1p-22);
}

/* Steps x in 32.32 fixed point. The bias makes the integer part the first sample to the right of
 * the edge, and the fraction tiny exactly where the edge passes through a sample. */
FVI_INLINE void toggle_crossings(fvi_painter *painter, fvi_region_fill fill, fv_window rows,
                                 double first_x, double slope)
{
    int64_t x = (int64_t)((first_x - fill.first_column + 1) * 0x1p32) + FVI_EDGE_BIAS;
    int64_t step = (int64_t)(slope * 0x1p32);
    uint64_t *row = painter->crossings + (size_t)(rows.top - painter->clip.top) * fill.row_words;
    for (int remaining = rows.bottom - rows.top; remaining > 0;
         remaining--, x += step, row += fill.row_words) {
        row[(uint64_t)x >> 38] ^= (uint64_t)1 << ((uint64_t)x >> 32) % 64;
        if (__builtin_expect((uint32_t)x < 2 * FVI_EDGE_BIAS, 0)) {
            int right = fill.first_column + (int)(x >> 32), y = rows.bottom - remaining;
            fvi_add_span(painter, (fvi_span){right - 1, y, right, y + 1});
        }
    }
}

void fvi_add_region_edges(fvi_painter *painter, fvi_region_fill fill, const fv_polygon *polygon)
{
    if (polygon->count == 0)
        return;
    double low = fill.first_column - 0.5;
    double high = fmin(painter->clip.right - 0.5, low + 64.0 * (double)fill.row_words - 1);
    fvi_vector b = convert_to_samples(painter, fvi_get_vertex(polygon, polygon->count - 1));
    for (int i = 0; i < polygon->count; i++) {
        fvi_vector a = b;
        b = convert_to_samples(painter, fvi_get_vertex(polygon, i));
        if (a.y == b.y) {
            add_boundary(painter, a.y, fmin(a.x, b.x), fmax(a.x, b.x));
            continue;
        }
        fvi_vector upper = a.y < b.y ? a : b, lower = a.y < b.y ? b : a;
        /* A vertex belongs to the edge below it, so only one without such an edge is added. */
        if (b.y > a.y && !(fvi_get_vertex(polygon, i + 1 < polygon->count ? i + 1 : 0).y >
                           fvi_get_vertex(polygon, i).y))
            add_boundary(painter, b.y, b.x, b.x);
        fv_window rows = clip_rows(painter, upper.y, lower.y);
        if (rows.top >= rows.bottom)
            continue;
        line edge = make_line(a, b);
        double first = get_line_x(edge, rows.top), last = get_line_x(edge, rows.bottom - 1);
        if (fill.edges) {
            fvi_list_edge(fill.edges, rows, first, rows.bottom - rows.top > 1 ? edge.slope : 0);
            continue;
        }
        if (first >= low && first <= high && last >= low && last <= high &&
            fabs(edge.slope) < 0x1p20) {
            toggle_crossings(painter, fill, rows, first, edge.slope);
            continue;
        }
        for (int y = rows.top; y < rows.bottom; y++)
            toggle_crossings(painter, fill, (fv_window){y, y + 1},
                             clamp_real(get_line_x(edge, y), low, high), 0);
    }
}

void fvi_end_region(fvi_painter *painter, fvi_region_fill fill)
{
    if (fill.edges) {
        fvi_add_trapezoids(painter, fill.edges);
        return;
    }
    const uint64_t *word = painter->crossings;
    fvi_span *span = painter->spans + painter->span_count;
    for (int y = painter->clip.top, bottom = painter->clip.bottom; y < bottom; y++) {
        const uint64_t *row_end = word + fill.row_words;
        for (int base = fill.first_column; word < row_end; base += 64) {
            for (uint64_t bits = *word++; bits; bits &= bits - 1) {
                int left = base + __builtin_ctzll(bits);
                /* A row has an even number of crossings. */
                for (bits &= bits - 1; !bits; base += 64)
                    bits = *word++;
                *span++ = (fvi_span){left, y, base + __builtin_ctzll(bits), y + 1};
                if (span == painter->spans + FVI_SPAN_BATCH) {
                    painter->span_count = FVI_SPAN_BATCH;
                    fvi_flush_spans(painter);
                    span = painter->spans;
                }
            }
        }
    }
    painter->span_count = (size_t)(span - painter->spans);
}

/* An ellipse's row at dy from its centre is dy·shear ± √(squared_height − dy²)·aspect. */
typedef struct {
    double squared_height, shear, aspect;
} ellipse_rows;

static ellipse_rows make_ellipse_rows(double a, double b, fvi_vector axis)
{
    if (a == b)
        return (ellipse_rows){a * a, 0, 1};
    double squared = a * a * axis.y * axis.y + b * b * axis.x * axis.x;
    return (ellipse_rows){squared, (a * a - b * b) * axis.x * axis.y / squared, a * b / squared};
}

/* `left` exceeds `right` if the row does not intersect the ellipse. */
FVI_INLINE interval get_ellipse_row(ellipse_rows ellipse, double center_x, double dy)
{
    double squared = ellipse.squared_height - dy * dy, x = center_x + dy * ellipse.shear;
    double half_width = squared >= 0 ? sqrt(squared) * ellipse.aspect : -1;
    return (interval){x - half_width, x + half_width};
}

void fvi_add_ellipse(fvi_painter *painter, fv_rotated_rect ellipse, double thickness)
{
    fvi_vector center =
        convert_to_samples(painter, (fvi_vector){ellipse.center.x, ellipse.center.y});
    if (isnan(center.x + center.y) || !isfinite(ellipse.angle) ||
        !(ellipse.width >= 0 && ellipse.height >= 0))
        return;
    double scale = (1 << painter->sample_shift) / 2.0;
    /* A filled one is a little larger, to include its boundary. */
    double margin = thickness == FV_FILLED ? 0x1p-20 : thickness * scale;
    double a = fmin(ellipse.width, MAX_COORDINATE) * scale,
           b = fmin(ellipse.height, MAX_COORDINATE) * scale;
    fvi_vector axis = a == b ? (fvi_vector){1, 0} : fvi_get_direction(ellipse.angle);
    ellipse_rows outer = make_ellipse_rows(a + margin, b + margin, axis), inner = {-1};
    if (thickness != FV_FILLED && a > margin && b > margin)
        inner = make_ellipse_rows(a - margin, b - margin, axis);
    double height = sqrt(outer.squared_height);
    fv_window rows = clip_rows(painter, center.y - height, center.y + height);
    for (int y = rows.top; y < rows.bottom; y++) {
        interval outer_span = get_ellipse_row(outer, center.x, y - center.y);
        interval inner_span = get_ellipse_row(inner, center.x, y - center.y);
        if (inner_span.left < inner_span.right) {
            add_interval(painter, y, outer_span.left, inner_span.left);
            outer_span.left = inner_span.right;
        }
        add_interval(painter, y, outer_span.left, outer_span.right);
    }
}

void fvi_add_rect(fvi_painter *painter, fv_rect rect, double thickness)
{
    int64_t left = rect.x, top = rect.y, right = left + rect.width, bottom = top + rect.height;
    int64_t inset = fvi_round(thickness);
    if (thickness == FV_FILLED || 2 * inset >= rect.width || 2 * inset >= rect.height) {
        fvi_add_pixels(painter, left, top, right, bottom);
        return;
    }
    fvi_add_pixels(painter, left, top, right, top + inset);
    fvi_add_pixels(painter, left, top + inset, left + inset, bottom - inset);
    fvi_add_pixels(painter, right - inset, top + inset, right, bottom - inset);
    fvi_add_pixels(painter, left, bottom - inset, right, bottom);
}

void fvi_add_mask(fvi_painter *painter, const fv_image *mask, fvi_span area, uint8_t low,
                  uint8_t high)
{
    const fvi_drawing *drawing = painter->drawing;
    const fvi_range_params range = {1, {{.u8 = low}}, {{.u8 = high}}};
    const fvi_point_call select = {drawing->select_range, .params = &range, .in_bytes = {1},
                                   .out_bytes = {1}};
    /* Full vectors where the mask's rows allow, since a partial one is copied. Runs are then
     * clipped. */
    size_t padded_count = fvi_round_up((size_t)fvi_max(area.right - area.left, 1),
                                       (size_t)FVI_GET_VECTOR_WIDTH(drawing->find_runs));
    padded_count = fvi_min_size(padded_count, FV_MAX_SIDE); /* runs have 16-bit ends */
    size_t count = fvi_min_size(padded_count, (size_t)(mask->width - area.left));
    /* The crossings have 32 bytes for each column, and these take under 4. */
    uint64_t *words = painter->crossings;
    fvi_runs *runs = (fvi_runs *)(words + padded_count / 64 + 1);
    uint8_t *selected = (uint8_t *)(runs->items + padded_count / 2 + 2);
    memset(selected + count, 0, padded_count - count);
    int bottom = fvi_min(area.bottom, painter->clip.bottom >> painter->sample_shift);
    for (int y = fvi_max(area.top, painter->clip.top >> painter->sample_shift); y < bottom; y++) {
        const uint8_t *row = fv_image_row(mask, y);
        fvi_run_points(&select, (const void *[FVI_MAX_PORTS]){row + area.left},
                       (void *[FVI_MAX_PORTS]){selected}, count);
        drawing->find_runs->run(selected, runs, padded_count, words);
        for (const fvi_run *run = runs->items; run < runs->items + runs->count; run++)
            fvi_add_pixels(painter, area.left + run->start, y,
                           fvi_min(area.left + run->end, area.right), y + 1);
    }
}
