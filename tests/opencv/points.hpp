// Cases of the functions on matrices, cameras, point lists and boxes.
#pragma once

#include "features.hpp"

inline cv::Mat make_row(std::initializer_list<double> values)
{
    return cv::Mat(std::vector(values), true).reshape(1, 1);
}

/** The corners of a 200x200 square, each moved by up to 40. */
inline std::vector<cv::Point2f> make_quadrilateral(Trial &trial)
{
    std::vector<cv::Point2f> corners = {{0, 0}, {200, 0}, {200, 200}, {0, 200}};
    for (cv::Point2f &corner : corners)
        corner += trial.make_noise({1, 1}, CV_32FC2, -40, 40).at<cv::Point2f>(0, 0);
    return corners;
}

inline void test_matrices()
{
    check_case(
        "getGaussianKernel", {CV_8UC1}, 0, CASE {
            dst = CALL(getGaussianKernel(trial.random_odd(1, 31), trial.random_integer(0, 3) * 0.9,
                                         trial.random_choice({CV_32F, CV_64F})));
        });
    check_case(
        "getRotationMatrix2D", {CV_8UC1}, 0, CASE {
            dst = CALL(getRotationMatrix2D(make_quadrilateral(trial)[2],
                                           trial.random_real(-400, 400), trial.random_real(-3, 3)));
        });
    check_case(
        "getAffineTransform", {CV_8UC1}, 0, CASE {
            dst = CALL(getAffineTransform(make_quadrilateral(trial).data(),
                                          make_quadrilateral(trial).data()));
        });
    check_case(
        "getPerspectiveTransform", {CV_8UC1}, 0, CASE {
            const std::vector<cv::Point2f> src_corners = make_quadrilateral(trial),
                                           dst_corners = make_quadrilateral(trial);
            dst = trial.is_noise
                      ? CALL(getPerspectiveTransform(src_corners, cv::Mat(dst_corners)))
                      : CALL(getPerspectiveTransform(src_corners.data(), dst_corners.data()));
        });
    check_case(
        "invertAffineTransform", {CV_32FC1, CV_64FC1}, 0, CASE {
            src = trial.make_noise({3, 2}, src.type(), -1, 1) + 3 * cv::Mat::eye(2, 3, src.type());
            CALL(invertAffineTransform(src, dst));
        });
    check_case(
        "perspectiveTransform", {CV_32FC2}, 0, CASE {
            src = src.row(0);
            CALL(perspectiveTransform(src, dst, trial.make_noise({3, 3}, CV_64F, 0.5, 2)));
        });
    check_case(
        "transform", {CV_32FC2}, 0, CASE {
            std::vector<cv::Point2f> points = make_quadrilateral(trial);
            CALL(transform(points, points, trial.make_noise({3, 2}, CV_32F, -2, 2)));
            dst = convert_items(points);
        });
}

/** A 320x240 camera with a moderate lens, and an ideal view of it. */
struct Camera {
    cv::Size size = {320, 240};
    cv::Mat matrix, distortion, rotation, view;

    Camera(Trial &trial, int coefficient_count)
        : matrix(cv::Matx33d(300, 0, trial.random_real(150, 170), 0, 310, 118, 0, 0, 1), true),
          distortion(trial.make_noise({coefficient_count, 1}, CV_64F, -0.004, 0.004))
    {
        distortion.at<double>(0) = trial.random_real(-0.15, 0.1);
        if (trial.random_integer(0, 1))
            cv::Rodrigues(trial.make_noise({1, 3}, CV_64F, -0.05, 0.05), rotation);
        if (trial.random_integer(0, 2))
            view = cv::Mat(cv::Matx33d(320, 0, 155, 0, 320, 125, 0, 0, 1), true);
    }
};

/** Positions in any of the three forms of maps, as CV_32FC2. */
inline cv::Mat convert_to_positions(const cv::Mat &first, const cv::Mat &second)
{
    if (first.type() == CV_32FC2 && second.empty())
        return first;
    cv::Mat positions;
    cv::convertMaps(first, second, positions, cv::noArray(), CV_32FC2);
    return positions;
}

