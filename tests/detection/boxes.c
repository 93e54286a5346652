#include "tests/harness/harness.h"

enum { CANDIDATES = 600, CLASSES = 9, PLANES = 5, ATTRIBUTES = 5 + CLASSES + PLANES };

static double get_overlap(fv_object_box a, fv_object_box b)
{
    double intersection = fmax(fminf(a.right, b.right) - fmaxf(a.left, b.left), 0) *
                          fmax(fminf(a.bottom, b.bottom) - fmaxf(a.top, b.top), 0);
    return intersection / ((a.right - a.left) * (a.bottom - a.top) +
                           (b.right - b.left) * (b.bottom - b.top) - intersection);
}

/* Element a of candidate i, in sixteenths: exact in every type. */
static double get_attribute(const fv_image *noise, int i, int a)
{
    return (floor(get_element(noise, a, i, 0) / 4) + 1) / 16;
}

static int list_expected_boxes(const fv_image *noise, fv_object_box *boxes, double threshold)
{
    int count = 0;
    for (int i = 0; i < CANDIDATES; i++) {
        float values[ATTRIBUTES];
        int best = 0;
        for (int a = 0; a < ATTRIBUTES; a++)
            values[a] = (float)get_attribute(noise, i, a);
        for (int c = 0; c < CLASSES; c++)
            best = values[5 + c] > values[5 + best] ? c : best;
        fv_object_box box = {values[0] - values[2] / 2,
                             values[1] - values[3] / 2,
                             values[0] + values[2] / 2,
                             values[1] + values[3] / 2,
                             values[4] * values[5 + best],
                             best,
                             i};
        if (box.score <= threshold)
            continue;
        int index = count++;
        for (; index > 0 && boxes[index - 1].score < box.score; index--)
            boxes[index] = boxes[index - 1];
        boxes[index] = box;
    }
    return count;
}

static int suppress_expected_boxes(fv_object_box *boxes, int count, bool per_class)
{
    int kept_count = 0;
    for (int i = 0; i < count; i++) {
        bool is_kept = true;
        for (int k = 0; k < kept_count; k++)
            is_kept &= (per_class && boxes[k].class_index != boxes[i].class_index) ||
                       get_overlap(boxes[k], boxes[i]) <= 0.375;
        if (is_kept)
            boxes[kept_count++] = boxes[i];
    }
    return kept_count;
}

static void every_type_and_layout_gives_the_same_boxes(fv_context *fv)
{
    static const fv_type types[] = {FV_F32, FV_F16, FV_U8, FV_S8};
    fv_image noise = make_noise_image(ATTRIBUTES, CANDIDATES, FV_U8, 1, 3);
    fv_object_box *expected = allocate_test_memory(CANDIDATES * sizeof *expected);
    for (int variant = 0; variant < 8; variant++) {
        fv_type type = types[variant / 2];
        fv_detector_output output = {(fv_tensor_layout)(variant % 2),
                                     false,
                                     true,
                                     PLANES,
                                     {1.0 / 16, type == FV_S8 ? -30 : 100}};
        fv_image elements = make_filled_image(ATTRIBUTES * CANDIDATES, 1, type, 1, 0);
        for (int n = 0; n < elements.width; n++) {
            double value = variant % 2 ? get_attribute(&noise, n / ATTRIBUTES, n % ATTRIBUTES)
                                       : get_attribute(&noise, n % CANDIDATES, n / CANDIDATES);
            set_element(&elements, n, 0, 0,
                        variant < 4 ? value : value * 16 + output.quantization.zero_point);
        }
        fv_tensor src = fv_wrap_tensor(elements.data, type, 3,
                                       (const int[]){1, variant % 2 ? CANDIDATES : ATTRIBUTES,
                                                     variant % 2 ? ATTRIBUTES : CANDIDATES});
        int found = list_expected_boxes(&noise, expected, 6), capacity = 200;
        fv_boxes boxes = {allocate_test_memory((size_t)capacity * sizeof *expected), capacity};
        assert_ok(fv, fv_decode_boxes(fv, &src, &boxes, 6, output));
        assert_true(found > capacity && boxes.found == found && boxes.count == capacity);
        assert_memory_equal(boxes.items, expected, (size_t)capacity * sizeof *expected);
        assert_ok(fv, fv_suppress_boxes(fv, &boxes, 0.375, variant % 3));
        assert_int_equal(boxes.count, suppress_expected_boxes(expected, capacity, variant % 3));
        assert_memory_equal(boxes.items, expected, (size_t)boxes.count * sizeof *expected);
        assert_ok(fv, fv_transform_boxes(fv, &boxes, &(fv_box_transform){2, 4, 1, -8}));
        assert_true(boxes.items[1].right == expected[1].right * 2 + 1 &&
                    boxes.items[1].top == expected[1].top * 4 - 8);
        output.coefficient_count = 20;
        assert_rejected(fv, FV_ERROR_SHAPE, "19 attributes",
                        fv_decode_boxes(fv, &src, &boxes, 0, output));
    }
}

