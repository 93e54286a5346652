/* The entry point of 3×3 non-maximum suppression. */
#include <fovea/morphology.h>

#include "reference/filter/suppress.h"
#include "src/filter/separable.h"

fv_status fv_suppress_non_maxima(fv_context *fv, const fv_image *src, fv_image *dst,
                                 fv_border border)
{
    static const fvi_kernel kernels[] = FVI_KERNELS_BY_TYPE(fvi_suppress);
    if (!fvi_begin_call(fv, __func__) || !fvi_check_filter(fv, src, FVI_PIXEL_TYPES, dst, &border))
        return fvi_get_status(fv);
    return fvi_submit_square(fv, src, (fvi_port){"dst", dst}, kernels[src->type], 3, 0, &border);
}