inline void test_calibration()
{
    check_case(
        "initUndistortRectifyMap", {CV_8UC1}, ABSOLUTE, CASE {
            const Camera camera(trial, trial.random_choice({4, 5, 8, 12, 14}));
            cv::Mat first, second;
            CALL(initUndistortRectifyMap(
                camera.matrix, camera.distortion, camera.rotation, camera.view, src.size(),
                trial.random_choice({CV_32FC1, CV_32FC2, CV_16SC2}), first, second));
            dst = convert_to_positions(first, second);
        });
    check_case(
        "fisheye::initUndistortRectifyMap", {CV_8UC1}, ABSOLUTE, CASE {
            const Camera camera(trial, 4);
            cv::Mat first, second;
            CALL(fisheye::initUndistortRectifyMap(
                camera.matrix, camera.distortion, camera.rotation, camera.matrix, src.size(),
                trial.random_choice({CV_32FC1, CV_16SC2}), first, second));
            dst = convert_to_positions(first, second);
        });
    check_case(
        "undistortPoints", {CV_32FC2}, ABSOLUTE, CASE {
            const Camera camera(trial, trial.random_choice({4, 5, 8, 12, 14}));
            src = trial.make_noise(trial.is_noise ? cv::Size(1, 30) : cv::Size(30, 1), CV_32FC2, 0,
                                   240);
            cv::Mat points;
            CALL(undistortPoints(src, points, camera.matrix, camera.distortion, camera.rotation,
                                 camera.view));
            dst = points;
        });
    check_case(
        "fisheye::undistortPoints", {CV_32FC2}, ABSOLUTE, CASE {
            const Camera camera(trial, 4);
            std::vector<cv::Point2f> points = make_quadrilateral(trial);
            CALL(fisheye::undistortPoints(points, points, camera.matrix, camera.distortion,
                                          camera.rotation, camera.view));
            dst = convert_items(points);
        });
    check_case(
        "getOptimalNewCameraMatrix", {CV_8UC1}, ABSOLUTE, CASE {
            const Camera camera(trial, 5);
            dst = CALL(getOptimalNewCameraMatrix(camera.matrix, camera.distortion, camera.size,
                                                 trial.random_real(0, 1),
                                                 trial.is_noise ? cv::Size() : cv::Size(200, 160)));
        });
    check_case(
        "a lens that folds", {CV_8UC1}, FALLS_BACK, CASE {
            Camera camera(trial, 4);
            camera.distortion.at<double>(0) = -3;
            cv::Mat second;
            CALL(initUndistortRectifyMap(camera.matrix, camera.distortion, cv::noArray(),
                                         camera.matrix, camera.size, CV_32FC1, dst, second));
        });
    check_case(
        "reprojectImageTo3D", {CV_8UC1, CV_16SC1}, 0, CASE {
            src.row(1) = 0;
            CALL(reprojectImageTo3D(src, dst,
                                    cv::Matx44d(1, 0, 0, -30.5, 0, 1, 0, -20.5, 0, 0, 0, 500, 0, 0,
                                                trial.random_real(1, 9),
                                                trial.random_choice({0, 0, 3000}))));
        });
}

/** The longest contour of the brighter half of an image, as cv::Point or scaled cv::Point2f. */
inline cv::Mat find_polygon(Trial &trial, const cv::Mat &image)
{
    std::vector<std::vector<cv::Point>> contours;
    cv::findContours(image > cv::mean(image)[0], contours, cv::RETR_LIST,
                     trial.random_choice({cv::CHAIN_APPROX_NONE, cv::CHAIN_APPROX_SIMPLE}));
    cv::Mat points = convert_items(
        *std::max_element(contours.begin(), contours.end(),
                          [](const auto &a, const auto &b) { return a.size() < b.size(); }));
    if (trial.random_integer(0, 1))
        points.convertTo(points, CV_32F, 0.75, -9.5);
    return points;
}

