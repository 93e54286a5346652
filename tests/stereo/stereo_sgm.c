#include "tests/stereo/pair.h"

static void generate_case(trial *t)
{
    fv_stereo_sgm_options *options = GET_PARAMS(t, fv_stereo_sgm_options);
    add_stereo_pair(t);
    options->min_disparity = random_int(t, -40, 10);
    options->disparity_count = 16 * RANDOM_CHOICE(t, 1, 2, 3, 4, 4, 5, 6, 8, 9);
    options->block_size = RANDOM_CHOICE(t, 3, 5, 7, 9, 11);
    options->small_penalty = random_int(t, 0, 20);
    options->large_penalty = random_int(t, 20, 61);
    options->uniqueness_ratio = random_int(t, 0, 40);
    options->max_left_right_difference = random_int(t, -1, 3);
}

static fv_status call_stereo_sgm(fv_context *fv, trial *t)
{
    return fv_stereo_sgm(fv, &t->in[0], &t->in[1], &t->out[0],
                         *GET_PARAMS(t, fv_stereo_sgm_options));
}

static unsigned compute_census(const fv_image *image, int x, int y, int radius)
{
    const int offsets[] = {-radius, -(radius + 1) / 2, 0, (radius + 1) / 2, radius};
    unsigned code = 0;
    for (int i = 0; i < 25; i++)
        code = 2 * code + (get_clamped_pixel(image, x + offsets[i % 5], y + offsets[i / 5]) <
                           get_clamped_pixel(image, x, y));
    return code;
}

typedef int cost_vector[256];

/* Hirschmüller's recurrence. */
static void advance_path(const fv_stereo_sgm_options *options, int *path, const int *costs,
                         int *totals)
{
    cost_vector old;
    memcpy(old, path, sizeof old);
    int minimum = old[find_best_disparity(old, options->disparity_count)];
    for (int d = 0; d < options->disparity_count; d++) {
        int best = minimum + options->large_penalty;
        for (int e = d ? d - 1 : 0; e <= d + 1 && e < options->disparity_count; e++)
            if (old[e] + (e != d) * options->small_penalty < best)
                best = old[e] + (e != d) * options->small_penalty;
        path[d] = costs[d] + best - minimum;
        totals[d] += path[d];
    }
}

/* For images of one stripe. */
static void verify_disparities(const trial *t)
{
    const fv_stereo_sgm_options *options = GET_PARAMS(t, fv_stereo_sgm_options);
    int width = t->width, count = options->disparity_count, radius = options->block_size / 2;
    int first = (int)fmax(options->min_disparity + count - 1, 0),
        end = width + (int)fmin(options->min_disparity, 0);
    size_t bytes = sizeof(cost_vector) * (size_t)width;
    cost_vector *vertical = memset(allocate_test_memory(bytes), 0, bytes);
    cost_vector *costs = allocate_test_memory(bytes), *totals = allocate_test_memory(bytes);
    unsigned *codes = allocate_test_memory(sizeof(unsigned) * (size_t)width);
    int *best = allocate_test_memory(sizeof(int) * (size_t)width);
    for (int y = 0; y < t->height && y < 128; y++) {
        cost_vector from_left = {0}, from_right = {0};
        memset(totals, 0, bytes);
        for (int x = 0; x < width; x++)
            codes[x] = compute_census(&t->in[1], x, y, radius);
        for (int x = first; x < end; x++) {
            unsigned code = compute_census(&t->in[0], x, y, radius);
            for (int d = 0; d < count; d++)
                costs[x][d] = __builtin_popcount(code ^ codes[x - options->min_disparity - d]);
            advance_path(options, vertical[x], costs[x], totals[x]);
            advance_path(options, from_left, costs[x], totals[x]);
        }
        for (int x = end - 1; x >= first; x--) {
            advance_path(options, from_right, costs[x], totals[x]);
            best[x] = find_best_disparity(totals[x], count);
        }
        for (int x = 0; x < width; x++) {
            int expected = -16, best_column = x;
            if (x >= first && x < end) {
                for (int u = end - 1; u >= first; u--)
                    if (u - best[u] == x - best[x] &&
                        totals[u][best[u]] <=
                            totals[best_column][best[best_column]] - (u > best_column))
                        best_column = u;
                if (options->max_left_right_difference < 0 ||
                    abs(best_column - x) <= options->max_left_right_difference)
                    expected = compute_disparity(totals[x], count, options->uniqueness_ratio);
            }
            assert_int_equal((int)get_element(&t->out[0], x, y, 0),
                             expected + 16 * options->min_disparity);
        }
    }
}

static void stripes_do_not_depend_on_workers(fv_context *fv)
{
    fv_image left = make_noise_image(40, 300, FV_U8, 1, 1),
             right = make_noise_image(40, 300, FV_U8, 1, 2);
    fv_image expected = make_filled_image(40, 300, FV_S16, 1, 0),
             actual = make_filled_image(40, 300, FV_S16, 1, 1);
    fv_stereo_sgm_options options = fv_stereo_sgm_defaults();
    options.disparity_count = 16;
    assert_ok(fv, fv_stereo_sgm(fv, &left, &right, &expected, options));
    use_test_workers(fv, 3);
    assert_ok(fv, fv_stereo_sgm(fv, &left, &right, &actual, options));
    assert_same_image(&actual, &expected);
    assert_ok(fv, fv_use_window(fv, &(fv_window){131, 270}));
    assert_ok(fv, fv_stereo_sgm(fv, &left, &right, &actual, options));
    assert_same_image(&actual, &expected);
}

TEST_SUITE
{
    static const operation operations[] = {{"stereo_sgm", generate_case, call_stereo_sgm, NULL, 0,
                                            verify_disparities, NULL, 40, 190, 10}};
    static const unit_test unit_tests[] = {UNIT_TEST(stripes_do_not_depend_on_workers)};
    REGISTER_TESTS(operations, unit_tests);
}
