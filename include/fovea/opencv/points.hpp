/** @file
 * OpenCV's lists of points: vectors, and matrices of one row or column.
 */
#ifndef FOVEA_OPENCV_POINTS_HPP
#define FOVEA_OPENCV_POINTS_HPP

#include "arrays.hpp"

namespace fovea::adapter
{

/** The count of packed points of `depth`, or 0 unless `array` holds such points in main memory. */
inline int count_points(InputArray array, int depth)
{
    const bool is_in_memory = array.isMat() || array.isVector() || array.isMatx();
    return is_in_memory ? std::max(array.getMat().checkVector(2, depth, true), 0) : 0;
}

/** Calls `operation(const float *, int count, float *)`, and gives `dst` the points in the shape of
 * `src`. Fovea gives NaN where a point has no position, and OpenCV other values. */
template <class Operation>
Reason write_points(fv_context *fv, InputArray src, OutputArray dst, const Operation &operation)
{
    const int count = count_points(src, CV_32F);
    FOVEA_REQUIRE(count > 0 && src.channels() == 2, "a non-empty list of cv::Point2f");
    FOVEA_REQUIRE(!dst.fixedType() || dst.type() == CV_32FC2, "an output of cv::Point2f");
    const Mat points = src.getMat();
    Mat result(points.dims, points.size.p, CV_32FC2);
    if (operation(points.ptr<float>(), count, result.ptr<float>()) != FV_OK)
        return fv_error(fv);
    FOVEA_REQUIRE(cv::checkRange(result), "points that have a position");
    result.copyTo(dst);
    return nullptr;
}

/** Dispatches a transform of points by a matrix of `row_count` rows: 2 for affine, and 3 for
 * perspective. */
inline bool dispatch_point_transform(const char *function, int row_count, InputArray src,
                                     OutputArray dst, InputArray transform)
{
    return dispatch_call(function, [&](fv_context *fv) -> Reason {
        const Mat matrix = convert_matrix(transform, CV_64F);
        FOVEA_REQUIRE(matrix.size() == Size(3, row_count),
                      "a 2x3 affine or 3x3 perspective matrix");
        Matx33d homography = Matx33d::eye();
        std::copy_n(matrix.ptr<double>(), 3 * row_count, homography.val);
        return write_points(fv, src, dst, [&](const float *points, int count, float *output) {
            return fv_transform_points(fv, points, sizeof(fv_point), count, output,
                                       sizeof(fv_point), homography.val);
        });
    });
}

} // namespace fovea::adapter

#endif
