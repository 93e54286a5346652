#include "tests/harness/harness.h"

static void add_template_inputs(trial *t)
{
    int width = 1 + random_index(t, t->width < 40 ? t->width : 40);
    int height = 1 + random_index(t, t->height < 30 ? t->height : 30);
    add_input(t, t->width, t->height, FV_U8, 1);
    add_input(t, width, height, FV_U8, 1);
    *GET_PARAMS(t, fv_template_method) = random_int(t, FV_TEMPLATE_SSD, FV_TEMPLATE_ZNCC);
}

static void generate_map(trial *t)
{
    add_template_inputs(t);
    add_output(t, t->width - t->in[1].width + 1, t->height - t->in[1].height + 1, FV_F32, 1);
    t->relative_tolerance[0] = *GET_PARAMS(t, fv_template_method) == FV_TEMPLATE_SSD ? 6e-8 : 4e-7;
}

static fv_status call_match(fv_context *fv, trial *t)
{
    return fv_match_template(fv, &t->in[0], &t->in[1], &t->out[0],
                             *GET_PARAMS(t, fv_template_method));
}

static double compute_score(const fv_image *src, const fv_image *pattern, int x, int y,
                            fv_template_method method)
{
    int64_t area = (int64_t)pattern->width * pattern->height, p = 0, t = 0, pp = 0, tt = 0, pt = 0;
    for (int v = 0; v < pattern->height; v++) {
        const uint8_t *patch_row = fv_image_row(src, y + v),
                      *pattern_row = fv_image_row(pattern, v);
        for (int u = 0; u < pattern->width; u++) {
            int64_t a = patch_row[x + u], b = pattern_row[u];
            p += a, t += b, pp += a * a, tt += b * b, pt += a * b;
        }
    }
    if (method == FV_TEMPLATE_SSD)
        return (double)(pp + tt - 2 * pt);
    double norm = sqrt((double)(area * pp - p * p) * (double)(area * tt - t * t));
    return norm ? (double)(area * pt - p * t) / norm : 0;
}

static double compute_expected(const trial *t, int output, int x, int y, int channel)
{
    (void)output, (void)channel;
    return compute_score(&t->in[0], &t->in[1], x, y, *GET_PARAMS(t, fv_template_method));
}

static void generate_best(trial *t)
{
    add_template_inputs(t);
    add_raw_output(t, 3, FV_S32);
}

static fv_status call_find(fv_context *fv, trial *t)
{
    return fv_find_template(fv, &t->in[0], &t->in[1], t->out[0].data,
                            *GET_PARAMS(t, fv_template_method));
}

static void verify_best(const trial *t)
{
    const fv_template_match *match = t->out[0].data;
    bool is_ssd = *GET_PARAMS(t, fv_template_method) == FV_TEMPLATE_SSD;
    double best = compute_expected(t, 0, match->x, match->y, 0);
    assert_true(fabs(match->score - best) <= 4e-7 * fabs(best));
    for (int y = 0; y <= t->height - t->in[1].height; y++) {
        for (int x = 0; x <= t->width - t->in[1].width; x++) {
            double score = compute_expected(t, 0, x, y, 0);
            bool is_earlier = y < match->y || (y == match->y && x < match->x);
            assert_true(is_ssd ? (float)score > match->score ||
                                     ((float)score == match->score && !is_earlier)
                               : score <= best + 8e-7);
        }
    }
}

static void check_sampled_scores(fv_context *fv, const fv_image *src, const fv_image *pattern,
                                 fv_template_method method)
{
    fv_image scores = make_filled_image(src->width - pattern->width + 1,
                                        src->height - pattern->height + 1, FV_F32, 1, 9);
    assert_ok(fv, fv_match_template(fv, src, pattern, &scores, method));
    for (int i = 0; i < 12; i++) {
        int x = (scores.width - 1) * i / 11, y = (scores.height - 1) * (i * 5 % 12) / 11;
        double expected = compute_score(src, pattern, x, y, method);
        assert_true(fabs(get_element(&scores, x, y, 0) - expected) <= 4e-7 * fabs(expected));
    }
}

static void several_tiles_are_exact(fv_context *fv)
{
    fv_image src = make_noise_image(300, 260, FV_U8, 1, 1), pattern = fv_crop(&src, 20, 30, 61, 57);
    check_sampled_scores(fv, &src, &pattern, FV_TEMPLATE_ZNCC);
}

/* The transform's tiles have sides of 2ⁿ and of 3·2ⁿ, and ends that are not whole strips. */
static void tiles_of_both_radices_are_exact(fv_context *fv)
{
    static const int sizes[][4] = {{96, 64, 40, 33}, {128, 192, 70, 90}, {190, 95, 97, 64}};
    for (int i = 0; i < COUNT(sizes); i++) {
        fv_image src = make_noise_image(sizes[i][0], sizes[i][1], FV_U8, 1, 2),
                 pattern = make_noise_image(sizes[i][2], sizes[i][3], FV_U8, 1, 3);
        check_sampled_scores(fv, &src, &pattern, FV_TEMPLATE_SSD);
    }
}

static void the_largest_sums_do_not_wrap(fv_context *fv)
{
    fv_image src = make_filled_image(300, 290, FV_U8, 1, 255);
    for (int value = 0; value <= 255; value += 255) {
        fv_image pattern = make_filled_image(256, 256, FV_U8, 1, value);
        set_element(&pattern, 0, 0, 0, 255);
        check_sampled_scores(fv, &src, &pattern, value ? FV_TEMPLATE_ZNCC : FV_TEMPLATE_SSD);
    }
    fv_template_match match;
    assert_rejected(fv, FV_ERROR_SHAPE, "at most 256x256",
                    fv_find_template(fv, &src, &src, &match, FV_TEMPLATE_SSD));
}

TEST_SUITE
{
    static const operation operations[] = {{"match_template", generate_map, call_match,
                                            compute_expected, NO_WINDOWS, .trials = 30,
                                            .max_width = 90, .max_height = 50},
                                           {"find_template", generate_best, call_find, NULL,
                                            NO_WINDOWS, verify_best, NULL, 15, 50, 20}};
    static const unit_test unit_tests[] = {
        UNIT_TEST(tiles_of_both_radices_are_exact),
        UNIT_TEST(several_tiles_are_exact),
        {"the_largest_sums_do_not_wrap", the_largest_sums_do_not_wrap, true}};
    REGISTER_TESTS(operations, unit_tests);
}
