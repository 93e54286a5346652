// The image operations and the jobs, in OpenCV.
#include "opencv.h"

using cv::Mat;

namespace
{

const bool is_single_threaded = (cv::setNumThreads(1), true);

// Positions are rounded to 1/32 pixel: up to 4 levels on each axis.
constexpr bench_accuracy FIVE_BITS = {9, 0};

void run_accumulate_s16(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)), sum = create_output_mat(b, FV_S16);
    while (bench_next_iteration(b))
        cv::add(sum, src, sum, cv::noArray(), CV_16S);
}

void run_accumulate_weighted(bench *b, int type)
{
    fv_image next = bench_get_next(b);
    Mat src = wrap_mat(bench_get_gray(b)),
        mean = wrap_mat(bench_create_output_copy(b, &next, fv_type(type)));
    while (bench_next_iteration(b)) {
        if (type == FV_U8)
            cv::addWeighted(mean, 0.95, src, 0.05, 0, mean);
        else
            cv::accumulateWeighted(src, mean, 0.05);
    }
}

template <int border> void run_pad(bench *b, int channels)
{
    Mat src = wrap_mat(bench_get_image(b, channels));
    Mat dst =
        wrap_mat(bench_create_output_sized(b, b->width + 38, b->height + 38, FV_U8, channels));
    while (bench_next_iteration(b))
        cv::copyMakeBorder(src, dst, 19, 19, 19, 19, border);
}

template <int interpolation, bool is_prepared = false> void run_remap(bench *b, int channels)
{
    Mat src = wrap_mat(bench_get_image(b, channels)), dst = create_output_mat(b, FV_U8, channels),
        first, second;
    Mat map_x = wrap_mat(bench_get_map_x(b)), map_y = wrap_mat(bench_get_map_y(b));
    if (is_prepared)
        cv::convertMaps(map_x, map_y, first, second, CV_16SC2);
    while (bench_next_iteration(b))
        cv::remap(src, dst, is_prepared ? first : map_x, is_prepared ? second : map_y,
                  interpolation);
}

template <bool is_perspective> void run_warp(bench *b, int channels)
{
    Mat src = wrap_mat(bench_get_image(b, channels)), dst = create_output_mat(b, FV_U8, channels);
    int flags = cv::INTER_LINEAR | cv::WARP_INVERSE_MAP;
    while (bench_next_iteration(b)) {
        if (is_perspective)
            cv::warpPerspective(src, dst, cv::Matx33d(bench_perspective), dst.size(), flags);
        else
            cv::warpAffine(src, dst, cv::Matx23d(bench_affine), dst.size(), flags);
    }
}

template <int width, int height, int interpolation = cv::INTER_LINEAR>
void run_resize(bench *b, int channels)
{
    Mat src = wrap_mat(bench_get_image(b, channels));
    Mat dst = wrap_mat(bench_create_output_scaled(b, width, height, channels));
    while (bench_next_iteration(b))
        cv::resize(src, dst, dst.size(), 0, 0, interpolation);
}

void run_rotate(bench *b, int channels)
{
    Mat src = wrap_mat(bench_get_image(b, channels));
    Mat dst = wrap_mat(bench_create_output_sized(b, b->height, b->width, FV_U8, channels));
    while (bench_next_iteration(b))
        cv::rotate(src, dst, cv::ROTATE_90_CLOCKWISE);
}

void run_pyramid_down(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b));
    Mat dst =
        wrap_mat(bench_create_output_sized(b, (b->width + 1) / 2, (b->height + 1) / 2, FV_U8, 1));
    while (bench_next_iteration(b))
        cv::pyrDown(src, dst, dst.size(), cv::BORDER_REPLICATE);
}

void run_nv12_to_rgb(bench *b, int)
{
    fv_frame frame = bench_get_frame(b, FV_NV12);
    Mat luma = wrap_mat(frame.planes[0]), chroma = wrap_mat(frame.planes[1]),
        dst = create_output_mat(b, FV_U8, 3);
    while (bench_next_iteration(b))
        cv::cvtColorTwoPlane(luma, chroma, dst, cv::COLOR_YUV2RGB_NV12);
}

fv_image get_yuyv_image(bench *b)
{
    fv_image pairs = bench_get_frame(b, FV_YUYV).planes[0];
    return fv_wrap(pairs.data, 2 * pairs.width, pairs.height, pairs.stride_bytes, FV_U8, 2);
}

template <fv_image (*get_input)(bench *), int channels> void run_convert_color(bench *b, int code)
{
    Mat src = wrap_mat(get_input(b)), dst = create_output_mat(b, FV_U8, channels);
    while (bench_next_iteration(b))
        cv::cvtColor(src, dst, code);
}

