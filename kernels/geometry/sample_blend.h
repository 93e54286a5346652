/* The blends of the taps path. */
#pragma once

#include "reference/geometry/sample.h"

/* Blends the scratch's taps. `is_paired` is for one channel of U16 or F32: rows 0 and 2 then hold
 * left and right taps in turn. */
void fvi_blend_staged(const fvi_sample_job *job, bool is_paired, fvi_positions positions,
                      size_t count, uint8_t *dst);

/* Bilinear F32 of three or four channels, from the offsets of interior pixels. */
void fvi_blend_wide(const fvi_sampler *sampler, fvi_positions positions, const int32_t *offsets,
                    size_t count, uint8_t *dst);

/* The same for F32 with two channels. */
void fvi_blend_float_pairs(const fvi_sampler *sampler, fvi_positions positions,
                           const int32_t *offsets, size_t count, uint8_t *restrict dst);
