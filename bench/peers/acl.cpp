// The cases that Arm's Compute Library 20.08 supports.
#include <cstring>
#include <deque>

#include <arm_compute/runtime/Array.h>
#include <arm_compute/runtime/HOG.h>
#include <arm_compute/runtime/NEON/NEFunctions.h>
#include <arm_compute/runtime/Scheduler.h>
#include <arm_compute/runtime/Tensor.h>

#include "libraries.h"

using namespace arm_compute;

namespace
{

// The library pads its tensors, so pixels are copied in and out, outside the measurement.
class Tensors
{
  public:
    explicit Tensors(bench *run) : b(run)
    {
        Scheduler::set(Scheduler::Type::ST);
    }

    Tensor *add_input(const fv_image &image)
    {
        return add(image, false, TensorShape(image.width, image.height));
    }

    Tensor *add_output(const fv_image &image)
    {
        return add(image, true, TensorShape(image.width, image.height));
    }

    Tensor *add_output(fv_type type = FV_U8)
    {
        return add_output(bench_create_output(b, type, 1));
    }

    // `image` holds the rows of all the tensor's planes.
    Tensor *add(const fv_image &image, bool is_output, const TensorShape &shape)
    {
        Format format = image.type == FV_U8    ? Format::U8
                        : image.type == FV_S16 ? Format::S16
                        : image.type == FV_S32 ? Format::S32
                        : image.type == FV_U32 ? Format::U32
                                               : Format::F32;
        pairs.push_back({Tensor(), image, is_output});
        pairs.back().tensor.allocator()->init(TensorInfo(shape, format));
        return &pairs.back().tensor;
    }

    // NOLINTNEXTLINE(performance-unnecessary-value-param): copied once, outside the measurement
    template <class Function, class... Arguments> void measure(Arguments... arguments)
    {
        Function function;
        function.configure(arguments...);
        repeat([&] { function.run(); });
    }

    template <class Work> void repeat(Work work)
    {
        for (auto &pair : pairs) {
            pair.tensor.allocator()->allocate();
            copy(pair, true);
        }
        while (bench_next_iteration(b))
            work();
        for (auto &pair : pairs)
            if (pair.is_output)
                copy(pair, false);
    }

  private:
    struct Pair {
        Tensor tensor;
        fv_image image;
        bool is_output;
    };

    static void copy(Pair &pair, bool is_to_tensor)
    {
        int rows = static_cast<int>(pair.tensor.info()->dimension(1));
        for (int y = 0; y < pair.image.height; y++) {
            void *peer_row = pair.tensor.ptr_to_element(Coordinates(0, y % rows, y / rows));
            void *fovea_row = fv_image_row(&pair.image, y);
            std::memcpy(is_to_tensor ? peer_row : fovea_row, is_to_tensor ? fovea_row : peer_row,
                        pair.image.width * fv_type_bytes(pair.image.type));
        }
    }

