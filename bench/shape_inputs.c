#include "shape_inputs.h"

#include <math.h>

const char *const bench_class_names[4] = {"person", "car", "bicycle", "traffic light"};

fv_int_point *bench_create_polygons(bench *b)
{
    enum { POINT_COUNT = BENCH_POLYGONS * BENCH_VERTICES };
    fv_int_point *points = bench_allocate(b, POINT_COUNT * sizeof *points);
    const uint8_t *noise = bench_create_noise(b, POINT_COUNT, 5);
    for (int i = 0; i < POINT_COUNT; i++) {
        const uint8_t *center = noise + i - i % BENCH_VERTICES;
        double radius = i % 2 ? 15 + noise[i] / 16.0 : 40 + noise[i] / 8.0;
        double angle = i * 2 * acos(-1) / BENCH_VERTICES;
        points[i] = (fv_int_point){center[0] * b->width / 256 + (int)(radius * cos(angle)),
                                   center[1] * b->height / 256 + (int)(radius * sin(angle))};
    }
    return points;
}

const fv_polygon *bench_find_large_contours(bench *b, int *count)
{
    enum { MIN_POINT_COUNT = 32 };
    fv_image src = bench_get_binary(b);
    int capacity = b->width * b->height / 2 + 4;
    fv_contours contours = {bench_allocate(b, (size_t)capacity * sizeof(fv_contour)), capacity};
    fv_int_points points = {bench_allocate(b, (size_t)capacity * sizeof(fv_int_point)), capacity};
    bench_check(
        b, fv_find_contours(b->fv, &src, &contours, &points, FV_CONTOURS_LIST, FV_CONTOUR_CORNERS));
    fv_polygon *polygons = bench_allocate(b, ((size_t)contours.count + 1) * sizeof *polygons);
    *count = 0;
    for (int i = 0; i < contours.count; i++)
        if (contours.items[i].point_count >= MIN_POINT_COUNT)
            polygons[(*count)++] = fv_contour_polygon(&contours, &points, i);
    return polygons;
}

fv_point *bench_create_outlines(bench *b, int point_count)
{
    fv_point *points = bench_allocate(b, BENCH_OUTLINE_POINTS * sizeof *points);
    const uint8_t *noise = bench_create_noise(b, BENCH_OUTLINE_POINTS, 8);
    for (int i = 0; i < BENCH_OUTLINE_POINTS; i++) {
        float angle = 6.283f * (float)i / (float)point_count, radius = 60 + (float)noise[i] / 7;
        points[i] = (fv_point){320 + radius * cosf(angle), 240 + radius * sinf(angle)};
    }
    return points;
}

fv_boxes bench_create_boxes(bench *b, int width, int height)
{
    fv_boxes boxes = {bench_allocate(b, BENCH_BOXES * sizeof(fv_object_box)), BENCH_BOXES,
                      BENCH_BOXES};
    const uint8_t *noise = bench_create_noise(b, (size_t)5 * BENCH_BOXES, 6);
    for (int i = 0; i < BENCH_BOXES; i++, noise += 5) {
        int left = noise[0] * (width - 315) / 256, top = 30 + noise[1] * (height - 345) / 256;
        boxes.items[i] = (fv_object_box){(float)left,
                                         (float)top,
                                         (float)(left + 60 + noise[2]),
                                         (float)(top + 60 + noise[3]),
                                         0.4f + (float)noise[4] / 512,
                                         i % 4};
    }
    return boxes;
}

fv_tensor bench_create_detector_output(bench *b)
{
    enum { ELEMENTS = (4 + BENCH_CLASSES) * BENCH_CANDIDATES };
    float (*rows)[BENCH_CANDIDATES] = bench_allocate(b, ELEMENTS * sizeof(float));
    const uint8_t *noise = bench_create_noise(b, ELEMENTS, 7);
    for (int i = 0; i < ELEMENTS; i++)
        rows[i / BENCH_CANDIDATES][i % BENCH_CANDIDATES] = (float)noise[i] / 4096;
    fv_boxes objects = bench_create_boxes(b, 640, 640);
    for (int i = 0; i < 6 * BENCH_BOXES; i++) {
        fv_object_box box = objects.items[i / 6];
        int candidate = i * (BENCH_CANDIDATES / (6 * BENCH_BOXES));
        rows[0][candidate] = (box.left + box.right) / 2 + (float)(i % 3);
        rows[1][candidate] = (box.top + box.bottom) / 2 + (float)(i % 2);
        rows[2][candidate] = box.right - box.left;
        rows[3][candidate] = box.bottom - box.top;
        rows[4 + box.class_index][candidate] = box.score - (float)(i % 6) / 64;
    }
    return fv_wrap_tensor(rows, FV_F32, 2, (const int[]){4 + BENCH_CLASSES, BENCH_CANDIDATES});
}
