// Edges, corners, tracking, labelling and descriptors, in OpenCV.
#include <opencv2/features2d.hpp>
#include <opencv2/objdetect.hpp>
#include <opencv2/video/tracking.hpp>

#include "opencv.h"

using cv::Mat;
using Points = std::vector<cv::Point2f>;

namespace
{

constexpr int CORNERS = 500;

// Scores that are nearly equal may be ranked either way, which changes a few of the corners.
constexpr bench_accuracy RANKED = {0, 0.1};

void plot_points(bench *b, const Points &points)
{
    fv_image image = bench_create_output(b, FV_U8, 1);
    for (const auto &point : points)
        bench_plot(&image, point.x, point.y);
}

void find_corners(const Mat &src, Points &corners, bool uses_harris = false,
                  const Mat &mask = Mat())
{
    cv::goodFeaturesToTrack(src, corners, CORNERS, 0.01, 10, mask, 3, uses_harris, 0.04);
}

void run_canny(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)), dst = create_output_mat(b);
    while (bench_next_iteration(b))
        cv::Canny(src, dst, 50, 150);
}

void run_fast(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b));
    std::vector<cv::KeyPoint> corners;
    while (bench_next_iteration(b))
        cv::FAST(src, corners, 20, true);
    Points points;
    cv::KeyPoint::convert(corners, points);
    plot_points(b, points);
}

void run_good_features(bench *b, int uses_harris)
{
    Mat src = wrap_mat(bench_get_gray(b));
    Points corners;
    while (bench_next_iteration(b))
        find_corners(src, corners, uses_harris != 0);
    plot_points(b, corners);
}

void run_optical_flow(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)), next = wrap_mat(bench_get_next(b));
    Points points, tracked_points;
    std::vector<uint8_t> is_found;
    find_corners(src, points);
    if (points.empty()) // which OpenCV rejects
        points.emplace_back(0, 0);
    while (bench_next_iteration(b))
        cv::calcOpticalFlowPyrLK(src, next, points, tracked_points, is_found, cv::noArray(),
                                 {21, 21}, 3);
    plot_points(b, tracked_points);
}

// Libraries number components differently, so what is compared is the plot of their centers.
void run_components(bench *b, int)
{
    Mat src = wrap_mat(bench_get_binary(b)), labels, boxes, centers;
    while (bench_next_iteration(b))
        cv::connectedComponentsWithStats(src, labels, boxes, centers, 8, CV_32S);
    fv_image image = bench_create_output(b, FV_U8, 1);
    for (int label = 1; label < centers.rows; label++)
        bench_plot(&image, centers.at<double>(label, 0), centers.at<double>(label, 1));
}

// OpenCV orients only the corners that it finds itself, so its users write this for their own.
float compute_centroid_degrees(const Mat &src, cv::Point center)
{
    static const int half_widths[] = {15, 15, 15, 15, 14, 14, 14, 13, 13, 12, 11, 10, 9, 8, 6, 3};
    int moment_x = 0, moment_y = 0;
    for (int y = 0; y <= 15; y++) {
        const uint8_t *below = src.ptr(center.y + y, center.x);
        const uint8_t *above = src.ptr(center.y - y, center.x);
        int sum_x = 0, sum_y = 0;
        for (int x = -half_widths[y]; x <= half_widths[y]; x++) {
            sum_x += x * (below[x] + above[x]);
            sum_y += below[x] - above[x];
        }
        moment_x += y ? sum_x : sum_x / 2;
        moment_y += y * sum_y;
    }
    return cv::fastAtan2(static_cast<float>(moment_y), static_cast<float>(moment_x));
}

