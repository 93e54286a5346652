/* Tests of Lucas–Kanade tracking. */
#include "tests/harness/harness.h"

enum { POINTS = 24 };

typedef struct {
    fv_keypoints points;
    fv_tracks tracks;
    fv_track_options options;
    double shift_x, shift_y;
} track_params;

static double sample_bilinear(const fv_image *image, double x, double y)
{
    fv_border border = fv_border_of(FV_BORDER_REPLICATE);
    double sum = 0;
    for (int k = 0; k < 4; k++) {
        int column = (int)floor(x) + k % 2, row = (int)floor(y) + k / 2;
        sum += get_border_element(image, &border, column, row, 0) * (1 - fabs(x - column)) *
               (1 - fabs(y - row));
    }
    return sum;
}

/* dst(x + dx, y + dy) = src(x, y), sampled bilinearly. */
static void shift_image(const fv_image *src, const fv_image *dst, double dx, double dy)
{
    for (int y = 0; y < dst->height; y++)
        for (int x = 0; x < dst->width; x++)
            set_element(dst, x, y, 0, sample_bilinear(src, x - dx, y - dy));
}

static void generate_case(trial *t)
{
    track_params *params = GET_PARAMS(t, track_params);
    add_input(t, t->width, t->height, FV_U8, 1);
    add_input(t, t->width, t->height, FV_U8, 1);
    double dx = random_index(t, 17) / 8.0 - 1, dy = random_index(t, 17) / 8.0 - 1;
    for (int i = 0, contrast_shift = random_index(t, 3) * 3; i < t->width * t->height; i++)
        ((uint8_t *)t->in[0].data)[i] >>= contrast_shift;
    if (random_index(t, 4) && t->width * t->height < 50000)
        shift_image(&t->in[0], &t->in[1], dx, dy);
    fv_keypoint *points = add_raw_input(t, 4 * POINTS, FV_F32)->data;
    fv_track *tracks = add_raw_output(t, 4 * POINTS, FV_U32)->data;
    for (int i = 0; i < POINTS; i++) {
        points[i].x = (float)random_real(t, -1, t->width);
        points[i].y = (float)random_real(t, -1, t->height);
        tracks[i].x = points[i].x + (float)random_real(t, -2, 2);
        tracks[i].y = points[i].y + (float)random_real(t, -2, 2);
    }
    params->options.window = random_int(t, 3, FV_MAX_TRACK_WINDOW);
    params->options.levels = random_int(t, 1, 5);
    params->options.iterations = random_int(t, 1, 12);
    params->options.use_guesses = random_index(t, 2);
    params->options.epsilon = random_real(t, 0, 0.1);
    params->options.min_eigenvalue = random_real(t, 0, 1e-3);
    params->options.max_round_trip = random_index(t, 2) ? 0 : random_real(t, 0, 1);
}

static fv_status call_track(fv_context *fv, trial *t)
{
    track_params *params = GET_PARAMS(t, track_params);
    fv_keypoints *points = &params->points;
    fv_tracks *tracks = &params->tracks;
    *points = (fv_keypoints){t->in[2].data, POINTS, POINTS - 1};
    *tracks = (fv_tracks){t->out[0].data, POINTS};
    return fv_track_points(fv, &t->in[0], &t->in[1], points, tracks, params->options);
}

static bool is_inside(const fv_image *image, double x, double y, double margin)
{
    return x >= margin - 0.5 && x < image->width - 0.5 - margin && y >= margin - 0.5 &&
           y < image->height - 0.5 - margin;
}

static double compute_mean_difference(const fv_image *previous, const fv_image *next,
                                      fv_keypoint point, fv_track track, int window)
{
    double sum = 0;
    for (int i = 0; i < window * window; i++) {
        int x = (int)floor(point.x + 0.5) + i % window - window / 2;
        int y = (int)floor(point.y + 0.5) + i / window - window / 2;
        sum += fabs(sample_bilinear(next, x + (track.x - point.x), y + (track.y - point.y)) -
                    get_element(previous, x, y, 0));
    }
    return sum / (window * window);
}

