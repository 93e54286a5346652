/* Cases of the filter group. */
#include "../cases.h"

/* A case's argument: a size, plus any of these. */
enum { SIZE = 0xFFF, RGB = 1 << 12, U16 = 1 << 13, F32 = 1 << 14 };
enum { DISC = 1 << 15, CROSS = 1 << 16, ERODE = 1 << 17 };

static fv_image get_source(bench *b, int flags)
{
    fv_image image = bench_get_image(b, flags & RGB ? 3 : 1);
    if (!(flags & (U16 | F32)))
        return image;
    return bench_create_output_copy(b, &image, flags & U16 ? FV_U16 : FV_F32);
}

static void run_blur(bench *b, int flags, double sigma)
{
    fv_image src = get_source(b, flags), dst = bench_create_output(b, src.type, src.channels);
    BENCH_RUN(b, fv_gaussian(b->fv, &src, &dst, flags & SIZE, sigma, BENCH_REPLICATE));
}

static void run_binomial(bench *b, int flags)
{
    run_blur(b, flags, 0);
}

static void run_gaussian(bench *b, int flags)
{
    run_blur(b, flags, (flags & SIZE) == 7 ? 2 : (flags & SIZE) / 6.0);
}

static void run_box(bench *b, int flags)
{
    fv_image src = get_source(b, flags), dst = bench_create_output(b, src.type, src.channels);
    BENCH_RUN(b, fv_box(b->fv, &src, &dst, flags & SIZE, flags & SIZE, BENCH_REPLICATE));
}

static fv_shape get_shape(int flags)
{
    return fv_shape_of(flags & DISC    ? FV_DISC
                       : flags & CROSS ? FV_CROSS
                                       : FV_RECTANGLE,
                       flags & SIZE);
}

static void run_dilate(bench *b, int flags)
{
    fv_image src = get_source(b, flags), dst = bench_create_output(b, src.type, src.channels);
    BENCH_RUN(b, (flags & ERODE ? fv_erode : fv_dilate)(b->fv, &src, &dst, get_shape(flags),
                                                        BENCH_REPLICATE));
}

static void run_median(bench *b, int flags)
{
    fv_image src = get_source(b, flags), dst = bench_create_output(b, src.type, src.channels);
    BENCH_RUN(b, fv_median(b->fv, &src, &dst, flags & SIZE, BENCH_REPLICATE));
}

static void run_median_under(bench *b, int flags)
{
    fv_image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    BENCH_RUN(b, fv_median_under(b->fv, &src, &dst, get_shape(flags), BENCH_REPLICATE));
}

static void run_suppress(bench *b, int flags)
{
    fv_image src = get_source(b, flags), dst = bench_create_output(b, src.type, 1);
    BENCH_RUN(b, fv_suppress_non_maxima(b->fv, &src, &dst, BENCH_REPLICATE));
}

/* Larger kernels repeat the 25 taps. */
static void run_convolve(bench *b, int flags)
{
    int size = flags & SIZE;
    int16_t *taps = bench_allocate(b, (size_t)size * (size_t)size * sizeof *taps);
    for (int i = 0; i < size * size; i++)
        taps[i] = bench_taps[i % 25];
    fv_image src = get_source(b, flags), dst = bench_create_output(b, FV_U8, src.channels);
    BENCH_RUN(b, fv_convolve(b->fv, &src, &dst, taps, size, size, size <= 5 ? 128 : 512,
                             BENCH_REPLICATE));
}

static void run_sobel(bench *b, int size)
{
    fv_type type = size == 7 ? FV_S32 : FV_S16;
    fv_image src = bench_get_gray(b), gx = bench_create_output(b, type, 1),
             gy = bench_create_output(b, type, 1);
    BENCH_RUN(b, fv_sobel(b->fv, &src, &gx, &gy, size, BENCH_REPLICATE));
}

static void run_scharr(bench *b, int type)
{
    fv_image src = bench_get_gray(b), gx = bench_create_output(b, (fv_type)type, 1),
             gy = bench_create_output(b, (fv_type)type, 1);
    BENCH_RUN(b, fv_scharr(b->fv, &src, &gx, &gy, BENCH_REPLICATE));
}

static void run_laplacian(bench *b, int size)
{
    fv_image src = bench_get_gray(b), dst = bench_create_output(b, FV_S16, 1);
    BENCH_RUN(b, fv_laplacian(b->fv, &src, &dst, size, BENCH_REPLICATE));
}

const bench_case bench_filter_cases[] = {
    {"gaussian_3_gray", run_binomial, 3},
    {"gaussian_5_gray", run_binomial, 5},
    {"gaussian_5_rgb", run_binomial, 5 | RGB},
    {"gaussian_5_sigma", run_gaussian, 5},
    {"gaussian_7_gray", run_gaussian, 7},
    {"gaussian_7_rgb", run_gaussian, 7 | RGB},
    {"gaussian_7_u16", run_gaussian, 7 | U16},
    {"gaussian_7_f32", run_gaussian, 7 | F32},
    {"gaussian_9_binomial", run_binomial, 9},
    {"gaussian_21_gray", run_gaussian, 21},
    {"box_3", run_box, 3},
    {"box_5_rgb", run_box, 5 | RGB},
    {"box_15", run_box, 15},
    {"box_51", run_box, 51},
    {"box_9_u16", run_box, 9 | U16},
    {"box_9_f32", run_box, 9 | F32},
    {"dilate_3", run_dilate, 3},
    {"dilate_5_rgb", run_dilate, 5 | RGB},
    {"dilate_7_disc", run_dilate, 7 | DISC},
    {"dilate_15", run_dilate, 15},
    {"erode_3", run_dilate, 3 | ERODE},
    {"erode_5_cross", run_dilate, 5 | CROSS | ERODE},
    {"erode_5_disc", run_dilate, 5 | DISC | ERODE},
    {"median_3", run_median, 3},
    {"median_5", run_median, 5},
    {"median_7", run_median, 7},
    {"median_15", run_median, 15},
    {"median_cross_3", run_median_under, 3 | CROSS},
    {"median_cross_5", run_median_under, 5 | CROSS},
    {"median_disc_5", run_median_under, 5 | DISC},
    {"suppress_u8", run_suppress, 0},
    {"suppress_f32", run_suppress, F32},
    {"convolve_3", run_convolve, 3},
    {"convolve_5", run_convolve, 5},
    {"convolve_7", run_convolve, 7},
    {"convolve_9_gray", run_convolve, 9},
    {"convolve_9_rgb", run_convolve, 9 | RGB},
    {"sobel_3", run_sobel, 3},
    {"sobel_5", run_sobel, 5},
    {"sobel_7", run_sobel, 7},
    {"scharr", run_scharr, FV_S16},
    {"laplacian_1", run_laplacian, 1},
    {0},
};
