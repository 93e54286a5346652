/* The iterator of stencil stages, which handles their borders, tails and tiny images.
 *
 *     |  left edge  |            interior            |  right edge : padding |
 *         staged              read in place                  staged
 *
 * Rows are processed in batches. For each batch, tables of row pointers are filled, in which rows
 * above and below the image point to the rows that the border mode selects; the edges are copied to
 * scratch and extended horizontally; then the kernel is called for each segment of each row group.
 */
#include "src/runtime/stencil.h"

#include "src/base/border.h"
#include "src/base/copy.h"
#include "src/runtime/resolve.h"

enum { BATCH_ROWS = 32, MAX_STAGED_INTERIOR_BYTES = 256 };

/* Scratch rows of one port of one segment. Unused if `data` is null. */
typedef struct {
    uint8_t *data;
    ptrdiff_t stride_bytes;
    int first_column, column_count; /* of the port's image; they may extend outside it */
} staging_buffer;

typedef struct {
    const fvi_variant *variant;
    int x, count;
    const void *(*in)[FVI_MAX_PORTS]; /* entry 0 is the batch's first row */
    void *(*out)[FVI_MAX_PORTS];
    staging_buffer staged_in[FVI_MAX_PORTS], staged_out[FVI_MAX_PORTS];
} row_segment;

typedef struct {
    row_segment segments[3];
    int segment_count, batch_rows;
    bool has_discarded_rows; /* in the previous batch, which invalidates any running sums */
    uint8_t *constant_rows[FVI_MAX_PORTS];
    uint8_t *discarded_row; /* receives the rows of the last group that are below the band */
} stencil_iterator;

/* value / 2^shift, rounded up, for a shift of 0 or 1. */
static int shift_rounding_up(int value, int shift)
{
    return (value + shift) >> shift;
}

static int get_radius_y(const fvi_stage *stage, const fvi_port *port)
{
    return port->center_only ? 0 : stage->desc->radius_y;
}

static fv_border_mode get_border_mode(const fvi_stage *stage)
{
    return stage->desc->border ? stage->desc->border->mode : FV_BORDER_REPLICATE;
}

/* The mode for row or column `index`, which is outside the image. */
static fv_border_mode get_border_mode_at(const fvi_stage *stage, int index)
{
    return index > 0 && stage->desc->replicates_ends ? FV_BORDER_REPLICATE : get_border_mode(stage);
}

/* ---- Scratch layout ---- */

static staging_buffer reserve_staging(fvi_bump_allocator *allocator, const row_segment *segment,
                                      const fvi_port *port, int margin, int row_count)
{
    margin = shift_rounding_up(margin, port->shift_x);
    staging_buffer staged = {.first_column = (segment->x >> port->shift_x) - margin,
                             .column_count = (segment->count >> port->shift_x) + 2 * margin};
    staged.stride_bytes =
        (ptrdiff_t)((size_t)staged.column_count * fvi_get_pixel_bytes(port->image));
    staged.data = fvi_reserve_bytes(allocator, (size_t)row_count, (size_t)staged.stride_bytes);
    return staged;
}

static void add_segment(stencil_iterator *it, fvi_bump_allocator *allocator, const fvi_stage *stage,
                        int x, int end, bool is_staged)
{
    const fvi_stage_desc *desc = stage->desc;
    row_segment *segment = &it->segments[it->segment_count++];
    int row_count = it->batch_rows + 2 * desc->radius_y;
    bool has_padding = end > stage->width, is_scalar = has_padding && desc->merge_states;
    segment->variant = is_scalar ? FVI_GET_SCALAR_VARIANT(desc->kernel) : stage->variant;
    segment->x = x;
    segment->count = (is_scalar ? stage->width : end) - x;
    segment->in = fvi_reserve_bytes(allocator, (size_t)row_count, sizeof *segment->in);
    segment->in = segment->in ? segment->in + desc->radius_y : NULL;
    segment->out = fvi_reserve_bytes(allocator, (size_t)it->batch_rows, sizeof *segment->out);
    for (int i = 0; i < stage->input_count; i++) {
        const fvi_port *port = &stage->in[i];
        int margin = desc->radius_x + stage->variant->overread, radius = get_radius_y(stage, port);
        staging_buffer *staged = &segment->staged_in[i];
        *staged = is_staged ? reserve_staging(allocator, segment, port, margin, row_count)
                            : (staging_buffer){0};
        if (!staged->data)
            continue;
        uint8_t *row = staged->data +
                       shift_rounding_up(margin, port->shift_x) * fvi_get_pixel_bytes(port->image);
        const void *(*table)[FVI_MAX_PORTS] = segment->in;
        ptrdiff_t stride_bytes = staged->stride_bytes;
        for (int y = -radius, shift = port->shift_y, end_y = it->batch_rows + radius; y < end_y;
             y++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): reserved with `staged` */
            table[y][i] = row;
            row += (y & shift) == shift ? stride_bytes : 0;
        }
    }
    for (int i = 0; i < stage->output_count; i++) {
        staging_buffer *staged = &segment->staged_out[i];
        *staged = has_padding
                      ? reserve_staging(allocator, segment, &stage->out[i], 0, it->batch_rows)
                      : (staging_buffer){0};
        for (int y = 0; staged->data && y < it->batch_rows; y++)
            segment->out[y][i] = staged->data + (y >> stage->out[i].shift_y) * staged->stride_bytes;
    }
}

