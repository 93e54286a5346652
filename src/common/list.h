/* The caller's lists (keypoint.h) as arguments of stages. All lists have the same layout. */
#pragma once

#include "src/common/operation.h"

/* A list as it was when its stage was described. The parameters of a stage with lists start with
 * one of these for each, in the order of its arguments. */
typedef struct {
    size_t item_bytes;
    int capacity;
} fvi_list_shape;

/* Validates a list. Its count is checked only if `is_read` is set. */
bool fvi_check_list(fv_context *fv, const char *name, const void *list, bool is_read);

/* The items of a checked list share no memory with an image, which may be null. */
bool fvi_check_no_list_overlap(fv_context *fv, const char *name, const void *list,
                               size_t item_bytes, const char *image_name, const fv_image *image);

/* An FVI_READ or FVI_WRITTEN argument that is checked before each run. */
fvi_argument fvi_make_list_argument(const char *name, fvi_argument_kind kind, const void *list);

/* The capacity that an output needs for one result per item of a validated list: its count if the
 * call runs now, and otherwise its capacity. */
int fvi_get_max_item_count(const fv_context *fv, const void *list);

/* A stage over a list has a row for each item of its capacity, so that its scratch does not depend
 * on the count. This gives the band's part of `count` items, which are spread evenly over the rows
 * so that all workers have some. */
FVI_INLINE fv_window fvi_get_band_items(const fvi_band *band, int count)
{
    int height = band->stage->height;
    int64_t item_count = fvi_min(count, height);
    return (fv_window){(int)(band->top * item_count / height),
                       (int)(band->bottom * item_count / height)};
}
