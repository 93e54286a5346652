/* The conversions that other operations build on, each over checked frames of one size. */
#pragma once

#include "src/common/frame.h"

fv_status fvi_submit_gray(fv_context *fv, const fv_image *src, fvi_port gray, fv_format format);

fv_status fvi_submit_frame_conversion(fv_context *fv, const fv_frame *src, const fv_frame *dst);
