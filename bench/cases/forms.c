/* The general parameter forms of arithmetic, filters, statistics and features. */
#include "../cases.h"

enum { FEATURE_COUNT = 500 };

/* Gray in another type. U16 has the 14 bits of a thermal camera. */
static fv_image convert_gray(bench *b, fv_type type)
{
    fv_image gray = bench_get_gray(b), result = bench_create_image(b, b->width, b->height, type, 1);
    bench_check(b, fv_convert(b->fv, &gray, &result, type == FV_U16 ? 64 : 1, 0));
    return result;
}

/* The weights are `weight_percent` / 100 and 1 minus that. */
static void run_add_weighted(bench *b, int weight_percent)
{
    fv_image src = bench_get_rgb(b), shifted = bench_create_image(b, b->width, b->height, FV_U8, 3),
             dst = bench_create_output(b, FV_U8, 3);
    bench_check(b, fv_warp_affine(b->fv, &src, &shifted, (const double[]){1, 0, 2, 0, 1, 0},
                                  FV_NEAREST, BENCH_REPLICATE));
    BENCH_RUN(b, fv_add_weighted(b->fv, &src, fv_operand_image(&shifted), &dst,
                                 weight_percent / 100.0, 1 - weight_percent / 100.0, 4));
}

static void run_divide(bench *b, int type)
{
    fv_image gray = bench_get_gray(b), next = bench_get_next(b),
             dst = bench_create_output(b, (fv_type)type, 1);
    fv_image src = bench_create_image(b, b->width, b->height, (fv_type)type, 1),
             divisors = bench_create_image(b, b->width, b->height, (fv_type)type, 1);
    bench_check(b, fv_convert(b->fv, &gray, &src, 1, 0));
    bench_check(b, fv_convert(b->fv, &next, &divisors, 1, 1));
    BENCH_RUN(b, fv_divide(b->fv, &src, fv_operand_image(&divisors), &dst, 100));
}

static void run_convert_absolute(bench *b, int divisor)
{
    fv_image src = bench_get_gx(b), dst = bench_create_output(b, FV_U8, 1);
    BENCH_RUN(b, fv_convert_absolute(b->fv, &src, &dst, 1.0 / divisor, 0));
}

static void run_normalize(bench *b, int type)
{
    fv_image src = convert_gray(b, (fv_type)type), dst = bench_create_output(b, FV_U8, 1);
    BENCH_RUN(b, fv_normalize_min_max(b->fv, &src, NULL, &dst, 0, 255));
}

static void run_lookup_channels(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels), dst = bench_create_output(b, FV_U8, 3);
    const uint8_t *table = bench_create_noise(b, 768, 1);
    BENCH_RUN(b, fv_lookup_channels(b->fv, &src, &dst, table, 256, 3));
}

static void run_quantize_rounded(bench *b, int rounding)
{
    const int shape[] = {b->height, b->width};
    fv_tensor src = bench_create_tensor(b, 2, shape),
              dst = bench_create_output_tensor(b, FV_U8, 2, shape);
    BENCH_RUN(b, fv_quantize_rounded(b->fv, &src, &dst, 2, 3, (fv_rounding)rounding));
}

static void run_convolve_float(bench *b, int type)
{
    float taps[25];
    for (int i = 0; i < 25; i++)
        taps[i] = (float)bench_taps[i] / 128;
    fv_image src = convert_gray(b, (fv_type)type), dst = bench_create_output(b, src.type, 1);
    BENCH_RUN(b, fv_convolve_float(b->fv, &src, &dst, taps, 5, 5, fv_convolve_defaults(),
                                   BENCH_REPLICATE));
}

static void run_separable_float(bench *b, int type)
{
    const float taps[] = {0.1f, 0.2f, 0.4f, 0.25f, 0.05f};
    fv_image src = convert_gray(b, (fv_type)type), dst = bench_create_output(b, src.type, 1);
    BENCH_RUN(b, fv_convolve_separable_float(b->fv, &src, &dst, taps, 5, taps, 5,
                                             fv_convolve_defaults(), BENCH_REPLICATE));
}

static void run_scaled_sobel(bench *b, int type)
{
    fv_image src = convert_gray(b, (fv_type)type), dst = bench_create_output(b, FV_F32, 1);
    BENCH_RUN(b, fv_differentiate(b->fv, &src, &dst, (fv_derivative_options){1, 0, 3, 0.125},
                                  BENCH_REPLICATE));
}

static void run_scaled_laplacian(bench *b, int type)
{
    fv_image src = convert_gray(b, (fv_type)type), dst = bench_create_output(b, FV_F32, 1);
    BENCH_RUN(b, fv_compute_scaled_laplacian(b->fv, &src, &dst, 1, 0.25, 0, BENCH_REPLICATE));
}

static void run_gaussian_xy(bench *b, int width)
{
    fv_image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    BENCH_RUN(b, fv_gaussian_xy(b->fv, &src, &dst, width, 5, FV_OPENCV_SIGMA, FV_OPENCV_SIGMA,
                                BENCH_REPLICATE));
}

static void run_top_hat(bench *b, int iterations)
{
    fv_image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    BENCH_RUN(b, fv_apply_morphology(b->fv, &src, &dst, FV_MORPH_TOP_HAT,
                                     fv_shape_of(FV_RECTANGLE, 3), iterations, BENCH_REPLICATE));
}

