/* Cases of the feature group. */
#include "../cases.h"

static void run_canny(bench *b, int size, fv_norm norm)
{
    double gain = size == 3 ? 1 : size == 5 ? 12 : 160; /* of a step edge */
    fv_image src = bench_get_gray(b), edges = bench_create_output(b, FV_U8, 1);
    BENCH_RUN(b, fv_canny(b->fv, &src, &edges, 50 * gain, 150 * gain, size, norm));
}

static void run_canny_l1(bench *b, int size)
{
    run_canny(b, size, FV_L1);
}

static void run_canny_l2(bench *b, int size)
{
    run_canny(b, size, FV_L2);
}

static fv_keypoints create_corners(bench *b, int capacity)
{
    return (fv_keypoints){bench_allocate(b, (size_t)capacity * sizeof(fv_keypoint)), capacity};
}

static void plot_corners(bench *b, const fv_keypoints *corners)
{
    fv_image plot = bench_create_output(b, FV_U8, 1);
    for (int i = 0; i < corners->count; i++)
        bench_plot(&plot, corners->items[i].x, corners->items[i].y);
}

static void run_fast(bench *b, int uses_grid)
{
    fv_image src = bench_get_gray(b);
    fv_keypoints corners = create_corners(b, b->width * b->height / 4 + 1);
    BENCH_RUN(b, uses_grid
                     ? fv_fast_grid(b->fv, &src, NULL, &corners, 20, (fv_fast_cells){32, 32, 4, 7})
                     : fv_fast(b->fv, &src, NULL, &corners, 20, true));
    plot_corners(b, &corners);
}

static fv_status find_corners(bench *b, const fv_image *src, fv_keypoints *corners, int uses_harris)
{
    return fv_good_features(b->fv, src, NULL, corners,
                            uses_harris ? fv_harris(3, 0.04) : fv_shi_tomasi(3),
                            (fv_corner_limits){corners->capacity, 0.01, 10});
}

static void run_good_features(bench *b, int uses_harris)
{
    fv_image src = bench_get_gray(b);
    fv_keypoints corners = create_corners(b, 500);
    BENCH_RUN(b, find_corners(b, &src, &corners, uses_harris));
    plot_corners(b, &corners);
}

static void run_response(bench *b, int block)
{
    fv_image src = bench_get_gray(b), dst = bench_create_output(b, FV_F32, 1);
    BENCH_RUN(b, fv_corner_response(b->fv, &src, &dst, fv_harris(block, 0.04),
                                    fv_border_of(FV_BORDER_REFLECT)));
}

static void run_refine(bench *b, int radius)
{
    fv_image src = bench_get_gray(b);
    fv_keypoints found = create_corners(b, 500), corners = create_corners(b, 500);
    bench_check(b, find_corners(b, &src, &found, false));
    while (bench_next_iteration(b)) {
        for (corners.count = 0; corners.count < found.count; corners.count++)
            corners.items[corners.count] = found.items[corners.count];
        bench_check(
            b, fv_refine_corners(b->fv, &src, &corners, (fv_refinement){radius, -1, 30, 0.01}));
    }
    plot_corners(b, &corners);
}

static void run_components(bench *b, int connectivity)
{
    fv_image src = bench_get_binary(b),
             labels = bench_create_image(b, b->width, b->height, FV_S32, 1);
    int capacity = b->width * b->height / 2 + 1;
    fv_components list = {bench_allocate(b, (size_t)capacity * sizeof(fv_component)), capacity};
    BENCH_RUN(b, fv_connected_components(b->fv, &src, &labels, &list, connectivity));
    fv_image plot = bench_create_output(b, FV_U8, 1);
    for (int i = 0; i < list.count; i++)
        bench_plot(&plot, list.items[i].center.x, list.items[i].center.y);
}

const bench_case bench_feature_cases[] = {
    {"canny", run_canny_l1, 3},
    {"l2_canny", run_canny_l2, 3},
    {"size_5_canny", run_canny_l1, 5},
    {"size_7_canny", run_canny_l1, 7},
    {"fast", run_fast, false},
    {"grid_fast", run_fast, true},
    {"good_features", run_good_features, false},
    {"harris", run_good_features, true},
    {"corner_response_3", run_response, 3},
    {"corner_response_7", run_response, 7},
    {"corner_refine", run_refine, 5},
    {"components", run_components, 8},
    {0},
};
