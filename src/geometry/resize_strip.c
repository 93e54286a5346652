/* The stage of the strip resampler. Its table has the weights of both axes, and then the horizontal
 * ones again as the kernel's blocks. */
#include "src/geometry/resize_strip.h"

#include "reference/geometry/resize_strip.h"

#include <stdlib.h>

enum { MAX_MIRRORED_ROWS = 8 }; /* with the same source rows; this bounds the search */

typedef struct {
    fvi_filter x, y;
    size_t y_table_offset, blocks_offset;
    const fvi_resize_strips_variant *kernel;
} strip_params;

static size_t get_row_elements(const fv_image *image)
{
    return (size_t)image->width * (size_t)image->channels;
}

bool fvi_can_resize_strips(const fv_image *src, const fv_image *dst, const fvi_filter *x,
                           const fvi_filter *y)
{
    /* The distance between the first and last pixels of eight elements, by channel count. */
    static const uint8_t pixel_distances[FV_MAX_CHANNELS] = {7, 3, 3, 1};
    int64_t source_distance =
        (pixel_distances[src->channels - 1] * x->axis.step + FVI_AXIS_ONE - 1) >> FVI_AXIS_BITS;
    /* Strips sum the rows that a reduction skips, but the other path is scalar on narrow rows. */
    bool is_faster = y->axis.step <= 2 * FVI_AXIS_ONE || get_row_elements(src) < FVI_STRIP_ELEMENTS;
    /* The negative weights of Lanczos, which has four taps on a side of 4, are too large. */
    return x->axis.interpolation != FV_LANCZOS && src->type == FV_U8 && dst->type == FV_U8 &&
           x->tap_count == FVI_STRIP_TAPS && y->tap_count == FVI_STRIP_TAPS && is_faster &&
           (source_distance + 2) * src->channels <= FVI_STRIP_WINDOW_BYTES &&

           get_row_elements(dst) >= FVI_STRIP_ELEMENTS;
}

/* Rounds a pixel's weights to Q10 and splits them. Rounding the running sum keeps the total exact.
 */
FVI_INLINE void split_weights(const int16_t *weights_q14, int *coarse, int *excess)
{
    int total = 8;
    FVI_UNROLL
    for (int k = 0; k < FVI_STRIP_TAPS; k++) {
        int weight_q10 = ((total + weights_q14[k]) >> 4) - (total >> 4);
        total += weights_q14[k];
        coarse[k] = fvi_max(weight_q10 + 15, 0) >> 4;
        excess[k] = 16 * coarse[k] - weight_q10;
    }
}

/* The block of eight output elements from `first_element`. */
static void fill_block(fvi_strip_block *block, fvi_filter_axis axis, size_t first_element,
                       const fv_image *src)
{
    int channels = src->channels, min_offset = INT_MAX, max_offset = 0, coarse_end_bits = 0;
    uint8_t offsets[8]; /* of the first taps, modulo 256 */
    size_t x = first_element / (size_t)channels;
    int coarse[FVI_STRIP_TAPS], excess[FVI_STRIP_TAPS], c = (int)(first_element % (size_t)channels),
                                                        offset = 0;
    for (int lane = 0; lane < 8; lane++, offset++) {
        if (lane == 0 || ++c == channels) {
            c = lane ? 0 : c;
            offset = axis.spans[x].first * channels + c;
            split_weights((const int16_t *)axis.weights + FVI_STRIP_TAPS * x++, coarse, excess);
            coarse_end_bits |= coarse[0] | coarse[3];
            min_offset = fvi_min(min_offset, offset);
        }
        max_offset = fvi_max(max_offset, offset);
        offsets[lane] = (uint8_t)offset;
        FVI_UNROLL
        for (int k = 0; k < FVI_STRIP_TAPS; k++) {
            block->coarse[k][lane] = (uint8_t)coarse[k];
            block->excess[k][lane] = (uint8_t)excess[k];
        }
    }
    block->has_coarse_ends = coarse_end_bits;
    bool is_split = max_offset + 3 * channels - min_offset >= FVI_STRIP_WINDOW_BYTES;
    int last_window = fvi_max((int)get_row_elements(src) - FVI_STRIP_WINDOW_BYTES, 0);
    for (int i = 0; i < 2; i++)
        block->windows[i] = fvi_min(min_offset + 2 * channels * i * is_split, last_window);
    /* Indices are under 16, so eight of them are added in one word, modulo 16. */
    const uint64_t ones = 0x0101010101010101;
    uint64_t packed_offsets;
    memcpy(&packed_offsets, offsets, sizeof offsets);
    FVI_UNROLL
    for (int k = 0; k < FVI_STRIP_TAPS; k++) {
        uint64_t shift = (uint64_t)(k * channels - block->windows[k / 2]) & 15;
        uint64_t indices = ((packed_offsets & 15 * ones) + shift * ones) & 15 * ones;
        memcpy(block->indices[k], &indices, sizeof indices);
    }
}

static void prepare_strip_tables(const fvi_stage *stage, void *table)
{
    const strip_params *params = stage->params;
    fvi_compute_weights(&params->x, table, true, 1);
    fvi_compute_weights(&params->y, (uint8_t *)table + params->y_table_offset, true, 1);
    fvi_strip_block *block = (fvi_strip_block *)((uint8_t *)table + params->blocks_offset);
    size_t element_count = get_row_elements(stage->out[0].image);
    for (size_t strip = 0; strip < fvi_get_strip_count(element_count); strip++)
        for (size_t i = 0; i < FVI_STRIP_ELEMENTS; i += 8)
            fill_block(block++, fvi_get_filter_axis(&params->x, table),
                       fvi_get_strip_start(strip, element_count) + i, stage->in[0].image);
}

