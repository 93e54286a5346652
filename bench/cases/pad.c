/* Cases of padding. */
#include "../cases.h"

enum { MARGIN = 19 };

static void run_pad(bench *b, int channels, int mode)
{
    fv_image src = bench_get_image(b, channels);
    fv_image dst = bench_create_output_sized(b, b->width + 2 * MARGIN, b->height + 2 * MARGIN,
                                             FV_U8, channels);
    fv_padding padding = {MARGIN, MARGIN, MARGIN, MARGIN};
    BENCH_RUN(b, fv_pad(b->fv, &src, &dst, padding, fv_border_of((fv_border_mode)mode)));
}

static void run_pad_gray(bench *b, int mode)
{
    run_pad(b, 1, mode);
}

static void run_pad_rgb(bench *b, int mode)
{
    run_pad(b, 3, mode);
}

/* As many planes as hold the image's pixels: 256 for 1280x720. */
static void run_pad_tensor(bench *b, int mode)
{
    int planes = (int)(((int64_t)b->width * b->height + 3599) / 3600);
    const int margins[] = {0, 1, 1};
    fv_tensor src = bench_create_tensor(b, 3, (const int[]){planes, 60, 60});
    fv_tensor dst = bench_create_output_tensor(b, FV_F32, 3, (const int[]){planes, 62, 62});
    BENCH_RUN(
        b, fv_pad_tensor(b->fv, &src, &dst, margins, margins, fv_border_of((fv_border_mode)mode)));
}

const bench_case bench_pad_cases[] = {
    {"pad_constant_gray", run_pad_gray, FV_BORDER_CONSTANT},
    {"pad_reflect_gray", run_pad_gray, FV_BORDER_REFLECT},
    {"pad_constant_rgb", run_pad_rgb, FV_BORDER_CONSTANT},
    {"pad_reflect_rgb", run_pad_rgb, FV_BORDER_REFLECT},
    {"pad_tensor_constant", run_pad_tensor, FV_BORDER_CONSTANT},
    {"pad_tensor_reflect", run_pad_tensor, FV_BORDER_REFLECT},
    {0},
};
