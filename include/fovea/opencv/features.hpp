/** @file
 * FAST and ORB.
 */
#ifndef FOVEA_OPENCV_FEATURES_HPP
#define FOVEA_OPENCV_FEATURES_HPP

#include "color.hpp"

#include <opencv2/features2d.hpp>

namespace fovea
{

namespace adapter
{

inline Reason convert_to_gray(fv_context *fv, const Mat &src, Mat &gray)
{
    if (src.channels() > 1)
        return convert_color(fv, src, gray, COLOR_BGR2GRAY, 0);
    gray = src;
    return nullptr;
}

inline Reason detect_fast(fv_context *fv, const Mat &src, InputArray mask,
                          std::vector<KeyPoint> &keypoints, int threshold, bool suppress, int type)
{
    FOVEA_REQUIRE(type == cv::FastFeatureDetector::TYPE_9_16 && is_optional_image(mask),
                  "TYPE_9_16 and a cv::Mat mask");
    OwnedList<fv_keypoints> list;
    if (fill_lists(
            [&] { return fv_fast(fv, View(src), View(mask.getMat()), &list, threshold, suppress); },
            list) != FV_OK)
        return fv_error(fv);
    keypoints.clear();
    keypoints.reserve(list.count);
    for (const fv_keypoint &corner : list)
        keypoints.emplace_back(corner.x, corner.y, 7.0F, -1.0F, suppress ? corner.score : 0.0F);
    return nullptr;
}

} // namespace adapter

inline void FAST(InputArray image, std::vector<KeyPoint> &keypoints, int threshold,
                 bool nonmaxSuppression = true,
                 cv::FastFeatureDetector::DetectorType type = cv::FastFeatureDetector::TYPE_9_16)
{
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        return adapter::detect_fast(fv, input, noArray(), keypoints, threshold, nonmaxSuppression,
                                    type);
    };
    if (!adapter::dispatch_image("FAST", image, body))
        cv::FAST(image, keypoints, threshold, nonmaxSuppression, type);
}

class FastFeatureDetector : public cv::FastFeatureDetector
{
  public:
    explicit FastFeatureDetector(Ptr<cv::FastFeatureDetector> original)
        : fallback(std::move(original))
    {
    }

    static Ptr<FastFeatureDetector> create(int threshold = 10, bool nonmaxSuppression = true,
                                           DetectorType type = TYPE_9_16)
    {
        return makePtr<FastFeatureDetector>(
            cv::FastFeatureDetector::create(threshold, nonmaxSuppression, type));
    }

    using Feature2D::detect, Feature2D::read, Feature2D::write;

    void detect(InputArray image, std::vector<KeyPoint> &keypoints,
                InputArray mask = noArray()) override
    {
        const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
            Mat gray;
            const adapter::Reason reason = adapter::convert_to_gray(fv, input, gray);
            return reason ? reason
                          : adapter::detect_fast(fv, gray, mask, keypoints, getThreshold(),
                                                 getNonmaxSuppression(), getType());
        };
        if (!adapter::dispatch_image("FastFeatureDetector::detect", image, body))
            fallback->detect(image, keypoints, mask);
    }
    FOVEA_FORWARD_PERSISTENCE()
    FOVEA_FORWARD_PROPERTY(int, Threshold)
    FOVEA_FORWARD_PROPERTY(bool, NonmaxSuppression)
    FOVEA_FORWARD_PROPERTY(DetectorType, Type)

  private:
    Ptr<cv::FastFeatureDetector> fallback;
};

class ORB : public cv::ORB
{
  public:
    explicit ORB(Ptr<cv::ORB> original) : fallback(std::move(original))
    {
    }

    static Ptr<ORB> create(int nfeatures = 500, float scaleFactor = 1.2F, int nlevels = 8,
                           int edgeThreshold = 31, int firstLevel = 0, int WTA_K = 2,
                           ScoreType scoreType = HARRIS_SCORE, int patchSize = 31,
                           int fastThreshold = 20)
    {
        return makePtr<ORB>(cv::ORB::create(nfeatures, scaleFactor, nlevels, edgeThreshold,
                                            firstLevel, WTA_K, scoreType, patchSize,
                                            fastThreshold));
    }

    using Feature2D::read, Feature2D::write;