static void verify_track(const trial *t)
{
    const track_params *params = GET_PARAMS(t, track_params);
    const fv_keypoint *points = t->in[2].data;
    const fv_track *tracks = t->out[0].data;
    for (int i = 0; i < POINTS - 1; i++) {
        if (!is_inside(&t->in[0], points[i].x, points[i].y, 0))
            assert_int_equal(tracks[i].status, FV_TRACK_OUTSIDE);
        if (tracks[i].status != FV_TRACK_FOUND) {
            assert_true(tracks[i].x == points[i].x && tracks[i].y == points[i].y &&
                        tracks[i].error == 0);
            continue;
        }
        assert_true(is_inside(&t->in[0], tracks[i].x, tracks[i].y, 0));
        int margin = params->options.window / 2 + 3;
        if (is_inside(&t->in[0], points[i].x, points[i].y, margin) &&
            is_inside(&t->in[0], tracks[i].x, tracks[i].y, margin))
            assert_float_equal(tracks[i].error,
                               compute_mean_difference(&t->in[0], &t->in[1], points[i], tracks[i],
                                                       params->options.window),
                               2);
    }
}

/* A wave of parabolic arcs with period 20, within ±50. sin() would differ between C libraries. */
static double get_wave_value(double position)
{
    double phase = remainder(position, 20);
    return 2 * phase * (10 - fabs(phase));
}

/* A smooth texture with gradients in every direction, shifted by under a pixel: no point may be
 * lost. */
static void generate_textured_case(trial *t)
{
    track_params *params = GET_PARAMS(t, track_params);
    enum { MARGIN = 20 };
    int inner_width = (int)fmin(t->width, 1000);
    int inner_height = (int)fmin(t->height, 1000);
    fv_image *previous =
        add_input(t, inner_width + 2 * MARGIN, inner_height + 2 * MARGIN, FV_U8, 1);
    fv_image *next = add_input(t, previous->width, previous->height, FV_U8, 1);
    params->shift_x = random_uniform(t, -1, 1);
    params->shift_y = random_uniform(t, -1, 1);
    for (int frame = 0; frame < 2; frame++) {
        /* The texture is a sum of one function of x and one of y. */
        double *column_terms = allocate_test_memory((size_t)next->width * sizeof(double));
        for (int x = 0; x < next->width; x++)
            column_terms[x] = get_wave_value(x - frame * params->shift_x);
        for (int y = 0; y < next->height; y++) {
            uint8_t *row = fv_image_row(&t->in[frame], y);
            double row_term = 128.5 + get_wave_value(y - frame * params->shift_y);
            for (int x = 0; x < next->width; x++)
                row[x] = (uint8_t)(row_term + column_terms[x]);
        }
    }
    fv_keypoint *points = add_raw_input(t, 4 * POINTS, FV_F32)->data;
    add_raw_output(t, 4 * POINTS, FV_U32);
    for (int i = 0; i < POINTS; i++) {
        points[i].x = (float)(MARGIN + random_uniform(t, 0, inner_width));
        points[i].y = (float)(MARGIN + random_uniform(t, 0, inner_height));
    }
    params->options.window = 2 * random_index(t, 11) + 11;
    params->options.levels = 1 + random_index(t, 2);
    params->options.iterations = 12;
    params->options.epsilon = 0.01;
    params->options.min_eigenvalue = 1e-4;
    params->options.max_round_trip = random_index(t, 2) * 0.5;
}

static void verify_all_points_found(const trial *t)
{
    const track_params *params = GET_PARAMS(t, track_params);
    const fv_keypoint *points = t->in[2].data;
    const fv_track *tracks = t->out[0].data;
    for (int i = 0; i < POINTS - 1; i++) {
        assert_int_equal(tracks[i].status, FV_TRACK_FOUND);
        assert_float_equal(tracks[i].x - points[i].x, params->shift_x, 0.1);
        assert_float_equal(tracks[i].y - points[i].y, params->shift_y, 0.1);
    }
}

