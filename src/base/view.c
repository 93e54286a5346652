#include "src/base/view.h"

#include "src/base/memory.h"

size_t fv_type_bytes(fv_type type)
{
    return type >= FV_U8 && type <= FV_U64 ? fvi_get_element_bytes(type) : 0;
}

const char *fv_type_name(fv_type type)
{
    static const char names[][4] = {"U8", "S8", "U16", "S16", "F16", "U32", "S32", "F32", "U64"};
    return fv_type_bytes(type) ? names[type - FV_U8] : "no type";
}

static bool has_valid_shape(const fv_image *image)
{
    return fv_type_bytes(image->type) && image->width >= 1 && image->width <= FV_MAX_SIDE &&
           image->height >= 1 && image->height <= FV_MAX_SIDE && image->channels >= 1 &&
           image->channels <= FV_MAX_CHANNELS;
}

fv_image fv_wrap(const void *data, int width, int height, ptrdiff_t stride_bytes, fv_type type,
                 int channels)
{
    fv_image image = {(void *)data, stride_bytes, width, height, type, channels, 0};
    if (stride_bytes == 0 && has_valid_shape(&image))
        image.stride_bytes = (ptrdiff_t)fvi_get_row_bytes(&image);
    return image;
}

fv_image fv_crop(const fv_image *image, int x, int y, int width, int height)
{
    if (!image || !has_valid_shape(image) || x < 0 || y < 0 || width < 1 || height < 1 ||
        width > image->width - x || height > image->height - y)
        return (fv_image){.width = -1, .height = -1, .type = FV_U8, .channels = 1};
    fv_image crop = *image;
    /* A recorded view may have no pixels, so its id carries the position to the pipeline. */
    if (crop.id)
        crop.id += (uint64_t)y << 16 | (uint64_t)x;
    crop.width = width;
    crop.height = height;
    if (image->data)
        crop.data = (uint8_t *)fv_image_row(image, y) + (size_t)x * fvi_get_pixel_bytes(image);
    return crop;
}

size_t fv_image_bytes(const fv_image *image)
{
    if (!image || !has_valid_shape(image))
        return 0;
    size_t bytes = fvi_multiply_bytes(fvi_get_row_bytes(image), (size_t)image->height);
    return bytes > PTRDIFF_MAX ? 0 : bytes;
}
