/** @file
 * Erosion, dilation and their combinations.
 */
#ifndef FOVEA_OPENCV_MORPHOLOGY_HPP
#define FOVEA_OPENCV_MORPHOLOGY_HPP

#include "arrays.hpp"

namespace fovea
{

namespace adapter
{

/** The shape of a continuous CV_8UC1 structuring element, which must outlive it. */
inline fv_shape convert_shape(const Mat &element)
{
    const uchar *const begin = element.data, *const end = begin + element.total();
    const auto matches_shape = [&](int shape) {
        return std::equal(begin, end, cv::getStructuringElement(shape, element.size()).data);
    };
    if (std::find(begin, end, 0) == end)
        return {FV_RECTANGLE, element.cols, element.rows, nullptr};
    if (matches_shape(MORPH_CROSS))
        return {FV_CROSS, element.cols, element.rows, nullptr};
    if (matches_shape(MORPH_ELLIPSE))
        return {FV_DISC, element.cols, element.rows, nullptr};
    return {FV_MASK, element.cols, element.rows, begin};
}

inline bool dispatch_morphology(const char *function, InputArray src, OutputArray dst,
                                int operation, InputArray kernel, Point anchor, int iterations,
                                int border_type, const Scalar &border_value)
{
    static_assert(int{MORPH_OPEN} == int{FV_MORPH_OPEN} &&
                  int{MORPH_BLACKHAT} == int{FV_MORPH_BLACK_HAT});
    return dispatch_image(function, src, [&](fv_context *fv, const Mat &input) -> Reason {
        FOVEA_REQUIRE(operation >= MORPH_ERODE && operation <= MORPH_BLACKHAT,
                      "an operation other than MORPH_HITMISS");
        FOVEA_REQUIRE(kernel.empty() || (is_image(kernel) && kernel.type() == CV_8UC1),
                      "a CV_8UC1 kernel");
        const Mat element = kernel.isContinuous() ? kernel.getMat() : kernel.getMat().clone();
        const fv_shape shape =
            element.empty() ? fv_shape_of(FV_RECTANGLE, 3) : convert_shape(element);
        FOVEA_REQUIRE(is_centered(anchor, {shape.width, shape.height}), "a centred anchor");
        // Fovea reflects the shape in the second pass, and OpenCV does not.
        FOVEA_REQUIRE(operation <= MORPH_DILATE ||
                          (shape.kind != FV_MASK && shape.width % 2 == 1 && shape.height % 2 == 1),
                      "a rectangle, cross or ellipse of odd size");
        int type = border_type;
        Scalar value = border_value;
        if ((type & ~BORDER_ISOLATED) != BORDER_CONSTANT || value != morphologyDefaultBorderValue())
            FOVEA_REQUIRE(iterations == 1, "the default border for several iterations");
        else if (shape.kind != FV_MASK)
            type |= BORDER_REPLICATE;
        else
            value = Scalar::all(operation == MORPH_DILATE ? 0
                                : input.depth() == CV_8U  ? UINT8_MAX
                                                          : UINT16_MAX);
        // OpenCV's later passes read the pixels around the output.
        if ((iterations > 1 || operation > MORPH_DILATE) && dst.isMat() && dst.isSubmatrix() &&
            !(type & BORDER_ISOLATED))
            return reads_outside_submatrix;
        return write_filtered(fv, dst, input, input.size(), input.type(), type, value,
                              [&](fv_image *output, fv_border border) {
                                  return fv_apply_morphology(fv, View(input), output,
                                                             static_cast<fv_morphology>(operation),
                                                             shape, iterations, border);
                              });
    });
}

} // namespace adapter

inline void erode(InputArray src, OutputArray dst, InputArray kernel, Point anchor = Point(-1, -1),
                  int iterations = 1, int borderType = BORDER_CONSTANT,
                  const Scalar &borderValue = morphologyDefaultBorderValue())
{
    if (!adapter::dispatch_morphology("erode", src, dst, MORPH_ERODE, kernel, anchor, iterations,
                                      borderType, borderValue))
        cv::erode(src, dst, kernel, anchor, iterations, borderType, borderValue);
}

inline void dilate(InputArray src, OutputArray dst, InputArray kernel, Point anchor = Point(-1, -1),
                   int iterations = 1, int borderType = BORDER_CONSTANT,
                   const Scalar &borderValue = morphologyDefaultBorderValue())
{
    if (!adapter::dispatch_morphology("dilate", src, dst, MORPH_DILATE, kernel, anchor, iterations,
                                      borderType, borderValue))
        cv::dilate(src, dst, kernel, anchor, iterations, borderType, borderValue);
}

inline void morphologyEx(InputArray src, OutputArray dst, int op, InputArray kernel,
                         Point anchor = Point(-1, -1), int iterations = 1,
                         int borderType = BORDER_CONSTANT,
                         const Scalar &borderValue = morphologyDefaultBorderValue())
{
    if (!adapter::dispatch_morphology("morphologyEx", src, dst, op, kernel, anchor, iterations,
                                      borderType, borderValue))
        cv::morphologyEx(src, dst, op, kernel, anchor, iterations, borderType, borderValue);
}

} // namespace fovea

#endif
