/* JPEG, through libjpeg. */
#include "formats.h"

#include <setjmp.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

enum { QUALITY = 95, EXIF_MARKER = JPEG_APP0 + 1 };

typedef struct error_handler {
    struct jpeg_error_mgr manager;
    jmp_buf jump_buffer;
    io_error *error;
} error_handler;

static void on_error(j_common_ptr jpeg)
{
    error_handler *handler = (error_handler *)jpeg->err;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        io_fail(handler->error, "JPEG: the file is truncated");
    else
        io_fail(handler->error, "JPEG: %s", message);
    longjmp(handler->jump_buffer, 1);
}

/* After most warnings libjpeg would synthesise the missing pixels. These three, common in files
 * from webcams and phones, lose nothing. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_NOT_SEQUENTIAL)
        on_error(jpeg);
}

static struct jpeg_error_mgr *init_error_handler(error_handler *handler, io_error *error)
{
    jpeg_std_error(&handler->manager);
    handler->manager.error_exit = on_error;
    handler->manager.emit_message = on_message;
    handler->error = error;
    return &handler->manager;
}

/* JPEG files store ink inverted, as Adobe's programs do: 255 is none. */
static void convert_cmyk_to_rgb(const uint8_t *cmyk, uint8_t *rgb, size_t width)
{
    for (size_t x = 0; x < width; x++, cmyk += 4)
        for (int c = 0; c < 3; c++)
            *rgb++ = (uint8_t)((cmyk[c] * cmyk[3] + 127) / 255);
}

static bool decode_jpeg(j_decompress_ptr jpeg, io_bytes file, io_array *array, io_error *error)
{
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file.data, file.size);
    jpeg_save_markers(jpeg, EXIF_MARKER, 0xffff);
    jpeg_read_header(jpeg, TRUE);

    /* Huffman coding spends at least a bit on each block of 64 pixels. */
    uint32_t width = jpeg->image_width, height = jpeg->image_height;
    if (!jpeg->arith_code && (uint64_t)width * height / 64 / 8 > file.size)
        return io_fail(error, "the file is truncated: too short for %ux%u pixels", width, height);
    bool is_cmyk = jpeg->out_color_space == JCS_CMYK;
    if (!io_allocate_image(array, width, height, FV_U8, is_cmyk ? 3 : jpeg->num_components, error))
        return false;

    jpeg_start_decompress(jpeg);
    JSAMPARRAY cmyk_rows = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, width * 4, 1);
    for (uint32_t y = 0; y < height; y++) {
        JSAMPROW row = (JSAMPROW)array->tensor.data + y * (size_t)array->tensor.strides_bytes[0];
        jpeg_read_scanlines(jpeg, is_cmyk ? cmyk_rows : &row, 1);
        if (is_cmyk)
            convert_cmyk_to_rgb(cmyk_rows[0], row, width);
    }

    static const char exif[6] = "Exif\0";
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->data_length >= sizeof exif && memcmp(marker->data, exif, sizeof exif) == 0)
            return io_apply_exif(array, marker->data + sizeof exif,
                                 marker->data_length - sizeof exif, error);
    return true;
}

static bool try_decode(j_decompress_ptr jpeg, error_handler *handler, io_bytes file,
                       io_array *array)
{
    if (setjmp(handler->jump_buffer))
        return false;
    return decode_jpeg(jpeg, file, array, handler->error);
}

bool io_decode_jpeg(io_bytes file, io_array *array, io_error *error)
{
    error_handler handler;
    struct jpeg_decompress_struct jpeg = {.err = init_error_handler(&handler, error)};
    bool is_ok = try_decode(&jpeg, &handler, file, array);
    jpeg_destroy_decompress(&jpeg);
    return is_ok;
}

static bool try_encode(j_compress_ptr jpeg, error_handler *handler, FILE *file,
                       const fv_image *image)
{
    if (setjmp(handler->jump_buffer))
        return false;
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, file);
    jpeg->image_width = (JDIMENSION)image->width;
    jpeg->image_height = (JDIMENSION)image->height;
    jpeg->input_components = image->channels;
    jpeg->in_color_space = image->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg_start_compress(jpeg, TRUE);
    for (int y = 0; y < image->height; y++) {
        JSAMPROW row = fv_image_row(image, y);
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    return true;
}

bool io_encode_jpeg(FILE *file, const fv_tensor *tensor, io_error *error)
{
    fv_image image;
    if (tensor->type != FV_U8)
        return io_fail(error, "JPEG holds U8, not %s; write .npy", fv_type_name(tensor->type));
    if (!io_as_image(tensor, &image, error))
        return false;
    if (image.channels != 1 && image.channels != 3)
        return io_fail(error, "JPEG holds 1 or 3 channels, not %d; write .png", image.channels);
    error_handler handler;
    struct jpeg_compress_struct jpeg = {.err = init_error_handler(&handler, error)};
    bool is_ok = try_encode(&jpeg, &handler, file, &image);
    jpeg_destroy_compress(&jpeg);
    return is_ok;
}
