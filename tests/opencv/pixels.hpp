// Cases of the functions that compute each pixel from one position.
#pragma once

#include "harness.hpp"

inline void test_arithmetic()
{
    const std::vector<int> integers = {CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC1, CV_16SC2};
    const std::vector<int> types = {CV_8UC1, CV_8UC3, CV_16UC1, CV_16SC2, CV_32FC1};
    check_case(
        "add", types, 0, CASE { CALL(add(src, trial.make_like(src), dst, trial.make_mask(src))); });
    check_case(
        "blendLinear", {CV_8UC1, CV_8UC3, CV_8UC4}, 0, CASE {
            CALL(blendLinear(src, trial.make_like(src),
                             trial.make_noise(src.size(), CV_32FC1, 0, 2),
                             trial.make_image(src.size(), CV_32FC1) / 100, dst));
        });
    check_case(
        "accumulateSquare", {CV_8UC1, CV_8UC3}, 0, CASE {
            cv::Mat sums = trial.make_image(src.size(), CV_32FC(src.channels()));
            CALL(accumulateSquare(src, sums));
            dst = sums;
        });
    check_case(
        "phase", {CV_32FC1, CV_32FC2}, 0, CASE {
            src -= cv::Scalar::all(100);
            CALL(phase(src, trial.make_like(src) - cv::Scalar::all(100), dst,
                       trial.random_integer(0, 1)));
        });
    check_case(
        "cartToPolar", {CV_32FC1}, 0, CASE {
            cv::Mat lengths;
            src -= 100;
            CALL(cartToPolar(src, trial.make_like(src) - 100, lengths, dst, true));
            cv::hconcat(dst.clone(), lengths, dst);
        });
    check_case(
        "transposeND", {CV_8UC1, CV_32FC1}, 0, CASE {
            std::vector<int> order = {0, 1, 2};
            cv::randShuffle(order, 3, &trial.random);
            cv::Mat result;
            CALL(transposeND(trial.make_image({20, 6}, src.type()).reshape(1, {6, 5, 4}), order,
                             result));
            dst = result;
        });
    check_case(
        "add with a scalar", types, 0,
        CASE { CALL(add(src, trial.random_scalar() - cv::Scalar::all(60), dst)); });
    check_case(
        "subtract", types, 0,
        CASE { CALL(subtract(src, trial.make_like(src), dst, trial.make_mask(src))); });
    check_case(
        "subtract with a scalar", types, 0,
        CASE { CALL(subtract(src, trial.random_scalar() - cv::Scalar::all(60), dst)); });
    check_case("absdiff", types, 0, CASE { CALL(absdiff(src, trial.make_like(src), dst)); });
    check_case(
        "absdiff with a scalar", types, 0,
        CASE { CALL(absdiff(src, trial.random_scalar() - cv::Scalar::all(60), dst)); });
    check_case(
        "bitwise_and", integers, 0,
        CASE { CALL(bitwise_and(src, trial.make_like(src), dst, trial.make_mask(src))); });
    check_case(
        "bitwise_and", integers, 0,
        CASE { CALL(bitwise_and(src, trial.random_integer(0, 255), dst)); });
    check_case(
        "bitwise_or", integers, 0,
        CASE { CALL(bitwise_or(src, trial.make_like(src), dst, trial.make_mask(src))); });
    check_case(
        "bitwise_or", integers, 0,
        CASE { CALL(bitwise_or(src, trial.random_integer(0, 255), dst)); });
    check_case(
        "bitwise_xor", integers, 0,
        CASE { CALL(bitwise_xor(src, trial.make_like(src), dst, trial.make_mask(src))); });
    check_case(
        "bitwise_xor", integers, 0,
        CASE { CALL(bitwise_xor(src, trial.random_integer(0, 255), dst)); });
    check_case("min", integers, 0, CASE { CALL(min(src, trial.make_like(src), dst)); });
    check_case("min", integers, 0, CASE { CALL(min(src, trial.random_integer(-20, 300), dst)); });
    check_case("max", integers, 0, CASE { CALL(max(src, trial.make_like(src), dst)); });
    check_case("max", integers, 0, CASE { CALL(max(src, trial.random_integer(-20, 300), dst)); });
    check_case(
        "subtract", {CV_8UC1}, 0,
        CASE { CALL(subtract(src, trial.make_like(src), dst, cv::noArray(), CV_16S)); });
    check_case(
        "bitwise_and", integers, 0,
        CASE { CALL(bitwise_and(src, src, dst, trial.make_mask(src))); });
    check_case(
        "bitwise_not", integers, 0, CASE { CALL(bitwise_not(src, dst, trial.make_mask(src))); });
    check_case(
        "copyTo", types, 0,
        CASE { CALL(copyTo(trial.make_like(src), dst, trial.make_mask(src))); });
    check_case(
        "multiply", types, 0,
        CASE { CALL(multiply(src, trial.make_like(src), dst, trial.random_real(0, 0.02))); });
    check_case("multiply", types, 0, CASE { CALL(multiply(src, trial.random_real(0, 2), dst)); });
    check_case(
        "divide", types, 0,
        CASE { CALL(divide(src, trial.make_like(src), dst, trial.random_real(1, 200))); });
    check_case(
        "addWeighted", types, 0, CASE {
            CALL(addWeighted(src, trial.random_real(-1, 1), trial.make_like(src),
                             trial.random_real(0, 1), trial.random_real(0, 50), dst));
        });
    check_case(
        "scaleAdd", types, 0,
        CASE { CALL(scaleAdd(src, trial.random_real(-1, 1), trial.make_like(src), dst)); });
    check_case(
        "compare", types, 0,
        CASE { CALL(compare(src, trial.make_like(src), dst, trial.random_integer(0, 5))); });
    check_case(
        "compare", {CV_8UC1, CV_32FC1}, 0, CASE {
            CALL(compare(src, trial.random_integer(-20, 600) / 2.0, dst,
                         trial.random_integer(0, 5)));
        });
    check_case(
        "convertScaleAbs", types, 0, CASE {
            CALL(convertScaleAbs(src, dst, trial.random_real(-2, 2), trial.random_real(-50, 50)));
        });
    check_case(
        "normalize", {CV_8UC1, CV_16SC1, CV_32FC1}, 0, CASE {
            CALL(normalize(src, dst, trial.random_real(0, 255), trial.random_real(0, 255),
                           cv::NORM_MINMAX, trial.random_choice({-1, CV_8U, CV_32F})));
        });
    check_case(
        "magnitude", {CV_32FC1}, 0, CASE { CALL(magnitude(src, trial.make_like(src), dst)); });
    check_case(
        "LUT", {CV_8UC1, CV_8UC3}, 0, CASE {
            CALL(LUT(src, trial.make_noise({256, 1}, trial.random_choice({CV_8UC1, src.type()})),
                     dst));
        });
    check_case(
        "accumulate", {CV_8UC1, CV_8UC3}, 0, CASE {
            cv::Mat sums = trial.make_noise(src.size(), CV_32FC(src.channels()));
            CALL(accumulate(src, sums));
            dst = sums;
        });
    check_case(
        "accumulateWeighted", {CV_8UC1, CV_8UC3}, 0, CASE {
            cv::Mat sums = trial.make_noise(src.size(), CV_32FC(src.channels()));
            CALL(accumulateWeighted(src, sums, trial.random_real(0, 1)));
            dst = sums;
        });
    check_case(
        "threshold", types, 0, CASE {
            const double level =
                CALL(threshold(src, dst, trial.random_real(-20, 280), trial.random_real(0, 300),
                               trial.random_integer(0, 4)));
            dst.row(0).setTo(level);
        });
    check_case(
        "threshold", {CV_8UC1}, 0, CASE {
            const double level =
                CALL(threshold(src, dst, 0, 255, trial.random_integer(0, 4) | cv::THRESH_OTSU));
            dst.row(0).setTo(level);
        });
    check_case(
        "inRange", types, 0, CASE {
            const cv::Scalar low = trial.random_scalar() * 0.4;
            CALL(inRange(src, low, low + trial.random_scalar(), dst));
        });
}

