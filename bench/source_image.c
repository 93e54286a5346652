/* The image that every input is made from: a file or the built-in photograph, as RGB. */
#include "source_image.h"

#include <stdlib.h>
#include <string.h>

#include "buffers.h"
#include "cli/io/formats.h"

/* The photograph is embedded, so that the executable can be copied to a board alone. */
__asm__(".pushsection .rodata\n"
        "bench_scene:\n"
        ".incbin \"" BENCH_SCENE_PATH "\"\n"
        "bench_scene_end:\n"
        ".popsection");
__attribute__((visibility("hidden"))) extern uint8_t bench_scene[], bench_scene_end[];

static fv_image decode_image(const char *path)
{
    fv_image image;
    io_error error;
    io_array array = {0};
    io_bytes scene = {bench_scene, (uintptr_t)bench_scene_end - (uintptr_t)bench_scene};
    bool is_decoded =
        path ? io_read_image(path, &image, &error)
             : io_decode_png(scene, &array, &error) && io_as_image(&array.tensor, &image, &error);
    if (!is_decoded)
        bench_fail("%s", error.message);
    if (image.type != FV_U8)
        bench_fail("%s holds %s, and the image must be U8", path, fv_type_name(image.type));
    return image;
}

/* Grey is repeated in all three channels, and alpha is dropped. */
static void copy_as_rgb(uint8_t *dst, const uint8_t *src, size_t pixel_count, int channels)
{
    if (channels == 3) {
        memcpy(dst, src, 3 * pixel_count);
        return;
    }
    for (size_t x = 0; x < pixel_count; x++, src += channels)
        for (int channel = 0; channel < 3; channel++)
            *dst++ = src[channels < 3 ? 0 : channel];
}

fv_image bench_load_source_image(const bench_settings *settings)
{
    static fv_image rgb;
    if (rgb.data)
        return rgb;
    fv_image tile = decode_image(settings->image_path);
    rgb = bench_allocate_image(settings->width ? settings->width : tile.width,
                               settings->height ? settings->height : tile.height, FV_U8, 3,
                               settings->pad_bytes);
    for (int y = 0; y < rgb.height; y++)
        for (int x = 0; x < rgb.width; x += tile.width)
            copy_as_rgb((uint8_t *)fv_image_row(&rgb, y) + (size_t)3 * x,
                        fv_image_row(&tile, y % tile.height),
                        rgb.width - x < tile.width ? rgb.width - x : tile.width, tile.channels);
    free(tile.data);
    return rgb;
}
