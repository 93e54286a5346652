// The cases of cases/forms.c, in OpenCV.
#include "opencv.h"

#include <opencv2/features2d.hpp>

#include <vector>

using cv::Mat;

namespace
{

constexpr bench_accuracy SINGLE_PRECISION = {1e-3, 0};

Mat convert_gray(bench *b, int type)
{
    Mat result = wrap_mat(bench_create_image(b, b->width, b->height, fv_type(type), 1));
    wrap_mat(bench_get_gray(b)).convertTo(result, result.type(), type == FV_U16 ? 64 : 1);
    return result;
}

void run_add_weighted(bench *b, int weight_percent)
{
    Mat src = wrap_mat(bench_get_rgb(b)), shifted, dst = create_output_mat(b, FV_U8, 3);
    cv::warpAffine(src, shifted, cv::Matx23d(1, 0, -2, 0, 1, 0), src.size(), cv::INTER_NEAREST,
                   cv::BORDER_REPLICATE);
    while (bench_next_iteration(b))
        cv::addWeighted(src, weight_percent / 100.0, shifted, 1 - weight_percent / 100.0, 4, dst);
}

void run_divide(bench *b, int type)
{
    Mat dst = create_output_mat(b, fv_type(type)), src, divisors;
    wrap_mat(bench_get_gray(b)).convertTo(src, dst.type());
    wrap_mat(bench_get_next(b)).convertTo(divisors, dst.type(), 1, 1);
    while (bench_next_iteration(b))
        cv::divide(src, divisors, dst, 100);
}

void run_convert_absolute(bench *b, int divisor)
{
    Mat src = wrap_mat(bench_get_gx(b)), dst = create_output_mat(b);
    while (bench_next_iteration(b))
        cv::convertScaleAbs(src, dst, 1.0 / divisor);
}

void run_normalize(bench *b, int type)
{
    Mat src = convert_gray(b, type), dst = create_output_mat(b);
    while (bench_next_iteration(b))
        cv::normalize(src, dst, 0, 255, cv::NORM_MINMAX, CV_8U);
}

void run_lookup_channels(bench *b, int channels)
{
    Mat src = wrap_mat(bench_get_image(b, channels)), dst = create_output_mat(b, FV_U8, 3);
    Mat table(256, 1, CV_8UC3, bench_create_noise(b, 768, 1));
    while (bench_next_iteration(b)) {
        if (channels == 1)
            cv::applyColorMap(src, dst, table);
        else
            cv::LUT(src, table, dst);
    }
}

void run_convolve_float(bench *b, int type)
{
    Mat src = convert_gray(b, type), dst = create_output_mat(b, fv_type(type)), taps;
    Mat(cv::Matx<int16_t, 5, 5>(bench_taps)).convertTo(taps, CV_32F, 1 / 128.0);
    while (bench_next_iteration(b))
        cv::filter2D(src, dst, -1, taps, {-1, -1}, 0, cv::BORDER_REPLICATE);
}

void run_separable_float(bench *b, int type)
{
    const std::vector<float> taps = {0.1f, 0.2f, 0.4f, 0.25f, 0.05f};
    Mat src = convert_gray(b, type), dst = create_output_mat(b, fv_type(type));
    while (bench_next_iteration(b))
        cv::sepFilter2D(src, dst, -1, taps, taps, {-1, -1}, 0, cv::BORDER_REPLICATE);
}

void run_scaled_sobel(bench *b, int type)
{
    Mat src = convert_gray(b, type), dst = create_output_mat(b, FV_F32);
    while (bench_next_iteration(b))
        cv::Sobel(src, dst, CV_32F, 1, 0, 3, 0.125, 0, cv::BORDER_REPLICATE);
}

void run_scaled_laplacian(bench *b, int type)
{
    Mat src = convert_gray(b, type), dst = create_output_mat(b, FV_F32);
    while (bench_next_iteration(b))
        cv::Laplacian(src, dst, CV_32F, 1, 0.25, 0, cv::BORDER_REPLICATE);
}

void run_gaussian_xy(bench *b, int width)
{
    Mat src = wrap_mat(bench_get_gray(b)), dst = create_output_mat(b);
    while (bench_next_iteration(b))
        cv::GaussianBlur(src, dst, {width, 5}, 0, 0, cv::BORDER_REPLICATE);
}

void run_top_hat(bench *b, int iterations)
{
    Mat src = wrap_mat(bench_get_gray(b)), dst = create_output_mat(b),
        shape = Mat::ones(3, 3, CV_8U);
    while (bench_next_iteration(b))
        cv::morphologyEx(src, dst, cv::MORPH_TOPHAT, shape, {-1, -1}, iterations,
                         cv::BORDER_REPLICATE);
}

void run_joint_histogram(bench *b, int is_back_projection)
{
    const int channels[] = {0, 1}, sizes[] = {32, 32};
    const float range[] = {0, 256}, *ranges[] = {range, range};
    Mat src = wrap_mat(bench_get_rgb(b)), counts;
    cv::calcHist(&src, 1, channels, Mat(), counts, 2, sizes, ranges);
    Mat dst = is_back_projection ? create_output_mat(b)
                                 : Mat(32, 32, CV_32S, bench_create_output_array(b, FV_U32, 1024));
    while (bench_next_iteration(b)) {
        if (is_back_projection)
            cv::calcBackProject(&src, 1, channels, counts, dst, ranges, 0.01);
        else
            cv::calcHist(&src, 1, channels, Mat(), counts, 2, sizes, ranges);
    }
    if (!is_back_projection)
        counts.convertTo(dst, CV_32S);
}

void run_thermal_clahe(bench *b, int tiles)
{
    Mat src = convert_gray(b, FV_U16), dst = create_output_mat(b, FV_U16);
    auto clahe = cv::createCLAHE(40, {tiles, tiles});
    while (bench_next_iteration(b))
        clahe->apply(src, dst);
}

void run_nearest_matches(bench *b, int count)
{
    Mat queries(count, 32, CV_8U, bench_create_noise(b, 32 * size_t(count), 1));
    Mat candidates(count, 32, CV_8U, bench_create_noise(b, 32 * size_t(count), 2));
    auto *distances = static_cast<int32_t *>(bench_create_output_array(b, FV_S32, 2 * count));
    std::vector<std::vector<cv::DMatch>> matches;
    while (bench_next_iteration(b)) {
        matches.clear();
        cv::BFMatcher(cv::NORM_HAMMING).knnMatch(queries, candidates, matches, 2);
    }
    for (const auto &nearest : matches)
        for (const cv::DMatch &match : nearest)
            *distances++ = int32_t(match.distance);
}

template <int interpolation> void run_resize(bench *b, int channels)
{
    Mat src = wrap_mat(bench_get_image(b, channels)),
        dst = wrap_mat(bench_create_output_scaled(b, 1067, 600, channels));
    while (bench_next_iteration(b))
        cv::resize(src, dst, dst.size(), 0, 0, interpolation);
}

void run_signed_resize(bench *b, int interpolation)
{
    Mat src = wrap_mat(bench_get_gx(b));
    Mat dst = wrap_mat(
        bench_create_output_sized(b, (b->width * 5 + 5) / 6, (b->height * 5 + 5) / 6, FV_S16, 1));
    while (bench_next_iteration(b))
        cv::resize(src, dst, dst.size(), 0, 0, interpolation);
}

} // namespace

