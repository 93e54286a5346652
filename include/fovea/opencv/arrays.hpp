/** @file
 * Conversions of OpenCV's arrays, scalars and borders, and the writing of outputs.
 */
#ifndef FOVEA_OPENCV_ARRAYS_HPP
#define FOVEA_OPENCV_ARRAYS_HPP

#include "dispatch.hpp"

#include <cmath>
#include <memory>
#include <opencv2/imgproc.hpp>
#include <optional>

#if CV_VERSION_MAJOR >= 5
#include <opencv2/geometry.hpp>
#endif

namespace fovea::adapter
{

/** Zero, which every operation rejects, for a depth that Fovea lacks. */
inline fv_type convert_depth(int depth)
{
    switch (depth) {
    case CV_8U: return FV_U8;
    case CV_8S: return FV_S8;
    case CV_16U: return FV_U16;
    case CV_16S: return FV_S16;
    case CV_32S: return FV_S32;
    case CV_32F: return FV_F32;
    default: return fv_type{};
    }
}

/** A view of a cv::Mat that converts to an image argument. An empty one converts to null. */
struct View {
    fv_image image;

    explicit View(const cv::Mat &mat)
        : image{mat.data,
                mat.dims == 2 ? static_cast<std::ptrdiff_t>(mat.step[0]) : 0,
                mat.cols,
                mat.rows,
                convert_depth(mat.depth()),
                mat.channels(),
                0}
    {
    }
    operator fv_image *()
    {
        return image.data ? &image : nullptr;
    }
};

inline bool is_optional_image(cv::InputArray array)
{
    return array.empty() || is_image(array);
}

/** The type with the channels of `src` and `depth`, or the depth of `src` if that is negative. */
inline int get_output_type(const cv::Mat &src, int depth)
{
    return CV_MAKETYPE(depth < 0 ? src.depth() : CV_MAT_DEPTH(depth), src.channels());
}

inline bool has_shape(const cv::Mat &mat, cv::Size size, int type)
{
    return mat.dims == 2 && mat.data && mat.size() == size && mat.type() == type;
}

/** Whether `dst` is a cv::Mat that can take this size and type. */
inline bool can_write(cv::OutputArray dst, cv::Size size, int type)
{
    return dst.isMat() && size.width > 0 && size.height > 0 && size.width <= FV_MAX_SIDE &&
           size.height <= FV_MAX_SIDE && (!dst.fixedType() || dst.type() == type) &&
           (!dst.fixedSize() || dst.size() == size);
}

/** Gives `dst` the image that `operation(fv_image *)` writes. A failure leaves `dst` unchanged,
 * since it may be an input of the fallback. */
template <class Operation>
Reason write_image(fv_context *fv, cv::OutputArray dst, cv::Size size, int type,
                   const Operation &operation)
{
    FOVEA_REQUIRE(can_write(dst, size, type),
                  "a cv::Mat output that can take the result's size and type");
    cv::Mat &output = dst.getMatRef();
    const bool is_allocated = has_shape(output, size, type);
    if (is_allocated) {
        const fv_status status = operation(View(output));
        if (status != FV_ERROR_OVERLAP)
            return get_reason(fv, status);
    }
    cv::Mat result;
    result.allocator = output.allocator;
    result.create(size, type);
    if (const Reason reason = get_reason(fv, operation(View(result))))
        return reason;
    if (is_allocated)
        result.copyTo(output);
    else
        output = result;
    return nullptr;
}

/** write_image() with the size and type of `src`. */
template <class Operation>
Reason write_like(fv_context *fv, cv::OutputArray dst, const cv::Mat &src,
                  const Operation &operation)
{
    return write_image(fv, dst, src.size(), src.type(), operation);
}

/** Rounds `value` as OpenCV does for elements of `depth`, without saturating. */
inline double round_to_depth(double value, int depth)
{
    return depth == CV_32F ? static_cast<float>(value) : std::nearbyint(value);
}

/** The value of a cv::Scalar, or of a number for every channel. */
inline std::optional<cv::Scalar> get_scalar(cv::InputArray array)
{
    if (!array.isMatx() || array.type() != CV_64FC1)
        return std::nullopt;
    const auto *values = static_cast<const double *>(array.getObj());
    if (array.total() == 1)
        return cv::Scalar::all(values[0]);
    if (array.size() == cv::Size(1, 4))
        return cv::Scalar(values[0], values[1], values[2], values[3]);
    return std::nullopt;
}

/** A continuous copy of a matrix in `depth`, or an empty one unless it has one channel. */
inline cv::Mat convert_matrix(cv::InputArray array, int depth)
{
    cv::Mat matrix;
    if (!array.empty() && array.channels() == 1 && array.dims() <= 2)
        array.getMat().convertTo(matrix, depth);
    return matrix;
}

inline std::optional<fv_border> convert_border(int border_type, const cv::Scalar &value = {},
                                               int depth = CV_8U)
{
    fv_border border = fv_border_of(FV_BORDER_CONSTANT);
    switch (border_type) {
    case cv::BORDER_CONSTANT:
        for (int channel = 0; channel < FV_MAX_CHANNELS; channel++)
            border.value[channel] = round_to_depth(value[channel], depth);
        return border;
    case cv::BORDER_REPLICATE: return fv_border_of(FV_BORDER_REPLICATE);
    case cv::BORDER_REFLECT: return fv_border_of(FV_BORDER_SYMMETRIC);
    case cv::BORDER_REFLECT_101: return fv_border_of(FV_BORDER_REFLECT);
    case cv::BORDER_WRAP: return fv_border_of(FV_BORDER_WRAP);
    default: return std::nullopt;
    }
}

inline constexpr Reason reads_outside_submatrix = "OpenCV reads the pixels around a submatrix";

/** write_image() for a filter: calls `operation(fv_image *, fv_border)`. */
template <class Operation>
Reason write_filtered(fv_context *fv, cv::OutputArray dst, const cv::Mat &src, cv::Size size,
                      int type, int border_type, const cv::Scalar &border_value,
                      const Operation &operation)
{
    if (src.isSubmatrix() && !(border_type & cv::BORDER_ISOLATED))
        return reads_outside_submatrix;
    const auto border =
        convert_border(border_type & ~cv::BORDER_ISOLATED, border_value, src.depth());
    FOVEA_REQUIRE(border, "a constant, replicated, reflected or wrapped border");
    return write_image(fv, dst, size, type,
                       [&](fv_image *output) { return operation(output, *border); });
}

/** write_filtered() with the size of `src`, an output `depth`, and a border constant of 0. */
template <class Operation>
Reason write_filtered(fv_context *fv, cv::OutputArray dst, const cv::Mat &src, int depth,
                      int border_type, const Operation &operation)
{
    return write_filtered(fv, dst, src, src.size(), get_output_type(src, depth), border_type, {},
                          operation);
}

inline bool is_centered(cv::Point anchor, cv::Size size)
{
    return (anchor.x == -1 || anchor.x == size.width / 2) &&
           (anchor.y == -1 || anchor.y == size.height / 2);
}

/** A Fovea list that owns its items, which are not initialised. */
template <class List> class OwnedList : public List
{
  public:
    using Item = std::remove_pointer_t<decltype(List::items)>;

    /** The default capacity is the largest that grow() has needed on this thread. */
    explicit OwnedList(std::int64_t item_count = default_capacity) : List{}
    {
        allocate(item_count);
    }

    /** If more items were found than fit, enlarges the list and returns true: repeat the call. */
    bool grow()
    {
        if (this->found <= this->capacity)
            return false;
        default_capacity =
            std::max(default_capacity, std::min<std::int64_t>(this->found * 2, 1 << 20));
        // A capacity above FV_MAX_ITEMS makes the repeated call fail.
        allocate(std::max(this->found, default_capacity));
        return true;
    }
    Item *begin() const
    {
        return this->items;
    }
    Item *end() const
    {
        return this->items + this->count;
    }

  private:
    void allocate(std::int64_t item_count)
    {
        this->capacity =
            static_cast<int>(std::clamp<std::int64_t>(item_count, 0, FV_MAX_ITEMS + 1));
        storage.reset(new Item[this->capacity]);
        this->items = storage.get();
    }

    static inline thread_local std::int64_t default_capacity = 4096;
    std::unique_ptr<Item[]> storage;
};

/** Repeats `operation()` until `lists` hold all of its results. */
template <class Operation, class... Lists>
fv_status fill_lists(const Operation &operation, Lists &...lists)
{
    fv_status status = operation();
    while (status == FV_OK && (static_cast<int>(lists.grow()) + ...) > 0)
        status = operation();
    return status;
}

/** Copies a vector to `dst` as a column, as OpenCV's detectors do: an empty one releases it. */
template <class Item> void write_vector(cv::OutputArray dst, const std::vector<Item> &items)
{
    if (!dst.needed())
        return;
    if (items.empty())
        dst.release();
    else
        cv::Mat(items).reshape(0, {static_cast<int>(items.size()), 1}).copyTo(dst);
}

/** Whether `array` is a continuous list of cv::Point2f in main memory, with at least one. */
inline bool is_point_list(cv::InputArray array)
{
    return (array.isMat() || array.isVector()) && !array.empty() &&
           array.getMat().checkVector(2, CV_32F, true) > 0;
}

inline OwnedList<fv_keypoints> convert_points(const cv::Mat &points)
{
    OwnedList<fv_keypoints> list(points.checkVector(2, CV_32F, true));
    list.count = list.capacity;
    const auto *point = points.ptr<cv::Point2f>();
    for (fv_keypoint &keypoint : list) {
        keypoint = {point->x, point->y, 0, 0};
        point++;
    }
    return list;
}

} // namespace fovea::adapter

#endif
