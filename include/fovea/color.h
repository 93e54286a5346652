/** @file
 * Colour conversion of images and frames. Results are within 1 of the real-number formulas.
 */
#ifndef FOVEA_COLOR_H
#define FOVEA_COLOR_H

#include "frame.h"

/** Converts a frame to the format, matrix and range of `dst`: any format to any other.
 *
 * Chroma is upsampled by repetition, and downsampled by averaging. Grey is luma from 0 to 255,
 * so a limited range is stretched. A new alpha is 255, and so is a fourth byte converted to
 * or from #FV_RGBX or #FV_BGRX. Between YUV frames of one matrix and range,
 * and among RGB orders, the result is exact. RGB orders of one pixel size convert in place.
 * Where chroma is #FV_CHROMA_LEFT on one side only, it is interpolated linearly in rows, or
 * filtered by ¼, ½, ¼, and rounded once more. A format with a base format is converted through
 * that, except from #FV_P010 to RGB, and among the U16 greys. fv_image_frame() makes a frame of an
 * image. */
FV_API fv_status fv_convert_frame(fv_context *fv, const fv_frame *src, fv_frame *dst);

/** gray = 0.299 R + 0.587 G + 0.114 B, and exact where the three are equal.
 * `format` is that of `src`: #FV_RGB, #FV_BGR, or an order that adds a last byte to those. */
FV_API fv_status fv_rgb_to_gray(fv_context *fv, const fv_image *src, fv_image *gray,
                                fv_format format);

/** Makes three channels: hue in steps of 2° from 0 to 179, saturation = 255 · (max − min) /
 * max, and value = max. Grey has hue 0. `format` is as above. Three channels convert in place. */
FV_API fv_status fv_rgb_to_hsv(fv_context *fv, const fv_image *src, fv_image *hsv,
                               fv_format format);

/** The inverse of fv_rgb_to_hsv(), to `format`. A hue from 180 wraps, and a fourth byte is 255. */
FV_API fv_status fv_hsv_to_rgb(fv_context *fv, const fv_image *hsv, fv_image *dst,
                               fv_format format);

/** dst = matrix · src + offsets, on the first three channels. A fourth is copied. May be in place.
 *
 * @param fv The context.
 * @param src U8, within 1; or U16 or F32, in single precision. Three or four channels.
 * @param dst Like `src`.
 * @param matrix Row-major, each within ±16. A pipeline can rebind it.
 * @param offsets Each within ±2²⁰; or null for none.
 */
FV_API fv_status fv_apply_color_matrix(fv_context *fv, const fv_image *src, fv_image *dst,
                                       const double matrix[9], const double offsets[3]);

/** Copies each channel of `src` to one of `planes`. Any type but U64. */
FV_API fv_status fv_split_channels(fv_context *fv, const fv_image *src, fv_image *planes);

/** Interleaves `count` planes of one size and type. Any type but U64. */
FV_API fv_status fv_merge_channels(fv_context *fv, const fv_image *planes, int count,
                                   fv_image *dst);

/** Copies one channel, counted from 0. Any type but U64. */
FV_API fv_status fv_extract_channel(fv_context *fv, const fv_image *src, fv_image *dst,
                                    int channel);

/** The colours of a mosaic's first two samples, and then of the two below, as V4L2 names them. */
typedef enum fv_bayer_order {
    FV_RGGB = 1, /**< Red at (0, 0). */
    FV_GRBG = 2, /**< Red at (1, 0). */
    FV_GBRG = 3, /**< Red at (0, 1). */
    FV_BGGR = 4  /**< Red at (1, 1). */
} fv_bayer_order;

/** What a sensor's samples mean. For plain 8-bit samples, only `order` is needed. */
typedef struct fv_mosaic {
    fv_bayer_order order; /**< Of the view that is passed: a crop at an odd offset changes it. */
    /** Of each sample: 8 to 16 in the low bits of U16. In U8, 0 or 8; or 10 for MIPI RAW10, where
     * the image's width counts bytes, five for every four samples. */
    int bits;
    int black;       /**< The sensor's black level. */
    double gains[3]; /**< Of red, green and blue, from 1/256 to 256; or all 0 for none. */
} fv_mosaic;

/** Bilinear demosaic of at least 2×2 samples to U8 in `format`, one of the RGB formats.
 * Each sample first becomes 255 · gain · (sample − black) / (2^bits − 1 − black), clamped to 0–255.
 * Edges are reflected. For a tone curve or more than 8 bits, use fv_develop_raw(). */
FV_API fv_status fv_demosaic(fv_context *fv, const fv_image *src, fv_image *dst, fv_mosaic mosaic,
                             fv_format format);

#endif
