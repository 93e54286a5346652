/* Tests of fv_hog_detect(). */
#include "tests/feature/hog_layout.h"

#include <stdlib.h>

enum { WORDS = sizeof(fv_detection) / 4 };

static void generate_case(trial *t)
{
    hog_params *params = GET_PARAMS(t, hog_params);
    generate_layout(t);
    params->layout.clip = 0.2;
    add_input(t, t->width, t->height, FV_U8, 1);
    int columns = 1 + random_index(t, 3), rows = t->height > 9 ? 1 + random_index(t, 3) : 1;
    fv_image *weights = add_input(t, columns * count_block_values(t), rows, FV_F32, 1);
    for (int i = 0; i < weights->width * rows; i++)
        ((float *)weights->data)[i] = (float)(random_index(t, 201) - 100) / 64;
    /* An image that is smaller than one window leaves nothing to compute. */
    t->is_scalar_only = t->fuzz_parameters || count_blocks(t, t->width) < columns ||
                        count_blocks(t, t->height) < rows;
    add_raw_output(t, WORDS * (size_t)RANDOM_CHOICE(t, 1, 7, 2000), FV_U32);
    add_raw_output(t, 2, FV_S32);
    params->search.window_step = random_int(t, 1, 3);
    params->search.scales = random_int(t, 1, 4);
    params->search.bias = random_real(t, -1, 1);
    params->search.threshold = random_real(t, -3, 1);
    params->search.ratio = random_real(t, 1.01, 1.6);
    params->search.overlap = random_real(t, 0, 1);
}

static fv_status call_hog_detect(fv_context *fv, trial *t)
{
    hog_params *params = GET_PARAMS(t, hog_params);
    fv_detections *list = &params->detections;

    *list = (fv_detections){t->out[0].data, t->out[0].width / WORDS};
    return fv_hog_detect(fv, &t->in[0], &t->in[1], list, get_layout(t), params->search);
}

static void collect_results(trial *t)
{
    const fv_detections *list = &GET_PARAMS(t, hog_params)->detections;
    set_element(&t->out[1], 0, 0, 0, list->count);
    set_element(&t->out[1], 1, 0, 0, (double)list->found);
}

static double compute_overlap(fv_rect a, fv_rect b)
{
    double intersection = fmax(fmin(a.x + a.width, b.x + b.width) - fmax(a.x, b.x), 0) *
                          fmax(fmin(a.y + a.height, b.y + b.height) - fmax(a.y, b.y), 0);
    return intersection / (a.width * a.height + b.width * b.height - intersection);
}

/* Appends every window of one scale, scored from a full descriptor. */
static int add_windows(fv_context *fv, const trial *t, double divisor, fv_detection *windows)
{
    const hog_params *params = GET_PARAMS(t, hog_params);
    const fv_image *weights = &t->in[1];
    int width = (int)(t->width / divisor + 0.5), height = (int)(t->height / divisor + 0.5);
    int values = count_block_values(t),
        pitch = params->layout.block_step * params->layout.cell_size, count = 0;
    if (!count_blocks(t, width) || !count_blocks(t, height))
        return 0;
    fv_image resized = make_filled_image(width, height, FV_U8, 1, 0);
    fv_image blocks =
        make_filled_image(count_blocks(t, width) * values, count_blocks(t, height), FV_F32, 1, 0);
    assert_ok(fv, fv_resize(fv, &t->in[0], &resized, FV_BILINEAR));
    assert_ok(fv, fv_hog(fv, &resized, &blocks, get_layout(t)));
    double scale_x = (double)t->width / width, scale_y = (double)t->height / height;
    int block = params->layout.block_cells * params->layout.cell_size,
        step = params->search.window_step;
    int columns = weights->width / values;
    int box_width = (int)(((columns - 1) * pitch + block) * scale_x + 0.5);
    int box_height = (int)(((weights->height - 1) * pitch + block) * scale_y + 0.5);
    for (int y = 0; y * step + weights->height <= blocks.height; y++) {
        for (int x = 0; x * step * values + weights->width <= blocks.width; x++) {
            double score = params->search.bias;
            for (int row = 0; row < weights->height; row++)
                for (int i = 0; i < weights->width; i++)
                    score += get_element(weights, i, row, 0) *
                             get_element(&blocks, x * step * values + i, y * step + row, 0);
            windows[count++] = (fv_detection){
                {(int)fmin(x * (step * pitch * scale_x) + 0.5, t->width - box_width),
                 (int)fmin(y * (step * pitch * scale_y) + 0.5, t->height - box_height), box_width,
                 box_height},
                (float)score};
        }
    }
    return count;
}