/* Sides of a few units give many overlaps that equal the limit. A power of two scales them exactly,
 * down to subnormals and up to areas that overflow a float. */
static void unsorted_boxes_are_suppressed_at_any_scale(fv_context *fv)
{
    enum { BOX_COUNT = 90 };
    static const float scales[] = {1, 0x1p-21f, 0x1p-140f, 0x1p38f, 0x1p100f};
    trial random = {.random = 5};
    for (int i = 0; i < 2 * COUNT(scales); i++) {
        fv_object_box items[BOX_COUNT], expected[BOX_COUNT];
        float scale = scales[i / 2];
        for (int n = 0; n < BOX_COUNT; n++) {
            int cell = random_index(&random, 8 * 8 * 6 * 6), left = cell % 8, top = cell / 8 % 8;
            int right = left + 1 + cell / 64 % 6, bottom = top + 1 + cell / 384;
            fv_object_box box = expected[n] = (fv_object_box){
                (float)left, (float)top, (float)right, (float)bottom, (float)-n, n % 2, n};
            items[n * 7 % BOX_COUNT] = (fv_object_box){box.left * scale,
                                                       box.top * scale,
                                                       box.right * scale,
                                                       box.bottom * scale,
                                                       box.score,
                                                       n % 2,
                                                       n};
        }
        fv_boxes boxes = {items, BOX_COUNT, BOX_COUNT};
        assert_ok(fv, fv_suppress_boxes(fv, &boxes, 0.375, i % 2));
        assert_int_equal(boxes.count, suppress_expected_boxes(expected, BOX_COUNT, i % 2));
        for (int n = 0; n < boxes.count; n++)
            assert_int_equal(items[n].candidate, expected[n].candidate);
    }
}

enum { PROTOTYPE_WIDTH = 30, PROTOTYPE_HEIGHT = 9 };

static double interpolate_logit(const fv_image *noise, const float *weights, double x, double y)
{
    double sum = 0;
    x = clamp(x, 0, PROTOTYPE_WIDTH - 1);
    y = clamp(y, 0, PROTOTYPE_HEIGHT - 1);
    for (int v = (int)y; v <= (int)ceil(y); v++)
        for (int u = (int)x; u <= (int)ceil(x); u++)
            for (int k = 0; k < PLANES; k++)
                sum += (1 - fabs(u - x)) * (1 - fabs(v - y)) * weights[k] *
                       (get_element(noise, u * PLANES + k, v, 0) - 128);
    return sum;
}

static void masks_match_bilinear_interpolation(fv_context *fv)
{
    float candidates[3][5 + PLANES] = {
        {[5] = 1, -2, 0.5f, 1, -1}, {[5] = -1, 0.25f, 3, -2, 2}, {[5] = 2, 1, 1}};
    fv_object_box items[] = {{30.2f, 3, 65, 30, .candidate = 1},
                             {-9, -9, 170.7f, 99, .candidate = 0},
                             {175, 9, 176, 20, .candidate = 2}};
    fv_tensor src = fv_wrap_tensor(candidates, FV_F32, 2, (const int[]){3, 5 + PLANES});
    fv_image noise = make_noise_image(PROTOTYPE_WIDTH * PLANES, PROTOTYPE_HEIGHT, FV_U8, 1, 5);
    const int shape[] = {PLANES, PROTOTYPE_HEIGHT, PROTOTYPE_WIDTH, PLANES};
    for (int variant = 0; variant < 6; variant++) {
        int layout = variant % 2, pixel_count = PROTOTYPE_WIDTH * PROTOTYPE_HEIGHT;
        fv_type type = variant < 2 ? FV_F32 : variant < 4 ? FV_F16 : FV_U8;
        fv_image elements = make_filled_image(pixel_count * PLANES, 1, type, 1, 0);
        for (int n = 0; n < elements.width; n++)
            set_element(&elements, layout == FV_NHWC ? n : n % PLANES * pixel_count + n / PLANES, 0,
                        0, ((const uint8_t *)noise.data)[n] - (type == FV_U8 ? 0 : 128));
        fv_tensor prototypes = fv_wrap_tensor(elements.data, type, 3, shape + layout);
        fv_image labels = make_filled_image(180, 50, FV_U8, 1, 9);
        assert_ok(fv, fv_decode_masks(fv, &src, &prototypes, &(fv_boxes){items, 3, 3},
                                      &(fv_box_transform){1.5, 1.25, 0, 2}, &labels,
                                      (fv_detector_output){FV_NHWC, .coefficient_count = PLANES},
                                      (fv_prototypes){(fv_tensor_layout)layout, {1, 128}, 4}));
        for (int y = 0; y < labels.height; y++) {
            for (int x = 0; x < labels.width; x++) {
                int expected = 0;
                bool is_tied = false;
                for (int i = 2; i >= 0; i--) {
                    double logit = interpolate_logit(&noise, &candidates[items[i].candidate][5],
                                                     (x + 0.5) / 6 - 0.5, (y + 0.5 - 2) / 5 - 0.5);
                    is_tied |= fabs(logit) < 1e-3;
                    if (logit > 0 && x + 0.5 >= items[i].left && x + 0.5 < items[i].right &&
                        y + 0.5 >= items[i].top && y + 0.5 < items[i].bottom)
                        expected = i + 1;
                }
                assert_true(is_tied || get_element(&labels, x, y, 0) == expected);
            }
        }
    }
}

