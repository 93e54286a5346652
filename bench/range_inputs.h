/* Inputs of the range_* cases, which vary the parameters and content of the heavy operations, and
 * of their peers. They take a region of the image, so that they are quick to trace: compare their
 * cycles with their peers', not with other cases'. */
#ifndef FOVEA_BENCH_RANGE_INPUTS_H
#define FOVEA_BENCH_RANGE_INPUTS_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { BENCH_REGION_WIDTH = 640, BENCH_STRIP_ROWS = 32, BENCH_REGION_ROWS = 120 };

/* A case's argument holds two parameters below 1000, and whether the input is noise. */
#define BENCH_RANGE(first, second, is_noise) (((is_noise) * 1000 + (first)) * 1000 + (second))

typedef struct bench_range {
    int first, second;
    bool is_noise;
} bench_range;

bench_range bench_decode_range(int argument);

/* The central BENCH_REGION_WIDTH × `row_count` pixels of `image`, or all of a smaller one. With
 * `is_noise`, random bytes of that shape. */
fv_image bench_get_region(bench *b, fv_image image, int row_count, bool is_noise);

/* The block of gray at (600, 300) of 1280x720, and in proportion for any other size. */
fv_image bench_crop_template(bench *b, int side);

/* Gray sampled at (x + 8 + y/16, y). */
fv_image bench_create_right_image(bench *b);

/* A region of gray or RGB; for 0 `channels`, of U16 depth that is 16 times gray. */
fv_image bench_create_bilateral_input(bench *b, int channels, bool is_noise);

/* A region of Canny(50, 150), or one in which an eighth of the pixels are set at random. */
fv_image bench_create_edge_region(bench *b, bool is_noise);

/* S16: a region of the block matcher's disparities, or random ones from 0 to 63/16. */
fv_image bench_create_disparity_region(bench *b, bool is_noise);

/* Frame `index` of a sequence: gray four times and then next, or independent noise. */
fv_image bench_create_sequence_frame(bench *b, int index, bool is_noise);

#ifdef __cplusplus
}
#endif

#endif
