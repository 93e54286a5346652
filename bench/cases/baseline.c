/* The C library's copy of the image: on a board, the speed at which memory bounds every case. */
#include <string.h>

#include "../cases.h"

static void run_copy(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels), dst = bench_create_output(b, FV_U8, channels);
    while (bench_next_iteration(b))
        memcpy(dst.data, src.data, (size_t)src.stride_bytes * src.height);
}

const bench_case bench_baseline_cases[] = {
    {"memcpy_gray", run_copy, 1},
    {"memcpy_rgb", run_copy, 3},
    {0},
};
