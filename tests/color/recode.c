/* Formats whose components are not bytes, and chroma that is sited left. */
#include "tests/color/frames.h"

typedef struct {
    fv_frame frames[2]; /* src and dst, without planes */
} recoding_params;

static double get_gray_max(fv_format format)
{
    return format == FV_GRAY ? 255 : format == FV_Z16 ? 65535 : (1024 << 2 * (format - FV_Y10)) - 1;
}

static void generate_recoding(trial *t)
{
    static const fv_format pairs[][2] = {
        {FV_P010, FV_NV12},   {FV_NV12, FV_P010},  {FV_P010, FV_RGB},    {FV_P010, FV_BGR},
        {FV_P010, FV_RGBA},   {FV_P010, FV_BGRA},  {FV_P010, FV_ABGR},   {FV_RGB565, FV_RGB},
        {FV_RGB565, FV_BGRA}, {FV_BGR, FV_RGB565}, {FV_RGBA, FV_RGB565}, {FV_Y10, FV_GRAY},
        {FV_Y12, FV_GRAY},    {FV_Z16, FV_GRAY},   {FV_GRAY, FV_Y14},    {FV_GRAY, FV_Y16},
        {FV_Y10, FV_Y16},     {FV_Y14, FV_Y12},    {FV_Y16, FV_RGB}};
    fv_frame *frames = GET_PARAMS(t, recoding_params)->frames;
    const fv_format *pair = pairs[random_index(t, COUNT(pairs))];
    frames[0] = frames[1] = generate_frame(t, pair[0]);
    frames[1].format = pair[1];
    add_frame(t, &frames[0], t->width, t->height, add_input);
    add_frame(t, &frames[1], t->width, t->height, add_output);
    for (int i = 0; pair[0] >= FV_Y10 && i < t->width * t->height; i++)
        set_element(
            t->in, i % t->width, i / t->width, 0,
            fmod(get_element(t->in, i % t->width, i / t->width, 0), get_gray_max(pair[0]) + 1));
    t->tolerance[0] = t->tolerance[1] = pair[1] == FV_P010 ? 64 : 1;
}

static fv_status call_recoding(fv_context *fv, trial *t)
{
    const fv_frame *frames = GET_PARAMS(t, recoding_params)->frames;
    fv_frame src = attach_planes(frames[0], t->in), dst = attach_planes(frames[1], t->out);
    fv_status status = fv_convert_frame(fv, &src, &dst);
    memcpy(t->out, dst.planes, (size_t)t->outputs * sizeof *t->out);
    return status;
}

static int get_field(const fv_image *image, int x, int y, int component)
{
    int word = (int)(get_element(image, x, y, 0) + 256 * get_element(image, x, y, 1));
    return component == 0 ? word >> 11 : component == 1 ? word >> 5 & 63 : word & 31;
}

static double get_field_max(int component)
{
    return component == 1 ? 63 : 31;
}

/* Either byte of the result, if each of its fields is within 1 of the exact value. */
static double compute_expected_rgb565(const trial *t, const fv_frame *src, int x, int y, int c)
{
    for (int k = 0; k < 3; k++)
        if (fabs(get_field(t->out, x, y, k) - get_sample(src, k, x, y) * get_field_max(k) / 255) >
            0.75)
            return get_element(t->out, x, y, c) < 128 ? 255 : 0;
    return get_element(t->out, x, y, c);
}

static double compute_expected_recoding(const trial *t, int output, int x, int y, int c)
{
    const fv_frame *dst = &GET_PARAMS(t, recoding_params)->frames[1];
    fv_frame src = attach_planes(dst[-1], t->in);
    double step = src.range == FV_LIMITED_RANGE ? 256 : 64 * 1023.0 / 255;
    if (dst->format == FV_P010)
        return (get_element(&t->in[output], x, y, c) - 128 * output) * step + 32768 * output;
    if (dst->format == FV_NV12)
        return (get_element(&t->in[output], x, y, c) - 32768 * output) / step + 128 * output;
    if (dst->format == FV_RGB565)
        return compute_expected_rgb565(t, &src, x, y, c);
    if (src.format == FV_GRAY || src.format >= FV_Y10)
        return get_element(t->in, x, y, 0) / get_gray_max(src.format) *
               (dst->format == FV_RGB ? 255 : get_gray_max(dst->format));
    int component = get_plane_components(dst->format, 0)[c] - '0';
    if (component == 3)
        return 255;
    if (src.format == FV_RGB565)
        return get_field(t->in, x, y, component) * 255 / get_field_max(component);
    color samples = {{get_sample(&src, 0, x, y) / step}};
    for (int k = 1; k < 3; k++)
        samples.val[k] = (get_sample(&src, k, x / 2, y / 2) - 32768) / step + 128;
    return convert_to_rgb(&src, samples).val[component];
}

