// Runs a case through fovea:: and cv:: with the same seed, and compares the results with the
// bounds that docs/migrating.md states.
#pragma once

#include <fovea/opencv.hpp>

#include <cstdio>
#include <fstream>
#include <png.h>
#include <sstream>

/** In a case: makes the call in the trial's namespace. */
#define CALL(...)                                                                                  \
    (trial.is_fovea ? static_cast<decltype(cv::__VA_ARGS__)>(fovea::__VA_ARGS__) : cv::__VA_ARGS__)
/** The body of a case, which reads `src` and writes `dst`. */
#define CASE                                                                                       \
    [=]([[maybe_unused]] Trial & trial, [[maybe_unused]] cv::Mat & src,                            \
        [[maybe_unused]] cv::Mat & dst)
#define EXPECT(condition) expect_true(condition, std::string(__func__) + ": " #condition)

inline int passed_count = 0;
inline int failed_count = 0;

inline void expect_true(bool condition, const std::string &description)
{
    (condition ? passed_count : failed_count)++;
    if (!condition)
        std::printf("FAILED %s\n", description.c_str());
}

inline const cv::Mat &get_test_image()
{
    static const cv::Mat photograph = [] {
        png_image image = {};
        image.version = PNG_IMAGE_VERSION;
        CV_Assert(png_image_begin_read_from_file(&image, "photos/coffee.png"));
        image.format = PNG_FORMAT_BGRA;
        cv::Mat pixels(static_cast<int>(image.height), static_cast<int>(image.width), CV_8UC4);
        CV_Assert(png_image_finish_read(&image, nullptr, pixels.data, 0, nullptr));
        return pixels;
    }();
    return photograph;
}

/** One row of the table of bounds, and what the tests measured against it. */
struct Bound {
    double tolerance = 0;
    double relative_tolerance = 0;
    double min_agreement_percent = 100;
    double max_difference = 0;
    double max_relative_difference = 0;
    double agreeing_count = 0;
    double total_count = 0;
};

inline std::map<std::string, Bound> read_bounds()
{
    std::map<std::string, Bound> bounds;
    std::ifstream page("docs/migrating.md");
    std::string line;
    while (std::getline(page, line) && line != "## Bounds of `<fovea/opencv.hpp>`") {
    }
    while (std::getline(page, line) && line.rfind("## ", 0) != 0) {
        if (line.rfind("| `", 0) != 0)
            continue;
        std::istringstream row(line.substr(1));
        std::string names, name;
        std::getline(row, names, '|');
        Bound bound;
        char separator = 0;
        row >> bound.tolerance >> separator >> bound.relative_tolerance >> separator >>
            bound.min_agreement_percent;
        CV_Assert(!row.fail());
        std::istringstream name_stream(names);
        while (std::getline(name_stream, name, '`') && std::getline(name_stream, name, '`'))
            bounds[name] = bound;
    }
    return bounds;
}

inline std::map<std::string, Bound> bounds = read_bounds();

enum CaseFlag {
    /** OpenCV reads around a submatrix, so those calls must fall back. */
    READS_OUTSIDE = 1,
    /** Sources are 320x240 parts of a photograph. Otherwise half are noise, and sizes vary. */
    PHOTOGRAPH = 2,
    /** The result is an unordered list with an item in each row. */
    UNORDERED = 4,
    /** The tolerance is absolute for floats too. */
    ABSOLUTE = 8,
    /** Every call must fall back, and give exactly OpenCV's result. */
    FALLS_BACK = 16,
};

struct Trial {
    cv::RNG random;
    bool is_fovea;
    bool is_noise;