// No output is compared, since the descriptors' order follows the corners' ranking.
void run_orb(bench *b, int)
{
    const int margin = 31;
    if (std::min(b->width, b->height) <= 2 * margin)
        bench_fail("orb needs an image of over %d pixels a side", 2 * margin);
    Mat src = wrap_mat(bench_get_gray(b)), interior_mask = Mat::zeros(src.size(), CV_8U),
        descriptors;
    interior_mask(cv::Rect(margin, margin, b->width - 2 * margin, b->height - 2 * margin)) = 1;
    Points points;
    find_corners(src, points, false, interior_mask);
    std::vector<cv::KeyPoint> corners;
    cv::KeyPoint::convert(points, corners, 31);
    auto describer = cv::ORB::create(CORNERS, 1.2f, 1, margin);
    while (bench_next_iteration(b)) {
        for (auto &corner : corners)
            corner.angle = compute_centroid_degrees(src, corner.pt);
        describer->compute(src, corners, descriptors);
    }
}

void run_detect_orb(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b)), descriptors;
    std::vector<cv::KeyPoint> corners;
    auto detector = cv::ORB::create(CORNERS);
    while (bench_next_iteration(b))
        detector->detectAndCompute(src, cv::noArray(), corners, descriptors);
}

void run_match(bench *b, int)
{
    const int bytes = 32;
    Mat queries(CORNERS, bytes, CV_8U, bench_create_noise(b, size_t{CORNERS} * bytes, 1));
    Mat candidates(CORNERS, bytes, CV_8U, bench_create_noise(b, size_t{CORNERS} * bytes, 2));
    auto *nearest = static_cast<int32_t *>(bench_create_output_array(b, FV_S32, CORNERS));
    cv::BFMatcher matcher(cv::NORM_HAMMING);
    std::vector<cv::DMatch> matches;
    while (bench_next_iteration(b))
        matcher.match(queries, candidates, matches);
    for (const auto &pair : matches)
        nearest[pair.queryIdx] = pair.trainIdx;
}

// No output is compared: OpenCV weights a block's pixels by a Gaussian, and orders by column.
void run_hog(bench *b, int)
{
    Mat src = wrap_mat(bench_get_gray(b));
    cv::HOGDescriptor describer({b->width / 8 * 8, b->height / 8 * 8}, {16, 16}, {8, 8}, {8, 8}, 9);
    std::vector<float> blocks;
    while (bench_next_iteration(b))
        describer.compute(src, blocks, {8, 8});
}

void run_detect_hog(bench *b, int scales)
{
    Mat src = wrap_mat(bench_get_gray(b)), weights;
    Mat(3780, 1, CV_8U, bench_create_noise(b, 3780, 3))
        .convertTo(weights, CV_32F, 1.0 / 1024, -127.5 / 1024);
    cv::HOGDescriptor detector;
    detector.gammaCorrection = false;
    detector.nlevels = scales;
    detector.setSVMDetector(weights);
    std::vector<cv::Rect> boxes;
    while (bench_next_iteration(b))
        detector.detectMultiScale(src, boxes, 1.5, {8, 8}, {0, 0}, 1.2);
}

} // namespace

const bench_peer opencv_feature_peers[] = {
    {{"canny/opencv", run_canny, 0}, {0, 0.01}},
    {{"fast/opencv", run_fast, 0}, EXACT},
    {{"good_features/opencv", run_good_features, 0}, RANKED},
    {{"harris/opencv", run_good_features, 1}, RANKED},
    // The motion is 2.5 pixels horizontally, so a tracked point rounds to either side.
    {{"optical_flow/opencv", run_optical_flow, 0}, {0, 0.5}},
    {{"components/opencv", run_components, 0}, {0, 0.01}},
    {{"orb/opencv", run_orb, 0}, EXACT},
    {{"match/opencv", run_match, 0}, EXACT},
    {{"hog/opencv", run_hog, 0}, EXACT},
    {{"detect_orb/opencv", run_detect_orb, 0}, EXACT},
    {{"detect_hog/opencv", run_detect_hog, 1}, EXACT},
    {{"scales_hog/opencv", run_detect_hog, 4}, EXACT},
    {},
};
