/* PNG, through libpng. Samples are taken as stored, with no gamma correction. */
#include "formats.h"

#include <png.h>
#include <string.h>

enum { MAX_DEFLATE_RATIO = 1032 };

static void on_error(png_structp png, png_const_charp message)
{
    io_fail(png_get_error_ptr(png), "PNG: %s", message);
    png_longjmp(png, 1);
}

/* Warnings are about metadata, such as colour profiles, that does not change the samples. */
static void on_warning(png_structp, png_const_charp)
{
}

static void consume_bytes(png_structp png, png_bytep dst, size_t count)
{
    io_bytes *unread = png_get_io_ptr(png);
    if (count > unread->size)
        png_error(png, "the file is truncated");
    memcpy(dst, unread->data, count);
    unread->data += count;
    unread->size -= count;
}

static bool decode_png(png_structp png, png_infop info, io_bytes *unread, io_array *array,
                       io_error *error)
{
    png_set_read_fn(png, unread, consume_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Skip text and profiles, for which libpng would allocate whatever length they claim. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "eXIf", 1);
    png_read_info(png, info);

    uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    int color_type = png_get_color_type(png, info);
    bool has_alpha = (color_type & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS);
    if ((uint64_t)png_get_rowbytes(png, info) * height / MAX_DEFLATE_RATIO > unread->size)
        return io_fail(error, "the file is truncated: too short for %ux%u pixels", width, height);
    if (!io_allocate_image(array, width, height,
                           png_get_bit_depth(png, info) == 16 ? FV_U16 : FV_U8,
                           (color_type & PNG_COLOR_MASK_COLOR ? 3 : 1) + has_alpha, error))
        return false;

    png_set_expand(png);
    png_set_swap(png);
    int pass_count = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t stride = (size_t)array->tensor.strides_bytes[0];
    if (png_get_rowbytes(png, info) != stride)
        return io_fail(error, "PNG: the transparency chunk does not suit the image");
    for (int pass = 0; pass < pass_count; pass++)
        for (uint32_t y = 0; y < height; y++)
            png_read_row(png, (png_bytep)array->tensor.data + y * stride, NULL);
    png_read_end(png, info);

    png_bytep exif = NULL;
    png_uint_32 exif_size = 0;
    png_get_eXIf_1(png, info, &exif_size, &exif);
    return io_apply_exif(array, exif, exif_size, error);
}

static bool try_decode(png_structp png, png_infop info, io_bytes *unread, io_array *array,
                       io_error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return decode_png(png, info, unread, array, error);
}

bool io_decode_png(io_bytes file, io_array *array, io_error *error)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool is_ok =
        info ? try_decode(png, info, &file, array, error) : io_fail(error, "out of memory");
    png_destroy_read_struct(&png, &info, NULL);
    return is_ok;
}

static bool try_encode(png_structp png, png_infop info, FILE *file, const fv_image *image)
{
    static const int color_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                      PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, file);
    /* Compression takes far longer than any operation, so choose its quickest useful form. */
    png_set_compression_level(png, 1);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height,
                 image->type == FV_U16 ? 16 : 8, color_types[image->channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_swap(png);
    for (int y = 0; y < image->height; y++)
        png_write_row(png, fv_image_row(image, y));
    png_write_end(png, NULL);
    return true;
}

bool io_encode_png(FILE *file, const fv_tensor *tensor, io_error *error)
{
    fv_image image;
    if (tensor->type != FV_U8 && tensor->type != FV_U16)
        return io_fail(error, "PNG holds U8 or U16, not %s; write .npy",
                       fv_type_name(tensor->type));
    if (!io_as_image(tensor, &image, error))
        return false;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool is_ok = info ? try_encode(png, info, file, &image) : io_fail(error, "out of memory");
    png_destroy_write_struct(&png, &info);
    return is_ok;
}
