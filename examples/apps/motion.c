/* Surveillance: boxes around what differs from a running background, at a quarter of the size. */
#include "app.h"

enum { SCALE = 4, THRESHOLD = 30, MIN_AREA = 10, MAX_CONTOURS = 4096, MAX_POINTS = 65536 };

typedef struct {
    fv_contour contour_items[MAX_CONTOURS];
    fv_int_point point_items[MAX_POINTS];
    fv_rect boxes[MAX_CONTOURS];
    int box_count;
    fv_contours contours;
    fv_int_points points;
    fv_image blurred, background;
    fv_slot input;
} motion_state;

static void set_up_motion(app *self)
{
    motion_state *state = self->state = app_allocate(self, sizeof *state);
    int width = self->width / SCALE, height = self->height / SCALE;
    state->contours = (fv_contours){state->contour_items, MAX_CONTOURS};
    state->points = (fv_int_points){state->point_items, MAX_POINTS};
    state->blurred = app_create_image(self, width, height, FV_U8, 1);
    state->background = app_create_image(self, width, height, FV_U16, 1);

    fv_context *recorder = fv_pipeline_recorder(self->pipeline);
    fv_border border = fv_border_of(FV_BORDER_REPLICATE);
    fv_image luma = self->inputs[0], small = fv_wrap(NULL, width, height, 0, FV_U8, 1);
    fv_image stretched = {0}, moving = {0}, dilated = {0};
    state->input = fv_pipeline_input(self->pipeline, &luma);
    fv_resize(recorder, &luma, &small, FV_BILINEAR);
    fv_normalize_min_max(recorder, &small, NULL, &stretched, 0, 255);
    fv_gaussian(recorder, &stretched, &state->blurred, 3, 0, border);
    fv_detect_motion(recorder, &state->blurred, NULL, &state->background, &moving, NULL, THRESHOLD,
                     0.01);
    fv_dilate(recorder, &moving, &dilated, fv_shape_of(FV_RECTANGLE, 3), border);
    fv_find_contours(recorder, &dilated, &state->contours, &state->points, FV_CONTOURS_EXTERNAL,
                     FV_CONTOUR_CORNERS);
    app_check(self, fv_pipeline_finish(self->pipeline));
}

static void find_motion(app *self, const fv_image *input)
{
    motion_state *state = self->state;
    app_check(self, fv_pipeline_bind(self->pipeline, state->input, input));
    app_check(self, fv_pipeline_run(self->pipeline));
    if (self->frame_count == 0) {
        app_check(self, fv_accumulate_weighted(self->fv, &state->blurred, &state->background, 1));
        return;
    }
    state->box_count = 0;
    for (int i = 0; i < state->contours.count; i++) {
        fv_polygon polygon = fv_contour_polygon(&state->contours, &state->points, i);
        double area;
        app_check(self, fv_polygon_area(self->fv, polygon, &area));
        if (area > MIN_AREA)
            app_check(self,
                      fv_polygon_bounds(self->fv, polygon, &state->boxes[state->box_count++]));
    }
}

/* Prints each box's x, y, width and height. */
static void show_motion(app *self, fv_image *output, FILE *report)
{
    const motion_state *state = self->state;
    for (const fv_rect *small = state->boxes; small < state->boxes + state->box_count; small++) {
        fv_rect box = {small->x * SCALE, small->y * SCALE, small->width * SCALE,
                       small->height * SCALE};
        app_check(self,
                  fv_draw_rect(self->fv, fv_image_canvas(output), box, fv_make_pen(0, 255, 80, 2)));
        fprintf(report, "%d %d %d %d\n", box.x, box.y, box.width, box.height);
    }
}

const app_job motion_job = {"motion", "Motion", set_up_motion, find_motion, show_motion};
