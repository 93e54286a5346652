// Calls through <fovea/opencv.hpp>, beside OpenCV's own and those of the C API. The cases are named
// header_CALL/SIDE, and bench/header_overhead.py tabulates them.
#include <fovea/opencv.hpp>

#include "../range_inputs.h"
#include "../shape_inputs.h"
#include "opencv.h"

// Runs one call in the namespace that `side` selects.
#define CALL(...)                                                                                  \
    (side == HEADER ? static_cast<void>(fovea::__VA_ARGS__) : static_cast<void>(cv::__VA_ARGS__))

// Measures `c_call`, which returns an fv_status, or OpenCV's form of it.
#define RUN(c_call, ...)                                                                           \
    while (bench_next_iteration(b)) {                                                              \
        if (side == DIRECT)                                                                        \
            bench_check(b, c_call);                                                                \
        else                                                                                       \
            CALL(__VA_ARGS__);                                                                     \
    }

namespace
{

using cv::Mat;

enum Side { DIRECT, HEADER, OPENCV };

// An image as both a C view and a cv::Mat.
struct Image : fv_image {
    Mat pixels;

    Image(const fv_image &image) : fv_image(image), pixels(wrap_mat(image))
    {
    }
};

const fv_border reflect = fv_border_of(FV_BORDER_REFLECT), black = fv_border_constant(0);

void run_threshold(bench *b, int side)
{
    Image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    RUN(fv_threshold(b->fv, &src, &dst, 127, 255, FV_BINARY),
        threshold(src.pixels, dst.pixels, 127, 255, cv::THRESH_BINARY));
}

void run_resize(bench *b, int side)
{
    Image src = bench_get_gray(b), dst = bench_create_output_scaled(b, 640, 360, 1);
    RUN(fv_resize(b->fv, &src, &dst, FV_BILINEAR),
        resize(src.pixels, dst.pixels, dst.pixels.size()));
}

void run_to_gray(bench *b, int side)
{
    Image src = bench_get_rgb(b), dst = bench_create_output(b, FV_U8, 1);
    RUN(fv_rgb_to_gray(b->fv, &src, &dst, FV_RGB),
        cvtColor(src.pixels, dst.pixels, cv::COLOR_RGB2GRAY));
}

void run_gaussian(bench *b, int side)
{
    Image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    RUN(fv_gaussian(b->fv, &src, &dst, 5, 0, reflect),
        GaussianBlur(src.pixels, dst.pixels, {5, 5}, 0));
}

void run_dilate(bench *b, int side)
{
    Image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    const Mat kernel = cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5});
    RUN(fv_dilate(b->fv, &src, &dst, fv_shape{FV_DISC, 5, 5, nullptr}, BENCH_REPLICATE),
        dilate(src.pixels, dst.pixels, kernel));
}

void run_canny(bench *b, int side)
{
    Image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    RUN(fv_canny(b->fv, &src, &dst, 50, 150, 3, FV_L1), Canny(src.pixels, dst.pixels, 50, 150));
}

void run_remap(bench *b, int side)
{
    Image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    const Image x = bench_get_map_x(b), y = bench_get_map_y(b);
    RUN(fv_remap(b->fv, &src, &dst, &x, &y, FV_BILINEAR, black),
        remap(src.pixels, dst.pixels, x.pixels, y.pixels, cv::INTER_LINEAR));
}

void run_remap_fixed(bench *b, int side)
{
    Image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    Image integer_parts = bench_create_image(b, b->width, b->height, FV_S16, 2);
    Image fractions = bench_create_image(b, b->width, b->height, FV_U16, 1);
    cv::convertMaps(wrap_mat(bench_get_map_x(b)), wrap_mat(bench_get_map_y(b)),
                    integer_parts.pixels, fractions.pixels, CV_16SC2);
    RUN(fv_remap_fixed(b->fv, &src, &dst, &integer_parts, &fractions, FV_BILINEAR, black),
        remap(src.pixels, dst.pixels, integer_parts.pixels, fractions.pixels, cv::INTER_LINEAR));
}

void run_pyramid_up(bench *b, int side)
{
    const fv_image gray = bench_get_gray(b);
    Image src = fv_crop(&gray, 0, 0, b->width / 2, b->height / 2);
    Image dst = bench_create_output_sized(b, 2 * src.width, 2 * src.height, FV_U8, 1);
    RUN(fv_pyramid_up_asymmetric(b->fv, &src, &dst), pyrUp(src.pixels, dst.pixels));
}

Image convert_to_float(bench *b, const fv_image &image)
{
    Image result = bench_create_image(b, image.width, image.height, FV_F32, 1);
    wrap_mat(image).convertTo(result.pixels, CV_32F);
    return result;
}

