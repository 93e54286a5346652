// Fallbacks, their record, name lookup and threads.
#pragma once

#include "features.hpp"

#include <atomic>
#include <opencv2/core/parallel/parallel_backend.hpp>
#include <thread>
#include <utility>

inline void test_fallbacks()
{
    check_case(
        "a depth", {CV_64FC1}, FALLS_BACK, CASE { CALL(GaussianBlur(src, dst, {5, 5}, 1)); });
    check_case(
        "an output depth", {CV_8UC1}, FALLS_BACK,
        CASE { CALL(Sobel(src.clone(), dst, CV_64F, 1, 0)); });
    check_case(
        "a conversion code", {CV_8UC3}, FALLS_BACK,
        CASE { CALL(cvtColor(src, dst, cv::COLOR_BGR2Lab)); });
    check_case("an anchor", {CV_8UC1}, FALLS_BACK, CASE { CALL(blur(src, dst, {3, 3}, {0, 0})); });
    check_case(
        "an even opening", {CV_8UC1}, FALLS_BACK,
        CASE { CALL(morphologyEx(src, dst, cv::MORPH_OPEN, cv::Mat::ones(2, 2, CV_8U))); });
    check_case(
        "an inexact scale", {CV_8UC1}, FALLS_BACK,
        CASE { CALL(resize(src, dst, {}, 0.3217, 0.3217)); });
    check_case(
        "area enlargement", {CV_8UC1}, FALLS_BACK,
        CASE { CALL(resize(src, dst, {148, 148}, 0, 0, cv::INTER_AREA)); });
    check_case(
        "a singular matrix", {CV_8UC1}, FALLS_BACK,
        CASE { CALL(warpAffine(src, dst, cv::Matx23d::zeros(), {9, 9})); });
    check_case(
        "colour edges", {CV_8UC3}, FALLS_BACK, CASE { CALL(Canny(src.clone(), dst, 50, 150)); });
    check_case(
        "a scalar first operand", {CV_8UC1}, FALLS_BACK,
        CASE { CALL(subtract(cv::Scalar(200), src, dst)); });
    check_case(
        "a typed output", {CV_8UC1}, FALLS_BACK, CASE {
            cv::Mat_<short> sums;
            CALL(add(src, src, sums));
            dst = sums;
        });
    check_case("an overload", {CV_8UC1}, FALLS_BACK, CASE { CALL(divide(255.0, src, dst)); });
    check_case(
        "cv::UMat", {CV_8UC1}, FALLS_BACK, CASE {
            cv::UMat flipped;
            CALL(flip(src, flipped, 1));
            flipped.copyTo(dst);
        });
    check_case(
        "a norm", {CV_32FC1}, FALLS_BACK, CASE {
            const cv::Ptr<cv::BFMatcher> matcher = CALL(BFMatcher::create());
            std::vector<cv::DMatch> matches;
            matcher->match(src, trial.make_like(src), matches);
            dst = convert_matches({matches});
        });
    check_case(
        "ORB's options", {CV_8UC1}, FALLS_BACK | PHOTOGRAPH, CASE {
            const cv::Ptr<cv::ORB> orb = CALL(ORB::create());
            orb->setWTA_K(3);
            std::vector<cv::KeyPoint> keypoints;
            cv::Mat descriptors;
            orb->detectAndCompute(src, cv::noArray(), keypoints, descriptors);
            dst = descriptors;
        });
}

inline void test_fallback_record()
{
    fovea::clear_fallbacks();
    const cv::Mat image = get_test_image()(cv::Rect(1, 1, 9, 9));
    cv::Mat output;
    fovea::blur(image, output, {3, 3});
    fovea::blur(image, output, {5, 5});
    const std::vector<fovea::Fallback> fallbacks = fovea::get_fallbacks();
    EXPECT(fallbacks.size() == 1);
    EXPECT(fallbacks.at(0).function == "blur" && fallbacks.at(0).call_count == 2);
    EXPECT(fallbacks.at(0).reason == "OpenCV reads the pixels around a submatrix");
}

inline void test_invalid_arguments_throw()
{
    const cv::Mat image(9, 9, CV_8UC1, cv::Scalar(1));
    cv::Mat output;
    const std::function<void()> calls[] = {
        [&] { fovea::resize(cv::Mat(), output, {4, 4}); },
        [&] { fovea::resize(image, output, {}); },
        [&] { fovea::GaussianBlur(image, output, {4, 4}, 0); },
        [&] { fovea::add(image, image.rowRange(0, 5), output); },
        [&] { fovea::cvtColor(image, output, cv::COLOR_BGR2GRAY); },
        [&] { fovea::extractChannel(image, output, 1); },
    };
    for (const auto &call : calls) {
        bool has_thrown = false;
        try {
            call();
        } catch (const cv::Exception &) {
            has_thrown = true;
        }
        EXPECT(has_thrown);
    }
}

inline void test_other_names_are_opencvs()
{
    static_assert(std::is_same_v<fovea::Mat, cv::Mat> &&
                  std::is_same_v<fovea::dnn::Net, cv::dnn::Net>);
    const fovea::Mat image(2, 2, CV_8UC1, fovea::Scalar(7));
    EXPECT(fovea::norm(image, fovea::NORM_L1) == 28);
    EXPECT(fovea::min(3, 4) == 3 && fovea::max<double>(3, 4.5) == 4.5);
    EXPECT(cv::sum(fovea::min(image, 5))[0] == 20 && cv::sum(fovea::max(image, image))[0] == 28);
    EXPECT(fovea::normalize(fovea::Vec2d(0, 2))[1] == 1);
}

/** Counts parallel loops, and runs them on the calling thread. */
struct CountingBackend : cv::parallel::ParallelForAPI {
    int thread_count = 1;
    int loop_count = 0;

    void parallel_for(int task_count, FN_parallel_for_body_cb_t body, void *data) override
    {
        loop_count++;
        body(0, task_count, data);
    }
    int getThreadNum() const override
    {
        return 0;
    }
    int getNumThreads() const override
    {
        return thread_count;
    }
    int setNumThreads(int count) override
    {
        return std::exchange(thread_count, count);
    }
    const char *getName() const override
    {
        return "counting";
    }
};

inline void test_threads()
{
    cv::Mat image, expected;
    cv::resize(get_test_image(), image, {1280, 720});
    cv::setNumThreads(1);
    fovea::GaussianBlur(image, expected, {5, 5}, 0);

    cv::setNumThreads(3);
    std::atomic<int> correct_count = 0;
    std::vector<std::thread> threads(4);
    for (std::thread &thread : threads)
        thread = std::thread([&] {
            cv::Mat blurred = image.clone(), lab;
            fovea::GaussianBlur(blurred, blurred, {5, 5}, 0);
            fovea::cvtColor(image.row(0), lab, cv::COLOR_BGR2Lab);
            correct_count += fovea::get_dispatched_call_count() == 1 &&
                             cv::norm(blurred, expected, cv::NORM_INF) == 0;
        });
    for (std::thread &thread : threads)
        thread.join();
    EXPECT(correct_count == 4);

    const auto backend = std::make_shared<CountingBackend>();
    cv::parallel::setParallelForBackend(backend);
    for (const int thread_count : {1, 4, 1}) {
        cv::setNumThreads(thread_count);
        backend->loop_count = 0;
        fovea::GaussianBlur(image, expected, {5, 5}, 0);
        EXPECT((backend->loop_count > 0) == (thread_count > 1));
    }
}
