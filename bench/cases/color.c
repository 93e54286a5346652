/* Cases of the color group. */
#include "../cases.h"

static void run_convert(bench *b, int format_pair)
{
    fv_frame src = bench_get_frame(b, BENCH_SRC_FORMAT(format_pair)),
             dst = bench_create_output_frame(b, BENCH_DST_FORMAT(format_pair));
    BENCH_RUN(b, fv_convert_frame(b->fv, &src, &dst));
}

static void run_hsv(bench *b, int format)
{
    fv_image src = bench_get_rgb(b), dst = bench_create_output(b, FV_U8, 3);
    BENCH_RUN(b, fv_rgb_to_hsv(b->fv, &src, &dst, format));
}

static void run_bayer(bench *b, int order)
{
    fv_image src = bench_get_bayer(b), dst = bench_create_output(b, FV_U8, 3);
    BENCH_RUN(b, fv_demosaic(b->fv, &src, &dst, (fv_mosaic){order}, FV_RGB));
}

static void run_raw10(bench *b, int order)
{
    int groups = (b->width + 3) / 4;
    const uint8_t *bytes = bench_create_noise(b, (size_t)groups * 5 * (size_t)b->height, 1);
    fv_image src = fv_wrap(bytes, 5 * groups, b->height, 0, FV_U8, 1);
    fv_image dst = bench_create_output_sized(b, 4 * groups, b->height, FV_U8, 3);
    const fv_mosaic mosaic = {order, 10, 64, {1.9, 1, 1.6}};
    BENCH_RUN(b, fv_demosaic(b->fv, &src, &dst, mosaic, FV_RGB));
}

const bench_case bench_color_cases[] = {
    {"nv12_to_rgb", run_convert, BENCH_FORMAT_PAIR(FV_NV12, FV_RGB)},
    {"i420_to_bgra", run_convert, BENCH_FORMAT_PAIR(FV_I420, FV_BGRA)},
    {"yuyv_to_rgb", run_convert, BENCH_FORMAT_PAIR(FV_YUYV, FV_RGB)},
    {"yuyv_to_nv12", run_convert, BENCH_FORMAT_PAIR(FV_YUYV, FV_NV12)},
    {"rgb_to_nv12", run_convert, BENCH_FORMAT_PAIR(FV_RGB, FV_NV12)},
    {"rgb_to_gray", run_convert, BENCH_FORMAT_PAIR(FV_RGB, FV_GRAY)},
    {"rgb_to_bgr", run_convert, BENCH_FORMAT_PAIR(FV_RGB, FV_BGR)},
    {"rgb_to_hsv", run_hsv, FV_RGB},
    {"bayer_to_rgb", run_bayer, FV_RGGB},
    {"raw10_to_rgb", run_raw10, FV_RGGB},
    {0},
};
