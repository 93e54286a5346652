/** @file
 * Arithmetic, bitwise operations and lookup tables.
 */
#ifndef FOVEA_OPENCV_ARITHMETIC_HPP
#define FOVEA_OPENCV_ARITHMETIC_HPP

#include "arrays.hpp"

namespace fovea
{

namespace adapter
{

inline bool is_mask(InputArray mask, Size size)
{
    return is_image(mask) && has_shape(mask.getMat(), size, CV_8UC1);
}

/** Copies `src` where `mask` is not 0. As in OpenCV, the rest of a new output is 0. */
inline Reason copy_masked(fv_context *fv, const Mat &src, OutputArray dst, InputArray mask)
{
    FOVEA_REQUIRE(is_mask(mask, src.size()), "a CV_8UC1 mask of the source's size");
    const bool is_allocated = dst.isMat() && has_shape(dst.getMat(), src.size(), src.type());
    return write_like(fv, dst, src, [&](fv_image *output) {
        const double zeros[FV_MAX_CHANNELS] = {};
        fv_status status = FV_OK;
        if (!is_allocated)
            status = fv_fill(fv, output, zeros);
        else if (output->data != dst.getMat().data)
            status = fv_copy(fv, View(dst.getMat()), output);
        return status != FV_OK
                   ? status
                   : fv_copy_masked(fv, fv_operand_image(View(src)), View(mask.getMat()), output);
    });
}

/** Writes what `operation(fv_image *)` computes where `mask` is not 0, or everywhere without one.
 */
template <class Operation>
Reason write_masked(fv_context *fv, OutputArray dst, Size size, int type, InputArray mask,
                    const Operation &operation)
{
    if (mask.empty())
        return write_image(fv, dst, size, type, operation);
    Mat result;
    const Reason reason = write_image(fv, result, size, type, operation);
    return reason ? reason : copy_masked(fv, result, dst, mask);
}

/** Dispatches `operation(fv, a, b, dst)`, where `src2` is an image or a scalar. */
template <class Operation>
bool dispatch_binary(const char *function, InputArray src1, InputArray src2, OutputArray dst,
                     InputArray mask, int depth, const Operation &operation)
{
    return dispatch_image(function, src1, [&](fv_context *fv, const Mat &input) -> Reason {
        const auto scalar = get_scalar(src2);
        FOVEA_REQUIRE(scalar ? src2.size() != input.size() : is_image(src2),
                      "a second operand that is a cv::Mat or a scalar");
        const Mat second = scalar ? Mat() : src2.getMat();
        View view(second);
        fv_operand operand = fv_operand_image(view);
        if (scalar) {
            operand.is_constant = true;
            for (int channel = 0; channel < FV_MAX_CHANNELS; channel++)
                operand.value[channel] = input.depth() == CV_32F
                                             ? round_to_depth((*scalar)[channel], CV_32F)
                                             : (*scalar)[channel];
        }
        return write_masked(
            fv, dst, input.size(), get_output_type(input, depth), mask,
            [&](fv_image *output) { return operation(fv, View(input), operand, output); });
    });
}

inline auto bind_scale(decltype(fv_multiply) *operation, double scale)
{
    return [=](fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst) {
        return operation(fv, a, b, dst, scale);
    };
}

inline auto bind_weights(double weight_a, double weight_b, double offset)
{
    return [=](fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst) {
        return fv_add_weighted(fv, a, b, dst, weight_a, weight_b, offset);
    };
}

/** Dispatches a minimum or maximum of integers. Fovea propagates NaN, and OpenCV may not. */
inline bool dispatch_extreme(const char *function, InputArray src1, InputArray src2,
                             OutputArray dst, decltype(fv_minimum) *operation)
{
    if (!is_image(src1) || src1.depth() != CV_32F)
        return dispatch_binary(function, src1, src2, dst, noArray(), -1, operation);
    record_fallback(function, "requires an integer type");
    return false;
}

inline bool dispatch_comparison(const char *function, InputArray src1, InputArray src2,
                                OutputArray dst, int cmpop)
{
    // In the order of cv::CmpTypes.
    static constexpr fv_comparison comparisons[] = {FV_EQUAL, FV_GREATER,    FV_GREATER_EQUAL,
                                                    FV_LESS,  FV_LESS_EQUAL, FV_NOT_EQUAL};
    if (cmpop < CMP_EQ || cmpop > CMP_NE ||
        (src2.isMatx() && is_image(src1) && src1.channels() > 1)) {
        record_fallback(function, "requires a valid cmpop, and one channel with a scalar");
        return false;
    }
    return dispatch_binary(function, src1, src2, dst, noArray(), CV_8U,
                           [=](fv_context *fv, const fv_image *a, fv_operand b, fv_image *output) {
                               return fv_compare(fv, a, b, output, comparisons[cmpop]);
                           });
}

/** Dispatches `operation(fv, src, accumulator)`. */
template <class Operation>
bool dispatch_accumulation(const char *function, InputArray src, InputOutputArray dst,
                           InputArray mask, const Operation &operation)
{
    return dispatch_image(function, src, [&](fv_context *fv, const Mat &input) -> Reason {
        FOVEA_REQUIRE(mask.empty() && is_image(dst) && dst.depth() == CV_32F,
                      "a CV_32F accumulator and no mask");
        return get_reason(fv, operation(fv, View(input), View(dst.getMat())));
    });
}

} // namespace adapter

inline void add(InputArray src1, InputArray src2, OutputArray dst, InputArray mask = noArray(),
                int dtype = -1)
{
    if (!adapter::dispatch_binary("add", src1, src2, dst, mask, dtype, fv_add))
        cv::add(src1, src2, dst, mask, dtype);
}

inline void subtract(InputArray src1, InputArray src2, OutputArray dst, InputArray mask = noArray(),
                     int dtype = -1)
{
    if (!adapter::dispatch_binary("subtract", src1, src2, dst, mask, dtype, fv_subtract))
        cv::subtract(src1, src2, dst, mask, dtype);
}

inline void absdiff(InputArray src1, InputArray src2, OutputArray dst)
{
    if (!adapter::dispatch_binary("absdiff", src1, src2, dst, noArray(), -1, fv_absdiff))
        cv::absdiff(src1, src2, dst);
}

inline void multiply(InputArray src1, InputArray src2, OutputArray dst, double scale = 1,
                     int dtype = -1)
{
    if (!adapter::dispatch_binary("multiply", src1, src2, dst, noArray(), dtype,
                                  adapter::bind_scale(fv_multiply, scale)))
        cv::multiply(src1, src2, dst, scale, dtype);
}

inline void divide(InputArray src1, InputArray src2, OutputArray dst, double scale = 1,
                   int dtype = -1)
{
    if (!adapter::dispatch_binary("divide", src1, src2, dst, noArray(), dtype,
                                  adapter::bind_scale(fv_divide, scale)))
        cv::divide(src1, src2, dst, scale, dtype);
}

inline void divide(double scale, InputArray src2, OutputArray dst, int dtype = -1)
{
    adapter::record_overload("divide");
    cv::divide(scale, src2, dst, dtype);
}

inline void addWeighted(InputArray src1, double alpha, InputArray src2, double beta, double gamma,
                        OutputArray dst, int dtype = -1)
{
    if (!adapter::dispatch_binary("addWeighted", src1, src2, dst, noArray(), dtype,
                                  adapter::bind_weights(alpha, beta, gamma)))
        cv::addWeighted(src1, alpha, src2, beta, gamma, dst, dtype);
}

inline void scaleAdd(InputArray src1, double alpha, InputArray src2, OutputArray dst)
{
    if (!adapter::dispatch_binary("scaleAdd", src1, src2, dst, noArray(), -1,
                                  adapter::bind_weights(alpha, 1, 0)))
        cv::scaleAdd(src1, alpha, src2, dst);
}

inline void bitwise_and(InputArray src1, InputArray src2, OutputArray dst,
                        InputArray mask = noArray())
{
    // The idiom for masking an image passes it twice, and needs no intermediate result.
    const auto copy_source = [&](fv_context *fv, const Mat &input) {
        return adapter::copy_masked(fv, input, dst, mask);
    };
    const bool is_copy = src1.getObj() == src2.getObj() && !mask.empty();
    if (!(is_copy ? adapter::dispatch_image("bitwise_and", src1, copy_source)
                  : adapter::dispatch_binary("bitwise_and", src1, src2, dst, mask, -1, fv_and)))
        cv::bitwise_and(src1, src2, dst, mask);
}

inline void bitwise_or(InputArray src1, InputArray src2, OutputArray dst,
                       InputArray mask = noArray())
{
    if (!adapter::dispatch_binary("bitwise_or", src1, src2, dst, mask, -1, fv_or))
        cv::bitwise_or(src1, src2, dst, mask);
}

inline void bitwise_xor(InputArray src1, InputArray src2, OutputArray dst,
                        InputArray mask = noArray())
{
    if (!adapter::dispatch_binary("bitwise_xor", src1, src2, dst, mask, -1, fv_xor))
        cv::bitwise_xor(src1, src2, dst, mask);
}

inline void bitwise_not(InputArray src, OutputArray dst, InputArray mask = noArray())
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::write_masked(
            fv, dst, input.size(), input.type(), mask,
            [&](fv_image *output) { return fv_not(fv, adapter::View(input), output); });
    };
    if (!adapter::dispatch_image("bitwise_not", src, body))
        cv::bitwise_not(src, dst, mask);
}

