/* Template matching, the bilateral filter, the background model and Hough transforms. */
#include "../cases.h"
#include "../range_inputs.h"

enum { MAX_SEGMENTS = 8192 };

static void run_template(bench *b, int side, fv_template_method method)
{
    fv_image src = bench_get_gray(b), pattern = bench_crop_template(b, side);
    fv_image scores = bench_create_output_sized(b, b->width - pattern.width + 1,
                                                b->height - pattern.height + 1, FV_F32, 1);
    BENCH_RUN(b, fv_match_template(b->fv, &src, &pattern, &scores, method));
}

static void run_template_zncc(bench *b, int side)
{
    run_template(b, side, FV_TEMPLATE_ZNCC);
}

static void run_template_ssd(bench *b, int side)
{
    run_template(b, side, FV_TEMPLATE_SSD);
}

static void run_bilateral(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels), dst = bench_create_output(b, FV_U8, channels);
    BENCH_RUN(b, fv_bilateral(b->fv, &src, &dst, 5, 50, 50, BENCH_REPLICATE));
}

static void run_background(bench *b, int training_frames)
{
    fv_image gray = bench_get_gray(b), next = bench_get_next(b),
             dst = bench_create_output(b, FV_U8, 1);
    fv_image shape = fv_get_background_model_shape(b->width, b->height);
    fv_image model = bench_create_image(b, shape.width, shape.height, shape.type, shape.channels);
    for (int i = 0; i < training_frames; i++)
        bench_check(b,
                    fv_subtract_background(b->fv, &gray, &model, &dst, fv_background_defaults()));
    BENCH_RUN(b, fv_subtract_background(b->fv, &next, &model, &dst, fv_background_defaults()));
}

static void run_hough_segments(bench *b, int capacity)
{
    fv_image gray = bench_get_gray(b), edges = bench_create_image(b, b->width, b->height, FV_U8, 1);
    bench_check(b, fv_canny(b->fv, &gray, &edges, 50, 150, 3, FV_L1));
    fv_segments segments = {bench_allocate(b, (size_t)capacity * sizeof(fv_segment)), capacity};
    BENCH_RUN(b, fv_hough_segments(b->fv, &edges, &segments, fv_hough_defaults()));
}

const bench_case bench_analysis_cases[] = {
    {"template_zncc", run_template_zncc, 32},
    {"template_ssd", run_template_ssd, 32},
    {"bilateral_5_gray", run_bilateral, 1},
    {"bilateral_5_rgb", run_bilateral, 3},
    {"background_mixture", run_background, 4},
    {"hough_segments", run_hough_segments, MAX_SEGMENTS},
    {0},
};
