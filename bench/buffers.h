/* Allocation of images and frames, for the harness. */
#ifndef FOVEA_BENCH_BUFFERS_H
#define FOVEA_BENCH_BUFFERS_H

#include "state.h"

/* An image whose `data` is for free(), with at least `pad_bytes` after each row. */
fv_image bench_allocate_image(int width, int height, fv_type type, int channels, int pad_bytes);

/* The planes of a frame of the image's size, each made by `create_plane`. */
fv_frame bench_make_frame(bench *b, fv_format format,
                          fv_image (*create_plane)(bench *b, int width, int height, fv_type,
                                                   int channels));

/* The product of `shape`. Ends the program if it overflows. */
int bench_count_elements(int rank, const int *shape);

#endif
