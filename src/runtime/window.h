#pragma once

#include "src/runtime/stage.h"

/* Converts `window` from rows of the stage's first output to rows of its grid, or rejects it. */
bool fvi_resolve_window(fv_context *fv, const fvi_stage *stage, fv_window *window);
