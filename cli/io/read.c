/* Loads a file and selects its decoder. */
#include "formats.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { SIGNATURE_BYTES = 8 };

static io_decoder *find_decoder(io_bytes prefix)
{
    static const struct {
        const char *signature;
        io_decoder *decode;
    } formats[] = {
        {"\x89PNG", io_decode_png}, {"\xff\xd8", io_decode_jpeg}, {"\x93NUMPY", io_decode_npy},
        {"P1", io_decode_pnm},      {"P2", io_decode_pnm},        {"P3", io_decode_pnm},
        {"P4", io_decode_pnm},      {"P5", io_decode_pnm},        {"P6", io_decode_pnm},
    };
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        size_t length = strlen(formats[i].signature);
        if (prefix.size >= length && memcmp(prefix.data, formats[i].signature, length) == 0)
            return formats[i].decode;
    }
    return NULL;
}

/* Reads until `bytes` holds `size` bytes or the file ends. */
static bool read_up_to(FILE *file, io_bytes *bytes, uint64_t size, io_error *error)
{
    uint8_t *grown = size <= PTRDIFF_MAX ? realloc(bytes->data, (size_t)size) : NULL;
    if (!grown)
        return io_fail(error, "not enough memory to read the file");
    bytes->data = grown;
    bytes->size += fread(grown + bytes->size, 1, (size_t)size - bytes->size, file);
    if (!ferror(file))
        return true;
    io_report_errno(error);
    return false;
}

/* A pipe has no size, so its buffer doubles. */
static bool read_to_end(FILE *file, io_bytes *bytes, io_error *error)
{
    struct stat status;
    uint64_t size = SIGNATURE_BYTES + 1;
    if (fstat(fileno(file), &status) == 0)
        size += (uint64_t)status.st_size;
    for (; !feof(file); size *= 2)
        if (!read_up_to(file, bytes, size, error))
            return false;
    return true;
}

static bool unwrap_npy(io_bytes *bytes, io_error *error)
{
    io_array array = {0};
    bool is_ok = io_decode_npy(*bytes, &array, error);
    if (is_ok && array.tensor.type != FV_U16 && !io_convert_exactly(&array.tensor, FV_U8))
        is_ok = io_fail(error, "a frame in an .npy must be uint8 or uint16");
    free(bytes->data);
    *bytes = (io_bytes){array.tensor.data, fv_tensor_bytes(&array.tensor)};
    return is_ok;
}

bool io_read_bytes(const char *path, io_bytes *bytes, io_error *error)
{
    *bytes = (io_bytes){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return io_fail(error, "%s: %s", path, strerror(errno));
    bool is_ok = read_to_end(file, bytes, error) &&
                 (find_decoder(*bytes) != io_decode_npy || unwrap_npy(bytes, error));
    fclose(file);
    if (is_ok)
        return true;
    free(bytes->data);
    *bytes = (io_bytes){0};
    return io_prefix_error(error, path);
}

static bool decode_file(FILE *file, io_bytes *bytes, io_array *array, io_error *error)
{
    if (!read_up_to(file, bytes, SIGNATURE_BYTES, error))
        return false;
    if (bytes->size == 0)
        return io_fail(error, "the file is empty");
    if (bytes->size >= 3 &&
        (memcmp(bytes->data, "\xef\xbb\xbf", 3) == 0 || memcmp(bytes->data, "\xff\xfe", 2) == 0))
        return io_fail(error, "the file is text with a byte-order mark; save PNM as plain ASCII");
    io_decoder *decode = find_decoder(*bytes);
    if (!decode)
        return io_fail(error, "not a PNG, JPEG, PNM or .npy file");
    return read_to_end(file, bytes, error) && decode(*bytes, array, error);
}

bool io_read_array(const char *path, io_array *array, io_error *error)
{
    *array = (io_array){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return io_fail(error, "%s: %s", path, strerror(errno));
    io_bytes bytes = {0};
    bool is_ok = decode_file(file, &bytes, array, error);
    fclose(file);
    free(bytes.data);
    if (is_ok)
        return true;
    free(array->tensor.data);
    *array = (io_array){0};
    return io_prefix_error(error, path);
}

bool io_read_image(const char *path, fv_image *image, io_error *error)
{
    io_array array;
    if (!io_read_array(path, &array, error))
        return false;
    if (io_as_image(&array.tensor, image, error))
        return true;
    free(array.tensor.data);
    return io_prefix_error(error, path);
}
