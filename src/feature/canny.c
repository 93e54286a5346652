/* The entry point of Canny. Sobel and thinning run fused, and leave two bits a pixel. Hysteresis
 * works on those, and a second pass expands them to bytes. */
#include <fovea/canny.h>

#include "reference/feature/canny.h"
#include "src/feature/gradients.h"
#include "src/feature/hysteresis.h"

#include <math.h>

enum { MARGIN_BYTES = 16, GUARD_ROWS = 2 };

/* A worker's state is three rows, each of strengths and then flags, and after them a list. */
typedef struct {
    fvi_canny_limits limits;
    const fvi_canny_measure_variant *measure;
    const fvi_canny_thin_variant *thin;
    size_t blocks, flags_offset, row_bytes;
} canny_params;

static uint64_t *get_bit_row(const fv_image *plane, int y)
{
    return fv_image_row(plane, y + GUARD_ROWS);
}

static uint8_t *get_state_row(const fvi_band *band, int y)
{
    const canny_params *params = band->stage->params;
    return (uint8_t *)band->state + (size_t)(y % 3) * params->row_bytes;
}

static void thin_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const canny_params *params = stage->params;
    fvi_sparse *blocks = (void *)((uint8_t *)band->state + 3 * params->row_bytes);
    size_t width = (size_t)stage->width;
    for (int i = 0; i < 2; i++) {
        const fv_image *plane = stage->out[i].image;
        memset(get_bit_row(plane, band->top), 0,
               (size_t)(band->bottom - band->top) * (size_t)plane->stride_bytes);
    }
    if (band->restart) /* for the margins, and the row above the image */
        memset(band->state, 0, 3 * params->row_bytes);
    int y = band->restart ? fvi_max(band->top - 1, 0) : band->top + 1;
    uint8_t *above = get_state_row(band, y + 1), *middle = get_state_row(band, y + 2),
            *next_row = get_state_row(band, y);
    for (; y <= band->bottom; y++) {
        if (y < stage->height) {
            params->measure->run(fvi_get_plane_row(&band->in[0], y),
                                 fvi_get_plane_row(&band->in[1], y), next_row + MARGIN_BYTES,
                                 next_row + params->flags_offset, width, params->limits.low);
        } else {
            memset(next_row, 0, params->flags_offset);
        }
        if (y > band->top) {
            fvi_list_flags(blocks, middle + params->flags_offset, params->blocks);
            const fvi_canny_rows rows = {
                fvi_get_plane_row(&band->in[0], y - 1),
                fvi_get_plane_row(&band->in[1], y - 1),
                {above + MARGIN_BYTES, middle + MARGIN_BYTES, next_row + MARGIN_BYTES},
                (uint8_t *)get_bit_row(stage->out[0].image, y - 1),
                (uint8_t *)get_bit_row(stage->out[1].image, y - 1)};
            params->thin->run(&rows, blocks, width, &params->limits);
        }
        uint8_t *oldest = above;
        above = middle;
        middle = next_row;
        next_row = oldest;
    }
}

static void link_edges(const fvi_stage *stage)
{
    const fv_image *candidates = stage->out[0].image, *edges = stage->out[1].image;
    for (int i = 0; i < 2; i++) {
        const fv_image *plane = stage->out[i].image;
        memset(plane->data, 0, GUARD_ROWS * fvi_get_row_bytes(plane));
        memset(get_bit_row(plane, stage->height), 0, GUARD_ROWS * fvi_get_row_bytes(plane));
    }
    fvi_apply_hysteresis((fvi_edge_bits){get_bit_row(candidates, 0), get_bit_row(edges, 0),
                                         (size_t)edges->width, (size_t)stage->height},
                         stage->shared);
}

static void expand_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const fvi_canny_expand_variant *expand =
        *(const fvi_canny_expand_variant *const *)stage->params;
    for (int y = band->top; y < band->bottom; y++)
        expand->run((const uint8_t *)get_bit_row(stage->in[0].image, y),
                    fvi_get_plane_row(&band->out[0], y), (size_t)stage->width);
}