/* Rounding may order near ties either way, so this checks what defines a greedy choice: those
 * listed are windows within the overlap limit, and any other is too weak or overlaps one at least
 * as strong. */
static void verify_hog_detect(const trial *t)
{
    const hog_params *params = GET_PARAMS(t, hog_params);
    const double tolerance = 1e-4, overlap = params->search.overlap;
    fv_detection *windows =
        allocate_test_memory((size_t)t->width * (size_t)t->height * sizeof *windows);
    const fv_detection *listed = t->out[0].data;
    int count = (int)get_element(&t->out[1], 0, 0, 0),
        found = (int)get_element(&t->out[1], 1, 0, 0), total = 0;
    fv_context *fv = fv_create(NULL);
    double divisor = 1;
    for (int i = 0; i < params->search.scales; i++) {
        total += add_windows(fv, t, divisor, windows + total);
        divisor *= params->search.ratio;
    }
    fv_destroy(fv);
    assert_int_equal(count, fmin(found, t->out[0].width / (double)WORDS));
    for (int i = 0; i < count; i++) {
        bool is_window = false;
        for (int k = 0; k < total && !is_window; k++)
            is_window = fabsf(windows[k].score - listed[i].score) < tolerance &&
                        compute_overlap(windows[k].box, listed[i].box) == 1;
        assert_true(is_window && listed[i].score > params->search.threshold);
        for (int k = 0; k < i; k++)
            assert_true(listed[k].score >= listed[i].score &&
                        compute_overlap(listed[k].box, listed[i].box) <= overlap);
    }
    for (int k = 0; k < total; k++) {
        bool is_accounted_for =
            windows[k].score <
            (found > count ? listed[count - 1].score : params->search.threshold) + tolerance;
        for (int i = 0;
             i < count && !is_accounted_for && listed[i].score > windows[k].score - tolerance;
             i++) {
            double window_overlap = compute_overlap(windows[k].box, listed[i].box);
            is_accounted_for = window_overlap > overlap || window_overlap == 1;
        }
        assert_true(is_accounted_for);
    }
}

static void a_template_is_found_at_twice_its_size(fv_context *fv)
{
    fv_image photo = load_test_image("camera.png", 1), src = fv_crop(&photo, 96, 32, 288, 240);
    fv_image head = fv_crop(&src, 64, 32, 128, 128), model = make_filled_image(64, 64, FV_U8, 1, 0);
    fv_image weights = make_filled_image(252, 7, FV_F32, 1, 0);
    assert_ok(fv, fv_resize(fv, &head, &model, FV_BILINEAR));
    assert_ok(fv, fv_hog(fv, &model, &weights, fv_hog_defaults()));
    fv_detection items[4];
    fv_detections list = {items, COUNT(items)};
    assert_ok(fv, fv_hog_detect(fv, &src, &weights, &list, fv_hog_defaults(),
                                (fv_hog_search){-44, 0, 1, 64, sqrt(2), 0.3}));
    assert_int_equal(list.found, 1);
    assert_true(compute_overlap(items[0].box, (fv_rect){64, 32, 128, 128}) == 1);
    weights.width--;
    assert_rejected(
        fv, FV_ERROR_SHAPE, "must be a multiple",
        fv_hog_detect(fv, &src, &weights, &list, fv_hog_defaults(), (fv_hog_search){0}));
}

static void ties_are_in_raster_order(fv_context *fv)
{
    fv_image src = make_filled_image(48, 32, FV_U8, 1, 9),
             weights = make_filled_image(36, 1, FV_F32, 1, 1);
    fv_detection items[4];
    fv_detections list = {items, COUNT(items)};
    assert_ok(fv, fv_hog_detect(fv, &src, &weights, &list, fv_hog_defaults(),
                                (fv_hog_search){1, 0, 1, 3, 1.2, 0}));
    assert_int_equal(list.found, 6);
    for (int i = 0; i < COUNT(items); i++)
        assert_true(compute_overlap(items[i].box, (fv_rect){i % 3 * 16, i / 3 * 16, 16, 16}) == 1);
}

TEST_SUITE
{
    static const operation operations[] = {{"hog_detect", generate_case, call_hog_detect, NULL,
                                            NO_WINDOWS, verify_hog_detect, collect_results, 24, 120,
                                            70}};
    static const unit_test unit_tests[] = {UNIT_TEST(a_template_is_found_at_twice_its_size),
                                           UNIT_TEST(ties_are_in_raster_order)};
    REGISTER_TESTS(operations, unit_tests);
}
