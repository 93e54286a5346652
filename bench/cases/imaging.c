/* Cases of the raw pipeline, colour correction, overlays and bicubic resampling. */
#include "../cases.h"

#include <string.h>

/* U16 samples of `offset` + `gain` times those of `src`. */
static fv_image create_u16_image(bench *b, const fv_image *src, double gain, double offset)
{
    fv_image dst = bench_create_image(b, src->width, src->height, FV_U16, src->channels);
    bench_check(b, fv_convert(b->fv, src, &dst, gain, offset));
    return dst;
}

static void run_raw(bench *b, int method)
{
    fv_image bayer = bench_get_bayer(b), src = create_u16_image(b, &bayer, 3.75, 64),
             dst = bench_create_output(b, FV_U8, 3);
    fv_raw_options options = {
        FV_RGGB, 10, .black = {64, 64, 64, 64}, .gains = {1, 1, 1}, .method = method, .gamma = 2.2};
    memcpy(options.matrix, bench_color_matrix, sizeof bench_color_matrix);
    BENCH_RUN(b, fv_develop_raw(b->fv, &src, &dst, NULL, FV_RGB, options));
}

static void run_color_matrix(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels), dst = bench_create_output(b, FV_U8, channels);
    BENCH_RUN(b, fv_apply_color_matrix(b->fv, &src, &dst, bench_color_matrix, NULL));
}

static void run_hsv_to_rgb(bench *b, int format)
{
    fv_image rgb = bench_get_rgb(b), hsv = bench_create_image(b, b->width, b->height, FV_U8, 3),
             dst = bench_create_output(b, FV_U8, 3);
    bench_check(b, fv_rgb_to_hsv(b->fv, &rgb, &hsv, format));
    BENCH_RUN(b, fv_hsv_to_rgb(b->fv, &hsv, &dst, format));
}

static void run_overlay(bench *b, int format)
{
    fv_image rgba = bench_get_image(b, 4), planes[4],
             pixels = bench_create_image(b, b->width, b->height, FV_U8, 4);
    for (int c = 0; c < 3; c++)
        planes[c] = bench_get_next(b);
    planes[3] = bench_get_gray(b);
    bench_check(b, fv_merge_channels(b->fv, planes, 4, &pixels));
    bench_check(b, fv_premultiply_alpha(b->fv, &pixels, &pixels));
    fv_frame overlay = fv_image_frame(&pixels, FV_BGRA),
             background = fv_image_frame(&rgba, FV_RGBX),
             dst = bench_create_output_frame(b, format);
    bench_check(b, fv_convert_frame(b->fv, &background, &dst));
    BENCH_RUN(b, fv_composite_overlay(b->fv, &overlay, &dst, 0, 0, FV_PREMULTIPLIED_ALPHA));
}

static void run_conversion(bench *b, int format_pair)
{
    fv_frame src = bench_create_input_frame(b, BENCH_SRC_FORMAT(format_pair)),
             dst = bench_create_output_frame(b, BENCH_DST_FORMAT(format_pair));
    BENCH_RUN(b, fv_convert_frame(b->fv, &src, &dst));
}

static void run_cubic_resize(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels),
             dst = bench_create_output_scaled(b, 1920, 1080, channels);
    BENCH_RUN(b, fv_resize(b->fv, &src, &dst, FV_BICUBIC));
}

static void run_antialiased_resize(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels),
             dst = bench_create_output_scaled(b, 416, 234, channels);
    BENCH_RUN(b, fv_resize_with_options(b->fv, &src, &dst,
                                        (fv_resize_options){FV_BILINEAR, .antialias = true}));
}

static void run_cubic_warp(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels), dst = bench_create_output(b, FV_U8, channels);
    BENCH_RUN(b,
              fv_warp_affine(b->fv, &src, &dst, bench_affine, FV_BICUBIC, fv_border_constant(0)));
}