void run_blend(bench *b, int side)
{
    Image src = bench_get_rgb(b), dst = bench_create_output_copy(b, &src, FV_U8);
    const Image u = convert_to_float(b, bench_get_gray(b)),
                v = convert_to_float(b, bench_get_next(b));
    RUN(fv_blend_normalized(b->fv, &src, &dst, &u, &v, &dst),
        blendLinear(src.pixels, dst.pixels, u.pixels, v.pixels, dst.pixels));
}

void run_phase(bench *b, int side)
{
    const Image gx = convert_to_float(b, bench_get_gx(b)),
                gy = convert_to_float(b, bench_get_gy(b));
    Image dst = bench_create_output(b, FV_F32, 1);
    RUN(fv_compute_angle(b->fv, &gx, &gy, &dst, CV_2PI), phase(gx.pixels, gy.pixels, dst.pixels));
}

void run_bilateral(bench *b, int side)
{
    Image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    RUN(fv_bilateral(b->fv, &src, &dst, 5, 50, 50, BENCH_REPLICATE),
        bilateralFilter(src.pixels, dst.pixels, 5, 50, 50, cv::BORDER_REPLICATE));
}

void run_template(bench *b, int side)
{
    const Image src = bench_get_gray(b), pattern = bench_crop_template(b, 32);
    Image dst = bench_create_output_sized(b, src.width - pattern.width + 1,
                                          src.height - pattern.height + 1, FV_F32, 1);
    RUN(fv_match_template(b->fv, &src, &pattern, &dst, FV_TEMPLATE_ZNCC),
        matchTemplate(src.pixels, pattern.pixels, dst.pixels, cv::TM_CCOEFF_NORMED));
}

void run_stereo(bench *b, int side)
{
    const Image left = bench_get_gray(b), right = bench_create_right_image(b);
    Image dst = bench_create_output(b, FV_S16, 1);
    cv::Ptr<cv::StereoBM> matcher = cv::StereoBM::create(64, 15);
    if (side == HEADER)
        matcher = fovea::StereoBM::create(64, 15);
    while (bench_next_iteration(b)) {
        if (side == DIRECT)
            bench_check(b, fv_stereo_bm(b->fv, &left, &right, &dst, fv_stereo_bm_defaults()));
        else
            matcher->compute(left.pixels, right.pixels, dst.pixels);
    }
}

void run_cubic_resize(bench *b, int side)
{
    Image src = bench_get_rgb(b), dst = bench_create_output_scaled(b, 1920, 1080, 3);
    RUN(fv_resize(b->fv, &src, &dst, FV_BICUBIC),
        resize(src.pixels, dst.pixels, dst.pixels.size(), 0, 0, cv::INTER_CUBIC));
}

void run_cubic_warp(bench *b, int side)
{
    Image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    const cv::Matx23d matrix(bench_affine);
    RUN(fv_warp_affine(b->fv, &src, &dst, bench_affine, FV_BICUBIC, black),
        warpAffine(src.pixels, dst.pixels, matrix, dst.pixels.size(),
                   cv::INTER_CUBIC | cv::WARP_INVERSE_MAP));
}

void run_color_matrix(bench *b, int side)
{
    Image src = bench_get_rgb(b), dst = bench_create_output(b, FV_U8, 3);
    const cv::Matx33d matrix(bench_color_matrix);
    RUN(fv_apply_color_matrix(b->fv, &src, &dst, bench_color_matrix, nullptr),
        transform(src.pixels, dst.pixels, matrix));
}

void run_add_weighted(bench *b, int side)
{
    const Image src = bench_get_rgb(b), other = bench_create_output_copy(b, &src, FV_U8);
    Image dst = bench_create_output(b, FV_U8, 3);
    RUN(fv_add_weighted(b->fv, &src, fv_operand_image(&other), &dst, 1.5, -0.5, 4),
        addWeighted(src.pixels, 1.5, other.pixels, -0.5, 4, dst.pixels));
}

void run_convolve(bench *b, int side)
{
    Image src = convert_to_float(b, bench_get_gray(b)), dst = bench_create_output(b, FV_F32, 1);
    const cv::Matx<float, 5, 5> taps =
        cv::Matx<float, 5, 5>(cv::Matx<int16_t, 5, 5>(bench_taps)) / 128.0f;
    RUN(fv_convolve_float(b->fv, &src, &dst, taps.val, 5, 5, fv_convolve_defaults(),
                          BENCH_REPLICATE),
        filter2D(src.pixels, dst.pixels, -1, taps, {-1, -1}, 0, cv::BORDER_REPLICATE));
}

// The following cases compose several calls or convert lists, so no C call corresponds to them.

void run_components(bench *b, int side)
{
    const Mat src = wrap_mat(bench_get_binary(b));
    Mat labels = create_output_mat(b, FV_S32), stats, centroids;
    while (bench_next_iteration(b))
        CALL(connectedComponentsWithStats(src, labels, stats, centroids));
}