void run_convert(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)), dst = create_output_mat(b, FV_F32);
    while (bench_next_iteration(b))
        src.convertTo(dst, CV_32F, 1 / 255.0, -0.5);
}

void run_absdiff(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)), next = wrap_mat(bench_get_next(b)),
        dst = create_output_mat(b);
    while (bench_next_iteration(b))
        cv::absdiff(src, next, dst);
}

void run_threshold(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)), dst = create_output_mat(b);
    while (bench_next_iteration(b))
        cv::threshold(src, dst, 127, 255, cv::THRESH_BINARY);
}

void run_lookup(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)), dst = create_output_mat(b);
    Mat table = wrap_mat(fv_wrap(bench_get_table(), 256, 1, 0, FV_U8, 1));
    while (bench_next_iteration(b))
        cv::LUT(src, table, dst);
}

template <int size, int sigma_tenths = 0> void run_gaussian(bench *b, int channels)
{
    Mat src = wrap_mat(bench_get_image(b, channels)), dst = create_output_mat(b, FV_U8, channels);
    while (bench_next_iteration(b))
        cv::GaussianBlur(src, dst, {size, size}, sigma_tenths / 10.0, 0, cv::BORDER_REPLICATE);
}

void run_box(bench *b, int size)
{
    Mat src = wrap_mat(bench_get_gray(b)), dst = create_output_mat(b);
    while (bench_next_iteration(b))
        cv::blur(src, dst, {size, size}, {-1, -1}, cv::BORDER_REPLICATE);
}

void run_dilate(bench *b, int size)
{
    Mat src = wrap_mat(bench_get_gray(b)), dst = create_output_mat(b),
        shape = Mat::ones(size, size, CV_8U);
    while (bench_next_iteration(b))
        cv::dilate(src, dst, shape, {-1, -1}, 1, cv::BORDER_REPLICATE);
}

void run_median(bench *b, int size)
{
    Mat src = wrap_mat(bench_get_gray(b)), dst = create_output_mat(b);
    while (bench_next_iteration(b))
        cv::medianBlur(src, dst, size);
}

void run_convolve(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)), dst = create_output_mat(b), taps;
    wrap_mat(fv_wrap(bench_taps, 5, 5, 0, FV_S16, 1)).convertTo(taps, CV_32F, 1 / 128.0);
    while (bench_next_iteration(b))
        cv::filter2D(src, dst, -1, taps, {-1, -1}, 0, cv::BORDER_REPLICATE);
}

void run_sobel(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)), gx = create_output_mat(b, FV_S16),
        gy = create_output_mat(b, FV_S16);
    while (bench_next_iteration(b))
        cv::spatialGradient(src, gx, gy, 3, cv::BORDER_REPLICATE);
}

void run_histogram(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)),
        counts(256, 1, CV_32F, bench_create_output_array(b, FV_F32, 256));
    const int channel = 0, bins = 256;
    const float range[] = {0, 256}, *ranges = range;
    while (bench_next_iteration(b))
        cv::calcHist(&src, 1, &channel, cv::noArray(), counts, 1, &bins, &ranges);
}

void run_equalize(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)), dst = create_output_mat(b);
    while (bench_next_iteration(b))
        cv::equalizeHist(src, dst);
}

void run_clahe(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)), dst = create_output_mat(b);
    auto equalizer = cv::createCLAHE(3, {8, 8});
    while (bench_next_iteration(b))
        equalizer->apply(src, dst);
}

void run_integral(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b));
    Mat sums = wrap_mat(bench_create_output_sized(b, b->width + 1, b->height + 1, FV_U32, 1));
    while (bench_next_iteration(b))
        cv::integral(src, sums, CV_32S);
}

void run_mean_stddev(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b));
    auto *result = static_cast<float *>(bench_create_output_array(b, FV_F32, 2));
    cv::Scalar mean, deviation;
    while (bench_next_iteration(b))
        cv::meanStdDev(src, mean, deviation);
    result[0] = static_cast<float>(mean[0]);
    result[1] = static_cast<float>(deviation[0]);
}

