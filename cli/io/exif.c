/* Applies the EXIF orientation tag, which cameras write instead of rotating the pixels. */
#include "formats.h"

#include <stdlib.h>

enum { HEADER_BYTES = 8, ENTRY_BYTES = 12, ORIENTATION_TAG = 0x0112 };

static uint32_t read_integer(const uint8_t *exif, size_t offset, size_t bytes)
{
    bool is_big_endian = exif[0] == 'M';
    uint32_t value = 0;
    for (size_t i = 0; i < bytes; i++)
        value = value << 8 | exif[offset + (is_big_endian ? i : bytes - 1 - i)];
    return value;
}

/* The tag's value in the first TIFF directory, or 0. */
static uint32_t find_orientation(const uint8_t *exif, size_t size)
{
    if (size < HEADER_BYTES)
        return 0;
    size_t entry_offset = read_integer(exif, 4, 4);
    if (entry_offset > size - 2)
        return 0;
    uint32_t entry_count = read_integer(exif, entry_offset, 2);
    for (entry_offset += 2; entry_count > 0 && size - entry_offset >= ENTRY_BYTES;
         entry_count--, entry_offset += ENTRY_BYTES)
        if (read_integer(exif, entry_offset, 2) == ORIENTATION_TAG)
            return read_integer(exif, entry_offset + 8, 2);
    return 0;
}

static void flip_image(fv_tensor *view, int axis)
{
    view->data = (char *)view->data + (view->shape[axis] - 1) * view->strides_bytes[axis];
    view->strides_bytes[axis] = -view->strides_bytes[axis];
}

bool io_apply_exif(io_array *array, const uint8_t *exif, size_t size, io_error *error)
{
    uint32_t orientation = find_orientation(exif, size);
    if (orientation < 2 || orientation > 8)
        return true;

    /* 1 to 4 are: as stored, flipped in x, rotated 180°, flipped in y. 5 to 8 transpose first. */
    fv_tensor view = array->tensor;
    if (orientation >= 5) {
        for (int axis = 0; axis < 2; axis++) {
            view.shape[axis] = array->tensor.shape[1 - axis];
            view.strides_bytes[axis] = array->tensor.strides_bytes[1 - axis];
        }
        orientation -= 4;
    }
    if (orientation == 2 || orientation == 3)
        flip_image(&view, 1);
    if (orientation >= 3)
        flip_image(&view, 0);

    fv_tensor upright = view;
    if (!io_allocate_tensor(&upright, error))
        return false;
    io_pack(&view, upright.data);
    free(array->tensor.data);
    array->tensor = upright;
    return true;
}
