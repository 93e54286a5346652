/* The memory that a case owns: outputs, intermediates and plain bytes. */
#include "buffers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void *bench_allocate(bench *b, size_t bytes)
{
    void *memory = bench_allocate_zeroed(bytes);
    bench_defer(b, free, memory);
    return memory;
}

uint8_t *bench_create_noise(bench *b, size_t bytes, uint32_t seed)
{
    uint8_t *noise = bench_allocate(b, bytes);
    for (size_t i = 0; i < bytes; i++) {
        seed = seed * 1664525 + 1013904223;
        noise[i] = (uint8_t)(seed >> 24);
    }
    return noise;
}

fv_image bench_allocate_image(int width, int height, fv_type type, int channels, int pad_bytes)
{
    size_t element_bytes = fv_type_bytes(type), bytes;
    size_t stride_bytes =
        ((size_t)width * channels + (pad_bytes + element_bytes - 1) / element_bytes) *
        element_bytes;
    if (__builtin_mul_overflow(stride_bytes, height, &bytes))
        bench_fail("out of memory for an image of %dx%d", width, height);
    return fv_wrap(bench_allocate_zeroed(bytes), width, height, (ptrdiff_t)stride_bytes, type,
                   channels);
}

fv_image bench_create_image(bench *b, int width, int height, fv_type type, int channels)
{
    int pad_bytes = bench_get_run(b)->settings->pad_bytes;
    fv_image image = bench_allocate_image(width, height, type, channels, pad_bytes);
    bench_defer(b, free, image.data);
    return image;
}

static fv_image register_output(bench *b, fv_image image)
{
    bench_run *run = bench_get_run(b);
    if (run->output_count == MAX_OUTPUTS)
        bench_fail("%s has more than %d outputs", run->name, MAX_OUTPUTS);
    run->outputs[run->output_count++] = image;
    return image;
}

fv_image bench_create_output_sized(bench *b, int width, int height, fv_type type, int channels)
{
    return register_output(b, bench_create_image(b, width, height, type, channels));
}

fv_image bench_create_output(bench *b, fv_type type, int channels)
{
    return bench_create_output_sized(b, b->width, b->height, type, channels);
}

fv_image bench_create_output_scaled(bench *b, int width, int height, int channels)
{
    return bench_create_output_sized(b, (width * b->width + 1279) / 1280,
                                     (height * b->height + 719) / 720, FV_U8, channels);
}

fv_image bench_create_output_copy(bench *b, const fv_image *image, fv_type type)
{
    fv_image copy =
        bench_create_output_sized(b, image->width, image->height, type, image->channels);
    size_t count = (size_t)image->width * image->channels;
    for (int y = 0; y < image->height; y++) {
        const uint8_t *src = fv_image_row(image, y);
        void *dst = fv_image_row(&copy, y);
        if (type == image->type)
            memcpy(dst, src, count * fv_type_bytes(type));
        else if (image->type == FV_U8 && (type == FV_S16 || type == FV_U16))
            for (size_t x = 0; x < count; x++)
                ((uint16_t *)dst)[x] = src[x];
        else if (image->type == FV_U8 && type == FV_F32)
            for (size_t x = 0; x < count; x++)
                ((float *)dst)[x] = src[x];
        else
            bench_fail("cannot copy %s to %s", fv_type_name(image->type), fv_type_name(type));
    }
    return copy;
}

fv_frame bench_make_frame(bench *b, fv_format format,
                          fv_image (*create_plane)(bench *b, int width, int height, fv_type,
                                                   int channels))
{
    fv_frame frame =
        fv_wrap_frame(NULL, b->width, b->height, 0, format, FV_BT601, FV_LIMITED_RANGE);
    for (fv_image *plane = frame.planes; plane < frame.planes + FV_MAX_PLANES; plane++)
        if (plane->type)
            *plane = create_plane(b, plane->width, plane->height, plane->type, plane->channels);
    return frame;
}

fv_frame bench_create_input_frame(bench *b, fv_format format)
{
    fv_frame rgb = bench_get_frame(b, FV_RGB),
             frame = bench_make_frame(b, format, bench_create_image);
    bench_check(b, fv_convert_frame(b->fv, &rgb, &frame));
    return frame;
}

fv_frame bench_create_output_frame(bench *b, fv_format format)
{
    return bench_make_frame(b, format, bench_create_output_sized);
}

int bench_count_elements(int rank, const int *shape)
{
    int count = 1;
    for (int dimension = 0; dimension < rank; dimension++)
        if (__builtin_mul_overflow(count, shape[dimension], &count))
            bench_fail("a tensor is too large");
    return count;
}

static void *create_packed_output(bench *b, fv_type type, int width, int height)
{
    fv_image image = bench_allocate_image(width, height, type, 1, 0);
    bench_defer(b, free, image.data);
    return register_output(b, image).data;
}

void *bench_create_output_array(bench *b, fv_type type, int count)
{
    return create_packed_output(b, type, count, 1);
}

fv_tensor bench_create_output_tensor(bench *b, fv_type type, int rank, const int *shape)
{
    void *data =
        create_packed_output(b, type, shape[rank - 1], bench_count_elements(rank - 1, shape));
    return fv_wrap_tensor(data, type, rank, shape);
}

void bench_plot(const fv_image *output, double x, double y)
{
    if (x > -0.5 && x < output->width - 0.5 && y > -0.5 && y < output->height - 0.5)
        ((uint8_t *)fv_image_row(output, (int)lround(y)))[lround(x)] = UINT8_MAX;
}
