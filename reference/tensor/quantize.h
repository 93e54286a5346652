/* An elementwise kernel from F32 or F16 to integers: round(src / scale) + zero_point. Adding and
 * subtracting 2²³ rounds a smaller magnitude to the nearest integer, ties to even. */
#pragma once

#include "reference/common/convert.h"

typedef struct {
    fv_type src_type, dst_type;
    float scale, zero_point;
    bool ties_away; /* from zero; otherwise to even */
} fvi_quantize_params;

FVI_DECLARE_KERNEL(fvi_quantize, neon, scalar);
