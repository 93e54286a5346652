/* Iterates over two tensors of one shape together, in the order of the output's memory. Strides
 * can change between a pipeline's runs, so each band plans its own iteration. */
#pragma once

#include "src/common/operation.h"

typedef struct {
    size_t size;
    ptrdiff_t src_stride, dst_stride;
} fvi_dimension;

typedef struct {
    const uint8_t *src;
    uint8_t *dst;
    int rank; /* at least 1 */
    fvi_dimension dimensions[FV_MAX_RANK];
} fvi_tensor_iterator;

/* Uses the shape of `dst`, and joins dimensions where both tensors allow. */
fvi_tensor_iterator fvi_make_tensor_iterator(const void *src, const ptrdiff_t *src_strides,
                                             const fv_tensor *dst);

/* Removes a dimension, which the visitor then handles. */
fvi_dimension fvi_remove_dimension(fvi_tensor_iterator *iterator, int index);

typedef void fvi_visitor(const void *job, const uint8_t *src, uint8_t *dst, size_t count);

/* Visits the band's partition of the runs along the last dimension, in chunks of up to
 * `max_count`. */
void fvi_visit_band(const fvi_band *band, const fvi_tensor_iterator *iterator, size_t max_count,
                    fvi_visitor *visit, const void *job);

/* A stage's arguments are `dst` and then `src`, which may be null. */
enum { FVI_ITERATOR_DST, FVI_ITERATOR_SRC };
fv_status fvi_submit_tensor_stage(fv_context *fv, fvi_stage_desc desc, const fv_tensor *src,
                                  const fv_tensor *dst);

/* Removes the last dimension if its runs are too short to visit one by one. A visit then covers
 * `count` of them. Otherwise returns a dimension of one element. */
enum { FVI_SHORT_RUN = 256 };
fvi_dimension fvi_remove_short_runs(fvi_tensor_iterator *iterator);

/* Copies `runs.size` runs of `run.size` elements, whatever their strides. */
void fvi_copy_elements(uint8_t *dst, const uint8_t *src, fvi_dimension runs, fvi_dimension run,
                       size_t bytes);

/* Copies the band's partition of the elements. */
void fvi_copy_band(const fvi_band *band, fvi_tensor_iterator *iterator, size_t bytes);
