/* ORB's work on one level, for the detector. */
#pragma once

#include "reference/feature/orb.h"
#include "src/common/operation.h"

enum { FVI_ORB_SIDE = 2 * FVI_ORB_LOAD_RADIUS + 1 };

typedef struct {
    fvi_orb_patch patch;
    uint8_t extended[FVI_ORB_SIDE * FVI_ORB_SIDE]; /* for a patch near an edge */
} fvi_orb_state;

/* Centres the patch on a keypoint, with `radius` valid pixels on each side. Returns false if the
 * keypoint is outside the image. */
bool fvi_set_orb_patch(fvi_orb_state *state, const fv_image *image, const fv_keypoint *keypoint,
                       int radius);

/* These two process the first `max_count` keypoints. The second goes between fvi_begin_composite()
 * and its end. */
fv_status fvi_submit_orb_angles(fv_context *fv, const fv_image *src, fv_keypoints *keypoints,
                                int max_count);
void fvi_record_orb_descriptors(fv_context *fv, const fv_image *src, const fv_keypoints *keypoints,
                                int max_count, fv_descriptors *descriptors,
                                const fv_orb_pattern *pattern);