    bench *b;
    std::deque<Pair> pairs;
};

void run_accumulate(bench *b, int)
{
    Tensors tensors(b);
    tensors.measure<NEAccumulate>(tensors.add_input(bench_get_gray(b)), tensors.add_output(FV_S16));
}

void run_accumulate_squared(bench *b, int)
{
    Tensors tensors(b);
    tensors.measure<NEAccumulateSquared>(tensors.add_input(bench_get_gray(b)), 4,
                                         tensors.add_output(FV_S16));
}

void run_accumulate_weighted(bench *b, int)
{
    Tensors tensors(b);
    fv_image next = bench_get_next(b);
    tensors.measure<NEAccumulateWeighted>(
        tensors.add_input(bench_get_gray(b)), 0.05f,
        tensors.add_output(bench_create_output_copy(b, &next, FV_U8)));
}

template <MagnitudeType norm> void run_magnitude(bench *b, int)
{
    Tensors tensors(b);
    tensors.measure<NEMagnitude>(tensors.add_input(bench_get_gx(b)),
                                 tensors.add_input(bench_get_gy(b)), tensors.add_output(FV_S16),
                                 norm);
}

template <PhaseType range> void run_phase(bench *b, int)
{
    Tensors tensors(b);
    tensors.measure<NEPhase>(tensors.add_input(bench_get_gx(b)), tensors.add_input(bench_get_gy(b)),
                             tensors.add_output(), range);
}

template <PaddingMode mode> void run_pad_tensor(bench *b, int)
{
    const int shape[] = {256, 60, 60}, padded[] = {256, 62, 62};
    Tensors tensors(b);
    fv_image src = fv_wrap(bench_create_tensor(b, 3, shape).data, 60, 256 * 60, 0, FV_F32, 1);
    fv_image dst =
        fv_wrap(bench_create_output_tensor(b, FV_F32, 3, padded).data, 62, 256 * 62, 0, FV_F32, 1);
    tensors.measure<NEPadLayer>(tensors.add(src, false, TensorShape(60, 60, 256)),
                                tensors.add(dst, true, TensorShape(62, 62, 256)),
                                PaddingList{{1, 1}, {1, 1}}, PixelValue(0.f), mode);
}

// Its nearest sampling truncates, so it is given maps with a half added.
template <InterpolationPolicy policy> void run_remap(bench *b, int)
{
    Tensors tensors(b);
    auto map = [&](const fv_image &positions) {
        fv_image shifted = bench_create_image(b, positions.width, positions.height, FV_F32, 1);
        for (int y = 0; y < positions.height; y++)
            for (int x = 0; x < positions.width; x++)
                static_cast<float *>(fv_image_row(&shifted, y))[x] =
                    static_cast<float *>(fv_image_row(&positions, y))[x] +
                    (policy == InterpolationPolicy::BILINEAR ? 0 : 0.5f);
        return tensors.add_input(shifted);
    };
    tensors.measure<NERemap>(tensors.add_input(bench_get_gray(b)), map(bench_get_map_x(b)),
                             map(bench_get_map_y(b)), tensors.add_output(), policy,
                             BorderMode::CONSTANT);
}

template <class Function> void run_warp(bench *b, int rows)
{
    const double *matrix = rows == 2 ? bench_affine : bench_perspective;
    std::array<float, 9> by_column = {};
    for (int i = 0; i < 3 * rows; i++)
        by_column[i % 3 * rows + i / 3] = static_cast<float>(matrix[i]);
    Tensors tensors(b);
    tensors.measure<Function>(tensors.add_input(bench_get_gray(b)), tensors.add_output(), by_column,
                              InterpolationPolicy::BILINEAR, BorderMode::CONSTANT);
}

template <int width, int height> void run_resize(bench *b, int)
{
    Tensors tensors(b);
    tensors.measure<NEScale>(tensors.add_input(bench_get_gray(b)),
                             tensors.add_output(bench_create_output_scaled(b, width, height, 1)),
                             ScaleKernelInfo(InterpolationPolicy::BILINEAR, BorderMode::REPLICATE));
}

template <class Function> void run_filter(bench *b, int)
{
    Tensors tensors(b);
    tensors.measure<Function>(tensors.add_input(bench_get_gray(b)), tensors.add_output(),
                              BorderMode::REPLICATE);
}

template <class Function> void run_convolve(bench *b, int size)
{
    int16_t taps[81];
    for (int i = 0; i < size * size; i++)
        taps[i] = bench_taps[i % 25];
    Tensors tensors(b);
    tensors.measure<Function>(tensors.add_input(bench_get_gray(b)), tensors.add_output(), taps,
                              size <= 5 ? 128 : 512, BorderMode::REPLICATE);
}

template <class Function> void run_gradients(bench *b, int type)
{
    Tensors tensors(b);
    Tensor *gx = tensors.add_output(fv_type(type)), *gy = tensors.add_output(fv_type(type));
    tensors.measure<Function>(tensors.add_input(bench_get_gray(b)), gx, gy, BorderMode::REPLICATE);
}

template <NonLinearFilterFunction function, MatrixPattern pattern> void run_rank(bench *b, int size)
{
    const uint8_t unused_mask[25] = {};
    Tensors tensors(b);
    tensors.measure<NENonLinearFilter>(tensors.add_input(bench_get_gray(b)), tensors.add_output(),
                                       function, size, pattern, unused_mask, BorderMode::REPLICATE);
}

void run_suppress(bench *b, int type)
{
    Tensors tensors(b);
    fv_image gray = bench_get_gray(b);
    Tensor *src =
        tensors.add_input(type == FV_U8 ? gray : bench_create_output_copy(b, &gray, FV_F32));
    tensors.measure<NENonMaximaSuppression3x3>(src, tensors.add_output(fv_type(type)),
                                               BorderMode::CONSTANT);
}

void run_min_max(bench *b, int)
{
    Tensors tensors(b);
    int32_t minimum = 0, maximum = 0;
    Coordinates2DArray lows(1), highs(1);
    tensors.measure<NEMinMaxLocation>(tensors.add_input(bench_get_gray(b)), &minimum, &maximum,
                                      &lows, &highs);
    float *results = static_cast<float *>(bench_create_output_array(b, FV_F32, 2));
    results[0] = static_cast<float>(minimum);
    results[1] = static_cast<float>(maximum);
}

void run_absdiff(bench *b, int)
{
    Tensors tensors(b);
    tensors.measure<NEAbsoluteDifference>(tensors.add_input(bench_get_gray(b)),
                                          tensors.add_input(bench_get_next(b)),
                                          tensors.add_output());
}

void run_threshold(bench *b, int)
{
    Tensors tensors(b);
    tensors.measure<NEThreshold>(tensors.add_input(bench_get_gray(b)), tensors.add_output(),
                                 ThresholdKernelInfo(127, 0, 255, ThresholdType::BINARY, 0));
}

void run_equalize(bench *b, int)
{
    Tensors tensors(b);
    tensors.measure<NEEqualizeHistogram>(tensors.add_input(bench_get_gray(b)),
                                         tensors.add_output());
}

// Its sums lack the leading row and column of zeros.
void run_integral(bench *b, int)
{
    Tensors tensors(b);
    fv_image sums = bench_create_output_sized(b, b->width + 1, b->height + 1, FV_U32, 1);
    tensors.measure<NEIntegralImage>(tensors.add_input(bench_get_gray(b)),
                                     tensors.add_output(fv_crop(&sums, 1, 1, b->width, b->height)));
}

void run_canny(bench *b, int)
{
    Tensors tensors(b);
    tensors.measure<NECannyEdge>(tensors.add_input(bench_get_gray(b)), tensors.add_output(), 150,
                                 50, 3, 1, BorderMode::REPLICATE);
}

// No output is compared, since its bins have other centres. It has no resizing between scales.
void run_hog(bench *b, int detect)
{
    HOG model;
    model.init(HOGInfo({8, 8}, {16, 16}, {64, 128}, {8, 8}, 9));
    const uint8_t *noise = bench_create_noise(b, 3780, 3);
    for (int i = 0; i < 3780; i++)
        model.descriptor()[i] = (noise[i] - 127.5f) / 1024;
    Tensors tensors(b);
    Tensor blocks;
    blocks.allocator()->init(TensorInfo(*model.info(), b->width, b->height));
    DetectionWindowArray windows(b->width * b->height / 64);
    NEHOGDescriptor describer;
    NEHOGDetector detector;
    describer.configure(tensors.add_input(bench_get_gray(b)), &blocks, &model,
                        BorderMode::REPLICATE);
    if (detect)
        detector.configure(&blocks, &model, &windows, {8, 8}, 1.5f);
    blocks.allocator()->allocate();
    tensors.repeat([&] {
        windows.clear();
        describer.run();
        if (detect)
            detector.run();
    });
}

// Phase wraps at 360 degrees, or at 180.
constexpr bench_accuracy PHASE = {2, 0.01};
// It truncates, and treats a pixel next to the border in its own way.
constexpr bench_accuracy SAMPLED = {2, 0.01};
// Its 5×5 disc has 21 pixels, and Fovea's has 17.
constexpr bench_accuracy OTHER_DISC = {8, 0.1};
constexpr auto MIN = NonLinearFilterFunction::MIN, MEDIAN = NonLinearFilterFunction::MEDIAN;

} // namespace

