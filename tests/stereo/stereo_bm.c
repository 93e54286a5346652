#include "tests/stereo/pair.h"

static void generate_case(trial *t)
{
    fv_stereo_bm_options *options = GET_PARAMS(t, fv_stereo_bm_options);
    add_stereo_pair(t);
    options->min_disparity = random_int(t, -40, 10);
    options->disparity_count = 16 * RANDOM_CHOICE(t, 1, 2, 3, 4);
    options->block_size = RANDOM_CHOICE(t, 5, 5, 7, 15, 33, 51);
    options->prefilter_cap = random_int(t, 1, random_index(t, 2) ? 31 : 63);
    options->texture_threshold = random_int(t, 0, 400);
    options->uniqueness_ratio = random_int(t, 0, random_index(t, 3) ? 20 : 100);
}

static fv_status call_stereo_bm(fv_context *fv, trial *t)
{
    return fv_stereo_bm(fv, &t->in[0], &t->in[1], &t->out[0], *GET_PARAMS(t, fv_stereo_bm_options));
}

/* The clipped gradients, extended by `margin` on each side. */
static int *compute_gradients(const fv_image *image, int cap, int margin)
{
    int width = image->width + 2 * margin, height = image->height + 2 * margin;
    int *gradients = allocate_test_memory(sizeof(int) * (size_t)width * (size_t)height);
    for (int i = 0; i < width * height; i++) {
        int row = i / width - margin, x = i % width - margin,
            y = (int)clamp(row, 0, image->height - 1), sum = 0;
        for (int dy = -1; dy <= 1 && x > 0 && x < image->width - 1; dy++)
            sum += (2 - abs(dy)) * (get_clamped_pixel(image, x + 1, y + dy) -
                                    get_clamped_pixel(image, x - 1, y + dy));
        gradients[i] = (int)clamp(sum, -cap, cap);
    }
    return gradients;
}

static void verify_disparities(const trial *t)
{
    const fv_stereo_bm_options *options = GET_PARAMS(t, fv_stereo_bm_options);
    int size = options->block_size, stride = t->width + size - 1, limit = 65535 / (size * size);
    const int *left = compute_gradients(&t->in[0], options->prefilter_cap, size / 2);
    const int *right = compute_gradients(&t->in[1], options->prefilter_cap, size / 2);
    /* Large blocks are sampled, to bound the time. */
    for (int pixel = 0; pixel < t->width * t->height; pixel += 1 + size * size / 60) {
        int x = pixel % t->width, y = pixel / t->width, costs[256] = {0}, texture = 0,
            expected = -16;
        if (x - options->min_disparity < t->width &&
            x - options->min_disparity - options->disparity_count >= -1) {
            for (int i = 0; i < size * size; i++) {
                int offset = (y + i / size) * stride + x + i % size;
                texture += abs(left[offset]);
                for (int d = 0; d < options->disparity_count; d++) {
                    int difference = abs(left[offset] - right[offset - options->min_disparity - d]);
                    costs[d] += difference < limit ? difference : limit;
                }
            }
            if (texture >= options->texture_threshold)
                expected =
                    compute_disparity(costs, options->disparity_count, options->uniqueness_ratio);
        }
        assert_int_equal((int)get_element(&t->out[0], x, y, 0),
                         expected + 16 * options->min_disparity);
    }
}

static void the_largest_disparity_is_found(fv_context *fv)
{
    fv_image scene = make_noise_image(560, 6, FV_U8, 1, 1);
    fv_image left = fv_crop(&scene, 0, 0, 300, 6), right = fv_crop(&scene, 255, 0, 300, 6);
    fv_image disparity = make_filled_image(300, 6, FV_S16, 1, 0),
             valid = fv_crop(&disparity, 255, 0, 35, 6);
    fv_stereo_bm_options options = fv_stereo_bm_defaults();
    options.disparity_count = 256;
    options.uniqueness_ratio = 0;
    assert_ok(fv, fv_stereo_bm(fv, &left, &right, &disparity, options));
    assert_elements(&valid, 255 * 16);
    options.disparity_count = 40;
    assert_rejected(fv, FV_ERROR_RANGE, "multiple of 16",
                    fv_stereo_bm(fv, &left, &right, &disparity, options));
}

TEST_SUITE
{
    static const operation operations[] = {{"stereo_bm", generate_case, call_stereo_bm, NULL, 0,
                                            verify_disparities, NULL, 30, 130, 14}};
    static const unit_test unit_tests[] = {UNIT_TEST(the_largest_disparity_is_found)};
    REGISTER_TESTS(operations, unit_tests);
}
