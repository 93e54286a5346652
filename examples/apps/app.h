/* Seven per-frame jobs. Each is one file, and runs on a simulated camera that alternates between
 * two photographs. Setting up allocates; processing a frame does not. */
#pragma once

#include <fovea/fovea.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct app app;

typedef struct {
    const char *name, *title;
    void (*set_up)(app *self);
    void (*process_frame)(app *self, const fv_image *input);
    /* Draws the last frame's results on `output`, and prints them to `report` as rows of numbers.
     */
    void (*show_results)(app *self, fv_image *output, FILE *report);
} app_job;

extern const app_job stereo_job, detector_job, motion_job, slam_job, odometry_job, scanner_job,
    raw_job;

struct app {
    const app_job *job;
    fv_context *fv;
    int width, height, frame_count;
    fv_image photos[2]; /* RGB */
    fv_image inputs[2]; /* what the camera delivers: grey, unless the job replaces them */
    fv_tensor network_outputs[2];
    fv_pipeline *pipeline;
    fv_map *maps[2];
    void *state; /* the job's own */
    struct app_allocation *allocations;
};

/* Sets the job up, and processes the first frame. The photographs are RGB, and of one size. */
app *app_create(fv_context *fv, const app_job *job, const fv_image photos[2]);
void app_process_next_frame(app *self);
/* An RGB image of the photographs' size, which lasts as long as `self`. */
fv_image app_show_results(app *self, FILE *report);
void app_destroy(app *self);

/* These end the program with a message if they fail. Memory starts as zeros. */
void app_check(const app *self, fv_status status);
void *app_allocate(app *self, size_t bytes);
fv_image app_create_image(app *self, int width, int height, fv_type type, int channels);
/* The frame's buffer is also `buffer`, an image with chroma below luma. Sides are even. */
fv_frame app_create_nv12(app *self, fv_image *buffer);

/* Simulations of hardware and of a network, in simulation.c. */

/* An RGGB mosaic of 8 bits, or of 10 packed as by MIPI CSI-2, with red and blue scaled by gains. */
fv_image simulate_sensor(app *self, const fv_image *photo, int bits, double red_gain,
                         double blue_gain);
/* The photograph as a page in perspective on a dark background. */
fv_image simulate_document(app *self, const fv_image *photo);

enum { NETWORK_SIDE = 640, NETWORK_CLASSES = 80, NETWORK_PLANES = 32, NETWORK_CANDIDATES = 8400 };
/* Fills `network_outputs` as a segmenting YOLO would for six round objects. */
void simulate_network(app *self);

#ifdef __cplusplus
}
#endif
