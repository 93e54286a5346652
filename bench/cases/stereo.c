/* Stereo matching. Each case's argument is its number of disparities. */
#include "../cases.h"
#include "../range_inputs.h"

static void run_block_matching(bench *b, int disparity_count)
{
    fv_image left = bench_get_gray(b), right = bench_create_right_image(b),
             dst = bench_create_output(b, FV_S16, 1);
    fv_stereo_bm_options options = fv_stereo_bm_defaults();
    options.disparity_count = disparity_count;
    BENCH_RUN(b, fv_stereo_bm(b->fv, &left, &right, &dst, options));
}

static void run_semi_global(bench *b, int disparity_count)
{
    fv_image left = bench_get_gray(b), right = bench_create_right_image(b),
             dst = bench_create_output(b, FV_S16, 1);
    fv_stereo_sgm_options options = fv_stereo_sgm_defaults();
    options.disparity_count = disparity_count;
    BENCH_RUN(b, fv_stereo_sgm(b->fv, &left, &right, &dst, options));
}

const bench_case bench_stereo_cases[] = {
    {"stereo_bm", run_block_matching, 64},
    {"stereo_sgm", run_semi_global, 64},
    {0},
};