const bench_peer opencv_forms_peers[] = {
    {{"lanczos_gray/opencv", run_resize<cv::INTER_LANCZOS4>, 1}, ROUNDED},
    {{"lanczos_rgb/opencv", run_resize<cv::INTER_LANCZOS4>, 3}, ROUNDED},
    {{"floor_nearest_gray/opencv", run_resize<cv::INTER_NEAREST>, 1}, EXACT},
    {{"floor_nearest_rgb/opencv", run_resize<cv::INTER_NEAREST>, 3}, EXACT},
    {{"signed_bilinear/opencv", run_signed_resize, cv::INTER_LINEAR}, ROUNDED},
    {{"signed_bicubic/opencv", run_signed_resize, cv::INTER_CUBIC}, ROUNDED},
    {{"add_weighted_rgb/opencv", run_add_weighted, 150}, {1, 0}},
    {{"weighted_q13_rgb/opencv", run_add_weighted, 130}, {1, 0}},
    {{"divide_u8/opencv", run_divide, FV_U8}, {1, 0}},
    {{"divide_u16/opencv", run_divide, FV_U16}, {1, 0}},
    {{"divide_f32/opencv", run_divide, FV_F32}, {1, 0}},
    {{"absolute_s16_u8/opencv", run_convert_absolute, 4}, {1, 0}},
    {{"stretch_u16_u8/opencv", run_normalize, FV_U16}, {1, 0}},
    {{"palette_gray/opencv", run_lookup_channels, 1}, EXACT},
    {{"palette_rgb/opencv", run_lookup_channels, 3}, EXACT},
    {{"float_convolve_5/opencv", run_convolve_float, FV_F32}, SINGLE_PRECISION},
    {{"float_taps_5_u8/opencv", run_convolve_float, FV_U8}, {1, 0}},
    {{"float_separable_5/opencv", run_separable_float, FV_F32}, SINGLE_PRECISION},
    {{"scaled_sobel_u8/opencv", run_scaled_sobel, FV_U8}, SINGLE_PRECISION},
    {{"scaled_sobel_f32/opencv", run_scaled_sobel, FV_F32}, SINGLE_PRECISION},
    {{"scaled_laplacian_f32/opencv", run_scaled_laplacian, FV_F32}, SINGLE_PRECISION},
    {{"oblong_gaussian/opencv", run_gaussian_xy, 9}, {1, 0}},
    {{"top_hat/opencv", run_top_hat, 2}, EXACT},
    {{"joint_histogram/opencv", run_joint_histogram, false}, EXACT},
    {{"back_project/opencv", run_joint_histogram, true}, {1, 0}},
    {{"thermal_clahe/opencv", run_thermal_clahe, 8}, {1, 0}},
    {{"nearest_2_match/opencv", run_nearest_matches, 500}, EXACT},
    {},
};