/* ---- Unit tests ---- */

typedef struct {
    fv_image previous, next;
    fv_keypoints points;
    fv_tracks tracks;
} tracking_scene;

/* Both frames are crops of one photograph, so what enters at the edges is real. */
static tracking_scene make_shifted_scene(fv_context *fv, double dx, double dy, int contrast_divisor)
{
    enum { MAX_POINTS = 60 };
    fv_image full_image = load_test_image("camera.png", 1),
             crop = fv_crop(&full_image, 150, 70, 260, 220);
    fv_image unshifted = make_filled_image(260, 220, FV_U8, 1, 0),
             shifted = make_filled_image(260, 220, FV_U8, 1, 0);
    for (int y = 0; y < crop.height; y++)
        for (int x = 0; x < crop.width; x++)
            set_element(&unshifted, x, y, 0, get_element(&crop, x, y, 0) / contrast_divisor);
    shift_image(&unshifted, &shifted, dx, dy);
    tracking_scene scene = {fv_crop(&unshifted, 20, 20, 220, 180),
                            fv_crop(&shifted, 20, 20, 220, 180),
                            {allocate_test_memory(MAX_POINTS * sizeof(fv_keypoint)), MAX_POINTS},
                            {allocate_test_memory(MAX_POINTS * sizeof(fv_track)), MAX_POINTS}};
    assert_ok(fv, fv_fast_grid(fv, &scene.previous, NULL, &scene.points, 20 / contrast_divisor,
                               (fv_fast_cells){16, 16, 1, 0}));
    assert_int_equal(scene.points.count, MAX_POINTS);
    return scene;
}

static void track_scene(fv_context *fv, tracking_scene *scene, fv_track_options options)
{
    assert_ok(fv, fv_track_points(fv, &scene->previous, &scene->next, &scene->points,
                                  &scene->tracks, options));
    assert_int_equal(scene->tracks.count, scene->points.count);
}

static int count_within(const tracking_scene *scene, double dx, double dy, double distance)
{
    int count = 0;
    for (int i = 0; i < scene->tracks.count; i++)
        count += scene->tracks.items[i].status == FV_TRACK_FOUND &&
                 hypot(scene->tracks.items[i].x - scene->points.items[i].x - dx,
                       scene->tracks.items[i].y - scene->points.items[i].y - dy) < distance;
    return count;
}

static void a_known_shift_is_found(fv_context *fv)
{
    static const double shifts[][3] = {
        {2.5, -1.25, 1}, {-9.3, 7.8, 1}, {0.2, 0.1, 1}, {3.4, 1.6, 12}};
    for (int i = 0; i < COUNT(shifts); i++) {
        tracking_scene scene =
            make_shifted_scene(fv, shifts[i][0], shifts[i][1], (int)shifts[i][2]);
        fv_track_options options = fv_track_defaults();
        for (options.window = 11; options.window <= FV_MAX_TRACK_WINDOW; options.window += 10) {
            track_scene(fv, &scene, options);
            double median = options.window >= 21 && shifts[i][2] == 1 ? 0.05 : 0.1;
            assert_in_range(count_within(&scene, shifts[i][0], shifts[i][1], median), 31, 60);
            assert_in_range(count_within(&scene, shifts[i][0], shifts[i][1], 0.3), 54, 60);
        }
    }
}

