#include "tests/harness/harness.h"

#include <stdlib.h>

enum { ITEMS, COUNTS };

typedef struct {
    fv_hough_options options;
    fv_lines lines;
    fv_segments segments;
} hough_params;

static void add_hough_views(trial *t, size_t item_words)
{
    fv_hough_options *options = &GET_PARAMS(t, hough_params)->options;
    fv_image *edges = add_input(t, t->width, t->height, FV_U8, 1);
    int percent = RANDOM_CHOICE(t, 0, 3, 20);
    add_raw_output(t, item_words * (size_t)RANDOM_CHOICE(t, 1, 5, 3000), FV_S32);
    add_raw_output(t, 2, FV_S32);
    options->rho_step = random_real(t, 0.5, 3);
    options->angle_count = random_int(t, 1, has_slow_oracle(t) ? 3 : 50);
    options->min_votes = random_int(t, 1, 15);
    options->min_length = random_int(t, 0, 12);
    options->max_gap = random_int(t, 0, 4);
    /* The pixels come last, so that a seed gives the same options at every size. */
    for (int i = 0; i < t->width * t->height; i++) {
        int x = i % t->width, y = i / t->width;
        set_element(edges, x, y, 0,
                    random_index(t, 100) < (y == 3 || x == 2 * y ? 90 : percent) ? 1 + x % 255 : 0);
    }
}

static void generate_lines(trial *t)
{
    add_hough_views(t, 3);
}

static void generate_segments(trial *t)
{
    add_hough_views(t, 4);
}

static fv_status call_lines(fv_context *fv, trial *t)
{
    hough_params *params = GET_PARAMS(t, hough_params);
    params->lines = (fv_lines){t->out[ITEMS].data, t->out[ITEMS].width / 3};
    return fv_hough_lines(fv, &t->in[0], &params->lines, params->options);
}

static fv_status call_segments(fv_context *fv, trial *t)
{
    hough_params *params = GET_PARAMS(t, hough_params);
    params->segments = (fv_segments){t->out[ITEMS].data, t->out[ITEMS].width / 4};
    return fv_hough_segments(fv, &t->in[0], &params->segments, params->options);
}

static void collect_counts(trial *t)
{
    const hough_params *params = GET_PARAMS(t, hough_params);
    set_element(&t->out[COUNTS], 0, 0, 0, params->lines.count + params->segments.count);
    set_element(&t->out[COUNTS], 1, 0, 0, (double)(params->lines.found + params->segments.found));
}

static void verify_lines(const trial *t)
{
    enum { MAX_RHO = 300 };
    const fv_hough_options *options = &GET_PARAMS(t, hough_params)->options;
    size_t bytes = sizeof(int[2 * MAX_RHO]) * (size_t)(options->angle_count + 2);
    int (*votes)[2 * MAX_RHO] = memset(allocate_test_memory(bytes), 0, bytes);
    for (int angle = 0; angle < options->angle_count; angle++) {
        double theta = M_PI * angle / options->angle_count;
        float c = (float)(cos(theta) / options->rho_step),
              s = (float)(sin(theta) / options->rho_step);
        for (int y = 0; y < t->height; y++)
            for (int x = 0; x < t->width; x++)
                votes[angle + 1][MAX_RHO + lrintf(c * (float)x + s * (float)y)] +=
                    get_element(&t->in[0], x, y, 0) != 0;
    }
    const fv_line *lines = t->out[ITEMS].data;
    int found = 0, capacity = t->out[ITEMS].width / 3, max_votes = 0;
    for (int count = INT32_MAX; count >= options->min_votes; count = max_votes) {
        max_votes = 0;
        for (int row = 1; row <= options->angle_count; row++) {
            for (int i = 1; i < 2 * MAX_RHO - 1; i++) {
                max_votes =
                    votes[row][i] < count && votes[row][i] > max_votes ? votes[row][i] : max_votes;
                if (votes[row][i] != count || count <= votes[row][i - 1] ||
                    count < votes[row][i + 1] || count <= votes[row - 1][i] ||
                    count < votes[row + 1][i])
                    continue;
                fv_line expected = {(float)((i - MAX_RHO) * options->rho_step),
                                    (float)(M_PI * (row - 1) / options->angle_count), count};
                if (found < capacity)
                    assert_memory_equal(&lines[found], &expected, sizeof expected);
                found++;
            }
        }
    }
    assert_elements(&t->out[COUNTS], found < capacity ? found : capacity, found);
}

