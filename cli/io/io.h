/* Image and array files for the command, the benchmark and the examples.
 *
 * A file is read by its content and written by its extension: PNG, JPEG, PGM/PPM or NumPy's .npy.
 * What is read is packed, and its `data` is the caller's to free(). A function that fails returns
 * false with a message in `error`, and leaves nothing to free and every file as it was. */
#ifndef FOVEA_IO_H
#define FOVEA_IO_H

#include <fovea/core.h>

typedef struct io_error {
    char message[1024];
} io_error;

/* Sets the message. Returns false, for the caller to return. */
__attribute__((format(printf, 2, 3))) bool io_fail(io_error *error, const char *format, ...);

bool io_read_image(const char *path, fv_image *image, io_error *error);
bool io_write_image(const char *path, const fv_image *image, io_error *error);

/* A file's contents. An image is height x width, or height x width x channels. Unlike the
 * library's tensors, it may have a dimension of 0: an empty list. */
typedef struct io_array {
    fv_tensor tensor;
    bool is_image_file; /* From PNG, JPEG or PNM, so its channels are grey or RGB, and alpha. */
    const char *narrowed_from; /* "float64" or "int64", which the library lacks; otherwise null. */
} io_array;

bool io_read_array(const char *path, io_array *array, io_error *error);

/* Writes all of the files or none. */
bool io_write_tensors(int count, const char *const *paths, const fv_tensor *tensors,
                      io_error *error);

typedef struct io_bytes {
    uint8_t *data;
    size_t size;
} io_bytes;

/* A raw frame: the whole file, or the elements of an .npy. */
bool io_read_bytes(const char *path, io_bytes *bytes, io_error *error);

/* Gives a tensor that has a type and a shape packed strides and zeroed memory. */
bool io_allocate_tensor(fv_tensor *tensor, io_error *error);

/* The number of elements, or SIZE_MAX if that is more than memory could hold. */
size_t io_count_elements(const fv_tensor *tensor);

/* Element `index` of a packed tensor of any type but F16. */
double io_get_element(const fv_tensor *tensor, size_t index);

/* Stores the value or, if it does not fit the type, another one. */
void io_set_element(const fv_tensor *tensor, size_t index, double value);

/* Changes the type of a tensor that was read, if every value stays the same. */
bool io_convert_exactly(fv_tensor *tensor, fv_type type);

/* Rounds an image from PNG, JPEG or PNM to 8 bits, and expands grey with alpha to RGBA. */
bool io_convert_to_frame_format(io_array *array, io_error *error);

/* Conversions between views of the same memory. */
fv_tensor io_as_tensor(const fv_image *image);
bool io_as_image(const fv_tensor *tensor, fv_image *image, io_error *error);

#endif
