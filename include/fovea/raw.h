/** @file
 * From a sensor's samples to display pixels in one pass.
 *
 * With 1 as full scale, and nothing rounded before the last step:
 * 1. Each sample becomes gain · shading · (sample − black) / (2^bits − 1 − black), clamped to 0–1.
 * 2. The mosaic is interpolated, with reflected edges, or binned.
 * 3. Each pixel is multiplied by the colour matrix and clamped to 0–1. Grey is the luminance
 *    0.2126 R + 0.7152 G + 0.0722 B of the product, clamped.
 * 4. The tone curve gives the output. It is within 1 of the curve's value at an input within 2⁻¹⁴
 *    of the exact one.
 */
#ifndef FOVEA_RAW_H
#define FOVEA_RAW_H

#include "color.h"

#define FV_MAX_RAW_ZONES 256    /**< The maximum zone count of fv_raw_statistics. */
#define FV_MAX_CURVE_SIZE 65536 /**< The maximum entry count of a tone curve. */

/** How the missing colours of a mosaic are computed. */
typedef enum fv_demosaic_method {
    FV_DEMOSAIC_BILINEAR = 0, /**< The mean of the nearest samples of each colour. */
    /** Green blends a horizontal and a vertical Hamilton–Adams estimate, by the inverse squares of
     * their gradients. Red and blue interpolate their differences from green bilinearly. */
    FV_DEMOSAIC_EDGE_AWARE = 1,
    /** One pixel from each 2×2 block, at half the size. An odd last row or column is dropped. */
    FV_DEMOSAIC_BINNING = 2,
    FV_DEMOSAIC_NONE = 3 /**< A grey sensor: each sample is all three colours. */
} fv_demosaic_method;

/** What the samples mean, and how to render them. Start from fv_raw_defaults().
 *
 * The four *sites* are red, green in red's rows, green in blue's rows, and blue. */
typedef struct fv_raw_options {
    /** Of the view that is passed. #FV_DEMOSAIC_NONE ignores it, and has only site 0. */
    fv_bayer_order order;
    /** Of each sample: 8 to 16 in the low bits of U16. In U8: 8; or 10, 12 or 14 packed as by MIPI
     * CSI-2, where the image's width counts bytes. */
    int bits;
    /** The samples in a row; 0 for all that `src` holds. A packed row ends with a complete group:
     * 4 samples in 5 bytes, 2 in 3, or 4 in 7. */
    int width;
    int black[4];    /**< The black level of each site. */
    double gains[3]; /**< The white balance of red, green and blue, from 1/256 to 256. */
    /** Null, or an F32 grid of lens-shading gains, with one channel or one for each site. Its
     * corner nodes are at the corner samples, and it is interpolated bilinearly. Gains are clamped
     * to 0–64, and NaN is 0. A pipeline reads it in each run. */
    const fv_image *shading;
    fv_demosaic_method method; /**< Of demosaicing. */
    double matrix[9];          /**< From sensor to output RGB: row-major, each within ±16. */
    double gamma; /**< From 1/4 to 8: the output is v^(1/gamma), unless `curve` is set. */
    /** Null, or `curve_size` outputs from 0 to 65535, for evenly spaced inputs from 0 to 1. It is
     * interpolated linearly. A pipeline copies it, and fv_pipeline_bind_value() replaces it. */
    const uint16_t *curve;
    int curve_size;   /**< From 2 to #FV_MAX_CURVE_SIZE, if `curve` is set. */
    int zone_columns; /**< Of the statistics. */
    int zone_rows;    /**< Times `zone_columns`, at most #FV_MAX_RAW_ZONES. */
} fv_raw_options;

/** Bilinear and linear, with gains of 1, the identity matrix and 16×12 zones. Set `order` and
 * `bits`. */
FV_API fv_raw_options fv_raw_defaults(void);

/** What exposure and white-balance loops need, of the samples after step 1, as 0 to 65535.
 *
 * Zones are in raster order. Of n columns of 2×2 blocks, rounded up, block i is in zone column
 * ⌊i · zone_columns / n⌋, and rows are alike. A grey sensor's samples all count as green. */
typedef struct fv_raw_statistics {
    uint64_t sums[FV_MAX_RAW_ZONES][3];   /**< Of red, green and blue. */
    uint32_t counts[FV_MAX_RAW_ZONES][3]; /**< The samples in each sum. */
    uint32_t histogram[256];              /**< Of the green samples' high bytes. */
} fv_raw_statistics;

/** Renders raw samples as an image.
 *
 * @param fv The context.
 * @param src One channel of U8 or U16, with at least 2×2 samples.
 * @param dst U8 or U16; an empty one is U8.
 * @param statistics Null, or receives the statistics.
 * @param format Of `dst`: #FV_RGB, #FV_BGR or #FV_GRAY.
 * @param options The steps' parameters.
 */
FV_API fv_status fv_develop_raw(fv_context *fv, const fv_image *src, fv_image *dst,
                                fv_raw_statistics *statistics, fv_format format,
                                fv_raw_options options);

/** As fv_develop_raw() to U8, for a frame of any format. One other than those three is converted
 * from RGB as by fv_convert_frame(), in the same pass. */
FV_API fv_status fv_develop_raw_frame(fv_context *fv, const fv_image *src, fv_frame *dst,
                                      fv_raw_statistics *statistics, fv_raw_options options);

#endif
