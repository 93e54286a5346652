/* Suppressing and transforming boxes. */
#include "reference/detection/boxes.h"
#include "kernels/neon.h"

/* Float lanes are a conservative prefilter for fvi_is_suppressed_by(). A box is skipped if it has
 * another class, or if any of the intersection's width, its height, and width·height + 2⁻⁷⁰ − (both
 * overlap_bound values) is negative. A bound is positive only for sides of up to 2⁴⁰, so 2⁻⁷⁰
 * covers the product of a side that Armv7 flushes to zero. Boxes of similar scores tend to overlap,
 * so the search starts from the last. */
static bool is_box_suppressed(const fv_object_box *box, const fvi_kept_boxes *kept)
{
    float32x4_t left = vdupq_n_f32(box->left), right = vdupq_n_f32(box->right);
    float32x4_t top = vdupq_n_f32(box->top), bottom = vdupq_n_f32(box->bottom);
    float32x4_t overlap_bound =
        vdupq_n_f32(fvi_compute_overlap_bound(box, kept->overlap) - 0x1p-70f);
    int32x4_t class_index = vdupq_n_s32(box->class_index);
    int32x4_t class_bits = vdupq_n_s32(kept->per_class ? -1 : 0);
    for (int first = (kept->count - 1) & -FVI_BOX_LANES; first >= 0; first -= FVI_BOX_LANES) {
        const fvi_box_block *block = &kept->blocks[(unsigned)first / FVI_BOX_LANES];
        float32x4_t width = vsubq_f32(vminq_f32(right, vld1q_f32(block->right)),
                                      vmaxq_f32(left, vld1q_f32(block->left)));
        float32x4_t height = vsubq_f32(vminq_f32(bottom, vld1q_f32(block->bottom)),
                                       vmaxq_f32(top, vld1q_f32(block->top)));
        float32x4_t excess = vsubq_f32(vmulq_f32(width, height),
                                       vaddq_f32(overlap_bound, vld1q_f32(block->overlap_bound)));
        int32x4_t signs =
            vorrq_s32(vorrq_s32((int32x4_t)width, (int32x4_t)height), (int32x4_t)excess);
        uint32x4_t is_selected =
            vbicq_u32(vcgeq_s32(signs, vdupq_n_s32(0)),
                      vtstq_s32(veorq_s32(class_index, vld1q_s32(block->class_index)), class_bits));
        for (uint64_t bits =
                 vget_lane_u64((uint64x1_t)vmovn_u32(is_selected), 0) & 0x0001000100010001;
             bits; bits &= bits - 1)
            if (fvi_is_suppressed_by(box, kept,
                                     fvi_min(first + __builtin_ctzll(bits) / 16, kept->count - 1)))
                return true;
    }
    return false;
}

FVI_DEFINE_VARIANT(fvi_is_box_suppressed, neon, .run = is_box_suppressed);

/* coordinate·scale + offset, with a box's left, top, right and bottom in one vector. */
static void transform_boxes(fv_object_box *boxes, int count, const fv_box_transform *transform)
{
    const float32x2_t scale = {(float)transform->scale_x, (float)transform->scale_y};
    const float32x2_t offset = {(float)transform->offset_x, (float)transform->offset_y};
    for (int i = 0; i < count; i++)
        vst1q_f32(&boxes[i].left,
                  vaddq_f32(vmulq_f32(vld1q_f32(&boxes[i].left), vcombine_f32(scale, scale)),
                            vcombine_f32(offset, offset)));
}

FVI_DEFINE_VARIANT(fvi_transform_boxes, neon, .run = transform_boxes);
