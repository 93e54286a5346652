/* Cases of the geometry group. */
#include "../cases.h"

/* The argument of a resize: the width that 1280 becomes, the channels and the interpolation. */
#define RESIZE(width, channels, interpolation) ((width) * 100 + (channels) * 10 + (interpolation))

static void run_resize(bench *b, int argument)
{
    int width = argument / 100, channels = argument / 10 % 10;
    fv_image src = bench_get_image(b, channels);
    fv_image dst = bench_create_output_scaled(b, width, width * 9 / 16, channels);
    BENCH_RUN(b, fv_resize(b->fv, &src, &dst, argument % 10));
}

static void run_rotate(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels);
    fv_image dst = bench_create_output_sized(b, b->height, b->width, FV_U8, channels);
    BENCH_RUN(b, fv_rotate(b->fv, &src, &dst, 90));
}

static void run_mirror(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels), dst = bench_create_output(b, FV_U8, channels);
    BENCH_RUN(b, fv_flip(b->fv, &src, &dst, FV_FLIP_HORIZONTAL));
}

static void run_pyramid_down(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels);
    fv_image dst =
        bench_create_output_sized(b, (b->width + 1) / 2, (b->height + 1) / 2, FV_U8, channels);
    BENCH_RUN(b, fv_pyramid_down(b->fv, &src, &dst, BENCH_REPLICATE));
}

const bench_case bench_geometry_cases[] = {
    {"resize_to_1067_gray", run_resize, RESIZE(1067, 1, FV_BILINEAR)},
    {"resize_to_1067_rgb", run_resize, RESIZE(1067, 3, FV_BILINEAR)},
    {"resize_to_416_gray", run_resize, RESIZE(416, 1, FV_BILINEAR)},
    {"resize_to_416_rgb", run_resize, RESIZE(416, 3, FV_BILINEAR)},
    {"resize_to_1920_gray", run_resize, RESIZE(1920, 1, FV_BILINEAR)},
    {"resize_to_1920_rgb", run_resize, RESIZE(1920, 3, FV_BILINEAR)},
    {"resize_area_gray", run_resize, RESIZE(416, 1, FV_AREA)},
    {"resize_area_rgb", run_resize, RESIZE(416, 3, FV_AREA)},
    {"resize_half_gray", run_resize, RESIZE(640, 1, FV_BILINEAR)},
    {"resize_half_rgb", run_resize, RESIZE(640, 3, FV_BILINEAR)},
    {"resize_nearest_rgb", run_resize, RESIZE(416, 3, FV_NEAREST)},
    {"rotate_90_gray", run_rotate, 1},
    {"rotate_90_rgb", run_rotate, 3},
    {"mirror_rgb", run_mirror, 3},
    {"pyramid_down", run_pyramid_down, 1},
    {0},
};
