/** @file
 * Moments, and measures of polygons and point sets.
 */
#ifndef FOVEA_OPENCV_POLYGONS_HPP
#define FOVEA_OPENCV_POLYGONS_HPP

#include "arrays.hpp"

namespace fovea
{

namespace adapter
{

/** A view of a list of cv::Point or cv::Point2f. Its count is 0 for any other array. */
inline fv_polygon wrap_polygon(InputArray array)
{
    // Contours are short, and a cv::Mat header would cost as much as measuring one.
    if (array.isVector() && (array.type() == CV_32SC2 || array.type() == CV_32FC2)) {
        if (array.type() == CV_32SC2) {
            const auto &points = *static_cast<const std::vector<Point> *>(array.getObj());
            return {points.data(), static_cast<int>(points.size()), FV_S32};
        }
        const auto &points = *static_cast<const std::vector<Point2f> *>(array.getObj());
        return {points.data(), static_cast<int>(points.size()), FV_F32};
    }
    if (!array.isMat() || (array.depth() != CV_32S && array.depth() != CV_32F))
        return {};
    const Mat points = array.getMat();
    return {points.data, std::max(points.checkVector(2, -1, true), 0),
            convert_depth(points.depth())};
}

/** dispatch_call() for `body(fv_context *, fv_polygon)`. */
template <class Body>
bool dispatch_polygon(const char *function, InputArray array, const Body &body)
{
    return dispatch_call(function, [&](fv_context *fv) -> Reason {
        const fv_polygon polygon = wrap_polygon(array);
        FOVEA_REQUIRE(polygon.count > 0, "a non-empty list of cv::Point or cv::Point2f");
        return body(fv, polygon);
    });
}

/** Gives `dst` the vertices that `operation(fv_vertices *)` lists, in the type of `polygon`. */
template <class Operation>
Reason write_vertices(fv_context *fv, fv_polygon polygon, OutputArray dst,
                      const Operation &operation)
{
    const int type = polygon.type == FV_S32 ? CV_32SC2 : CV_32FC2;
    FOVEA_REQUIRE(!dst.fixedType() || dst.type() == type,
                  "an output of the input's points, not indices");
    OwnedList<fv_vertices> list(polygon.count);
    if (operation(&list) != FV_OK)
        return fv_error(fv);
    for (const fv_point &vertex : list)
        FOVEA_REQUIRE(type == CV_32FC2 ||
                          std::max(std::abs(vertex.x), std::abs(vertex.y)) < 1 << 24,
                      "integers that a float holds");
    Mat(list.count, 1, CV_32FC2, list.items).convertTo(dst, CV_MAT_DEPTH(type));
    return nullptr;
}

/** OpenCV's versions give a rectangle's angle above 0 and up to 90, or from −90 and below 0. */
inline bool has_negative_rect_angles()
{
    static const bool is_negative =
        cv::minAreaRect(std::vector<Point>{{0, 1}, {1, 0}, {3, 2}, {2, 3}}).angle < 0;
    return is_negative;
}

} // namespace adapter

inline Moments moments(InputArray array, bool binaryImage = false)
{
    fv_moments values;
    const auto measure_image = [&](fv_context *fv, const Mat &input) {
        return adapter::get_reason(
            fv, fv_image_moments(fv, adapter::View(input), &values, binaryImage));
    };
    const auto measure_polygon = [&](fv_context *fv, fv_polygon polygon) {
        return adapter::get_reason(fv, fv_polygon_moments(fv, polygon, &values));
    };
    if (!(adapter::wrap_polygon(array).count > 0
              ? adapter::dispatch_polygon("moments", array, measure_polygon)
              : adapter::dispatch_image("moments", array, measure_image)))
        return cv::moments(array, binaryImage);
    const auto &raw = values.raw;
    return {raw[0][0], raw[1][0], raw[0][1], raw[2][0], raw[1][1],
            raw[0][2], raw[3][0], raw[2][1], raw[1][2], raw[0][3]};
}

inline double contourArea(InputArray contour, bool oriented = false)
{
    double area = 0;
    const auto body = [&](fv_context *fv, fv_polygon polygon) -> adapter::Reason {
        FOVEA_REQUIRE(!oriented, "an area without a sign");
        return adapter::get_reason(fv, fv_polygon_area(fv, polygon, &area));
    };
    return adapter::dispatch_polygon("contourArea", contour, body)
               ? area
               : cv::contourArea(contour, oriented);
}

inline double arcLength(InputArray curve, bool closed)
{
    double length = 0;
    const auto body = [&](fv_context *fv, fv_polygon polygon) {
        return adapter::get_reason(fv, fv_polygon_perimeter(fv, polygon, &length, closed));
    };
    return adapter::dispatch_polygon("arcLength", curve, body) ? length
                                                               : cv::arcLength(curve, closed);
}

inline Rect boundingRect(InputArray array)
{
    fv_rect box = {};
    const auto body = [&](fv_context *fv, fv_polygon polygon) {
        return adapter::get_reason(fv, fv_polygon_bounds(fv, polygon, &box));
    };
    return adapter::dispatch_polygon("boundingRect", array, body)
               ? Rect(box.x, box.y, box.width, box.height)
               : cv::boundingRect(array);
}

inline void convexHull(InputArray points, OutputArray hull, bool clockwise = false,
                       bool returnPoints = true)
{
    const auto body = [&](fv_context *fv, fv_polygon polygon) -> adapter::Reason {
        FOVEA_REQUIRE(returnPoints || hull.fixedType(),
                      "an output of the input's points, not indices");
        return adapter::write_vertices(
            fv, polygon, hull, [&](adapter::OwnedList<fv_vertices> *list) {
                const fv_status status = fv_convex_hull(fv, polygon, list);
                // OpenCV names the direction for a y axis that points up.
                if (status == FV_OK && clockwise)
                    std::reverse(list->begin() + 1, list->end());
                return status;
            });
    };
    if (!adapter::dispatch_polygon("convexHull", points, body))
        cv::convexHull(points, hull, clockwise, returnPoints);
}

inline bool isContourConvex(InputArray contour)
{
    bool is_convex = false;
    const auto body = [&](fv_context *fv, fv_polygon polygon) -> adapter::Reason {
        fv_vertices hull = {};
        if (fv_polygon_is_convex(fv, polygon, &is_convex) != FV_OK ||
            (is_convex && fv_convex_hull(fv, polygon, &hull) != FV_OK))
            return fv_error(fv);
        // To OpenCV, a point that is not a corner makes a polygon not convex.
        is_convex = hull.found == polygon.count;
        return nullptr;
    };
    return adapter::dispatch_polygon("isContourConvex", contour, body)
               ? is_convex
               : cv::isContourConvex(contour);
}

inline void approxPolyDP(InputArray curve, OutputArray approxCurve, double epsilon, bool closed)
{
    const auto body = [&](fv_context *fv, fv_polygon polygon) {
        return adapter::write_vertices(fv, polygon, approxCurve, [&](fv_vertices *list) {
            return fv_simplify_polygon(fv, polygon, list, epsilon, closed);
        });
    };
    if (!adapter::dispatch_polygon("approxPolyDP", curve, body))
        cv::approxPolyDP(curve, approxCurve, epsilon, closed);
}

inline RotatedRect minAreaRect(InputArray points)
{
    fv_rotated_rect rect = {};
    const auto body = [&](fv_context *fv, fv_polygon polygon) -> adapter::Reason {
        if (fv_min_area_rect(fv, polygon, &rect) != FV_OK)
            return fv_error(fv);
        FOVEA_REQUIRE(rect.width > 0 && rect.height > 0, "points that are not collinear");
        return nullptr;
    };
    if (!adapter::dispatch_polygon("minAreaRect", points, body))
        return cv::minAreaRect(points);
    const float angle_offset = adapter::has_negative_rect_angles() ? -90.0F
                               : rect.angle == 0                   ? 90.0F
                                                                   : 0.0F;
    if (angle_offset != 0)
        std::swap(rect.width, rect.height);
    return {
        {rect.center.x, rect.center.y}, Size2f(rect.width, rect.height), rect.angle + angle_offset};
}

inline void minEnclosingCircle(InputArray points, Point2f &center, float &radius)
{
    fv_circle circle = {};
    const auto body = [&](fv_context *fv, fv_polygon polygon) {
        return adapter::get_reason(fv, fv_enclosing_circle(fv, polygon, &circle));
    };
    if (!adapter::dispatch_polygon("minEnclosingCircle", points, body))
        return cv::minEnclosingCircle(points, center, radius);
    center = {circle.center.x, circle.center.y};
    radius = circle.radius;
}

inline double pointPolygonTest(InputArray contour, Point2f pt, bool measureDist)
{
    double distance = 0;
    const auto body = [&](fv_context *fv, fv_polygon polygon) {
        return adapter::get_reason(
            fv, fv_polygon_signed_distance(fv, polygon, &distance, {pt.x, pt.y}));
    };
    if (!adapter::dispatch_polygon("pointPolygonTest", contour, body))
        return cv::pointPolygonTest(contour, pt, measureDist);
    return measureDist || distance == 0 ? distance : std::copysign(1.0, distance);
}

} // namespace fovea

#endif
