/* Prepared maps for images. */
#include "tests/geometry/filtering.h"
#include "tests/geometry/sampling.h"

#include <stdlib.h>

typedef struct {
    sampling_params sampling; /* first, for generate_sampling() */
    fv_context *fv;
    fv_map *map;
    fv_image positions;
} map_params;

/* The map's context is in test memory, so it lasts as long as the trial's images. */
static void generate_case(trial *t)
{
    generate_sampling(t);
    map_params *params = GET_PARAMS(t, map_params);
    params->positions = fv_wrap(NULL, t->width, t->height, 0, FV_F32, 2);
    params->positions.data = allocate_test_memory(fv_image_bytes(&params->positions));
    generate_maps(t, &params->positions, NULL);
    fv_map_source source = fv_map_from_images(&params->positions, NULL);
    size_t block_bytes = 65536 + 24 * (size_t)(t->width + 16) * (size_t)t->height;
    params->fv = fv_create(
        &(fv_options){.block = allocate_test_memory(block_bytes), .block_bytes = block_bytes});
    fv_status status = fv_map_prepare(params->fv, &source, &t->in[0],
                                      params->sampling.interpolation, t->border, &params->map);
    assert_true(status == FV_OK || t->fuzz_parameters);
}

static fv_status call_operation(fv_context *fv, trial *t)
{
    return fv_remap_prepared(fv, &t->in[0], &t->out[0], GET_PARAMS(t, map_params)->map);
}

static double compute_expected(const trial *t, int, int x, int y, int c)
{
    return compute_expected_sample(&t->in[0], &t->border,
                                   GET_PARAMS(t, sampling_params)->interpolation,
                                   get_element(&GET_PARAMS(t, map_params)->positions, x, y, 0),
                                   get_element(&GET_PARAMS(t, map_params)->positions, x, y, 1), c);
}

/* Bilinear U8 uses different weights. */
static void verify_against_remap(const trial *t)
{
    if (t->in[0].type == FV_U8 && GET_PARAMS(t, sampling_params)->interpolation == FV_BILINEAR)
        return;
    fv_image expected = fv_wrap(NULL, t->width, t->height, 0, t->in[0].type, t->in[0].channels);
    expected.data = malloc(fv_image_bytes(&expected));
    assert_ok(GET_PARAMS(t, map_params)->fv,
              fv_remap(GET_PARAMS(t, map_params)->fv, &t->in[0], &expected,
                       &GET_PARAMS(t, map_params)->positions, NULL,
                       GET_PARAMS(t, sampling_params)->interpolation, t->border));
    assert_same_image(&expected, &t->out[0]);
    free(expected.data);
}

static const double shear[9] = {1, 0.1, 0.25, 0.05, 1, 0.5, 0, 0, 1};

static fv_map *prepare_map(fv_context *fv, fv_map_source source, const fv_image *src)
{
    fv_map *map = NULL;
    assert_ok(fv, fv_map_prepare(fv, &source, src, FV_BILINEAR, fv_border_constant(0), &map));
    return map;
}

static void smooth_maps_take_under_seven_bytes_a_pixel(fv_context *fv)
{
    const fv_type types[] = {FV_U8, FV_U16, FV_F32};
    for (int k = 0; k < 6; k++) {
        fv_image shape = fv_wrap(NULL, 320, 60, 0, types[k / 2], k % 2 ? 3 : 1);
        fv_map *map = prepare_map(fv, fv_map_from_matrix(shear, 320, 60), &shape);
        assert_in_range(fv_map_bytes(map), 4 * 320 * 60, 6.6 * 320 * 60);
        fv_map_destroy(map);
    }
}

/* Every pattern of black and white taps, so every worst case of the weights, in each
 * packed form. */