// OpenCV takes magnitude and phase in F32 only.
void run_job_gradient(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)), magnitude = create_output_mat(b, FV_S16),
        phase = create_output_mat(b);
    Mat integers, fractions, undistorted, blurred, gx, gy, fx, fy, length, degrees;
    cv::convertMaps(wrap_mat(bench_get_map_x(b)), wrap_mat(bench_get_map_y(b)), integers, fractions,
                    CV_16SC2);
    while (bench_next_iteration(b)) {
        cv::remap(src, undistorted, integers, fractions, cv::INTER_LINEAR);
        cv::GaussianBlur(undistorted, blurred, {5, 5}, 0, 0, cv::BORDER_REPLICATE);
        cv::spatialGradient(blurred, gx, gy, 3, cv::BORDER_REPLICATE);
        gx.convertTo(fx, CV_32F);
        gy.convertTo(fy, CV_32F);
        cv::cartToPolar(fx, fy, length, degrees, true);
        length.convertTo(magnitude, CV_16S);
        degrees.convertTo(phase, CV_8U, 256 / 360.0);
    }
}

void run_job_tensor(bench *b, int)
{
    const int side = 416, shape[] = {3, side, side};
    fv_frame frame = bench_get_frame(b, FV_NV12);
    Mat luma = wrap_mat(frame.planes[0]), chroma = wrap_mat(frame.planes[1]), rgb, small,
        letterboxed;
    Mat planes(3 * side, side, CV_8U);
    Mat tensor(3 * side, side, CV_32F, bench_create_output_tensor(b, FV_F32, 3, shape).data);
    Mat parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = planes.rowRange(i * side, (i + 1) * side);
    double scale = double{side} / std::max(b->width, b->height);
    cv::Size size(std::max(cvRound(b->width * scale), 1), std::max(cvRound(b->height * scale), 1));
    int padding_x = side - size.width, padding_y = side - size.height;
    while (bench_next_iteration(b)) {
        cv::cvtColorTwoPlane(luma, chroma, rgb, cv::COLOR_YUV2RGB_NV12);
        cv::resize(rgb, small, size);
        cv::copyMakeBorder(small, letterboxed, padding_y / 2, (padding_y + 1) / 2, padding_x / 2,
                           (padding_x + 1) / 2, cv::BORDER_CONSTANT, cv::Scalar::all(114));
        cv::split(letterboxed, parts);
        planes.convertTo(tensor, CV_32F, 1 / 255.0);
    }
}

void run_job_motion(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)), background, blurred, rounded, difference, moving;
    auto *count = static_cast<int32_t *>(bench_create_output_array(b, FV_S32, 1));
    Mat mask = create_output_mat(b);
    wrap_mat(bench_get_next(b)).convertTo(background, CV_32F);
    while (bench_next_iteration(b)) {
        cv::GaussianBlur(src, blurred, {3, 3}, 0, 0, cv::BORDER_REPLICATE);
        background.convertTo(rounded, CV_8U);
        cv::absdiff(blurred, rounded, difference);
        cv::threshold(difference, moving, 30, 255, cv::THRESH_BINARY);
        cv::dilate(moving, mask, Mat(), {-1, -1}, 1, cv::BORDER_REPLICATE);
        *count = cv::countNonZero(mask);
        cv::accumulateWeighted(blurred, background, 0.01);
    }
}

} // namespace

