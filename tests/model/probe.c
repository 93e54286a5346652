/* Mock peers, which expose the benchmark's inputs and its comparison to the tests. */
#include <stdio.h>

#include "bench/peer.h"
#include "cli/io/io.h"

static void save_image(const char *name, fv_image image)
{
    char path[32];
    io_error error;
    snprintf(path, sizeof path, "%s.npy", name);
    if (!io_write_image(path, &image, &error))
        bench_fail("%s", error.message);
}

static void save_inputs(bench *b, int)
{
    save_image("rgb", bench_get_rgb(b));
    save_image("gray", bench_get_gray(b));
    save_image("next", bench_get_next(b));
    save_image("gx", bench_get_gx(b));
    save_image("gy", bench_get_gy(b));
    save_image("map_x", bench_get_map_x(b));
    save_image("map_y", bench_get_map_y(b));
    save_image("binary", bench_get_binary(b));
    save_image("bayer", bench_get_bayer(b));
    save_image("rgba", bench_get_image(b, 4));
    save_image("yuyv", bench_get_frame(b, FV_YUYV).planes[0]);
    save_image("y", bench_get_frame(b, FV_NV12).planes[0]);
    save_image("uv", bench_get_frame(b, FV_NV12).planes[1]);
    save_image("u", bench_get_frame(b, FV_I420).planes[1]);
    save_image("v", bench_get_frame(b, FV_I420).planes[2]);
    BENCH_RUN(b, FV_OK);
}

/* Flips bits of the copy's last pixel. */
static void run_copy(bench *b, int xor_mask)
{
    fv_image gray = bench_get_gray(b), dst = bench_create_output_copy(b, &gray, FV_U8);
    while (bench_next_iteration(b))
        ((uint8_t *)fv_image_row(&dst, dst.height - 1))[dst.width - 1] ^= xor_mask;
}

static void run_rejected_call(bench *b, int threads)
{
    BENCH_RUN(b, fv_use_threads(b->fv, threads));
}

static const bench_peer probes[] = {
    {{"inputs/save", save_inputs, 0}, {0, 0}},
    {{"call/rejected", run_rejected_call, -1}, {0, 0}},
    {{"memcpy_gray/same", run_copy, 0}, {0, 0}},
    {{"memcpy_gray/close", run_copy, 1}, {1, 0}},
    {{"memcpy_gray/outlier", run_copy, 2}, {1, 0.01}},
    {{"memcpy_gray/wrong", run_copy, 2}, {1, 0}},
    {{"memcpy_rgb/other_shape", run_copy, 0}, {0, 0}},
    {{0}, {0, 0}},
};

const bench_peer *const bench_peer_tables[] = {probes, NULL};
