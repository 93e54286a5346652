// Common operations in every type and channel count that Fovea shares with OpenCV, on both.
#include <deque>
#include <string>
#include <vector>

#include "opencv.h"

namespace
{

// The images of one call, as each library sees them.
struct Call {
    fv_context *fv;
    fv_image a, b, mask, map_x, map_y, dst;
    cv::Mat a_mat, b_mat, mask_mat, map_x_mat, map_y_mat, dst_mat;
    double means[4], stddevs[4];
    fv_extreme minimum, maximum;
    uint32_t counts[256];
};

struct Operation {
    const char *name;
    unsigned types;
    fv_status (*run_fovea)(Call &call);
    void (*run_peer)(Call &call);
    double tolerance = 0; // in LSB of U8
    double scale = 1;     // of the output's sides; 0 transposes
    int dst_type = 0;     // 0 for the input's
    int channels = 4;     // the maximum
    int dst_channels = 0;
};

constexpr unsigned U8 = 1 << FV_U8, U16 = 1 << FV_U16, S16 = 1 << FV_S16, F32 = 1 << FV_F32;
constexpr unsigned SAMPLED = U8 | U16 | F32, ALL = SAMPLED | S16;
constexpr int REPLICATE = cv::BORDER_REPLICATE, WARP = cv::INTER_LINEAR | cv::WARP_INVERSE_MAP;
const fv_border replicate = BENCH_REPLICATE, black = fv_border_constant(0);
const double low[] = {50, 50, 50, 50}, high[] = {200, 200, 200, 200};

cv::Mat make_element(int shape, int size)
{
    return cv::getStructuringElement(shape, {size, size});
}

#define FOVEA(function, ...) [](Call &call) { return function(call.fv, &call.a, __VA_ARGS__); }
#define PEER(...) [](Call &call) { __VA_ARGS__; }
#define BINARY(function) FOVEA(function, fv_operand_image(&call.b), &call.dst)
#define GAUSSIAN(size, sigma)                                                                      \
    SAMPLED, FOVEA(fv_gaussian, &call.dst, size, sigma, replicate),                                \
        PEER(cv::GaussianBlur(call.a_mat, call.dst_mat, {size, size}, sigma, sigma, REPLICATE)), 2
#define BOX(size)                                                                                  \
    SAMPLED, FOVEA(fv_box, &call.dst, size, size, replicate),                                      \
        PEER(cv::blur(call.a_mat, call.dst_mat, {size, size}, {-1, -1}, REPLICATE)), 1
#define DILATE(fovea_value, peer_value, size)                                                      \
    U8 | U16, FOVEA(fv_dilate, &call.dst, fv_shape_of(fovea_value, size), replicate),              \
        PEER(cv::dilate(call.a_mat, call.dst_mat, make_element(peer_value, size)))
#define MEDIAN(size)                                                                               \
    FOVEA(fv_median, &call.dst, size, replicate),                                                  \
        PEER(cv::medianBlur(call.a_mat, call.dst_mat, size))
#define SOBEL(size)                                                                                \
    U8, FOVEA(fv_sobel, &call.dst, nullptr, size, replicate),                                      \
        PEER(cv::Sobel(call.a_mat, call.dst_mat, CV_16S, 1, 0, size, 1, 0, REPLICATE)), 0, 1,      \
        FV_S16
#define LAPLACIAN(size)                                                                            \
    U8, FOVEA(fv_laplacian, &call.dst, size, replicate),                                           \
        PEER(cv::Laplacian(call.a_mat, call.dst_mat, CV_16S, size, 1, 0, REPLICATE)), 0, 1, FV_S16
#define RESIZE(fovea_value, peer_value)                                                            \
    SAMPLED, FOVEA(fv_resize, &call.dst, fovea_value),                                             \
        PEER(cv::resize(call.a_mat, call.dst_mat, call.dst_mat.size(), 0, 0, peer_value))
#define CONVERT(depth)                                                                             \
    FOVEA(fv_convert, &call.dst, 0.003, 1),                                                        \
        PEER(call.a_mat.convertTo(call.dst_mat, call.dst_mat.type(), 0.003, 1)), 1, 1, depth

const Operation operations[] = {
    {"add", ALL, BINARY(fv_add), PEER(cv::add(call.a_mat, call.b_mat, call.dst_mat))},
    {"add_constant", ALL, FOVEA(fv_add, fv_operand_constant(9), &call.dst),
     PEER(cv::add(call.a_mat, cv::Scalar::all(9), call.dst_mat))},
    {"absdiff", ALL, BINARY(fv_absdiff), PEER(cv::absdiff(call.a_mat, call.b_mat, call.dst_mat))},
    {"maximum", ALL, BINARY(fv_maximum), PEER(cv::max(call.a_mat, call.b_mat, call.dst_mat))},
    {"and", U8 | U16, BINARY(fv_and), PEER(cv::bitwise_and(call.a_mat, call.b_mat, call.dst_mat))},
    {"multiply", ALL, FOVEA(fv_multiply, fv_operand_image(&call.b), &call.dst, 1),
     PEER(cv::multiply(call.a_mat, call.b_mat, call.dst_mat))},
    {"multiply_scaled", ALL, FOVEA(fv_multiply, fv_operand_image(&call.b), &call.dst, 1e-3),
     PEER(cv::multiply(call.a_mat, call.b_mat, call.dst_mat, 1e-3)), 1},
    {"compare", ALL, FOVEA(fv_compare, fv_operand_image(&call.b), &call.dst, FV_GREATER),
     PEER(cv::compare(call.a_mat, call.b_mat, call.dst_mat, cv::CMP_GT)), 0, 1, FV_U8},
    {"blend", ALL, FOVEA(fv_blend, fv_operand_image(&call.b), &call.dst, 0.3),
     PEER(cv::addWeighted(call.a_mat, 0.7, call.b_mat, 0.3, 0, call.dst_mat)), 1},
    {"copy_masked", ALL,
     [](Call &call) {
         return fv_copy_masked(call.fv, fv_operand_image(&call.a), &call.mask, &call.dst);
     },
     PEER(call.a_mat.copyTo(call.dst_mat, call.mask_mat))},
    {"threshold", ALL, FOVEA(fv_threshold, &call.dst, 99, 0, FV_TO_ZERO),
     PEER(cv::threshold(call.a_mat, call.dst_mat, 99, 0, cv::THRESH_TOZERO))},
    {"range", ALL, FOVEA(fv_threshold_range, &call.dst, low, high),
     PEER(cv::inRange(call.a_mat, cv::Scalar::all(50), cv::Scalar::all(200), call.dst_mat)), 0, 1,
     FV_U8, 4, 1},
    {"convert_to_u8", ALL, CONVERT(FV_U8)},
    {"convert_to_s16", ALL, CONVERT(FV_S16)},
    {"convert_to_f32", ALL, CONVERT(FV_F32)},
    {"extract", ALL, FOVEA(fv_extract_channel, &call.dst, 0),
     PEER(cv::extractChannel(call.a_mat, call.dst_mat, 0)), 0, 1, 0, 4, 1},
    {"gaussian_3", GAUSSIAN(3, 0)},
    {"gaussian_5", GAUSSIAN(5, 0)},
    {"gaussian_sigma_3", GAUSSIAN(3, 0.9)},
    {"gaussian_sigma_5", GAUSSIAN(5, 1.2)},
    {"gaussian_7", GAUSSIAN(7, 1.4)},
    {"gaussian_9", GAUSSIAN(9, 1.5)},
    {"gaussian_31", GAUSSIAN(31, 5)},
    {"box_3", BOX(3)},
    {"box_7", BOX(7)},
    {"box_31", BOX(31)},
    {"dilate_3", DILATE(FV_RECTANGLE, cv::MORPH_RECT, 3)},
    {"dilate_9", DILATE(FV_RECTANGLE, cv::MORPH_RECT, 9)},
    {"dilate_cross", DILATE(FV_CROSS, cv::MORPH_CROSS, 3)},
    {"dilate_disc", DILATE(FV_DISC, cv::MORPH_ELLIPSE, 7)},
    {"median_3", U8 | U16, MEDIAN(3)},
    {"median_5", U8 | U16, MEDIAN(5)},
    {"median_7", U8, MEDIAN(7), 0, 1, 0, 1},
    {"median_9", U8, MEDIAN(9), 0, 1, 0, 1},
    {"median_15", U8, MEDIAN(15), 0, 1, 0, 1},
    {"sobel_3", SOBEL(3)},
    {"sobel_5", SOBEL(5)},
    {"laplacian_1", LAPLACIAN(1)},
    {"laplacian_5", LAPLACIAN(5)},
    {"nearest_down", RESIZE(FV_NEAREST, cv::INTER_NEAREST), 255, 0.3},
    {"nearest_up", RESIZE(FV_NEAREST, cv::INTER_NEAREST), 255, 1.3},
    {"bilinear_down", RESIZE(FV_BILINEAR, cv::INTER_LINEAR), 2, 0.3},
    {"bilinear_half", RESIZE(FV_BILINEAR, cv::INTER_LINEAR), 2, 0.5},
    {"bilinear_up", RESIZE(FV_BILINEAR, cv::INTER_LINEAR), 2, 1.3},
    {"area_down", RESIZE(FV_AREA, cv::INTER_AREA), 2, 0.3},
    {"area_quarter", RESIZE(FV_AREA, cv::INTER_AREA), 2, 0.25},
    {"pyramid_down", U8, FOVEA(fv_pyramid_down, &call.dst, replicate),
     PEER(cv::pyrDown(call.a_mat, call.dst_mat, call.dst_mat.size(), REPLICATE)), 0, 0.5},
    {"remap", SAMPLED, FOVEA(fv_remap, &call.dst, &call.map_x, &call.map_y, FV_BILINEAR, black),
     PEER(cv::remap(call.a_mat, call.dst_mat, call.map_x_mat, call.map_y_mat, cv::INTER_LINEAR)),
     9},
    {"remap_nearest", SAMPLED,
     FOVEA(fv_remap, &call.dst, &call.map_x, &call.map_y, FV_NEAREST, black),
     PEER(cv::remap(call.a_mat, call.dst_mat, call.map_x_mat, call.map_y_mat, cv::INTER_NEAREST))},
    {"warp", SAMPLED, FOVEA(fv_warp_affine, &call.dst, bench_affine, FV_BILINEAR, black),
     PEER(cv::warpAffine(call.a_mat, call.dst_mat, cv::Matx23d(bench_affine), call.dst_mat.size(),
                         WARP)),
     9},
    {"mirror", SAMPLED, FOVEA(fv_flip, &call.dst, FV_FLIP_HORIZONTAL),
     PEER(cv::flip(call.a_mat, call.dst_mat, 1))},
    {"transpose", SAMPLED, FOVEA(fv_transpose, &call.dst),
     PEER(cv::transpose(call.a_mat, call.dst_mat)), 0, 0},
    {"sum", ALL, FOVEA(fv_sum, nullptr, call.means), PEER(call.means[0] = cv::sum(call.a_mat)[0])},
    {"mean_stddev", ALL, FOVEA(fv_mean_stddev, &call.mask, call.means, call.stddevs),
     PEER(cv::Scalar mean; cv::Scalar stddev;
          cv::meanStdDev(call.a_mat, mean, stddev, call.mask_mat))},
    {"nonzero", ALL, FOVEA(fv_count_nonzero, call.counts),
     PEER(call.counts[0] = cv::countNonZero(call.a_mat)), 0, 1, 0, 1},
    {"min_max", ALL, FOVEA(fv_min_max, nullptr, &call.minimum, &call.maximum),
     PEER(cv::Point positions[2];
          cv::minMaxLoc(call.a_mat, call.means, call.means + 1, positions, positions + 1)),
     0, 1, 0, 1},
    {"histogram", SAMPLED, FOVEA(fv_histogram, nullptr, call.counts, fv_bins{100, 0, 256}),
     PEER(cv::Mat counts; cv::calcHist(std::vector<cv::Mat>{call.a_mat}, {0}, cv::noArray(), counts,
                                       {100}, {0, 256})),
     0, 1, 0, 1},
};

struct Combination {
    const Operation *operation;
    fv_type type;
    int channels;
    bool is_peer;
};

std::deque<Combination> &get_combinations()
{
    static std::deque<Combination> list;
    return list;
}

void run_combination(bench *b, int index)
{
    const Combination &combination = get_combinations()[static_cast<size_t>(index)];
    const Operation &operation = *combination.operation;
    fv_image image = bench_get_image(b, combination.channels);
    Call call{};
    call.fv = b->fv;
    call.a = bench_create_image(b, b->width, b->height, combination.type, combination.channels);
    call.b = bench_create_image(b, b->width, b->height, combination.type, combination.channels);
    call.mask = bench_get_binary(b), call.map_x = bench_get_map_x(b),
    call.map_y = bench_get_map_y(b);
    bench_check(b, fv_convert(b->fv, &image, &call.a, 1, 0));
    bench_check(b, fv_rotate(b->fv, &call.a, &call.b, 180));
    call.dst = bench_create_output_sized(
        b, operation.scale ? cvCeil(b->width * operation.scale) : b->height,
        operation.scale ? cvCeil(b->height * operation.scale) : b->width,
        operation.dst_type ? fv_type(operation.dst_type) : combination.type,
        operation.dst_channels ? operation.dst_channels : combination.channels);
    call.a_mat = wrap_mat(call.a), call.b_mat = wrap_mat(call.b),
    call.mask_mat = wrap_mat(call.mask), call.dst_mat = wrap_mat(call.dst);
    call.map_x_mat = wrap_mat(call.map_x), call.map_y_mat = wrap_mat(call.map_y);
    while (bench_next_iteration(b)) {
        if (combination.is_peer)
            operation.run_peer(call);
        else
            bench_check(b, operation.run_fovea(call));
    }
}

} // namespace

const bench_peer *list_combination_peers()
{
    static std::deque<std::string> names;
    static std::vector<bench_peer> table;
    for (const Operation &operation : operations) {
        for (fv_type type : {FV_U8, FV_U16, FV_S16, FV_F32}) {
            for (int i = 0; operation.types >> type & 1 && i < 2 * operation.channels; i++) {
                Combination combination{&operation, type, 1 + i / 2, i % 2 == 1};
                names.push_back(std::string("any_") + operation.name + "_" + fv_type_name(type) +
                                "x" + std::to_string(combination.channels) +
                                (combination.is_peer ? "/opencv" : ""));
                table.push_back({{names.back().c_str(), run_combination,
                                  static_cast<int>(get_combinations().size())},
                                 {operation.tolerance, NEAREST.outliers}});
                get_combinations().push_back(combination);
            }
        }
    }
    table.push_back({});
    return table.data();
}