static void weights_are_within_one_at_maximum_contrast(fv_context *fv)
{
    enum { WIDTH = 96, HEIGHT = 40 };
    const double slopes[] = {0.0213, 0.2171, 0.7713};
    fv_border border = fv_border_constant(0);
    for (int k = 0; k < 4 * COUNT(slopes); k++) {
        int channels = 1 + k % 4;
        fv_image src = make_binary_noise_image(128, 128, channels);
        const double matrix[9] = {1.0379, 0.3137, 1.3, slopes[k / 4], 0.9713, 1.7, 0, 0, 1};
        fv_map *map = prepare_map(fv, fv_map_from_matrix(matrix, WIDTH, HEIGHT), &src);
        fv_image dst = make_filled_image(WIDTH, HEIGHT, FV_U8, channels, 0);
        assert_ok(fv, fv_remap_prepared(fv, &src, &dst, map));
        double sum = 0;
        for (int i = 0; i < WIDTH * HEIGHT * channels; i++) {
            int c = i % channels, x = i / channels % WIDTH, y = i / channels / WIDTH;
            double error = get_element(&dst, x, y, c) -
                           compute_expected_sample(&src, &border, FV_BILINEAR,
                                                   matrix[0] * x + matrix[1] * y + matrix[2],
                                                   matrix[3] * x + matrix[4] * y + matrix[5], c);
            assert_true(fabs(error) < 1.5);
            sum += error;
        }
        assert_true(fabs(sum) / (WIDTH * HEIGHT * channels) < 0.05);
        fv_map_destroy(map);
    }
}

/* Jittered positions give each block its own lookup pattern, far more than a map stores. */
static void a_map_with_many_patterns_is_within_one(fv_context *fv)
{
    enum { WIDTH = 256, HEIGHT = 100 };
    fv_image src = make_noise_image(WIDTH + 24, HEIGHT + 8, FV_U8, 1, 1);
    fv_image jitter = make_noise_image(WIDTH, HEIGHT, FV_U8, 2, 2);
    fv_image positions = make_filled_image(WIDTH, HEIGHT, FV_F32, 2, 0);
    for (int i = 0; i < 2 * WIDTH * HEIGHT; i++) {
        int axis = i % 2, x = i / 2 % WIDTH, y = i / 2 / WIDTH;
        int value = (int)get_element(&jitter, x, y, axis);
        set_element(&positions, x, y, axis, (axis ? y : x) + value % 3 + 0.1 + value / 320.0);
    }
    fv_map *map = prepare_map(fv, fv_map_from_images(&positions, NULL), &src);
    fv_image dst = make_filled_image(WIDTH, HEIGHT, FV_U8, 1, 0);
    assert_ok(fv, fv_remap_prepared(fv, &src, &dst, map));
    fv_border border = fv_border_constant(0);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            assert_true(fabs(get_element(&dst, x, y, 0) -
                             compute_expected_sample(&src, &border, FV_BILINEAR,
                                                     get_element(&positions, x, y, 0),
                                                     get_element(&positions, x, y, 1), 0)) < 1.5);
    fv_map_destroy(map);
}

static void an_identity_map_copies(fv_context *fv)
{
    const double identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    for (int channels = 1; channels <= 4; channels++) {
        fv_image src = make_noise_image(100, 9, FV_U8, channels, 1);
        fv_image dst = make_filled_image(100, 9, FV_U8, channels, 0);
        fv_map *map = prepare_map(fv, fv_map_from_matrix(identity, 100, 9), &src);
        assert_ok(fv, fv_remap_prepared(fv, &src, &dst, map));
        assert_same_image(&src, &dst);
        fv_map_destroy(map);
    }
}

