/* The first stages of a composite detector. */
#pragma once

#include "src/common/operation.h"

/* Records Sobel's gradients over 2^shift, with ties to even, as new S16 images. They must fit. */
void fvi_record_gradients(fv_context *fv, const fv_image *src, fv_image *gx, fv_image *gy, int size,
                          int shift, fv_border border);
