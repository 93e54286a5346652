/* The stage of resizing by weighted sums: its table of column taps, its row weights and its
 * chunks. */
#include "reference/geometry/resize_sums.h"
#include "reference/geometry/orient.h"
#include "src/geometry/resize.h"

/* A chunk of columns goes through all steps while its two buffers of about this size are cached. */
enum { CHUNK_BYTES = 12 << 10 };

typedef struct {
    fvi_axis x_axis, y_axis;
    fvi_column_sum columns;
    int shift; /* log2 of the weight of a fully covered U8 row, or -1 where the sums are floats */
    int exact_row_weight; /* of such a row, if every row's weight is then an integer; or 0 */
    int chunk_pixels;     /* output pixels: a multiple of 4 */
    size_t buffer_bytes;  /* a worker has two */
    const fvi_sum_v_variant *sum_v;
    const fvi_sum_h_variant *sum_h;
    const fvi_transpose_variant *transpose;
} sum_plan;

/* The source samples of one output sample. Those in the middle have one weight. */
typedef struct {
    int first, last;
    float middle_weight, last_weight;
    int64_t first_coverage, last_coverage; /* for area: how much of each end is covered */
} source_span;

FVI_INLINE source_span get_span(const fvi_axis *axis, int index)
{
    if (axis->interpolation != FV_AREA) {
        fvi_sample_pair pair = fvi_get_sample_pair(axis, index);
        return (source_span){pair.first, pair.last, 0, pair.last_weight};
    }
    int64_t start = index * axis->step, end = start + axis->step;
    int first = (int)(start >> FVI_AXIS_BITS),
        last = (int)((end - FVI_AXIS_EPSILON) >> FVI_AXIS_BITS);
    int64_t last_coverage = end - last * FVI_AXIS_ONE;
    float step = (float)axis->step;
    return (source_span){first,
                         last,
                         (float)FVI_AXIS_ONE / step,
                         (float)last_coverage / step,
                         (first + 1) * FVI_AXIS_ONE - start,
                         last_coverage};
}

static int compute_gcd(int first, int second)
{
    for (int remainder; second; first = second, second = remainder)
        remainder = first % second;
    return first;
}

/* An area sample starts at a multiple of gcd(size, count) / count within a source sample. */
static int get_max_taps(const fvi_axis *axis)
{
    if (axis->interpolation != FV_AREA)
        return 2;
    int size = axis->last + 1;
    return (2 * axis->count - compute_gcd(size, axis->count) + size - 1) / axis->count;
}

static size_t get_sum_bytes(const sum_plan *plan)
{
    return plan->shift < 0 ? sizeof(float) : sizeof(uint16_t);
}

/* The bytes of the table for four output pixels. */
static size_t get_group_bytes(const sum_plan *plan)
{
    return plan->shift < 0 ? plan->columns.taps * sizeof(fvi_float_taps)
                           : fvi_get_byte_taps_bytes(plan->columns.taps);
}

static void set_float_taps(fvi_float_taps *taps, size_t count, int lane, source_span span,
                           size_t offset, size_t pixel_bytes)
{
    for (size_t tap = 0, last = (size_t)(span.last - span.first); tap < count; tap++) {
        taps[tap].offsets[lane] = (uint32_t)(offset + (tap <= last ? tap * pixel_bytes : 0));
        taps[tap].weights[lane] = tap < last    ? span.middle_weight
                                  : tap == last ? span.last_weight
                                                : 1;
    }
}

/* Rounding the running total keeps the sum of the weights exact. */
static void set_byte_taps(fvi_byte_taps *taps, int lane, source_span span, size_t offset)
{
    float total = 32768 * span.last_weight + 0.5f;
    int assigned = 0;
    taps->offsets[lane] = (uint32_t)offset;
    for (int tap = span.last - span.first; tap > 0; tap--) {
        int cumulative = fvi_min((int)total, 32768);
        taps->weights_q15[tap][lane] = (uint16_t)(cumulative - assigned);
        assigned = cumulative;
        total += 32768 * span.middle_weight;
    }
    taps->weights_q15[0][lane] = (uint16_t)(32768 - assigned);
}

