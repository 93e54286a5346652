/** @file
 * Template matching.
 */
#ifndef FOVEA_TEMPLATE_H
#define FOVEA_TEMPLATE_H

#include "core.h"

#define FV_MAX_TEMPLATE_SIDE 256 /**< The maximum width and height of a template. */

/** How a template T is compared with a patch P of n pixels. Every sum is an exact integer. */
typedef enum fv_template_method {
    /** Σ(P − T)², rounded to F32. Lower is better. */
    FV_TEMPLATE_SSD = 1,
    /** (nΣPT − ΣPΣT) / √((nΣP² − (ΣP)²)(nΣT² − (ΣT)²)), from −1 to 1 and within 4·10⁻⁷. It is 0 if
     * the patch or the template is constant. Higher is better. */
    FV_TEMPLATE_ZNCC = 2
} fv_template_method;

/** The best position of a template. */
typedef struct fv_template_match {
    int x;       /**< The patch's first column. */
    int y;       /**< The patch's first row. */
    float score; /**< Its value in the score map. */
} fv_template_match;

/** Scores every patch of `src` against `pattern`, the template. Both are U8 with one channel.
 * `scores` is F32, and smaller than `src` by the template's size minus 1. */
FV_API fv_status fv_match_template(fv_context *fv, const fv_image *src, const fv_image *pattern,
                                   fv_image *scores, fv_template_method method);

/** Finds the best score of fv_match_template() without storing the map. Ties go to the first in
 * raster order. */
FV_API fv_status fv_find_template(fv_context *fv, const fv_image *src, const fv_image *pattern,
                                  fv_template_match *match, fv_template_method method);

#endif