/* Copying a short interior costs less than two more segments. Not for a reduction with padding,
 * whose entire row would then be scalar. */
static bool should_stage_interior(const fvi_stage *stage, int interior_width, int padded_width)
{
    bool has_padding = padded_width > stage->width;
    size_t pixel_bytes = 0;
    for (int i = 0; i < stage->input_count; i++)
        pixel_bytes += fvi_get_pixel_bytes(stage->in[i].image);
    for (int i = 0; has_padding && i < stage->output_count; i++)
        pixel_bytes += fvi_get_pixel_bytes(stage->out[i].image);
    return (size_t)interior_width * pixel_bytes <= MAX_STAGED_INTERIOR_BYTES &&
           !(has_padding && stage->desc->merge_states);
}

/* Builds the iterator at `base` and returns its size. With a null `base` it only measures. */
static size_t lay_out_iterator(const fvi_stage *stage, uint8_t *base)
{
    fvi_bump_allocator allocator = {base, 0};
    stencil_iterator measured, *it = fvi_reserve_bytes(&allocator, 1, sizeof *it);
    it = it ? it : &measured;
    const fvi_variant *variant = stage->variant;
    it->segment_count = 0;
    it->batch_rows = fvi_min(
        BATCH_ROWS, (int)fvi_round_up((size_t)stage->height, (size_t)FVI_GET_ROW_COUNT(variant)));
    int width = FVI_GET_VECTOR_WIDTH(variant), margin = stage->desc->radius_x + variant->overread;
    int left = (int)fvi_round_up((size_t)margin, (size_t)width);
    int right = (stage->width - margin) / width * width;
    int end = (int)fvi_round_up((size_t)stage->width, (size_t)width);
    if (right <= left || (left > 0 && should_stage_interior(stage, right - left, end))) {
        add_segment(it, &allocator, stage, 0, end, true);
    } else {
        if (left > 0)
            add_segment(it, &allocator, stage, 0, left, true);
        add_segment(it, &allocator, stage, left, right, false);
        if (right < end)
            add_segment(it, &allocator, stage, right, end, true);
    }

    size_t max_row_bytes = 0;
    for (int i = 0; i < stage->output_count; i++)
        max_row_bytes = fvi_max_size(max_row_bytes, fvi_get_row_bytes(stage->out[i].image));
    it->discarded_row = fvi_reserve_bytes(&allocator, variant->row_count > 1, max_row_bytes);
    for (int i = 0; get_border_mode(stage) == FV_BORDER_CONSTANT && i < stage->input_count; i++) {
        const fv_image *image = stage->in[i].image;
        uint8_t pixel[FVI_MAX_PIXEL_BYTES];
        it->constant_rows[i] = fvi_reserve_bytes(&allocator, 1, fvi_get_row_bytes(image));
        if (base) {
            fvi_store_border_pixel(stage->desc->border, image->type, image->channels, pixel);
            fvi_repeat_pixel(it->constant_rows[i], pixel, fvi_get_pixel_bytes(image),
                             (size_t)image->width);
        }
    }
    return allocator.used_bytes;
}

/* ---- Inputs ---- */

/* Fills columns `left` to `right` of staged rows, which are outside the image. Where the border
 * makes them all equal, each copy doubles the filled part. */
static void extend_horizontally(const stencil_iterator *it, const fvi_stage *stage, int input,
                                const staging_buffer *staged, int left, int right, int row_count)
{
    const fv_image *image = stage->in[input].image;
    fv_border_mode mode = get_border_mode_at(stage, left);
    ptrdiff_t pixel_bytes = (ptrdiff_t)fvi_get_pixel_bytes(image);
    uint8_t *start = staged->data + (left - staged->first_column) * pixel_bytes;
    bool is_uniform = mode == FV_BORDER_REPLICATE || mode == FV_BORDER_CONSTANT;
    for (int x = left, column_count; x < right; x += column_count) {
        bool doubles = is_uniform && x > left;
        int source_x = doubles ? left : fvi_get_border_index(mode, x, image->width);
        bool is_constant = !doubles && source_x < 0;
        column_count = doubles ? fvi_min(x - left, right - x) : 1;
        fvi_copy_rows(start + (x - left) * pixel_bytes, staged->stride_bytes,
                      is_constant ? it->constant_rows[input]
                                  : start + (source_x - left) * pixel_bytes,
                      is_constant ? 0 : staged->stride_bytes, (size_t)(column_count * pixel_bytes),
                      row_count);
    }
}

