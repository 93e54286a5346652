/** @file
 * Connected components of a mask.
 */
#ifndef FOVEA_COMPONENTS_H
#define FOVEA_COMPONENTS_H

#include "keypoint.h"

/** The measures of one component. */
typedef struct fv_component {
    int left;        /**< Of the smallest box that holds it. */
    int top;         /**< Of that box. */
    int width;       /**< Of that box. */
    int height;      /**< Of that box. */
    uint32_t area;   /**< In pixels. */
    fv_point center; /**< The mean position of its pixels. */
} fv_component;

/** A list of components; see keypoint.h. Item i has label i + 1. */
typedef struct fv_components {
    fv_component *items; /**< May be null if `capacity` is 0. */
    int capacity;        /**< From 0 to #FV_MAX_ITEMS. */
    int count;           /**< The items in use: the first, if not all fit. */
    int64_t found;       /**< How many there were, which is also the maximum label. */
} fv_components;

/** Finds the connected groups of pixels that are not 0, in a U8 image with one channel.
 *
 * `connectivity` is 4, or 8 to join diagonal neighbours too. Components are numbered from 1 in the
 * order of their first pixels, by row and then by column. `labels` is S32, and gets each pixel's
 * number or 0. Either output may be null.
 *
 * Scratch is 4 bytes per pixel, which a checkerboard needs; other images touch little of it.
 */
FV_API fv_status fv_connected_components(fv_context *fv, const fv_image *src, fv_image *labels,
                                         fv_components *components, int connectivity);

#endif
