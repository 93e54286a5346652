/** @file
 * Brute-force matching of 256-bit descriptors.
 */
#ifndef FOVEA_OPENCV_MATCH_HPP
#define FOVEA_OPENCV_MATCH_HPP

#include "arrays.hpp"

#include <opencv2/features2d.hpp>

namespace fovea
{

class BFMatcher : public cv::BFMatcher
{
  public:
    BFMatcher(int norm_type = NORM_L2, bool cross_check = false)
        : cv::BFMatcher(norm_type, cross_check)
    {
    }

    static Ptr<BFMatcher> create(int norm_type = NORM_L2, bool cross_check = false)
    {
        return makePtr<BFMatcher>(norm_type, cross_check);
    }

    Ptr<DescriptorMatcher> clone(bool emptyTrainData = false) const override
    {
        const Ptr<BFMatcher> matcher = create(normType, crossCheck);
        if (!emptyTrainData)
            for (const Mat &descriptors : trainDescCollection)
                matcher->trainDescCollection.push_back(descriptors.clone());
        return matcher;
    }

  protected:
    void knnMatchImpl(InputArray queryDescriptors, std::vector<std::vector<DMatch>> &matches, int k,
                      InputArrayOfArrays masks = noArray(), bool compactResult = false) override
    {
        const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
            FOVEA_REQUIRE(normType == NORM_HAMMING && trainDescCollection.size() == 1 &&
                              utrainDescCollection.empty(),
                          "NORM_HAMMING and one cv::Mat of train descriptors");
            FOVEA_REQUIRE(is_descriptor_list(input) && is_descriptor_list(trainDescCollection[0]),
                          "continuous, aligned descriptors of 32 bytes");
            std::vector<Mat> mask_list;
            masks.getMatVector(mask_list);
            const Mat mask = mask_list.empty() ? Mat() : mask_list[0];
            FOVEA_REQUIRE(k <= FV_MAX_NEIGHBORS && (!crossCheck || (k == 1 && mask.empty())),
                          "a k of at most 64, or of 1 and no mask with crossCheck");
            const fv_descriptors queries = wrap_descriptors(input),
                                 candidates = wrap_descriptors(trainDescCollection[0]);
            adapter::OwnedList<fv_matches> list(std::int64_t{input.rows} * k);
            const fv_status status =
                k == 1 && mask.empty()
                    ? fv_match_hamming(fv, &queries, &candidates, &list, {0, crossCheck, 0})
                    : fv_match_nearest(fv, &queries, &candidates, adapter::View(mask), &list,
                                       {k, 0, 0});
            if (status != FV_OK)
                return fv_error(fv);
            // OpenCV appends to `matches`.
            const fv_match *match = list.begin();
            for (int query = 0; query < input.rows; query++) {
                std::vector<DMatch> neighbors;
                neighbors.reserve(k);
                for (; match != list.end() && match->query == query; match++)
                    neighbors.emplace_back(query, match->candidate, 0,
                                           static_cast<float>(match->distance));
                if (!neighbors.empty() || !compactResult)
                    matches.push_back(std::move(neighbors));
            }
            return nullptr;
        };
        if (!adapter::dispatch_image("BFMatcher::knnMatch", queryDescriptors, body))
            cv::BFMatcher::knnMatchImpl(queryDescriptors, matches, k, masks, compactResult);
    }

  private:
    static bool is_descriptor_list(const Mat &mat)
    {
        return adapter::is_image(mat) && mat.type() == CV_8UC1 &&
               mat.cols == sizeof(fv_descriptor) && mat.isContinuous() &&
               reinterpret_cast<std::uintptr_t>(mat.data) % alignof(fv_descriptor) == 0;
    }

    static fv_descriptors wrap_descriptors(const Mat &mat)
    {
        return {reinterpret_cast<fv_descriptor *>(mat.data), mat.rows, mat.rows, mat.rows};
    }
};

} // namespace fovea

#endif
