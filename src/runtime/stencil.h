#pragma once

#include "src/runtime/stage.h"

/* fvi_resolve_stage() for a stage that the stencil iterator runs. Entry points call
 * fvi_submit_stencil(), in src/pipeline/composite.h, since filtering in place needs the planner. */
void fvi_resolve_stencil(fv_context *fv, const fvi_stage_desc *desc, fvi_stage *stage);
