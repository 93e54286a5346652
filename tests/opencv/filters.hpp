// Cases of filters and geometric transforms.
#pragma once

#include "harness.hpp"

inline void test_filters()
{
    const std::vector<int> types = {CV_8UC1, CV_8UC3, CV_8UC4, CV_32FC1};
    const std::vector<int> bytes = {CV_8UC1, CV_8UC3};
    check_case(
        "GaussianBlur", types, READS_OUTSIDE, CASE {
            CALL(GaussianBlur(src, dst, {trial.random_odd(1, 15), trial.random_odd(3, 15)},
                              trial.random_integer(0, 2) * 0.9, 0, trial.random_border()));
        });
    check_case(
        "GaussianBlur", types, 0, CASE {
            CALL(GaussianBlur(src, dst, {}, trial.random_real(0.5, 3), trial.random_real(0.5, 3),
                              trial.random_border() | cv::BORDER_ISOLATED));
        });
    check_case(
        "blur", types, READS_OUTSIDE, CASE {
            CALL(blur(src, dst, {trial.random_integer(1, 12), trial.random_integer(1, 12)},
                      {-1, -1}, trial.random_border()));
        });
    check_case(
        "boxFilter", types, READS_OUTSIDE,
        CASE { CALL(boxFilter(src, dst, -1, {trial.random_integer(1, 12), 5})); });
    check_case(
        "Sobel", bytes, READS_OUTSIDE, CASE {
            const int dx = trial.random_integer(0, 2);
            CALL(Sobel(src, dst, CV_16S, dx, dx == 0 ? 1 : trial.random_integer(0, 1),
                       trial.random_odd(1, 7), 1, 0, trial.random_border()));
        });
    check_case(
        "Scharr", bytes, READS_OUTSIDE, CASE {
            const int dx = trial.random_integer(0, 1);
            CALL(Scharr(src, dst, trial.random_choice({-1, CV_16S, CV_32F}), dx, 1 - dx));
        });
    check_case(
        "Laplacian", bytes, READS_OUTSIDE, CASE {
            CALL(Laplacian(src, dst, trial.random_choice({-1, CV_16S, CV_32F}),
                           trial.random_odd(1, 5), 1, 0, trial.random_border()));
        });
    check_case(
        "Sobel with a scale", types, READS_OUTSIDE, CASE {
            CALL(Sobel(src, dst, trial.random_choice({-1, CV_32F}), 1, trial.random_integer(0, 2),
                       trial.random_odd(3, 7), trial.random_real(0, 1), trial.random_real(0, 99)));
        });
    check_case(
        "Laplacian with a scale", types, READS_OUTSIDE, CASE {
            CALL(Laplacian(src, dst, trial.random_choice({-1, CV_32F}), trial.random_odd(1, 7),
                           trial.random_real(0, 1), trial.random_real(0, 99)));
        });
    check_case(
        "spatialGradient", {CV_8UC1}, 0, CASE {
            cv::Mat dy;
            CALL(spatialGradient(src, dst, dy));
            cv::vconcat(dst.clone(), dy, dst);
        });
    check_case(
        "filter2D", types, READS_OUTSIDE, CASE {
            const cv::Mat kernel = trial.make_noise(
                {trial.random_integer(2, 7), trial.random_integer(2, 7)}, CV_32FC1, -0.1, 0.2);
            CALL(filter2D(src, dst, -1, kernel,
                          {trial.random_integer(-1, 1), trial.random_integer(-1, 1)},
                          trial.random_real(0, 9), trial.random_border()));
        });
    check_case(
        "sepFilter2D", types, READS_OUTSIDE, CASE {
            CALL(sepFilter2D(src, dst, -1,
                             trial.make_noise({trial.random_integer(2, 9), 1}, CV_32FC1, -0.1, 0.4),
                             trial.make_noise({1, trial.random_integer(2, 9)}, CV_32FC1, -0.1, 0.4),
                             {trial.random_integer(-1, 1), -1}, trial.random_real(0, 9),
                             trial.random_border()));
        });
    check_case(
        "medianBlur", bytes, 0, CASE { CALL(medianBlur(src, dst, trial.random_odd(1, 11))); });
    check_case(
        "bilateralFilter", bytes, READS_OUTSIDE, CASE {
            CALL(bilateralFilter(src, dst, trial.random_integer(0, 9), trial.random_real(5, 90),
                                 trial.random_real(0.5, 3), trial.random_border()));
        });
    check_case(
        "adaptiveThreshold", {CV_8UC1}, 0, CASE {
            CALL(adaptiveThreshold(src, dst, trial.random_choice({255, 99}),
                                   trial.random_integer(0, 1), trial.random_integer(0, 1),
                                   trial.random_odd(11, 21), trial.random_real(-6, 6)));
        });
}

