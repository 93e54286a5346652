/* Records the Sobel stages of the detectors. */
#include "src/feature/gradients.h"

#include "reference/feature/gradients.h"

#include <fovea/filter.h>

void fvi_record_gradients(fv_context *fv, const fv_image *src, fv_image *gx, fv_image *gy, int size,
                          int shift, fv_border border)
{
    fv_image wide_x = {.type = FV_S32}, wide_y = {.type = FV_S32};
    *gx = *gy = fvi_make_virtual_image(src->width, src->height, FV_S16);
    if (fv_sobel(fv, src, shift ? &wide_x : gx, shift ? &wide_y : gy, size, border) == FV_OK &&
        shift)
        fvi_submit_point(fv, &(fvi_stage_desc){.in = {{"gx", &wide_x}, {"gy", &wide_y}},
                                               .out = {{"gx", gx}, {"gy", gy}},
                                               .kernel = fvi_narrow_gradients,
                                               FVI_PARAMS(shift)});
}
