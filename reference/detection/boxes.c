#include "reference/detection/boxes.h"

#include "reference/feature/box_suppression.h"

static double get_box_area(const fv_object_box *box)
{
    return ((double)box->right - box->left) * ((double)box->bottom - box->top);
}

bool fvi_is_suppressed_by(const fv_object_box *box, const fvi_kept_boxes *kept, int index)
{
    const fv_object_box *other = &kept->items[index];
    if ((kept->per_class && box->class_index != other->class_index) ||
        !(box->left < other->right && other->left < box->right && box->top < other->bottom &&
          other->top < box->bottom))
        return false;
    fv_object_box intersection = {box->left > other->left ? box->left : other->left,
                                  box->top > other->top ? box->top : other->top,
                                  box->right < other->right ? box->right : other->right,
                                  box->bottom < other->bottom ? box->bottom : other->bottom};
    return intersection.left < intersection.right && intersection.top < intersection.bottom &&
           fvi_is_overlap_above(get_box_area(&intersection),
                                get_box_area(box) + get_box_area(other), kept->overlap);
}

static bool is_box_suppressed(const fv_object_box *box, const fvi_kept_boxes *kept)
{
    for (int i = kept->count - 1; i >= 0; i--)
        if (fvi_is_suppressed_by(box, kept, i))
            return true;
    return false;
}

FVI_DEFINE_VARIANT(fvi_is_box_suppressed, scalar, .run = is_box_suppressed);

static void transform_boxes(fv_object_box *boxes, int count, const fv_box_transform *transform)
{
    for (int i = 0; i < count; i++) {
        fv_object_box *box = &boxes[i];
        box->left = box->left * (float)transform->scale_x + (float)transform->offset_x;
        box->right = box->right * (float)transform->scale_x + (float)transform->offset_x;
        box->top = box->top * (float)transform->scale_y + (float)transform->offset_y;
        box->bottom = box->bottom * (float)transform->scale_y + (float)transform->offset_y;
    }
}

FVI_DEFINE_VARIANT(fvi_transform_boxes, scalar, .run = transform_boxes);
