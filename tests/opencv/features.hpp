// Cases of detectors, trackers and matchers.
#pragma once

#include "harness.hpp"

/** Rows of x, y, size, response and octave. */
inline cv::Mat convert_keypoints(const std::vector<cv::KeyPoint> &keypoints)
{
    cv::Mat_<float> rows(0, 5);
    for (const cv::KeyPoint &point : keypoints)
        rows.push_back(cv::Mat(cv::Matx<float, 1, 5>(
            point.pt.x, point.pt.y, point.size, point.response, static_cast<float>(point.octave))));
    return rows;
}

template <class Item> cv::Mat convert_items(const std::vector<Item> &items)
{
    return items.empty() ? cv::Mat()
                         : cv::Mat(static_cast<int>(items.size()), 1, cv::traits::Type<Item>::value,
                                   const_cast<Item *>(items.data()))
                               .clone();
}

inline std::vector<cv::Point2f> find_corners(const cv::Mat &image)
{
    std::vector<cv::Point2f> corners;
    cv::goodFeaturesToTrack(image, corners, 100, 0.01, 8);
    return corners;
}

inline cv::Mat find_edges(const cv::Mat &image)
{
    cv::Mat edges;
    cv::Canny(image, edges, 100, 250);
    return edges;
}

inline cv::Mat shift_image(const cv::Mat &image, double x, double y)
{
    cv::Mat shifted;
    cv::warpAffine(image, shifted, cv::Matx23d(1, 0, x, 0, 1, y), image.size(), cv::INTER_LINEAR,
                   cv::BORDER_REFLECT);
    return shifted;
}