    int random_integer(int low, int high)
    {
        return random.uniform(low, high + 1);
    }
    double random_real(double low, double high)
    {
        return random.uniform(low, high);
    }
    int random_choice(std::initializer_list<int> values)
    {
        return values.begin()[random.uniform(0, static_cast<int>(values.size()))];
    }
    int random_odd(int low, int high)
    {
        return random_integer(low / 2, high / 2) * 2 + 1;
    }
    int random_border()
    {
        return random_choice({cv::BORDER_CONSTANT, cv::BORDER_REPLICATE, cv::BORDER_REFLECT,
                              cv::BORDER_REFLECT_101});
    }
    cv::Scalar random_scalar()
    {
        return {random_real(0, 255), random_real(0, 255), random_real(0, 255), random_real(0, 255)};
    }
    cv::Mat make_noise(cv::Size size, int type, double low = 0, double high = 256)
    {
        cv::Mat noise(size, type);
        random.fill(noise, cv::RNG::UNIFORM, cv::Scalar::all(low), cv::Scalar::all(high));
        return noise;
    }
    cv::Mat make_image(cv::Size size, int type)
    {
        if (is_noise)
            return make_noise(size, type, CV_MAT_DEPTH(type) == CV_16S ? -256 : 0);
        const cv::Mat &photograph = get_test_image();
        const cv::Point origin{random_integer(0, photograph.cols - size.width),
                               random_integer(0, photograph.rows - size.height)};
        cv::Mat image(size, CV_8UC(CV_MAT_CN(type)));
        const int pairs[] = {0, 0, 1, 1, 2, 2, 1, 3};
        const cv::Mat part = photograph(cv::Rect(origin, size));
        cv::mixChannels(&part, 1, &image, 1, pairs, image.channels());
        image.convertTo(image, CV_MAT_DEPTH(type));
        return image;
    }
    cv::Mat make_like(const cv::Mat &image)
    {
        return make_image(image.size(), image.type());
    }
    /** A mask, or half of the time none. */
    cv::Mat make_mask(const cv::Mat &image)
    {
        return random_integer(0, 1) ? make_noise(image.size(), CV_8UC1, 0, 3) : cv::Mat();
    }
};

using Case = std::function<void(Trial &, cv::Mat &, cv::Mat &)>;

enum class Layout { full, submatrix, in_place };

inline cv::Mat run_trial(const Case &body, int type, int flags, int seed, Layout layout,
                         bool is_fovea)
{
    Trial trial = {cv::RNG(0x9E3779B97F4A7C15U * (seed + 1)), is_fovea,
                   !(flags & PHOTOGRAPH) && seed % 2 == 0};
    const cv::Size size =
        flags & PHOTOGRAPH ? cv::Size(320, 240)
                           : cv::Size{trial.random_integer(24, 90), trial.random_integer(24, 60)};
    cv::Mat src, dst;
    if (layout == Layout::submatrix) {
        src = trial.make_image(size + cv::Size(9, 7), type)(cv::Rect({5, 3}, size));
        dst = trial.make_image(size + cv::Size(3, 3), type)(cv::Rect({1, 2}, size));
    } else {
        src = trial.make_image(size, type);
    }
    // Some of OpenCV's functions do not work in place, so its output is a copy of the source.
    const bool is_in_place = layout == Layout::in_place && (is_fovea || (flags & FALLS_BACK));
    if (layout == Layout::in_place)
        dst = src.clone();
    cv::Mat &output = is_in_place ? src : dst;
    body(trial, src, output);
    return output;
}

inline cv::Mat convert_to_rows(const cv::Mat &mat, int row_count)
{
    cv::Mat values;
    mat.convertTo(values, CV_64F);
    return cv::Mat(row_count, static_cast<int>(values.total()) * values.channels() / row_count,
                   CV_64F, values.data)
        .clone();
}

inline void compare_unordered(const cv::Mat &actual, const cv::Mat &expected, Bound &bound)
{
    bound.total_count += std::max(actual.rows, expected.rows);
    if (actual.empty() || expected.empty())
        return;
    const cv::Mat actual_rows = convert_to_rows(actual, actual.rows),
                  expected_rows = convert_to_rows(expected, expected.rows);
    CV_Assert(actual_rows.cols == expected_rows.cols);
    for (int index = 0; index < expected.rows; index++) {
        const auto *const item = expected_rows.ptr<double>(index);
        for (int other = 0; other < actual.rows; other++) {
            if (std::equal(
                    item, item + expected_rows.cols, actual_rows.ptr<double>(other),
                    [&](double a, double b) { return std::abs(a - b) <= bound.tolerance; })) {
                bound.agreeing_count++;
                break;
            }
        }
    }
}

inline bool have_same_shape(const cv::Mat &actual, const cv::Mat &expected)
{
    return actual.empty() ? expected.empty()
                          : actual.type() == expected.type() && actual.size == expected.size;
}