/* Evenly spaced rows of one input, which are rows `top` to `bottom` of the extended image. */
typedef struct {
    const uint8_t *data;
    ptrdiff_t stride_bytes;
    int top, bottom;
} row_run;

static row_run get_next_run(const stencil_iterator *it, const fvi_band *band, int input, int y,
                            int last_needed, int end)
{
    const fvi_plane *plane = &band->in[input];
    int height = band->stage->in[input].image->height;
    if (y >= 0 && y < height && y <= last_needed)
        return (row_run){
            fvi_get_plane_row(plane, y), plane->stride_bytes, y,
            y + fvi_count_rows_before_wrap(plane, y, fvi_min(height, last_needed + 1))};
    /* Rows after `last_needed` feed only discarded outputs and may not exist yet, so they repeat
     * that row. */
    int source_y =
        fvi_get_border_index(get_border_mode_at(band->stage, y), fvi_min(y, last_needed), height);
    return (row_run){source_y < 0 ? it->constant_rows[input] : fvi_get_plane_row(plane, source_y),
                     0, y, y >= last_needed ? end : y + 1};
}

/* `row_count` is `bottom` - `top`, rounded up to a multiple of the variant's row count. */
static void gather_input(stencil_iterator *it, const fvi_band *band, int input, int top, int bottom,
                         int row_count)
{
    const fvi_stage *stage = band->stage;
    const fvi_port *port = &stage->in[input];
    row_segment *segments_end = it->segments + it->segment_count;
    ptrdiff_t pixel_bytes = (ptrdiff_t)fvi_get_pixel_bytes(port->image);
    int radius_y = get_radius_y(stage, port), shift = port->shift_y, width = port->image->width;
    int first = (top - radius_y) >> shift, end = ((top + row_count - 1 + radius_y) >> shift) + 1;
    for (int y = first; y < end;) {
        row_run run = get_next_run(it, band, input, y, (bottom - 1 + radius_y) >> shift, end);
        for (row_segment *segment = it->segments; segment < segments_end; segment++) {
            const staging_buffer *staged = &segment->staged_in[input];
            if (staged->data) {
                int left = fvi_max(staged->first_column, 0);
                int right = fvi_min(staged->first_column + staged->column_count, width);
                fvi_copy_rows(staged->data + (y - first) * staged->stride_bytes +
                                  (left - staged->first_column) * pixel_bytes,
                              staged->stride_bytes, run.data + left * pixel_bytes, run.stride_bytes,
                              (size_t)((right - left) * pixel_bytes), run.bottom - run.top);
                continue;
            }
            const uint8_t *row = run.data + (segment->x >> port->shift_x) * pixel_bytes;
            const void *(*table)[FVI_MAX_PORTS] = segment->in;
            int offset = run.top * (1 << shift) - top;
            int end_entry = fvi_min(run.bottom * (1 << shift) - top, row_count + radius_y);
            int entry = fvi_max(offset, -radius_y);
            for (const void *(*next)[FVI_MAX_PORTS] = table + entry;
                 !shift && next < table + end_entry; row += run.stride_bytes)
                (*next++)[input] = row;
            for (; shift && entry < end_entry; entry++)
                table[entry][input] = row + ((entry - offset) >> 1) * run.stride_bytes;
        }
        y = run.bottom;
    }

    int radius_x = port->center_only ? 0 : shift_rounding_up(stage->desc->radius_x, port->shift_x);
    /* With an odd width, a subsampled output reads one pixel beyond the last. */
    int odd = width & !port->shift_x & stage->out[fvi_max(stage->output_count - 1, 0)].shift_x;
    for (row_segment *segment = it->segments; segment < segments_end; segment++) {
        const staging_buffer *staged = &segment->staged_in[input];
        int end_column = staged->first_column + staged->column_count;
        if (staged->data && staged->first_column < 0)
            extend_horizontally(it, stage, input, staged, fvi_max(staged->first_column, -radius_x),
                                0, end - first);
        if (staged->data && end_column > width)
            extend_horizontally(it, stage, input, staged, width,
                                fvi_min(end_column, width + odd + radius_x), end - first);
    }
}

/* ---- Outputs ---- */