inline void copyTo(InputArray src, OutputArray dst, InputArray mask)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        if (!mask.empty())
            return adapter::copy_masked(fv, input, dst, mask);
        return adapter::write_like(fv, dst, input, [&](fv_image *output) {
            return fv_copy(fv, adapter::View(input), output);
        });
    };
    if (!adapter::dispatch_image("copyTo", src, body))
        cv::copyTo(src, dst, mask);
}

inline void compare(InputArray src1, InputArray src2, OutputArray dst, int cmpop)
{
    if (!adapter::dispatch_comparison("compare", src1, src2, dst, cmpop))
        cv::compare(src1, src2, dst, cmpop);
}

inline void min(InputArray src1, InputArray src2, OutputArray dst)
{
    if (!adapter::dispatch_extreme("min", src1, src2, dst, fv_minimum))
        cv::min(src1, src2, dst);
}

inline void min(const Mat &src1, const Mat &src2, Mat &dst)
{
    fovea::min(_InputArray(src1), _InputArray(src2), _OutputArray(dst));
}

inline void min(const UMat &src1, const UMat &src2, UMat &dst)
{
    adapter::record_overload("min");
    cv::min(src1, src2, dst);
}

using std::min;

inline MatExpr min(const Mat &a, const Mat &b)
{
    return cv::min(a, b);
}