static fv_frame make_frame(int width, int height, fv_format format, fv_chroma_siting siting)
{
    fv_frame frame =
        fv_wrap_frame(make_noise_image(4 * width + 4, height + 1, FV_U16, 1, format).data, width,
                      height, 0, format, FV_BT709, FV_LIMITED_RANGE);
    frame.siting = siting;
    return frame;
}

static void left_sited_chroma_is_interpolated_and_filtered(fv_context *fv)
{
    fv_frame half = make_frame(70, 1, FV_I422, FV_CHROMA_LEFT),
             full = make_frame(70, 1, FV_I444, 0);
    assert_ok(fv, fv_convert_frame(fv, &half, &full));
    assert_same_image(&half.planes[0], &full.planes[0]);
    for (int x = 0; x < 70; x++)
        assert_true(fabs(2 * get_sample(&full, 1, x, 0) - get_sample(&half, 1, x / 2, 0) -
                         get_sample(&half, 1, x < 69 ? (x + 1) / 2 : 34, 0)) <= 1);
    assert_ok(fv, fv_convert_frame(fv, &full, &half));
    for (int x = 2; x < 70; x += 2)
        assert_true(fabs(get_sample(&half, 2, x / 2, 0) - get_sample(&full, 2, x, 0) / 2 -
                         (get_sample(&full, 2, x - 1, 0) + get_sample(&full, 2, x + 1, 0)) / 4) <=
                    1);
}

/* On a ramp, every symmetric filter gives the value at its centre. */
static void resizing_keeps_left_sited_chroma_in_position(fv_context *fv)
{
    fv_frame src = make_frame(32, 2, FV_YVYU, FV_CHROMA_LEFT),
             dst = make_frame(8, 2, FV_YVYU, FV_CHROMA_LEFT);
    for (int i = 0; i < 32; i++)
        set_element(src.planes, i % 16, i / 16, 1, 16 * (i % 16));
    for (fv_interpolation filter = FV_BILINEAR; filter <= FV_LANCZOS; filter++) {
        assert_ok(fv, fv_resize_frame(fv, &src, &dst, filter));
        assert_true(fabs(get_sample(&dst, 2, 1, 0) - 8 * (2.5 * 4 - 0.5)) <= 1);
    }
}

static void every_format_converts_resizes_and_becomes_a_tensor(fv_context *fv)
{
    fv_image gray = make_filled_image(35, 5, FV_U8, 1, 132),
             result = make_filled_image(9, 3, FV_U8, 1, 0);
    fv_tensor tensor = fv_wrap_tensor(result.data, FV_U8, 3, (const int[]){1, 3, 9});
    for (int i = 0; i < FV_XBGR * FV_XBGR; i++) {
        fv_frame start = fv_image_frame(&gray, FV_GRAY);
        fv_frame first = make_frame(35, 5, 1 + i / FV_XBGR, i % 3 == 0),
                 second = make_frame(35, 5, 1 + i % FV_XBGR, i % 5 == 0),
                 resized = make_frame(20, 6, second.format, second.siting);
        second.matrix = resized.matrix = i % 2 ? FV_BT601 : FV_BT709;
        assert_ok(fv, fv_convert_frame(fv, &start, &first));
        assert_ok(fv, fv_convert_frame(fv, &first, &second));
        assert_ok(fv, fv_resize_frame(fv, &second, &resized, i % 6));
        assert_ok(fv, fv_frame_to_tensor(fv, &resized, &tensor, NULL, (fv_network_input){FV_GRAY}));
        assert_true(fabs(get_element(&result, 8, 2, 0) - 132) <= 2);
    }
}

TEST_SUITE
{
    static const operation operations[] = {{"recode_frame", generate_recoding, call_recoding,
                                            compute_expected_recoding, NO_WINDOWS, .trials = 150,
                                            .max_width = 100, .max_height = 5}};
    static const unit_test unit_tests[] = {
        UNIT_TEST(left_sited_chroma_is_interpolated_and_filtered),
        UNIT_TEST(resizing_keeps_left_sited_chroma_in_position),
        {"every_format_converts_resizes_and_becomes_a_tensor",
         every_format_converts_resizes_and_becomes_a_tensor, true}};
    REGISTER_TESTS(operations, unit_tests);
}
