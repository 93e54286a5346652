/* Tests of fv_detect_motion(). */
#include "tests/harness/harness.h"

typedef struct {
    int threshold;
    bool has_mask, has_count;
    double alpha;
} motion_params;

static void generate_case(trial *t)
{
    motion_params *params = GET_PARAMS(t, motion_params);
    add_input(t, t->width, t->height, FV_U8, 1);
    if (random_index(t, 2))
        add_mask(t, t->width, t->height);
    add_updated(t, t->width, t->height, FV_U16, 1);
    t->tolerance[0] = 2;
    params->has_count = random_index(t, 2);
    params->has_mask = !params->has_count || random_index(t, 2);
    if (params->has_mask)
        add_output(t, t->width, t->height, FV_U8, 1);
    if (params->has_count)
        add_raw_output(t, 1, FV_U32);
    params->threshold = random_int(t, 0, 255);
    params->alpha = random_real(t, 0, random_index(t, 2) ? 1 : 0.005);
}

static fv_status call_motion(fv_context *fv, trial *t)
{
    motion_params *params = GET_PARAMS(t, motion_params);
    return fv_detect_motion(fv, &t->in[0], t->inputs > 1 ? &t->in[1] : NULL, &t->out[0],
                            params->has_mask ? &t->out[1] : NULL,
                            params->has_count ? t->out[t->outputs - 1].data : NULL,
                            params->threshold, params->alpha);
}

static bool is_moving(const trial *t, int x, int y)
{
    double rounded = fmin(floor(get_element(&t->before[0], x, y, 0) / 256 + 0.5), 255);
    return fabs(get_element(&t->in[0], x, y, 0) - rounded) >
               GET_PARAMS(t, motion_params)->threshold &&
           (t->inputs == 1 || !get_element(&t->in[1], x, y, 0));
}

static double compute_expected(const trial *t, int output, int x, int y, int channel)
{
    const motion_params *params = GET_PARAMS(t, motion_params);
    if (output == 0)
        return (1 - params->alpha) * get_element(&t->before[0], x, y, channel) +
               params->alpha * 256 * get_element(&t->in[0], x, y, channel);
    if (output == 1 && params->has_mask)
        return 255 * is_moving(t, x, y);
    double count = 0;
    for (int i = 0; i < t->width * t->height; i++)
        count += is_moving(t, i % t->width, i / t->width);
    return count;
}

static void the_background_converges_to_a_constant_frame(fv_context *fv)
{
    static const double alphas[] = {0.001, 0.004, 0.01};
    fv_image first = ROW(FV_U8, 0, 255, 100, 100), second = ROW(FV_U8, 255, 0, 101, 99);
    fv_image background = ROW(FV_U16, 1, 2, 3, 4), moving = ROW(FV_U8, 1, 1, 1, 1);
    for (int i = 0; i < COUNT(alphas); i++) {
        assert_ok(fv, fv_detect_motion(fv, &first, NULL, &background, &moving, NULL, 0, 1));
        assert_ok(fv, fv_detect_motion(fv, &second, NULL, &background, &moving, NULL, 0, 0));
        assert_elements(&background, 0, 65280, 25600, 25600);
        assert_elements(&moving, 255);
        for (int frame = 0; frame < 8 / alphas[i]; frame++)
            assert_ok(
                fv, fv_detect_motion(fv, &second, NULL, &background, &moving, NULL, 0, alphas[i]));
        assert_elements(&moving, 0);
    }
}

/* Dilating the mask makes each band detect in its neighbours' rows, which it must not update. */
static void a_fused_background_is_updated_once(fv_context *fv)
{
    enum { WIDTH = 40, HEIGHT = 300 };
    fv_image frame = make_filled_image(WIDTH, HEIGHT, FV_U8, 1, 0), backgrounds[5], dilated[5];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        ((uint8_t *)fv_image_row(&frame, i / WIDTH))[i % WIDTH] = i % 97 ? i % 50 : 100;
    for (int workers = 0; workers < COUNT(dilated); workers++) {
        use_serial_workers(fv, workers ? workers : 1);
        fv_pipeline *pipeline = fv_pipeline_create(fv);
        fv_pipeline_use_fusion(pipeline, workers > 0);
        fv_context *recorder = fv_pipeline_recorder(pipeline);
        fv_image moving = {0};
        backgrounds[workers] = make_filled_image(WIDTH, HEIGHT, FV_U16, 1, 0);
        dilated[workers] = make_filled_image(WIDTH, HEIGHT, FV_U8, 1, 1);
        fv_detect_motion(recorder, &frame, NULL, &backgrounds[workers], &moving, NULL, 60, 0.5);
        fv_dilate(recorder, &moving, &dilated[workers], fv_shape_of(FV_RECTANGLE, 5),
                  fv_border_constant(0));
        assert_ok(fv, fv_pipeline_finish(pipeline));
        assert_ok(fv, fv_pipeline_run(pipeline));
        fv_pipeline_destroy(pipeline);
        assert_same_image(&backgrounds[workers], &backgrounds[0]);
        assert_same_image(&dilated[workers], &dilated[0]);
    }
}

TEST_SUITE
{
    static const operation operations[] = {
        {"detect_motion", generate_case, call_motion, compute_expected, NO_WINDOWS}};
    static const unit_test unit_tests[] = {UNIT_TEST(the_background_converges_to_a_constant_frame),
                                           UNIT_TEST(a_fused_background_is_updated_once)};
    REGISTER_TESTS(operations, unit_tests);
}
