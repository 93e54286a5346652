/* Cases of remap, warps and prepared maps. */
#include "../cases.h"

static void run_remap(bench *b, int channels, fv_interpolation interpolation)
{
    fv_image src = bench_get_image(b, channels), dst = bench_create_output(b, FV_U8, channels);
    fv_image map_x = bench_get_map_x(b), map_y = bench_get_map_y(b);
    BENCH_RUN(b, fv_remap(b->fv, &src, &dst, &map_x, &map_y, interpolation, fv_border_constant(0)));
}

static void run_remap_nearest(bench *b, int channels)
{
    run_remap(b, channels, FV_NEAREST);
}

static void run_remap_bilinear(bench *b, int channels)
{
    run_remap(b, channels, FV_BILINEAR);
}

static void run_warp_affine(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels), dst = bench_create_output(b, FV_U8, channels);
    BENCH_RUN(b,
              fv_warp_affine(b->fv, &src, &dst, bench_affine, FV_BILINEAR, fv_border_constant(0)));
}

static void run_warp_perspective(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels), dst = bench_create_output(b, FV_U8, channels);
    BENCH_RUN(b, fv_warp_perspective(b->fv, &src, &dst, bench_perspective, FV_BILINEAR,
                                     fv_border_constant(0)));
}

static void run_remap_prepared(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels), dst = bench_create_output(b, FV_U8, channels);
    fv_image map_x = bench_get_map_x(b), map_y = bench_get_map_y(b);
    fv_map *map =
        bench_create_map(b, fv_map_from_images(&map_x, &map_y), &src, fv_border_constant(0));
    BENCH_RUN(b, fv_remap_prepared(b->fv, &src, &dst, map));
}

/* ---- Other position fields, types and borders ---- */

/* A case's argument is one of each of these, added together. */
enum {
    LENS,
    ROTATE_45,
    ROTATE_90,
    SHRINK,
    ENLARGE,
    OUTSIDE,
    STEEP,
    FISHEYE,
    RANDOM,
    FIELD_MASK = 15
};
enum { GRAY = 0, TWO_CHANNELS = 16, RGB = 32, RGBA = 48, CHANNEL_MASK = 48 };
enum { U16 = 64, F32 = 128, PREPARED = 256, WARPED = 512, REFLECTED = 1024, NEAREST = 2048 };

static void get_matrix(const bench *b, int field, double matrix[9])
{
    double degrees = field == ROTATE_45 ? 45 : field == ROTATE_90 ? 90 : 0;
    double scale = field == SHRINK ? 0.5 : field == ENLARGE ? 2 : 1;
    fv_affine_from_rotation(b->width / 2.0, b->height / 2.0, degrees, scale, matrix);
    fv_perspective_from_affine(matrix, matrix);
    if (field == SHRINK) /* the output is only the top left quarter */
        matrix[2] = matrix[5] = 0.3;
    if (field == OUTSIDE)
        matrix[2] = b->width * 0.8 + 0.3;
    if (field == STEEP)
        matrix[6] = 0.003;
}

static fv_calibration get_calibration(const bench *b, fv_lens lens)
{
    double focal = b->width * 0.4;
    return (fv_calibration){lens,
                            {focal, 0, b->width / 2.0, 0, focal, b->height / 2.0, 0, 0, 1},
                            {-0.05, 0.01, -0.002, 0.0003}};
}

static fv_image create_map(bench *b, int field)
{
    fv_image map = bench_create_image(b, b->width, b->height, FV_F32, 2);
    fv_image map_x = bench_get_map_x(b), map_y = bench_get_map_y(b);
    fv_calibration calibration = get_calibration(b, FV_FISHEYE);
    double matrix[9];
    get_matrix(b, field, matrix);
    fv_map_source source = field == LENS ? fv_map_from_images(&map_x, &map_y)
                           : field == FISHEYE
                               ? fv_map_from_calibration(&calibration, b->width, b->height)
                               : fv_map_from_matrix(matrix, b->width, b->height);
    bench_check(b, fv_map_fill(b->fv, &source, &map, NULL));
    const uint8_t *noise = bench_create_noise(b, (size_t)4 * b->width * b->height, 1);
    for (int y = 0; field == RANDOM && y < b->height; y++)
        for (int x = 0; x < 2 * b->width; x++, noise += 2)
            ((float *)fv_image_row(&map, y))[x] =
                (float)(noise[0] << 8 | noise[1]) / 65536 * (float)(x % 2 ? b->height : b->width);
    return map;
}