inline void test_polygons()
{
    const std::vector<int> gray = {CV_8UC1};
    check_case(
        "contourArea", gray, 0, CASE {
            const std::vector<cv::Point> points = find_polygon(trial, src);
            dst =
                make_row({CALL(contourArea(points)), CALL(contourArea(find_polygon(trial, src)))});
        });
    check_case(
        "arcLength", gray, 0, CASE {
            dst = make_row({CALL(arcLength(find_polygon(trial, src), trial.is_noise)),
                            CALL(arcLength(make_quadrilateral(trial), !trial.is_noise))});
        });
    check_case(
        "boundingRect", gray, 0,
        CASE { dst = convert_items<cv::Rect>({CALL(boundingRect(find_polygon(trial, src)))}); });
    check_case(
        "moments", gray, 0, CASE {
            const cv::Moments values = CALL(moments(find_polygon(trial, src)));
            dst = make_row({values.m00, values.m10, values.m01, values.m20, values.m11, values.m02,
                            values.m30, values.m21, values.m12, values.m03, values.mu21});
        });
    check_case(
        "convexHull", gray, 0, CASE {
            cv::Mat hull;
            CALL(convexHull(find_polygon(trial, src), hull, trial.random_integer(0, 1)));
            // The first vertex differs, so both lists start from the minimum x, and then y.
            std::vector<cv::Point2f> vertices = hull;
            std::rotate(vertices.begin(),
                        std::min_element(vertices.begin(), vertices.end(),
                                         [](auto a, auto b) {
                                             return std::pair(a.x, a.y) < std::pair(b.x, b.y);
                                         }),
                        vertices.end());
            convert_items(vertices).reshape(2, hull.dims, hull.size.p).convertTo(dst, hull.depth());
        });
    check_case(
        "a hull's indices", gray, FALLS_BACK, CASE {
            std::vector<int> indices;
            CALL(convexHull(find_polygon(trial, src), indices));
            dst = convert_items(indices);
        });
    check_case(
        "isContourConvex", gray, 0, CASE {
            const cv::Mat points = find_polygon(trial, src);
            cv::Mat hull;
            cv::convexHull(points, hull, trial.is_noise);
            const std::vector<cv::Point> with_midpoint = {{0, 0}, {4, 0}, {8, 0}, {8, 8}};
            dst = convert_items<int>({CALL(isContourConvex(points)), CALL(isContourConvex(hull)),
                                      CALL(isContourConvex(with_midpoint))});
        });
    check_case(
        "approxPolyDP", gray, UNORDERED, CASE {
            cv::Mat vertices;
            CALL(approxPolyDP(find_polygon(trial, src), vertices, trial.random_real(1, 4),
                              trial.random_integer(0, 1)));
            dst = convert_items<cv::Point2f>(vertices);
        });
    check_case(
        "approxPolyDP of a quadrilateral", gray, UNORDERED, CASE {
            cv::Mat canvas = cv::Mat::zeros(300, 300, CV_8UC1), corners;
            cv::Mat(make_quadrilateral(trial)).convertTo(corners, CV_32S, 1, 50);
            cv::fillConvexPoly(canvas, corners, 255);
            const cv::Mat points = find_polygon(trial, canvas);
            cv::Mat vertices;
            CALL(approxPolyDP(points, vertices, 0.02 * cv::arcLength(points, true), true));
            dst = convert_items<cv::Point2f>(vertices);
        });
    check_case(
        "minAreaRect", gray, ABSOLUTE, CASE {
            cv::RotatedRect rect = CALL(minAreaRect(find_polygon(trial, src)));
            // OpenCV 4.6 gives an upright rectangle either 0 or 90.
            if (rect.angle == 0)
                rect = {rect.center, cv::Size2f(rect.size.height, rect.size.width), 90};
            dst = make_row(
                {rect.center.x, rect.center.y, rect.size.width, rect.size.height, rect.angle});
        });
    check_case(
        "minEnclosingCircle", gray, ABSOLUTE, CASE {
            cv::Point2f center;
            float radius = 0;
            CALL(minEnclosingCircle(find_polygon(trial, src), center, radius));
            dst = make_row({center.x, center.y, radius});
        });
    check_case(
        "pointPolygonTest", gray, ABSOLUTE, CASE {
            const cv::Mat points = find_polygon(trial, src);
            cv::Mat_<double> results(1, 40);
            for (int index = 0; index < results.cols; index++)
                results(0, index) = CALL(pointPolygonTest(
                    points, cv::Point(trial.random_integer(0, 40), index), index % 2));
            dst = results;
        });
    check_case(
        "dnn::NMSBoxes", {CV_32SC4}, UNORDERED, CASE {
            std::vector<cv::Rect> boxes;
            std::vector<cv::Rect2d> real_boxes;
            std::vector<float> scores;
            for (const cv::Vec4i &sides :
                 cv::Mat_<cv::Vec4i>(trial.make_noise({1, 80}, CV_32SC4, 1, 60))) {
                boxes.emplace_back(sides[0], sides[1], sides[2], sides[3]);
                real_boxes.emplace_back(sides[0] * 0.3, sides[1], sides[2] * 0.3, sides[3]);
                scores.push_back(static_cast<float>(trial.random_integer(0, 20)) / 20);
            }
            std::vector<int> indices = {7};
            const auto overlap = static_cast<float>(trial.random_real(0.1, 0.7));
            if (trial.is_noise)
                CALL(dnn::NMSBoxes(boxes, scores, 0.25F, overlap, indices));
            else
                CALL(dnn::NMSBoxes(real_boxes, scores, 0.25F, overlap, indices, 1,
                                   trial.random_choice({0, 30})));
            dst.release();
            for (const int index : indices)
                dst.push_back(cv::Point(dst.rows, index));
        });
}
