/* Tests of fv_convert_frame() among the formats whose components are bytes. */
#include "tests/color/frames.h"

typedef struct {
    fv_frame frames[2]; /* src and dst, without planes */
} conversion_params;

static void generate_case(trial *t)
{
    conversion_params *params = GET_PARAMS(t, conversion_params);
    fv_frame *frames = params->frames;
    frames[0] = generate_frame(t, generate_byte_format(t));
    frames[1] = generate_frame(t, generate_byte_format(t));
    bool has_same_model = random_index(t, 3);
    if (has_same_model) {
        frames[1].matrix = frames[0].matrix;
        frames[1].range = frames[0].range;
    }
    add_frame(t, &frames[0], t->width, t->height, add_input);
    add_frame(t, &frames[1], t->width, t->height, add_output);
    bool is_src_yuv = is_yuv(frames[0].format), is_dst_yuv = is_yuv(frames[1].format);
    bool is_exact =
        is_src_yuv ? is_dst_yuv && has_same_model : !is_dst_yuv && frames[1].format != FV_GRAY;
    t->is_scalar_only = frames[0].format == frames[1].format &&
                        (!is_src_yuv || get_chroma_columns(frames[0].format) == 1);
    for (int i = 0; i < FV_MAX_PLANES; i++)
        t->tolerance[i] = !is_exact;
}

static fv_status call_operation(fv_context *fv, trial *t)
{
    const conversion_params *params = GET_PARAMS(t, conversion_params);
    const fv_frame *frames = params->frames;
    fv_frame src = attach_planes(frames[0], t->in), dst = attach_planes(frames[1], t->out);
    fv_status status = fv_convert_frame(fv, &src, &dst);
    memcpy(t->out, dst.planes, (size_t)t->outputs * sizeof *t->out);
    return status;
}

/* The contribution of one source pixel to a component of `dst`. */
static double compute_component(const fv_frame *src, const fv_frame *dst, int component, int x,
                                int y)
{
    x = (int)fmin(x, src->width - 1);
    y = (int)fmin(y, src->height - 1);
    int u = x / get_chroma_columns(src->format), v = y / get_chroma_rows(src->format);
    color samples = {
        {get_sample(src, 0, x, y), get_sample(src, 1, u, v), get_sample(src, 2, u, v)}};
    color rgb = convert_to_rgb(src, samples);
    bool is_padding = src->format != dst->format &&
                      (has_padding_byte(src->format) || has_padding_byte(dst->format));
    if (component == 3)
        return is_yuv(src->format) || is_padding ? 255 : get_sample(src, 3, x, y);
    if (!is_yuv(dst->format))
        return dst->format == FV_GRAY ? compute_frame_luma(src, rgb) : rgb.val[component];
    if (is_yuv(src->format) && src->matrix == dst->matrix && src->range == dst->range)
        return samples.val[component];
    bool is_limited = dst->range == FV_LIMITED_RANGE;
    double luma = compute_frame_luma(dst, rgb);
    if (component == 0)
        return is_limited ? 16 + luma * 219 / 255 : luma;
    int channel = component == 1 ? 2 : 0;
    return clamp_to_u8(128 + (rgb.val[channel] - luma) /
                                 (2 - 2 * get_luma_weights(dst).val[channel]) *
                                 (is_limited ? 224.0 / 255 : 1));
}

static double compute_expected_sample(const fv_frame *src, const fv_frame *dst, int plane, int x,
                                      int y, int c)
{
    int component = get_plane_components(dst->format, plane)[c] - '0';
    if (component % 4 == 0 && is_packed(dst->format))
        return compute_component(src, dst, 0, 2 * x + (component == 4), y);
    if (component == 0)
        return compute_component(src, dst, 0, x, y);
    int columns = get_chroma_columns(dst->format), rows = get_chroma_rows(dst->format);
    double sum = 0;
    for (int i = 0; i < columns * rows; i++)
        sum += compute_component(src, dst, component, x * columns + i % 2, y * rows + i / 2);
    return sum / (columns * rows);
}

static double compute_expected(const trial *t, int output, int x, int y, int c)
{
    const conversion_params *params = GET_PARAMS(t, conversion_params);
    const fv_frame *frames = params->frames;
    fv_frame src = attach_planes(frames[0], t->in);
    bool is_padding = is_packed(src.format) && 2 * x + 1 == src.width &&
                      is_packed(frames[1].format) &&
                      get_plane_components(frames[1].format, 0)[c] == '4';
    return is_padding ? NAN : compute_expected_sample(&src, &frames[1], output, x, y, c);
}

static fv_frame make_frame(int width, int height, fv_format format, int model)
{
    fv_frame shape = {format, width, height};
    return fv_wrap_frame(allocate_test_memory(fv_frame_bytes(&shape)), width, height, 0, format,
                         FV_BT601 + model / 2, FV_LIMITED_RANGE + model % 2);
}