static void prepare_sum_taps(const fvi_stage *stage, void *table)
{
    const sum_plan plan = *(const sum_plan *)stage->params;
    size_t pixel_bytes = plan.columns.channels * FVI_SUM_LANES * get_sum_bytes(&plan),
           stride = get_group_bytes(&plan);
    memset(table, 0, stage->desc->table_bytes);
    for (int left = 0; left < plan.x_axis.count; left += plan.chunk_pixels) {
        int origin = get_span(&plan.x_axis, left).first;
        for (int x = left, end = fvi_min(left + plan.chunk_pixels, plan.x_axis.count); x < end;
             x++) {
            source_span span = get_span(&plan.x_axis, x);
            void *group = (uint8_t *)table + (size_t)(x >> 2) * stride;
            size_t offset = (size_t)(span.first - origin) * pixel_bytes;
            /* A constant tap count specialises the loop. */
            if (plan.x_axis.interpolation != FV_AREA)
                set_float_taps(group, 2, x & 3, span, offset, pixel_bytes);
            else if (plan.shift < 0)
                set_float_taps(group, plan.columns.taps, x & 3, span, offset, pixel_bytes);
            else
                set_byte_taps(group, x & 3, span, offset);
        }
    }
}

static fv_window get_sum_source_rows(const fvi_stage *stage, int input, int y)
{
    (void)input;
    source_span span = get_span(&((const sum_plan *)stage->params)->y_axis, y);
    return (fv_window){span.first, span.last + 1};
}

static int quantize_coverage(int64_t coverage, int bits)
{
    return (int)((coverage + (FVI_AXIS_ONE >> (bits + 1))) >> (FVI_AXIS_BITS - bits));
}

/* For a reduction of rows by a / b in lowest terms, a multiple of b for which the weights of an
 * output row total 129 to 256. It is 0 if a exceeds 256. */
static int find_exact_row_weight(int src_height, int dst_height)
{
    int divisor = compute_gcd(src_height, dst_height);
    return src_height > dst_height ? 256 / (src_height / divisor) * (dst_height / divisor) : 0;
}

/* Returns the scale of the sum. */
static int16_t set_exact_row_weights(fvi_row_sum *sum, source_span span, int row_weight)
{
    int first = (int)((span.first_coverage * row_weight + FVI_AXIS_ONE / 2) >> FVI_AXIS_BITS);
    int last = (int)((span.last_coverage * row_weight + FVI_AXIS_ONE / 2) >> FVI_AXIS_BITS);
    sum->first_weight_q8 = (uint8_t)first;
    sum->last_weight_q8 = (uint8_t)last;
    sum->full_top = span.first + 1;
    sum->full_bottom = span.last;
    sum->full_row_weight = (uint8_t)row_weight;
    int total = first + last + (span.last - span.first - 1) * row_weight;
    return (int16_t)(((1 << 21) + total / 2) / total);
}

/* The end rows have 8-bit weights: those of two rows alone add up to 256, and small weights get a
 * ninth bit. The mean is then off by at most ½ LSB. Returns the scale of the sum. */
static int16_t set_row_weights(fvi_row_sum *sum, source_span span, int shift)
{
    if (span.last - span.first < 2) {
        int last = span.last > span.first ? fvi_min((int)(256 * span.last_weight + 0.5f), 256) : 0;
        sum->first = last == 256 ? span.last : span.first;
        sum->last = last == 0 ? span.first : span.last;
        sum->last_weight_q8 = last % 256 ? (uint8_t)last : 128;
        sum->first_weight_q8 = (uint8_t)(256 - sum->last_weight_q8);
        sum->end_shift = 1;
        return 32768 / 2;
    }
    int bits = quantize_coverage(span.first_coverage, 9) < 256 &&
                       quantize_coverage(span.last_coverage, 9) < 256
                   ? 9
                   : 8;
    int first = quantize_coverage(span.first_coverage, bits),
        last = quantize_coverage(span.last_coverage, bits);
    sum->first_weight_q8 = (uint8_t)first; /* 256 becomes 0, and the row counts as fully covered */
    sum->last_weight_q8 = (uint8_t)last;
    sum->full_top = span.first + (first < 256);
    sum->full_bottom = span.last + (last == 256);
    sum->full_row_weight = (uint8_t)(1 << shift);
    sum->end_shift = bits - shift;
    int total = first + last + ((span.last - span.first - 1) << bits);
    return (int16_t)(((1 << (21 + sum->end_shift)) + total / 2) / total);
}

