#include "tests/harness/harness.h"

enum { POLYGON, THICK_LINES, ELLIPSE, RECT, MASK, FIGURE_COUNT, MAX_POINTS = 8 };

typedef struct {
    int figure, point_count;
    fv_point points[MAX_POINTS];
    fv_rotated_rect ellipse;
    fv_rect rect;
    fv_pen pen;
} figure_params;

static void generate_case(trial *t)
{
    figure_params *params = GET_PARAMS(t, figure_params);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U8, FV_U16, FV_F32);
    add_updated(t, t->width, t->height, type, 1 + random_index(t, 4));
    params->figure = random_index(t, FIGURE_COUNT);
    if (params->figure == MASK)
        add_mask(t, t->width, t->height);
    params->point_count = 1 + random_index(t, MAX_POINTS);
    for (int i = 0; i < MAX_POINTS; i++) {
        params->points[i].x = (float)random_real(t, -20, t->width + 20);
        params->points[i].y = (float)random_real(t, -5, t->height + 5);
    }
    params->ellipse.center = params->points[0];
    params->ellipse.width = (float)random_real(t, 1, 150);
    params->ellipse.height = (float)random_real(t, 1, 30);
    params->ellipse.angle = (float)random_real(t, -400, 400);
    params->rect.x = random_int(t, -5, t->width / 2);
    params->rect.y = random_int(t, -5, t->height / 2);
    params->rect.width = random_int(t, -1, t->width);
    params->rect.height = random_int(t, -1, t->height);
    params->pen = fv_pen_defaults();
    for (int c = 0; c < FV_MAX_CHANNELS; c++)
        params->pen.color[c] = random_index(t, 256);
    bool is_filled =
        params->figure == POLYGON || (params->figure != THICK_LINES && random_index(t, 2));
    params->pen.thickness = is_filled ? FV_FILLED : random_int(t, 2, 7);
    if (type == FV_U8 && random_index(t, 2))
        params->pen.opacity = random_index(t, 256) / 255.0;
    params->pen.antialias = type == FV_U8 && random_index(t, 3) == 0;
    t->tolerance[0] = params->pen.antialias; /* alpha is rounded too */
}

static fv_status call_figure(fv_context *fv, trial *t)
{
    const figure_params *params = GET_PARAMS(t, figure_params);
    fv_canvas canvas = fv_image_canvas(&t->out[0]);
    if (params->figure == ELLIPSE)
        return fv_draw_ellipse(fv, canvas, params->ellipse, params->pen);
    if (params->figure == RECT)
        return fv_draw_rect(fv, canvas, params->rect, params->pen);
    if (params->figure == MASK)
        return fv_draw_mask(fv, canvas, &t->in[0], params->pen);
    return fv_draw_polygon(fv, canvas, fv_wrap_points(params->points, params->point_count), true,
                           params->pen);
}

static double get_ellipse_depth(fv_rotated_rect ellipse, double growth, double x, double y)
{
    double angle = ellipse.angle * acos(-1) / 180, dx = x - ellipse.center.x,
           dy = y - ellipse.center.y;
    if (fminf(ellipse.width, ellipse.height) + growth <= 0)
        return -1;
    return 1 - 2 * hypot((dx * cos(angle) + dy * sin(angle)) / (ellipse.width + growth),
                         (dy * cos(angle) - dx * sin(angle)) / (ellipse.height + growth));
}

/* Positive inside the figure, and near 0 at its boundary. */
static double get_depth(const figure_params *params, double x, double y)
{
    double thickness = params->pen.thickness;
    if (params->figure == ELLIPSE)
        return thickness == FV_FILLED ? get_ellipse_depth(params->ellipse, 0, x, y)
                                      : fmin(get_ellipse_depth(params->ellipse, thickness, x, y),
                                             -get_ellipse_depth(params->ellipse, -thickness, x, y));
    if (params->figure == RECT) {
        fv_rect rect = params->rect;
        double depth = fmin(fmin(x - rect.x + 0.5, rect.x + rect.width - 0.5 - x),
                            fmin(y - rect.y + 0.5, rect.y + rect.height - 0.5 - y));
        return thickness == FV_FILLED ? depth : fmin(depth, thickness - depth);
    }
    double distance = INFINITY, sign = -1;
    for (int i = 0; i < params->point_count; i++) {
        fv_point a = params->points[i], b = params->points[(i + 1) % params->point_count];
        double dx = (double)b.x - a.x, dy = (double)b.y - a.y;
        double fraction =
            clamp(((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy + 1e-30), 0, 1);
        distance = fmin(distance, hypot(a.x + fraction * dx - x, a.y + fraction * dy - y));
        if ((a.y > y) != (b.y > y) && x < a.x + (y - a.y) * dx / dy)
            sign = -sign;
    }
    return params->figure == POLYGON ? sign * distance : thickness / 2 - distance;
}

static double compute_pixel(const trial *t, int output, int x, int y, int channel)
{
    const figure_params *params = GET_PARAMS(t, figure_params);
    int side = params->pen.antialias ? 4 : 1;
    double alpha = 0, before = get_element(&t->before[output], x, y, channel);
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            double depth = params->figure == MASK
                               ? get_element(&t->in[0], x, y, 0) - 0.5
                               : get_depth(params, x + (column + 0.5) / side - 0.5,
                                           y + (row + 0.5) / side - 0.5);
            if (fabs(depth) < 1e-4)
                return NAN;
            alpha += (depth > 0) * params->pen.opacity / (side * side);
        }
    }
    return before * (1 - alpha) + params->pen.color[channel] * alpha;
}