static void set_output_pointers(stencil_iterator *it, const fvi_band *band, int output, int top,
                                int bottom, int row_count)
{
    const fvi_port *port = &band->stage->out[output];
    const fvi_plane plane = band->out[output];
    size_t pixel_bytes = fvi_get_pixel_bytes(port->image);
    int shift = port->shift_y;
    for (row_segment *segment = it->segments; segment < it->segments + it->segment_count;
         segment++) {
        if (segment->staged_out[output].data)
            continue;
        void *(*table)[FVI_MAX_PORTS] = segment->out;
        size_t offset = (size_t)(segment->x >> port->shift_x) * pixel_bytes;
        for (int y = top, run_length; y < bottom; y += run_length) {
            uint8_t *row = (uint8_t *)fvi_get_plane_row(&plane, y >> shift) + offset;
            int stored_count =
                fvi_count_rows_before_wrap(&plane, y >> shift, shift_rounding_up(bottom, shift));
            run_length = fvi_min(stored_count << shift, bottom - y);
            void *(*end)[FVI_MAX_PORTS] = table + run_length;
            /* Two rows share each subsampled one. */
            for (; shift && end - table > 1; table += 2, row += plane.stride_bytes)
                table[0][output] = table[1][output] = row;
            for (; table < end; row += plane.stride_bytes)
                (*table++)[output] = row;
            table = end;
        }
        for (int y = bottom; y < top + row_count; y++)
            (*table++)[output] = it->discarded_row + offset;
    }
}

static void scatter_tail(const row_segment *segment, const fvi_band *band, int output, int top,
                         int bottom)
{
    const fvi_port *port = &band->stage->out[output];
    const fvi_plane *plane = &band->out[output];
    const staging_buffer *staged = &segment->staged_out[output];
    size_t pixel_bytes = fvi_get_pixel_bytes(port->image);
    int first = top >> port->shift_y, end = shift_rounding_up(bottom, port->shift_y);
    for (int y = first, row_count; staged->data && y < end; y += row_count) {
        row_count = fvi_count_rows_before_wrap(plane, y, end);
        fvi_copy_rows((uint8_t *)fvi_get_plane_row(plane, y) +
                          (size_t)staged->first_column * pixel_bytes,
                      plane->stride_bytes, staged->data + (y - first) * staged->stride_bytes,
                      staged->stride_bytes,
                      (size_t)(port->image->width - staged->first_column) * pixel_bytes, row_count);
    }
}

/* ---- Iteration ---- */

static void run_batch(const stencil_iterator *it, const fvi_band *band, int top, int row_count)
{
    const fvi_stage *stage = band->stage;
    fvi_kernel_args args = {.params = stage->params, .table = stage->table, .state = band->state};
    const row_segment *end = it->segments + it->segment_count;
    args.restart = (band->restart || it->has_discarded_rows) && top == band->top;
    for (int y = 0, group_rows = FVI_GET_ROW_COUNT(stage->variant); y < row_count;
         y += group_rows) {
        args.y = top + y;
        for (const row_segment *segment = it->segments; segment < end; segment++) {
            FVI_ASSERT(segment->count % FVI_GET_VECTOR_WIDTH(segment->variant) == 0);
            args.in = segment->in + y;
            args.out = segment->out + y;
            args.x = segment->x;
            args.count = (size_t)segment->count;
            segment->variant->run(&args);
        }
        args.restart = false;
    }
}

static void iterate_stencil(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    stencil_iterator *it = (void *)fvi_get_iterator_scratch(stage, band->state);
    if (band->restart)
        lay_out_iterator(stage, (uint8_t *)it);
    int group_rows = FVI_GET_ROW_COUNT(stage->variant);
    for (int top = band->top; top < band->bottom; top += it->batch_rows) {
        int bottom = fvi_min(top + it->batch_rows, band->bottom);
        int row_count = (bottom - top + group_rows - 1) & -group_rows;
        for (int i = 0; i < stage->input_count; i++)
            gather_input(it, band, i, top, bottom, row_count);
        for (int i = 0; i < stage->output_count; i++)
            set_output_pointers(it, band, i, top, bottom, row_count);
        run_batch(it, band, top, row_count);
        it->has_discarded_rows = top + row_count > bottom;
        for (int i = 0; i < stage->output_count; i++)
            scatter_tail(&it->segments[it->segment_count - 1], band, i, top, bottom);
    }
}

void fvi_resolve_stencil(fv_context *fv, const fvi_stage_desc *desc, fvi_stage *stage)
{
    fvi_resolve_stage(fv, desc, stage);
    FVI_ASSERT(!desc->merge_states || stage->variant->row_count <= 1);
    for (int i = 0; i < FVI_MAX_PORTS; i++)
        if (desc->in[i].shift_y || desc->out[i].shift_y)
            stage->row_align = fvi_max(stage->row_align, 2);
    stage->group_rows = fvi_max(stage->group_rows, stage->row_align);
    stage->iterate = iterate_stencil;
    stage->iterator_bytes = lay_out_iterator(stage, NULL);
    stage->in_place = desc->radius_x == 0 && desc->radius_y == 0;
}
