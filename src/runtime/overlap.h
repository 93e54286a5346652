/* Rejects operands that share memory. */
#pragma once

#include "src/base/region.h"
#include "src/runtime/stage.h"

FVI_INLINE bool fvi_is_tensor(const fvi_argument *argument)
{
    return argument->kind == FVI_TENSOR_READ || argument->kind == FVI_TENSOR_WRITTEN;
}

FVI_INLINE bool fvi_is_written(const fvi_argument *argument)
{
    return argument->kind == FVI_WRITTEN || argument->kind == FVI_TENSOR_WRITTEN;
}

/* No output overlaps an input or another output. With `allows_aliasing`, an output may be the same
 * view as an input. */
bool fvi_check_port_overlaps(fv_context *fv, const fvi_port *in, int input_count,
                             const fvi_port *out, int output_count, bool allows_aliasing);

/* The same for one pair of images. A composite needs it for a pair that no single stage has. */
bool fvi_check_no_overlap(fv_context *fv, fvi_port src, fvi_port dst, bool allows_aliasing);

/* The same for a stage's ports and arguments. */
bool fvi_check_stage_overlaps(fv_context *fv, const fvi_stage *stage, bool allows_aliasing);