const bench_case bench_imaging_cases[] = {
    {"job_raw", run_raw, FV_DEMOSAIC_BILINEAR},
    {"raw_edge_aware", run_raw, FV_DEMOSAIC_EDGE_AWARE},
    {"color_matrix_rgb", run_color_matrix, 3},
    {"hsv_to_rgb", run_hsv_to_rgb, FV_RGB},
    {"alpha_blend_bgra", run_overlay, FV_BGRA},
    {"alpha_blend_nv12", run_overlay, FV_NV12},
    {"i422_to_bgra", run_conversion, BENCH_FORMAT_PAIR(FV_I422, FV_BGRA)},
    {"i422_to_rgb", run_conversion, BENCH_FORMAT_PAIR(FV_I422, FV_RGB)},
    {"i422_to_argb", run_conversion, BENCH_FORMAT_PAIR(FV_I422, FV_ARGB)},
    {"i422_to_rgb565", run_conversion, BENCH_FORMAT_PAIR(FV_I422, FV_RGB565)},
    {"i422_to_i420", run_conversion, BENCH_FORMAT_PAIR(FV_I422, FV_I420)},
    {"i422_to_nv21", run_conversion, BENCH_FORMAT_PAIR(FV_I422, FV_NV21)},
    {"i422_to_i444", run_conversion, BENCH_FORMAT_PAIR(FV_I422, FV_I444)},
    {"i422_to_yuyv", run_conversion, BENCH_FORMAT_PAIR(FV_I422, FV_YUYV)},
    {"i422_to_uyvy", run_conversion, BENCH_FORMAT_PAIR(FV_I422, FV_UYVY)},
    {"i420_to_i422", run_conversion, BENCH_FORMAT_PAIR(FV_I420, FV_I422)},
    {"bgra_to_i422", run_conversion, BENCH_FORMAT_PAIR(FV_BGRA, FV_I422)},
    {"yuyv_to_i422", run_conversion, BENCH_FORMAT_PAIR(FV_YUYV, FV_I422)},
    {"uyvy_to_i422", run_conversion, BENCH_FORMAT_PAIR(FV_UYVY, FV_I422)},
    {"nv12_to_nv24", run_conversion, BENCH_FORMAT_PAIR(FV_NV12, FV_NV24)},
    {"nv16_to_nv24", run_conversion, BENCH_FORMAT_PAIR(FV_NV16, FV_NV24)},
    {"p010_to_bgra", run_conversion, BENCH_FORMAT_PAIR(FV_P010, FV_BGRA)},
    {"rgb565_to_bgra", run_conversion, BENCH_FORMAT_PAIR(FV_RGB565, FV_BGRA)},
    {"rgb565_to_i420", run_conversion, BENCH_FORMAT_PAIR(FV_RGB565, FV_I420)},
    {"bgra_to_rgb565", run_conversion, BENCH_FORMAT_PAIR(FV_BGRA, FV_RGB565)},
    {"nv12_to_rgb565", run_conversion, BENCH_FORMAT_PAIR(FV_NV12, FV_RGB565)},
    {"i420_to_rgb565", run_conversion, BENCH_FORMAT_PAIR(FV_I420, FV_RGB565)},
    {"argb_to_bgra", run_conversion, BENCH_FORMAT_PAIR(FV_ARGB, FV_BGRA)},
    {"argb_to_i420", run_conversion, BENCH_FORMAT_PAIR(FV_ARGB, FV_I420)},
    {"i420_to_argb", run_conversion, BENCH_FORMAT_PAIR(FV_I420, FV_ARGB)},
    {"rgb_to_abgr", run_conversion, BENCH_FORMAT_PAIR(FV_RGB, FV_ABGR)},
    {"abgr_to_gray", run_conversion, BENCH_FORMAT_PAIR(FV_ABGR, FV_GRAY)},
    {"y10_to_gray", run_conversion, BENCH_FORMAT_PAIR(FV_Y10, FV_GRAY)},
    {"gray_to_y10", run_conversion, BENCH_FORMAT_PAIR(FV_GRAY, FV_Y10)},
    {"cubic_resize_gray", run_cubic_resize, 1},
    {"cubic_resize_rgb", run_cubic_resize, 3},
    {"resize_antialiased_rgb", run_antialiased_resize, 3},
    {"cubic_warp_gray", run_cubic_warp, 1},
    {"cubic_warp_rgb", run_cubic_warp, 3},
    {0},
};
