/* A pointwise kernel from hue, saturation and value, with fvi_hsv_params for its output. A channel
 * is the maximum within 30 steps of its own hue, the minimum from 60, and between them otherwise.
 */
#pragma once

#include "reference/color/hsv.h"

extern const uint8_t fvi_hue_fractions[32]; /* 256 · i / 30 */

FVI_DECLARE_KERNEL(fvi_hsv_to_rgb, neon, scalar);
