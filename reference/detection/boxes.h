/* Suppressing and transforming boxes. The kernels take any count. */
#pragma once

#include "reference/kernel.h"

#include <fovea/detection.h>

enum { FVI_BOX_LANES = 4 };

typedef struct {
    float left[FVI_BOX_LANES], top[FVI_BOX_LANES], right[FVI_BOX_LANES], bottom[FVI_BOX_LANES];
    float overlap_bound[FVI_BOX_LANES]; /* from fvi_compute_overlap_bound() */
    int32_t class_index[FVI_BOX_LANES];
} fvi_box_block;

/* The boxes that are kept, as items and again as blocks of lanes. */
typedef struct {
    fv_object_box *items;
    fvi_box_block *blocks;
    int count;
    double overlap;
    bool per_class;
} fvi_kept_boxes;

/* Two boxes exceed `overlap` if their intersection exceeds the sum of area·overlap/(1 + overlap)
 * over both. This is one box's term, lowered by 2⁻¹⁸ to cover the roundings of floats, or
 * 0 for sides outside 2⁻²⁰ to 2⁴⁰. */
FVI_INLINE float fvi_compute_overlap_bound(const fv_object_box *box, double overlap)
{
    float width = box->right - box->left, height = box->bottom - box->top;
    bool is_in_range =
        width >= 0x1p-20f && width <= 0x1p40f && height >= 0x1p-20f && height <= 0x1p40f;
    return is_in_range ? width * height * ((float)overlap / (1 + 0x1p-17f + (float)overlap)) : 0;
}

FVI_INLINE void fvi_keep_box(fvi_kept_boxes *kept, const fv_object_box *box)
{
    fvi_box_block *block = &kept->blocks[kept->count / FVI_BOX_LANES];
    float overlap_bound = fvi_compute_overlap_bound(box, kept->overlap);
    /* The unused lanes repeat the last box. */
    for (int lane = kept->count % FVI_BOX_LANES; lane < FVI_BOX_LANES; lane++) {
        block->left[lane] = box->left;
        block->top[lane] = box->top;
        block->right[lane] = box->right;
        block->bottom[lane] = box->bottom;
        block->overlap_bound[lane] = overlap_bound;
        block->class_index[lane] = box->class_index;
    }
    kept->items[kept->count++] = *box;
}

/* Whether kept box `index` suppresses `box`, in double precision. */
bool fvi_is_suppressed_by(const fv_object_box *box, const fvi_kept_boxes *kept, int index);

/* Whether any kept box suppresses `box`. */
FVI_DEFINE_KERNEL_TYPE(fvi_is_box_suppressed_variant, bool, const fv_object_box *box,
                       const fvi_kept_boxes *kept);
FVI_DECLARE_TYPED_KERNEL(fvi_is_box_suppressed_variant, fvi_is_box_suppressed, neon, scalar);

/* Each coordinate becomes coordinate·scale + offset, in single precision. */
FVI_DEFINE_KERNEL_TYPE(fvi_transform_boxes_variant, void, fv_object_box *boxes, int count,
                       const fv_box_transform *transform);
FVI_DECLARE_TYPED_KERNEL(fvi_transform_boxes_variant, fvi_transform_boxes, neon, scalar);
