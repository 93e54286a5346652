/* The inputs that the drawing and detection cases share with their peers. */
#ifndef FOVEA_BENCH_SHAPE_INPUTS_H
#define FOVEA_BENCH_SHAPE_INPUTS_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { BENCH_POLYGONS = 200, BENCH_VERTICES = 20, BENCH_BOXES = 50, BENCH_OUTLINE_POINTS = 5000 };
enum { BENCH_CLASSES = 80, BENCH_CANDIDATES = 8400 };

/* Stars, whose radii alternate between 40 to 72 and 15 to 31 pixels. */
fv_int_point *bench_create_polygons(bench *b);

/* BENCH_OUTLINE_POINTS floats with arbitrary fractions, as outlines of `point_count` points each.
 */
fv_point *bench_create_outlines(bench *b, int point_count);

/* From 60 to 315 pixels on a side, in a frame of this size, with classes 0 to 3. */
fv_boxes bench_create_boxes(bench *b, int width, int height);

/* F32, attributes × candidates: BENCH_BOXES objects in 640×640, each seen by 6 candidates. */
fv_tensor bench_create_detector_output(bench *b);

/* The measures of the polygon cases. */
enum {
    BENCH_AREA,
    BENCH_PERIMETER,
    BENCH_BOUNDS,
    BENCH_CONVEXITY,
    BENCH_DISTANCE,
    BENCH_MOMENTS,
    BENCH_HULL,
    BENCH_SIMPLIFY,
    BENCH_RECT,
    BENCH_CIRCLE
};

/* The contours of bench_get_binary() that have at least 32 corners. */
const fv_polygon *bench_find_large_contours(bench *b, int *count);

extern const char *const bench_class_names[4];

#ifdef __cplusplus
}
#endif

#endif
