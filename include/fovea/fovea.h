/** @file
 * All of Fovea.
 */
#ifndef FOVEA_FOVEA_H
#define FOVEA_FOVEA_H

#include "accumulate.h"
#include "alpha.h"
#include "arithmetic.h"
#include "canny.h"
#include "color.h"
#include "components.h"
#include "convert.h"
#include "core.h"
#include "corners.h"
#include "fast.h"
#include "filter.h"
#include "frame.h"
#include "frame_to_tensor.h"
#include "histogram.h"
#include "hog.h"
#include "kernel.h"
#include "keypoint.h"
#include "map.h"
#include "match.h"
#include "morphology.h"
#include "motion.h"
#include "orb.h"
#include "orient.h"
#include "pad.h"
#include "pipeline.h"
#include "polar.h"
#include "pyramid.h"
#include "raw.h"
#include "resize.h"
#include "statistics.h"
#include "stream.h"
#include "tensor.h"
#include "threshold.h"
#include "track.h"
#include "version.h"
#include "warp.h"

#endif
