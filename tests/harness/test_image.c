#include "cli/io/io.h"
#include "tests/harness/internal.h"

#include <stdio.h>
#include <stdlib.h>

fv_image load_test_image(const char *name, int channels)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", PHOTO_DIRECTORY, name);
    fv_image file;
    io_error error;
    if (!io_read_image(path, &file, &error))
        fail_msg("%s", error.message);
    fv_image image = make_filled_image(file.width, file.height, FV_U8, channels, 0);
    const uint8_t *src = file.data;
    uint8_t *dst = image.data;
    ptrdiff_t channel_step = file.channels >= 3;
    for (int i = 0; i < file.width * file.height; i++, src += file.channels) {
        int luma =
            (299 * src[0] + 587 * src[channel_step] + 114 * src[2 * channel_step] + 500) / 1000;
        for (int c = 0; c < channels; c++)
            *dst++ = (uint8_t)(channels == 1 ? luma : src[c * channel_step]);
    }
    free(file.data);
    return image;
}