static void transpose_sums(const sum_plan *plan, fvi_transposition job, size_t count)
{
    plan->transpose->run(&job, count);
}

/* Up to eight output rows. */
typedef struct {
    int top, row_count;
    fvi_row_sum sums[FVI_SUM_LANES];
    fvi_column_sum columns;
} row_batch;

/* Leaves a chunk's transposed sums in the second buffer. */
static void sum_chunk_v(const fvi_band *band, row_batch *batch, int left, int right)
{
    const sum_plan *plan = band->stage->params;
    size_t first = (size_t)get_span(&plan->x_axis, left).first;
    size_t count =
        ((size_t)get_span(&plan->x_axis, right - 1).last + 1 - first) * plan->columns.channels;
    size_t bytes = get_sum_bytes(plan), pitch = fvi_round_up(count * bytes, 16);
    uint8_t *rows = band->state;

    for (int i = 0; i < batch->row_count; i++) {
        batch->sums[i].data =
            band->in[0].data + first * fvi_get_pixel_bytes(band->stage->in[0].image);
        plan->sum_v->run(rows + (size_t)i * pitch, &batch->sums[i], count);
    }
    /* Unused lanes are discarded, but stale floats could be slow to multiply. */
    memset(rows + (size_t)batch->row_count * pitch, 0,
           (size_t)(FVI_SUM_LANES - batch->row_count) * pitch);
    transpose_sums(plan,
                   (fvi_transposition){rows, (ptrdiff_t)pitch, rows + plan->buffer_bytes,
                                       (ptrdiff_t)(FVI_SUM_LANES * bytes), bytes, count},
                   FVI_SUM_LANES);
}

static void sum_chunk_h(const fvi_band *band, const row_batch *batch, int left, int right)
{
    const fvi_stage *stage = band->stage;
    const sum_plan *plan = stage->params;
    const fvi_plane *dst = &band->out[0];
    uint8_t *columns = band->state, *second_buffer = columns + plan->buffer_bytes;
    plan->sum_h->run(columns, second_buffer,
                     (const uint8_t *)stage->table + (size_t)left / 4 * get_group_bytes(plan),
                     &batch->columns, fvi_round_up((size_t)(right - left), 4));

    size_t bytes = fvi_get_element_bytes(plan->columns.type),
           count = (size_t)(right - left) * plan->columns.channels;
    size_t offset = (size_t)left * plan->columns.channels * bytes;
    bool is_full_batch =
        fvi_count_rows_before_wrap(dst, batch->top, batch->top + batch->row_count) == FVI_SUM_LANES;
    transpose_sums(
        plan,
        (fvi_transposition){
            columns, (ptrdiff_t)(FVI_SUM_LANES * bytes),
            is_full_batch ? (uint8_t *)fvi_get_plane_row(dst, batch->top) + offset : second_buffer,
            is_full_batch ? dst->stride_bytes : (ptrdiff_t)(count * bytes), bytes, FVI_SUM_LANES},
        count);
    for (int i = 0; !is_full_batch && i < batch->row_count; i++)
        memcpy((uint8_t *)fvi_get_plane_row(dst, batch->top + i) + offset,
               second_buffer + (size_t)i * count * bytes, count * bytes);
}