void run_contours(bench *b, int side)
{
    const Mat src = wrap_mat(bench_get_binary(b));
    std::vector<std::vector<cv::Point>> contours;
    while (bench_next_iteration(b))
        CALL(findContours(src, contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE));
}

void run_hough_segments(bench *b, int side)
{
    Mat edges;
    fovea::Canny(wrap_mat(bench_get_gray(b)), edges, 50, 150);
    std::vector<cv::Vec4i> segments;
    while (bench_next_iteration(b))
        CALL(HoughLinesP(edges, segments, 1, CV_PI / 180, 80, 30, 10));
}

void run_flow_pyramid(bench *b, int side)
{
    const Mat src = wrap_mat(bench_get_gray(b));
    std::vector<Mat> levels;
    while (bench_next_iteration(b))
        CALL(buildOpticalFlowPyramid(src, levels, {21, 21}, 3));
}

void run_undistortion_map(bench *b, int side)
{
    const cv::Matx33d camera(900, 0, b->width / 2.0, 0, 900, b->height / 2.0, 0, 0, 1);
    Mat x = create_output_mat(b, FV_F32), y = create_output_mat(b, FV_F32);
    while (bench_next_iteration(b))
        CALL(initUndistortRectifyMap(camera, cv::Vec4d(-0.1, 0.02, 0, 0), cv::noArray(), camera,
                                     x.size(), CV_32FC1, x, y));
}

template <int measure> void run_polygons(bench *b, int side)
{
    int count = 0;
    const fv_polygon *const polygons = bench_find_large_contours(b, &count);
    std::vector<std::vector<cv::Point>> contours;
    for (int index = 0; index < count; index++) {
        const auto *const points = static_cast<const cv::Point *>(polygons[index].points);
        contours.emplace_back(points, points + polygons[index].count);
    }
    std::vector<cv::Point> vertices;
    while (bench_next_iteration(b)) {
        for (const std::vector<cv::Point> &contour : contours) {
            if constexpr (measure == BENCH_AREA)
                CALL(contourArea(contour));
            else if constexpr (measure == BENCH_MOMENTS)
                CALL(moments(contour));
            else if constexpr (measure == BENCH_HULL)
                CALL(convexHull(contour, vertices));
            else
                CALL(approxPolyDP(contour, vertices, 3, true));
        }
    }
}

} // namespace

#define TWO_SIDES(name, function)                                                                  \
    {{"header_" name "/fovea", function, HEADER}, EXACT},                                          \
    {                                                                                              \
        {"header_" name "/opencv", function, OPENCV}, EXACT                                        \
    }
#define THREE_SIDES(name, function)                                                                \
    {{"header_" name "/direct", function, DIRECT}, EXACT}, TWO_SIDES(name, function)

const bench_peer opencv_header_peers[] = {
    THREE_SIDES("threshold", run_threshold),
    THREE_SIDES("resize", run_resize),
    THREE_SIDES("cvtColor", run_to_gray),
    THREE_SIDES("GaussianBlur", run_gaussian),
    THREE_SIDES("dilate", run_dilate),
    THREE_SIDES("Canny", run_canny),
    THREE_SIDES("remap", run_remap),
    THREE_SIDES("remap_16SC2", run_remap_fixed),
    THREE_SIDES("pyrUp", run_pyramid_up),
    THREE_SIDES("blendLinear", run_blend),
    THREE_SIDES("phase", run_phase),
    THREE_SIDES("bilateralFilter", run_bilateral),
    THREE_SIDES("matchTemplate", run_template),
    THREE_SIDES("StereoBM", run_stereo),
    THREE_SIDES("resize_cubic", run_cubic_resize),
    THREE_SIDES("warpAffine_cubic", run_cubic_warp),
    THREE_SIDES("transform", run_color_matrix),
    THREE_SIDES("addWeighted", run_add_weighted),
    THREE_SIDES("filter2D", run_convolve),
    TWO_SIDES("findContours", run_contours),
    TWO_SIDES("HoughLinesP", run_hough_segments),
    TWO_SIDES("connectedComponentsWithStats", run_components),
    TWO_SIDES("buildOpticalFlowPyramid", run_flow_pyramid),
    TWO_SIDES("initUndistortRectifyMap", run_undistortion_map),
    TWO_SIDES("contourArea", run_polygons<BENCH_AREA>),
    TWO_SIDES("moments", run_polygons<BENCH_MOMENTS>),
    TWO_SIDES("convexHull", run_polygons<BENCH_HULL>),
    TWO_SIDES("approxPolyDP", run_polygons<BENCH_SIMPLIFY>),
    {},
};