/* Groups of classes without a score above the threshold are skipped. */
static void sparse_scores_are_found_in_every_class(fv_context *fv)
{
    enum { CLASS_COUNT = 27, ITEM_COUNT = 290 };
    float (*rows)[ITEM_COUNT] = allocate_test_memory((4 + CLASS_COUNT) * sizeof *rows);
    memset(rows, 0, (4 + CLASS_COUNT) * sizeof *rows);
    for (int c = 0; c < CLASS_COUNT; c++) {
        int candidate = 11 * c;
        rows[4 + (c + 9) % CLASS_COUNT][candidate] = 0.3f;
        rows[4 + c][candidate] = 0.9f - (float)c / 64;
    }
    fv_tensor src = fv_wrap_tensor(rows, FV_F32, 2, (const int[]){4 + CLASS_COUNT, ITEM_COUNT});
    fv_object_box items[CLASS_COUNT];
    fv_boxes boxes = {items, CLASS_COUNT};
    assert_ok(fv, fv_decode_boxes(fv, &src, &boxes, 0.25, fv_detector_output_defaults()));
    assert_int_equal(boxes.found, CLASS_COUNT);
    for (int c = 0; c < CLASS_COUNT; c++)
        assert_true(items[c].class_index == c && items[c].candidate == 11 * c);
}

static void a_pipeline_decodes_suppresses_and_draws(fv_context *fv)
{
    float candidates[2][5] = {{5, 5, 4, 4, 0.9f}, {5, 5, 4, 5, 0.8f}};
    fv_tensor src = fv_wrap_tensor(candidates, FV_F32, 2, (const int[]){2, 5});
    fv_object_box items[2];
    fv_boxes boxes = {items, 2};
    fv_image image = make_filled_image(40, 20, FV_U8, 1, 0);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_context *recorder = fv_pipeline_recorder(pipeline);
    fv_decode_boxes(recorder, &src, &boxes, 0.5, (fv_detector_output){FV_NHWC});
    fv_suppress_boxes(recorder, &boxes, 0.5, true);
    fv_transform_boxes(recorder, &boxes, &(fv_box_transform){2, 2, 0, 0});
    fv_draw_boxes(recorder, fv_image_canvas(&image), &boxes, (fv_box_style){.thickness = 1});
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_true(boxes.count == 1 && get_element(&image, 6, 6, 0) == 255 &&
                get_element(&image, 26, 6, 0) == 0);
    candidates[1][0] = 15;
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_true(boxes.count == 2 && get_element(&image, 26, 6, 0) == 255);
    fv_pipeline_destroy(pipeline);
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {UNIT_TEST(every_type_and_layout_gives_the_same_boxes),
                                           UNIT_TEST(unsorted_boxes_are_suppressed_at_any_scale),
                                           UNIT_TEST(sparse_scores_are_found_in_every_class),
                                           UNIT_TEST(masks_match_bilinear_interpolation),
                                           UNIT_TEST(a_pipeline_decodes_suppresses_and_draws)};
    REGISTER_UNIT_TESTS(unit_tests);
}
