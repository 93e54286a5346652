/* The heavy operations with other parameters and with worst-case content. */
#include "../cases.h"
#include "../range_inputs.h"

enum { MAX_ITEMS = 8192 };

/* The parameters are the disparity count and the block size, which is 0 for semi-global. */
static void run_stereo(bench *b, int argument)
{
    bench_range range = bench_decode_range(argument);
    fv_image left = bench_get_region(b, bench_get_gray(b), BENCH_REGION_ROWS, range.is_noise),
             right = bench_get_region(b, bench_create_right_image(b), BENCH_REGION_ROWS, false),
             dst = bench_create_image(b, left.width, left.height, FV_S16, 1);
    fv_stereo_bm_options block = fv_stereo_bm_defaults();
    fv_stereo_sgm_options semi_global = fv_stereo_sgm_defaults();
    block.disparity_count = semi_global.disparity_count = range.first;
    block.block_size = range.second;
    BENCH_RUN(b, range.second ? fv_stereo_bm(b->fv, &left, &right, &dst, block)
                              : fv_stereo_sgm(b->fv, &left, &right, &dst, semi_global));
}

static void run_speckles(bench *b, int is_noise)
{
    fv_image src = bench_create_disparity_region(b, is_noise),
             dst = bench_create_output_sized(b, src.width, src.height, FV_S16, 1);
    BENCH_RUN(b, fv_filter_speckles(b->fv, &src, &dst, -16, 100, 16));
}

static void run_template(bench *b, int side)
{
    fv_image src = bench_get_region(b, bench_get_gray(b), BENCH_REGION_ROWS + side, false);
    fv_image pattern = fv_crop(&src, 0, 0, side < src.width ? side : src.width,
                               side < src.height ? side : src.height);
    fv_image scores = bench_create_image(b, src.width - pattern.width + 1,
                                         src.height - pattern.height + 1, FV_F32, 1);
    BENCH_RUN(b, fv_match_template(b->fv, &src, &pattern, &scores, FV_TEMPLATE_ZNCC));
}

/* The parameters are the diameter and the channel count, which is 0 for depth. */
static void run_bilateral(bench *b, int argument)
{
    bench_range range = bench_decode_range(argument);
    fv_image src = bench_create_bilateral_input(b, range.second, range.is_noise),
             dst = bench_create_output_sized(b, src.width, src.height, src.type, src.channels);
    BENCH_RUN(b, fv_bilateral(b->fv, &src, &dst, range.first, range.first == 5 ? 50 : 75, 50,
                              BENCH_REPLICATE));
}

static void run_background(bench *b, int is_noise)
{
    fv_image frame = bench_create_sequence_frame(b, 0, is_noise),
             dst = bench_create_image(b, frame.width, frame.height, FV_U8, 1),
             shape = fv_get_background_model_shape(frame.width, frame.height),
             model = bench_create_image(b, shape.width, shape.height, shape.type, shape.channels);
    for (int i = 1; i <= 4; i++) {
        bench_check(b,
                    fv_subtract_background(b->fv, &frame, &model, &dst, fv_background_defaults()));
        frame = bench_create_sequence_frame(b, i, is_noise);
    }
    BENCH_RUN(b, fv_subtract_background(b->fv, &frame, &model, &dst, fv_background_defaults()));
}

static void run_hough_lines(bench *b, int is_noise)
{
    fv_image edges = bench_create_edge_region(b, is_noise);
    fv_lines lines = {bench_allocate(b, MAX_ITEMS * sizeof(fv_line)), MAX_ITEMS};
    BENCH_RUN(b, fv_hough_lines(b->fv, &edges, &lines, fv_hough_defaults()));
}

static void run_hough_segments(bench *b, int is_noise)
{
    fv_image edges = bench_create_edge_region(b, is_noise);
    fv_segments segments = {bench_allocate(b, MAX_ITEMS * sizeof(fv_segment)), MAX_ITEMS};
    BENCH_RUN(b, fv_hough_segments(b->fv, &edges, &segments, fv_hough_defaults()));
}

const bench_case bench_ranges_cases[] = {
    {"range_bm_16_5", run_stereo, BENCH_RANGE(16, 5, false)},
    {"range_bm_16_51", run_stereo, BENCH_RANGE(16, 51, false)},
    {"range_bm_256_5", run_stereo, BENCH_RANGE(256, 5, false)},
    {"range_bm_256_51", run_stereo, BENCH_RANGE(256, 51, false)},
    {"range_bm_64_15_noise", run_stereo, BENCH_RANGE(64, 15, true)},
    {"range_sgm_16", run_stereo, BENCH_RANGE(16, 0, false)},
    {"range_sgm_256", run_stereo, BENCH_RANGE(256, 0, false)},
    {"range_speckles_photo", run_speckles, false},
    {"range_speckles_noise", run_speckles, true},
    {"range_lines_photo", run_hough_lines, false},
    {"range_lines_noise", run_hough_lines, true},
    {"range_segments_photo", run_hough_segments, false},
    {"range_segments_noise", run_hough_segments, true},
    {"range_background_noise", run_background, true},
    {"range_template_8", run_template, 8},
    {"range_template_16", run_template, 16},
    {"range_template_256", run_template, 256},
    {"range_bilateral_3_gray", run_bilateral, BENCH_RANGE(3, 1, false)},
    {"range_bilateral_3_rgb", run_bilateral, BENCH_RANGE(3, 3, false)},
    {"range_bilateral_5_gray_noise", run_bilateral, BENCH_RANGE(5, 1, true)},
    {"range_bilateral_5_rgb_noise", run_bilateral, BENCH_RANGE(5, 3, true)},
    {"range_bilateral_9_gray", run_bilateral, BENCH_RANGE(9, 1, false)},
    {"range_bilateral_9_rgb", run_bilateral, BENCH_RANGE(9, 3, false)},
    {"range_bilateral_15_gray", run_bilateral, BENCH_RANGE(15, 1, false)},
    {"range_bilateral_21_gray", run_bilateral, BENCH_RANGE(21, 1, false)},
    {"range_bilateral_21_rgb", run_bilateral, BENCH_RANGE(21, 3, false)},
    {"range_bilateral_15_rgb_noise", run_bilateral, BENCH_RANGE(15, 3, true)},
    {"range_bilateral_5_depth", run_bilateral, BENCH_RANGE(5, 0, false)},
    {"range_bilateral_9_depth", run_bilateral, BENCH_RANGE(9, 0, false)},
    {0},
};
