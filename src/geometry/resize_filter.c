/* The stage of the separable resampler, which runs its kernels on chunks of columns. */
#include "src/geometry/resize_filter.h"

#include "src/geometry/resize_strip.h"

/* A chunk of this many columns stays in the L1 cache through the four kernels. */
enum {
    CHUNK_ELEMENTS = 512,
    MIN_CHUNK_PIXELS = 32,
    COLUMN_BYTES = FVI_FILTER_ROWS * sizeof(float)
};
enum { MAX_CHUNK_COLUMNS = CHUNK_ELEMENTS + (MIN_CHUNK_PIXELS + 8) * FV_MAX_CHANNELS };

fvi_filter_kernels fvi_select_filter_kernels(fv_context *fv)
{
    return (fvi_filter_kernels){
        {FVI_SELECT(fv, fvi_filter_float), FVI_SELECT(fv, fvi_filter_fixed)},
        {FVI_GET_SCALAR_VARIANT(fvi_filter_float), FVI_GET_SCALAR_VARIANT(fvi_filter_fixed)}};
}

static bool is_fixed_point(const fvi_resampler *resampler)
{
    return resampler->src_type == FV_U8 && resampler->dst_type != FV_F32 &&
           fvi_max(resampler->x.tap_count, resampler->y.tap_count) <= FVI_MAX_FIXED_TAPS;
}

void fvi_prepare_resampler(const fvi_resampler *resampler, void *tables)
{
    fvi_compute_weights(&resampler->x, tables, is_fixed_point(resampler),
                        resampler->src_type == FV_U8 && resampler->dst_type == FV_U16 ? 256 : 1);
    fvi_compute_weights(&resampler->y,
                        (uint8_t *)tables + fvi_get_filter_table_bytes(&resampler->x),
                        is_fixed_point(resampler), 1);
}

static size_t get_buffer_bytes(size_t row_elements)
{
    return fvi_round_up(fvi_max_size(row_elements, MAX_CHUNK_COLUMNS), 8) * COLUMN_BYTES;
}

/* The vertical sums, which the horizontal ones replace; the columns; and a row to discard. */
size_t fvi_get_resampler_scratch_bytes(size_t row_elements)
{
    return 2 * get_buffer_bytes(row_elements) +
           fvi_align_to_cache_line(MAX_CHUNK_COLUMNS * sizeof(float));
}

static const fvi_filter_variant *select_for_count(const fvi_resampler *resampler, int count)
{
    const fvi_filter_variant *variant = resampler->kernels.selected[is_fixed_point(resampler)];
    return count < variant->vector_width ? resampler->kernels.scalar[is_fixed_point(resampler)]
                                         : variant;
}

/* Computes pixels `left` to `right` of up to FVI_FILTER_ROWS rows. */
static void resample_chunk(const fvi_resampler *resampler, const fvi_filter_axis axes[2],
                           uint8_t *scratch, const fvi_plane *src, const fvi_plane *dst,
                           fv_window rows, int left, int right)
{
    const fvi_filter_variant *kernels = resampler->kernels.selected[is_fixed_point(resampler)];
    size_t sum_bytes = is_fixed_point(resampler) ? sizeof(int16_t) : sizeof(float),
           buffer_bytes = get_buffer_bytes((size_t)resampler->row_elements);
    fvi_filter_layout layout = resampler->layout;
    int start = fvi_get_first_tap(&resampler->x, left) * layout.step;
    int end = fvi_min((fvi_get_first_tap(&resampler->x, right - 1) + resampler->x.tap_count) *
                          layout.step,
                      resampler->row_elements);
    start = fvi_max(fvi_min(start, end - kernels->vector_width), 0);
    end = fvi_min(fvi_max(end, start + kernels->vector_width), resampler->row_elements);
    size_t pitch = fvi_round_up((size_t)(end - start), 8);

    const fvi_filter_source source = {src->data + (size_t)start *
                                                      fvi_get_element_bytes(resampler->src_type),
                                      src->stride_bytes, src->ring_mask, resampler->src_type};
    const fvi_filter_variant *vertical = select_for_count(resampler, end - start);
    size_t dst_offset =
        (size_t)(left * layout.channels) * fvi_get_element_bytes(resampler->dst_type);
    uint8_t *outputs[FVI_FILTER_ROWS], *columns = scratch + buffer_bytes;
    for (int i = 0, y = rows.top; i < FVI_FILTER_ROWS; i++, y++) {
        uint8_t *sums = scratch + (size_t)i * pitch * sum_bytes;
        if (y < rows.bottom) {
            outputs[i] = (uint8_t *)fvi_get_plane_row(dst, y) + dst_offset;
            vertical->sum_rows(sums, &source, axes[1].spans[y],
                               (const uint8_t *)axes[1].weights +
                                   (size_t)y * axes[1].tap_count * sum_bytes,
                               (size_t)(end - start));
        } else {
            outputs[i] = columns + buffer_bytes;
            memset(sums, 0, pitch * sum_bytes);
        }
    }
    kernels->transpose(columns, scratch, pitch);
    for (int c = 0; c < layout.channels; c++)
        layout.offsets[c] -= start;
    kernels->sum_columns(scratch, columns, &axes[0], &layout, (size_t)left, (size_t)(right - left));
    int count = (right - left) * layout.channels;
    select_for_count(resampler, count)->store(outputs, scratch, resampler->dst_type, (size_t)count);
}

