/* Kernels on the patch around one keypoint. */
#pragma once

#include "reference/kernel.h"

#include <fovea/orb.h>

enum {
    FVI_ORB_BITS = 256,
    FVI_ORB_ROTATED_RADIUS = 21, /* of a rotated pattern: 15√2, rounded */
    FVI_ORB_LOAD_RADIUS = 26,    /* of any kernel's loads */
    FVI_ORB_PITCH = 64,
    FVI_ORB_HARRIS_RADIUS = 3 /* the radius of the block */
};

/* A pattern's offsets times 1024, with the two of a pair side by side. */
typedef struct {
    int16_t x[2 * FVI_ORB_BITS], y[2 * FVI_ORB_BITS];
} fvi_orb_offsets;

typedef struct {
    const uint8_t *center;
    ptrdiff_t stride_bytes;
    int16_t cosine_q15, sine_q15; /* from −32767 */
    int32_t sums[3];
    /* Written by fvi_orb_rotate: the pixels around the centre, and the rotated pattern's indices
     * into them.
     */
    uint8_t pixels[(2 * FVI_ORB_ROTATED_RADIUS + 1) * FVI_ORB_PITCH];
    uint16_t indices[2 * FVI_ORB_BITS];
} fvi_orb_patch;

/* The half width of each row of the disc, from the centre row outwards. */
extern const uint8_t fvi_orb_half_widths[FV_ORB_RADIUS + 1];

FVI_DEFINE_KERNEL_TYPE(fvi_orb_sums_variant, void, fvi_orb_patch *patch);
FVI_DECLARE_TYPED_KERNEL(fvi_orb_sums_variant, fvi_orb_moments, neon,
                         scalar); /* sums x·pixel and y·pixel over the disc */
FVI_DECLARE_TYPED_KERNEL(fvi_orb_sums_variant, fvi_orb_structure, neon,
                         scalar); /* sums gx², gx·gy and gy² of Sobel over the block */
FVI_DEFINE_KERNEL_TYPE(fvi_orb_rotate_variant, void, fvi_orb_patch *patch,
                       const fvi_orb_offsets *offsets);
FVI_DECLARE_TYPED_KERNEL(fvi_orb_rotate_variant, fvi_orb_rotate, neon,
                         scalar); /* writes `pixels` and `indices` */
