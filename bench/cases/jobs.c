/* Cases that chain several operations, as an application does. */
#include "../cases.h"
#include "examples/local_range.h"

/* 5x5 Gaussian, Sobel, then magnitude and phase. */
static void record_edges(bench *b, fv_pipeline *pipeline, const fv_image *src)
{
    fv_context *record = fv_pipeline_recorder(pipeline);
    fv_image blurred = {0}, gx = {0}, gy = {0};
    fv_image magnitude = bench_create_output(b, FV_S16, 1),
             phase = bench_create_output(b, FV_U8, 1);
    fv_gaussian(record, src, &blurred, 5, 0, BENCH_REPLICATE);
    fv_sobel(record, &blurred, &gx, &gy, 3, BENCH_REPLICATE);
    fv_magnitude_phase(record, &gx, &gy, &magnitude, &phase, FV_L2, FV_PHASE_SIGNED);
}

static void run_custom_kernel(bench *b, int)
{
    fv_image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    BENCH_RUN(b, compute_local_range(b->fv, &src, &dst, 4));
}

static void run_edges(bench *b, int fused)
{
    fv_image src = bench_get_gray(b);
    fv_pipeline *pipeline = bench_create_pipeline(b);
    fv_pipeline_use_fusion(pipeline, fused);
    record_edges(b, pipeline, &src);
    bench_check(b, fv_pipeline_finish(pipeline));
    BENCH_RUN(b, fv_pipeline_run(pipeline));
}

static void run_job_gradient(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels), map_x = bench_get_map_x(b),
             map_y = bench_get_map_y(b);
    fv_image undistorted = {0};
    fv_map *map =
        bench_create_map(b, fv_map_from_images(&map_x, &map_y), &src, fv_border_constant(0));
    fv_pipeline *pipeline = bench_create_pipeline(b);
    fv_remap_prepared(fv_pipeline_recorder(pipeline), &src, &undistorted, map);
    record_edges(b, pipeline, &undistorted);
    bench_check(b, fv_pipeline_finish(pipeline));
    BENCH_RUN(b, fv_pipeline_run(pipeline));
}

static void run_job_motion(bench *b, int threshold)
{
    fv_image src = bench_get_gray(b), next = bench_get_next(b), blurred = {0}, moving = {0};
    fv_image background = bench_create_image(b, b->width, b->height, FV_U16, 1);
    uint32_t *count = bench_create_output_array(b, FV_S32, 1);
    fv_image mask = bench_create_output(b, FV_U8, 1);
    bench_check(b, fv_accumulate_weighted(b->fv, &next, &background, 1));
    fv_pipeline *pipeline = bench_create_pipeline(b);
    fv_context *record = fv_pipeline_recorder(pipeline);
    fv_gaussian(record, &src, &blurred, 3, 0, BENCH_REPLICATE);
    fv_detect_motion(record, &blurred, NULL, &background, &moving, NULL, threshold, 0.01);
    fv_dilate(record, &moving, &mask, fv_shape_of(FV_RECTANGLE, 3), BENCH_REPLICATE);
    fv_count_nonzero(record, &mask, count);
    bench_check(b, fv_pipeline_finish(pipeline));
    BENCH_RUN(b, fv_pipeline_run(pipeline));
}

const bench_case bench_jobs_cases[] = {
    {"custom_kernel_3", run_custom_kernel}, {"edges_fused", run_edges, true},
    {"edges_unfused", run_edges, false},    {"job_gradient", run_job_gradient, 1},
    {"job_motion", run_job_motion, 30},     {0},
};
