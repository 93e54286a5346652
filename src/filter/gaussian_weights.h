/* The taps of a Gaussian, and their conversion to the weights of each kernel. */
#pragma once

#include "reference/filter/gaussian.h"

/* taps[k] is the weight at distance k from the centre; taps[0] + 2·Σ taps[k] = 1. */
void fvi_make_gaussian_taps(float *taps, int radius, double sigma);

/* Sets the weights of fvi_gaussian_7_u8. Returns false if none meet the bound. */
bool fvi_quantize_size_7(fvi_gaussian_params *params, const float *taps);

/* Sets tails[k] to the sum of taps[k] to taps[radius]. */
void fvi_sum_tails(fvi_gaussian_params *params, const float *taps);

/* Sets the weights of fvi_gaussian_u8, for radii of at least 1. Returns the vertical gain. */
double fvi_quantize_separable(fvi_separable_gaussian_params *params, const float *taps_x,
                              const float *taps_y);
