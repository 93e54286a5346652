/* ORB features on 8 levels, spread evenly, and matched against the previous frame's. */
#include "app.h"

enum { MAX_FEATURES = 1000 };

typedef struct {
    fv_keypoint keypoint_items[2][MAX_FEATURES];
    fv_descriptor descriptor_items[2][MAX_FEATURES];
    fv_match match_items[MAX_FEATURES];
    fv_keypoints keypoints[2];
    fv_descriptors descriptors[2];
    fv_matches matches;
} slam_state;

static void set_up_slam(app *self)
{
    slam_state *state = self->state = app_allocate(self, sizeof *state);
    for (int i = 0; i < 2; i++) {
        state->keypoints[i] = (fv_keypoints){state->keypoint_items[i], MAX_FEATURES};
        state->descriptors[i] = (fv_descriptors){state->descriptor_items[i], MAX_FEATURES};
    }
    state->matches = (fv_matches){state->match_items, MAX_FEATURES};
}

static void match_features(app *self, const fv_image *input)
{
    slam_state *state = self->state;
    int current = self->frame_count % 2;
    fv_orb_options options = fv_orb_defaults();
    options.pattern = fv_get_rublee_orb_pattern();
    options.spread = true;
    app_check(self, fv_orb(self->fv, input, NULL, &state->keypoints[current],
                           &state->descriptors[current], NULL, options));
    app_check(self, fv_match_hamming(self->fv, &state->descriptors[current],
                                     &state->descriptors[!current], &state->matches,
                                     fv_match_defaults()));
}

/* Prints each match's previous and current position. */
static void show_matches(app *self, fv_image *output, FILE *report)
{
    const slam_state *state = self->state;
    int previous = self->frame_count % 2;
    fv_canvas canvas = fv_image_canvas(output);
    for (int i = 0; i < state->matches.count; i++) {
        fv_keypoint start = state->keypoint_items[previous][state->match_items[i].candidate];
        fv_keypoint end = state->keypoint_items[!previous][state->match_items[i].query];
        app_check(self, fv_draw_line(self->fv, canvas, (fv_point){start.x, start.y},
                                     (fv_point){end.x, end.y}, fv_make_pen(255, 220, 0, 1)));
        fprintf(report, "%g %g %g %g\n", start.x, start.y, end.x, end.y);
    }
    app_check(self, fv_draw_keypoints(self->fv, canvas, &state->keypoints[!previous], 1,
                                      fv_make_pen(0, 255, 255, FV_FILLED)));
}

const app_job slam_job = {"slam", "ORB matches", set_up_slam, match_features, show_matches};