inline void check_conversions(const std::string &name, int type, const std::vector<int> &codes)
{
    for (const int code : codes)
        check_case(name, {type}, 0, CASE { CALL(cvtColor(src, dst, code)); });
}

/** Checks 4:2:0 and 4:2:2 frames whose samples are at least `min_value`. */
inline void check_yuv_conversions(const std::string &name, int min_value)
{
    for (int code = cv::COLOR_YUV2RGB_NV12; code <= cv::COLOR_YUV2BGRA_YVYU; code++) {
        if (!fovea::adapter::find_conversion(code))
            continue;
        check_case(
            name, {CV_8UC1}, PHOTOGRAPH, CASE {
                const int type = code < cv::COLOR_YUV2RGB_UYVY ? CV_8UC1 : CV_8UC2;
                CALL(cvtColor(trial.make_noise({trial.random_integer(1, 40) * 2,
                                                trial.random_integer(1, 20) * 3},
                                               type, min_value),
                              dst, code));
            });
    }
}

inline void test_color()
{
    check_conversions("cvtColor among RGB orders", CV_8UC1,
                      {cv::COLOR_GRAY2BGR, cv::COLOR_GRAY2BGRA});
    check_conversions("cvtColor among RGB orders", CV_8UC3,
                      {cv::COLOR_BGR2RGB, cv::COLOR_BGR2BGRA, cv::COLOR_BGR2RGBA});
    check_conversions("cvtColor among RGB orders", CV_8UC4,
                      {cv::COLOR_BGRA2BGR, cv::COLOR_RGBA2BGR, cv::COLOR_BGRA2RGBA});
    check_conversions("cvtColor", CV_8UC1,
                      {cv::COLOR_BayerBG2BGR, cv::COLOR_BayerGB2BGR, cv::COLOR_BayerRG2BGR,
                       cv::COLOR_BayerGR2BGR});
    check_conversions("cvtColor", CV_8UC3,
                      {cv::COLOR_BGR2GRAY, cv::COLOR_RGB2GRAY, cv::COLOR_BGR2YCrCb,
                       cv::COLOR_RGB2YCrCb, cv::COLOR_YCrCb2BGR, cv::COLOR_YCrCb2RGB,
                       cv::COLOR_HSV2BGR, cv::COLOR_HSV2RGB});
    check_conversions(
        "cvtColor", CV_8UC4,
        {cv::COLOR_BGR2GRAY, cv::COLOR_BGRA2GRAY, cv::COLOR_RGBA2GRAY, cv::COLOR_RGBA2mRGBA});
    check_conversions("cvtColor to HSV", CV_8UC3, {cv::COLOR_BGR2HSV, cv::COLOR_RGB2HSV});
    check_case(
        "cvtColor", {CV_8UC4}, 0, CASE {
            cv::cvtColor(src, src, cv::COLOR_RGBA2mRGBA);
            CALL(cvtColor(src, dst, cv::COLOR_mRGBA2RGBA));
        });
    check_yuv_conversions("cvtColor", 16);
    check_yuv_conversions("cvtColor from luma below 16", 0);
    check_case(
        "cvtColorTwoPlane", {CV_8UC1}, 0, CASE {
            CALL(cvtColorTwoPlane(
                trial.make_noise({40, 30}, CV_8UC1, 16), trial.make_noise({20, 15}, CV_8UC2), dst,
                trial.random_integer(cv::COLOR_YUV2RGB_NV12, cv::COLOR_YUV2BGRA_NV21)));
        });
    check_case(
        "demosaicing", {CV_8UC1}, 0, CASE {
            CALL(demosaicing(src, dst,
                             trial.random_integer(cv::COLOR_BayerBG2BGR, cv::COLOR_BayerGR2BGR)));
        });
    check_case(
        "transform", {CV_8UC3, CV_32FC3}, 0, CASE {
            CALL(transform(src, dst,
                           trial.make_noise({trial.random_integer(3, 4), 3}, CV_32FC1, -1, 1.5)));
        });
    check_case(
        "applyColorMap", {CV_8UC1}, 0,
        CASE { CALL(applyColorMap(src, dst, trial.random_integer(0, cv::COLORMAP_TURBO))); });
    check_case(
        "applyColorMap", {CV_8UC1}, 0,
        CASE { CALL(applyColorMap(src, dst, trial.make_noise({1, 256}, CV_8UC3))); });
    const std::vector<int> types = {CV_8UC1, CV_8UC3, CV_16SC2, CV_32FC4};
    check_case(
        "split", types, 0, CASE {
            std::vector<cv::Mat> planes;
            CALL(split(src, planes));
            cv::vconcat(planes, dst);
        });
    check_case(
        "split", {CV_8UC3}, 0, CASE {
            cv::Mat planes[3];
            CALL(split(src, planes));
            cv::vconcat(planes, 3, dst);
        });
    check_case(
        "merge", {CV_8UC1, CV_32FC1}, 0, CASE {
            CALL(merge(std::vector<cv::Mat>{src, trial.make_like(src), trial.make_like(src)}, dst));
        });
    check_case(
        "extractChannel", types, 0,
        CASE { CALL(extractChannel(src, dst, trial.random_integer(0, src.channels() - 1))); });
    check_case(
        "dnn::blobFromImage", {CV_8UC3, CV_8UC1}, ABSOLUTE, CASE {
            const double scale = trial.random_real(0.003, 1);
            dst = CALL(dnn::blobFromImage(
                src, scale, {trial.random_integer(8, 99), trial.random_integer(8, 99)},
                src.channels() == 3 ? trial.random_scalar() : cv::Scalar(99),
                src.channels() == 3 && trial.random_integer(0, 1)));
            dst.convertTo(dst, CV_32F, 1 / scale);
        });
}

