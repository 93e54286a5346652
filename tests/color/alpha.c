/* Tests of premultiplication and overlays. */
#include "tests/color/frames.h"

static void generate_scaling(trial *t)
{
    add_input(t, t->width, t->height, FV_U8, 4);
    add_output(t, t->width, t->height, FV_U8, 4);
    t->tolerance[0] = *GET_PARAMS(t, bool) = random_index(t, 2);
}

static fv_status call_scaling(fv_context *fv, trial *t)
{
    return (*GET_PARAMS(t, bool) ? fv_unpremultiply_alpha : fv_premultiply_alpha)(fv, &t->in[0],
                                                                                  &t->out[0]);
}

static double compute_expected_scaling(const trial *t, int output, int x, int y, int c)
{
    double value = get_element(&t->in[output], x, y, c), alpha = get_element(&t->in[0], x, y, 3);
    return c == 3 || alpha == 0   ? alpha
           : *GET_PARAMS(t, bool) ? value * 255 / alpha
                                  : value * alpha / 255;
}

typedef struct {
    fv_frame frame;
    fv_format overlay_format;
    int x, y;
    fv_alpha_mode mode;
} overlay_params;

static void generate_overlay(trial *t)
{
    overlay_params *params = GET_PARAMS(t, overlay_params);
    params->frame = generate_frame(
        t, RANDOM_CHOICE(t, FV_RGB, FV_BGR, FV_RGBA, FV_BGRX, FV_NV12, FV_NV21, FV_I420, FV_YV12));
    params->frame.siting = RANDOM_CHOICE(t, FV_CHROMA_CENTER, FV_CHROMA_LEFT);
    params->overlay_format = RANDOM_CHOICE(t, FV_RGBA, FV_BGRA);
    params->mode = random_int(t, FV_STRAIGHT_ALPHA, FV_PREMULTIPLIED_ALPHA);
    int width = 1 + random_index(t, 120), height = 1 + random_index(t, 12);
    params->x = random_int(t, -width / 2, t->width / 2);
    params->y = random_int(t, -height / 2, t->height / 2);
    add_input(t, width, height, FV_U8, 4);
    add_frame(t, &params->frame, t->width, t->height, add_updated);
    for (int i = 0; i < FV_MAX_PLANES; i++)
        t->tolerance[i] = is_yuv(params->frame.format);
}

static fv_status call_overlay(fv_context *fv, trial *t)
{
    const overlay_params *params = GET_PARAMS(t, overlay_params);
    fv_frame overlay = fv_image_frame(&t->in[0], params->overlay_format),
             dst = attach_planes(params->frame, t->out);
    fv_status status = fv_composite_overlay(fv, &overlay, &dst, params->x, params->y, params->mode);
    memcpy(t->out, dst.planes, (size_t)t->outputs * sizeof *t->out);
    return status;
}

/* The blend of the overlay with `background`, one component of the frame's pixel (x, y). */
static double blend_component(const trial *t, int component, double background, int x, int y)
{
    const overlay_params *params = GET_PARAMS(t, overlay_params);
    const fv_frame *frame = &params->frame,
                   overlay = fv_image_frame(&t->in[0], params->overlay_format);
    x = (int)clamp(x, 0, frame->width - 1) - params->x;
    y = (int)fmin(y, frame->height - 1) - params->y;
    if (x < 0 || y < 0 || x >= overlay.width || y >= overlay.height)
        return background;
    double alpha = get_sample(&overlay, 3, x, y) / 255, value;
    color rgb;
    for (int c = 0; c < 3; c++)
        rgb.val[c] =
            get_sample(&overlay, c, x, y) * (params->mode == FV_STRAIGHT_ALPHA ? alpha : 1);
    bool is_limited = frame->range == FV_LIMITED_RANGE;
    double luma = compute_frame_luma(frame, rgb);
    int channel = component == 1 ? 2 : 0;
    if (!is_yuv(frame->format))
        value = component == 3 ? 255 * alpha : rgb.val[component];
    else if (component == 0)
        value = is_limited ? 16 * alpha + luma * 219 / 255 : luma;
    else
        value = 128 * alpha + (rgb.val[channel] - luma) /
                                  (2 - 2 * get_luma_weights(frame).val[channel]) *
                                  (is_limited ? 224.0 / 255 : 1);
    return value + background * (1 - alpha);
}

static double compute_expected_overlay(const trial *t, int output, int x, int y, int c)
{
    int component =
        get_plane_components(GET_PARAMS(t, overlay_params)->frame.format, output)[c] - '0';
    double background = get_element(&t->before[output], x, y, c), sum = 0;
    if (output == 0)
        return blend_component(t, component, background, x, y);
    static const int weights[2][3] = {[FV_CHROMA_CENTER] = {0, 2, 2}, [FV_CHROMA_LEFT] = {1, 2, 1}};
    for (int i = 0; i < 6; i++)
        sum += weights[GET_PARAMS(t, overlay_params)->frame.siting][i % 3] *
               blend_component(t, component, background, 2 * x - 1 + i % 3, 2 * y + i / 3);
    return sum / 8;
}

static void transparent_pixels_change_nothing(fv_context *fv)
{
    fv_image transparent = make_filled_image(200, 20, FV_U8, 4, 0),
             actual = make_noise_image(256, 33, FV_U8, 1, 1),
             expected = make_noise_image(256, 33, FV_U8, 1, 1);
    fv_frame overlay = fv_image_frame(&transparent, FV_RGBA),
             dst = fv_wrap_frame(actual.data, 256, 22, 0, FV_NV12, FV_BT709, FV_LIMITED_RANGE);
    assert_ok(fv, fv_composite_overlay(fv, &overlay, &dst, 3, 1, FV_STRAIGHT_ALPHA));
    assert_same_image(&actual, &expected);
}

TEST_SUITE
{
    static const operation operations[] = {{"scale_by_alpha", generate_scaling, call_scaling,
                                            compute_expected_scaling, IN_PLACE, .trials = 16},
                                           {"composite_overlay", generate_overlay, call_overlay,
                                            compute_expected_overlay,
                                            SIZED_BY_CALLER | NO_WINDOWS | COST_BY_INPUT,
                                            .trials = 140, .max_width = 100, .max_height = 9}};
    static const unit_test unit_tests[] = {UNIT_TEST(transparent_pixels_change_nothing)};
    REGISTER_TESTS(operations, unit_tests);
}
