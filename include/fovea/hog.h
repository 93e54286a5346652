/** @file
 * Histograms of oriented gradients of a U8 image with one channel, and a linear detector.
 *
 * Cells and blocks are F32 images with one channel, whose rows hold their values side by side. So
 * a row has at most #FV_MAX_SIDE values: 14,575 pixels' worth in the default layout. The detector
 * has no such limit. Pixels right of or below the last complete cell, or block, are left out.
 */
#ifndef FOVEA_HOG_H
#define FOVEA_HOG_H

#include "keypoint.h"
#include "polar.h"

#define FV_MAX_HOG_SCALES 64 /**< The maximum scale count that the detector searches. */

/** How the n values v of a block are normalised. */
typedef enum fv_hog_norm {
    FV_HOG_L2_HYS =
        0,         /**< As L2; then limited to `clip`, and divided by their new length + 0.001. */
    FV_HOG_L2 = 1, /**< v / (√Σv² + n/10). */
    FV_HOG_L1 = 2  /**< v / (Σ|v| + n/10). */
} fv_hog_norm;

/** The geometry and normalisation of a descriptor. Start from fv_hog_defaults(). */
typedef struct fv_hog_layout {
    int cell_size;        /**< Pixels on a side of a cell, from 2 to 32. */
    int bins;             /**< Directions in a cell, from 4 to 36. */
    fv_phase_range range; /**< Whether the bins cover 360° or 180°. */
    int block_cells;      /**< Cells on a side of a block, from 1 to 4. */
    int block_step;       /**< Cells from one block to the next, from 1 to `block_cells`. */
    fv_hog_norm norm;     /**< How each block is normalised. */
    double clip;          /**< For #FV_HOG_L2_HYS, from 0 to 1. */
} fv_hog_layout;

/** Dalal and Triggs's: cells of 8×8 pixels with 9 unsigned bins, in blocks of 2×2 that start at
 * every cell, under L2-Hys at 0.2. */
FV_API fv_hog_layout fv_hog_defaults(void);

/** The S16 L2 magnitude and U8 phase of fv_central_difference(), with #FV_BORDER_REFLECT. */
FV_API fv_status fv_hog_gradients(fv_context *fv, const fv_image *src, fv_image *magnitude,
                                  fv_image *phase, fv_phase_range range);

/** Each cell's `bins` sums, exact until they are scaled to F32.
 *
 * Bin k is centred on (k + ½) / `bins` of the range, and a pixel shares its magnitude linearly
 * between the two nearest bins, cyclically. A magnitude outside 0 to 8191 counts as 8191. */
FV_API fv_status fv_hog_cells(fv_context *fv, const fv_image *magnitude, const fv_image *phase,
                              fv_image *cells, fv_hog_layout layout);

/** Each block's cells, row by row, normalised together. */
FV_API fv_status fv_hog_blocks(fv_context *fv, const fv_image *cells, fv_image *blocks,
                               fv_hog_layout layout);

/** Gradients, cells and blocks in one pass. With packed rows, `descriptor` is the feature vector
 * of `src`: 252 × 15 values for 64×128 pixels. A crop of it is that of a window in `src`. */
FV_API fv_status fv_hog(fv_context *fv, const fv_image *src, fv_image *descriptor,
                        fv_hog_layout layout);

/** A window that the detector accepted. */
typedef struct fv_detection {
    fv_rect box; /**< In pixels of the source, rounded. */
    float score; /**< Σ weights·descriptor + bias. */
} fv_detection;

/** A list of detections in the caller's memory; see keypoint.h. */
typedef struct fv_detections {
    fv_detection *items; /**< May be null if `capacity` is 0. */
    int capacity;        /**< From 0 to #FV_MAX_ITEMS. */
    int count;           /**< The items in use. */
    int64_t found;       /**< How many were left after suppression, whether or not they fitted. */
} fv_detections;

/** The detector's windows, scales and thresholds. */
typedef struct fv_hog_search {
    double bias;      /**< Added to every score. */
    double threshold; /**< A window must score above this. */
    int window_step;  /**< Blocks from one window to the next, from 1 to 64. */
    int scales;       /**< The maximum scale count, from 1 to #FV_MAX_HOG_SCALES. */
    double ratio;     /**< From one size to the next, from 1.01 to 16. */
    /** A box is dropped if its intersection over union with a stronger one that was kept is above
     * this. From 0 to 1, which keeps all. */
    double overlap;
} fv_hog_search;

/** Every window at every scale, a ratio of 1.05, an overlap of 0.5, and 0 for the rest. */
FV_API fv_hog_search fv_hog_search_defaults(void);

/** Slides a linear classifier over `src`, and over bilinear copies of it that are 1 / ratioⁿ of its
 * size, for as long as a window fits.
 *
 * `weights` has the shape that fv_hog() gives for the window, which is how its size is known.
 * Detections are listed strongest first; ties are ordered by scale, then row, then column. More
 * than #FV_MAX_ITEMS windows are rejected. */
FV_API fv_status fv_hog_detect(fv_context *fv, const fv_image *src, const fv_image *weights,
                               fv_detections *detections, fv_hog_layout layout,
                               fv_hog_search search);

#endif