static void run_sampler_case(bench *b, int options)
{
    int channels = 1 + (options & CHANNEL_MASK) / TWO_CHANNELS;
    fv_type type = options & U16 ? FV_U16 : options & F32 ? FV_F32 : FV_U8;
    int divisor = (options & FIELD_MASK) == SHRINK ? 2 : 1;
    fv_image dst = bench_create_output_sized(b, (b->width + divisor - 1) / divisor,
                                             (b->height + divisor - 1) / divisor, type, channels);
    fv_image image = bench_get_image(b, channels);
    fv_image src = bench_create_output_copy(b, &image, type);
    fv_border border = fv_border_of(options & REFLECTED ? FV_BORDER_REFLECT : FV_BORDER_CONSTANT);
    fv_interpolation interpolation = options & NEAREST ? FV_NEAREST : FV_BILINEAR;
    if (options & WARPED) {
        double matrix[9];
        get_matrix(b, options & FIELD_MASK, matrix);
        BENCH_RUN(b, fv_warp_perspective(b->fv, &src, &dst, matrix, interpolation, border));
        return;
    }
    fv_image full_map = create_map(b, options & FIELD_MASK),
             positions = fv_crop(&full_map, 0, 0, dst.width, dst.height);
    if (options & PREPARED) {
        fv_map *map = bench_create_map(b, fv_map_from_images(&positions, NULL), &src, border);
        BENCH_RUN(b, fv_remap_prepared(b->fv, &src, &dst, map));
    } else {
        BENCH_RUN(b, fv_remap(b->fv, &src, &dst, &positions, NULL, interpolation, border));
    }
}

/* From F32 maps, or from a calibration with this fv_lens. */
static void run_prepare_map(bench *b, int lens)
{
    fv_image src = bench_get_gray(b), map_x = bench_get_map_x(b), map_y = bench_get_map_y(b);
    fv_calibration calibration = get_calibration(b, (fv_lens)lens);
    while (bench_next_iteration(b)) {
        fv_map_source source = lens ? fv_map_from_calibration(&calibration, b->width, b->height)
                                    : fv_map_from_images(&map_x, &map_y);
        fv_map *map = NULL;
        bench_check(b,
                    fv_map_prepare(b->fv, &source, &src, FV_BILINEAR, fv_border_constant(0), &map));
        fv_map_destroy(map);
    }
}

const bench_case bench_warp_cases[] = {
    {"remap_nearest_gray", run_remap_nearest, 1},
    {"remap_nearest_rgb", run_remap_nearest, 3},
    {"remap_bilinear_gray", run_remap_bilinear, 1},
    {"remap_bilinear_rgb", run_remap_bilinear, 3},
    {"remap_prepared_gray", run_remap_prepared, 1},
    {"remap_prepared_rgb", run_remap_prepared, 3},
    {"warp_affine_gray", run_warp_affine, 1},
    {"warp_affine_rgb", run_warp_affine, 3},
    {"warp_perspective_gray", run_warp_perspective, 1},
    {"warp_perspective_rgb", run_warp_perspective, 3},
    {"sample_rotate_45", run_sampler_case, ROTATE_45},
    {"sample_rotate_90", run_sampler_case, ROTATE_90},
    {"sample_shrink", run_sampler_case, SHRINK},
    {"sample_enlarge", run_sampler_case, ENLARGE},
    {"sample_fisheye", run_sampler_case, FISHEYE},
    {"sample_random", run_sampler_case, RANDOM},
    {"sample_outside", run_sampler_case, OUTSIDE},
    {"sample_outside_reflected", run_sampler_case, OUTSIDE + REFLECTED},
    {"sample_outside_reflected_rgb", run_sampler_case, OUTSIDE + REFLECTED + RGB},
    {"sample_lens_two", run_sampler_case, LENS + TWO_CHANNELS},
    {"sample_lens_rgba", run_sampler_case, LENS + RGBA},
    {"sample_lens_u16", run_sampler_case, LENS + U16},
    {"sample_lens_u16_rgb", run_sampler_case, LENS + U16 + RGB},
    {"sample_lens_f32", run_sampler_case, LENS + F32},
    {"sample_nearest_u16", run_sampler_case, NEAREST + U16},
    {"sample_nearest_random", run_sampler_case, NEAREST + RANDOM},
    {"sample_warped_rotate_45", run_sampler_case, WARPED + ROTATE_45},
    {"sample_warped_rotate_90", run_sampler_case, WARPED + ROTATE_90},
    {"sample_warped_shrink", run_sampler_case, WARPED + SHRINK},
    {"sample_warped_enlarge", run_sampler_case, WARPED + ENLARGE},
    {"sample_warped_steep", run_sampler_case, WARPED + STEEP},
    {"sample_prepared_rotate_45", run_sampler_case, PREPARED + ROTATE_45},
    {"sample_prepared_fisheye", run_sampler_case, PREPARED + FISHEYE},
    {"sample_prepared_random", run_sampler_case, PREPARED + RANDOM},
    {"sample_prepared_outside", run_sampler_case, PREPARED + OUTSIDE},
    {"sample_prepared_outside_reflected", run_sampler_case, PREPARED + OUTSIDE + REFLECTED},
    {"sample_prepared_two", run_sampler_case, PREPARED + TWO_CHANNELS},
    {"sample_prepared_rgba", run_sampler_case, PREPARED + RGBA},
    {"sample_prepared_u16", run_sampler_case, PREPARED + U16},
    {"prepare_images", run_prepare_map, 0},
    {"prepare_pinhole", run_prepare_map, FV_PINHOLE},
    {"prepare_fisheye", run_prepare_map, FV_FISHEYE},
    {0},
};