void fvi_resample_rows(const fvi_resampler *resampler, const void *tables, void *scratch,
                       const fvi_plane *src, const fvi_plane *dst, fv_window rows)
{
    const fvi_filter_axis axes[2] = {
        fvi_get_filter_axis(&resampler->x, tables),
        fvi_get_filter_axis(&resampler->y,
                            (const uint8_t *)tables + fvi_get_filter_table_bytes(&resampler->x))};
    int width = resampler->x.axis.count;
    double ratio = (double)resampler->x.axis.step / (double)FVI_AXIS_ONE;
    int chunk_pixels = (int)(CHUNK_ELEMENTS / (resampler->layout.step * (ratio > 1 ? ratio : 1)));
    chunk_pixels = fvi_max(chunk_pixels & -16, MIN_CHUNK_PIXELS);
    for (int top = rows.top; top < rows.bottom; top += FVI_FILTER_ROWS) {
        for (int left = 0, right; left < width; left = right) {
            right = width - left < chunk_pixels + MIN_CHUNK_PIXELS ? width : left + chunk_pixels;
            resample_chunk(resampler, axes, scratch, src, dst, (fv_window){top, rows.bottom}, left,
                           right);
        }
    }
}

static void prepare_filter_tables(const fvi_stage *stage, void *table)
{
    fvi_prepare_resampler(stage->params, table);
}

static fv_window get_filter_source_rows(const fvi_stage *stage, int input, int y)
{
    (void)input;
    return fvi_get_tap_window(&((const fvi_resampler *)stage->params)->y, y);
}

static void iterate_filter_rows(const fvi_band *band)
{
    fvi_resample_rows(band->stage->params, band->stage->table, band->state, &band->in[0],
                      &band->out[0], (fv_window){band->top, band->bottom});
}

static fv_status submit_resampler(fv_context *fv, const fv_image *src, const fv_image *dst,
                                  fvi_filter x, fvi_filter y)
{
    const fvi_resampler resampler = {x,
                                     y,
                                     {src->channels, src->channels, {0, 1, 2, 3}},
                                     src->width * src->channels,
                                     src->type,
                                     dst->type,
                                     fvi_select_filter_kernels(fv)};
    const fvi_stage_desc desc = {
        .in = {{"src", src}},
        .out = {{"dst", dst}},
        FVI_PARAMS(resampler),
        .row_cost = fvi_multiply_bytes((size_t)resampler.row_elements, (size_t)y.tap_count) / 4 +
                    (size_t)dst->width * (size_t)dst->channels,
        .group_rows = FVI_FILTER_ROWS,
        .iterate = iterate_filter_rows,
        .get_source_rows = get_filter_source_rows,
        .table_bytes = fvi_get_filter_table_bytes(&x) + fvi_get_filter_table_bytes(&y),
        .prepare = prepare_filter_tables,
        .state_bytes = fvi_get_resampler_scratch_bytes((size_t)resampler.row_elements)};
    return fvi_submit_stage(fv, &desc);
}

static fvi_filter make_identity_filter(int size)
{
    return fvi_make_filter(fvi_make_axis(size, size, FV_BILINEAR), false);
}

fv_status fvi_submit_filter(fv_context *fv, const fv_image *src, const fv_image *dst,
                            fvi_axis x_axis, fvi_axis y_axis, bool is_antialiased)
{
    fvi_filter x = fvi_make_filter(x_axis, is_antialiased),
               y = fvi_make_filter(y_axis, is_antialiased);
    if (fvi_can_resize_strips(src, dst, &x, &y))
        return fvi_submit_strips(fv, src, dst, x, y);
    int64_t pixel_count = (int64_t)src->width * src->height + (int64_t)dst->width * dst->height;
    if ((int64_t)src->width * dst->height <= 4 * pixel_count)
        return submit_resampler(fv, src, dst, x, y);

    /* The vertical pass would take src width × dst height sums, so narrow the image first. */
    if (!fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"dst", dst}, false))
        return fvi_get_status(fv);
    fv_image narrowed = fv_wrap(NULL, dst->width, src->height, 0, FV_F32, src->channels);
    fvi_begin_composite(fv);
    submit_resampler(fv, src, &narrowed, x, make_identity_filter(src->height));
    submit_resampler(fv, &narrowed, dst, make_identity_filter(dst->width), y);
    return fvi_end_composite(fv);
}