/** The other overloads that give a matrix expression. */
template <class First, class Second, class = std::enable_if_t<!std::is_same_v<First, Second>>>
auto min(const First &a, const Second &b) -> decltype(MatExpr(cv::min(a, b)))
{
    return cv::min(a, b);
}

inline void max(InputArray src1, InputArray src2, OutputArray dst)
{
    if (!adapter::dispatch_extreme("max", src1, src2, dst, fv_maximum))
        cv::max(src1, src2, dst);
}

inline void max(const Mat &src1, const Mat &src2, Mat &dst)
{
    fovea::max(_InputArray(src1), _InputArray(src2), _OutputArray(dst));
}

inline void max(const UMat &src1, const UMat &src2, UMat &dst)
{
    adapter::record_overload("max");
    cv::max(src1, src2, dst);
}

using std::max;

inline MatExpr max(const Mat &a, const Mat &b)
{
    return cv::max(a, b);
}

/** The other overloads that give a matrix expression. */
template <class First, class Second, class = std::enable_if_t<!std::is_same_v<First, Second>>>
auto max(const First &a, const Second &b) -> decltype(MatExpr(cv::max(a, b)))
{
    return cv::max(a, b);
}

inline void convertScaleAbs(InputArray src, OutputArray dst, double alpha = 1, double beta = 0)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::write_image(
            fv, dst, input.size(), CV_8UC(input.channels()), [&](fv_image *output) {
                return fv_convert_absolute(fv, adapter::View(input), output, alpha, beta);
            });
    };
    if (!adapter::dispatch_image("convertScaleAbs", src, body))
        cv::convertScaleAbs(src, dst, alpha, beta);
}

inline void normalize(InputArray src, InputOutputArray dst, double alpha = 1, double beta = 0,
                      int norm_type = NORM_L2, int dtype = -1, InputArray mask = noArray())
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(norm_type == NORM_MINMAX && mask.empty(), "NORM_MINMAX and no mask");
        return adapter::write_image(
            fv, dst, input.size(), adapter::get_output_type(input, dtype), [&](fv_image *output) {
                return fv_normalize_min_max(fv, adapter::View(input), nullptr, output,
                                            std::min(alpha, beta), std::max(alpha, beta));
            });
    };
    if (!adapter::dispatch_image("normalize", src, body))
        cv::normalize(src, dst, alpha, beta, norm_type, dtype, mask);
}

inline void normalize(const SparseMat &src, SparseMat &dst, double alpha, int normType)
{
    adapter::record_overload("normalize");
    cv::normalize(src, dst, alpha, normType);
}

template <class Element, int length>
Vec<Element, length> normalize(const Vec<Element, length> &vector)
{
    return cv::normalize(vector);
}

inline void magnitude(InputArray x, InputArray y, OutputArray dst)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(input.depth() == CV_32F && adapter::is_image(y), "two CV_32F images");
        return adapter::write_like(fv, dst, input, [&](fv_image *output) {
            return fv_magnitude(fv, adapter::View(input), adapter::View(y.getMat()), output, FV_L2);
        });
    };
    if (!adapter::dispatch_image("magnitude", x, body))
        cv::magnitude(x, y, dst);
}