/* A checker sizes the block from real positions, and never less without them. */
static void works_in_a_block_sized_beforehand(fv_context *fv)
{
    fv_image src = make_noise_image(300, 20, FV_U16, 1, 1),
             positions = make_noise_image(70, 9, FV_F32, 2, 2);
    fv_image dst = make_filled_image(70, 9, FV_U16, 1, 0),
             expected = make_filled_image(70, 9, FV_U16, 1, 0);
    for (int x = 0; x < 2 * 70 * 4; x++)
        ((float *)positions.data)[x] = (float)x / 40;
    fv_image shape = fv_wrap(NULL, 70, 9, 0, FV_F32, 2);
    size_t bytes[2];
    for (int k = 0; k < 2; k++) {
        fv_context *checker = fv_create_checker(NULL);
        fv_map *unfilled_map =
            prepare_map(checker, fv_map_from_images(k ? &shape : &positions, NULL), &src);
        assert_ok(checker, fv_remap_prepared(checker, &src, &dst, unfilled_map));
        assert_rejected(fv, FV_ERROR_NULL, "checking context",
                        fv_remap_prepared(fv, &src, &dst, unfilled_map));
        bytes[k] = fv_block_bytes(checker);
        fv_map_destroy(unfilled_map);
        fv_destroy(checker);
    }
    assert_true(bytes[0] < bytes[1]);
    fv_context *fixed =
        fv_create(&(fv_options){.block = allocate_test_memory(bytes[0]), .block_bytes = bytes[0]});
    for (int round = 0; round < 3; round++) {
        fv_map *map = prepare_map(fixed, fv_map_from_images(&positions, NULL), &src);
        assert_ok(fixed, fv_remap_prepared(fixed, &src, &dst, map));
        fv_map_destroy(map);
    }
    assert_ok(fv,
              fv_remap(fv, &src, &expected, &positions, NULL, FV_BILINEAR, fv_border_constant(0)));
    assert_same_image(&dst, &expected);

    fv_map *map = NULL;
    fv_map_source huge = fv_map_from_matrix(shear, FV_MAX_SIDE, FV_MAX_SIDE);
    assert_rejected(fixed, FV_ERROR_MEMORY, "block",
                    fv_map_prepare(fixed, &huge, &src, FV_NEAREST, fv_border_constant(0), &map));
    assert_null(map);
    fv_destroy(fixed);
}

static void a_pipeline_swaps_maps_of_one_shape(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 10, 20, 30, 40), dst = ROW(FV_U8, 0, 0, 0);
    const double identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                 shift[9] = {1, 0, 0.5, 0, 1, 0, 0, 0, 1};
    fv_map *first = prepare_map(fv, fv_map_from_matrix(identity, 3, 1), &src);
    fv_map *second = prepare_map(fv, fv_map_from_matrix(shift, 3, 1), &src);
    fv_map *wider = prepare_map(fv, fv_map_from_matrix(identity, 4, 1), &src);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_remap_prepared(fv_pipeline_recorder(pipeline), &src, &dst, first);
    fv_slot slot = fv_pipeline_value(pipeline, first);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_bind_value(pipeline, slot, second));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&dst, 15, 25, 35);
    fv_status status = fv_pipeline_bind_value(pipeline, slot, wider);
    assert_rejected(fv, FV_ERROR_SHAPE, "map is 4x1", status ? status : fv_pipeline_run(pipeline));
    fv_pipeline_destroy(pipeline);
    fv_map_destroy(wider);
    fv_map_destroy(second);
    fv_map_destroy(first);
}

static void rejects_other_sources(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 1, 2, 3), dst = ROW(FV_U8, 9, 9, 9), shorter = ROW(FV_U8, 1, 2);
    fv_image src_u16 = ROW(FV_U16, 1, 2, 3), dst_u16 = ROW(FV_U16, 9, 9, 9);
    fv_map *map = prepare_map(fv, fv_map_from_matrix(shear, 3, 1), &src);
    assert_rejected(fv, FV_ERROR_SHAPE, "prepared for 3x1x1 U8",
                    fv_remap_prepared(fv, &shorter, &dst, map));
    assert_rejected(fv, FV_ERROR_TYPE, "src is 3x1x1 U16",
                    fv_remap_prepared(fv, &src_u16, &dst_u16, map));
    assert_rejected(fv, FV_ERROR_NULL, "map", fv_remap_prepared(fv, &src, &dst, NULL));
    assert_elements(&dst, 9);
    fv_map_destroy(map);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"remap_prepared", generate_case, call_operation, compute_expected, COST_BY_INPUT,
         .verify = verify_against_remap, .trials = 200, .max_height = 8},
        {"remap_prepared_long_rows", generate_case, call_operation, compute_expected, COST_BY_INPUT,
         .verify = verify_against_remap, .trials = 20, .max_width = 1200, .max_height = 3},
    };
    static const unit_test unit_tests[] = {
        UNIT_TEST(smooth_maps_take_under_seven_bytes_a_pixel),
        UNIT_TEST(weights_are_within_one_at_maximum_contrast),
        UNIT_TEST(a_map_with_many_patterns_is_within_one),
        UNIT_TEST(an_identity_map_copies),
        UNIT_TEST(works_in_a_block_sized_beforehand),
        UNIT_TEST(a_pipeline_swaps_maps_of_one_shape),
        UNIT_TEST(rejects_other_sources),
    };
    REGISTER_TESTS(operations, unit_tests);
}