/* Strengths are integers, so strength > threshold is equivalent to strength > ⌊threshold⌋. */
static uint32_t convert_threshold(double threshold, int size, fv_norm norm)
{
    double scaled = fmin(size == 7 ? threshold / 16 : threshold, INT16_MAX);
    return (uint32_t)(norm == FV_L1 ? scaled : scaled * scaled);
}

static void record_thinning(fv_context *fv, const fv_image *gx, const fv_image *gy, fv_image *bits,
                            fvi_canny_limits limits, fv_norm norm)
{
    bool is_l2 = norm == FV_L2;
    size_t width = (size_t)gx->width;
    canny_params params = {
        limits,
        FVI_SELECT_FOR_COUNT(fv, is_l2 ? fvi_canny_measure_l2 : fvi_canny_measure_l1, width),
        FVI_SELECT_FOR_COUNT(fv, is_l2 ? fvi_canny_thin_l2 : fvi_canny_thin_l1, width),
        (width + FVI_CANNY_BLOCK - 1) / FVI_CANNY_BLOCK,
        width * (is_l2 ? sizeof(uint32_t) : sizeof(uint16_t)) + 2 * MARGIN_BYTES};
    params.row_bytes =
        fvi_align_to_cache_line(params.flags_offset + params.blocks + FVI_SPARSE_PADDING);
    *bits = fvi_make_virtual_image((gx->width + 63) / 64 + 1, gx->height + 2 * GUARD_ROWS, FV_U64);
    fv_image candidates = *bits;
    const fvi_stage_desc desc = {
        .in = {{"gx", gx}, {"gy", gy}},
        .out = {{"candidates", &candidates, .full_frame = true},
                {"bits", bits, .full_frame = true}},
        .width = gx->width,
        .height = gx->height,
        .radius_y = 1,
        .shared_bytes = (size_t)bits->width * (size_t)gx->height * FVI_HYSTERESIS_BYTES_PER_WORD,
        .state_bytes = 3 * params.row_bytes + fvi_get_sparse_bytes(params.blocks),
        .iterate = thin_rows,
        .finalize = link_edges,
        FVI_PARAMS(params)};
    fvi_submit_stage(fv, &desc);
}

fv_status fv_canny(fv_context *fv, const fv_image *src, fv_image *edges, double low, double high,
                   int size, fv_norm norm)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !fvi_check_real(fv, "low", low, 0, 1e9) || !fvi_check_real(fv, "high", high, 0, 1e9) ||
        !fvi_check_odd(fv, "size", size, 3, 7) || !fvi_check_int(fv, "norm", norm, FV_L1, FV_L2) ||
        !fvi_check_dst_like(fv, "edges", edges, src, FV_U8, 1) ||
        !fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"edges", edges}, true))
        return fvi_get_status(fv);
    fvi_canny_limits limits = {convert_threshold(fmin(low, high), size, norm),
                               convert_threshold(fmax(low, high), size, norm)};
    fv_image gx, gy, bits;
    fvi_begin_composite(fv);
    fvi_record_gradients(fv, src, &gx, &gy, size, size == 7 ? 4 : 0,
                         fv_border_of(FV_BORDER_REPLICATE));
    record_thinning(fv, &gx, &gy, &bits, limits, norm);
    const fvi_canny_expand_variant *const expand[] = {
        FVI_SELECT_FOR_COUNT(fv, fvi_canny_expand, (size_t)src->width)};
    fvi_submit_stage(fv, &(fvi_stage_desc){.in = {{"bits", &bits, .full_frame = true}},
                                           .out = {{"edges", edges}},
                                           FVI_PARAMS(expand),
                                           .iterate = expand_rows});
    return fvi_end_composite(fv);
}
