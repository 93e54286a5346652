/** @file
 * Conversion among U8, S8, U16, S16, S32, F16 and F32.
 *
 * The arithmetic is single precision, so an S32 beyond ±2²⁴ keeps 24 bits unless it is only copied.
 * Integer results round to nearest, ties up, and saturate; NaN gives 0. F16 rounds to
 * nearest even, and overflows to infinity. Works in place between types of one size.
 */
#ifndef FOVEA_CONVERT_H
#define FOVEA_CONVERT_H

#include "core.h"

/** dst = src · scale + offset, in the type of `dst`, which an empty output must state too. */
FV_API fv_status fv_convert(fv_context *fv, const fv_image *src, fv_image *dst, double scale,
                            double offset);

/** Copies an image of any type. */
FV_API fv_status fv_copy(fv_context *fv, const fv_image *src, fv_image *dst);

/** Sets every pixel of an image of any type to `value`, which has one number for each channel.
 * They are rounded, and must be within the type's range. */
FV_API fv_status fv_fill(fv_context *fv, fv_image *dst, const double *value);

#endif
