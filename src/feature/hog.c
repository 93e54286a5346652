/* Entry points of HOG gradients, cells, blocks and descriptors. */
#include "src/feature/hog.h"

#include <fovea/filter.h>

/* An output row is made from `rows` input rows, which start `step` below the last one's. */
typedef struct {
    fv_hog_layout layout;
    int rows, step, count;
    const fvi_hog_variant *variant;
} hog_params;

static fv_window get_hog_source_rows(const fvi_stage *stage, int input, int y)
{
    (void)input;
    const hog_params *params = stage->params;
    return (fv_window){y * params->step, y * params->step + params->rows};
}

static void iterate_hog_rows(const fvi_band *band)
{
    const hog_params *params = band->stage->params;
    fvi_hog_rows rows;
    rows.scratch = band->state;
    for (int y = band->top; y < band->bottom; y++) {
        for (int i = 0; i < band->stage->input_count; i++)
            for (int dy = 0; dy < params->rows; dy++)
                rows.src[dy][i] = fvi_get_plane_row(&band->in[i], y * params->step + dy);
        rows.dst = fvi_get_plane_row(&band->out[0], y);
        params->variant->run(&rows, (size_t)params->count, &params->layout);
    }
}

static fv_status submit_cells(fv_context *fv, const fv_image *magnitude, const fv_image *phase,
                              fv_image *cells, const fv_hog_layout *layout)
{
    int size = layout->cell_size, count = magnitude->width / size;
    hog_params params = {*layout, size, size, count,
                         FVI_SELECT_FOR_COUNT(fv, fvi_hog_cells, (size_t)(count * size))};
    /* In a pipeline, the full cost of a row of cells would shorten the other stages' strips. */
    int row_cost = count * size * (fvi_is_running(fv) ? size : 1);
    return fvi_submit_stage(fv,
                            &(fvi_stage_desc){.in = {{"magnitude", magnitude}, {"phase", phase}},
                                              .out = {{"cells", cells}},
                                              .row_cost = (size_t)row_cost,
                                              .state_bytes = fvi_get_hog_scratch_bytes(layout),
                                              .iterate = iterate_hog_rows,
                                              .get_source_rows = get_hog_source_rows,
                                              FVI_PARAMS(params)});
}

static fv_status submit_blocks(fv_context *fv, const fv_image *cells, fv_image *blocks,
                               const fv_hog_layout *layout)
{
    hog_params params = {*layout, layout->block_cells, layout->block_step,
                         blocks->width / fvi_count_hog_block_values(layout), NULL};
    params.variant = FVI_SELECT_FOR_COUNT(fv, fvi_hog_blocks, (size_t)params.count);
    return fvi_submit_stage(fv, &(fvi_stage_desc){.in = {{"cells", cells}},
                                                  .out = {{"blocks", blocks}},
                                                  .iterate = iterate_hog_rows,
                                                  .get_source_rows = get_hog_source_rows,
                                                  FVI_PARAMS(params)});
}

static void record_gradients(fv_context *fv, const fv_image *src, fv_image *magnitude,
                             fv_image *phase, fv_phase_range range)
{
    fv_image gx = {0}, gy = {0};
    fv_central_difference(fv, src, &gx, &gy, fv_border_of(FV_BORDER_REFLECT));
    fv_magnitude_phase(fv, &gx, &gy, magnitude, phase, FV_L2, range);
}

void fvi_record_hog(fv_context *fv, const fv_image *src, fv_image *blocks,
                    const fv_hog_layout *layout)
{
    fv_image magnitude = {0}, phase = {0};
    fv_image cells = fvi_make_virtual_image(src->width / layout->cell_size * layout->bins,
                                            src->height / layout->cell_size, FV_F32);
    record_gradients(fv, src, &magnitude, &phase, layout->range);
    submit_cells(fv, &magnitude, &phase, &cells, layout);
    submit_blocks(fv, &cells, blocks, layout);
}

