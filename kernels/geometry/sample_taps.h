/* The taps path of the sampler. */
#pragma once

#include "reference/geometry/sample.h"

/* Copies the pixels at `offsets` from `base`, all interior. */
void fvi_gather_pixels(const uint8_t *base, size_t pixel_bytes, const int32_t *offsets,
                       size_t count, uint8_t *dst);

#define FVI_OUTSIDE_OFFSET INT32_MIN

/* Copies the pixel at each of `offsets` from `base`, or `constant` for FVI_OUTSIDE_OFFSET. */
__attribute__((nonnull, noinline)) void
fvi_copy_pixels_or_constant(const uint8_t *base, const uint8_t *constant, size_t pixel_bytes,
                            const int32_t *offsets, size_t count, uint8_t *dst);

/* Bilinear U16 or F32 at interior `positions`, whose top left taps are at `offsets`. */
void fvi_sample_taps(const fvi_sample_job *job, fvi_positions positions, const int32_t *offsets,
                     size_t count, uint8_t *dst);

/* Writes the border's constant to `count` pixels, a multiple of FVI_STRIP. */
void fvi_sample_constant(const fvi_sampler *sampler, size_t count, uint8_t *dst);