static void iterate_sum_rows(const fvi_band *band)
{
    const sum_plan *plan = band->stage->params;
    row_batch batch = {.columns = plan->columns};
    for (batch.top = band->top; batch.top < band->bottom; batch.top += FVI_SUM_LANES) {
        batch.row_count = fvi_min(FVI_SUM_LANES, band->bottom - batch.top);
        for (int i = 0; i < batch.row_count; i++) {
            source_span span = get_span(&plan->y_axis, batch.top + i);
            batch.sums[i] = (fvi_row_sum){
                NULL,      band->in[0].stride_bytes,       band->in[0].ring_mask, span.first,
                span.last, band->stage->in[0].image->type, span.middle_weight,    span.last_weight};
            if (plan->exact_row_weight)
                batch.columns.scales_q15[i] =
                    set_exact_row_weights(&batch.sums[i], span, plan->exact_row_weight);
            else if (plan->shift >= 0)
                batch.columns.scales_q15[i] = set_row_weights(&batch.sums[i], span, plan->shift);
        }
        for (int left = 0; left < plan->x_axis.count; left += plan->chunk_pixels) {
            int right = fvi_min(left + plan->chunk_pixels, plan->x_axis.count);
            sum_chunk_v(band, &batch, left, right);
            sum_chunk_h(band, &batch, left, right);
        }
    }
}

/* A sum of bytes must fit 16 bits, and the errors of 64 weights stay under ¼ LSB. */
static int get_byte_sum_shift(const fv_image *src, const fv_image *dst, const fvi_axis *y_axis)
{
    if (src->type != FV_U8 || dst->type != FV_U8 || y_axis->interpolation != FV_AREA ||
        src->width > 64 * dst->width)
        return -1;
    int shift = 7;
    while (shift >= 0 && src->height << shift > 256 * dst->height)
        shift--;
    return shift;
}

static void choose_chunks(sum_plan *plan, int src_width)
{
    size_t pixel_bytes = plan->columns.channels * FVI_SUM_LANES * get_sum_bytes(plan),
           width = (size_t)plan->x_axis.count;
    size_t chunk_count =
        (size_t)fvi_max(src_width, plan->x_axis.count) * pixel_bytes / CHUNK_BYTES + 1;
    size_t chunk_pixels = fvi_round_up((width - 1) / chunk_count + 1, 16);
    size_t source_pixels =
        (size_t)((int64_t)(chunk_pixels < width ? chunk_pixels : width) * plan->x_axis.step >>
                 FVI_AXIS_BITS);
    plan->chunk_pixels = (int)chunk_pixels;
    /* Padding for both ends, the rounding of eight rows, and U8 taps of weight 0. */
    size_t padding = 10 + (plan->shift < 0 ? 0 : plan->columns.taps);
    plan->buffer_bytes = fvi_align_to_cache_line(
        ((source_pixels > chunk_pixels ? source_pixels : chunk_pixels) + padding) * pixel_bytes);
}

fv_status fvi_submit_sums(fv_context *fv, const fv_image *src, const fv_image *dst, fvi_axis x_axis,
                          fvi_axis y_axis)
{
    int shift = get_byte_sum_shift(src, dst, &y_axis);
    sum_plan plan = {x_axis,
                     y_axis,
                     {dst->type, (size_t)src->channels, (size_t)get_max_taps(&x_axis)},
                     shift,
                     shift < 0 ? 0 : find_exact_row_weight(src->height, dst->height),
                     .sum_v = FVI_SELECT(fv, shift < 0 ? fvi_sum_floats_v : fvi_sum_bytes_v),
                     .sum_h = FVI_SELECT(fv, shift < 0 ? fvi_sum_floats_h : fvi_sum_bytes_h),
                     .transpose = FVI_SELECT(fv, fvi_transpose)};
    choose_chunks(&plan, src->width);
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 .group_rows = plan.sum_h->row_count,
                                 .row_cost = (size_t)fvi_max(src->width, dst->width),
                                 .table_bytes =
                                     ((size_t)dst->width + 3) / 4 * get_group_bytes(&plan),
                                 .state_bytes = 2 * plan.buffer_bytes,
                                 .prepare = prepare_sum_taps,
                                 .iterate = iterate_sum_rows,
                                 .get_source_rows = get_sum_source_rows,
                                 FVI_PARAMS(plan)};
    return fvi_submit_stage(fv, &desc);
}