static const int16_t *get_row_weights(const fvi_filter_axis *axis, int y)
{
    return (const int16_t *)axis->weights + FVI_STRIP_TAPS * (size_t)y;
}

/* The output row with the source rows of `y` and its weights reversed, to within their rounding; or
 * `y` if there is none. It depends on the table alone, so every band finds the same. */
static int find_mirrored_row(const fvi_filter_axis *axis, int row_count, int y)
{
    int first = y, last = y;
    while (first > 0 && last - first < MAX_MIRRORED_ROWS &&
           axis->spans[first - 1].first == axis->spans[y].first)
        first--;
    while (last + 1 < row_count && last - first < MAX_MIRRORED_ROWS &&
           axis->spans[last + 1].first == axis->spans[y].first)
        last++;
    int mirrored = last - first < MAX_MIRRORED_ROWS ? first + last - y : y;
    for (int k = 0; k < FVI_STRIP_TAPS; k++)
        if (abs(get_row_weights(axis, y)[k] - get_row_weights(axis, mirrored)[3 - k]) > 1)
            return y;
    return mirrored;
}

/* Appends row `y` to `job`, whose first source row is `top`, unless it was added with its mirror.
 */
static void add_row(fvi_strip_job *job, const fvi_band *band, const fvi_filter_axis *axis, int top,
                    int y)
{
    int mirrored = find_mirrored_row(axis, band->stage->height, y);
    if (mirrored < y && mirrored >= band->top)
        return;
    const int16_t *weights = get_row_weights(axis, fvi_min(y, mirrored));
    fvi_strip_row *row = &job->rows[job->row_count++];
    *row = (fvi_strip_row){.first_source = (uint32_t)(axis->spans[y].first - top),
                           .factors_q14 = {(int16_t)(weights[0] + weights[3]),
                                           (int16_t)((weights[1] - weights[2]) / 2),
                                           (int16_t)((weights[0] - weights[3]) / 2)}};
    row->has_odd_part = mirrored != y || row->factors_q14[1] || row->factors_q14[2];
    row->dst[mirrored < y] = fvi_get_plane_row(&band->out[0], y);
    if (mirrored > y && mirrored < band->bottom)
        row->dst[1] = fvi_get_plane_row(&band->out[0], mirrored);
}

static void iterate_strip_rows(const fvi_band *band)
{
    const strip_params *params = band->stage->params;
    const uint8_t *table = band->stage->table;
    fvi_filter_axis axis = fvi_get_filter_axis(&params->y, table + params->y_table_offset);
    size_t source_bytes = get_row_elements(band->stage->in[0].image);
    uint8_t padded_rows[FVI_STRIP_SOURCE_ROWS][FVI_STRIP_WINDOW_BYTES];
    fvi_strip_job job;
    job.blocks = (const fvi_strip_block *)(table + params->blocks_offset);
    job.element_count = get_row_elements(band->stage->out[0].image);
    for (int y = band->top; y < band->bottom;) {
        int top = axis.spans[y].first;
        for (job.row_count = 0; y < band->bottom && job.row_count < FVI_STRIP_OUTPUT_ROWS &&
                                axis.spans[y].first + FVI_STRIP_TAPS <= top + FVI_STRIP_SOURCE_ROWS;
             y++)
            add_row(&job, band, &axis, top, y);
        job.rows[job.row_count].first_source = UINT32_MAX;
        int last = axis.spans[y - 1].first + FVI_STRIP_TAPS - 1;
        job.source_count = fvi_round_up((size_t)(last + 1 - top), 4);
        for (int i = 0; i < (int)job.source_count; i++)
            job.source_rows[i] = fvi_get_plane_row(&band->in[0], fvi_min(top + i, last));
        /* A window must be loadable, so narrower rows are copied. */
        for (size_t i = 0; source_bytes < FVI_STRIP_WINDOW_BYTES && i < job.source_count; i++)
            job.source_rows[i] = memcpy(padded_rows[i], job.source_rows[i], source_bytes);
        params->kernel->run(&job);
    }
}

static fv_window get_strip_source_rows(const fvi_stage *stage, int input, int y)
{
    (void)input;
    return fvi_get_tap_window(&((const strip_params *)stage->params)->y, y);
}

fv_status fvi_submit_strips(fv_context *fv, const fv_image *src, const fv_image *dst, fvi_filter x,
                            fvi_filter y)
{
    size_t x_bytes = fvi_get_filter_table_bytes(&x), element_count = get_row_elements(dst);
    const strip_params params = {x, y, x_bytes, x_bytes + fvi_get_filter_table_bytes(&y),
                                 FVI_SELECT(fv, fvi_resize_strips)};
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 FVI_PARAMS(params),
                                 .row_cost = 2 * element_count,
                                 .group_rows = FVI_STRIP_SOURCE_ROWS,
                                 .iterate = iterate_strip_rows,
                                 .get_source_rows = get_strip_source_rows,
                                 .table_bytes = params.blocks_offset +
                                                fvi_get_strip_count(element_count) *
                                                    FVI_STRIP_BLOCKS * sizeof(fvi_strip_block),
                                 .prepare = prepare_strip_tables};
    return fvi_submit_stage(fv, &desc);
}
