/* The stage of resizing by a table of taps, and the steps that select each output row's source
 * rows. */
#include "src/geometry/resize_taps.h"

static size_t get_lookups_offset(size_t count)
{
    return fvi_align_to_cache_line(sizeof(fvi_columns) + fvi_round_up(count, FVI_MAX_BLOCK_TAPS) *
                                                             sizeof(fvi_resize_tap));
}

size_t fvi_get_columns_bytes(size_t count)
{
    return get_lookups_offset(count) + fvi_round_up(count, 32) / 8 * sizeof(fvi_shuffle_entry);
}

fvi_columns *fvi_start_columns(void *memory, size_t count, size_t source_bytes, bool is_nearest)
{
    fvi_columns *columns = memory;
    *columns = (fvi_columns){(uint32_t)count, (uint32_t)source_bytes, is_nearest, 1,
                             .lookups = (void *)((uint8_t *)memory + get_lookups_offset(count))};
    return columns;
}

fvi_column_kernels fvi_select_column_kernels(fv_context *fv)
{
    return (fvi_column_kernels){FVI_SELECT(fv, fvi_compute_taps), FVI_SELECT(fv, fvi_find_lookups)};
}

void fvi_set_taps(fvi_columns *columns, fvi_column_kernels kernels, fvi_axis axis,
                  fvi_sample_stride src_stride, fvi_sample_stride dst_stride, size_t bytes,
                  int pitch)
{
    fvi_tap_params params = {axis,
                             columns->taps + dst_stride.first_byte,
                             bytes,
                             dst_stride.step_bytes,
                             (uint32_t)src_stride.first_byte,
                             (uint32_t)src_stride.step_bytes,
                             pitch};
    (axis.floor_scale > 0 ? FVI_GET_SCALAR_VARIANT(fvi_compute_taps) : kernels.compute_taps)
        ->run(&params);
}

void fvi_finish_columns(fvi_columns *columns, fvi_column_kernels kernels)
{
    for (size_t i = columns->count; i < FVI_MAX_BLOCK_TAPS; i++)
        columns->taps[i] = columns->taps[i - 1];
    kernels.find_lookups->run(columns);
}

fv_window fvi_get_tap_rows(const fvi_axis *axis, int y)
{
    uint32_t position_q16 = fvi_get_fixed_position(axis, y, 16);
    return (fv_window){(int)(position_q16 >> 16), (int)((position_q16 + 0xFFFF) >> 16) + 1};
}

/* A step that reuses no row, and lists the nearer one first. */
FVI_INLINE fvi_resize_step make_reloading_step(uint32_t position_q16, const fvi_plane *src,
                                               uint8_t *dst)
{
    int nearer = (int)((position_q16 + 0x7FFF) >> 16);
    int offset_q16 = (int)(position_q16 - ((uint32_t)nearer << 16));
    int farther = nearer + (offset_q16 > 0) - (offset_q16 < 0);
    return (fvi_resize_step){{fvi_get_plane_row(src, nearer), fvi_get_plane_row(src, farther)},
                             dst,
                             (int16_t)(offset_q16 < 0 ? offset_q16 : -offset_q16),
                             FVI_EVEN_CHANGED | FVI_ODD_CHANGED};
}

/* `loaded_rows` has the source rows that the previous steps loaded at index 0 and 1. A row that is
 * needed alone has index 0, whatever its parity. */
FVI_INLINE fvi_resize_step make_reusing_step(uint32_t position_q16, const fvi_plane *src,
                                             uint8_t *dst, int loaded_rows[2])
{
    int upper = (int)(position_q16 >> 16), fraction = (int)(position_q16 & 0xFFFF);
    int even = upper, odd = upper, weight = 0, flags = 0;
    if (fraction) {
        even = (upper + 1) & ~1;
        odd = upper | 1;
        weight = fraction > 0x8000 ? fraction - 0x10000 : -fraction;
        flags = (position_q16 + 0x7FFF) >> 16 & 1 ? FVI_ODD_IS_NEARER : 0;
        flags |= fraction == 0x8000 ? FVI_IS_MIDWAY : 0;
        flags |= odd != loaded_rows[1] ? FVI_ODD_CHANGED : 0;
        loaded_rows[1] = odd;
    }
    flags |= even != loaded_rows[0] ? FVI_EVEN_CHANGED : 0;
    flags |= flags & (FVI_EVEN_CHANGED | FVI_ODD_CHANGED) ? 0 : FVI_NONE_CHANGED;
    loaded_rows[0] = even;
    return (fvi_resize_step){{fvi_get_plane_row(src, even), fvi_get_plane_row(src, odd)},
                             dst,
                             (int16_t)weight,
                             (uint8_t)flags};
}

