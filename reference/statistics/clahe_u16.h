/* A point kernel that blends quads of U16: what the upper left, upper right, lower left and lower
 * right tiles map a pixel to. Input 1 has the right tiles' weights as floats, and the parameter is
 * the lower tiles' weight, a float.
 *
 * Each of the three interpolations is start + (end − start)·weight, in floats, which represent U16
 * values and their differences exactly. */
#pragma once

#include "reference/kernel.h"

FVI_DECLARE_KERNEL(fvi_clahe_blend_u16, neon, scalar);
