// The cases that libyuv supports. Its RAW is R, G, B in memory.
#include <libyuv.h>

#include <tuple>

#include "libraries.h"

namespace
{

struct Plane {
    uint8_t *data;
    int stride, width, height;

    Plane(const fv_image &image)
        : data(static_cast<uint8_t *>(image.data)), stride(static_cast<int>(image.stride_bytes)),
          width(image.width), height(image.height)
    {
    }
};

void run_accumulate_weighted(bench *b, int)
{
    const int alpha_q8 = 13;
    fv_image next = bench_get_next(b);
    Plane src = bench_get_gray(b), mean = bench_create_output_copy(b, &next, FV_U8);
    while (bench_next_iteration(b))
        libyuv::InterpolatePlane(mean.data, mean.stride, src.data, src.stride, mean.data,
                                 mean.stride, src.width, src.height, alpha_q8);
}

template <int width, int height> void run_resize(bench *b, int)
{
    Plane src = bench_get_gray(b), dst = bench_create_output_scaled(b, width, height, 1);
    while (bench_next_iteration(b))
        libyuv::ScalePlane(src.data, src.stride, src.width, src.height, dst.data, dst.stride,
                           dst.width, dst.height, libyuv::kFilterBilinear);
}

void run_rotate(bench *b, int)
{
    Plane src = bench_get_gray(b),
          dst = bench_create_output_sized(b, b->height, b->width, FV_U8, 1);
    while (bench_next_iteration(b))
        libyuv::RotatePlane90(src.data, src.stride, dst.data, dst.stride, src.width, src.height);
}

void run_nv12_to_rgb(bench *b, int)
{
    fv_frame frame = bench_get_frame(b, FV_NV12);
    Plane luma = frame.planes[0], chroma = frame.planes[1], dst = bench_create_output(b, FV_U8, 3);
    while (bench_next_iteration(b))
        libyuv::NV12ToRAW(luma.data, luma.stride, chroma.data, chroma.stride, dst.data, dst.stride,
                          dst.width, dst.height);
}

void run_rgb_to_gray(bench *b, int)
{
    Plane src = bench_get_rgb(b), dst = bench_create_output(b, FV_U8, 1);
    while (bench_next_iteration(b))
        libyuv::RAWToJ400(src.data, src.stride, dst.data, dst.stride, dst.width, dst.height);
}

// The pointer and the stride in elements of each of a frame's first `count` planes.
template <typename Element, int count> auto list_planes(const fv_image *planes)
{
    auto first = std::tuple(static_cast<Element *>(planes->data),
                            static_cast<int>(planes->stride_bytes) / int{sizeof(Element)});
    if constexpr (count == 1)
        return first;
    else
        return std::tuple_cat(first, list_planes<Element, count - 1>(planes + 1));
}

template <fv_format format> auto list_planes(const fv_frame &frame)
{
    constexpr bool is_16_bit = format == FV_P010 || format == FV_Y10;
    constexpr int count = format == FV_I420 || format == FV_I422 || format == FV_I444 ? 3
                          : format == FV_NV12 || format == FV_NV21 || format == FV_NV16 ||
                                  format == FV_NV24 || format == FV_P010
                              ? 2
                              : 1;
    return list_planes<std::conditional_t<is_16_bit, uint16_t, uint8_t>, count>(frame.planes);
}

// Calls `function` with both frames' planes, any `extra` arguments, and the size.
template <fv_format src_format, fv_format dst_format, auto function, auto... extra>
void run_convert(bench *b, int)
{
    fv_frame src = bench_create_input_frame(b, src_format),
             dst = bench_create_output_frame(b, dst_format);
    auto arguments = std::tuple_cat(list_planes<src_format>(src), list_planes<dst_format>(dst),
                                    std::tuple(extra..., dst.width, dst.height));
    while (bench_next_iteration(b))
        std::apply(function, arguments);
}

// It truncates, so a field can differ by 1, and a carry changes a whole byte.
constexpr bench_accuracy RGB565 = {33, 0.06};
// It interpolates chroma where Fovea repeats it.
constexpr bench_accuracy INTERPOLATED = {4, 0.1};

} // namespace

