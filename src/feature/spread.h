/* An even selection of keypoints, by the quadtree of ORB-SLAM (Mur-Artal et al., 2015). */
#pragma once

#include <fovea/keypoint.h>

/* Divides `area` until about `quota` of its parts hold corners, and keeps the strongest of each:
 * at most `quota` + 2. The corners are at distinct whole pixels of the area. */
fv_status fvi_submit_spread(fv_context *fv, fv_keypoints *corners, fv_rect area, int quota);
