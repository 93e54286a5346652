/* The inputs that cases share. Each is made on first use, in plain C, and lasts until exit. */
#include <math.h>

#include "buffers.h"
#include "source_image.h"

const double bench_affine[6] = {0.9848, -0.1736, 72.1, 0.1736, 0.9848, -105.6};
const double bench_color_matrix[9] = {1.6, -0.4, -0.2, -0.3, 1.5, -0.2, -0.1, -0.5, 1.6};
const double bench_perspective[9] = {0.9, 0.12, 20, -0.03, 1.05, 12, -0.00004, 0.0002, 1};
const int16_t bench_taps[25] = {1, -2, 3,  0, 1, 2, 5, 9, 4, -1, 3,  8, 60,
                                7, 2,  -2, 4, 9, 6, 1, 1, 2, 3,  -1, 3};

const uint8_t *bench_get_table(void)
{
    static uint8_t table[256];
    for (int i = 0; i < 256; i++)
        table[i] = (uint8_t)lround(sqrt(i * 255.0));
    return table;
}

static fv_image allocate_shared_image(bench *b, int width, int height, fv_type type, int channels)
{
    return bench_allocate_image(width, height, type, channels,
                                bench_get_run(b)->settings->pad_bytes);
}

/* Allocates `image` on the first call, and returns true if it must be filled. */
static bool allocate_once(bench *b, fv_image *image, fv_type type, int channels)
{
    if (image->data)
        return false;
    *image = allocate_shared_image(b, b->width, b->height, type, channels);
    return true;
}

static int clamp(int index, int count)
{
    return index < 0 ? 0 : index < count ? index : count - 1;
}

static const uint8_t *get_clamped_row(const fv_image *image, int y)
{
    return fv_image_row(image, clamp(y, image->height));
}

fv_image bench_get_rgb(bench *b)
{
    return bench_load_source_image(bench_get_run(b)->settings);
}

fv_image bench_get_gray(bench *b)
{
    static fv_image gray;
    if (!allocate_once(b, &gray, FV_U8, 1))
        return gray;
    fv_image rgb = bench_get_rgb(b);
    for (int y = 0; y < rgb.height; y++) {
        const uint8_t *src = fv_image_row(&rgb, y);
        uint8_t *dst = fv_image_row(&gray, y);
        for (int x = 0; x < rgb.width; x++, src += 3)
            dst[x] = (uint8_t)((9798 * src[0] + 19235 * src[1] + 3735 * src[2] + 16384) >> 15);
    }
    return gray;
}

fv_image bench_get_next(bench *b)
{
    static fv_image next;
    if (!allocate_once(b, &next, FV_U8, 1))
        return next;
    fv_image gray = bench_get_gray(b);
    for (int y = 0; y < gray.height; y++) {
        const uint8_t *upper = get_clamped_row(&gray, y - 2),
                      *lower = get_clamped_row(&gray, y - 1);
        uint8_t *dst = fv_image_row(&next, y);
        for (int x = 0; x < gray.width; x++) {
            int left = clamp(x + 2, gray.width), right = clamp(x + 3, gray.width);
            int sum_q3 = upper[left] + upper[right] + 3 * (lower[left] + lower[right]);
            dst[x] = (uint8_t)((sum_q3 + 4) >> 3);
        }
    }
    return next;
}

fv_image bench_get_image(bench *b, int channels)
{
    static fv_image images[FV_MAX_CHANNELS + 1];
    if (channels == 1 || channels == 3)
        return channels == 1 ? bench_get_gray(b) : bench_get_rgb(b);
    fv_image *image = &images[channels];
    if (!allocate_once(b, image, FV_U8, channels))
        return *image;
    fv_image first = bench_get_image(b, channels - 1), last = bench_get_next(b);
    for (int y = 0; y < first.height; y++) {
        const uint8_t *src = fv_image_row(&first, y), *last_channel = fv_image_row(&last, y);
        uint8_t *dst = fv_image_row(image, y);
        for (int x = 0; x < first.width; x++) {
            for (int channel = 1; channel < channels; channel++)
                *dst++ = *src++;
            *dst++ = last_channel[x];
        }
    }
    return *image;
}

