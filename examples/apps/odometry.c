/* The front end of visual odometry: tracks corners both ways, replaces those that are lost, and
 * undistorts them all. */
#include "app.h"

enum { MAX_POINTS = 300, SPACING = 20, LEVELS = 4 };

typedef struct {
    fv_keypoint items[MAX_POINTS];
    fv_track track_items[MAX_POINTS];
    fv_point origins[MAX_POINTS], rays[MAX_POINTS];
    fv_keypoints points;
    int tracked_count;
    fv_pyramid pyramids[2];
    fv_image mask;
} odometry_state;

static void set_up_odometry(app *self)
{
    odometry_state *state = self->state = app_allocate(self, sizeof *state);
    state->points = (fv_keypoints){state->items, MAX_POINTS};
    state->mask = app_create_image(self, self->width, self->height, FV_U8, 1);
    fv_pyramid shape = fv_wrap_pyramid(NULL, &state->mask, FV_U8, LEVELS, 2, 0);
    for (int i = 0; i < 2; i++)
        state->pyramids[i] = fv_wrap_pyramid(app_allocate(self, fv_pyramid_bytes(&shape)),
                                             &state->mask, FV_U8, LEVELS, 2, 0);
}

static void keep_tracked_points(app *self, const fv_pyramid *previous, const fv_pyramid *current)
{
    odometry_state *state = self->state;
    fv_tracks tracks = {state->track_items, MAX_POINTS};
    fv_track_options options = fv_track_defaults();
    options.max_round_trip = 0.5;
    app_check(self,
              fv_track_pyramids(self->fv, previous, current, &state->points, &tracks, options));
    int count = 0;
    for (int i = 0; i < tracks.count; i++) {
        if (tracks.items[i].status == FV_TRACK_FOUND) {
            state->origins[count] = (fv_point){state->items[i].x, state->items[i].y};
            state->items[count++] = (fv_keypoint){tracks.items[i].x, tracks.items[i].y};
        }
    }
    state->points.count = state->tracked_count = count;
}

static void track_corners(app *self, const fv_image *input)
{
    odometry_state *state = self->state;
    fv_context *fv = self->fv;
    fv_pyramid *pyramid = &state->pyramids[self->frame_count % 2];
    fv_image equalized = fv_pyramid_level(pyramid, 0);
    app_check(self, fv_clahe(fv, input, &equalized, 3, 8, 8));
    app_check(self, fv_gaussian_pyramid(fv, &equalized, pyramid, fv_border_of(FV_BORDER_REFLECT)));
    keep_tracked_points(self, &state->pyramids[1 - self->frame_count % 2], pyramid);

    fv_keypoints corners = {state->items + state->points.count, MAX_POINTS - state->points.count};
    if (corners.capacity > 0) {
        app_check(self, fv_fill(fv, &state->mask, (const double[]){255}));
        app_check(self, fv_draw_keypoints(fv, fv_image_canvas(&state->mask), &state->points,
                                          SPACING, fv_make_pen(0, 0, 0, FV_FILLED)));
        app_check(self, fv_good_features(fv, &equalized, &state->mask, &corners, fv_shi_tomasi(3),
                                         (fv_corner_limits){corners.capacity, 0.01, SPACING}));
        state->points.count += corners.count;
    }
    const fv_calibration camera = {
        FV_PINHOLE,
        {self->width, 0, self->width / 2.0, 0, self->width, self->height / 2.0, 0, 0, 1},
        {-0.2, 0.05},
        .new_camera = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
    app_check(self, fv_undistort_strided_points(fv, &state->items->x, sizeof(fv_keypoint),
                                                state->points.count, &state->rays->x,
                                                sizeof(fv_point), &camera));
}

/* Prints each tracked point's previous, current and undistorted position. */
static void show_tracks(app *self, fv_image *output, FILE *report)
{
    const odometry_state *state = self->state;
    fv_canvas canvas = fv_image_canvas(output);
    for (int i = 0; i < state->tracked_count; i++) {
        fv_point start = state->origins[i], end = {state->items[i].x, state->items[i].y};
        app_check(self, fv_draw_line(self->fv, canvas, start, end, fv_make_pen(255, 220, 0, 1)));
        fprintf(report, "%g %g %g %g %g %g\n", start.x, start.y, end.x, end.y, state->rays[i].x,
                state->rays[i].y);
    }
    app_check(self, fv_draw_keypoints(self->fv, canvas, &state->points, 2,
                                      fv_make_pen(0, 255, 0, FV_FILLED)));
}

const app_job odometry_job = {"odometry", "Odometry tracks", set_up_odometry, track_corners,
                              show_tracks};
