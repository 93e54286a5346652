/* NV12 to a letterboxed tensor; then a network's output to boxes and masks, drawn on the frame. */
#include "app.h"

enum { MAX_CANDIDATES = 1000 };

typedef struct {
    float input[3][NETWORK_SIDE][NETWORK_SIDE]; /* or the inference engine's own buffer */
    fv_object_box items[MAX_CANDIDATES];
    fv_boxes boxes;
    fv_image masks;
    fv_frame frames[2];
} detector_state;

static void set_up_detector(app *self)
{
    detector_state *state = self->state = app_allocate(self, sizeof *state);
    state->boxes = (fv_boxes){state->items, MAX_CANDIDATES};
    state->masks = app_create_image(self, self->width, self->height, FV_U8, 1);
    for (int i = 0; i < 2; i++) {
        fv_frame photo = fv_image_frame(&self->photos[i], FV_RGB);
        state->frames[i] = app_create_nv12(self, &self->inputs[i]);
        app_check(self, fv_convert_frame(self->fv, &photo, &state->frames[i]));
    }
    simulate_network(self);
}

static void detect_objects(app *self, const fv_image *input)
{
    static const char *const names[] = {"person",     "bicycle",  "car",
                                        "motorcycle", "airplane", "bus"};
    static const fv_network_input network = {FV_RGB, FV_NCHW, FV_LETTERBOX, .bars = {114, 114, 114},
                                             .std = {255, 255, 255}};
    static const fv_detector_output output = {FV_NCHW, .coefficient_count = NETWORK_PLANES};
    detector_state *state = self->state;
    fv_context *fv = self->fv;
    fv_frame *frame = &state->frames[input - self->inputs];
    fv_tensor tensor =
        fv_wrap_tensor(state->input, FV_F32, 3, (const int[]){3, NETWORK_SIDE, NETWORK_SIDE});
    fv_box_transform transform;
    app_check(self, fv_frame_to_tensor(fv, frame, &tensor, &transform, network));

    /* Inference goes here. */
    const fv_tensor *candidates = &self->network_outputs[0],
                    *prototypes = &self->network_outputs[1];

    app_check(self, fv_decode_boxes(fv, candidates, &state->boxes, 0.25, output));
    app_check(self, fv_suppress_boxes(fv, &state->boxes, 0.45, false));
    app_check(self, fv_transform_boxes(fv, &state->boxes, &transform));
    app_check(self, fv_decode_masks(fv, candidates, prototypes, &state->boxes, &transform,
                                    &state->masks, output, fv_prototypes_defaults()));
    fv_box_style style = fv_box_style_defaults();
    style.names = names;
    style.name_count = sizeof names / sizeof *names;
    style.masks = &state->masks;
    app_check(self, fv_draw_boxes(fv, fv_frame_canvas(frame), &state->boxes, style));
}

/* Prints each box's edges and class. */
static void show_objects(app *self, fv_image *output, FILE *report)
{
    detector_state *state = self->state;
    fv_frame rgb = fv_image_frame(output, FV_RGB);
    app_check(self, fv_convert_frame(self->fv, &state->frames[(self->frame_count - 1) % 2], &rgb));
    for (const fv_object_box *box = state->items; box < state->items + state->boxes.count; box++)
        fprintf(report, "%g %g %g %g %d\n", box->left, box->top, box->right, box->bottom,
                box->class_index);
}

const app_job detector_job = {"detector", "Synthetic detections on NV12", set_up_detector,
                              detect_objects, show_objects};
