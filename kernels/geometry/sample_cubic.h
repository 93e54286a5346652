/* The parts of the NEON bicubic sampler. */
#pragma once

#include "kernels/neon.h"
#include "reference/geometry/sample_cubic.h"

/* Pixels `first` to `end` of a batch, whose 4×4 taps are in one image: the source, or patches in
 * the scratch. Both are multiples of FVI_BLOCK. At least 8 bytes of each row of taps can be loaded.
 */
typedef struct {
    const uint8_t *base;
    ptrdiff_t stride_bytes;
    const int32_t *offsets; /* in bytes from `base`, of each pixel's top left tap */
    const fvi_fractions *fractions;
    const uint8_t *fine_x, *fine_y;
    size_t first, end;
} fvi_cubic_run;

void fvi_blend_cubic_u8(const fvi_cubic_run *run, int channels, uint8_t *dst);

/* Copies the taps of one block to the scratch, with the border applied. Pixel i's are at 4·i times
 * the returned stride in bytes. */
size_t fvi_stage_cubic_patches(const fvi_sample_job *job, fvi_positions positions);