bool fvi_check_hog_layout(fv_context *fv, const fv_hog_layout *layout)
{
    return fvi_check_int(fv, "layout.cell_size", layout->cell_size, 2, FVI_HOG_MAX_CELL) &&
           fvi_check_int(fv, "layout.bins", layout->bins, 4, FVI_HOG_MAX_BINS) &&
           fvi_check_int(fv, "layout.range", layout->range, FV_PHASE_SIGNED, FV_PHASE_UNSIGNED) &&
           fvi_check_int(fv, "layout.block_cells", layout->block_cells, 1, 4) &&
           fvi_check_int(fv, "layout.block_step", layout->block_step, 1, layout->block_cells) &&
           fvi_check_int(fv, "layout.norm", layout->norm, FV_HOG_L2_HYS, FV_HOG_L1) &&
           fvi_check_real(fv, "layout.clip", layout->clip, 0, 1);
}

static bool check_output(fv_context *fv, const char *name, fv_image *dst, int columns, int rows,
                         int values)
{
    if (columns == 0 || rows == 0)
        return fvi_set_error(fv, FV_ERROR_SHAPE,
                             "%s would be empty: the input is too small for the layout", name);
    if (columns * values > FV_MAX_SIDE)
        return fvi_set_error(fv, FV_ERROR_SHAPE,
                             "%s would have %d values in a row, over the limit of %d", name,
                             columns * values, FV_MAX_SIDE);
    return fvi_check_dst(fv, name, dst, columns * values, rows, FV_F32, 1);
}

fv_status fv_hog_gradients(fv_context *fv, const fv_image *src, fv_image *magnitude,
                           fv_image *phase, fv_phase_range range)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !fvi_check_dst_like(fv, "magnitude", magnitude, src, FV_S16, 1) ||
        !fvi_check_dst_like(fv, "phase", phase, src, FV_U8, 1) ||
        !fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"magnitude", magnitude},
                              false) ||
        !fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"phase", phase}, false))
        return fvi_get_status(fv);
    fvi_begin_composite(fv);
    record_gradients(fv, src, magnitude, phase, range);
    return fvi_end_composite(fv);
}

fv_status fv_hog_cells(fv_context *fv, const fv_image *magnitude, const fv_image *phase,
                       fv_image *cells, fv_hog_layout layout)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "magnitude", magnitude, FVI_TYPES(S16), FVI_CHANNELS(1)) ||
        !fvi_check_src_like(fv, "phase", phase, magnitude, FV_U8, 1) ||
        !fvi_check_hog_layout(fv, &layout) ||
        !check_output(fv, "cells", cells, phase->width / layout.cell_size,
                      phase->height / layout.cell_size, layout.bins))
        return fvi_get_status(fv);
    return submit_cells(fv, magnitude, phase, cells, &layout);
}

fv_status fv_hog_blocks(fv_context *fv, const fv_image *cells, fv_image *blocks,
                        fv_hog_layout layout)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "cells", cells, FVI_TYPES(F32), FVI_CHANNELS(1)) ||
        !fvi_check_hog_layout(fv, &layout) ||
        !(cells->width % layout.bins == 0 ||
          fvi_set_error(fv, FV_ERROR_SHAPE,
                        "cells is %d wide, but must be a multiple of layout.bins, %d", cells->width,
                        layout.bins)) ||
        !check_output(
            fv, "blocks", blocks,
            fvi_count_positions(cells->width / layout.bins, layout.block_cells, layout.block_step),
            fvi_count_positions(cells->height, layout.block_cells, layout.block_step),
            fvi_count_hog_block_values(&layout)))
        return fvi_get_status(fv);
    return submit_blocks(fv, cells, blocks, &layout);
}

fv_status fv_hog(fv_context *fv, const fv_image *src, fv_image *descriptor, fv_hog_layout layout)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !fvi_check_hog_layout(fv, &layout) ||
        !check_output(fv, "descriptor", descriptor, fvi_count_hog_blocks(src->width, &layout),
                      fvi_count_hog_blocks(src->height, &layout),
                      fvi_count_hog_block_values(&layout)) ||
        !fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"descriptor", descriptor},
                              false))
        return fvi_get_status(fv);
    fvi_begin_composite(fv);
    fvi_record_hog(fv, src, descriptor, &layout);
    return fvi_end_composite(fv);
}
