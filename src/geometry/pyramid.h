/* The checks of pyramids. */
#pragma once

#include <fovea/pyramid.h>

#include "src/common/operation.h"

/* Requires valid levels of one type, the first with the size and channels of `like`. With
 * `halves`, each is half of the previous one. None overlaps `like`, except a first level that is
 * the same view. `name` is the public parameter. */
bool fvi_check_pyramid(fv_context *fv, const char *name, const fv_pyramid *pyramid,
                       const fv_image *like, fv_type type, bool halves);