static void run_joint_histogram(bench *b, int is_back_projection)
{
    const fv_joint_bins bins = {{0, 32, 0, 256}, {1, 32, 0, 256}};
    fv_image src = bench_get_rgb(b);
    uint32_t *counts = is_back_projection ? bench_allocate(b, 1024 * sizeof *counts)
                                          : bench_create_output_array(b, FV_U32, 1024);
    if (!is_back_projection) {
        BENCH_RUN(b, fv_compute_joint_histogram(b->fv, &src, NULL, counts, bins));
        return;
    }
    fv_image dst = bench_create_output(b, FV_U8, 1);
    bench_check(b, fv_compute_joint_histogram(b->fv, &src, NULL, counts, bins));
    BENCH_RUN(b, fv_back_project(b->fv, &src, &dst, counts, bins, 0.01));
}

static void run_thermal_clahe(bench *b, int tiles)
{
    fv_image src = convert_gray(b, FV_U16), dst = bench_create_output(b, FV_U16, 1);
    BENCH_RUN(b, fv_clahe(b->fv, &src, &dst, 40, tiles, tiles));
}

/* Without a radius it compares every pair. */
static void run_nearest_matches(bench *b, int radius)
{
    enum { COUNT = FEATURE_COUNT };
    fv_descriptors queries = {(void *)bench_create_noise(b, COUNT * sizeof(fv_descriptor), 1),
                              COUNT, COUNT};
    fv_descriptors candidates = {(void *)bench_create_noise(b, COUNT * sizeof(fv_descriptor), 2),
                                 COUNT, COUNT};
    fv_keypoints points = {bench_allocate(b, COUNT * sizeof(fv_keypoint)), COUNT, COUNT};
    const uint8_t *noise = bench_create_noise(b, 2 * (size_t)COUNT, 3);
    for (int i = 0; i < COUNT; i++)
        points.items[i] = (fv_keypoint){noise[i], noise[COUNT + i]};
    fv_matches matches = {bench_allocate(b, 2 * sizeof(fv_match) * COUNT), 2 * COUNT};
    int32_t *distances = bench_create_output_array(b, FV_S32, 2 * COUNT);
    BENCH_RUN(b, radius ? fv_match_nearby(b->fv, &queries, &points, &candidates, &points, &matches,
                                          radius, fv_nearest_defaults())
                        : fv_match_nearest(b->fv, &queries, &candidates, NULL, &matches,
                                           fv_nearest_defaults()));
    for (int i = 0; i < matches.count; i++)
        distances[i] = matches.items[i].distance;
}

static void run_lanczos(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels),
             dst = bench_create_output_scaled(b, 1067, 600, channels);
    BENCH_RUN(b, fv_resize(b->fv, &src, &dst, FV_LANCZOS));
}

static void run_nearest_floor(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels),
             dst = bench_create_output_scaled(b, 1067, 600, channels);
    BENCH_RUN(b, fv_resize(b->fv, &src, &dst, FV_NEAREST_FLOOR));
}

static void run_signed_resize(bench *b, int interpolation)
{
    fv_image src = bench_get_gx(b),
             dst = bench_create_output_sized(b, (b->width * 5 + 5) / 6, (b->height * 5 + 5) / 6,
                                             FV_S16, 1);
    BENCH_RUN(b, fv_resize(b->fv, &src, &dst, (fv_interpolation)interpolation));
}

const bench_case bench_forms_cases[] = {
    {"lanczos_gray", run_lanczos, 1},
    {"lanczos_rgb", run_lanczos, 3},
    {"floor_nearest_gray", run_nearest_floor, 1},
    {"floor_nearest_rgb", run_nearest_floor, 3},
    {"signed_bilinear", run_signed_resize, FV_BILINEAR},
    {"signed_bicubic", run_signed_resize, FV_BICUBIC},
    {"add_weighted_rgb", run_add_weighted, 150},
    {"weighted_q13_rgb", run_add_weighted, 130},
    {"divide_u8", run_divide, FV_U8},
    {"divide_u16", run_divide, FV_U16},
    {"divide_f32", run_divide, FV_F32},
    {"absolute_s16_u8", run_convert_absolute, 4},
    {"stretch_u16_u8", run_normalize, FV_U16},
    {"palette_gray", run_lookup_channels, 1},
    {"palette_rgb", run_lookup_channels, 3},
    {"rounded_quantize", run_quantize_rounded, FV_TIES_TO_EVEN},
    {"float_convolve_5", run_convolve_float, FV_F32},
    {"float_taps_5_u8", run_convolve_float, FV_U8},
    {"float_separable_5", run_separable_float, FV_F32},
    {"scaled_sobel_u8", run_scaled_sobel, FV_U8},
    {"scaled_sobel_f32", run_scaled_sobel, FV_F32},
    {"scaled_laplacian_f32", run_scaled_laplacian, FV_F32},
    {"oblong_gaussian", run_gaussian_xy, 9},
    {"top_hat", run_top_hat, 2},
    {"joint_histogram", run_joint_histogram, false},
    {"back_project", run_joint_histogram, true},
    {"thermal_clahe", run_thermal_clahe, 8},
    {"nearest_2_match", run_nearest_matches, 0},
    {"nearby_match", run_nearest_matches, 15},
    {0},
};