/* One step on one level, against the normal equations in double precision. */
static void a_step_solves_the_normal_equations(fv_context *fv)
{
    tracking_scene scene = make_shifted_scene(fv, 0.4, -0.3, 1);
    track_scene(fv, &scene, (fv_track_options){.window = 7, .levels = 1, .iterations = 1});
    for (int i = 0; i < scene.points.count; i++) {
        fv_keypoint point = scene.points.items[i];
        double xx = 0, xy = 0, yy = 0, bx = 0, by = 0;
        if (!is_inside(&scene.next, point.x, point.y, 6))
            continue;
        for (int k = 0; k < 49; k++) {
            int x = (int)point.x + k % 7 - 3, y = (int)point.y + k / 7 - 3;
            double gx = 0, gy = 0,
                   change =
                       get_element(&scene.next, x, y, 0) - get_element(&scene.previous, x, y, 0);
            for (int d = -1; d <= 1; d++) {
                gx += (get_element(&scene.previous, x + 1, y + d, 0) -
                       get_element(&scene.previous, x - 1, y + d, 0)) /
                      (d ? 8 : 4);
                gy += (get_element(&scene.previous, x + d, y + 1, 0) -
                       get_element(&scene.previous, x + d, y - 1, 0)) /
                      (d ? 8 : 4);
            }
            xx += gx * gx, xy += gx * gy, yy += gy * gy, bx += gx * change, by += gy * change;
        }
        assert_float_equal(scene.tracks.items[i].x,
                           (point.x - (yy * bx - xy * by) / (xx * yy - xy * xy)), 0.03);
        assert_float_equal(scene.tracks.items[i].y,
                           (point.y - (xx * by - xy * bx) / (xx * yy - xy * xy)), 0.03);
    }
}

static void only_points_that_leave_the_image_are_lost(fv_context *fv)
{
    fv_image noise = make_noise_image(100, 100, FV_U8, 1, 5),
             smooth = make_filled_image(100, 100, FV_U8, 1, 0);
    assert_ok(fv, fv_gaussian(fv, &noise, &smooth, 0, 2, fv_border_of(FV_BORDER_REFLECT)));
    fv_keypoint points[] = {{0, 40},    {76, 2}, {40, 79}, {78, 40},
                            {40, 0.5f}, {-3, 9}, {NAN, 9}, {9, INFINITY}};
    fv_track tracks[COUNT(points)];
    tracking_scene scene = {fv_crop(&smooth, 10, 10, 80, 80),
                            fv_crop(&smooth, 7, 12, 80, 80),
                            {points, COUNT(points), COUNT(points)},
                            {tracks, COUNT(points)}};
    track_scene(fv, &scene, fv_track_defaults());
    assert_int_equal(count_within(&scene, 3, -2, 0.02), 3);
    for (int i = 0; i < COUNT(points); i++)
        assert_int_equal(tracks[i].status, i < 3 ? FV_TRACK_FOUND : FV_TRACK_OUTSIDE);
}

static void flat_patches_and_straight_edges_are_lost(fv_context *fv)
{
    static const double slopes[] = {0, 1, 0.37};
    fv_keypoint points[] = {{12, 52}, {32, 32}};
    fv_track tracks[2];
    fv_image image = make_filled_image(64, 64, FV_U8, 1, 0);
    tracking_scene scene = {image, image, {points, 2, 2}, {tracks, 2}};
    for (int i = 0; i < COUNT(slopes); i++) {
        for (int y = 0; y < 64; y++)
            for (int x = 0; x < 64; x++)
                set_element(&image, x, y, 0, 128 + 100 * tanh((x - 32 - slopes[i] * (y - 32)) / 3));
        track_scene(fv, &scene, fv_track_defaults());
        assert_int_equal(tracks[0].status, FV_TRACK_FLAT);
        assert_int_equal(tracks[1].status, FV_TRACK_FLAT);
    }
}

static void guesses_extend_the_search_range(fv_context *fv)
{
    tracking_scene scene = make_shifted_scene(fv, 15, -14, 1);
    fv_track_options options = {7, 1, 30, 0.01, 1e-4, 0.5};
    track_scene(fv, &scene, options);
    assert_in_range(count_within(&scene, 15, -14, 0.1), 0, 5);
    for (int i = 0; i < scene.points.count; i++)
        scene.tracks.items[i] =
            (fv_track){i ? scene.points.items[i].x + 14.3f : NAN, scene.points.items[i].y - 13.5f};
    options.use_guesses = true;
    track_scene(fv, &scene, options);
    assert_in_range(count_within(&scene, 15, -14, 0.1), 48, 59);
    assert_int_equal(scene.tracks.items[0].status, FV_TRACK_OUTSIDE);
}

