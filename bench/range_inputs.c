#include "range_inputs.h"

bench_range bench_decode_range(int argument)
{
    return (bench_range){argument / 1000 % 1000, argument % 1000, argument >= 1000000};
}

static fv_image create_noise_like(bench *b, const fv_image *shape, uint32_t seed)
{
    size_t row_bytes = (size_t)shape->width * (size_t)shape->channels;
    return fv_wrap(bench_create_noise(b, row_bytes * (size_t)shape->height, seed), shape->width,
                   shape->height, 0, FV_U8, shape->channels);
}

fv_image bench_get_region(bench *b, fv_image image, int row_count, bool is_noise)
{
    int width = image.width < BENCH_REGION_WIDTH ? image.width : BENCH_REGION_WIDTH,
        height = image.height < row_count ? image.height : row_count;
    fv_image region =
        fv_crop(&image, (image.width - width) / 2, (image.height - height) / 2, width, height);
    return is_noise ? create_noise_like(b, &region, 1) : region;
}

fv_image bench_crop_template(bench *b, int side)
{
    int width = side < b->width ? side : b->width, height = side < b->height ? side : b->height;
    fv_image gray = bench_get_gray(b);
    return fv_crop(&gray, (b->width - width) * 600 / (1280 - side),
                   (b->height - height) * 300 / (720 - side), width, height);
}

fv_image bench_create_right_image(bench *b)
{
    fv_image left = bench_get_gray(b), right = bench_create_image(b, b->width, b->height, FV_U8, 1);
    bench_check(b, fv_warp_affine(b->fv, &left, &right, (const double[]){1, 1.0 / 16, 8, 0, 1, 0},
                                  FV_BILINEAR, BENCH_REPLICATE));
    return right;
}

static fv_image create_scaled_copy(bench *b, const fv_image *src, fv_type type, double scale)
{
    fv_image dst = bench_create_image(b, src->width, src->height, type, src->channels);
    bench_check(b, fv_convert(b->fv, src, &dst, scale, 0));
    return dst;
}

fv_image bench_create_bilateral_input(bench *b, int channels, bool is_noise)
{
    fv_image region = bench_get_region(b, bench_get_image(b, channels ? channels : 1),
                                       BENCH_STRIP_ROWS, is_noise);
    return create_scaled_copy(b, &region, channels ? FV_U8 : FV_U16, channels ? 1 : 16);
}

fv_image bench_create_edge_region(bench *b, bool is_noise)
{
    fv_image gray = bench_get_region(b, bench_get_gray(b), BENCH_REGION_ROWS, is_noise),
             edges = bench_create_image(b, gray.width, gray.height, FV_U8, 1);
    bench_check(b, is_noise ? fv_convert(b->fv, &gray, &edges, 8, -8 * 223)
                            : fv_canny(b->fv, &gray, &edges, 50, 150, 3, FV_L1));
    return edges;
}

fv_image bench_create_disparity_region(bench *b, bool is_noise)
{
    fv_image left = bench_get_region(b, bench_get_gray(b), BENCH_REGION_ROWS, is_noise),
             disparity = create_scaled_copy(b, &left, FV_S16, 0.25);
    if (!is_noise) {
        fv_image right = bench_get_region(b, bench_create_right_image(b), BENCH_REGION_ROWS, false);
        bench_check(b, fv_stereo_bm(b->fv, &left, &right, &disparity, fv_stereo_bm_defaults()));
    }
    return disparity;
}

fv_image bench_create_sequence_frame(bench *b, int index, bool is_noise)
{
    fv_image frame = bench_get_region(b, index < 4 ? bench_get_gray(b) : bench_get_next(b),
                                      BENCH_STRIP_ROWS, false);
    return is_noise ? create_noise_like(b, &frame, (uint32_t)index + 1) : frame;
}