    void detectAndCompute(InputArray image, InputArray mask, std::vector<KeyPoint> &keypoints,
                          OutputArray descriptors, bool useProvidedKeypoints = false) override
    {
        const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
            FOVEA_REQUIRE(getFirstLevel() == 0 && getWTA_K() == 2 &&
                              getScoreType() == HARRIS_SCORE && getPatchSize() == 31,
                          "the default firstLevel, WTA_K, scoreType and patchSize");
            FOVEA_REQUIRE(adapter::is_optional_image(mask) && getMaxFeatures() > 0,
                          "a cv::Mat mask and a positive nfeatures");
            Mat gray;
            const adapter::Reason reason = adapter::convert_to_gray(fv, input, gray);
            if (reason)
                return reason;
            return useProvidedKeypoints
                       ? describe_keypoints(fv, gray, keypoints, descriptors)
                       : find_features(fv, gray, mask.getMat(), keypoints, descriptors);
        };
        if (!adapter::dispatch_image("ORB::detectAndCompute", image, body))
            fallback->detectAndCompute(image, mask, keypoints, descriptors, useProvidedKeypoints);
    }
    int descriptorSize() const override
    {
        return fallback->descriptorSize();
    }
    int descriptorType() const override
    {
        return fallback->descriptorType();
    }
    int defaultNorm() const override
    {
        return fallback->defaultNorm();
    }
    FOVEA_FORWARD_PERSISTENCE()
    FOVEA_FORWARD_PROPERTY(int, MaxFeatures)
    FOVEA_FORWARD_PROPERTY(double, ScaleFactor)
    FOVEA_FORWARD_PROPERTY(int, NLevels)
    FOVEA_FORWARD_PROPERTY(int, EdgeThreshold)
    FOVEA_FORWARD_PROPERTY(int, FirstLevel)
    FOVEA_FORWARD_PROPERTY(int, WTA_K)
    FOVEA_FORWARD_PROPERTY(ScoreType, ScoreType)
    FOVEA_FORWARD_PROPERTY(int, PatchSize)
    FOVEA_FORWARD_PROPERTY(int, FastThreshold)

  private:
    adapter::Reason find_features(fv_context *fv, const Mat &gray, const Mat &mask,
                                  std::vector<KeyPoint> &keypoints, OutputArray descriptors) const
    {
        fv_orb_options options = fv_orb_defaults();
        options.levels = getNLevels();
        options.ratio = getScaleFactor();
        options.threshold = getFastThreshold();
        options.margin = getEdgeThreshold();
        options.pattern = fv_get_rublee_orb_pattern();
        adapter::OwnedList<fv_keypoints> corners(getMaxFeatures());
        adapter::OwnedList<fv_descriptors> bits(corners.capacity);
        const std::unique_ptr<int[]> levels(new int[corners.capacity]);
        if (fv_find_orb_features(fv, adapter::View(gray), adapter::View(mask), &corners, &bits,
                                 levels.get(), options) != FV_OK)
            return fv_error(fv);
        float scales[FV_MAX_LEVELS] = {};
        for (int level = 0; level < options.levels; level++)
            scales[level] = static_cast<float>(std::pow(options.ratio, level));
        keypoints.clear();
        keypoints.reserve(corners.count);
        for (int index = 0; index < corners.count; index++) {
            const fv_keypoint &corner = corners.items[index];
            keypoints.emplace_back(corner.x, corner.y, 31 * scales[levels[index]], corner.angle,
                                   corner.score, levels[index]);
        }
        write_descriptors(descriptors, bits.items, corners.count);
        return nullptr;
    }

    /** As in OpenCV, keypoints near an edge are removed, and the rest are sorted by octave. */
    adapter::Reason describe_keypoints(fv_context *fv, const Mat &gray,
                                       std::vector<KeyPoint> &keypoints,
                                       OutputArray descriptors) const
    {
        std::vector<KeyPoint> interior = keypoints, kept;
        KeyPointsFilter::runByImageBorder(interior, gray.size(), getEdgeThreshold());
        for (int octave = 0; octave < FV_MAX_LEVELS; octave++)
            std::copy_if(interior.begin(), interior.end(), std::back_inserter(kept),
                         [=](const KeyPoint &point) { return point.octave == octave; });
        FOVEA_REQUIRE(kept.size() == interior.size(), "octaves from 0 to 15");
        adapter::OwnedList<fv_keypoints> corners(static_cast<std::int64_t>(kept.size()));
        const adapter::OwnedList<fv_descriptors> bits(corners.capacity);
        Mat level = gray;
        for (int octave = 0, first = 0; first < corners.capacity;
             octave++, first += corners.count) {
            const auto scale = static_cast<float>(std::pow(getScaleFactor(), -octave));
            if (octave > 0) {
                const Mat smaller(Size(Size2f(gray.size()) * scale), gray.type());
                if (fv_resize(fv, adapter::View(level), adapter::View(smaller), FV_BILINEAR) !=
                    FV_OK)
                    return fv_error(fv);
                level = smaller;
            }
            corners.count = 0;
            for (auto point = kept.begin() + first; point != kept.end() && point->octave == octave;
                 ++point)
                corners.items[corners.count++] = {point->pt.x * scale, point->pt.y * scale, 0,
                                                  point->angle};
            fv_descriptors part = {bits.items + first, corners.count, 0, 0};
            if (corners.count > 0 && fv_orb_describe(fv, adapter::View(level), &corners, &part,
                                                     fv_get_rublee_orb_pattern()) != FV_OK)
                return fv_error(fv);
        }
        keypoints = std::move(kept);
        write_descriptors(descriptors, bits.items, corners.capacity);
        return nullptr;
    }

    static void write_descriptors(OutputArray dst, fv_descriptor *items, int count)
    {
        if (dst.needed() && count == 0)
            dst.release();
        else if (dst.needed())
            Mat(count, kBytes, CV_8UC1, items).copyTo(dst);
    }

    Ptr<cv::ORB> fallback;
};

} // namespace fovea

#endif