inline cv::Mat make_element(Trial &trial)
{
    const cv::Size size{trial.random_integer(1, 7), trial.random_integer(1, 7)};
    const int shape = trial.random_integer(0, 3);
    if (shape < 3)
        return cv::getStructuringElement(shape, size);
    cv::Mat element = trial.make_noise(size, CV_8UC1, 0, 2);
    element.data[0] = 1;
    return element;
}

inline void test_morphology()
{
    const std::vector<int> types = {CV_8UC1, CV_8UC3, CV_16UC1};
    check_case(
        "erode", types, READS_OUTSIDE,
        CASE { CALL(erode(src, dst, make_element(trial), {-1, -1}, trial.random_integer(1, 3))); });
    check_case(
        "erode", types, READS_OUTSIDE, CASE {
            CALL(erode(src, dst, make_element(trial), {-1, -1}, 1, trial.random_border(),
                       trial.random_scalar()));
        });
    check_case(
        "dilate", types, READS_OUTSIDE, CASE {
            CALL(dilate(src, dst, make_element(trial), {-1, -1}, trial.random_integer(1, 3)));
        });
    check_case(
        "dilate", types, READS_OUTSIDE, CASE {
            CALL(dilate(src, dst, make_element(trial), {-1, -1}, 1, trial.random_border(),
                        trial.random_scalar()));
        });
    check_case(
        "dilate", types, READS_OUTSIDE,
        CASE { CALL(dilate(src, dst, cv::Mat(), {-1, -1}, trial.random_integer(1, 3))); });
    check_case(
        "morphologyEx", types, READS_OUTSIDE, CASE {
            const cv::Mat element = cv::getStructuringElement(
                trial.random_integer(0, 2), {trial.random_odd(1, 7), trial.random_odd(3, 7)});
            CALL(morphologyEx(src, dst, trial.random_integer(0, 6), element, {-1, -1},
                              trial.random_integer(1, 3)));
        });
}

inline cv::Mat make_warp_matrix(Trial &trial, int row_count)
{
    const cv::Matx33d matrix{
        trial.random_real(0.7, 1.3),    trial.random_real(-0.3, 0.3),   trial.random_real(-9, 9),
        trial.random_real(-0.3, 0.3),   trial.random_real(0.7, 1.3),    trial.random_real(-9, 9),
        trial.random_real(-1e-3, 1e-3), trial.random_real(-1e-3, 1e-3), 1};
    return cv::Mat(matrix).rowRange(0, row_count).clone();
}