const bench_peer libyuv_peers[] = {
    {{"accumulate_weighted_u8/libyuv", run_accumulate_weighted, 0}, ROUNDED},
    {{"resize_to_1067_gray/libyuv", run_resize<1067, 600>, 0}, {3, 0}},
    {{"resize_to_416_gray/libyuv", run_resize<416, 234>, 0}, {3, 0}},
    // To enlarge, libyuv aligns corners and not centres: up to a sixth of a pixel on each axis.
    {{"resize_to_1920_gray/libyuv", run_resize<1920, 1080>, 0}, {8, 0.02}},
    {{"rotate_90_gray/libyuv", run_rotate, 0}, EXACT},
    // Its weights have six bits, and blue's is capped at 2.
    {{"nv12_to_rgb/libyuv", run_nv12_to_rgb, 0}, {3, 0}},
    {{"rgb_to_gray/libyuv", run_rgb_to_gray, 0}, ROUNDED},
    {{"i422_to_bgra/libyuv", run_convert<FV_I422, FV_BGRA, libyuv::I422ToARGB>, 0}, {3, 0}},
    {{"i422_to_rgb/libyuv", run_convert<FV_I422, FV_RGB, libyuv::I422ToRAW>, 0}, {3, 0}},
    {{"i422_to_argb/libyuv", run_convert<FV_I422, FV_ARGB, libyuv::I422ToBGRA>, 0}, {3, 0}},
    {{"i422_to_rgb565/libyuv", run_convert<FV_I422, FV_RGB565, libyuv::I422ToRGB565>, 0}, RGB565},
    {{"i422_to_i420/libyuv", run_convert<FV_I422, FV_I420, libyuv::I422ToI420>, 0}, ROUNDED},
    {{"i422_to_nv21/libyuv", run_convert<FV_I422, FV_NV21, libyuv::I422ToNV21>, 0}, ROUNDED},
    {{"i422_to_i444/libyuv", run_convert<FV_I422, FV_I444, libyuv::I422ToI444>, 0}, INTERPOLATED},
    {{"i422_to_yuyv/libyuv", run_convert<FV_I422, FV_YUYV, libyuv::I422ToYUY2>, 0}, EXACT},
    {{"i422_to_uyvy/libyuv", run_convert<FV_I422, FV_UYVY, libyuv::I422ToUYVY>, 0}, EXACT},
    {{"i420_to_i422/libyuv", run_convert<FV_I420, FV_I422, libyuv::I420ToI422>, 0}, INTERPOLATED},
    {{"bgra_to_i422/libyuv", run_convert<FV_BGRA, FV_I422, libyuv::ARGBToI422>, 0}, {2, 0}},
    {{"yuyv_to_i422/libyuv", run_convert<FV_YUYV, FV_I422, libyuv::YUY2ToI422>, 0}, EXACT},
    {{"uyvy_to_i422/libyuv", run_convert<FV_UYVY, FV_I422, libyuv::UYVYToI422>, 0}, EXACT},
    {{"nv12_to_nv24/libyuv", run_convert<FV_NV12, FV_NV24, libyuv::NV12ToNV24>, 0}, INTERPOLATED},
    {{"nv16_to_nv24/libyuv", run_convert<FV_NV16, FV_NV24, libyuv::NV16ToNV24>, 0}, INTERPOLATED},
    {{"p010_to_bgra/libyuv",
      run_convert<FV_P010, FV_BGRA, libyuv::P010ToARGBMatrix, &libyuv::kYuvI601Constants>, 0},
     {3, 0}},
    {{"rgb565_to_bgra/libyuv", run_convert<FV_RGB565, FV_BGRA, libyuv::RGB565ToARGB>, 0}, EXACT},
    {{"rgb565_to_i420/libyuv", run_convert<FV_RGB565, FV_I420, libyuv::RGB565ToI420>, 0}, {3, 0}},
    {{"bgra_to_rgb565/libyuv", run_convert<FV_BGRA, FV_RGB565, libyuv::ARGBToRGB565>, 0}, RGB565},
    {{"nv12_to_rgb565/libyuv", run_convert<FV_NV12, FV_RGB565, libyuv::NV12ToRGB565>, 0}, RGB565},
    {{"i420_to_rgb565/libyuv", run_convert<FV_I420, FV_RGB565, libyuv::I420ToRGB565>, 0}, RGB565},
    {{"argb_to_bgra/libyuv", run_convert<FV_ARGB, FV_BGRA, libyuv::BGRAToARGB>, 0}, EXACT},
    {{"argb_to_i420/libyuv", run_convert<FV_ARGB, FV_I420, libyuv::BGRAToI420>, 0}, {2, 0}},
    {{"i420_to_argb/libyuv", run_convert<FV_I420, FV_ARGB, libyuv::I420ToBGRA>, 0}, {3, 0}},
    {{"rgb_to_abgr/libyuv", run_convert<FV_RGB, FV_ABGR, libyuv::RAWToRGBA>, 0}, EXACT},
    {{"abgr_to_gray/libyuv", run_convert<FV_ABGR, FV_GRAY, libyuv::RGBAToJ400>, 0}, ROUNDED},
    {{"y10_to_gray/libyuv", run_convert<FV_Y10, FV_GRAY, libyuv::Convert16To8Plane, 16384>, 0},
     ROUNDED},
    {{"gray_to_y10/libyuv", run_convert<FV_GRAY, FV_Y10, libyuv::Convert8To16Plane, 1024>, 0},
     ROUNDED},
    {},
};
