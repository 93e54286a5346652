/* Tensor views and their checks. */
#include "src/base/check.h"

static bool has_valid_shape(const fv_tensor *tensor)
{
    bool is_valid = fv_type_bytes(tensor->type) && tensor->rank >= 1 && tensor->rank <= FV_MAX_RANK;
    for (int d = 0; is_valid && d < tensor->rank; d++)
        is_valid = tensor->shape[d] >= 1;
    return is_valid;
}

size_t fv_tensor_bytes(const fv_tensor *tensor)
{
    if (!tensor || !has_valid_shape(tensor))
        return 0;
    size_t bytes = fvi_get_element_bytes(tensor->type);
    for (int d = 0; d < tensor->rank; d++)
        bytes = fvi_multiply_bytes(bytes, (size_t)tensor->shape[d]);
    return bytes > PTRDIFF_MAX ? 0 : bytes;
}

fv_tensor fv_wrap_tensor(const void *data, fv_type type, int rank, const int *shape)
{
    fv_tensor tensor = {.data = (void *)data, .type = type, .rank = rank};
    if (shape && rank >= 1 && rank <= FV_MAX_RANK)
        memcpy(tensor.shape, shape, (size_t)rank * sizeof *shape);
    if (!fv_tensor_bytes(&tensor))
        return tensor;
    ptrdiff_t stride = (ptrdiff_t)fvi_get_element_bytes(type);
    for (int d = rank - 1; d >= 0; stride *= tensor.shape[d--])
        tensor.strides_bytes[d] = stride;
    return tensor;
}

static bool check_layout(fv_context *fv, const char *name, const fv_tensor *tensor)
{
    if (!tensor->data)
        return !fvi_is_running(fv) || fvi_set_error(fv, FV_ERROR_NULL, "%s has no data", name);
    size_t element_bytes = fvi_get_element_bytes(tensor->type), span = element_bytes;
    uintptr_t bits = (uintptr_t)tensor->data;
    for (int d = 0; d < tensor->rank; d++) {
        size_t stride = fvi_abs_stride(tensor->strides_bytes[d]);
        bits |= stride;
        span = fvi_add_bytes(span, fvi_multiply_bytes(stride, (size_t)tensor->shape[d] - 1));
    }
    if (bits & (element_bytes - 1))
        return fvi_set_error(fv, FV_ERROR_LAYOUT,
                             "%s has an address or stride not aligned to %lu bytes", name,
                             (unsigned long)element_bytes);
    return span <= PTRDIFF_MAX ||
           fvi_set_error(fv, FV_ERROR_LAYOUT, "%s spans more than the address space", name);
}

bool fvi_check_src_tensor(fv_context *fv, const char *name, const fv_tensor *tensor, unsigned types)
{
    if (!fvi_check_pointer(fv, name, tensor) || !fvi_check_type(fv, name, tensor->type, types))
        return false;
    if (!has_valid_shape(tensor))
        return fvi_set_error(fv, FV_ERROR_SHAPE,
                             "%s needs 1 to %d dimensions of at least 1 element", name,
                             FV_MAX_RANK);
    if (!fv_tensor_bytes(tensor))
        return fvi_set_error(fv, FV_ERROR_SHAPE, "%s is larger than the address space", name);
    return check_layout(fv, name, tensor);
}

/* Each dimension must step over all that the dimensions of smaller stride span. */
static bool check_distinct_elements(fv_context *fv, const char *name, const fv_tensor *tensor)
{
    for (int d = 0; d < tensor->rank; d++) {
        size_t stride = fvi_abs_stride(tensor->strides_bytes[d]);
        size_t inner_bytes = fvi_get_element_bytes(tensor->type);
        for (int other = 0; other < tensor->rank; other++)
            if (other != d && fvi_abs_stride(tensor->strides_bytes[other]) <= stride)
                inner_bytes +=
                    fvi_abs_stride(tensor->strides_bytes[other]) * (tensor->shape[other] - 1u);
        if (tensor->shape[d] > 1 && stride < inner_bytes)
            return fvi_set_error(
                fv, FV_ERROR_LAYOUT,
                "%s has a stride of %lu bytes in dimension %d, less than the %lu inside", name,
                (unsigned long)stride, d, (unsigned long)inner_bytes);
    }
    return true;
}

bool fvi_check_dst_tensor(fv_context *fv, const char *name, fv_tensor *tensor, fv_type type,
                          int rank, const int *shape)
{
    if (!fvi_check_pointer(fv, name, tensor))
        return false;
    if (!fvi_is_running(fv) && !tensor->data && !tensor->rank)
        *tensor = fv_wrap_tensor(NULL, tensor->type ? tensor->type : type, rank, shape);
    if (!fvi_check_src_tensor(fv, name, tensor, 1u << type))
        return false;
    if (tensor->rank != rank)
        return fvi_set_error(fv, FV_ERROR_SHAPE, "%s has %d dimensions, not %d", name, tensor->rank,
                             rank);
    for (int d = 0; d < rank; d++)
        if (tensor->shape[d] != shape[d])
            return fvi_set_error(fv, FV_ERROR_SHAPE, "%s has %d elements in dimension %d, not %d",
                                 name, tensor->shape[d], d, shape[d]);
    return !tensor->data || check_distinct_elements(fv, name, tensor);
}