inline void phase(InputArray x, InputArray y, OutputArray angle, bool angleInDegrees = false)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(adapter::is_image(y), "two CV_32F images");
        return adapter::write_like(fv, angle, input, [&](fv_image *output) {
            return fv_compute_angle(fv, adapter::View(input), adapter::View(y.getMat()), output,
                                    angleInDegrees ? 360 : CV_2PI);
        });
    };
    if (!adapter::dispatch_image("phase", x, body))
        cv::phase(x, y, angle, angleInDegrees);
}

inline void cartToPolar(InputArray x, InputArray y, OutputArray magnitude, OutputArray angle,
                        bool angleInDegrees = false)
{
    const auto body = [&](fv_context *fv, const Mat &gx) -> adapter::Reason {
        FOVEA_REQUIRE(adapter::is_image(y) && adapter::can_write(magnitude, gx.size(), gx.type()) &&
                          adapter::can_write(angle, gx.size(), gx.type()),
                      "two CV_32F images, and cv::Mat outputs");
        const Mat gy = y.getMat();
        // The angle goes to a temporary if it would overwrite a gradient that the magnitude needs.
        const uchar *const buffer = angle.getMat().datastart;
        const bool is_aliased = buffer == gx.datastart || buffer == gy.datastart;
        Mat temporary;
        adapter::Reason reason = adapter::write_like(
            fv, is_aliased ? _OutputArray(temporary) : angle, gx, [&](fv_image *output) {
                return fv_compute_angle(fv, adapter::View(gx), adapter::View(gy), output,
                                        angleInDegrees ? 360 : CV_2PI);
            });
        if (!reason)
            reason = adapter::write_like(fv, magnitude, gx, [&](fv_image *output) {
                return fv_magnitude(fv, adapter::View(gx), adapter::View(gy), output, FV_L2);
            });
        if (!reason && is_aliased)
            temporary.copyTo(angle);
        return reason;
    };
    if (!adapter::dispatch_image("cartToPolar", x, body))
        cv::cartToPolar(x, y, magnitude, angle, angleInDegrees);
}

inline void blendLinear(InputArray src1, InputArray src2, InputArray weights1, InputArray weights2,
                        OutputArray dst)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(adapter::is_image(src2) && adapter::is_image(weights1) &&
                          adapter::is_image(weights2),
                      "cv::Mat images and weights");
        return adapter::write_like(fv, dst, input, [&](fv_image *output) {
            return fv_blend_normalized(fv, adapter::View(input), adapter::View(src2.getMat()),
                                       adapter::View(weights1.getMat()),
                                       adapter::View(weights2.getMat()), output);
        });
    };
    if (!adapter::dispatch_image("blendLinear", src1, body))
        cv::blendLinear(src1, src2, weights1, weights2, dst);
}

inline void LUT(InputArray src, InputArray lut, OutputArray dst)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(input.depth() == CV_8U && lut.depth() == CV_8U && lut.total() == 256 &&
                          lut.isContinuous() &&
                          (lut.channels() == 1 || lut.channels() == input.channels()),
                      "a CV_8U image and table");
        const Mat table = lut.getMat();
        return adapter::write_like(fv, dst, input, [&](fv_image *output) {
            return table.channels() == 1 ? fv_lookup(fv, adapter::View(input), output, table.data)
                                         : fv_lookup_channels(fv, adapter::View(input), output,
                                                              table.data, 256, table.channels());
        });
    };
    if (!adapter::dispatch_image("LUT", src, body))
        cv::LUT(src, lut, dst);
}

inline void accumulate(InputArray src, InputOutputArray dst, InputArray mask = noArray())
{
    if (!adapter::dispatch_accumulation("accumulate", src, dst, mask, fv_accumulate))
        cv::accumulate(src, dst, mask);
}

inline void accumulateSquare(InputArray src, InputOutputArray dst, InputArray mask = noArray())
{
    if (!adapter::dispatch_accumulation(
            "accumulateSquare", src, dst, mask,
            [](fv_context *fv, const fv_image *input, fv_image *accumulator) {
                return fv_accumulate_squared(fv, input, accumulator, 0);
            }))
        cv::accumulateSquare(src, dst, mask);
}

inline void accumulateWeighted(InputArray src, InputOutputArray dst, double alpha,
                               InputArray mask = noArray())
{
    if (!adapter::dispatch_accumulation(
            "accumulateWeighted", src, dst, mask,
            [=](fv_context *fv, const fv_image *input, fv_image *accumulator) {
                return fv_accumulate_weighted(fv, input, accumulator, alpha);
            }))
        cv::accumulateWeighted(src, dst, alpha, mask);
}

} // namespace fovea

#endif
