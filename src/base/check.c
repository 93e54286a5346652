#include "src/base/check.h"

#include <stdio.h>

bool fvi_check_int(fv_context *fv, const char *name, int value, int low, int high)
{
    return (value >= low && value <= high) ||
           fvi_set_error(fv, FV_ERROR_RANGE, "%s is %d, not from %d to %d", name, value, low, high);
}

bool fvi_check_odd(fv_context *fv, const char *name, int value, int low, int high)
{
    return (value >= low && value <= high && value % 2) ||
           fvi_set_error(fv, FV_ERROR_RANGE, "%s is %d, not an odd number from %d to %d", name,
                         value, low, high);
}

bool fvi_check_real(fv_context *fv, const char *name, double value, double low, double high)
{
    return (value >= low && value <= high) ||
           fvi_set_error(fv, FV_ERROR_RANGE, "%s is %g, not from %g to %g", name, value, low, high);
}

/* Writes a set of types, or of numbers, as "U8, U16 or F32". */
FVI_COLD static const char *format_set(char text[64], unsigned set, bool is_type_set)
{
    char *end = text;
    for (unsigned member = 0; set; member++, set >>= 1) {
        unsigned remaining = set >> 1;
        const char *separator = !remaining ? "" : remaining & (remaining - 1) ? ", " : " or ";
        const char digit[2] = {(char)('0' + member)};
        if (set & 1)
            end += snprintf(end, 8, "%s%s", is_type_set ? fv_type_name((fv_type)member) : digit,
                            separator);
    }
    return text;
}

bool fvi_check_type(fv_context *fv, const char *name, fv_type type, unsigned types)
{
    char text[64];
    return fvi_is_in_set(types, type) ||
           fvi_set_error(fv, FV_ERROR_TYPE, "%s is %s, not %s", name, fv_type_name(type),
                         format_set(text, types, true));
}

FVI_INLINE bool is_empty(const fv_image *image)
{
    return !image->data && !image->width && !image->height;
}

FVI_COLD static bool report_size_error(fv_context *fv, const char *name, const fv_image *image)
{
    if (is_empty(image))
        return fv->call.mode == FVI_MODE_RECORD
                   ? fvi_set_error(fv, FV_ERROR_PIPELINE, "%s is empty: nothing produces it", name)
                   : fvi_set_error(fv, FV_ERROR_NULL, "%s is an empty view", name);
    if (image->width == -1 && image->height == -1)
        return fvi_set_error(fv, FV_ERROR_SHAPE, "%s is a crop that is not inside its image", name);
    return fvi_set_error(fv, FV_ERROR_SHAPE, "%s is %dx%d; sides must be from 1 to %d", name,
                         image->width, image->height, FV_MAX_SIDE);
}

static const char *get_plural_suffix(int count)
{
    return count == 1 ? "" : "s";
}

/* The image's shape and type are valid. */
FVI_COLD static bool check_layout(fv_context *fv, const char *name, const fv_image *image)
{
    if (!image->data)
        return !fvi_is_running(fv) || fvi_set_error(fv, FV_ERROR_NULL, "%s has no pixels", name);
    size_t element_bytes = fvi_get_element_bytes(image->type);
    size_t stride = (size_t)image->stride_bytes;
    stride = image->stride_bytes < 0 ? -stride : stride;
    if (stride < fvi_get_row_bytes(image))
        return fvi_set_error(fv, FV_ERROR_LAYOUT,
                             "%s has a stride of %ld bytes, less than a row's %lu", name,
                             (long)image->stride_bytes, (unsigned long)fvi_get_row_bytes(image));
    if (((uintptr_t)image->data | stride) & (element_bytes - 1))
        return fvi_set_error(fv, FV_ERROR_LAYOUT,
                             "%s has an address or stride not aligned to %lu bytes", name,
                             (unsigned long)element_bytes);
    if (fvi_multiply_bytes(stride, (size_t)image->height) > PTRDIFF_MAX)
        return fvi_set_error(fv, FV_ERROR_LAYOUT, "%s spans more than the address space", name);
    return true;
}

FVI_COLD bool fvi_check_shape(fv_context *fv, const char *name, const fv_image *image,
                              unsigned types, unsigned channels)
{
    char text[64];
    if (!image)
        return fvi_check_pointer(fv, name, image);
    if (!fvi_has_valid_size(image))
        return report_size_error(fv, name, image);
    if (!fvi_is_in_set(types, image->type))
        return fvi_check_type(fv, name, image->type, types);
    if (!fvi_is_in_set(channels, (unsigned)image->channels))
        return fvi_set_error(fv, FV_ERROR_SHAPE, "%s has %d channel%s, not %s", name,
                             image->channels, get_plural_suffix(image->channels),
                             format_set(text, channels, false));
    return true;
}

bool fvi_diagnose_src(fv_context *fv, const char *name, const fv_image *image, unsigned types,
                      unsigned channels)
{
    return fvi_check_shape(fv, name, image, types, channels) && check_layout(fv, name, image);
}

bool fvi_diagnose_shape(fv_context *fv, const char *name, const fv_image *image, int width,
                        int height, fv_type type, int channels)
{
    if (!image)
        return fvi_check_pointer(fv, name, image);
    if (!fvi_has_valid_size(image))
        return report_size_error(fv, name, image);
    if (image->width != width || image->height != height)
        return fvi_set_error(fv, FV_ERROR_SHAPE, "%s is %dx%d, not %dx%d", name, image->width,
                             image->height, width, height);
    if (image->type != type)
        return fvi_set_error(fv, FV_ERROR_TYPE, "%s is %s, not %s", name, fv_type_name(image->type),
                             fv_type_name(type));
    if (image->channels != channels)
        return fvi_set_error(fv, FV_ERROR_SHAPE, "%s has %d channel%s, not %d", name,
                             image->channels, get_plural_suffix(image->channels), channels);
    return check_layout(fv, name, image);
}

bool fvi_check_dst(fv_context *fv, const char *name, fv_image *image, int width, int height,
                   fv_type type, int channels)
{
    if ((unsigned)width - 1 >= FV_MAX_SIDE || (unsigned)height - 1 >= FV_MAX_SIDE)
        return fvi_set_error(fv, FV_ERROR_SHAPE, "%s would be %dx%d; sides must be from 1 to %d",
                             name, width, height, FV_MAX_SIDE);
    if (!fvi_is_running(fv) && image && !image->data) {
        /* What the caller has stated stays, and is compared below. */
        bool has_size = image->width || image->height;
        uint64_t id = image->id;
        *image = fv_wrap(NULL, has_size ? image->width : width, has_size ? image->height : height,
                         0, fvi_get_type_or_default(image, type),
                         image->channels ? image->channels : channels);
        image->id = id;
    }
    return fvi_matches_fast_path(image, width, height, type, channels) ||
           fvi_diagnose_shape(fv, name, image, width, height, type, channels);
}
