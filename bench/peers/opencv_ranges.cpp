// The range_* cases with OpenCV.
#include <opencv2/calib3d.hpp>
#include <opencv2/video.hpp>

#include "../range_inputs.h"
#include "opencv.h"

namespace
{

using cv::Mat;

void run_stereo(bench *b, int argument)
{
    bench_range range = bench_decode_range(argument);
    Mat left = wrap_mat(bench_get_region(b, bench_get_gray(b), BENCH_REGION_ROWS, range.is_noise)),
        right =
            wrap_mat(bench_get_region(b, bench_create_right_image(b), BENCH_REGION_ROWS, false)),
        dst;
    cv::Ptr<cv::StereoMatcher> matcher;
    if (range.second)
        matcher = cv::StereoBM::create(range.first, range.second);
    else
        matcher = cv::StereoSGBM::create(0, range.first, 5, 200, 800, 1, 0, 10, 0, 0,
                                         cv::StereoSGBM::MODE_SGBM_3WAY);
    // The block matcher rejects an image that is no larger than its block.
    while (bench_next_iteration(b))
        if (range.second < std::min(left.rows, left.cols))
            matcher->compute(left, right, dst);
}

void run_speckles(bench *b, int is_noise)
{
    Mat src = wrap_mat(bench_create_disparity_region(b, is_noise)), buffer,
        dst = wrap_mat(bench_create_output_sized(b, src.cols, src.rows, FV_S16, 1));
    while (bench_next_iteration(b)) {
        src.copyTo(dst);
        cv::filterSpeckles(dst, -16, 100, 16, buffer);
    }
}

void run_template(bench *b, int side)
{
    Mat src = wrap_mat(bench_get_region(b, bench_get_gray(b), BENCH_REGION_ROWS + side, false)),
        scores, pattern = src(cv::Rect(0, 0, std::min(side, src.cols), std::min(side, src.rows)));
    while (bench_next_iteration(b))
        cv::matchTemplate(src, pattern, scores, cv::TM_CCOEFF_NORMED);
}

// OpenCV filters depth as F32, and has no holes.
void run_bilateral(bench *b, int argument)
{
    bench_range range = bench_decode_range(argument);
    fv_image image = bench_create_bilateral_input(b, range.second, range.is_noise);
    Mat src = wrap_mat(image), floats, filtered,
        dst =
            wrap_mat(bench_create_output_sized(b, src.cols, src.rows, image.type, image.channels));
    bool is_depth = image.type == FV_U16;
    while (bench_next_iteration(b)) {
        if (is_depth)
            src.convertTo(floats, CV_32F);
        cv::bilateralFilter(is_depth ? floats : src, is_depth ? filtered : dst, range.first,
                            range.first == 5 ? 50 : 75, 50, cv::BORDER_REPLICATE);
        if (is_depth)
            filtered.convertTo(dst, CV_16U);
    }
}

void run_background(bench *b, int is_noise)
{
    auto model = cv::createBackgroundSubtractorMOG2(500, 16, false);
    Mat frame = wrap_mat(bench_create_sequence_frame(b, 4, is_noise)), dst;
    for (int i = 0; i < 4; i++)
        model->apply(wrap_mat(bench_create_sequence_frame(b, i, is_noise)), dst, 0.002);
    while (bench_next_iteration(b))
        model->apply(frame, dst, 0.002);
}

void run_hough_lines(bench *b, int is_noise)
{
    Mat edges = wrap_mat(bench_create_edge_region(b, is_noise));
    std::vector<cv::Vec2f> lines;
    while (bench_next_iteration(b))
        cv::HoughLines(edges, lines, 1, CV_PI / 180, 79);
}

void run_hough_segments(bench *b, int is_noise)
{
    Mat edges = wrap_mat(bench_create_edge_region(b, is_noise));
    std::vector<cv::Vec4i> segments;
    while (bench_next_iteration(b))
        cv::HoughLinesP(edges, segments, 1, CV_PI / 180, 80, 30, 10);
}

} // namespace

const bench_peer opencv_range_peers[] = {
    {{"range_bm_16_5/opencv", run_stereo, BENCH_RANGE(16, 5, false)}, EXACT},
    {{"range_bm_16_51/opencv", run_stereo, BENCH_RANGE(16, 51, false)}, EXACT},
    {{"range_bm_256_5/opencv", run_stereo, BENCH_RANGE(256, 5, false)}, EXACT},
    {{"range_bm_256_51/opencv", run_stereo, BENCH_RANGE(256, 51, false)}, EXACT},
    {{"range_bm_64_15_noise/opencv", run_stereo, BENCH_RANGE(64, 15, true)}, EXACT},
    {{"range_sgm_16/opencv", run_stereo, BENCH_RANGE(16, 0, false)}, EXACT},
    {{"range_sgm_256/opencv", run_stereo, BENCH_RANGE(256, 0, false)}, EXACT},
    {{"range_speckles_photo/opencv", run_speckles, false}, EXACT},
    {{"range_speckles_noise/opencv", run_speckles, true}, EXACT},
    {{"range_lines_photo/opencv", run_hough_lines, false}, EXACT},
    {{"range_lines_noise/opencv", run_hough_lines, true}, EXACT},
    {{"range_segments_photo/opencv", run_hough_segments, false}, EXACT},
    {{"range_segments_noise/opencv", run_hough_segments, true}, EXACT},
    {{"range_background_noise/opencv", run_background, true}, EXACT},
    {{"range_template_8/opencv", run_template, 8}, EXACT},
    {{"range_template_16/opencv", run_template, 16}, EXACT},
    {{"range_template_256/opencv", run_template, 256}, EXACT},
    {{"range_bilateral_3_gray/opencv", run_bilateral, BENCH_RANGE(3, 1, false)}, ROUNDED},
    {{"range_bilateral_3_rgb/opencv", run_bilateral, BENCH_RANGE(3, 3, false)}, ROUNDED},
    {{"range_bilateral_5_gray_noise/opencv", run_bilateral, BENCH_RANGE(5, 1, true)}, ROUNDED},
    {{"range_bilateral_5_rgb_noise/opencv", run_bilateral, BENCH_RANGE(5, 3, true)}, ROUNDED},
    {{"range_bilateral_9_gray/opencv", run_bilateral, BENCH_RANGE(9, 1, false)}, ROUNDED},
    {{"range_bilateral_9_rgb/opencv", run_bilateral, BENCH_RANGE(9, 3, false)}, ROUNDED},
    {{"range_bilateral_15_gray/opencv", run_bilateral, BENCH_RANGE(15, 1, false)}, ROUNDED},
    {{"range_bilateral_21_gray/opencv", run_bilateral, BENCH_RANGE(21, 1, false)}, ROUNDED},
    {{"range_bilateral_21_rgb/opencv", run_bilateral, BENCH_RANGE(21, 3, false)}, ROUNDED},
    {{"range_bilateral_15_rgb_noise/opencv", run_bilateral, BENCH_RANGE(15, 3, true)}, ROUNDED},
    {{"range_bilateral_5_depth/opencv", run_bilateral, BENCH_RANGE(5, 0, false)}, {1, 0.01}},
    {{"range_bilateral_9_depth/opencv", run_bilateral, BENCH_RANGE(9, 0, false)}, {1, 0.01}},
    {},
};
