/* Arrays in memory: sizes, layouts and element types. */
#include "formats.h"

#include <stdlib.h>
#include <string.h>

size_t io_count_elements(const fv_tensor *tensor)
{
    size_t count = 1;
    for (int i = 0; i < tensor->rank; i++)
        if (__builtin_mul_overflow(count, tensor->shape[i], &count))
            count = SIZE_MAX;
    return count;
}

bool io_allocate_tensor(fv_tensor *tensor, io_error *error)
{
    ptrdiff_t bytes = (ptrdiff_t)fv_type_bytes(tensor->type);
    for (int i = tensor->rank - 1; i >= 0; i--) {
        tensor->strides_bytes[i] = bytes;
        if (__builtin_mul_overflow(bytes, tensor->shape[i], &bytes))
            return io_fail(error, "the array is too large for memory");
    }
    tensor->data = calloc(bytes ? (size_t)bytes : 1, 1);
    return tensor->data || io_fail(error, "not enough memory for an array of %td bytes", bytes);
}

static bool check_sides(uint32_t width, uint32_t height, io_error *error)
{
    if (width >= 1 && width <= FV_MAX_SIDE && height >= 1 && height <= FV_MAX_SIDE)
        return true;
    return io_fail(error, "the image is %ux%u; a side must be from 1 to %d", width, height,
                   FV_MAX_SIDE);
}

bool io_allocate_image(io_array *array, uint32_t width, uint32_t height, fv_type type, int channels,
                       io_error *error)
{
    if (!check_sides(width, height, error))
        return false;
    array->is_image_file = true;
    array->tensor = (fv_tensor){
        .type = type, .rank = channels == 1 ? 2 : 3, .shape = {(int)height, (int)width, channels}};
    return io_allocate_tensor(&array->tensor, error);
}

bool io_convert_to_frame_format(io_array *array, io_error *error)
{
    const fv_tensor src = array->tensor;
    int channels = src.rank == 3 ? src.shape[2] : 1;
    if (src.type == FV_U8 && channels != 2)
        return true;
    io_array converted = *array;
    if (!io_allocate_image(&converted, (uint32_t)src.shape[1], (uint32_t)src.shape[0], FV_U8,
                           channels == 2 ? 4 : channels, error))
        return false;
    uint8_t *dst = converted.tensor.data;
    for (size_t i = 0, count = io_count_elements(&converted.tensor); i < count; i++) {
        size_t index = channels == 2 ? i / 4 * 2 + (i % 4 == 3) : i;
        dst[i] = src.type == FV_U8 ? ((const uint8_t *)src.data)[index]
                                   : (uint8_t)((((const uint16_t *)src.data)[index] + 128) / 257);
    }
    free(src.data);
    *array = converted;
    return true;
}

fv_tensor io_as_tensor(const fv_image *image)
{
    ptrdiff_t element_bytes = (ptrdiff_t)fv_type_bytes(image->type);
    return (fv_tensor){
        .data = image->data,
        .type = image->type,
        .rank = image->channels == 1 ? 2 : 3,
        .shape = {image->height, image->width, image->channels},
        .strides_bytes = {image->stride_bytes, element_bytes * image->channels, element_bytes}};
}

bool io_as_image(const fv_tensor *tensor, fv_image *image, io_error *error)
{
    int channels = tensor->rank == 3 ? tensor->shape[2] : 1;
    if (tensor->rank != 2 && tensor->rank != 3)
        return io_fail(error, "an image has 2 or 3 dimensions, not %d", tensor->rank);
    if (channels < 1 || channels > FV_MAX_CHANNELS)
        return io_fail(error,
                       "an image is height x width x channels, with 1 to %d channels, not %d",
                       FV_MAX_CHANNELS, channels);
    if (!check_sides((uint32_t)tensor->shape[1], (uint32_t)tensor->shape[0], error))
        return false;
    *image = fv_wrap(tensor->data, tensor->shape[1], tensor->shape[0], tensor->strides_bytes[0],
                     tensor->type, channels);
    return true;
}

void io_pack(const fv_tensor *tensor, void *packed)
{
    if (io_count_elements(tensor) == 0)
        return;
    /* The contiguous inner dimensions are copied with one memcpy(). */
    ptrdiff_t run_bytes = (ptrdiff_t)fv_type_bytes(tensor->type);
    int outer_rank = tensor->rank;
    while (outer_rank > 0 && tensor->strides_bytes[outer_rank - 1] == run_bytes)
        run_bytes *= tensor->shape[--outer_rank];

    int index[FV_MAX_RANK] = {0};
    ptrdiff_t offset = 0;
    for (char *dst = packed;; dst += run_bytes) {
        memcpy(dst, (const char *)tensor->data + offset, (size_t)run_bytes);
        int i = outer_rank - 1;
        for (; i >= 0 && ++index[i] == tensor->shape[i]; i--) {
            offset -= (index[i] - 1) * tensor->strides_bytes[i];
            index[i] = 0;
        }
        if (i < 0)
            return;
        offset += tensor->strides_bytes[i];
    }
}

double io_get_element(const fv_tensor *tensor, size_t index)
{
    const void *data = tensor->data;
    switch (tensor->type) {
    case FV_U8: return ((const uint8_t *)data)[index];
    case FV_S8: return ((const int8_t *)data)[index];
    case FV_U16: return ((const uint16_t *)data)[index];
    case FV_S16: return ((const int16_t *)data)[index];
    case FV_U32: return ((const uint32_t *)data)[index];
    case FV_S32: return ((const int32_t *)data)[index];
    case FV_U64: return (double)((const uint64_t *)data)[index];
    default: return ((const float *)data)[index];
    }
}

void io_set_element(const fv_tensor *tensor, size_t index, double value)
{
    if (tensor->type == FV_F32) {
        ((float *)tensor->data)[index] = (float)value;
        return;
    }
    size_t bytes = fv_type_bytes(tensor->type);
    int64_t integer = value > -0x1p53 && value < 0x1p53 ? (int64_t)value : 0;
    memcpy((char *)tensor->data + index * bytes, &integer, bytes);
}

bool io_convert_exactly(fv_tensor *tensor, fv_type type)
{
    if (tensor->type == type)
        return true;
    fv_tensor converted = *tensor;
    converted.type = type;
    io_error unused;
    if (tensor->type == FV_F16 || type == FV_F16 || !io_allocate_tensor(&converted, &unused))
        return false;
    for (size_t i = 0, count = io_count_elements(tensor); i < count; i++) {
        double value = io_get_element(tensor, i);
        io_set_element(&converted, i, value);
        if (io_get_element(&converted, i) != value) {
            free(converted.data);
            return false;
        }
    }
    free(tensor->data);
    *tensor = converted;
    return true;
}