inline void test_statistics()
{
    const std::vector<int> types = {CV_8UC1, CV_8UC3, CV_16SC2, CV_32FC1};
    const std::vector<int> gray_types = {CV_8UC1, CV_16UC1, CV_32FC1};
    check_case("sum", types, 0, CASE { dst = cv::Mat(CALL(sum(src)), true); });
    check_case(
        "mean", types, 0, CASE { dst = cv::Mat(CALL(mean(src, trial.make_mask(src))), true); });
    check_case(
        "meanStdDev", types, 0, CASE {
            cv::Scalar means;
            CALL(meanStdDev(src, means, dst, trial.make_mask(src)));
            dst = dst + means[0];
        });
    check_case(
        "countNonZero", gray_types, 0,
        CASE { dst = cv::Mat(1, 1, CV_32S, CALL(countNonZero(src))); });
    check_case(
        "minMaxLoc", gray_types, 0, CASE {
            double low, high;
            cv::Point first, second;
            CALL(minMaxLoc(src, &low, &high, &first, &second, trial.make_mask(src)));
            dst = cv::Mat(cv::Vec6d(low, high, first.x, first.y, second.x, second.y), true);
        });
    check_case("integral", {CV_8UC1}, 0, CASE { CALL(integral(src, dst)); });
    check_case(
        "integral of squares", {CV_8UC1}, FALLS_BACK, CASE {
            cv::Mat sums;
            CALL(integral(src.clone(), sums, dst));
        });
    check_case("equalizeHist", {CV_8UC1}, 0, CASE { CALL(equalizeHist(src, dst)); });
    check_case(
        "CLAHE::apply", {CV_8UC1}, READS_OUTSIDE, CASE {
            const auto clahe = CALL(createCLAHE(trial.random_real(0, 8)));
            clahe->setTilesGridSize(
                {src.cols % 4 == 0 ? src.cols / 2 - 1 : 4, trial.random_integer(1, 8)});
            clahe->apply(src, dst);
        });
    static const float hue_range[] = {0, 180}, full_range[] = {0, 256};
    static const float *ranges[] = {hue_range, full_range};
    static const int channels[] = {0, 2};
    check_case(
        "calcHist", {CV_8UC1, CV_8UC3}, 0, CASE {
            const int sizes[] = {trial.random_choice({16, 18, 30, 32, 50, 90, 180}),
                                 trial.random_integer(2, 256)};
            CALL(calcHist(&src, 1, channels, trial.make_mask(src), dst,
                          src.channels() == 1 ? 1 : trial.random_integer(1, 2), sizes, ranges));
        });
    check_case(
        "calcBackProject", {CV_8UC3}, 0, CASE {
            const cv::Mat histogram = trial.make_noise(
                {trial.random_choice({1, 32}), trial.random_choice({16, 30, 180})}, CV_32FC1);
            CALL(calcBackProject(&src, 1, channels, histogram, dst, ranges,
                                 trial.random_real(0.5, 2)));
        });
    check_case(
        "moments", {CV_8UC1}, 0, CASE {
            const cv::Moments values = CALL(moments(src, trial.random_integer(0, 1)));
            dst = cv::Mat(std::vector<double>{values.m00, values.m10, values.m01, values.m20,
                                              values.m11, values.m02, values.m30, values.m21,
                                              values.m12, values.m03, values.mu21},
                          true);
        });
    check_case(
        "matchTemplate", {CV_8UC1}, 0, CASE {
            CALL(matchTemplate(
                src,
                trial.make_noise({trial.random_integer(4, 16), trial.random_integer(4, 16)},
                                 CV_8UC1),
                dst, trial.random_choice({cv::TM_SQDIFF, cv::TM_CCOEFF_NORMED})));
        });
}
