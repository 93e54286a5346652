/* Restricts calls to a range of output rows. */
#include "src/runtime/window.h"

#include "src/runtime/resolve.h"

fv_status fv_use_window(fv_context *fv, const fv_window *window)
{
    if (!fvi_begin_root_call(fv, __func__) ||
        (window && !(fvi_check_int(fv, "window top", window->top, 0, FV_MAX_SIDE) &&
                     fvi_check_int(fv, "window bottom", window->bottom, window->top, FV_MAX_SIDE))))
        return fvi_get_status(fv);
    fv->call.resolve_window = window ? fvi_resolve_window : NULL;
    if (window)
        fv->call.window = *window;
    return FV_OK;
}

FVI_COLD bool fvi_resolve_window(fv_context *fv, const fvi_stage *stage, fv_window *window)
{
    if (stage->output_count == 0 || stage->desc->serial || fvi_has_full_frame_result(stage))
        return fvi_set_error(fv, FV_ERROR_RANGE,
                             "a window cannot split %s, which needs all rows at once",
                             stage->function);
    int height = stage->out[0].image->height, shift = stage->out[0].shift_y;
    int align = fvi_max(stage->row_align >> shift, 1);
    if (window->top < 0 || window->top > window->bottom || window->bottom > height)
        return fvi_set_error(fv, FV_ERROR_RANGE, "window is rows %d to %d, but %s has %d",
                             window->top, window->bottom, stage->out[0].name, height);
    if (window->top % align || (window->bottom % align && window->bottom != height))
        return fvi_set_error(fv, FV_ERROR_RANGE,
                             "window is rows %d to %d; expected multiples of %d rows", window->top,
                             window->bottom, align);
    *window = (fv_window){fvi_min(window->top << shift, stage->height),
                          fvi_min(window->bottom << shift, stage->height)};
    return true;
}