/* Segments end at edge pixels, are sorted by length, and have no gap over max_gap. */
static void verify_segments(const trial *t)
{
    const fv_hough_options *options = &GET_PARAMS(t, hough_params)->options;
    const fv_segment *s = t->out[ITEMS].data;
    for (int i = 0, previous = INT32_MAX; i < get_element(&t->out[COUNTS], 0, 0, 0); i++, s++) {
        int length = (int)fmax(abs(s->x2 - s->x1), abs(s->y2 - s->y1)), gap = 0;
        assert_in_range(length, options->min_length, previous);
        previous = length;
        assert_true(get_element(&t->in[0], s->x1, s->y1, 0) &&
                    get_element(&t->in[0], s->x2, s->y2, 0));
        for (int step = 1; step < length; step++) {
            double x = s->x1 + (double)step * (s->x2 - s->x1) / length,
                   y = s->y1 + (double)step * (s->y2 - s->y1) / length;
            gap = get_element(&t->in[0], (int)floor(x), (int)floor(y), 0) ||
                          get_element(&t->in[0], (int)ceil(x), (int)ceil(y), 0)
                      ? 0
                      : gap + 1;
            assert_in_range(gap, 0, options->max_gap);
        }
    }
}

static void gaps_split_segments(fv_context *fv)
{
    fv_image edges = make_filled_image(200, 120, FV_U8, 1, 0);
    for (int x = 5; x < 190; x++)
        set_element(&edges, x, 7, 0, (x < 40 || x >= 50) && (x < 120 || x >= 131));
    for (int y = 20; y <= 110; y++)
        set_element(&edges, 150 - y, y, 0, 255);
    fv_segment items[4];
    fv_segments segments = {items, COUNT(items)};
    fv_hough_options options = fv_hough_defaults();
    options.min_votes = 25;
    assert_ok(fv, fv_hough_segments(fv, &edges, &segments, options));
    const fv_segment expected[] = {{5, 7, 119, 7}, {130, 20, 40, 110}, {131, 7, 189, 7}};
    assert_int_equal(segments.found, 3);
    assert_memory_equal(&items[0], &expected[0], sizeof *items);
    assert_int_equal(abs(items[1].x2 - items[1].x1), expected[1].x1 - expected[1].x2);
    assert_memory_equal(&items[2], &expected[2], sizeof *items);
}

/* Votes beyond a byte: a dotted line stays below min_length, and a solid one needs 400 votes. */
static void large_vote_counts_are_exact(fv_context *fv)
{
    fv_image edges = make_filled_image(1500, 9, FV_U8, 1, 0);
    for (int x = 0; x < 1500; x++) {
        set_element(&edges, x, 1, 0, x % 2);
        set_element(&edges, x, 4, 0, x < 400);
        set_element(&edges, x, 7, 0, x < 399);
    }
    fv_segment items[4];
    fv_segments segments = {items, COUNT(items)};
    assert_ok(fv, fv_hough_segments(fv, &edges, &segments, (fv_hough_options){1, 2, 400, 30, 0}));
    assert_int_equal(segments.found, 1);
    assert_memory_equal(items, (&(fv_segment){0, 4, 399, 4}), sizeof *items);
    assert_ok(fv, fv_hough_segments(fv, &edges, &segments, (fv_hough_options){1, 2, 300, 30, 0}));
    assert_int_equal(segments.found, 2);
}

TEST_SUITE
{
    static const operation operations[] = {{"hough_lines", generate_lines, call_lines, NULL,
                                            NO_WINDOWS, verify_lines, collect_counts, 25, 100},
                                           {"hough_segments", generate_segments, call_segments,
                                            NULL, NO_WINDOWS, verify_segments, collect_counts, 25,
                                            100}};
    static const unit_test unit_tests[] = {UNIT_TEST(gaps_split_segments),
                                           UNIT_TEST(large_vote_counts_are_exact)};
    REGISTER_TESTS(operations, unit_tests);
}
