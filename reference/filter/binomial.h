/* Stencil kernels of the blurs with taps 1 2 1 and 1 4 6 4 1, which are exact for integers. The
 * parameter is a size_t: the channel count. The state has size − 1 partial sums for each element
 * of a row, of two bytes for U8 and otherwise four. */
#pragma once

#include "reference/kernel.h"

FVI_DECLARE_KERNEL(fvi_binomial_3_u8, neon_in_order, neon, scalar);
FVI_DECLARE_KERNEL(fvi_binomial_5_u8, neon_in_order, neon, scalar);
FVI_DECLARE_KERNEL(fvi_binomial_3_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_binomial_5_u16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_binomial_3_f32, neon, scalar);
FVI_DECLARE_KERNEL(fvi_binomial_5_f32, neon, scalar);
