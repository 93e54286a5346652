#include "src/base/region.h"

fvi_region fvi_get_tensor_region(const fv_tensor *tensor)
{
    uintptr_t start = (uintptr_t)tensor->data;
    size_t span = fvi_get_element_bytes(tensor->type), max_stride = 0, outer_span = 0;
    for (int d = 0; d < tensor->rank; d++) {
        size_t stride = fvi_abs_stride(tensor->strides_bytes[d]);
        size_t last_offset = stride * (size_t)(tensor->shape[d] - 1);
        start -= tensor->strides_bytes[d] < 0 ? last_offset : 0;
        span += last_offset;
        if (last_offset && stride > max_stride) {
            max_stride = stride;
            outer_span = last_offset;
        }
    }
    bool has_gaps = max_stride > span - outer_span;
    return (fvi_region){tensor->data ? start : 0, start + span, has_gaps ? max_stride : span,
                        has_gaps ? span - outer_span : span};
}

/* Side-by-side crops interleave without sharing a byte, so each run of `a` is tested against `b`.
 */
FVI_COLD bool fvi_runs_overlap(const fvi_region *a, const fvi_region *b)
{
    for (uintptr_t run = a->start;; run += a->stride_bytes) {
        uintptr_t end = run + a->run_bytes;
        if (fvi_ranges_intersect(run, end, b->start, b->end)) {
            size_t phase = run <= b->start ? 0 : (run - b->start) % b->stride_bytes;
            if (phase < b->run_bytes || phase + a->run_bytes > b->stride_bytes)
                return true;
            if (a->stride_bytes == b->stride_bytes)
                return false; /* every later run has the same phase */
        }
        if (end >= a->end)
            return false;
    }
}

FVI_COLD bool fvi_is_same_tensor(const fv_tensor *a, const fv_tensor *b)
{
    bool is_same = a->data == b->data && a->rank == b->rank &&
                   fvi_get_element_bytes(a->type) == fvi_get_element_bytes(b->type);
    for (int d = 0; is_same && d < a->rank; d++)
        is_same = a->shape[d] == b->shape[d] &&
                  (a->strides_bytes[d] == b->strides_bytes[d] || a->shape[d] == 1);
    return is_same;
}
