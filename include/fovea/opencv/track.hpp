/** @file
 * Pyramidal Lucas–Kanade tracking.
 */
#ifndef FOVEA_OPENCV_TRACK_HPP
#define FOVEA_OPENCV_TRACK_HPP

#include "arrays.hpp"

#include <opencv2/video/tracking.hpp>

namespace fovea
{

namespace adapter
{

/** A view of the images in a pyramid from cv::buildOpticalFlowPyramid, without its derivatives. */
inline fv_pyramid wrap_pyramid(const std::vector<Mat> &levels)
{
    fv_pyramid pyramid = {};
    for (const Mat &level : levels)
        if (level.depth() != CV_16S && pyramid.count < FV_MAX_LEVELS)
            pyramid.levels[pyramid.count++] = View(level).image;
    return pyramid;
}

inline void write_tracks(const fv_tracks &tracks, const Mat &points, InputOutputArray next_points,
                         OutputArray status, OutputArray errors)
{
    if (!is_point_list(next_points) ||
        next_points.getMat().checkVector(2, CV_32F, true) != tracks.count)
        next_points.create(points.size(), points.type(), -1, true);
    status.create(tracks.count, 1, CV_8U, -1, true);
    if (errors.needed())
        errors.create(tracks.count, 1, CV_32F, -1, true);
    Mat positions = next_points.getMat(), flags = status.getMat(), differences = errors.getMat();
    CV_Assert(positions.isContinuous() && flags.isContinuous() &&
              (!errors.needed() || differences.isContinuous()));
    for (int index = 0; index < tracks.count; index++) {
        const fv_track &track = tracks.items[index];
        positions.ptr<Point2f>()[index] = {track.x, track.y};
        flags.data[index] = track.status == FV_TRACK_FOUND;
        if (differences.data)
            differences.ptr<float>()[index] = track.error;
    }
}

/** Allocates a padded level, has `operation(fv_image *)` write its interior, and fills the margin.
 */
template <class Operation>
fv_status write_padded(fv_context *fv, Mat &level, Size size, int type, Size margin,
                       fv_border border, const Operation &operation)
{
    Mat padded = level;
    if (!padded.empty())
        padded.adjustROI(margin.height, margin.height, margin.width, margin.width);
    padded.create(size + margin * 2, type);
    level = padded(Rect(Point(margin), size));
    const fv_padding padding = {margin.height, margin.height, margin.width, margin.width};
    const fv_status status = operation(View(level));
    return status != FV_OK ? status : fv_pad(fv, View(level), View(padded), padding, border);
}

/** Writes Scharr's two gradients as two channels. A pipeline keeps the separate ones in the cache.
 */
inline fv_status write_gradients(fv_context *fv, const Mat &src, fv_image *dst)
{
    const std::unique_ptr<fv_pipeline, void (*)(fv_pipeline *)> pipeline(fv_pipeline_create(fv),
                                                                         fv_pipeline_destroy);
    fv_context *const recorder = fv_pipeline_recorder(pipeline.get());
    fv_image planes[2] = {};
    fv_scharr(recorder, View(src), &planes[0], &planes[1], fv_border_of(FV_BORDER_REFLECT));
    fv_merge_channels(recorder, planes, 2, dst);
    const fv_status status = fv_pipeline_finish(pipeline.get());
    return status != FV_OK ? status : fv_pipeline_run(pipeline.get());
}

} // namespace adapter

inline int buildOpticalFlowPyramid(InputArray img, OutputArrayOfArrays pyramid, Size winSize,
                                   int maxLevel, bool withDerivatives = true,
                                   int pyrBorder = BORDER_REFLECT_101,
                                   int derivBorder = BORDER_CONSTANT,
                                   bool tryReuseInputImage = true)
{
    int last_level = 0;
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        if (input.isSubmatrix())
            return adapter::reads_outside_submatrix;
        const auto border = adapter::convert_border(pyrBorder),
                   gradient_border = adapter::convert_border(derivBorder);
        FOVEA_REQUIRE(input.type() == CV_8UC1 && pyramid.isMatVector() && border && gradient_border,
                      "CV_8UC1, a std::vector<cv::Mat>, and borders that are not transparent");
        FOVEA_REQUIRE(std::min(winSize.width, winSize.height) > 2 && maxLevel >= 0,
                      "a valid winSize and maxLevel");
        const int step = withDerivatives ? 2 : 1;
        std::vector<Size> sizes = {input.size()};
        for (; last_level < maxLevel; last_level++) {
            const Size half((sizes.back().width + 1) / 2, (sizes.back().height + 1) / 2);
            if (half.width <= winSize.width || half.height <= winSize.height)
                break;
            sizes.push_back(half);
        }
        pyramid.create(1, (last_level + 1) * step, 0, -1, true);
        fv_status status = FV_OK;
        for (int index = 0; index <= last_level && status == FV_OK; index++) {
            Mat &level = pyramid.getMatRef(index * step);
            status = adapter::write_padded(
                fv, level, sizes[index], CV_8UC1, winSize, *border, [&](fv_image *output) {
                    return index == 0
                               ? fv_copy(fv, adapter::View(input), output)
                               : fv_pyramid_down(
                                     fv, adapter::View(pyramid.getMatRef((index - 1) * step)),
                                     output, fv_border_of(FV_BORDER_REFLECT));
                });
            if (status == FV_OK && withDerivatives)
                status = adapter::write_padded(
                    fv, pyramid.getMatRef(index * step + 1), sizes[index], CV_16SC2, winSize,
                    *gradient_border,
                    [&](fv_image *output) { return adapter::write_gradients(fv, level, output); });
        }
        return adapter::get_reason(fv, status);
    };
    return adapter::dispatch_image("buildOpticalFlowPyramid", img, body)
               ? last_level
               : cv::buildOpticalFlowPyramid(img, pyramid, winSize, maxLevel, withDerivatives,
                                             pyrBorder, derivBorder, tryReuseInputImage);
}

