/* The patch sums of reference/feature/track.h, with dot products of signed bytes. That header
 * bounds them. */
#include "kernels/feature/track.h"

FVI_INLINE int32x4_t add_products(int32x4_t sums, int8x16_t a, int8x16_t b)
{
    return vdotq_s32(sums, a, b);
}

static void compute_gradients_dot(fvi_patch *patch)
{
    FVI_ASSERT(patch->width <= FV_MAX_TRACK_WINDOW && patch->height <= FV_MAX_TRACK_WINDOW);
    fvi_compute_patch_gradients(patch, add_products);
}

FVI_DEFINE_VARIANT(fvi_patch_gradients, dot, .run = compute_gradients_dot);

static void correlate_patch_dot(fvi_patch *patch)
{
    FVI_ASSERT(patch->width <= FV_MAX_TRACK_WINDOW && patch->height <= FV_MAX_TRACK_WINDOW);
    fvi_correlate_patch(patch, add_products);
}

FVI_DEFINE_VARIANT(fvi_patch_correlate, dot, .run = correlate_patch_dot);
