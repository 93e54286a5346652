/* Iterates over strided tensors, and copies strided elements. */
#include "src/tensor/iterator.h"

#include "src/base/copy.h"

fvi_tensor_iterator fvi_make_tensor_iterator(const void *src, const ptrdiff_t *src_strides,
                                             const fv_tensor *dst)
{
    fvi_tensor_iterator iterator = {src, dst->data};
    fvi_dimension *sorted = iterator.dimensions;
    for (int d = 0; d < dst->rank; d++) {
        fvi_dimension next = {(size_t)dst->shape[d], src_strides[d], dst->strides_bytes[d]};
        if (next.size == 1)
            continue;
        int i = iterator.rank++;
        for (; i > 0 && fvi_abs_stride(sorted[i - 1].dst_stride) < fvi_abs_stride(next.dst_stride);
             i--)
            sorted[i] = sorted[i - 1];
        sorted[i] = next;
    }
    for (int d = iterator.rank - 1; d > 0; d--) {
        fvi_dimension inner = sorted[d];
        if ((size_t)sorted[d - 1].src_stride == (size_t)inner.src_stride * inner.size &&
            (size_t)sorted[d - 1].dst_stride == (size_t)inner.dst_stride * inner.size) {
            size_t outer = fvi_remove_dimension(&iterator, d - 1).size;
            sorted[d - 1].size *= outer;
        }
    }
    if (iterator.rank == 0)
        sorted[iterator.rank++] = (fvi_dimension){1};
    return iterator;
}

fvi_dimension fvi_remove_dimension(fvi_tensor_iterator *iterator, int index)
{
    fvi_dimension removed = iterator->dimensions[index];
    for (iterator->rank--; index < iterator->rank; index++)
        iterator->dimensions[index] = iterator->dimensions[index + 1];
    return removed;
}

fvi_dimension fvi_remove_short_runs(fvi_tensor_iterator *iterator)
{
    int last = iterator->rank - 1;
    return last > 0 && iterator->dimensions[last].size <= FVI_SHORT_RUN
               ? fvi_remove_dimension(iterator, last)
               : (fvi_dimension){1};
}

void fvi_visit_band(const fvi_band *band, const fvi_tensor_iterator *iterator, size_t max_count,
                    fvi_visitor *visit, const void *job)
{
    int last = iterator->rank - 1;
    const fvi_dimension *dimensions = iterator->dimensions;
    size_t size = dimensions[last].size, chunk_count = (size - 1) / max_count + 1,
           indices[FV_MAX_RANK] = {0};
    uint64_t total = chunk_count, partition_count = (uint64_t)band->stage->height;
    for (int d = 0; d < last; d++)
        total *= dimensions[d].size;
    size_t first = (size_t)(total * (uint64_t)band->top / partition_count),
           remainder = first / chunk_count;
    size_t count = (size_t)(total * (uint64_t)band->bottom / partition_count) - first;
    indices[last] = first % chunk_count * max_count;
    for (int d = last - 1; d >= 0; remainder /= dimensions[d--].size)
        indices[d] = remainder % dimensions[d].size;
    while (count--) {
        ptrdiff_t src_offset = 0, dst_offset = 0;
        for (int d = 0; d <= last; d++) {
            src_offset += (ptrdiff_t)indices[d] * dimensions[d].src_stride;
            dst_offset += (ptrdiff_t)indices[d] * dimensions[d].dst_stride;
        }
        visit(job, iterator->src + src_offset, iterator->dst + dst_offset,
              size - indices[last] < max_count ? size - indices[last] : max_count);
        indices[last] += max_count;
        for (int d = last; d > 0 && indices[d] >= dimensions[d].size; indices[--d]++)
            indices[d] = 0;
    }
}

fv_status fvi_submit_tensor_stage(fv_context *fv, fvi_stage_desc desc, const fv_tensor *src,
                                  const fv_tensor *dst)
{
    enum { PARTITION_COUNT = FV_MAX_WORKERS };
    const fvi_argument arguments[] = {[FVI_ITERATOR_DST] = {"dst", FVI_TENSOR_WRITTEN, dst},
                                      [FVI_ITERATOR_SRC] = {"src", FVI_TENSOR_READ, src}};
    size_t partition_elements =
        fv_tensor_bytes(dst) / fvi_get_element_bytes(dst->type) / PARTITION_COUNT + 1;
    desc.arguments = arguments;
    desc.argument_count = src ? 2 : 1;
    desc.width = 1;
    desc.row_cost = partition_elements;
    desc.height = PARTITION_COUNT;
    return fvi_submit_stage(fv, &desc);
}

FVI_INLINE void copy_strided_elements(uint8_t *dst, const uint8_t *src, fvi_dimension run,
                                      size_t bytes)
{
    ptrdiff_t src_offset = 0, dst_offset = 0;
    for (size_t quad_count = run.size / 4; quad_count; quad_count--) {
        uint64_t elements[4];
        FVI_UNROLL
        for (int i = 0; i < 4; i++, src_offset += run.src_stride)
            memcpy(&elements[i], src + src_offset, bytes);
        FVI_UNROLL
        for (int i = 0; i < 4; i++, dst_offset += run.dst_stride)
            memcpy(dst + dst_offset, &elements[i], bytes);
    }
    for (size_t remainder = run.size % 4; remainder;
         remainder--, src_offset += run.src_stride, dst_offset += run.dst_stride)
        memcpy(dst + dst_offset, src + src_offset, bytes);
}

static bool is_packed(fvi_dimension run, size_t bytes)
{
    return run.src_stride == (ptrdiff_t)bytes && run.dst_stride == (ptrdiff_t)bytes;
}

void fvi_copy_elements(uint8_t *dst, const uint8_t *src, fvi_dimension runs, fvi_dimension run,
                       size_t bytes)
{
    if (!is_packed(run, bytes) && runs.size > run.size) {
        fvi_dimension longer = runs;
        runs = run;
        run = longer;
    }
    if (is_packed(run, bytes)) {
        fvi_copy_rows(dst, runs.dst_stride, src, runs.src_stride, run.size * bytes, (int)runs.size);
        return;
    }
    for (ptrdiff_t i = 0; i < (ptrdiff_t)runs.size; i++) {
        uint8_t *dst_run = dst + i * runs.dst_stride;
        const uint8_t *src_run = src + i * runs.src_stride;
        bytes == 1   ? copy_strided_elements(dst_run, src_run, run, 1)
        : bytes == 2 ? copy_strided_elements(dst_run, src_run, run, 2)
        : bytes == 4 ? copy_strided_elements(dst_run, src_run, run, 4)
                     : copy_strided_elements(dst_run, src_run, run, 8);
    }
}

typedef struct {
    fvi_dimension runs, run;
    size_t bytes;
} copy_job;

static void copy_runs(const void *job, const uint8_t *src, uint8_t *dst, size_t count)
{
    const copy_job *copy = job;
    fvi_copy_elements(dst, src,
                      (fvi_dimension){count, copy->runs.src_stride, copy->runs.dst_stride},
                      copy->run, copy->bytes);
}

void fvi_copy_band(const fvi_band *band, fvi_tensor_iterator *iterator, size_t bytes)
{
    fvi_dimension run = fvi_remove_short_runs(iterator);
    copy_job copy = {iterator->dimensions[iterator->rank - 1], run, bytes};
    /* Short runs may be copied a column at a time, so a visit stays within L1. */
    fvi_visit_band(band, iterator, run.size > 1 ? 2048 / run.size : 1 << 14, copy_runs, &copy);
}
