// A detector's post-processing with OpenCV.
#ifndef FOVEA_BENCH_OPENCV_DETECTOR_H
#define FOVEA_BENCH_OPENCV_DETECTOR_H

#include <opencv2/dnn.hpp>

#include "opencv.h"

struct detections {
    std::vector<cv::Rect2d> boxes;
    std::vector<float> scores;
    std::vector<int> classes, candidates, kept;
    cv::Mat best;
};

// A running maximum over the rows needs no transposition, and only the survivors need a class.
inline void decode_detections(const cv::Mat &src, int class_count, detections &result)
{
    result.boxes.clear();
    result.scores.clear();
    result.classes.clear();
    result.candidates.clear();
    src.row(4).copyTo(result.best);
    for (int row = 5; row < 4 + class_count; row++)
        cv::max(result.best, src.row(row), result.best);
    for (int i = 0; i < src.cols; i++) {
        float score = result.best.at<float>(i);
        if (score <= 0.25f)
            continue;
        int row = 4;
        while (src.at<float>(row, i) != score)
            row++;
        double width = src.at<float>(2, i), height = src.at<float>(3, i);
        result.boxes.emplace_back(src.at<float>(0, i) - width / 2, src.at<float>(1, i) - height / 2,
                                  width, height);
        result.scores.push_back(score);
        result.classes.push_back(row - 4);
        result.candidates.push_back(i);
    }
    cv::dnn::NMSBoxes(result.boxes, result.scores, 0.25f, 0.45f, result.kept);
}

// At a scale of 0.6, the text is about as large as Fovea's.
inline void draw_labelled_box(cv::Mat &dst, cv::Rect box, const char *name, float score)
{
    const cv::Scalar color(255, 110, 100);
    std::string label = cv::format("%s %d%%", name, cvRound(score * 100));
    int baseline = 0;
    cv::Size size = cv::getTextSize(label, cv::FONT_HERSHEY_SIMPLEX, 0.6, 1, &baseline);
    cv::rectangle(dst, box, color, 2);
    cv::rectangle(dst, box.tl(), box.tl() + cv::Point(size.width, -size.height - baseline), color,
                  cv::FILLED);
    cv::putText(dst, label, box.tl() - cv::Point(0, baseline), cv::FONT_HERSHEY_SIMPLEX, 0.6,
                {0, 0, 0});
}

#endif