inline void check_warps(const std::string &suffix, int interpolation)
{
    const std::vector<int> types = {CV_8UC1, CV_8UC3, CV_8UC4, CV_32FC1};
    check_case(
        "warpAffine" + suffix, types, 0, CASE {
            CALL(warpAffine(src, dst, make_warp_matrix(trial, 2),
                            trial.random_integer(0, 1) ? cv::Size(50, 40) : cv::Size(),
                            interpolation | trial.random_choice({0, cv::WARP_INVERSE_MAP}),
                            trial.random_integer(0, 4), trial.random_scalar()));
        });
    check_case(
        "warpPerspective" + suffix, types, 0, CASE {
            CALL(warpPerspective(src, dst, make_warp_matrix(trial, 3),
                                 trial.random_integer(0, 1) ? cv::Size(50, 40) : cv::Size(),
                                 interpolation | trial.random_choice({0, cv::WARP_INVERSE_MAP}),
                                 trial.random_integer(0, 4), trial.random_scalar()));
        });
    check_case(
        "remap" + suffix, types, 0, CASE {
            const cv::Mat map_x = trial.make_noise(src.size(), CV_32FC1, -5, src.cols + 5),
                          map_y = trial.make_noise(src.size(), CV_32FC1, -5, src.rows + 5);
            cv::Mat first = map_x, second = map_y;
            if (const int map_type = trial.random_choice({0, CV_32FC2, CV_16SC2})) {
                first = second = cv::Mat();
                cv::convertMaps(map_x, map_y, first, second, map_type,
                                map_type == CV_16SC2 && interpolation == cv::INTER_NEAREST);
            }
            CALL(remap(src, dst, first, second, interpolation, trial.random_integer(0, 4),
                       trial.random_scalar()));
        });
}

inline void test_geometry()
{
    const std::vector<int> types = {CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC1, CV_32FC1};
    const std::vector<int> bytes = {CV_8UC1, CV_8UC3};
    const auto check_resize = [&](const char *name, int interpolation) {
        check_case(
            name, types, 0, CASE {
                CALL(resize(src, dst, {trial.random_integer(3, 150), trial.random_integer(3, 150)},
                            0, 0, interpolation));
            });
        check_case(name, types, 0, CASE { CALL(resize(src, dst, {}, 2, 3, interpolation)); });
    };
    check_resize("resize", cv::INTER_LINEAR);
    check_resize("resize", cv::INTER_CUBIC);
    check_resize("resize", cv::INTER_LANCZOS4);
    check_resize("resize with INTER_NEAREST", cv::INTER_NEAREST);
    check_case(
        "resize", types, 0, CASE {
            const double scale = trial.random_real(0.1, 1);
            CALL(resize(src, dst, {cvRound(src.cols * scale), cvRound(src.rows * scale)}, 0, 0,
                        cv::INTER_AREA));
        });
    check_warps("", cv::INTER_LINEAR);
    // Large enough for several strips of fixed-point maps.
    check_case(
        "remap", bytes, PHOTOGRAPH, CASE {
            cv::Mat pixels, fractions;
            cv::convertMaps(trial.make_noise(src.size(), CV_32FC2, -5, 250), cv::noArray(), pixels,
                            fractions, CV_16SC2);
            CALL(remap(src, dst, pixels, fractions, cv::INTER_LINEAR));
        });
    check_warps(" with INTER_CUBIC", cv::INTER_CUBIC);
    check_warps(" with INTER_NEAREST", cv::INTER_NEAREST);
    check_case(
        "pyrDown", bytes, 0, CASE {
            CALL(pyrDown(src, dst, {},
                         trial.random_choice(
                             {cv::BORDER_DEFAULT, cv::BORDER_REPLICATE, cv::BORDER_REFLECT})));
        });
    check_case("pyrUp", bytes, 0, CASE { CALL(pyrUp(src, dst)); });
    check_case(
        "buildPyramid", bytes, 0, CASE {
            std::vector<cv::Mat> levels;
            CALL(buildPyramid(src, levels, trial.random_integer(1, 3)));
            dst = levels.back();
        });
    check_case(
        "copyMakeBorder", types, READS_OUTSIDE, CASE {
            CALL(copyMakeBorder(src, dst, trial.random_integer(0, 40), trial.random_integer(0, 9),
                                trial.random_integer(0, 9), trial.random_integer(0, 40),
                                trial.random_integer(0, 4), trial.random_scalar()));
        });
    check_case("flip", types, 0, CASE { CALL(flip(src, dst, trial.random_integer(-1, 1))); });
    check_case("transpose", types, 0, CASE { CALL(transpose(src, dst)); });
    check_case("rotate", types, 0, CASE { CALL(rotate(src, dst, trial.random_integer(0, 2))); });
}