static int count_set_pixels(const fv_image *image)
{
    int count = 0;
    for (int i = 0; i < image->width * image->height; i++)
        count += ((const uint8_t *)image->data)[i] != 0;
    return count;
}

static void thin_lines_have_a_pixel_per_step(fv_context *fv)
{
    for (int dx = -7; dx <= 7; dx++) {
        for (int dy = -7; dy <= 7; dy += 2 - (dx == 5)) {
            fv_image image = make_filled_image(15, 15, FV_U8, 1, 0);
            assert_ok(fv,
                      fv_draw_line(fv, fv_image_canvas(&image), (fv_point){7, 7},
                                   (fv_point){7 + (float)dx, 7 + (float)dy}, fv_pen_defaults()));
            assert_int_equal(count_set_pixels(&image),
                             1 + (int)fmax(fabs((double)dx), fabs((double)dy)));
            assert_true(get_element(&image, 7, 7, 0) && get_element(&image, 7 + dx, 7 + dy, 0));
        }
    }
}

static void huge_coordinates_are_clipped(fv_context *fv)
{
    fv_image image = make_filled_image(9, 600, FV_U8, 1, 0);
    fv_canvas canvas = fv_image_canvas(&image);
    fv_pen fill = fv_make_pen(1, 0, 0, FV_FILLED);
    assert_ok(fv,
              fv_draw_line(fv, canvas, (fv_point){NAN, 0}, (fv_point){3, 3}, fv_pen_defaults()));
    assert_ok(fv, fv_draw_line(fv, canvas, (fv_point){1e30f, 1e30f}, (fv_point){0, 0},
                               fv_pen_defaults()));
    assert_int_equal(count_set_pixels(&image), 9);
    const fv_point wedge[] = {{0, 0}, {INFINITY, 0}, {0, 1e30f}};
    assert_ok(fv, fv_draw_polygon(fv, canvas, fv_wrap_points(wedge, 3), true, fill));
    assert_elements(&image, 1);
    fill.color[0] = 0;
    assert_ok(fv, fv_draw_circle(fv, canvas, (fv_circle){{0, 0}, 1e20f}, fill));
    assert_elements(&image, 0);
    fv_keypoint keypoints[] = {{4, 256}, {NAN, 1}};
    assert_ok(fv, fv_draw_keypoints(fv, canvas, &(fv_keypoints){keypoints, 2, 2}, 2,
                                    fv_make_pen(1, 0, 0, FV_FILLED)));
    assert_int_equal(count_set_pixels(&image), 13);
}

/* Polygons with many points take another algorithm. */
static void repeated_points_change_nothing(fv_context *fv)
{
    enum { POINT_COUNT = 9, REPEATS = 10 };
    trial random = {.random = 3};
    for (int round = 0; round < 30; round++) {
        fv_int_point points[POINT_COUNT], repeated[POINT_COUNT * REPEATS];
        for (int i = 0; i < POINT_COUNT; i++) {
            points[i].x = random_index(&random, 120) - 20;
            points[i].y = random_index(&random, 30) - 5;
        }
        for (int i = 0; i < COUNT(repeated); i++)
            repeated[i] = points[i / REPEATS];
        fv_image few = make_filled_image(80, 20, FV_U8, 1, 0),
                 many = make_filled_image(80, 20, FV_U8, 1, 0);
        fv_pen pen = fv_make_pen(255, 0, 0, FV_FILLED);
        pen.antialias = round % 2;
        assert_ok(fv, fv_draw_polygon(fv, fv_image_canvas(&few),
                                      fv_wrap_int_points(points, POINT_COUNT), true, pen));
        assert_ok(fv, fv_draw_polygon(fv, fv_image_canvas(&many),
                                      fv_wrap_int_points(repeated, COUNT(repeated)), true, pen));
        assert_same_image(&few, &many);
    }
}

static fv_frame make_frame(fv_format format)
{
    return fv_wrap_frame(allocate_test_memory((size_t)4 * 64 * 40), 64, 40, 0, format, FV_BT601,
                         FV_LIMITED_RANGE);
}

