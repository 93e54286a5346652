/* The overlap test: whether two views share a byte. */
#pragma once

#include "src/base/view.h"

/* Runs of `run_bytes`, `stride_bytes` apart, from the lowest address. `start` is 0 for a view
 * without memory. */
typedef struct {
    uintptr_t start, end;
    size_t stride_bytes, run_bytes;
} fvi_region;

FVI_INLINE fvi_region fvi_get_image_region(const fv_image *image)
{
    size_t stride = fvi_abs_stride(image->stride_bytes), run = fvi_get_row_bytes(image);
    size_t last_row_offset = stride * (size_t)(image->height - 1);
    uintptr_t start = (uintptr_t)image->data - (image->stride_bytes < 0 ? last_row_offset : 0);
    return (fvi_region){image->data ? start : 0, start + last_row_offset + run, stride, run};
}

FVI_INLINE fvi_region fvi_get_array_region(const void *data, size_t bytes)
{
    uintptr_t start = bytes ? (uintptr_t)data : 0;
    return (fvi_region){start, start + bytes, bytes, bytes};
}

/* The runs are the slices along the largest stride, including any gaps inside them. */
fvi_region fvi_get_tensor_region(const fv_tensor *tensor);

/* The first half of fvi_regions_overlap(): false if the address ranges are disjoint. */
FVI_INLINE bool fvi_ranges_intersect(uintptr_t a_start, uintptr_t a_end, uintptr_t b_start,
                                     uintptr_t b_end)
{
    return a_start < b_end && b_start < a_end;
}

/* The second half, for regions whose ranges intersect. */
bool fvi_runs_overlap(const fvi_region *a, const fvi_region *b);

FVI_INLINE bool fvi_regions_overlap(const fvi_region *a, const fvi_region *b)
{
    return fvi_ranges_intersect(a->start, a->end, b->start, b->end) && a->start && b->start &&
           fvi_runs_overlap(a, b);
}

/* The same bytes at the same coordinates; the element types may differ. */
FVI_INLINE bool fvi_is_same_view(const fv_image *a, const fv_image *b)
{
    return a == b || (a->data && a->data == b->data && a->width == b->width &&
                      a->height == b->height && fvi_get_pixel_bytes(a) == fvi_get_pixel_bytes(b) &&
                      (a->stride_bytes == b->stride_bytes || a->height == 1));
}

bool fvi_is_same_tensor(const fv_tensor *a, const fv_tensor *b);