inline void test_corners()
{
    check_case(
        "Canny", {CV_8UC1}, READS_OUTSIDE, CASE {
            CALL(Canny(src, dst, trial.random_real(10, 300), trial.random_real(10, 600),
                       trial.random_odd(3, 7), trial.random_integer(0, 1)));
        });
    for (const int size : {3, 5, 7}) {
        const std::string suffix = size > 3 ? " of size 5 or 7" : "";
        check_case(
            "cornerHarris" + suffix, {CV_8UC1}, READS_OUTSIDE,
            CASE { CALL(cornerHarris(src, dst, trial.random_integer(2, 7), size, 0.04)); });
        check_case(
            "cornerMinEigenVal" + suffix, {CV_8UC1}, READS_OUTSIDE, CASE {
                CALL(cornerMinEigenVal(src, dst, trial.random_odd(3, 7), size,
                                       trial.random_border()));
            });
    }
    check_case(
        "goodFeaturesToTrack", {CV_8UC1}, READS_OUTSIDE | PHOTOGRAPH | UNORDERED, CASE {
            std::vector<cv::Point2f> corners;
            CALL(goodFeaturesToTrack(src, corners, trial.random_choice({0, 50, 300}), 0.02,
                                     trial.random_real(0, 12), trial.make_mask(src),
                                     trial.random_odd(3, 7), trial.random_integer(0, 1) == 1));
            dst = convert_items(corners);
        });
    check_case(
        "goodFeaturesToTrack", {CV_8UC1}, READS_OUTSIDE | PHOTOGRAPH | UNORDERED, CASE {
            cv::Mat corners;
            CALL(goodFeaturesToTrack(src, corners, 200, 0.01, 5, cv::noArray(), 3, 5));
            dst = corners.reshape(1, static_cast<int>(corners.total()));
        });
    check_case(
        "goodFeaturesToTrack's quality", {CV_8UC1}, READS_OUTSIDE | PHOTOGRAPH, CASE {
            cv::Mat corners;
            CALL(goodFeaturesToTrack(src, corners, 10, 0.01, 5, cv::noArray(), dst));
        });
    check_case(
        "cornerSubPix", {CV_8UC1}, PHOTOGRAPH | ABSOLUTE, CASE {
            std::vector<cv::Point2f> corners = find_corners(src);
            const int radius = trial.random_integer(3, 7);
            CALL(cornerSubPix(src, corners, {radius, radius}, {-1, -1},
                              {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 40, 0.001}));
            dst = convert_items(corners);
        });
    check_case(
        "FAST", {CV_8UC1}, 0, CASE {
            std::vector<cv::KeyPoint> corners;
            CALL(FAST(src, corners, trial.random_integer(5, 60), trial.random_integer(0, 1)));
            dst = convert_keypoints(corners);
        });
    check_case(
        "FastFeatureDetector", {CV_8UC1}, 0, CASE {
            cv::Ptr<cv::Feature2D> detector =
                CALL(FastFeatureDetector::create(trial.random_integer(5, 60)));
            std::vector<cv::KeyPoint> corners;
            detector->detect(src, corners, trial.make_mask(src));
            dst = convert_keypoints(corners);
        });
    check_case(
        "buildOpticalFlowPyramid", {CV_8UC1}, READS_OUTSIDE, CASE {
            std::vector<cv::Mat> levels;
            const cv::Size window = {trial.random_integer(3, 15), trial.random_integer(3, 15)};
            const int max_level = trial.random_integer(0, 3);
            CALL(buildOpticalFlowPyramid(src, levels, window, 1));
            const int last_level = CALL(buildOpticalFlowPyramid(
                src, levels, window, max_level, trial.is_noise, trial.random_border()));
            dst = convert_items<int>({last_level, static_cast<int>(levels.size())});
            for (cv::Mat &level : levels) {
                level.adjustROI(window.height, window.height, window.width, window.width);
                cv::Mat elements;
                level.convertTo(elements, CV_32S);
                dst.push_back(
                    elements.reshape(1, static_cast<int>(level.total()) * level.channels()));
            }
        });
    check_case(
        "calcOpticalFlowPyrLK", {CV_8UC1}, PHOTOGRAPH | UNORDERED, CASE {
            const std::vector<cv::Point2f> points = find_corners(src);
            const cv::Mat next =
                shift_image(src, trial.random_real(-6, 6), trial.random_real(-6, 6));
            std::vector<cv::Point2f> tracked = points;
            std::vector<uchar> status;
            std::vector<float> errors;
            const int side = trial.random_odd(11, 31);
            CALL(calcOpticalFlowPyrLK(src, next, points, tracked, status, errors, {side, side}, 3,
                                      {cv::TermCriteria::COUNT, 20, 0},
                                      trial.random_choice({0, cv::OPTFLOW_USE_INITIAL_FLOW})));
            dst.release();
            for (std::size_t index = 0; index < points.size(); index++)
                if (status.at(index) && errors.at(index) < 50)
                    dst.push_back(tracked.at(index));
        });
    check_case(
        "calcOpticalFlowPyrLK", {CV_8UC1}, PHOTOGRAPH | UNORDERED, CASE {
            std::vector<cv::Mat> previous, next;
            cv::buildOpticalFlowPyramid(src, previous, {21, 21}, 3);
            cv::buildOpticalFlowPyramid(shift_image(src, 3.3, -2.6), next, {21, 21}, 3, false);
            std::vector<cv::Point2f> tracked;
            cv::Mat status;
            CALL(calcOpticalFlowPyrLK(previous, next, find_corners(src), tracked, status,
                                      cv::noArray()));
            dst = convert_items(tracked);
        });
}

inline cv::Mat convert_matches(const std::vector<std::vector<cv::DMatch>> &matches)
{
    std::vector<cv::Vec4i> rows;
    for (const std::vector<cv::DMatch> &neighbors : matches) {
        for (const cv::DMatch &match : neighbors)
            rows.emplace_back(match.queryIdx, match.trainIdx, match.imgIdx,
                              cvRound(match.distance));
        rows.emplace_back();
    }
    return convert_items(rows);
}

inline cv::Mat split_bits(const cv::Mat &bytes)
{
    cv::Mat bits;
    for (int bit = 0; bit < 8; bit++)
        bits.push_back(cv::Mat(bytes & (1 << bit)));
    return bits;
}

