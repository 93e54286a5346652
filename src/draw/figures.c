/* The entry points that draw lines, polygons, rectangles, ellipses and masks. */
#include "src/draw/raster.h"

/* One polygon, or a range of contours. */
typedef struct {
    fv_polygon polygon;
    const fv_contours *contours;
    const fv_int_points *points;
    int first, end;
    bool is_closed;
    fvi_vector low, high;
    size_t point_count;
} polygon_set;

static fv_polygon get_polygon(const polygon_set *set, int index)
{
    return set->contours ? fv_contour_polygon(set->contours, set->points, index) : set->polygon;
}

static void rasterize_polygons(fvi_painter *painter, const void *shape)
{
    const polygon_set *set = shape;
    double thickness = painter->drawing->pen.thickness;
    fvi_region_fill fill = {0};
    if (thickness == FV_FILLED)
        fill = fvi_begin_region(painter, set->low.x, set->high.x, set->point_count);
    for (int i = set->first; i < set->end; i++) {
        fv_polygon polygon = get_polygon(set, i);
        if (thickness == FV_FILLED)
            fvi_add_region_edges(painter, fill, &polygon);
        else
            fvi_add_polyline(painter, &polygon, set->is_closed, thickness);
    }
    if (thickness == FV_FILLED)
        fvi_end_region(painter, fill);
}

static void fill_polygons(const fvi_band *band, polygon_set set)
{
    fvi_painter *painter = fvi_get_painter(band);
    double thickness = painter->drawing->pen.thickness, margin = fabs(thickness) / 2 + 0.5;
    fvi_vector low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int index = set.first; index < set.end; index++) {
        fv_polygon polygon = get_polygon(&set, index);
        set.point_count += (size_t)polygon.count;
        for (int i = 0; i < polygon.count; i++) {
            fvi_vector point = fvi_get_vertex(&polygon, i);
            if (thickness == FV_FILLED && isunordered(point.x, point.y))
                return;
            low = (fvi_vector){fmin(low.x, point.x), fmin(low.y, point.y)};
            high = (fvi_vector){fmax(high.x, point.x), fmax(high.y, point.y)};
        }
    }
    set.low = low;
    set.high = high;
    if (high.x + margin >= 0 && low.x - margin < painter->drawing->width)
        fvi_paint_shape(painter, low.y - margin, high.y + margin, rasterize_polygons, &set);
}

static void draw_line(const fvi_band *band)
{
    const fvi_drawing *drawing = band->stage->params;
    fill_polygons(band, (polygon_set){fv_wrap_points(drawing->shape.line, 2), .end = 1});
}

fv_status fv_draw_line(fv_context *fv, fv_canvas canvas, fv_point start, fv_point end, fv_pen pen)
{
    if (!fvi_begin_drawing(fv, __func__, canvas, &pen) ||
        !fvi_check_real(fv, "pen.thickness", pen.thickness, 1, FV_MAX_SIDE))
        return fvi_get_status(fv);
    fvi_drawing drawing = {.pen = pen, .shape.line = {start, end}};
    return fvi_submit_drawing(fv, canvas, &drawing, NULL, 0, NULL, draw_line);
}

static void draw_polygon(const fvi_band *band)
{
    const fvi_drawing *drawing = band->stage->params;
    fv_polygon polygon = drawing->shape.path.polygon;
    polygon.points = polygon.count ? fvi_get_argument(band->stage, 0) : NULL;
    fill_polygons(band,
                  (polygon_set){polygon, .end = 1, .is_closed = drawing->shape.path.is_closed});
}

fv_status fv_draw_polygon(fv_context *fv, fv_canvas canvas, fv_polygon polygon, bool is_closed,
                          fv_pen pen)
{
    if (!fvi_begin_drawing(fv, __func__, canvas, &pen) || !fvi_check_polygon(fv, &polygon))
        return fvi_get_status(fv);
    fvi_drawing drawing = {.pen = pen,
                           .shape.path = {{NULL, polygon.count, polygon.type}, is_closed}};
    fvi_argument points = {"polygon.points", FVI_COPIED, polygon.points,
                           (size_t)polygon.count * sizeof(fv_point)};
    return fvi_submit_drawing(fv, canvas, &drawing, &points, polygon.count > 0, NULL, draw_polygon);
}

static void draw_contours(const fvi_band *band)
{
    const fv_contours *contours = fvi_get_argument(band->stage, 0);
    int index = ((const fvi_drawing *)band->stage->params)->shape.contour_index;
    fill_polygons(band, (polygon_set){.contours = contours,
                                      .points = fvi_get_argument(band->stage, 1),
                                      .first = fvi_max(index, 0),
                                      .end = index < 0 ? contours->count : index + 1,
                                      .is_closed = true});
}

fv_status fv_draw_contours(fv_context *fv, fv_canvas canvas, const fv_contours *contours,
                           const fv_int_points *points, int index, fv_pen pen)
{
    if (!fvi_begin_drawing(fv, __func__, canvas, &pen) ||
        !fvi_check_list(fv, "contours", contours, false) ||
        !fvi_check_list(fv, "points", points, false) ||
        !fvi_check_int(fv, "index", index, -1,
                       fvi_clamp(fvi_get_max_item_count(fv, contours), 0, FV_MAX_ITEMS) - 1))
        return fvi_get_status(fv);
    fvi_drawing drawing = {
        {{sizeof(fv_contour), contours->capacity}, {sizeof(fv_int_point), points->capacity}},
        pen,
        .shape.contour_index = index};
    const fvi_argument lists[] = {fvi_make_list_argument("contours", FVI_READ, contours),
                                  fvi_make_list_argument("points", FVI_READ, points)};
    return fvi_submit_drawing(fv, canvas, &drawing, lists, 2, NULL, draw_contours);
}

