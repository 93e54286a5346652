/* A document scanner: finds the largest quadrilateral, straightens it, and makes it black and
 * white. If there is none, the whole frame is the page. */
#include "app.h"

enum { MAX_CONTOURS = 16384, MAX_POINTS = 262144 };

typedef struct {
    fv_contour contour_items[MAX_CONTOURS];
    fv_int_point point_items[MAX_POINTS];
    fv_contours contours;
    fv_int_points points;
    fv_point corners[4];
    fv_image straightened, page;
    fv_slot input;
} scanner_state;

static void set_up_scanner(app *self)
{
    scanner_state *state = self->state = app_allocate(self, sizeof *state);
    state->contours = (fv_contours){state->contour_items, MAX_CONTOURS};
    state->points = (fv_int_points){state->point_items, MAX_POINTS};
    state->straightened = app_create_image(self, self->width, self->height, FV_U8, 1);
    state->page = app_create_image(self, self->width, self->height, FV_U8, 1);

    fv_context *recorder = fv_pipeline_recorder(self->pipeline);
    fv_border border = fv_border_of(FV_BORDER_REPLICATE);
    fv_image gray = self->inputs[0], blurred = {0}, edges = {0}, joined = {0};
    state->input = fv_pipeline_input(self->pipeline, &gray);
    fv_gaussian(recorder, &gray, &blurred, 5, 0, border);
    fv_canny(recorder, &blurred, &edges, 75, 200, 3, FV_L1);
    fv_dilate(recorder, &edges, &joined, fv_shape_of(FV_RECTANGLE, 3), border);
    fv_find_contours(recorder, &joined, &state->contours, &state->points, FV_CONTOURS_EXTERNAL,
                     FV_CONTOUR_CORNERS);
    app_check(self, fv_pipeline_finish(self->pipeline));
}

/* Does not change `corners` unless a quadrilateral covers a tenth of the frame. */
static void find_largest_quadrilateral(app *self)
{
    scanner_state *state = self->state;
    double best_area = 0.1 * self->width * self->height;
    for (int i = 0; i < state->contours.count; i++) {
        fv_polygon contour = fv_contour_polygon(&state->contours, &state->points, i);
        double area, perimeter;
        app_check(self, fv_polygon_area(self->fv, contour, &area));
        if (area <= best_area)
            continue;
        fv_point vertices[4];
        fv_vertices simplified = {vertices, 4}, clockwise = {vertices, 4};
        app_check(self, fv_polygon_perimeter(self->fv, contour, &perimeter, true));
        app_check(self,
                  fv_simplify_polygon(self->fv, contour, &simplified, 0.02 * perimeter, true));
        app_check(self,
                  fv_convex_hull(self->fv, fv_wrap_points(vertices, simplified.count), &clockwise));
        if (simplified.found != 4 || clockwise.found != 4)
            continue;
        best_area = area;
        int top_left = 0;
        for (int n = 1; n < 4; n++)
            if (vertices[n].x + vertices[n].y < vertices[top_left].x + vertices[top_left].y)
                top_left = n;
        for (int n = 0; n < 4; n++)
            state->corners[n] = vertices[(top_left + n) % 4];
    }
}

static void scan_page(app *self, const fv_image *input)
{
    scanner_state *state = self->state;
    app_check(self, fv_pipeline_bind(self->pipeline, state->input, input));
    app_check(self, fv_pipeline_run(self->pipeline));
    const double page[] = {
        0, 0, self->width - 1, 0, self->width - 1, self->height - 1, 0, self->height - 1};
    for (size_t n = 0; n < 4; n++)
        state->corners[n] = (fv_point){(float)page[2 * n], (float)page[2 * n + 1]};
    find_largest_quadrilateral(self);
    double corners[8], matrix[9];
    for (size_t n = 0; n < 4; n++) {
        corners[2 * n] = state->corners[n].x;
        corners[2 * n + 1] = state->corners[n].y;
    }
    fv_border border = fv_border_of(FV_BORDER_REPLICATE);
    app_check(self, fv_perspective_from_points(self->fv, corners, page, matrix));
    app_check(self, fv_warp_perspective(self->fv, input, &state->straightened, matrix, FV_BILINEAR,
                                        border));
    app_check(self, fv_adaptive_threshold(self->fv, &state->straightened, &state->page,
                                          (fv_adaptive_options){15, 8}, border));
}

/* Prints the corners, clockwise from the top left. */
static void show_page(app *self, fv_image *output, FILE *report)
{
    const scanner_state *state = self->state;
    fv_frame page = fv_image_frame(&state->page, FV_GRAY), rgb = fv_image_frame(output, FV_RGB);
    app_check(self, fv_convert_frame(self->fv, &page, &rgb));
    for (int n = 0; n < 4; n++)
        fprintf(report, "%g %g\n", state->corners[n].x, state->corners[n].y);
}

const app_job scanner_job = {"scanner", "Document scanner", set_up_scanner, scan_page, show_page};
