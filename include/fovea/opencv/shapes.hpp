/** @file
 * Contours, connected components and Hough transforms.
 */
#ifndef FOVEA_OPENCV_SHAPES_HPP
#define FOVEA_OPENCV_SHAPES_HPP

#include "arrays.hpp"

namespace fovea
{

namespace adapter
{

inline void write_contours(OutputArrayOfArrays dst, const fv_contours &contours,
                           const fv_int_points &points, Point offset)
{
    auto &output = *static_cast<std::vector<std::vector<Point>> *>(dst.getObj());
    output.resize(contours.count);
    for (int index = 0; index < contours.count; index++) {
        const fv_contour &contour = contours.items[index];
        const fv_int_point *const first = points.items + contour.first_point;
        output[index].resize(contour.point_count);
        std::transform(first, first + contour.point_count, output[index].begin(),
                       [=](fv_int_point point) { return Point(point.x, point.y) + offset; });
    }
}

inline void write_hierarchy(OutputArray dst, const fv_contours &contours)
{
    if (!dst.needed())
        return;
    dst.clear();
    if (contours.count == 0)
        return;
    dst.create(1, contours.count, CV_32SC4, -1, true);
    auto *const links = dst.getMat().ptr<Vec4i>();
    for (int index = 0; index < contours.count; index++) {
        const fv_contour &contour = contours.items[index];
        links[index] = {contour.next_sibling, -1, contour.first_child, contour.parent};
    }
    for (int index = 0; index < contours.count; index++)
        if (links[index][0] >= 0)
            links[links[index][0]][1] = index;
}

inline bool dispatch_contours(const char *function, InputArray image, OutputArrayOfArrays dst,
                              OutputArray hierarchy, int mode, int method, Point offset)
{
    return dispatch_image(function, image, [&](fv_context *fv, const Mat &input) -> Reason {
        FOVEA_REQUIRE(mode == RETR_EXTERNAL || mode == RETR_LIST || mode == RETR_TREE,
                      "RETR_EXTERNAL, RETR_LIST or RETR_TREE");
        FOVEA_REQUIRE(method == CHAIN_APPROX_NONE || method == CHAIN_APPROX_SIMPLE,
                      "CHAIN_APPROX_NONE or CHAIN_APPROX_SIMPLE");
        FOVEA_REQUIRE(dst.kind() == _InputArray::STD_VECTOR_VECTOR && dst.type() == CV_32SC2,
                      "a vector of vectors of cv::Point");
        const fv_contour_mode retrieval = mode == RETR_EXTERNAL ? FV_CONTOURS_EXTERNAL
                                          : mode == RETR_LIST   ? FV_CONTOURS_LIST
                                                                : FV_CONTOURS_TREE;
        const fv_contour_points selection =
            method == CHAIN_APPROX_NONE ? FV_CONTOUR_ALL_PIXELS : FV_CONTOUR_CORNERS;
        OwnedList<fv_contours> contours;
        OwnedList<fv_int_points> points;
        if (fill_lists(
                [&] {
                    return fv_find_contours(fv, View(input), &contours, &points, retrieval,
                                            selection);
                },
                contours, points) != FV_OK)
            return fv_error(fv);
        write_contours(dst, contours, points, offset);
        write_hierarchy(hierarchy, contours);
        return nullptr;
    });
}

struct Background {
    Rect box;
    double area;
    Point2d center;
};

inline bool has_background_on_each_edge(const Mat &mask)
{
    const auto has_zero = [&](Point start, Point step, int count) {
        for (int index = 0; index < count; index++)
            if (mask.at<uchar>(start + step * index) == 0)
                return true;
        return false;
    };
    return has_zero({0, 0}, {1, 0}, mask.cols) && has_zero({0, mask.rows - 1}, {1, 0}, mask.cols) &&
           has_zero({0, 0}, {0, 1}, mask.rows) && has_zero({mask.cols - 1, 0}, {0, 1}, mask.rows);
}

/** Measures the zeros of `mask`, which OpenCV lists as a component. */
inline Background measure_background(fv_context *fv, const Mat &mask,
                                     const OwnedList<fv_components> &components)
{
    const auto pixel_count = static_cast<double>(mask.total());
    double area = pixel_count;
    Point2d sum = Point2d(mask.cols - 1, mask.rows - 1) * (pixel_count / 2);
    for (const fv_component &item : components) {
        area -= item.area;
        sum -= Point2d(item.center.x, item.center.y) * static_cast<double>(item.area);
    }
    // The subtraction multiplies the rounding error of the F32 centres by pixel_count / area.
    if (area * 8 >= pixel_count && has_background_on_each_edge(mask))
        return {Rect(Point(), mask.size()), area, sum / area};
    const Mat zeros(mask.size(), CV_8UC1);
    fv_moments values = {};
    if (fv_compare(fv, View(mask), fv_operand_constant(0), View(zeros), FV_EQUAL) != FV_OK ||
        fv_image_moments(fv, View(zeros), &values, true) != FV_OK)
        CV_Error(Error::StsNoMem, fv_error(fv));
    return {cv::boundingRect(zeros), area, {values.center_x, values.center_y}};
}

inline void write_component_statistics(const fv_components &components,
                                       const Background &background, OutputArray stats,
                                       OutputArray centroids)
{
    Mat_<int> boxes(components.count + 1, CC_STAT_MAX);
    Mat_<double> centers(components.count + 1, 2);
    const auto write_row = [&](int label, Rect box, int area, Point2d center) {
        const int values[] = {box.x, box.y, box.width, box.height, area};
        std::copy_n(values, CC_STAT_MAX, boxes[label]);
        centers(label, 0) = center.x;
        centers(label, 1) = center.y;
    };
    write_row(0, background.box, saturate_cast<int>(background.area), background.center);
    for (int index = 0; index < components.count; index++) {
        const fv_component &item = components.items[index];
        write_row(index + 1, {item.left, item.top, item.width, item.height},
                  static_cast<int>(item.area), {item.center.x, item.center.y});
    }
    if (stats.needed())
        boxes.copyTo(stats);
    if (centroids.needed())
        centers.copyTo(centroids);
}

/** Returns the label count, or 0 if the caller must call OpenCV. */
inline int dispatch_components(const char *function, InputArray image, OutputArray labels,
                               OutputArray stats, OutputArray centroids, int connectivity,
                               int label_type, int algorithm)
{
    int label_count = 0;
    dispatch_image(function, image, [&](fv_context *fv, const Mat &input) -> Reason {
        FOVEA_REQUIRE(input.type() == CV_8UC1 && label_type == CV_32S, "CV_8UC1 and CV_32S labels");
        FOVEA_REQUIRE(algorithm == CCL_DEFAULT || algorithm == CCL_WU || algorithm == CCL_SAUF,
                      "CCL_DEFAULT, CCL_WU or CCL_SAUF");
        const bool has_statistics = stats.needed() || centroids.needed();
        FOVEA_REQUIRE(!has_statistics || has_background_on_each_edge(input) ||
                          static_cast<std::size_t>(cv::countNonZero(input)) < input.total(),
                      "at least one background pixel");
        auto list = has_statistics ? OwnedList<fv_components>() : OwnedList<fv_components>(0);
        const Reason reason =
            write_image(fv, labels, input.size(), CV_32SC1, [&](fv_image *output) {
                const auto label_pixels = [&] {
                    return fv_connected_components(fv, View(input), output, &list, connectivity);
                };
                return has_statistics ? fill_lists(label_pixels, list) : label_pixels();
            });
        if (reason)
            return reason;
        if (has_statistics)
            write_component_statistics(list, measure_background(fv, input, list), stats, centroids);
        label_count = static_cast<int>(list.found) + 1;
        return nullptr;
    });
    return label_count;
}

/** The number of steps of `theta` in 180°, or 0 if that is not an integer. */
inline int get_angle_count(double theta)
{
    const double count = CV_PI / theta;
    return count >= 1 && count <= INT16_MAX && std::abs(count - std::round(count)) < 1e-4
               ? cvRound(count)
               : 0;
}

} // namespace adapter

inline void findContours(InputArray image, OutputArrayOfArrays contours, OutputArray hierarchy,
                         int mode, int method, Point offset = Point())
{
    if (!adapter::dispatch_contours("findContours", image, contours, hierarchy, mode, method,
                                    offset))
        cv::findContours(image, contours, hierarchy, mode, method, offset);
}

inline void findContours(InputArray image, OutputArrayOfArrays contours, int mode, int method,
                         Point offset = Point())
{
    if (!adapter::dispatch_contours("findContours", image, contours, noArray(), mode, method,
                                    offset))
        cv::findContours(image, contours, mode, method, offset);
}

inline int connectedComponents(InputArray image, OutputArray labels, int connectivity = 8,
                               int ltype = CV_32S, int ccltype = CCL_DEFAULT)
{
    const int count = adapter::dispatch_components("connectedComponents", image, labels, noArray(),
                                                   noArray(), connectivity, ltype, ccltype);
    return count > 0 ? count : cv::connectedComponents(image, labels, connectivity, ltype, ccltype);
}

inline int connectedComponentsWithStats(InputArray image, OutputArray labels, OutputArray stats,
                                        OutputArray centroids, int connectivity = 8,
                                        int ltype = CV_32S, int ccltype = CCL_DEFAULT)
{
    const int count = adapter::dispatch_components("connectedComponentsWithStats", image, labels,
                                                   stats, centroids, connectivity, ltype, ccltype);
    return count > 0 ? count
                     : cv::connectedComponentsWithStats(image, labels, stats, centroids,
                                                        connectivity, ltype, ccltype);
}

inline void HoughLines(InputArray image, OutputArray lines, double rho, double theta, int threshold,
                       double srn = 0, double stn = 0, double min_theta = 0,
                       double max_theta = CV_PI FOVEA_SINCE_OPENCV_5(bool use_edgeval = false))
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
#if CV_VERSION_MAJOR >= 5
        FOVEA_REQUIRE(!use_edgeval, "unweighted votes");
#endif
        FOVEA_REQUIRE(srn == 0 && stn == 0 && min_theta == 0 && max_theta == CV_PI &&
                          threshold < INT16_MAX,
                      "one scale, all angles, and a threshold below 32767");
        // With an even number of steps, OpenCV 4 reports each rho half a step too low.
        FOVEA_REQUIRE(CV_VERSION_MAJOR >= 5 ||
                          cvRound(((input.cols + input.rows) * 2 + 1) / rho) % 2 == 1,
                      "an odd number of steps of rho");
        const fv_hough_options options = {rho, adapter::get_angle_count(theta), threshold + 1, 0,
                                          0};
        adapter::OwnedList<fv_lines> list;
        if (adapter::fill_lists(
                [&] { return fv_hough_lines(fv, adapter::View(input), &list, options); }, list) !=
            FV_OK)
            return fv_error(fv);
        std::vector<Vec2f> positions;
        std::vector<Vec3f> positions_with_votes;
        for (const fv_line &item : list) {
            positions.emplace_back(item.rho, item.theta);
            positions_with_votes.emplace_back(item.rho, item.theta, static_cast<float>(item.votes));
        }
        if (lines.fixedType() && lines.type() == CV_32FC3)
            adapter::write_vector(lines, positions_with_votes);
        else
            adapter::write_vector(lines, positions);
        return nullptr;
    };
    if (!adapter::dispatch_image("HoughLines", image, body))
        cv::HoughLines(image, lines, rho, theta, threshold, srn, stn, min_theta,
                       max_theta FOVEA_SINCE_OPENCV_5(use_edgeval));
}

inline void HoughLinesP(InputArray image, OutputArray lines, double rho, double theta,
                        int threshold, double minLineLength = 0, double maxLineGap = 0)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        const fv_hough_options options = {rho, adapter::get_angle_count(theta), threshold,
                                          cvRound(minLineLength), cvRound(maxLineGap)};
        adapter::OwnedList<fv_segments> list;
        if (adapter::fill_lists(
                [&] { return fv_hough_segments(fv, adapter::View(input), &list, options); },
                list) != FV_OK)
            return fv_error(fv);
        std::vector<Vec4i> segments;
        for (const fv_segment &item : list)
            segments.emplace_back(item.x1, item.y1, item.x2, item.y2);
        // Unlike the other detectors, this one gives a one-dimensional array in OpenCV 5.
        Mat(segments).copyTo(lines);
        return nullptr;
    };
    if (!adapter::dispatch_image("HoughLinesP", image, body))
        cv::HoughLinesP(image, lines, rho, theta, threshold, minLineLength, maxLineGap);
}

} // namespace fovea

#endif
