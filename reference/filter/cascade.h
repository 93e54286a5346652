/* Stencil kernels of exact filters from U8 whose taps are repeated sums of neighbours, and at most
 * one difference: binomial blurs to U8, and Sobel gradients to S16 for size 5 and S32 for size 7.
 *
 * They are optional fast paths, and the weighted sums are their reference. The parameter is a
 * size_t: the channel count. The state has a uint32_t for each of size − 1 stages of each element.
 */
#pragma once

#include "reference/kernel.h"

FVI_DECLARE_KERNEL(fvi_binomial_7_u8, neon);
FVI_DECLARE_KERNEL(fvi_binomial_9_u8, neon);
FVI_DECLARE_KERNEL(fvi_sobel_5_x, neon);
FVI_DECLARE_KERNEL(fvi_sobel_5_y, neon);
FVI_DECLARE_KERNEL(fvi_sobel_7_x, neon);
FVI_DECLARE_KERNEL(fvi_sobel_7_y, neon);
