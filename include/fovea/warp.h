/** @file
 * Remap, affine and perspective warps, and their matrices.
 *
 * Pixel (x, y) has its centre at those integer coordinates. Maps and matrices convert coordinates
 * of the destination to coordinates of the source. Matrices are row-major.
 */
#ifndef FOVEA_WARP_H
#define FOVEA_WARP_H

#include "core.h"

/** dst(x, y) = src(map_x(x, y), map_y(x, y)).
 *
 * #FV_NEAREST takes the pixel at ⌊position + ½⌋. #FV_BILINEAR blends the four pixels around the
 * position, and each that lies outside takes its border value. It rounds the position to 2⁻⁸ for
 * U8, whose result is within 1 of the exact one, and to 2⁻¹⁶ for U16 and F32. #FV_BICUBIC blends
 * sixteen, at a position rounded to 2⁻¹⁶: U8 within 1, and the others in single precision. An
 * integer position copies its pixel exactly. A coordinate that is NaN gives the border's constant
 * in every mode; others are first clamped to ±2²⁰. Not in place.
 *
 * @param fv The context.
 * @param src U8, U16 or F32, with 1 to 4 channels.
 * @param dst The size of the maps, with the type and channels of `src`.
 * @param map_x F32: one channel, or x and y interleaved in two.
 * @param map_y F32, the size of `map_x`; null if that has two channels.
 * @param interpolation #FV_NEAREST, #FV_BILINEAR or #FV_BICUBIC.
 * @param border Any mode.
 */
FV_API fv_status fv_remap(fv_context *fv, const fv_image *src, fv_image *dst, const fv_image *map_x,
                          const fv_image *map_y, fv_interpolation interpolation, fv_border border);

/** As fv_remap(), with OpenCV's fixed-point maps. `pixels` is S16 with two channels (16SC2).
 * `fractions` is U16 (16UC1) and holds 32·y + x in 32nds of a pixel, or is null. */
FV_API fv_status fv_remap_fixed(fv_context *fv, const fv_image *src, fv_image *dst,
                                const fv_image *pixels, const fv_image *fractions,
                                fv_interpolation interpolation, fv_border border);

/** As fv_remap(), at (m₀x + m₁y + m₂, m₃x + m₄y + m₅): OpenCV's `WARP_INVERSE_MAP`.
 *
 * Positions are within 1/256 pixel for every type and size, so nearest sampling may go either way
 * that close to a tie. `dst` has any size; an empty one takes that of `src`. The matrix must be
 * finite, and a pipeline can rebind it with fv_pipeline_bind_value(). Not in place. */
FV_API fv_status fv_warp_affine(fv_context *fv, const fv_image *src, fv_image *dst,
                                const double matrix[6], fv_interpolation interpolation,
                                fv_border border);

/** As fv_warp_affine(), with both coordinates divided by m₆x + m₇y + m₈.
 * Where that is zero, the result is the border's constant in every mode. */
FV_API fv_status fv_warp_perspective(fv_context *fv, const fv_image *src, fv_image *dst,
                                     const double matrix[9], fv_interpolation interpolation,
                                     fv_border border);

/** The matrix of the inverse warp. Also converts a source-to-destination matrix, such as OpenCV's
 * functions give, into Fovea's. A singular matrix is rejected. May be in place. */
FV_API fv_status fv_invert_affine(fv_context *fv, const double matrix[6], double inverse[6]);

/** As fv_invert_affine(), for a perspective warp. */
FV_API fv_status fv_invert_perspective(fv_context *fv, const double matrix[9], double inverse[9]);

/** The one warp that does what warping by `first` and then by `second` does: first · second.
 * May be in place. */
FV_API void fv_compose_affine(const double first[6], const double second[6], double result[6]);

/** As fv_compose_affine(), for perspective warps. */
FV_API void fv_compose_perspective(const double first[9], const double second[9], double result[9]);

/** Adds the row (0, 0, 1). */
FV_API void fv_perspective_from_affine(const double affine[6], double perspective[9]);

/** The warp that rotates an image anticlockwise about a centre and enlarges it by `scale`: the
 * inverse of OpenCV's `getRotationMatrix2D`. Multiples of 90° are exact. A scale of 0 gives a
 * matrix that warps reject. */
FV_API void fv_affine_from_rotation(double center_x, double center_y, double degrees, double scale,
                                    double matrix[6]);

/** The warp that shows three points of the source at three points of the destination, each given
 * as x₀, y₀, x₁, y₁, x₂, y₂. Collinear points are rejected. */
FV_API fv_status fv_affine_from_points(fv_context *fv, const double src_points[6],
                                       const double dst_points[6], double matrix[6]);

/** As fv_affine_from_points(), for four points, no three of which are collinear. The last entry of
 * the matrix is 1, unless it is nearly 0. */
FV_API fv_status fv_perspective_from_points(fv_context *fv, const double src_points[8],
                                            const double dst_points[8], double matrix[9]);

#endif
