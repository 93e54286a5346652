/* Tracking, descriptors and detection. */
#include "../cases.h"

#include <stdlib.h>
#include <string.h>

enum { CORNERS = 500 };

static fv_keypoints find_good_features(bench *b, const fv_image *mask)
{
    fv_image src = bench_get_gray(b);
    fv_keypoints corners = {bench_allocate(b, CORNERS * sizeof(fv_keypoint)), CORNERS};
    bench_check(b, fv_good_features(b->fv, &src, mask, &corners, fv_shi_tomasi(3),
                                    (fv_corner_limits){CORNERS, 0.01, 10}));
    return corners;
}

/* A negative window also normalises brightness. */
static void run_optical_flow(bench *b, int window)
{
    fv_image previous = bench_get_gray(b), next = bench_get_next(b);
    fv_keypoints corners = find_good_features(b, NULL);
    fv_tracks tracks = {bench_allocate(b, CORNERS * sizeof(fv_track)), CORNERS};
    fv_track_options options = fv_track_defaults();
    options.window = abs(window);
    options.normalize_brightness = window < 0;
    BENCH_RUN(b, fv_track_points(b->fv, &previous, &next, &corners, &tracks, options));
    fv_image plot = bench_create_output(b, FV_U8, 1);
    for (int i = 0; i < tracks.count; i++)
        bench_plot(&plot, tracks.items[i].x, tracks.items[i].y);
}

static fv_descriptors create_descriptors(bench *b)
{
    return (fv_descriptors){bench_allocate(b, CORNERS * sizeof(fv_descriptor)), CORNERS};
}

static void run_orb(bench *b, int margin)
{
    fv_image src = bench_get_gray(b),
             interior_mask = bench_create_image(b, b->width, b->height, FV_U8, 1);
    for (int y = margin; y < b->height - margin && b->width > 2 * margin; y++)
        memset((uint8_t *)fv_image_row(&interior_mask, y) + margin, 1,
               (size_t)(b->width - 2 * margin));
    fv_keypoints corners = find_good_features(b, &interior_mask);
    fv_descriptors descriptors = create_descriptors(b);
    while (bench_next_iteration(b)) {
        bench_check(b, fv_orb_orient(b->fv, &src, &corners));
        bench_check(b, fv_orb_describe(b->fv, &src, &corners, &descriptors, NULL));
    }
}

static void run_detect_orb(bench *b, int spread)
{
    fv_image src = bench_get_gray(b);
    fv_keypoints corners = {bench_allocate(b, CORNERS * sizeof(fv_keypoint)), CORNERS};
    fv_descriptors descriptors = create_descriptors(b);
    fv_orb_options options = fv_orb_defaults();
    options.spread = spread;
    options.low_threshold = 7;
    BENCH_RUN(b, fv_orb(b->fv, &src, NULL, &corners, &descriptors, NULL, options));
}

static void run_match(bench *b, int count)
{
    size_t bytes = (size_t)count * sizeof(fv_descriptor);
    fv_descriptors queries = {(void *)bench_create_noise(b, bytes, 1), count, count};
    fv_descriptors candidates = {(void *)bench_create_noise(b, bytes, 2), count, count};
    fv_matches matches = {bench_allocate(b, (size_t)count * sizeof(fv_match)), count};
    int32_t *nearest = bench_create_output_array(b, FV_S32, count);
    BENCH_RUN(b, fv_match_hamming(b->fv, &queries, &candidates, &matches, (fv_match_checks){0}));
    for (int i = 0; i < matches.count; i++)
        nearest[matches.items[i].query] = matches.items[i].candidate;
}

static void run_hog(bench *b, int cell_size)
{
    fv_hog_layout layout = fv_hog_defaults();
    layout.cell_size = cell_size;
    fv_image src = bench_get_gray(b);
    fv_image blocks = bench_create_image(b, (b->width / cell_size - 1) * 36,
                                         b->height / cell_size - 1, FV_F32, 1);
    BENCH_RUN(b, fv_hog(b->fv, &src, &blocks, layout));
}

static void run_detect_hog(bench *b, int scales)
{
    fv_image src = bench_get_gray(b), weights = bench_create_image(b, 7 * 36, 15, FV_F32, 1);
    const uint8_t *noise = bench_create_noise(b, 3780, 3);
    for (int i = 0; i < 3780; i++)
        ((float *)fv_image_row(&weights, i / 252))[i % 252] = (noise[i] - 127.5f) / 1024;
    fv_detections detections = {bench_allocate(b, CORNERS * sizeof(fv_detection)), CORNERS};
    BENCH_RUN(b, fv_hog_detect(b->fv, &src, &weights, &detections, fv_hog_defaults(),
                               (fv_hog_search){0, 1.5, 1, scales, 1.2, 0.3}));
}

const bench_case bench_tracking_cases[] = {
    {"optical_flow", run_optical_flow, 21},
    {"window_9_flow", run_optical_flow, 9},
    {"window_31_flow", run_optical_flow, 31},
    {"normalized_flow", run_optical_flow, -21},
    {"orb", run_orb, 31},
    {"detect_orb", run_detect_orb, false},
    {"spread_orb", run_detect_orb, true},
    {"match", run_match, CORNERS},
    {"hog", run_hog, 8},
    {"cell_4_hog", run_hog, 4},
    {"detect_hog", run_detect_hog, 1},
    {"scales_hog", run_detect_hog, 4},
    {0},
};
