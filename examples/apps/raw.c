/* RAW10 to NV12, with a timestamp. Each frame's statistics set the next one's white balance. */
#include "app.h"

#include <math.h>

typedef struct {
    fv_raw_options options;
    fv_raw_statistics statistics;
    fv_frame frame;
} raw_state;

static void set_up_raw(app *self)
{
    raw_state *state = self->state = app_allocate(self, sizeof *state);
    for (int i = 0; i < 2; i++)
        self->inputs[i] = simulate_sensor(self, &self->photos[i], 10, 0.5, 0.7);
    fv_image buffer;
    state->frame = app_create_nv12(self, &buffer);
    state->options = fv_raw_defaults();
    state->options.order = FV_RGGB;
    state->options.bits = 10;
    state->options.gamma = 2.2;
    state->options.zone_columns = state->options.zone_rows = 1;
}

static void develop_frame(app *self, const fv_image *input)
{
    raw_state *state = self->state;
    app_check(self, fv_develop_raw_frame(self->fv, input, &state->frame, &state->statistics,
                                         state->options));
    /* The grey-world rule. Statistics follow the gains, and there are two green samples for each
     * red. */
    const uint64_t *sums = state->statistics.sums[0];
    for (int c = 0; c < 3; c += 2) {
        double gain = state->options.gains[c] * ((double)sums[1] / 2 + 1) / ((double)sums[c] + 1);
        state->options.gains[c] = fmin(fmax(gain, 0.25), 8);
    }
    char timestamp[32];
    snprintf(timestamp, sizeof timestamp, "%02d:%06.3f", self->frame_count / 1800,
             self->frame_count % 1800 / 30.0);
    app_check(self, fv_draw_text(self->fv, fv_frame_canvas(&state->frame), timestamp,
                                 (fv_int_point){8, self->height - 26}, 2, fv_pen_defaults()));
}

/* Prints the next frame's red and blue gains. */
static void show_frame(app *self, fv_image *output, FILE *report)
{
    const raw_state *state = self->state;
    fv_frame rgb = fv_image_frame(output, FV_RGB);
    app_check(self, fv_convert_frame(self->fv, &state->frame, &rgb));
    fprintf(report, "%g %g\n", state->options.gains[0], state->options.gains[2]);
}

const app_job raw_job = {"raw", "RAW10 to NV12", set_up_raw, develop_frame, show_frame};
