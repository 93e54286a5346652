/* Iterated morphology, and the differences of its results. */
#include <fovea/arithmetic.h>

#include "src/filter/window.h"

typedef struct {
    fv_shape shape;
    int count;
    const fv_border *border;
} iterated_shape;

static fv_image make_intermediate(const fv_image *src)
{
    return fv_wrap(NULL, src->width, src->height, 0, src->type, src->channels);
}

static void record_iterations(fv_context *fv, const fv_image *src, fv_image *dst, bool is_dilation,
                              bool is_reflected, const iterated_shape *iterated)
{
    fv_image intermediates[2];
    for (int i = 0; i < iterated->count; i++) {
        intermediates[i % 2] = make_intermediate(src);
        fv_image *next = i + 1 < iterated->count ? &intermediates[i % 2] : dst;
        fvi_submit_morphology(fv, src, next, is_dilation, &iterated->shape, is_reflected,
                              iterated->border);
        src = next;
    }
}

static void record_opening(fv_context *fv, const fv_image *src, fv_image *dst, bool is_closing,
                           const iterated_shape *iterated)
{
    fv_image intermediate = make_intermediate(src);
    record_iterations(fv, src, &intermediate, is_closing, false, iterated);
    record_iterations(fv, &intermediate, dst, !is_closing, true, iterated);
}

/* Iterations of a rectangle with odd sides equal one larger rectangle, under every border. */
static iterated_shape merge_iterations(iterated_shape iterated)
{
    fv_shape merged = {FV_RECTANGLE, (iterated.shape.width - 1) * iterated.count + 1,
                       (iterated.shape.height - 1) * iterated.count + 1};
    bool can_merge = iterated.shape.kind == FV_RECTANGLE && iterated.shape.width % 2 &&
                     iterated.shape.height % 2 &&
                     fvi_max(merged.width, merged.height) <= FV_MAX_KERNEL_SIDE;
    return can_merge ? (iterated_shape){merged, 1, iterated.border} : iterated;
}

fv_status fv_apply_morphology(fv_context *fv, const fv_image *src, fv_image *dst,
                              fv_morphology operation, fv_shape shape, int iterations,
                              fv_border border)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_int(fv, "operation", (int)operation, FV_MORPH_ERODE, FV_MORPH_BLACK_HAT) ||
        !fvi_check_int(fv, "iterations", iterations, 1, FV_MAX_ITERATIONS) ||
        !fvi_check_window_shape(fv, &shape, FV_MAX_SHAPE_SIDE, FV_MAX_KERNEL_SIDE) ||
        !fvi_check_filter(fv, src, FVI_TYPES(U8) | FVI_TYPES(U16), dst, &border) ||
        !fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"dst", dst}, true))
        return fvi_get_status(fv);
    const iterated_shape iterated = merge_iterations((iterated_shape){shape, iterations, &border});
    fv_image dilated = make_intermediate(src), eroded = dilated;
    fvi_begin_composite(fv);
    switch (operation) {
    case FV_MORPH_ERODE:
    case FV_MORPH_DILATE:
        record_iterations(fv, src, dst, operation == FV_MORPH_DILATE, false, &iterated);
        break;
    case FV_MORPH_OPEN:
    case FV_MORPH_CLOSE:
        record_opening(fv, src, dst, operation == FV_MORPH_CLOSE, &iterated);
        break;
    case FV_MORPH_GRADIENT:
        record_iterations(fv, src, &dilated, true, false, &iterated);
        record_iterations(fv, src, &eroded, false, false, &iterated);
        fv_subtract(fv, &dilated, fv_operand_image(&eroded), dst);
        break;
    case FV_MORPH_TOP_HAT:
        record_opening(fv, src, &eroded, false, &iterated);
        fv_subtract(fv, src, fv_operand_image(&eroded), dst);
        break;
    case FV_MORPH_BLACK_HAT:
        record_opening(fv, src, &dilated, true, &iterated);
        fv_subtract(fv, &dilated, fv_operand_image(src), dst);
    }
    return fvi_end_composite(fv);
}