static void backward_check_rejects_occluded_points(fv_context *fv)
{
    tracking_scene scene = make_shifted_scene(fv, 2, 1, 1);
    fv_track_options options = fv_track_defaults();
    options.max_round_trip = 0.3;
    track_scene(fv, &scene, options);
    assert_in_range(count_within(&scene, 2, 1, 0.05), 58, 60);
    scene.next = make_noise_image(scene.next.width, scene.next.height, FV_U8, 1, 1);
    track_scene(fv, &scene, options);
    assert_in_range(count_within(&scene, 0, 0, INFINITY), 0, 3);
}

static fv_pyramid allocate_pyramid(const fv_image *frame, int padding)
{
    fv_pyramid shape = fv_wrap_pyramid(NULL, frame, FV_U8, 4, 2, padding);
    return fv_wrap_pyramid(allocate_test_memory(fv_pyramid_bytes(&shape)), frame, FV_U8, 4, 2,
                           padding);
}

static void prebuilt_pyramids_give_the_same_tracks(fv_context *fv)
{
    tracking_scene scene = make_shifted_scene(fv, -6.5, 4, 1);
    fv_pyramid previous = allocate_pyramid(&scene.previous, 0),
               next = allocate_pyramid(&scene.next, 5);
    fv_border border = fv_border_of(FV_BORDER_REFLECT);
    assert_ok(fv, fv_gaussian_pyramid(fv, &scene.previous, &previous, border));
    fv_tracks pyramid_tracks = {allocate_test_memory(60 * sizeof(fv_track)), 60};
    fv_track_options options = fv_track_defaults();
    track_scene(fv, &scene, options);

    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_context *record = fv_pipeline_recorder(pipeline);
    fv_gaussian_pyramid(record, &scene.next, &next, border);
    fv_track_pyramids(record, &previous, &next, &scene.points, &pyramid_tracks, options);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_run(pipeline));
    fv_pipeline_destroy(pipeline);
    assert_memory_equal(pyramid_tracks.items, scene.tracks.items, 60 * sizeof(fv_track));

    memset(pyramid_tracks.items, 0, 60 * sizeof(fv_track));
    assert_ok(fv, fv_track_pyramids(fv, &previous, &next, &scene.points, &pyramid_tracks, options));
    assert_memory_equal(pyramid_tracks.items, scene.tracks.items, 60 * sizeof(fv_track));
    options.levels++;
    assert_rejected(
        fv, FV_ERROR_RANGE, "options.levels",
        fv_track_pyramids(fv, &previous, &next, &scene.points, &pyramid_tracks, options));
    previous.levels[2].width--;
    assert_rejected(fv, FV_ERROR_SHAPE, "level 2 of previous is 54x45, not 55x45",
                    fv_track_pyramids(fv, &previous, &next, &scene.points, &pyramid_tracks,
                                      fv_track_defaults()));
}

static void lists_may_be_empty_or_long(fv_context *fv)
{
    enum { LONG_COUNT = 70000 };
    tracking_scene scene = make_shifted_scene(fv, 1, 1, 1);
    fv_keypoint corner = scene.points.items[30];
    scene.tracks.capacity--;
    assert_rejected(fv, FV_ERROR_RANGE, "tracks.capacity",
                    fv_track_points(fv, &scene.previous, &scene.next, &scene.points, &scene.tracks,
                                    fv_track_defaults()));
    scene.points = (fv_keypoints){0};
    track_scene(fv, &scene, fv_track_defaults());
    scene.points = (fv_keypoints){allocate_test_memory(LONG_COUNT * sizeof(fv_keypoint)),
                                  LONG_COUNT, LONG_COUNT};
    scene.tracks = (fv_tracks){allocate_test_memory(LONG_COUNT * sizeof(fv_track)), LONG_COUNT};
    for (int i = 0; i < LONG_COUNT; i++)
        scene.points.items[i] = i % 1000 == 999 ? corner : (fv_keypoint){-5};
    use_serial_workers(fv, 3);
    track_scene(fv, &scene, fv_track_defaults());
    assert_int_equal(count_within(&scene, 1, 1, 0.05), LONG_COUNT / 1000);
    assert_in_range(fv_scratch_bytes(fv), 0, 400000);
}