static void matrix_and_range_change_the_result(fv_context *fv)
{
    const uint8_t yuv[] = {120, 90, 190};
    const uint8_t expected_rgb[][3] = {{220, 86, 44}, {207, 89, 53}, {232, 96, 41}, {218, 98, 49}};
    fv_frame dst = make_frame(1, 1, FV_RGB, 0);
    for (int i = 0; i < COUNT(expected_rgb); i++) {
        fv_frame src =
            fv_wrap_frame(yuv, 1, 1, 0, FV_NV12, FV_BT601 + i / 2, FV_LIMITED_RANGE + i % 2);
        assert_ok(fv, fv_convert_frame(fv, &src, &dst));
        assert_memory_equal(dst.planes[0].data, expected_rgb[i], 3);
    }
    fv_frame src = fv_wrap_frame(yuv, 1, 1, 0, FV_NV12, 0, FV_FULL_RANGE);
    assert_rejected(fv, FV_ERROR_RANGE, "colour matrix must be set",
                    fv_convert_frame(fv, &src, &dst));
}

static void planes_have_their_own_strides(fv_context *fv)
{
    const void *data[] = {make_filled_image(52, 1, FV_U8, 1, 120).data,
                          make_filled_image(10, 1, FV_U8, 1, 128).data};
    fv_frame src =
        fv_wrap_planes(data, 4, 4, (const ptrdiff_t[]){16, 6}, FV_NV12, FV_BT601, FV_FULL_RANGE);
    fv_frame dst = make_frame(4, 4, FV_RGB, 0);
    assert_ok(fv, fv_convert_frame(fv, &src, &dst));
    assert_elements(dst.planes, 120);
}

static void swaps_red_and_blue_in_place(fv_context *fv)
{
    fv_image image = make_image(2, 1, FV_U8, 3, (const double[]){1, 2, 3, 4, 5, 6});
    fv_frame src = fv_image_frame(&image, FV_RGB), dst = fv_image_frame(&image, FV_BGR);
    assert_ok(fv, fv_convert_frame(fv, &src, &dst));
    assert_elements(&image, 3, 2, 1, 6, 5, 4);
}

static void assert_converts(fv_context *fv, const fv_frame *src, fv_frame *dst, double max_bias)
{
    assert_ok(fv, fv_convert_frame(fv, src, dst));
    for (int k = 0; k < 3; k++) {
        int plane = is_yuv(dst->format) ? k : 0, c = k - plane, count = 0;
        const fv_image *image = &dst->planes[plane];
        double sum = 0;
        for (int i = 0; i < image->width * image->height; i += max_bias < 1 ? 211 : 1, count++) {
            int x = i % image->width, y = i / image->width;
            double error =
                get_element(image, x, y, c) -
                floor(clamp_to_u8(compute_expected_sample(src, dst, plane, x, y, c)) + 0.5);
            assert_true(fabs(error) <= 1);
            sum += error;
        }
        assert_true(fabs(sum / count) < max_bias);
    }
}

static void a_photograph_has_no_bias(fv_context *fv)
{
    fv_image photo = load_test_image("coffee.png", 3);
    fv_frame src = fv_image_frame(&photo, FV_RGB),
             round_trip = make_frame(src.width, src.height, FV_RGB, 0);
    for (int model = 0; model < 6; model++) {
        fv_frame yuv = make_frame(src.width, src.height, FV_I420, model);
        assert_converts(fv, &src, &yuv, 0.1);
        assert_converts(fv, &yuv, &round_trip, 0.1);
    }
}

/* The weights' rounding errors are largest at the corners of the RGB cube. */
static void the_corners_of_the_cube_are_within_one(fv_context *fv)
{
    fv_frame src = make_frame(64, 64, FV_RGB, 0);
    for (int i = 0; i < 3 * 4096; i++) {
        int step = i / 3 >> i % 3 * 4 & 15;
        ((uint8_t *)src.planes[0].data)[i] = (uint8_t)(step < 8 ? step : 240 + step);
    }
    for (int model = 0; model < 6; model++) {
        fv_frame yuv = make_frame(64, 64, FV_I444, model);
        assert_converts(fv, &src, &yuv, 1);
    }
}

TEST_SUITE
{
    static const operation operations[] = {{"convert_frame", generate_case, call_operation,
                                            compute_expected, NO_WINDOWS, .trials = 500,
                                            .max_width = 100, .max_height = 7}};
    static const unit_test unit_tests[] = {
        UNIT_TEST(matrix_and_range_change_the_result),
        UNIT_TEST(planes_have_their_own_strides),
        UNIT_TEST(swaps_red_and_blue_in_place),
        {"a_photograph_has_no_bias", a_photograph_has_no_bias, true},
        {"the_corners_of_the_cube_are_within_one", the_corners_of_the_cube_are_within_one, true}};
    REGISTER_TESTS(operations, unit_tests);
}