const bench_peer opencv_peers[] = {
    {{"accumulate_s16/opencv", run_accumulate_s16, 0}, EXACT},
    {{"accumulate_weighted_u8/opencv", run_accumulate_weighted, FV_U8}, ROUNDED},
    {{"accumulate_weighted_f32/opencv", run_accumulate_weighted, FV_F32}, {1e-4, 0}},
    {{"pad_constant_gray/opencv", run_pad<cv::BORDER_CONSTANT>, 1}, EXACT},
    {{"pad_constant_rgb/opencv", run_pad<cv::BORDER_CONSTANT>, 3}, EXACT},
    {{"pad_reflect_gray/opencv", run_pad<cv::BORDER_REFLECT_101>, 1}, EXACT},
    {{"pad_reflect_rgb/opencv", run_pad<cv::BORDER_REFLECT_101>, 3}, EXACT},
    {{"remap_nearest_gray/opencv", run_remap<cv::INTER_NEAREST>, 1}, NEAREST},
    {{"remap_nearest_rgb/opencv", run_remap<cv::INTER_NEAREST>, 3}, NEAREST},
    {{"remap_bilinear_gray/opencv", run_remap<cv::INTER_LINEAR>, 1}, FIVE_BITS},
    {{"remap_bilinear_rgb/opencv", run_remap<cv::INTER_LINEAR>, 3}, FIVE_BITS},
    {{"remap_prepared_gray/opencv", run_remap<cv::INTER_LINEAR, true>, 1}, FIVE_BITS},
    {{"remap_prepared_rgb/opencv", run_remap<cv::INTER_LINEAR, true>, 3}, FIVE_BITS},
    {{"warp_affine_gray/opencv", run_warp<false>, 1}, FIVE_BITS},
    {{"warp_affine_rgb/opencv", run_warp<false>, 3}, FIVE_BITS},
    {{"warp_perspective_gray/opencv", run_warp<true>, 1}, FIVE_BITS},
    {{"warp_perspective_rgb/opencv", run_warp<true>, 3}, FIVE_BITS},
    {{"resize_to_1067_gray/opencv", run_resize<1067, 600>, 1}, TRUNCATED},
    {{"resize_to_1067_rgb/opencv", run_resize<1067, 600>, 3}, TRUNCATED},
    {{"resize_to_416_gray/opencv", run_resize<416, 234>, 1}, TRUNCATED},
    {{"resize_to_416_rgb/opencv", run_resize<416, 234>, 3}, TRUNCATED},
    {{"resize_to_1920_gray/opencv", run_resize<1920, 1080>, 1}, TRUNCATED},
    {{"resize_to_1920_rgb/opencv", run_resize<1920, 1080>, 3}, TRUNCATED},
    {{"resize_area_gray/opencv", run_resize<416, 234, cv::INTER_AREA>, 1}, ROUNDED},
    {{"resize_area_rgb/opencv", run_resize<416, 234, cv::INTER_AREA>, 3}, ROUNDED},
    {{"rotate_90_gray/opencv", run_rotate, 1}, EXACT},
    {{"rotate_90_rgb/opencv", run_rotate, 3}, EXACT},
    {{"pyramid_down/opencv", run_pyramid_down, 0}, EXACT},
    // OpenCV raises luma below 16 to 16, and its weights have three decimals.
    {{"nv12_to_rgb/opencv", run_nv12_to_rgb, 0}, TRUNCATED},
    {{"yuyv_to_rgb/opencv", run_convert_color<get_yuyv_image, 3>, cv::COLOR_YUV2RGB_YUYV},
     TRUNCATED},
    {{"rgb_to_gray/opencv", run_convert_color<bench_get_rgb, 1>, cv::COLOR_RGB2GRAY}, ROUNDED},
    // Hue wraps between 179 and 0.
    {{"rgb_to_hsv/opencv", run_convert_color<bench_get_rgb, 3>, cv::COLOR_RGB2HSV}, {2, 0.002}},
    // OpenCV names a mosaic by its second row, and copies the outermost pixels from their
    // neighbours.
    {{"bayer_to_rgb/opencv", run_convert_color<bench_get_bayer, 3>, cv::COLOR_BayerBG2RGB},
     {1, 0.01}},
    {{"convert_u8_f32/opencv", run_convert, 0}, {1e-6, 0}},
    {{"absdiff/opencv", run_absdiff, 0}, EXACT},
    {{"threshold/opencv", run_threshold, 0}, EXACT},
    {{"lookup/opencv", run_lookup, 0}, EXACT},
    {{"gaussian_3_gray/opencv", run_gaussian<3>, 1}, EXACT},
    {{"gaussian_5_gray/opencv", run_gaussian<5>, 1}, EXACT},
    {{"gaussian_5_rgb/opencv", run_gaussian<5>, 3}, EXACT},
    {{"gaussian_7_gray/opencv", run_gaussian<7, 20>, 1}, TRUNCATED},
    {{"gaussian_21_gray/opencv", run_gaussian<21, 35>, 1}, TRUNCATED},
    {{"box_3/opencv", run_box, 3}, ROUNDED},
    {{"box_15/opencv", run_box, 15}, ROUNDED},
    {{"dilate_3/opencv", run_dilate, 3}, EXACT},
    {{"dilate_15/opencv", run_dilate, 15}, EXACT},
    {{"median_3/opencv", run_median, 3}, EXACT},
    {{"median_5/opencv", run_median, 5}, EXACT},
    {{"convolve_5/opencv", run_convolve, 0}, ROUNDED},
    {{"sobel_3/opencv", run_sobel, 0}, EXACT},
    {{"histogram/opencv", run_histogram, 0}, EXACT},
    {{"equalize/opencv", run_equalize, 0}, EXACT},
    {{"clahe/opencv", run_clahe, 0}, ROUNDED},
    {{"integral/opencv", run_integral, 0}, EXACT},
    {{"mean_stddev/opencv", run_mean_stddev, 0}, {1e-3, 0}},
    // A difference of 1 after the remap can change a weak gradient's phase by any amount.
    {{"job_gradient/opencv", run_job_gradient, 0}, {8, 0.1}},
    // OpenCV converts before it resizes, so chroma is repeated and not interpolated.
    {{"job_tensor/opencv", run_job_tensor, 0}, {8 / 255.0, 0.02}},
    {{"job_motion/opencv", run_job_motion, 0}, EXACT},
    {},
};