inline void test_descriptors()
{
    check_case(
        "ORB::detectAndCompute", {CV_8UC1, CV_8UC3}, PHOTOGRAPH | UNORDERED, CASE {
            const cv::Ptr<cv::ORB> orb = CALL(ORB::create());
            orb->setMaxFeatures(trial.random_integer(100, 500));
            std::vector<cv::KeyPoint> keypoints;
            orb->detect(src, keypoints);
            dst = convert_keypoints(keypoints);
        });
    // Each side's descriptors are compared with those that OpenCV computes at the same keypoints.
    check_case(
        "ORB's descriptor bits", {CV_8UC1}, PHOTOGRAPH, CASE {
            std::vector<cv::KeyPoint> keypoints;
            cv::Mat descriptors, expected;
            const cv::Ptr<cv::ORB> orb = fovea::ORB::create();
            orb->detectAndCompute(src, cv::noArray(), keypoints, descriptors);
            cv::ORB::create(500, 1.2F, 8, 19)->compute(src, keypoints, expected);
            dst = split_bits(trial.is_fovea ? descriptors : expected);
        });
    check_case(
        "ORB::compute", {CV_8UC1, CV_8UC3}, PHOTOGRAPH, CASE {
            std::vector<cv::KeyPoint> keypoints;
            cv::ORB::create(200, 1.2F, 8, 19)->detect(src, keypoints);
            std::reverse(keypoints.begin(), keypoints.end());
            cv::Mat descriptors;
            const cv::Ptr<cv::ORB> orb = CALL(ORB::create());
            orb->compute(src, keypoints, descriptors);
            CV_Assert(descriptors.rows == static_cast<int>(keypoints.size()));
            dst = split_bits(descriptors);
        });
    check_case(
        "BFMatcher", {CV_8UC1}, 0, CASE {
            const cv::Ptr<cv::BFMatcher> matcher =
                CALL(BFMatcher::create(cv::NORM_HAMMING, trial.random_integer(0, 1)));
            std::vector<cv::DMatch> matches;
            matcher->match(trial.make_noise({32, src.rows}, CV_8UC1),
                           trial.make_noise({32, src.cols}, CV_8UC1), matches);
            dst = convert_matches({matches});
        });
    check_case(
        "BFMatcher::knnMatch", {CV_8UC1}, 0, CASE {
            const cv::Ptr<cv::BFMatcher> matcher = CALL(BFMatcher::create(cv::NORM_HAMMING));
            std::vector<std::vector<cv::DMatch>> matches(trial.random_integer(0, 1));
            matcher->knnMatch(trial.make_noise({32, src.rows}, CV_8UC1),
                              trial.make_noise({32, src.cols}, CV_8UC1), matches,
                              trial.random_integer(1, 4), trial.make_mask(src),
                              trial.random_integer(0, 1));
            dst = convert_matches(matches);
        });
}

/** Renumbers labels in raster order, and returns the old label of each new one. */
inline std::vector<int> renumber_labels(cv::Mat &labels, int label_count)
{
    std::vector<int> new_labels(label_count, 0), old_labels = {0};
    for (int &label : cv::Mat_<int>(labels)) {
        if (label != 0 && new_labels.at(label) == 0) {
            new_labels[label] = static_cast<int>(old_labels.size());
            old_labels.push_back(label);
        }
        label = new_labels[label];
    }
    CV_Assert(static_cast<int>(old_labels.size()) == label_count);
    return old_labels;
}

