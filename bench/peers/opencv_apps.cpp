// The jobs of examples/apps with OpenCV. Buffers persist between frames, and each job, like
// Fovea's, has processed one frame before it is measured.
#include <opencv2/calib3d.hpp>
#include <opencv2/features2d.hpp>
#include <opencv2/video.hpp>

#include "../apps.h"
#include "opencv_detector.h"

namespace
{

using cv::Mat;

template <typename Function> void run_frames(bench *b, const app *source, Function process_frame)
{
    process_frame(wrap_mat(source->inputs[0]));
    for (int frame = 1; bench_next_iteration(b); frame++)
        process_frame(wrap_mat(source->inputs[frame % 2]));
}

cv::Matx33d make_camera(const app *source)
{
    double width = source->width;
    return {width, 0, width / 2, 0, width, source->height / 2.0, 0, 0, 1};
}

// OpenCV 4.6 converts to I420 only.
void convert_to_nv12(const Mat &rgb, Mat &planar, Mat &nv12)
{
    cv::cvtColor(rgb, planar, cv::COLOR_RGB2YUV_I420);
    nv12.create(planar.size(), CV_8U);
    planar.rowRange(0, rgb.rows).copyTo(nv12.rowRange(0, rgb.rows));
    const cv::Size half = rgb.size() / 2;
    const Mat chroma[] = {Mat(half, CV_8U, planar.ptr(rgb.rows)),
                          Mat(half, CV_8U, planar.ptr(rgb.rows) + half.area())};
    cv::merge(chroma, 2, Mat(half, CV_8UC2, nv12.ptr(rgb.rows)));
}

void run_stereo(bench *b, int job_index)
{
    const app *source = bench_create_app(b, job_index);
    Mat positions, fractions, gray, rectified[2], disparity, buffer, depth;
    cv::initUndistortRectifyMap(make_camera(source), cv::noArray(), cv::noArray(),
                                make_camera(source), {source->width, source->height}, CV_16SC2,
                                positions, fractions);
    const Mat maps[2][2] = {{positions, fractions}, {positions.clone(), fractions.clone()}};
    auto matcher = cv::StereoBM::create(64, 15);
    run_frames(b, source, [&](const Mat &) {
        for (int side = 0; side < 2; side++) {
            cv::cvtColor(wrap_mat(source->inputs[side]), gray, cv::COLOR_BayerRGGB2GRAY);
            cv::remap(gray, rectified[side], maps[side][0], maps[side][1], cv::INTER_LINEAR);
        }
        matcher->compute(rectified[0], rectified[1], disparity);
        cv::filterSpeckles(disparity, -16, 100, 32, buffer);
        cv::divide(16.0 * 60 * source->width, disparity, depth);
    });
}

// Computes the mask inside the box only.
void blend_instance_mask(Mat &rgb, cv::Rect box, cv::Rect window, const Mat &weights,
                         const fv_tensor &prototypes)
{
    const int side = prototypes.shape[1];
    Mat logits = Mat::zeros(window.size(), CV_32F), resized, tinted;
    for (int k = 0; k < weights.rows; k++) {
        Mat plane(side, side, CV_32F,
                  static_cast<uint8_t *>(prototypes.data) + k * prototypes.strides_bytes[0]);
        cv::scaleAdd(plane(window), weights.at<float>(k), logits, logits);
    }
    cv::resize(logits, resized, box.size());
    cv::addWeighted(rgb(box), 0.6, Mat(box.size(), CV_8UC3, cv::Scalar(255, 110, 100)), 0.4, 0,
                    tinted);
    tinted.copyTo(rgb(box), resized > 0);
}

void run_detector(bench *b, int job_index)
{
    const app *source = bench_create_app(b, job_index);
    const double scale =
        static_cast<double>(std::max(source->width, source->height)) / NETWORK_SIDE;
    const cv::Size fitted(cvRound(source->width / scale), cvRound(source->height / scale));
    const cv::Point offset((NETWORK_SIDE - fitted.width) / 2, (NETWORK_SIDE - fitted.height) / 2);
    const Mat candidates(source->network_outputs[0].shape[0], NETWORK_CANDIDATES, CV_32F,
                         source->network_outputs[0].data);
    Mat rgb, boxed(NETWORK_SIDE, NETWORK_SIDE, CV_8UC3, cv::Scalar::all(114)), planes[3], tensor[3],
        planar, nv12;
    detections found;
    run_frames(b, source, [&](const Mat &frame) {
        cv::cvtColor(frame, rgb, cv::COLOR_YUV2RGB_NV12);
        cv::resize(rgb, boxed({offset, fitted}), fitted);
        cv::split(boxed, planes);
        for (int c = 0; c < 3; c++)
            planes[c].convertTo(tensor[c], CV_32F, 1.0 / 255);
        decode_detections(candidates, NETWORK_CLASSES, found);
        for (int index : found.kept) {
            cv::Rect2d box = found.boxes[index];
            cv::Rect pixels =
                cv::Rect(cv::Rect2d((box.tl() - cv::Point2d(offset)) * scale, box.size() * scale)) &
                cv::Rect({}, rgb.size());
            if (pixels.empty())
                continue;
            blend_instance_mask(rgb, pixels, cv::Rect2d(box.tl() / 4, box.size() / 4.0),
                                candidates.col(found.candidates[index])
                                    .rowRange(4 + NETWORK_CLASSES, candidates.rows),
                                source->network_outputs[1]);
            draw_labelled_box(rgb, pixels, "bicycle", found.scores[index]);
        }
        convert_to_nv12(rgb, planar, nv12);
    });
}

void run_motion(bench *b, int job_index)
{
    Mat small, stretched, blurred, background, rounded, difference, moving, dilated;
    std::vector<std::vector<cv::Point>> contours;
    std::vector<cv::Rect> boxes;
    run_frames(b, bench_create_app(b, job_index), [&](const Mat &frame) {
        cv::resize(frame, small, frame.size() / 4);
        cv::normalize(small, stretched, 0, 255, cv::NORM_MINMAX);
        cv::GaussianBlur(stretched, blurred, {3, 3}, 0, 0, cv::BORDER_REPLICATE);
        if (background.empty())
            blurred.convertTo(background, CV_32F);
        background.convertTo(rounded, CV_8U);
        cv::absdiff(blurred, rounded, difference);
        cv::threshold(difference, moving, 30, 255, cv::THRESH_BINARY);
        cv::accumulateWeighted(blurred, background, 0.01);
        cv::dilate(moving, dilated, Mat());
        cv::findContours(dilated, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
        boxes.clear();
        for (const auto &contour : contours)
            if (cv::contourArea(contour) > 10)
                boxes.push_back(cv::boundingRect(contour));
    });
}

// OpenCV has no even spread, so it does less.
void run_slam(bench *b, int job_index)
{
    auto orb = cv::ORB::create(1000);
    cv::BFMatcher matcher(cv::NORM_HAMMING);
    std::vector<cv::KeyPoint> keypoints;
    std::vector<std::vector<cv::DMatch>> neighbors;
    std::vector<cv::DMatch> matches;
    Mat descriptors, previous;
    run_frames(b, bench_create_app(b, job_index), [&](const Mat &frame) {
        orb->detectAndCompute(frame, cv::noArray(), keypoints, descriptors);
        neighbors.clear();
        matches.clear();
        if (!previous.empty())
            matcher.knnMatch(descriptors, previous, neighbors, 2);
        for (const auto &pair : neighbors)
            if (pair.size() == 2 && pair[0].distance < 0.8f * pair[1].distance)
                matches.push_back(pair[0]);
        std::swap(descriptors, previous);
    });
}

void run_odometry(bench *b, int job_index)
{
    const app *source = bench_create_app(b, job_index);
    auto clahe = cv::createCLAHE(3);
    Mat equalized, mask(source->height, source->width, CV_8U);
    std::vector<Mat> pyramid, previous;
    std::vector<cv::Point2f> points, forward, backward, corners, rays;
    std::vector<uint8_t> is_found, is_returned;
    run_frames(b, source, [&](const Mat &frame) {
        clahe->apply(frame, equalized);
        cv::buildOpticalFlowPyramid(equalized, pyramid, {21, 21}, 3);
        if (!points.empty()) {
            cv::calcOpticalFlowPyrLK(previous, pyramid, points, forward, is_found, cv::noArray());
            cv::calcOpticalFlowPyrLK(pyramid, previous, forward, backward, is_returned,
                                     cv::noArray());
            size_t count = 0;
            for (size_t i = 0; i < points.size(); i++)
                if (is_found[i] && is_returned[i] && cv::norm(points[i] - backward[i]) <= 0.5)
                    points[count++] = forward[i];
            points.resize(count);
        }
        if (points.size() < 300) {
            mask = 255;
            for (cv::Point2f point : points)
                cv::circle(mask, point, 20, 0, cv::FILLED);
            cv::goodFeaturesToTrack(equalized, corners, 300 - static_cast<int>(points.size()), 0.01,
                                    20, mask);
            points.insert(points.end(), corners.begin(), corners.end());
        }
        if (!points.empty())
            cv::undistortPoints(points, rays, make_camera(source), cv::Vec4d(-0.2, 0.05, 0, 0));
        std::swap(pyramid, previous);
    });
}

void run_scanner(bench *b, int job_index)
{
    Mat blurred, edges, joined, straightened, page;
    std::vector<std::vector<cv::Point>> contours;
    std::vector<cv::Point> simplified;
    run_frames(b, bench_create_app(b, job_index), [&](const Mat &frame) {
        cv::GaussianBlur(frame, blurred, {5, 5}, 0, 0, cv::BORDER_REPLICATE);
        cv::Canny(blurred, edges, 75, 200);
        cv::dilate(edges, joined, Mat());
        cv::findContours(joined, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
        const cv::Point2f last(cv::Point(frame.cols - 1, frame.rows - 1));
        const std::vector<cv::Point2f> outline = {{0, 0}, {0, last.y}, last, {last.x, 0}};
        std::vector<cv::Point2f> corners = outline;
        double best_area = 0.1 * frame.size().area();
        for (const auto &contour : contours) {
            double area = cv::contourArea(contour);
            if (area <= best_area)
                continue;
            cv::approxPolyDP(contour, simplified, 0.02 * cv::arcLength(contour, true), true);
            if (simplified.size() == 4) {
                best_area = area;
                corners.assign(simplified.begin(), simplified.end());
            }
        }
        std::rotate(corners.begin(),
                    std::min_element(
                        corners.begin(), corners.end(),
                        [](auto left, auto right) { return left.x + left.y < right.x + right.y; }),
                    corners.end());
        cv::warpPerspective(frame, straightened, cv::getPerspectiveTransform(corners, outline),
                            frame.size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
        cv::adaptiveThreshold(straightened, page, 255, cv::ADAPTIVE_THRESH_MEAN_C,
                              cv::THRESH_BINARY, 15, 8);
    });
}

// OpenCV can neither unpack RAW10 nor look up 10 bits, so those are loops. Gains are in the tables.
void run_raw(bench *b, int job_index)
{
    const app *source = bench_create_app(b, job_index);
    Mat samples(source->height, source->width, CV_16U), linear, rgb(samples.size(), CV_8UC3),
        planar, nv12;
    uint8_t curve[1024], tables[3][1024];
    for (int i = 0; i < 1024; i++)
        curve[i] = cv::saturate_cast<uint8_t>(255 * std::pow(i / 1023.0, 1 / 2.2));
    cv::Scalar means = cv::Scalar::all(1);
    run_frames(b, source, [&](const Mat &frame) {
        const uint8_t *packed = frame.data;
        for (auto *dst = samples.ptr<uint16_t>(); packed < frame.dataend; packed += 5, dst += 4)
            for (int i = 0; i < 4; i++)
                dst[i] = static_cast<uint16_t>(packed[i] << 2 | (packed[4] >> 2 * i & 3));
        cv::cvtColor(samples, linear, cv::COLOR_BayerRGGB2RGB);
        for (int c = 0; c < 3; c++)
            for (int i = 0; i < 1024; i++)
                tables[c][i] = curve[std::min(cvRound(i * (means[1] + 1) / (means[c] + 1)), 1023)];
        means = cv::mean(linear);
        const auto *src = linear.ptr<uint16_t>();
        for (uint8_t *dst = rgb.data, *end = dst + 3 * rgb.total(); dst < end; dst += 3, src += 3)
            for (int c = 0; c < 3; c++)
                dst[c] = tables[c][src[c]];
        cv::putText(rgb, "00:00.033", {8, rgb.rows - 12}, cv::FONT_HERSHEY_SIMPLEX, 0.6,
                    cv::Scalar::all(255));
        convert_to_nv12(rgb, planar, nv12);
    });
}

} // namespace

const bench_peer opencv_app_peers[] = {
    {{"app_stereo/opencv", run_stereo, BENCH_STEREO}, EXACT},
    {{"app_detector/opencv", run_detector, BENCH_DETECTOR}, EXACT},
    {{"app_motion/opencv", run_motion, BENCH_MOTION}, EXACT},
    {{"app_slam/opencv", run_slam, BENCH_SLAM}, EXACT},
    {{"app_odometry/opencv", run_odometry, BENCH_ODOMETRY}, EXACT},
    {{"app_scanner/opencv", run_scanner, BENCH_SCANNER}, EXACT},
    {{"app_raw/opencv", run_raw, BENCH_RAW}, EXACT},
    {},
};
