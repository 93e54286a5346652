/* The layout that the NEON kernels of semi-global matching share.
 *
 * With n = index_count / 16 vectors for each pixel, lane l of vector v holds index n·l + v:
 *     vector 0: 0  n    2n   …        The neighbours of an index are in the same lane of the
 * adjacent vector 1: 1  n+1  2n+1 …        vectors, so only the first and last vectors need a
 * shift. */
#pragma once

#include "kernels/neon.h"
#include "reference/stereo/stereo_sgm.h"

enum { FVI_MAX_SGM_VECTORS = 16 };