static void rasterize_rect(fvi_painter *painter, const void *shape)
{
    fvi_add_rect(painter, *(const fv_rect *)shape, painter->drawing->pen.thickness);
}

static void draw_rect(const fvi_band *band)
{
    const fv_rect *rect = &((const fvi_drawing *)band->stage->params)->shape.rect;
    fvi_paint_shape(fvi_get_painter(band), rect->y, (double)rect->y + rect->height, rasterize_rect,
                    rect);
}

fv_status fv_draw_rect(fv_context *fv, fv_canvas canvas, fv_rect rect, fv_pen pen)
{
    if (!fvi_begin_drawing(fv, __func__, canvas, &pen))
        return fvi_get_status(fv);
    fvi_drawing drawing = {.pen = pen, .shape.rect = rect};
    return fvi_submit_drawing(fv, canvas, &drawing, NULL, 0, NULL, draw_rect);
}

static void rasterize_ellipse(fvi_painter *painter, const void *shape)
{
    fvi_add_ellipse(painter, *(const fv_rotated_rect *)shape, painter->drawing->pen.thickness);
}

static void draw_ellipse(const fvi_band *band)
{
    const fvi_drawing *drawing = band->stage->params;
    const fv_rotated_rect *ellipse = &drawing->shape.ellipse;
    double extent = (fmaxf(ellipse->width, ellipse->height) + fabs(drawing->pen.thickness)) / 2 + 1;
    fvi_paint_shape(fvi_get_painter(band), ellipse->center.y - extent, ellipse->center.y + extent,
                    rasterize_ellipse, ellipse);
}

static fv_status submit_ellipse(fv_context *fv, const char *function, fv_canvas canvas,
                                fv_rotated_rect ellipse, fv_pen pen)
{
    if (!fvi_begin_drawing(fv, function, canvas, &pen))
        return fvi_get_status(fv);
    fvi_drawing drawing = {.pen = pen, .shape.ellipse = ellipse};
    return fvi_submit_drawing(fv, canvas, &drawing, NULL, 0, NULL, draw_ellipse);
}

fv_status fv_draw_ellipse(fv_context *fv, fv_canvas canvas, fv_rotated_rect ellipse, fv_pen pen)
{
    return submit_ellipse(fv, __func__, canvas, ellipse, pen);
}

fv_status fv_draw_circle(fv_context *fv, fv_canvas canvas, fv_circle circle, fv_pen pen)
{
    float diameter = 2 * circle.radius;
    return submit_ellipse(fv, __func__, canvas,
                          (fv_rotated_rect){circle.center, diameter, diameter, 0}, pen);
}

static void rasterize_keypoints(fvi_painter *painter, const void *shape)
{
    const fv_keypoints *list = shape;
    float diameter = (float)(2 * painter->drawing->shape.radius);
    double thickness = painter->drawing->pen.thickness,
           extent = (diameter + fabs(thickness)) / 2 + 1;
    int top = painter->clip.top >> painter->sample_shift,
        bottom = painter->clip.bottom >> painter->sample_shift;
    for (int i = 0; i < list->count; i++) {
        fv_point center = {list->items[i].x, list->items[i].y};
        if (center.y + extent >= top && center.y - extent < bottom)
            fvi_add_ellipse(painter, (fv_rotated_rect){center, diameter, diameter, 0}, thickness);
    }
}

static void draw_keypoints(const fvi_band *band)
{
    fvi_paint_shape(fvi_get_painter(band), 0, FV_MAX_SIDE, rasterize_keypoints,
                    fvi_get_argument(band->stage, 0));
}

fv_status fv_draw_keypoints(fv_context *fv, fv_canvas canvas, const fv_keypoints *keypoints,
                            double radius, fv_pen pen)
{
    if (!fvi_begin_drawing(fv, __func__, canvas, &pen) ||
        !fvi_check_list(fv, "keypoints", keypoints, false) ||
        !fvi_check_real(fv, "radius", radius, 0, FV_MAX_SIDE))
        return fvi_get_status(fv);
    fvi_drawing drawing = {
        {{sizeof(fv_keypoint), keypoints->capacity}}, pen, .shape.radius = radius};
    fvi_argument list = fvi_make_list_argument("keypoints", FVI_READ, keypoints);
    return fvi_submit_drawing(fv, canvas, &drawing, &list, 1, NULL, draw_keypoints);
}

static void rasterize_mask(fvi_painter *painter, const void *shape)
{
    const fv_image *mask = shape;
    fvi_add_mask(painter, mask, (fvi_span){0, 0, mask->width, mask->height}, 1, UINT8_MAX);
}

static void draw_mask(const fvi_band *band)
{
    fvi_paint_shape(fvi_get_painter(band), 0, FV_MAX_SIDE, rasterize_mask,
                    band->stage->in[band->stage->input_count - 1].image);
}

fv_status fv_draw_mask(fv_context *fv, fv_canvas canvas, const fv_image *mask, fv_pen pen)
{
    if (!fvi_begin_drawing(fv, __func__, canvas, &pen) ||
        !fvi_check_canvas_mask(fv, "mask", mask, canvas))
        return fvi_get_status(fv);
    fvi_drawing drawing = {.pen = pen};
    return fvi_submit_drawing(fv, canvas, &drawing, NULL, 0, mask, draw_mask);
}
