/* Tests of fv_refine_corners(). */
#include "tests/feature/keypoints.h"

enum { CORNERS = 12 };

typedef struct {
    fv_keypoints list;
    fv_keypoint items[CORNERS];
    int radius, dead_zone, iterations;
} refine_params;

static void generate_case(trial *t)
{
    refine_params *params = GET_PARAMS(t, refine_params);
    add_input(t, t->width, t->height, FV_U8, 1);
    fv_keypoint *items = add_raw_input(t, 4 * (size_t)CORNERS, FV_F32)->data;
    for (int i = 0; i < CORNERS; i++) { /* in 64ths, which the library does not round */
        items[i].x = (float)(rint(random_real(t, -1, t->width) * 64) / 64);
        items[i].y = (float)(rint(random_real(t, -1, t->height) * 64) / 64);
    }
    add_raw_output(t, 4 * (size_t)CORNERS, FV_F32);
    params->radius = random_int(t, 1, RANDOM_CHOICE(t, 5, 9, FV_MAX_REFINE_RADIUS));
    params->dead_zone = random_int(t, -1, params->radius > 2);
    params->iterations = random_index(t, 3) ? 1 : random_int(t, 1, 10);
    t->tolerance[0] = 0.005;
    t->relative_tolerance[0] = 1e-7;
}

/* The list is in the trial's parameters, so that a rejected call leaves the output unchanged. */
static fv_keypoint *get_items(trial *t)
{
    return GET_PARAMS(t, refine_params)->items;
}

static fv_status call_refine(fv_context *fv, trial *t)
{
    refine_params *params = GET_PARAMS(t, refine_params);
    fv_keypoints *list = &params->list;
    *list = (fv_keypoints){memcpy(get_items(t), t->in[1].data, CORNERS * sizeof(fv_keypoint)),
                           CORNERS, CORNERS};
    return fv_refine_corners(
        fv, &t->in[0], list,
        (fv_refinement){params->radius, params->dead_zone, params->iterations, 0.01});
}

/* Also resets the list, for a pipeline's second run. */
static void collect_results(trial *t)
{
    memcpy(t->out[0].data, get_items(t), CORNERS * sizeof(fv_keypoint));
    memcpy(get_items(t), t->in[1].data, CORNERS * sizeof(fv_keypoint));
}

static double sample_bilinear(const fv_image *src, double x, double y)
{
    const fv_border border = fv_border_of(FV_BORDER_REPLICATE);
    double sum = 0;
    for (int v = (int)floor(y); v <= floor(y) + 1; v++)
        for (int u = (int)floor(x); u <= floor(x) + 1; u++)
            sum +=
                (1 - fabs(x - u)) * (1 - fabs(y - v)) * get_border_element(src, &border, u, v, 0);
    return sum;
}

/* One step's coordinate, where that is well conditioned and clear of the limits. */
static double compute_expected(const trial *t, int, int element, int, int)
{
    const refine_params *params = GET_PARAMS(t, refine_params);
    const fv_image *src = &t->in[0];
    const fv_keypoint *start = (const fv_keypoint *)t->in[1].data + element / 4;
    double x = start->x, y = start->y, a = 0, b = 0, c = 0, p = 0, q = 0;
    if (element % 4 > 1 || x < 0 || y < 0 || x >= t->width || y >= t->height)
        return get_element(&t->in[1], element, 0, 0);
    int radius = params->radius;
    for (int v = -radius; v <= radius && params->iterations == 1; v++) {
        for (int u = -radius; u <= radius; u++) {
            double gx =
                sample_bilinear(src, x + u + 1, y + v) - sample_bilinear(src, x + u - 1, y + v);
            double gy =
                sample_bilinear(src, x + u, y + v + 1) - sample_bilinear(src, x + u, y + v - 1);
            double weight = abs(u) <= params->dead_zone && abs(v) <= params->dead_zone
                                ? 0
                                : exp(-1.0 * (u * u + v * v) / (radius * radius));
            a += weight * gx * gx;
            b += weight * gx * gy;
            c += weight * gy * gy;
            p += weight * gx * (gx * u + gy * v);
            q += weight * gy * (gx * u + gy * v);
        }
    }
    double determinant = a * c - b * b, dx = (c * p - b * q) / determinant,
           dy = (a * q - b * p) / determinant;
    bool is_stable = determinant > 0.05 * (a + c) * (a + c) &&
                     fmax(fabs(dx), fabs(dy)) < radius - 0.1 && fmin(x + dx, y + dy) > 0.1 &&
                     fmin(t->width - x - dx, t->height - y - dy) > 0.1;
    return !is_stable ? NAN : element % 4 ? y + dy : x + dx;
}

static void finds_the_crossing_of_a_chessboard(fv_context *fv)
{
    fv_image src = make_filled_image(40, 40, FV_U8, 1, 0);
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 40; x++)
            set_element(&src, x, y, 0, 128 + 100 * tanh(x - 20.3) * tanh(y - 17.8));
    fv_keypoint items[] = {{22, 16, 5}, {NAN, 3}, {2, 2}, {22, 16}};
    fv_keypoints corners = {items, 4, 3};
    fv_refinement refinement = {5, -1, 40, 0.001};
    assert_ok(fv, fv_refine_corners(fv, &src, &corners, refinement));
    assert_true(hypot(items[0].x - 20.3, items[0].y - 17.8) < 0.05 && items[0].score == 5);
    assert_true(isnan(items[1].x) && items[1].y == 3 && items[2].x == 2 && items[3].x == 22);
    assert_ok(fv, fv_refine_corners(fv, &src, &(fv_keypoints){0}, refinement));
    corners.count = 5;
    assert_rejected(fv, FV_ERROR_RANGE, "count", fv_refine_corners(fv, &src, &corners, refinement));
}

static void follows_a_detector_in_a_pipeline(fv_context *fv)
{
    fv_image src = make_noise_image(90, 60, FV_U8, 1, 3);
    fv_keypoints lists[] = {allocate_keypoints(30), allocate_keypoints(30)};
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    for (int i = 0; i < 2; i++) {
        fv_context *context = i ? fv_pipeline_recorder(pipeline) : fv;
        assert_ok(context, fv_good_features(context, &src, NULL, &lists[i], fv_shi_tomasi(3),
                                            (fv_corner_limits){20, 0.1, 5}));
        assert_ok(context,
                  fv_refine_corners(context, &src, &lists[i], (fv_refinement){3, -1, 5, 0}));
    }
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_run(pipeline));
    fv_pipeline_destroy(pipeline);
    assert_int_equal(lists[1].count, 20);
    assert_memory_equal(lists[0].items, lists[1].items, 20 * sizeof(fv_keypoint));
}

TEST_SUITE
{
    static const operation operations[] = {{"refine_corners", generate_case, call_refine,
                                            compute_expected, NO_WINDOWS | COST_BY_INPUT, NULL,
                                            collect_results, .max_height = 60}};
    static const unit_test unit_tests[] = {UNIT_TEST(finds_the_crossing_of_a_chessboard),
                                           UNIT_TEST(follows_a_detector_in_a_pipeline)};
    REGISTER_TESTS(operations, unit_tests);
}