static fv_image get_gradient(bench *b, int axis)
{
    static fv_image planes[2];
    if (!allocate_once(b, &planes[0], FV_S16, 1) || !allocate_once(b, &planes[1], FV_S16, 1))
        return planes[axis];
    fv_image gray = bench_get_gray(b);
    for (int y = 0; y < gray.height; y++) {
        const uint8_t *above = get_clamped_row(&gray, y - 1), *row = get_clamped_row(&gray, y),
                      *below = get_clamped_row(&gray, y + 1);
        int16_t *gx = fv_image_row(&planes[0], y), *gy = fv_image_row(&planes[1], y);
        for (int x = 0; x < gray.width; x++) {
            int left = clamp(x - 1, gray.width), right = clamp(x + 1, gray.width);
            int main_diagonal = below[right] - above[left],
                anti_diagonal = above[right] - below[left];
            int horizontal = row[right] - row[left], vertical = below[x] - above[x];
            gx[x] = (int16_t)(main_diagonal + anti_diagonal + 2 * horizontal);
            gy[x] = (int16_t)(main_diagonal - anti_diagonal + 2 * vertical);
        }
    }
    return planes[axis];
}

fv_image bench_get_gx(bench *b)
{
    return get_gradient(b, 0);
}

fv_image bench_get_gy(bench *b)
{
    return get_gradient(b, 1);
}

/* (p, q) is the pixel's ray, rotated by one degree, and r2 its squared radius. The source position
 * is center + focal * (p, q), with k1 = -0.25 and k2 = 0.08. Focal lengths are given for 1280x720,
 * and scale with the image's diagonal. */
static fv_image get_lens_map(bench *b, int axis)
{
    static fv_image planes[2];
    if (!allocate_once(b, &planes[0], FV_F32, 1) || !allocate_once(b, &planes[1], FV_F32, 1))
        return planes[axis];
    const double one_degree = 0.017453292519943295;
    double scale = hypot(b->width, b->height) / hypot(1280, 720);
    double cosine = cos(one_degree) / (900 * scale), sine = sin(one_degree) / (900 * scale);
    double center_x = (b->width - 1) / 2.0, center_y = (b->height - 1) / 2.0;
    for (int y = 0; y < b->height; y++) {
        float *map_x = fv_image_row(&planes[0], y), *map_y = fv_image_row(&planes[1], y);
        for (int x = 0; x < b->width; x++) {
            double u = x - center_x, v = y - center_y;
            double p = u * cosine - v * sine, q = u * sine + v * cosine, r2 = p * p + q * q;
            double focal = 960 * scale * (1 + r2 * (0.08 * r2 - 0.25));
            map_x[x] = (float)(center_x + focal * p);
            map_y[x] = (float)(center_y + focal * q);
        }
    }
    return planes[axis];
}

fv_image bench_get_map_x(bench *b)
{
    return get_lens_map(b, 0);
}

fv_image bench_get_map_y(bench *b)
{
    return get_lens_map(b, 1);
}

fv_image bench_get_binary(bench *b)
{
    static fv_image binary;
    if (!allocate_once(b, &binary, FV_U8, 1))
        return binary;
    fv_image gray = bench_get_gray(b);
    for (int y = 0; y < gray.height; y++) {
        const uint8_t *src = fv_image_row(&gray, y);
        uint8_t *dst = fv_image_row(&binary, y);
        for (int x = 0; x < gray.width; x++)
            dst[x] = src[x] > 127 ? 255 : 0;
    }
    return binary;
}

