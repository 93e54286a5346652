/* Composite operations: several stages behind one public function. */
#pragma once

#include "src/runtime/stage.h"

/* Between these two, public calls and submitted stages are recorded, and pass their results through
 * virtual images, which have no pixels. fvi_end_composite() then runs them fused, in the context's
 * scratch, or leaves them in the pipeline that is recording. The first error persists, so only the
 * final status needs a test. Composites nest. Check the caller's views first: in between, a view
 * without pixels is accepted. */
void fvi_begin_composite(fv_context *fv);
fv_status fvi_end_composite(fv_context *fv);

/* Begins a composite whose direct call runs one stage after another. It suits stages that read only
 * the composite's own outputs, which fusion would copy through rings. */
void fvi_begin_unfused_composite(fv_context *fv);

/* Inside a composite: zeroed memory that lives as long as its stages, such as a list that one
 * passes to another. Null after an error. */
void *fvi_allocate_for_composite(fv_context *fv, size_t bytes);

FVI_INLINE fv_image fvi_make_virtual_image(int width, int height, fv_type type)
{
    return (fv_image){NULL, width * (ptrdiff_t)fvi_get_element_bytes(type), width, height, type, 1};
}

/* Submits a stage whose kernel reads a neighborhood, computes several rows per call, uses x and y,
 * or has subsampled ports. An image row takes up to three kernel calls, from left to right. A
 * reduction computes one row per call, and its right edge goes to its scalar variant. An output
 * may be the same view as an input. */
fv_status fvi_submit_stencil(fv_context *fv, const fvi_stage_desc *desc);
