/* Cases of contours, polygon measures, drawing and a detector's post-processing. */
#include "../shape_inputs.h"

static void run_contours(bench *b, int mode)
{
    fv_image src = bench_get_binary(b);
    int capacity = b->width * b->height / 2 + 4;
    fv_contours contours = {bench_allocate(b, (size_t)capacity * sizeof(fv_contour)), capacity};
    fv_int_points points = {bench_allocate(b, (size_t)capacity * sizeof(fv_int_point)), capacity};
    BENCH_RUN(b, fv_find_contours(b->fv, &src, &contours, &points, (fv_contour_mode)mode,
                                  FV_CONTOUR_CORNERS));
    fv_image plot = bench_create_output(b, FV_U8, 1);
    for (int i = 0; i < points.count; i++)
        bench_plot(&plot, points.items[i].x, points.items[i].y);
}

static void run_fill_polygons(bench *b, int channels)
{
    const fv_int_point *points = bench_create_polygons(b);
    fv_image dst = bench_create_output(b, FV_U8, channels);
    fv_pen pen = fv_make_pen(255, 128, 0, FV_FILLED);
    while (bench_next_iteration(b))
        for (size_t i = 0; i < BENCH_POLYGONS; i++)
            bench_check(
                b, fv_draw_polygon(b->fv, fv_image_canvas(&dst),
                                   fv_wrap_int_points(points + i * BENCH_VERTICES, BENCH_VERTICES),
                                   true, pen));
}

/* The fonts differ, so the pixels are not compared. */
static void run_labelled_boxes(bench *b, int channels)
{
    fv_image dst = bench_create_image(b, 1920, 1080, FV_U8, channels);
    fv_boxes boxes = bench_create_boxes(b, dst.width, dst.height);
    fv_box_style style = fv_box_style_defaults();
    style.names = bench_class_names;
    style.name_count = 4;
    BENCH_RUN(b, fv_draw_boxes(b->fv, fv_image_canvas(&dst), &boxes, style));
}

static void run_decode_boxes(bench *b, int capacity)
{
    fv_tensor src = bench_create_detector_output(b);
    fv_boxes boxes = {bench_allocate(b, (size_t)capacity * sizeof(fv_object_box)), capacity};
    while (bench_next_iteration(b)) {
        bench_check(b, fv_decode_boxes(b->fv, &src, &boxes, 0.25, fv_detector_output_defaults()));
        bench_check(b, fv_suppress_boxes(b->fv, &boxes, 0.45, false));
    }
    fv_image plot = bench_create_output(b, FV_U8, 1);
    for (int i = 0; i < boxes.count; i++)
        bench_plot(&plot, boxes.items[i].left, boxes.items[i].top);
}

static fv_status measure_polygon(fv_context *fv, fv_polygon polygon, fv_vertices *vertices,
                                 int measure)
{
    double value;
    switch (measure) {
    case BENCH_AREA: return fv_polygon_area(fv, polygon, &value);
    case BENCH_PERIMETER: return fv_polygon_perimeter(fv, polygon, &value, true);
    case BENCH_BOUNDS: return fv_polygon_bounds(fv, polygon, &(fv_rect){0});
    case BENCH_CONVEXITY: return fv_polygon_is_convex(fv, polygon, &(bool){0});
    case BENCH_DISTANCE: return fv_polygon_signed_distance(fv, polygon, &value, (fv_point){99, 99});
    case BENCH_MOMENTS: return fv_polygon_moments(fv, polygon, &(fv_moments){0});
    case BENCH_HULL: return fv_convex_hull(fv, polygon, vertices);
    case BENCH_SIMPLIFY: return fv_simplify_polygon(fv, polygon, vertices, 3, true);
    case BENCH_RECT: return fv_min_area_rect(fv, polygon, &(fv_rotated_rect){0});
    default: return fv_enclosing_circle(fv, polygon, &(fv_circle){0});
    }
}

static void run_polygon_measure(bench *b, int measure)
{
    int polygon_count, capacity = b->width * b->height / 2 + 4;
    const fv_polygon *polygons = bench_find_large_contours(b, &polygon_count);
    fv_vertices vertices = {bench_allocate(b, (size_t)capacity * sizeof(fv_point)), capacity};
    while (bench_next_iteration(b))
        for (int i = 0; i < polygon_count; i++)
            bench_check(b, measure_polygon(b->fv, polygons[i], &vertices, measure));
}