const bench_peer acl_peers[] = {
    {{"accumulate_s16/acl", run_accumulate, 0}, EXACT},
    {{"accumulate_squared/acl", run_accumulate_squared, 0}, EXACT},
    {{"accumulate_weighted_u8/acl", run_accumulate_weighted, 0}, TRUNCATED},
    {{"magnitude_l1/acl", run_magnitude<MagnitudeType::L1NORM>, 0}, EXACT},
    {{"magnitude_l2/acl", run_magnitude<MagnitudeType::L2NORM>, 0}, TRUNCATED},
    {{"phase_signed/acl", run_phase<PhaseType::SIGNED>, 0}, PHASE},
    {{"phase_unsigned/acl", run_phase<PhaseType::UNSIGNED>, 0}, PHASE},
    {{"pad_tensor_constant/acl", run_pad_tensor<PaddingMode::CONSTANT>, 0}, EXACT},
    {{"pad_tensor_reflect/acl", run_pad_tensor<PaddingMode::REFLECT>, 0}, EXACT},
    {{"remap_nearest_gray/acl", run_remap<InterpolationPolicy::NEAREST_NEIGHBOR>, 0}, {0, 0.01}},
    {{"remap_bilinear_gray/acl", run_remap<InterpolationPolicy::BILINEAR>, 0}, SAMPLED},
    {{"warp_affine_gray/acl", run_warp<NEWarpAffine>, 2}, SAMPLED},
    {{"warp_perspective_gray/acl", run_warp<NEWarpPerspective>, 3}, SAMPLED},
    {{"resize_to_1067_gray/acl", run_resize<1067, 600>, 0}, SAMPLED},
    {{"resize_to_416_gray/acl", run_resize<416, 234>, 0}, SAMPLED},
    {{"resize_to_1920_gray/acl", run_resize<1920, 1080>, 0}, SAMPLED},
    {{"gaussian_3_gray/acl", run_filter<NEGaussian3x3>, 0}, TRUNCATED},
    {{"gaussian_5_gray/acl", run_filter<NEGaussian5x5>, 0}, TRUNCATED},
    {{"box_3/acl", run_filter<NEBox3x3>, 0}, TRUNCATED},
    {{"dilate_3/acl", run_filter<NEDilate>, 0}, EXACT},
    {{"median_3/acl", run_filter<NEMedian3x3>, 0}, EXACT},
    {{"erode_3/acl", run_filter<NEErode>, 0}, EXACT},
    {{"erode_5_cross/acl", run_rank<MIN, MatrixPattern::CROSS>, 5}, EXACT},
    {{"erode_5_disc/acl", run_rank<MIN, MatrixPattern::DISK>, 5}, OTHER_DISC},
    {{"median_5/acl", run_rank<MEDIAN, MatrixPattern::BOX>, 5}, EXACT},
    {{"median_cross_3/acl", run_rank<MEDIAN, MatrixPattern::CROSS>, 3}, EXACT},
    {{"median_cross_5/acl", run_rank<MEDIAN, MatrixPattern::CROSS>, 5}, EXACT},
    {{"median_disc_5/acl", run_rank<MEDIAN, MatrixPattern::DISK>, 5}, OTHER_DISC},
    // It has no replicate border.
    {{"suppress_u8/acl", run_suppress, FV_U8}, {0, 0.05}},
    {{"suppress_f32/acl", run_suppress, FV_F32}, {0, 0.05}},
    {{"convolve_3/acl", run_convolve<NEConvolution3x3>, 3}, TRUNCATED},
    {{"convolve_5/acl", run_convolve<NEConvolution5x5>, 5}, TRUNCATED},
    {{"convolve_7/acl", run_convolve<NEConvolution7x7>, 7}, TRUNCATED},
    {{"convolve_9_gray/acl", run_convolve<NEConvolution9x9>, 9}, TRUNCATED},
    {{"sobel_3/acl", run_gradients<NESobel3x3>, FV_S16}, EXACT},
    {{"sobel_5/acl", run_gradients<NESobel5x5>, FV_S16}, EXACT},
    {{"sobel_7/acl", run_gradients<NESobel7x7>, FV_S32}, EXACT},
    {{"scharr/acl", run_gradients<NEScharr3x3>, FV_S16}, EXACT},
    {{"min_max/acl", run_min_max, 0}, EXACT},
    {{"absdiff/acl", run_absdiff, 0}, EXACT},
    {{"threshold/acl", run_threshold, 0}, EXACT},
    {{"equalize/acl", run_equalize, 0}, ROUNDED},
    {{"integral/acl", run_integral, 0}, EXACT},
    // Its edges are a few percent different from OpenCV's.
    {{"canny/acl", run_canny, 0}, {0, 0.05}},
    {{"hog/acl", run_hog, false}, EXACT},
    {{"detect_hog/acl", run_hog, true}, EXACT},
    {},
};
