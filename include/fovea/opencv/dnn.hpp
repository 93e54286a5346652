/** @file
 * A network's input from an image, and suppression of the boxes in its output.
 */
#ifndef FOVEA_OPENCV_DNN_HPP
#define FOVEA_OPENCV_DNN_HPP

#include "arrays.hpp"

#include <opencv2/dnn.hpp>

namespace fovea::adapter
{

template <class Box>
bool dispatch_suppression(const std::vector<Box> &boxes, const std::vector<float> &scores,
                          float threshold, float overlap, std::vector<int> &indices, float eta,
                          int top_k)
{
    return dispatch_call("dnn::NMSBoxes", [&](fv_context *fv) -> Reason {
        FOVEA_REQUIRE(boxes.size() == scores.size() && threshold >= 0 && eta == 1,
                      "a score for each box, a threshold from 0, and an eta of 1");
        std::vector<fv_object_box> items;
        for (std::size_t index = 0; index < boxes.size(); index++) {
            if (!(scores[index] > threshold))
                continue;
            const Rect2d box = boxes[index];
            // To OpenCV, two empty boxes overlap entirely.
            FOVEA_REQUIRE(!box.empty(), "boxes that are not empty");
            const Point2f low = box.tl(), high = box.br();
            items.push_back(
                {low.x, low.y, high.x, high.y, scores[index], 0, static_cast<int>(index)});
        }
        if (top_k > 0 && items.size() > static_cast<std::size_t>(top_k)) {
            std::partial_sort(items.begin(), items.begin() + top_k, items.end(),
                              [](const auto &a, const auto &b) {
                                  return std::pair(-a.score, a.candidate) <
                                         std::pair(-b.score, b.candidate);
                              });
            items.resize(top_k);
        }
        const int count = static_cast<int>(items.size());
        fv_boxes list = {items.data(), count, count, count};
        if (fv_suppress_boxes(fv, &list, overlap, false) != FV_OK)
            return fv_error(fv);
        indices.resize(list.count);
        std::transform(list.items, list.items + list.count, indices.begin(),
                       [](const fv_object_box &box) { return box.candidate; });
        return nullptr;
    });
}

} // namespace fovea::adapter

namespace fovea::dnn
{

using namespace cv::dnn;

inline void blobFromImage(InputArray image, OutputArray blob, double scalefactor = 1.0,
                          const Size &size = Size(), const Scalar &mean = Scalar(),
                          bool swapRB = false, bool crop = false, int ddepth = CV_32F)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(input.type() == CV_8UC1 || input.type() == CV_8UC3, "CV_8UC1 or CV_8UC3");
        FOVEA_REQUIRE(!crop && ddepth == CV_32F && blob.isMat() && scalefactor > 0,
                      "a CV_32F cv::Mat output, a positive scalefactor and no crop");
        const bool is_gray = input.channels() == 1;
        FOVEA_REQUIRE(!is_gray || !swapRB, "three channels for swapRB");
        fv_network_input options = fv_network_input_defaults();
        options.format = is_gray ? FV_GRAY : swapRB ? FV_RGB : FV_BGR;
        std::copy_n(mean.val, 3, options.mean);
        std::fill_n(options.std, 3, 1 / scalefactor);
        const Size output_size = size == Size() ? input.size() : size;
        const int shape[] = {1, input.channels(), output_size.height, output_size.width};
        Mat output = blob.getMat();
        output.create(4, shape, CV_32F);
        FOVEA_REQUIRE(output.isContinuous(), "a continuous output");
        const fv_frame frame = fv_image_frame(adapter::View(input), is_gray ? FV_GRAY : FV_BGR);
        fv_tensor tensor = fv_wrap_tensor(output.data, FV_F32, 4, shape);
        if (fv_frame_to_tensor(fv, &frame, &tensor, nullptr, options) != FV_OK)
            return fv_error(fv);
        blob.getMatRef() = output;
        return nullptr;
    };
    if (!adapter::dispatch_image("dnn::blobFromImage", image, body))
        cv::dnn::blobFromImage(image, blob, scalefactor, size, mean, swapRB, crop, ddepth);
}

inline Mat blobFromImage(InputArray image, double scalefactor = 1.0, const Size &size = Size(),
                         const Scalar &mean = Scalar(), bool swapRB = false, bool crop = false,
                         int ddepth = CV_32F)
{
    Mat blob;
    fovea::dnn::blobFromImage(image, blob, scalefactor, size, mean, swapRB, crop, ddepth);
    return blob;
}

inline void NMSBoxes(const std::vector<Rect> &bboxes, const std::vector<float> &scores,
                     float score_threshold, float nms_threshold, std::vector<int> &indices,
                     float eta = 1, int top_k = 0)
{
    if (!adapter::dispatch_suppression(bboxes, scores, score_threshold, nms_threshold, indices, eta,
                                       top_k))
        cv::dnn::NMSBoxes(bboxes, scores, score_threshold, nms_threshold, indices, eta, top_k);
}

inline void NMSBoxes(const std::vector<Rect2d> &bboxes, const std::vector<float> &scores,
                     float score_threshold, float nms_threshold, std::vector<int> &indices,
                     float eta = 1, int top_k = 0)
{
    if (!adapter::dispatch_suppression(bboxes, scores, score_threshold, nms_threshold, indices, eta,
                                       top_k))
        cv::dnn::NMSBoxes(bboxes, scores, score_threshold, nms_threshold, indices, eta, top_k);
}

inline void NMSBoxes(const std::vector<RotatedRect> &bboxes, const std::vector<float> &scores,
                     float score_threshold, float nms_threshold, std::vector<int> &indices,
                     float eta = 1, int top_k = 0)
{
    adapter::record_overload("dnn::NMSBoxes");
    cv::dnn::NMSBoxes(bboxes, scores, score_threshold, nms_threshold, indices, eta, top_k);
}

} // namespace fovea::dnn

#endif