fv_image bench_get_bayer(bench *b)
{
    static fv_image bayer;
    if (!allocate_once(b, &bayer, FV_U8, 1))
        return bayer;
    fv_image rgb = bench_get_rgb(b);
    for (int y = 0; y < rgb.height; y++) {
        const uint8_t *src = fv_image_row(&rgb, y);
        uint8_t *dst = fv_image_row(&bayer, y);
        for (int x = 0; x < rgb.width; x++, src += 3)
            dst[x] = src[x % 2 + y % 2];
    }
    return bayer;
}

/* Writes Y, U or V of BT.601 in limited range at `offset` + x * `step_bytes` of each row of
 * `plane`. Each sample is the mean of `block_width` by `block_height` pixels, both 1 or 2. */
static void fill_component(const fv_image *rgb, int component, int block_width, int block_height,
                           const fv_image *plane, int offset, int step_bytes)
{
    static const int weights_q16[3][4] = {
        {16829, 33039, 6416, 16}, {-9714, -19070, 28784, 128}, {28784, -24103, -4681, 128}};
    const int *weight = weights_q16[component];
    int red = weight[0], green = weight[1], blue = weight[2], bias = (2 * weight[3] + 1) << 15;
    int width = rgb->width, count = plane->width * plane->channels / step_bytes;
    int block_pixels = block_width * block_height;
    for (int y = 0; y < plane->height; y++) {
        const uint8_t *rows[2] = {get_clamped_row(rgb, y * block_height),
                                  get_clamped_row(rgb, y * block_height + 1)};
        uint8_t *dst = (uint8_t *)fv_image_row(plane, y) + offset;
        for (int x = 0; x < count; x++, dst += step_bytes) {
            int sum = 0;
            for (int i = 0; i < block_pixels; i++) {
                const uint8_t *pixel =
                    rows[i / 2] + (size_t)3 * clamp(x * block_width + i % 2, width);
                sum += red * pixel[0] + green * pixel[1] + blue * pixel[2] + bias;
            }
            *dst = (uint8_t)(sum / block_pixels >> 16);
        }
    }
}

fv_frame bench_get_frame(bench *b, fv_format format)
{
    static fv_frame frames[FV_I444 + 1];
    if (format == FV_GRAY || format == FV_RGB) {
        fv_image plane = format == FV_GRAY ? bench_get_gray(b) : bench_get_rgb(b);
        return (fv_frame){format, b->width, b->height, FV_BT601, FV_LIMITED_RANGE, {plane}};
    }
    if (format != FV_NV12 && format != FV_I420 && format != FV_YUYV)
        bench_fail("%s: no input frame has that format", bench_get_run(b)->name);
    fv_frame *frame = &frames[format];
    if (frame->format)
        return *frame;
    *frame = bench_make_frame(b, format, allocate_shared_image);
    fv_image rgb = bench_get_rgb(b), *planes = frame->planes;
    fill_component(&rgb, 0, 1, 1, &planes[0], 0, format == FV_YUYV ? 2 : 1);
    for (int chroma = 1; chroma <= 2; chroma++) {
        if (format == FV_YUYV)
            fill_component(&rgb, chroma, 2, 1, &planes[0], 2 * chroma - 1, 4);
        else if (format == FV_NV12)
            fill_component(&rgb, chroma, 2, 2, &planes[1], chroma - 1, 2);
        else
            fill_component(&rgb, chroma, 2, 2, &planes[chroma], 0, 1);
    }
    return *frame;
}

fv_tensor bench_create_tensor(bench *b, int rank, const int *shape)
{
    fv_image gray = bench_get_gray(b);
    int count = bench_count_elements(rank, shape);
    float *values = bench_allocate(b, count * sizeof *values);
    for (int filled_count = 0, y = 0; filled_count < count; y++) {
        const uint8_t *row = fv_image_row(&gray, y % gray.height);
        for (int x = 0; x < gray.width && filled_count < count; x++)
            values[filled_count++] = row[x];
    }
    return fv_wrap_tensor(values, FV_F32, rank, shape);
}