static void generate_normalized(trial *t)
{
    generate_case(t);
    GET_PARAMS(t, track_params)->options.normalize_brightness = true;
}

/* A lost point keeps its position, and a found one is inside the image. */
static void verify_normalized(const trial *t)
{
    for (int i = 0; i < POINTS - 1; i++) {
        fv_track track = ((const fv_track *)t->out[0].data)[i];
        if (track.status == FV_TRACK_FOUND)
            assert_true(is_inside(&t->in[1], track.x, track.y, 0) && track.error >= 0 &&
                        track.error <= 255);
        else
            assert_memory_equal(&track, (const fv_keypoint *)t->in[2].data + i, sizeof(fv_point));
    }
}

static void normalization_compensates_gain_and_offset(fv_context *fv)
{
    enum { CAPACITY = 100 };
    fv_image photo = load_test_image("camera.png", 1),
             previous = fv_crop(&photo, 120, 60, 240, 200),
             next = make_filled_image(240, 200, FV_U8, 1, 0);
    shift_image(&previous, &next, 3.5, -2.25);
    assert_ok(fv, fv_convert(fv, &next, &next, 0.7, 20));
    fv_keypoint corners[CAPACITY];
    fv_track items[CAPACITY];
    fv_keypoints points = {corners, CAPACITY};
    fv_tracks tracks = {items, CAPACITY};
    assert_ok(fv, fv_good_features(fv, &previous, NULL, &points, fv_shi_tomasi(3),
                                   fv_corner_limit_defaults()));
    fv_track_options options = fv_track_defaults();
    options.window = 24;
    options.normalize_brightness = true;
    assert_ok(fv, fv_track_points(fv, &previous, &next, &points, &tracks, options));
    int inside_count = 0, accurate_count = 0;
    for (int i = 0; i < tracks.count; i++) {
        if (!is_inside(&previous, corners[i].x, corners[i].y, 8))
            continue;
        inside_count++;
        accurate_count +=
            items[i].status == FV_TRACK_FOUND && items[i].error < 8 &&
            hypot(items[i].x - corners[i].x - 3.5, items[i].y - corners[i].y + 2.25) < 0.3;
    }
    assert_true(inside_count > 50 && accurate_count > 0.98 * inside_count);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"track_normalized", generate_normalized, call_track, NULL, NO_WINDOWS | COST_BY_INPUT,
         verify_normalized, NULL, 24, 100, 90},
        {"track_points", generate_case, call_track, NULL, NO_WINDOWS | COST_BY_INPUT, verify_track,
         .max_width = 130, .max_height = 100},
        {"track_textured_points", generate_textured_case, call_track, NULL,
         NO_WINDOWS | COST_BY_INPUT, verify_all_points_found, .trials = 12, .max_width = 60,
         .max_height = 40}};
    static const unit_test unit_tests[] = {UNIT_TEST(a_known_shift_is_found),
                                           UNIT_TEST(normalization_compensates_gain_and_offset),
                                           UNIT_TEST(a_step_solves_the_normal_equations),
                                           UNIT_TEST(only_points_that_leave_the_image_are_lost),
                                           UNIT_TEST(flat_patches_and_straight_edges_are_lost),
                                           UNIT_TEST(guesses_extend_the_search_range),
                                           UNIT_TEST(backward_check_rejects_occluded_points),
                                           UNIT_TEST(prebuilt_pyramids_give_the_same_tracks),
                                           UNIT_TEST(lists_may_be_empty_or_long)};
    REGISTER_TESTS(operations, unit_tests);
}
