/** @file
 * The matrices of warps and filters, and transforms of point lists.
 */
#ifndef FOVEA_OPENCV_MATRICES_HPP
#define FOVEA_OPENCV_MATRICES_HPP

#include "points.hpp"

namespace fovea
{

namespace adapter
{

/** Fits a matrix of `row_count` rows, 2 or 3, to `row_count` + 1 pairs of points. */
inline bool dispatch_point_fit(const char *function, int row_count, InputArray src, InputArray dst,
                               int method, Mat &matrix)
{
    return dispatch_call(function, [&](fv_context *fv) -> Reason {
        FOVEA_REQUIRE(count_points(src, CV_32F) == row_count + 1 &&
                          count_points(dst, CV_32F) == row_count + 1 && method == DECOMP_LU,
                      "three or four cv::Point2f, and DECOMP_LU");
        double src_points[8], dst_points[8];
        std::copy_n(src.getMat().ptr<float>(), 2 * row_count + 2, src_points);
        std::copy_n(dst.getMat().ptr<float>(), 2 * row_count + 2, dst_points);
        matrix.create(row_count, 3, CV_64F);
        // Fovea's matrices map the destination to the source.
        const auto fit_points = row_count == 2 ? fv_affine_from_points : fv_perspective_from_points;
        if (fit_points(fv, dst_points, src_points, matrix.ptr<double>()) != FV_OK)
            return fv_error(fv);
        FOVEA_REQUIRE(row_count == 2 || matrix.at<double>(2, 2) == 1, "a matrix that ends in 1");
        return nullptr;
    });
}

} // namespace adapter

inline Mat getGaussianKernel(int ksize, double sigma, int ktype = CV_64F)
{
    Mat taps;
    const auto body = [&](fv_context *fv) -> adapter::Reason {
        FOVEA_REQUIRE(ksize > 0 && ksize <= FV_MAX_SIDE && (ktype == CV_32F || ktype == CV_64F),
                      "a positive ksize, and CV_32F or CV_64F");
        taps.create(ksize, 1, CV_32F);
        if (fv_get_gaussian_taps(fv, taps.ptr<float>(), ksize,
                                 sigma > 0 ? sigma : FV_OPENCV_SIGMA) != FV_OK)
            return fv_error(fv);
        taps.convertTo(taps, ktype);
        return nullptr;
    };
    return adapter::dispatch_call("getGaussianKernel", body)
               ? taps
               : cv::getGaussianKernel(ksize, sigma, ktype);
}

inline void invertAffineTransform(InputArray M, OutputArray iM)
{
    const auto body = [&](fv_context *fv) -> adapter::Reason {
        Mat matrix = adapter::convert_matrix(M, CV_64F);
        FOVEA_REQUIRE(matrix.size() == Size(3, 2) && (M.depth() == CV_32F || M.depth() == CV_64F),
                      "a 2x3 matrix of CV_32F or CV_64F");
        if (fv_invert_affine(fv, matrix.ptr<double>(), matrix.ptr<double>()) != FV_OK)
            return fv_error(fv);
        matrix.convertTo(iM, M.depth());
        return nullptr;
    };
    if (!adapter::dispatch_call("invertAffineTransform", body))
        cv::invertAffineTransform(M, iM);
}

inline Mat getRotationMatrix2D(Point2f center, double angle, double scale)
{
    Matx23d matrix;
    const auto body = [&](fv_context *) -> adapter::Reason {
        FOVEA_REQUIRE(std::isnormal(scale) && std::isfinite(angle),
                      "a finite angle, and a scale that is not 0");
        // The inverse of the inverse rotation.
        fv_affine_from_rotation(center.x, center.y, -angle, 1 / scale, matrix.val);
        return nullptr;
    };
    return adapter::dispatch_call("getRotationMatrix2D", body)
               ? Mat(matrix, true)
               : cv::getRotationMatrix2D(center, angle, scale);
}

inline Mat getAffineTransform(InputArray src, InputArray dst)
{
    Mat matrix;
    return adapter::dispatch_point_fit("getAffineTransform", 2, src, dst, DECOMP_LU, matrix)
               ? matrix
               : cv::getAffineTransform(src, dst);
}

inline Mat getAffineTransform(const Point2f src[], const Point2f dst[])
{
    return fovea::getAffineTransform(std::vector(src, src + 3), std::vector(dst, dst + 3));
}

inline Mat getPerspectiveTransform(InputArray src, InputArray dst, int solveMethod = DECOMP_LU)
{
    Mat matrix;
    return adapter::dispatch_point_fit("getPerspectiveTransform", 3, src, dst, solveMethod, matrix)
               ? matrix
               : cv::getPerspectiveTransform(src, dst, solveMethod);
}

inline Mat getPerspectiveTransform(const Point2f src[], const Point2f dst[],
                                   int solveMethod = DECOMP_LU)
{
    return fovea::getPerspectiveTransform(std::vector(src, src + 4), std::vector(dst, dst + 4),
                                          solveMethod);
}

inline void perspectiveTransform(InputArray src, OutputArray dst, InputArray m)
{
    if (!adapter::dispatch_point_transform("perspectiveTransform", 3, src, dst, m))
        cv::perspectiveTransform(src, dst, m);
}

} // namespace fovea

#endif