/* Float points with arbitrary fractions, or with HALF_PIXELS, multiples of ½. */
enum { HALF_PIXELS = 256 };
static void run_float_measure(bench *b, int flags)
{
    enum { POINT_COUNT = 5000 };
    fv_point *points = bench_allocate(b, POINT_COUNT * sizeof *points);
    const uint8_t *noise = bench_create_noise(b, POINT_COUNT, 8);
    for (int i = 0; i < POINT_COUNT; i++)
        points[i] = flags & HALF_PIXELS ? (fv_point){(float)(i % 999) / 2, (float)noise[i] / 2}
                                        : (fv_point){(float)i / 3, (float)noise[i] / 7};
    BENCH_RUN(
        b, measure_polygon(b->fv, fv_wrap_points(points, POINT_COUNT), NULL, flags & ~HALF_PIXELS));
}

static void run_outline_moments(bench *b, int point_count)
{
    const fv_point *points = bench_create_outlines(b, point_count);
    while (bench_next_iteration(b))
        for (int i = 0; i < BENCH_OUTLINE_POINTS; i += point_count)
            bench_check(b, measure_polygon(b->fv, fv_wrap_points(points + i, point_count), NULL,
                                           BENCH_MOMENTS));
}

/* The jagged outline of a region that spans a 4K frame. */
static void run_large_measure(bench *b, int measure)
{
    enum { POINT_COUNT = 5000 };
    fv_int_point *points = bench_allocate(b, POINT_COUNT * sizeof *points);
    const uint8_t *noise = bench_create_noise(b, POINT_COUNT, 8);
    for (int i = 0; i < POINT_COUNT; i++)
        points[i] = (fv_int_point){3 * i / 4, 2 * i / 5 + noise[i] / 16};
    BENCH_RUN(b, measure_polygon(b->fv, fv_wrap_int_points(points, POINT_COUNT), NULL, measure));
}

/* Float points that fill a square. */
static void run_cloud_hull(bench *b, int count)
{
    fv_point *points = bench_allocate(b, 2 * (size_t)count * sizeof *points);
    const uint8_t *noise = bench_create_noise(b, 4 * (size_t)count, 8);
    for (int i = 0; i < count; i++, noise += 4)
        points[i] = (fv_point){(float)noise[0] + (float)noise[1] / 256,
                               (float)noise[2] + (float)noise[3] / 256};
    fv_vertices hull = {points + count, count};
    BENCH_RUN(b, fv_convex_hull(b->fv, fv_wrap_points(points, count), &hull));
}

const bench_case bench_shapes_cases[] = {
    {"contours_list", run_contours, FV_CONTOURS_LIST},
    {"contours_tree", run_contours, FV_CONTOURS_TREE},
    {"fill_polygons", run_fill_polygons, 3},
    {"labelled_boxes", run_labelled_boxes, 3},
    {"decode_boxes", run_decode_boxes, 1000},
    {"polygon_area", run_polygon_measure, BENCH_AREA},
    {"polygon_perimeter", run_polygon_measure, BENCH_PERIMETER},
    {"polygon_bounds", run_polygon_measure, BENCH_BOUNDS},
    {"polygon_convexity", run_polygon_measure, BENCH_CONVEXITY},
    {"polygon_distance", run_polygon_measure, BENCH_DISTANCE},
    {"polygon_moments", run_polygon_measure, BENCH_MOMENTS},
    {"polygon_large_moments", run_large_measure, BENCH_MOMENTS},
    {"polygon_hull", run_polygon_measure, BENCH_HULL},
    {"polygon_simplify", run_polygon_measure, BENCH_SIMPLIFY},
    {"polygon_rect", run_polygon_measure, BENCH_RECT},
    {"polygon_circle", run_polygon_measure, BENCH_CIRCLE},
    {"polygon_cloud_hull", run_cloud_hull, 5000},
    {"polygon_float_area", run_float_measure, BENCH_AREA},
    {"polygon_float_perimeter", run_float_measure, BENCH_PERIMETER},
    {"polygon_float_moments", run_float_measure, BENCH_MOMENTS},
    {"polygon_float_grid_moments", run_float_measure, BENCH_MOMENTS | HALF_PIXELS},
    {"polygon_outline_moments", run_outline_moments, 250},
    {"polygon_octagon_moments", run_outline_moments, 8},
    {"polygon_quad_moments", run_outline_moments, 4},
    {0},
};