/* On the chroma grid, drawing and converting commute. */
static void frames_match_rgb(fv_context *fv)
{
    static const fv_format formats[] = {FV_NV12, FV_NV21, FV_I420, FV_YUYV,
                                        FV_UYVY, FV_NV16, FV_BGRA, FV_GRAY};
    for (int i = 0; i < 2 * COUNT(formats); i++) {
        fv_frame rgb = make_frame(FV_RGB), actual = make_frame(formats[i / 2]),
                 expected = make_frame(formats[i / 2]);
        fv_pen pen = fv_make_pen(250, 20, 90, 4);
        pen.opacity = i % 2 ? 0.5 : 1;
        memset(rgb.planes[0].data, 60, fv_image_bytes(&rgb.planes[0]));
        assert_ok(fv, fv_convert_frame(fv, &rgb, &actual));
        assert_ok(fv, fv_draw_rect(fv, fv_frame_canvas(&actual), (fv_rect){2, 6, 50, 60}, pen));
        assert_ok(fv, fv_draw_rect(fv, fv_frame_canvas(&rgb), (fv_rect){2, 6, 50, 60}, pen));
        assert_ok(fv, fv_convert_frame(fv, &rgb, &expected));
        for (int plane = 0; plane < FV_MAX_PLANES; plane++) {
            const uint8_t *a = actual.planes[plane].data, *b = expected.planes[plane].data;
            for (size_t n = 0; a && n < fv_image_bytes(&actual.planes[plane]); n++)
                assert_true(a[n] <= b[n] + 2 && b[n] <= a[n] + 2);
        }
    }
    fv_frame deep = make_frame(FV_P010);
    assert_rejected(fv, FV_ERROR_TYPE, "8 bits",
                    fv_draw_rect(fv, fv_frame_canvas(&deep), (fv_rect){0}, fv_pen_defaults()));
}

static void text_scales_within_its_bounds(fv_context *fv)
{
    const char *text = "Ag\n\xC3\xA9|_";
    fv_rect bounds;
    assert_ok(fv, fv_measure_text(fv, text, (fv_int_point){0, 0}, 3, &bounds));
    assert_true(bounds.width == 54 && bounds.height == 54);
    fv_image small = make_filled_image(30, 30, FV_U8, 1, 0),
             large = make_filled_image(54, 54, FV_U8, 1, 0);
    assert_ok(fv, fv_draw_text(fv, fv_image_canvas(&small), "Ag\n?|_", (fv_int_point){0, 0}, 1,
                               fv_pen_defaults()));
    assert_ok(fv, fv_draw_text(fv, fv_image_canvas(&large), text, (fv_int_point){0, 0}, 3,
                               fv_pen_defaults()));
    assert_int_equal(count_set_pixels(&small), 16 + 17 + 10 + 8 + 5);
    for (int i = 0; i < 54 * 54; i++)
        assert_true(get_element(&large, i % 54, i / 54, 0) ==
                    get_element(&small, i % 54 / 3, i / 54 / 3, 0));
}

static void boxes_have_outlines_labels_and_masks(fv_context *fv)
{
    fv_image image = make_filled_image(99, 50, FV_U8, 3, 0),
             masks = make_filled_image(99, 50, FV_U8, 1, 1);
    fv_image label = make_filled_image(43, 10, FV_U8, 3, 0);
    fv_object_box items[] = {
        {10, 20, 40, 45, 0.874f, 0}, {NAN, 0, 1, 1}, {-INFINITY, 900, INFINITY, 999}};
    fv_box_style style = {1, 1, (const char *const[]){"cat"}, 1, &masks, 0.2};
    assert_ok(fv, fv_draw_boxes(fv, fv_image_canvas(&image), &(fv_boxes){items, 3, 3}, style));
    assert_true(get_element(&image, 39, 30, 0) == 255 && get_element(&image, 38, 30, 0) == 51 &&
                get_element(&image, 40, 30, 0) == 0);
    assert_ok(fv, fv_fill(fv, &label, (const double[]){255, 110, 100}));
    assert_ok(fv, fv_draw_text(fv, fv_image_canvas(&label), "cat 87%", (fv_int_point){1, 1}, 1,
                               fv_make_pen(0, 0, 0, 1)));
    fv_image drawn = fv_crop(&image, 10, 10, 43, 10);
    assert_same_image(&drawn, &label);
}

TEST_SUITE
{
    static const operation operations[] = {{"figures", generate_case, call_figure, compute_pixel,
                                            NO_WINDOWS | SIZED_BY_CALLER | COST_BY_INPUT,
                                            .trials = 80}};
    static const unit_test unit_tests[] = {UNIT_TEST(thin_lines_have_a_pixel_per_step),
                                           UNIT_TEST(huge_coordinates_are_clipped),
                                           UNIT_TEST(repeated_points_change_nothing),
                                           UNIT_TEST(frames_match_rgb),
                                           UNIT_TEST(text_scales_within_its_bounds),
                                           UNIT_TEST(boxes_have_outlines_labels_and_masks)};
    REGISTER_TESTS(operations, unit_tests);
}