inline void calcOpticalFlowPyrLK(
    InputArray prevImg, InputArray nextImg, InputArray prevPts, InputOutputArray nextPts,
    OutputArray status, OutputArray err, Size winSize = Size(21, 21), int maxLevel = 3,
    TermCriteria criteria = TermCriteria(TermCriteria::COUNT + TermCriteria::EPS, 30, 0.01),
    int flags = 0, double minEigThreshold = 1e-4)
{
    std::vector<Mat> previous_levels, next_levels;
    const bool has_pyramids = prevImg.isMatVector() && nextImg.isMatVector() && !prevImg.empty();
    if (has_pyramids) {
        prevImg.getMatVector(previous_levels);
        nextImg.getMatVector(next_levels);
    }
    const auto body = [&](fv_context *fv, const Mat &input) -> adapter::Reason {
        FOVEA_REQUIRE(has_pyramids || adapter::is_image(nextImg), "two images or two pyramids");
        FOVEA_REQUIRE(winSize.width == winSize.height && (flags & ~OPTFLOW_USE_INITIAL_FLOW) == 0,
                      "a square winSize, and no flag but OPTFLOW_USE_INITIAL_FLOW");
        FOVEA_REQUIRE(adapter::is_point_list(prevPts), "a non-empty list of cv::Point2f");
        const Mat points = prevPts.getMat();
        const auto list = adapter::convert_points(points);
        adapter::OwnedList<fv_tracks> tracks(list.count);
        fv_track_options options = fv_track_defaults();
        options.window = winSize.width;
        options.levels = std::min(maxLevel, FV_MAX_LEVELS - 1) + 1;
        options.min_eigenvalue = minEigThreshold;
        options.use_guesses = flags != 0;
        if (criteria.type & TermCriteria::COUNT)
            options.iterations = std::min(criteria.maxCount, 100);
        if (criteria.type & TermCriteria::EPS)
            options.epsilon = std::clamp(criteria.epsilon, 0.0, 10.0);
        if (options.use_guesses) {
            FOVEA_REQUIRE(adapter::is_point_list(nextPts) &&
                              nextPts.getMat().checkVector(2, CV_32F, true) == list.count,
                          "a guess for each point");
            const auto *const guesses = nextPts.getMat().ptr<Point2f>();
            std::transform(guesses, guesses + list.count, tracks.items, [](const Point2f &guess) {
                return fv_track{guess.x, guess.y, 0, FV_TRACK_FOUND};
            });
        }
        fv_status result;
        if (has_pyramids) {
            const fv_pyramid previous = adapter::wrap_pyramid(previous_levels),
                             next = adapter::wrap_pyramid(next_levels);
            options.levels = std::min({options.levels, previous.count, next.count});
            result = fv_track_pyramids(fv, &previous, &next, &list, &tracks, options);
        } else {
            result = fv_track_points(fv, adapter::View(input), adapter::View(nextImg.getMat()),
                                     &list, &tracks, options);
        }
        if (result == FV_OK)
            adapter::write_tracks(tracks, points, nextPts, status, err);
        return adapter::get_reason(fv, result);
    };
    if (!adapter::dispatch_image("calcOpticalFlowPyrLK",
                                 has_pyramids ? _InputArray(previous_levels[0]) : prevImg, body))
        cv::calcOpticalFlowPyrLK(prevImg, nextImg, prevPts, nextPts, status, err, winSize, maxLevel,
                                 criteria, flags, minEigThreshold);
}

} // namespace fovea

#endif
