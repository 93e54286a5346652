/* A libFuzzer target for the parsers in cli/io: PNM, .npy and EXIF. scripts/fuzz runs it. */
#include "cli/io/formats.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void fuzz_decoder(io_decoder *decode, io_bytes file)
{
    io_array array = {0};
    io_error error = {""};
    bool is_ok = decode(file, &array, &error);
    /* A rejection has a message, and a result is no larger than a bitmap of the file's size. */
    if (is_ok ? io_count_elements(&array.tensor) > 8 * file.size : !error.message[0])
        abort();
    if (is_ok && io_convert_exactly(&array.tensor, FV_S16) && array.tensor.type != FV_S16)
        abort();
    free(array.tensor.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    io_bytes file = {(uint8_t *)data, size};
    fuzz_decoder(io_decode_pnm, file);
    fuzz_decoder(io_decode_npy, file);

    io_array image = {0};
    io_error error;
    if (!io_allocate_image(&image, 3, 2, FV_U8, 3, &error) ||
        !io_apply_exif(&image, data, size, &error))
        abort();
    free(image.tensor.data);
    return 0;
}