void fvi_resize_rows(const fvi_resize_variant *variant, const fvi_columns *columns,
                     const fvi_axis *axis, const fvi_plane *src, const fvi_plane *dst,
                     fv_window rows)
{
    const fvi_axis y_axis = *axis;
    const fvi_plane src_plane = *src, dst_plane = *dst;
    bool skips_rows = y_axis.step >= 7 * FVI_AXIS_ONE / 4 && !columns->is_nearest;
    bool has_integer_positions = ((y_axis.origin | y_axis.step) & (FVI_AXIS_ONE - 1)) == 0;
    bool reloads_rows = skips_rows && !has_integer_positions;
    int batch_rows = skips_rows ? FVI_MAX_RESIZE_STEPS / 2 : FVI_MAX_RESIZE_STEPS;
    fvi_resize_step steps[FVI_MAX_RESIZE_STEPS + 1];
    fvi_resize_batch job = {columns, steps, .reloads_rows = reloads_rows};
    for (int y = rows.top; y < rows.bottom; variant->run(&job)) {
        int loaded_rows[2] = {-1, -1}, end = y + fvi_min(batch_rows, rows.bottom - y);
        fvi_resize_step *step = steps;
        job.step_count = (size_t)(end - y);
        for (; reloads_rows && y < end; y++)
            *step++ = make_reloading_step(fvi_get_fixed_position(&y_axis, y, 16), &src_plane,
                                          fvi_get_plane_row(&dst_plane, y));
        for (; y < end; y++, step++) {
            *step = make_reusing_step(fvi_get_fixed_position(&y_axis, y, 16), &src_plane,
                                      fvi_get_plane_row(&dst_plane, y), loaded_rows);
            if (step->flags & FVI_NONE_CHANGED && step->weight == step[-1].weight &&
                (step->flags ^ step[-1].flags) & FVI_ODD_IS_NEARER)
                step[-1].flags |= FVI_IS_MIRRORED;
        }
        *step = (fvi_resize_step){0};
    }
}

static size_t get_tap_count(const fvi_tap_plan *plan, const fv_image *dst)
{
    return plan->copies_pixels ? (size_t)dst->width : fvi_get_row_bytes(dst);
}

static void prepare_resize_taps(const fvi_stage *stage, void *table)
{
    const fvi_tap_plan *plan = stage->params;
    size_t count = get_tap_count(plan, stage->out[0].image);
    fvi_columns *columns = fvi_start_columns(table, count, fvi_get_row_bytes(stage->in[0].image),
                                             plan->y_axis.interpolation == FV_NEAREST);
    if (plan->copies_pixels) {
        columns->tap_bytes = plan->parts[0].bytes;
        fvi_set_taps(columns, plan->kernels, plan->parts[0].axis, plan->parts[0].spacing,
                     (fvi_sample_stride){0, 1}, 1, 1);
        return;
    }
    for (int i = 0; i < plan->part_count; i++) {
        fvi_sample_stride spacing = plan->parts[i].spacing;
        fvi_set_taps(columns, plan->kernels, plan->parts[i].axis, spacing, spacing,
                     plan->parts[i].bytes, 1);
        /* The padding luma sample of YUYV with an odd width repeats the last one. */
        size_t next = spacing.first_byte + (size_t)plan->parts[i].axis.count * spacing.step_bytes;
        if (next < count)
            columns->taps[next] = columns->taps[next - spacing.step_bytes];
    }
    fvi_finish_columns(columns, plan->kernels);
}

static fv_window get_tap_source_rows(const fvi_stage *stage, int input, int y)
{
    (void)input;
    return fvi_get_tap_rows(&((const fvi_tap_plan *)stage->params)->y_axis, y);
}

static void iterate_tap_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const fvi_tap_plan *plan = stage->params;
    fvi_resize_rows(plan->resize, stage->table, &plan->y_axis, &band->in[0], &band->out[0],
                    (fv_window){band->top, band->bottom});
}

fv_status fvi_submit_taps(fv_context *fv, const fv_image *src, const fv_image *dst,
                          fvi_tap_plan *plan)
{
    plan->resize = FVI_SELECT(fv, plan->y_axis.interpolation == FV_NEAREST ? fvi_resize_nearest
                                                                           : fvi_resize_bilinear);
    plan->kernels = fvi_select_column_kernels(fv);
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 .table_bytes = fvi_get_columns_bytes(get_tap_count(plan, dst)),
                                 .prepare = prepare_resize_taps,
                                 .iterate = iterate_tap_rows,
                                 .get_source_rows = get_tap_source_rows,
                                 FVI_PARAMS(*plan)};
    return fvi_submit_stage(fv, &desc);
}
