/* Cases of the statistics group. */
#include "../cases.h"

static void run_histogram(bench *b, int bins)
{
    fv_image src = bench_get_gray(b);
    uint32_t *counts = bench_create_output_array(b, FV_U32, bins);
    BENCH_RUN(b, fv_histogram(b->fv, &src, NULL, counts, (fv_bins){bins, 0, 256}));
}

static void run_equalize(bench *b, int tiles)
{
    fv_image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    BENCH_RUN(b, tiles ? fv_clahe(b->fv, &src, &dst, 3, tiles, tiles)
                       : fv_equalize(b->fv, &src, &dst));
}

static void run_integral(bench *b, int type)
{
    fv_image src = bench_get_gray(b);
    fv_image sums = bench_create_output_sized(b, b->width + 1, b->height + 1, (fv_type)type, 1);
    BENCH_RUN(b, fv_integral(b->fv, &src, &sums, NULL));
}

static void run_mean_stddev(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels);
    double means[FV_MAX_CHANNELS] = {0}, stddevs[FV_MAX_CHANNELS] = {0};
    float *results = bench_create_output_array(b, FV_F32, 2);
    BENCH_RUN(b, fv_mean_stddev(b->fv, &src, NULL, means, stddevs));
    results[0] = (float)means[0];
    results[1] = (float)stddevs[0];
}

static void run_min_max(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels);
    fv_extreme minimum = {0}, maximum = {0};
    float *results = bench_create_output_array(b, FV_F32, 2);
    BENCH_RUN(b, fv_min_max(b->fv, &src, NULL, &minimum, &maximum));
    results[0] = (float)minimum.value;
    results[1] = (float)maximum.value;
}

const bench_case bench_statistics_cases[] = {
    {"histogram", run_histogram, 256},
    {"equalize", run_equalize, 0},
    {"clahe", run_equalize, 8},
    {"integral", run_integral, FV_U32},
    {"mean_stddev", run_mean_stddev, 1},
    {"min_max", run_min_max, 1},
    {0},
};
