/* Computes the rows of frame to tensor. The stage has a row for each row of each item of the
 * batch. */
#pragma once

#include <fovea/frame_to_tensor.h>

#include "reference/tensor/normalize.h"
#include "src/common/frame.h"

enum { FVI_TENSOR_DST, FVI_TENSOR_REGIONS, FVI_TENSOR_TRANSFORMS }; /* the stage's arguments */

/* The stage's parameters start with this. */
typedef struct {
    fv_format format; /* of the frame */
    int frame_width, frame_height;
    fvi_color_model model;
    fv_network_input input; /* with its defaults filled in */
    fv_type type;
    int width, height, channels;
    bool is_left_sited;
} fvi_tensor_job;

/* `desc` has its ports, arguments and height. */
fv_status fvi_submit_tensor_rows(fv_context *fv, fvi_stage_desc desc, const fvi_tensor_job *job);

/* The maximum count of quantisation steps per input LSB. */
enum { FVI_MAX_STEPS_PER_LSB = 64 };
