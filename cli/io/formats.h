/* The contract of a file format. */
#ifndef FOVEA_IO_FORMATS_H
#define FOVEA_IO_FORMATS_H

#include "io.h"

#include <stdio.h>

/* A decoder gets a whole file and a zeroed array, whose data the caller frees even on failure.
 * It compares the size in the header with the file's size before it allocates. */
typedef bool io_decoder(io_bytes file, io_array *array, io_error *error);
io_decoder io_decode_png, io_decode_jpeg, io_decode_pnm, io_decode_npy;

/* The caller of an encoder checks the stream for errors. */
typedef bool io_encoder(FILE *file, const fv_tensor *tensor, io_error *error);
io_encoder io_encode_png, io_encode_jpeg, io_encode_pgm, io_encode_ppm, io_encode_pnm,
    io_encode_npy;

/* Allocates an image, if its sides are within the library's limit. */
bool io_allocate_image(io_array *array, uint32_t width, uint32_t height, fv_type type, int channels,
                       io_error *error);

/* Orients an image, as the EXIF block (from its byte-order mark on) says. */
bool io_apply_exif(io_array *array, const uint8_t *exif, size_t size, io_error *error);

/* Copies the elements of a tensor with any strides into packed memory. */
void io_pack(const fv_tensor *tensor, void *packed);

/* Sets the message to that of errno. Returns false. */
bool io_report_errno(io_error *error);

/* Prepends "path: " to the message. Returns false. */
bool io_prefix_error(io_error *error, const char *path);

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The file formats assume a little-endian machine"
#endif

#endif