inline void test_shapes()
{
    check_case(
        "findContours", {CV_8UC1}, 0, CASE {
            src.setTo(0, src < trial.random_integer(60, 160));
            std::vector<std::vector<cv::Point>> contours;
            std::vector<cv::Vec4i> hierarchy;
            CALL(findContours(
                src, contours, hierarchy,
                trial.random_choice({cv::RETR_EXTERNAL, cv::RETR_LIST, cv::RETR_TREE}),
                trial.random_choice({cv::CHAIN_APPROX_NONE, cv::CHAIN_APPROX_SIMPLE}), {3, -2}));
            std::vector<cv::Vec4i> rows = hierarchy;
            for (const std::vector<cv::Point> &contour : contours)
                for (const cv::Point point : contour)
                    rows.emplace_back(point.x, point.y, static_cast<int>(contour.size()), 0);
            dst = convert_items(rows);
        });
    // Enough contours and points to exceed the lists' first capacity.
    check_case(
        "findContours", {CV_8UC1}, PHOTOGRAPH, CASE {
            std::vector<std::vector<cv::Point>> contours;
            CALL(findContours(trial.make_noise(src.size(), CV_8UC1, 0, 2), contours, cv::RETR_LIST,
                              cv::CHAIN_APPROX_NONE));
            dst = convert_items(contours.front());
            dst.push_back(cv::Point(static_cast<int>(contours.size()), 0));
        });
    check_case(
        "connectedComponents", {CV_8UC1}, 0, CASE {
            src.setTo(0, src < trial.random_integer(60, 200));
            const int count = CALL(connectedComponents(src, dst, trial.random_choice({4, 8})));
            renumber_labels(dst, count);
        });
    check_case(
        "connectedComponentsWithStats", {CV_8UC1}, ABSOLUTE, CASE {
            src.setTo(0, src < trial.random_integer(60, 200));
            src.at<uchar>(3, 3) = 0;
            cv::Mat labels, stats, centroids;
            const int count = CALL(connectedComponentsWithStats(src, labels, stats, centroids,
                                                                trial.random_choice({4, 8})));
            stats.convertTo(stats, CV_64F);
            cv::hconcat(stats.clone(), centroids, stats);
            dst.release();
            for (const int label : renumber_labels(labels, count))
                dst.push_back(stats.row(label));
        });
    check_case(
        "HoughLines", {CV_8UC1}, PHOTOGRAPH | UNORDERED, CASE {
            std::vector<cv::Vec3f> lines;
            CALL(HoughLines(find_edges(src), lines,
                            CV_VERSION_MAJOR >= 5 ? trial.random_integer(1, 2) : 1,
                            CV_PI / trial.random_choice({90, 180}), 70));
            dst = convert_items(lines);
        });
    check_case(
        "HoughLinesP", {CV_8UC1}, PHOTOGRAPH | UNORDERED, CASE {
            cv::Mat edges = cv::Mat::zeros(src.size(), CV_8UC1);
            for (int y = 20; y < 220; y += 40)
                cv::line(edges, {trial.random_integer(0, 99), y},
                         {trial.random_integer(200, 300), y + trial.random_integer(-9, 9)}, 255);
            std::vector<cv::Vec4i> segments;
            CALL(HoughLinesP(edges, segments, 1, CV_PI / 180, 30, 30, 10));
            cv::Mat coverage = cv::Mat::zeros(src.size(), CV_8UC1);
            for (const cv::Vec4i &ends : segments)
                cv::line(coverage, {ends[0], ends[1]}, {ends[2], ends[3]}, 255);
            std::vector<cv::Point> pixels;
            cv::findNonZero(coverage, pixels);
            dst = convert_items(pixels);
        });
}

inline void test_stereo()
{
    check_case(
        "StereoBM", {CV_8UC1}, PHOTOGRAPH, CASE {
            const cv::Ptr<cv::StereoBM> matcher =
                CALL(StereoBM::create(trial.random_choice({16, 32}), trial.random_odd(5, 21)));
            matcher->setMinDisparity(trial.random_choice({0, 0, -4, 3}));
            matcher->setSpeckleWindowSize(trial.random_choice({0, 50}));
            matcher->setSpeckleRange(16);
            matcher->compute(src, shift_image(src, -trial.random_real(4, 10), 0), dst);
        });
    check_case(
        "filterSpeckles", {CV_16SC1}, 0, CASE {
            CALL(filterSpeckles(src, -16, trial.random_integer(1, 30), trial.random_real(1, 90)));
            dst = src;
        });
}