inline void compare_elements(const cv::Mat &actual, const cv::Mat &expected, int flags,
                             Bound &bound)
{
    if (expected.empty())
        return;
    const bool is_relative =
        (expected.depth() == CV_32F || expected.depth() == CV_64F) && !(flags & ABSOLUTE);
    const cv::Mat actual_row = convert_to_rows(actual, 1),
                  expected_row = convert_to_rows(expected, 1);
    // Equal infinities and NaNs agree, and do not count towards the scale.
    const auto *const actual_values = actual_row.ptr<double>(), *const expected_values =
                                                                    expected_row.ptr<double>();
    double scale = is_relative ? DBL_MIN : 1;
    for (int index = 0; is_relative && index < expected_row.cols; index++)
        if (std::isfinite(expected_values[index]))
            scale = std::max(scale, std::abs(expected_values[index]));
    double &maximum = is_relative ? bound.max_relative_difference : bound.max_difference;
    for (int index = 0; index < expected_row.cols; index++) {
        const double a = actual_values[index], b = expected_values[index];
        const double difference =
            a == b || (std::isnan(a) && std::isnan(b)) ? 0 : std::abs(a - b) / scale;
        maximum = std::max(maximum, difference);
        bound.agreeing_count +=
            difference <= (is_relative ? bound.relative_tolerance : bound.tolerance);
    }
    bound.total_count += expected_row.cols;
}

/** Runs `body` on each type and layout, and asserts which library ran it. */
inline void check_case(const std::string &name, const std::vector<int> &types, int flags,
                       const Case &body)
{
    if (!(flags & FALLS_BACK) && bounds.count(name) == 0)
        return expect_true(false, name + ": docs/migrating.md has no bound");
    Bound exact;
    Bound &bound = flags & FALLS_BACK ? exact : bounds[name];
    const int trial_count = flags & FALLS_BACK ? 3 : flags & PHOTOGRAPH ? 9 : 48;
    for (int seed = 0; seed < trial_count; seed++) {
        const auto layout = static_cast<Layout>(seed % 3);
        const int type = types[seed / 3 % types.size()];
        const std::string label = name + ", seed " + std::to_string(seed) + ": ";
        const cv::Mat expected = run_trial(body, type, flags, seed, layout, false);
        fovea::clear_fallbacks();
        const std::uint64_t dispatched_count = fovea::get_dispatched_call_count();
        const cv::Mat actual = run_trial(body, type, flags, seed, layout, true);
        const std::vector<fovea::Fallback> fallbacks = fovea::get_fallbacks();
        const bool must_fall_back =
            (flags & FALLS_BACK) || ((flags & READS_OUTSIDE) && layout == Layout::submatrix);
        if (fallbacks.empty() == must_fall_back ||
            (fovea::get_dispatched_call_count() == dispatched_count) != must_fall_back)
            return expect_true(false,
                               label + (fallbacks.empty() ? "recorded no fallback"
                                                          : "fell back: " + fallbacks[0].reason));
        if (!(flags & UNORDERED) && !have_same_shape(actual, expected))
            return expect_true(false, label + "the result's size or type differs");
        // Fallbacks must be exact, and do not count towards an agreement rate.
        Bound &target = must_fall_back ? exact : bound;
        if (flags & UNORDERED)
            compare_unordered(actual, expected, target);
        else
            compare_elements(actual, expected, flags, target);
    }
    expect_true(exact.agreeing_count == exact.total_count,
                name + ": a fallback differs from OpenCV");
}

/** Fails for each documented bound that was exceeded or that no case measured. */
inline void check_bounds(bool is_verbose)
{
    for (const auto &[name, bound] : bounds) {
        const double percent = 100 * bound.agreeing_count / std::max(bound.total_count, 1.0);
        const std::string summary = cv::format(
            "%s: difference %g, relative %.2g, agreement %.3f%% of %.0f", name.c_str(),
            bound.max_difference, bound.max_relative_difference, percent, bound.total_count);
        expect_true(percent >= bound.min_agreement_percent, summary);
        if (is_verbose)
            std::printf("%s\n", summary.c_str());
    }
}
