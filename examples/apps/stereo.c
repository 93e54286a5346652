/* Two Bayer images to depths in millimetres, as one pipeline. The photographs are the left and the
 * right view. */
#include "app.h"

typedef struct {
    fv_image disparity, depth;
} stereo_state;

static void set_up_stereo(app *self)
{
    stereo_state *state = self->state = app_allocate(self, sizeof *state);
    int width = self->width, height = self->height;
    state->disparity = app_create_image(self, width, height, FV_S16, 1);
    state->depth = app_create_image(self, width, height, FV_U16, 1);

    /* Put the results of OpenCV's stereoCalibrate here. */
    const fv_calibration camera = {
        FV_PINHOLE, {width, 0, (width - 1) / 2.0, 0, width, (height - 1) / 2.0, 0, 0, 1}};
    const fv_stereo_rig rig = {camera,      camera, {1, 0, 0, 0, 1, 0, 0, 0, 1},
                               {-60, 0, 0}, width,  height};
    fv_stereo_rectification rectification;
    app_check(self, fv_stereo_rectify(self->fv, &rig, &rectification));

    /* A recorder keeps its first error, and fv_pipeline_finish() reports it. */
    fv_context *recorder = fv_pipeline_recorder(self->pipeline);
    fv_image gray[2] = {0}, rectified[2] = {0}, matched = {0};
    for (int side = 0; side < 2; side++) {
        self->inputs[side] = simulate_sensor(self, &self->photos[side], 8, 1, 1);
        fv_map_source lens = fv_map_from_calibration(
            side ? &rectification.right : &rectification.left, width, height);
        app_check(self, fv_map_prepare(self->fv, &lens, &self->inputs[side], FV_BILINEAR,
                                       fv_border_constant(0), &self->maps[side]));
        fv_image rgb = {0};
        fv_demosaic(recorder, &self->inputs[side], &rgb, (fv_mosaic){.order = FV_RGGB}, FV_RGB);
        fv_rgb_to_gray(recorder, &rgb, &gray[side], FV_RGB);
        fv_remap_prepared(recorder, &gray[side], &rectified[side], self->maps[side]);
    }
    fv_stereo_bm(recorder, &rectified[0], &rectified[1], &matched, fv_stereo_bm_defaults());
    fv_filter_speckles(recorder, &matched, &state->disparity, -16, 100, 32);
    fv_disparity_to_depth(recorder, &state->disparity, &state->depth, rectification.focal_baseline,
                          0);
    app_check(self, fv_pipeline_finish(self->pipeline));
}

static void compute_depth(app *self, const fv_image *input)
{
    (void)input; /* both views are bound already */
    app_check(self, fv_pipeline_run(self->pipeline));
}

/* Draws disparity times 4, and prints the mean depth, counting unmatched pixels as 0. */
static void show_depth(app *self, fv_image *output, FILE *report)
{
    stereo_state *state = self->state;
    fv_image gray = app_create_image(self, self->width, self->height, FV_U8, 1);
    app_check(self, fv_convert(self->fv, &state->disparity, &gray, 0.25, 0));
    fv_frame src = fv_image_frame(&gray, FV_GRAY), dst = fv_image_frame(output, FV_RGB);
    app_check(self, fv_convert_frame(self->fv, &src, &dst));
    double sum;
    app_check(self, fv_sum(self->fv, &state->depth, NULL, &sum));
    fprintf(report, "%.1f\n", sum / self->width / self->height);
}

const app_job stereo_job = {"stereo", "Stereo depth", set_up_stereo, compute_depth, show_depth};
