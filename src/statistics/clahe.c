/* CLAHE of U8. One stage makes a table for each tile, and another maps each pixel through the
 * tables of the four nearest tiles. */
#include <fovea/histogram.h>

#include "reference/statistics/clahe.h"
#include "reference/statistics/histogram.h"
#include "src/statistics/clahe.h"
#include "src/statistics/equalize.h"

typedef struct {
    fvi_tile_grid grid;
    const fvi_variant *count, *blend;
    const fvi_clahe_interleave_variant *interleave;
    const fvi_clahe_gather_variant *gather;
    const fvi_clahe_overlap_variant *overlap; /* may be null */
} clahe_params;

static uint8_t *get_tile_table(const fvi_stage *stage, int tile)
{
    return (uint8_t *)((const fv_tensor *)fvi_get_argument(stage, 0))->data + 256 * (size_t)tile;
}

/* Tiles that extend beyond the image use a reflected border. */
static void count_tile(const fvi_band *band, int left, int top)
{
    const clahe_params *params = band->stage->params;
    const fv_image src = *band->stage->in[0].image;
    const fvi_tile_grid grid = params->grid;
    fvi_byte_counts *counts = memset(band->state, 0, sizeof *counts);
    int inside_count = fvi_clamp(src.width - left, 0, grid.tile_width);
    int aligned_count = inside_count & -FVI_GET_VECTOR_WIDTH(params->count);
    const void *in[1][FVI_MAX_PORTS];
    const fvi_kernel_args args = {in, .state = counts, .count = (size_t)aligned_count};
    for (int y = top; y < top + grid.tile_height; y++) {
        const uint8_t *pixels =
            fv_image_row(&src, fvi_get_border_index(FV_BORDER_REFLECT, y, src.height));
        in[0][0] = pixels + fvi_min(left, src.width);
        params->count->run(&args);
        if (aligned_count == grid.tile_width)
            continue;
        for (int x = left + aligned_count; x < left + inside_count; x++)
            counts->tables[(unsigned)x % FVI_BYTE_TABLES][pixels[x]]++;
        for (int x = left + inside_count; x < left + grid.tile_width; x++)
            counts->tables[0][pixels[fvi_get_border_index(FV_BORDER_REFLECT, x, src.width)]]++;
    }
}

/* The clipped excess is distributed over all bins, and the remainder among evenly spaced ones. Bins
 * are processed in blocks, whose latencies overlap. */
static void equalize_tile(const fvi_tile_grid *grid, fvi_byte_counts *counts,
                          uint8_t *restrict table)
{
    enum { BLOCK = 8 };
    uint32_t *clipped = counts->tables[0], limit = grid->limit, excess = grid->tile_pixels,
             cumulative = 0;
    for (int first = 0; first < 256; first += BLOCK) {
        FVI_UNROLL
        for (int k = 0; k < BLOCK; k++) {
            uint32_t count = fvi_get_byte_count(counts, first + k);
            clipped[first + k] = count < limit ? count : limit;
            excess -= clipped[first + k];
        }
    }
    for (uint32_t i = 0, remainder = excess % 256; i < remainder; i++)
        clipped[(size_t)i * (256 / remainder)]++;
    float scale = 255 / (float)grid->tile_pixels;
    for (size_t first = 0; first < 256; first += BLOCK) {
        FVI_UNROLL
        for (size_t k = 0; k < BLOCK; k++) {
            cumulative += clipped[first + k] + excess / 256;
            table[first + k] = fvi_equalize_count(cumulative, scale);
        }
    }
}

static void make_tile_tables(const fvi_band *band)
{
    const clahe_params *params = band->stage->params;
    for (int tile = band->top; tile < band->bottom; tile++) {
        count_tile(band, tile % params->grid.tiles_x * params->grid.tile_width,
                   tile / params->grid.tiles_x * params->grid.tile_height);
        equalize_tile(&params->grid, band->state, get_tile_table(band->stage, tile));
    }
}

/* Cell n is between the centres of tiles n − 1 and n. Returns a pixel's cell index with `bits`
 * fraction bits. A side has at most 2¹⁶ pixels, so this fits 32 bits. */
static uint32_t get_cell_position(int pixel, int tile_size, int bits)
{
    return (((uint32_t)pixel << bits) + (uint32_t)tile_size / 2) / (uint32_t)tile_size +
           (1u << (bits - 1));
}

typedef struct {
    int starts[FV_MAX_TILES + 2]; /* the first column of each cell, and then the width */
    uint8_t weights[];            /* of each column */
} column_table;

static void prepare_columns(const fvi_stage *stage, void *table)
{
    const clahe_params *params = stage->params;
    column_table *columns = table;
    int cell = 0;
    for (int x = 0; x < stage->width; x++) {
        uint32_t position = get_cell_position(x, params->grid.tile_width, 8);
        columns->weights[x] = (uint8_t)position;
        while (cell <= (int)(position >> 8))
            columns->starts[cell++] = x;
    }
    while (cell <= params->grid.tiles_x + 1)
        columns->starts[cell++] = stage->width;
}

typedef struct {
    int cell_y;                    /* the row of cells that `quads` has tables for */
    _Alignas(16) uint32_t quads[]; /* a table for each cell of that row, and then a row of pixels */
} map_state;

static void interleave_tables(const fvi_stage *stage, map_state *state, int cell_y)
{
    const clahe_params *params = stage->params;
    for (int cell = 0; cell <= params->grid.tiles_x; cell++) {
        const uint8_t *tables[4];
        for (int i = 0; i < 4; i++)
            tables[i] =
                get_tile_table(stage, fvi_clamp(cell_y - 1 + i / 2, 0, params->grid.tiles_y - 1) *
                                              params->grid.tiles_x +
                                          fvi_clamp(cell - 1 + i % 2, 0, params->grid.tiles_x - 1));
        params->interleave->run(tables, (uint8_t *)(state->quads + 256 * (size_t)cell));
    }
    state->cell_y = cell_y;
}

/* With an `overlap` variant, each cell is gathered while earlier pixels are blended. */
static void map_row(const fvi_band *band, int y, int16_t lower_q15)
{
    const clahe_params *params = band->stage->params;
    const column_table *columns = band->stage->table;
    map_state *state = band->state;
    uint32_t *quads = state->quads + 256 * (size_t)(params->grid.tiles_x + 1);
    const uint8_t *src = fvi_get_plane_row(&band->in[0], y);
    uint8_t *dst = fvi_get_plane_row(&band->out[0], y);
    const void *in[1][FVI_MAX_PORTS] = {{quads, columns->weights}};
    void *out[1][FVI_MAX_PORTS] = {{dst}};
    fvi_kernel_args blend = {.in = in, .out = out, .params = &lower_q15};
    size_t blended_count = 0, vector_width = params->overlap ? params->overlap->vector_width : 1;
    for (int cell = 0; cell <= params->grid.tiles_x; cell++) {
        const uint32_t *table = state->quads + 256 * (size_t)cell;
        size_t x = (size_t)columns->starts[cell], end = (size_t)columns->starts[cell + 1];
        if (params->overlap && x - blended_count >= vector_width && end - x >= vector_width) {
            blend.count = (end - x) & -vector_width;
            params->overlap->run(src + x, table, quads + x, &blend);
            x += blend.count;
            blended_count += blend.count;
            in[0][0] = quads + blended_count;
            in[0][1] = columns->weights + blended_count;
            out[0][0] = dst + blended_count;
        }
        if (x < end)
            params->gather->run(src + x, table, quads + x, end - x);
    }
    const fvi_point_call remainder_call = {params->blend, FVI_GET_SCALAR_VARIANT(fvi_clahe_blend),
                                           &lower_q15, .in_bytes = {4, 1}, .out_bytes = {1}};
    fvi_run_points(&remainder_call, in[0], out[0], (size_t)band->stage->width - blended_count);
}

static void map_rows(const fvi_band *band)
{
    const clahe_params *params = band->stage->params;
    map_state *state = band->state;
    for (int y = band->top; y < band->bottom; y++) {
        uint32_t position = get_cell_position(y, params->grid.tile_height, 15);
        if ((band->restart && y == band->top) || state->cell_y != (int)(position >> 15))
            interleave_tables(band->stage, state, (int)(position >> 15));
        map_row(band, y, (int16_t)(position & INT16_MAX));
    }
}

static fvi_tile_grid make_tile_grid(const fv_image *src, double clip, int tiles_x, int tiles_y)
{
    /* OpenCV enlarges the tiles both ways if either side does not divide. */
    bool is_uneven = src->width % tiles_x || src->height % tiles_y;
    fvi_tile_grid grid = {tiles_x, tiles_y, src->width / tiles_x + is_uneven,
                          src->height / tiles_y + is_uneven};
    grid.tile_pixels = grid.limit = (uint32_t)grid.tile_width * (uint32_t)grid.tile_height;
    double limit = clip * grid.tile_pixels / (fvi_get_type_max(src->type) + 1);
    if (clip > 0 && limit < grid.tile_pixels)
        grid.limit = limit < 1 ? 1 : (uint32_t)limit;
    return grid;
}

fv_status fv_clahe(fv_context *fv, const fv_image *src, fv_image *dst, double clip, int tiles_x,
                   int tiles_y)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_real(fv, "clip", clip, 0, 1e30) ||
        !fvi_check_int(fv, "tiles_x", tiles_x, 1, FV_MAX_TILES) ||
        !fvi_check_int(fv, "tiles_y", tiles_y, 1, FV_MAX_TILES) ||
        !fvi_check_equalize_images(fv, src, dst, FVI_TYPES(U8) | FVI_TYPES(U16)) ||
        (src->type == FV_U16 &&
         !fvi_check_int(fv, "tiles_x times tiles_y", tiles_x * tiles_y, 1, FV_MAX_U16_TILES)))
        return fvi_get_status(fv);
    clahe_params params = {make_tile_grid(src, clip, tiles_x, tiles_y)};
    if (src->type == FV_U16)
        return fvi_submit_clahe_u16(fv, src, dst, params.grid);
    params.count = FVI_SELECT(fv, fvi_count_bytes);
    params.blend = FVI_SELECT(fv, fvi_clahe_blend);
    params.interleave = FVI_SELECT(fv, fvi_clahe_interleave);
    params.gather = FVI_SELECT(fv, fvi_clahe_gather);
    params.overlap = FVI_SELECT(fv, fvi_clahe_overlap);
    fv_tensor tables = fv_wrap_tensor(NULL, FV_U8, 2, (const int[]){tiles_x * tiles_y, 256});
    const fvi_stage_desc count_desc = {.in = {{"src", src, .full_frame = true}},
                                       .arguments =
                                           &(fvi_argument){"tables", FVI_TENSOR_WRITTEN, &tables},
                                       .argument_count = 1,
                                       .width = 1,
                                       .row_cost = params.grid.tile_pixels,
                                       .height = tiles_x * tiles_y,
                                       .state_bytes = sizeof(fvi_byte_counts),
                                       .iterate = make_tile_tables,
                                       FVI_PARAMS(params)};
    size_t quad_count = 256 * (size_t)(tiles_x + 1) + (size_t)src->width;
    const fvi_stage_desc map_desc = {
        .in = {{"src", src}},
        .out = {{"dst", dst}},
        .arguments = &(fvi_argument){"tables", FVI_TENSOR_READ, &tables},
        .argument_count = 1,
        .table_bytes = sizeof(column_table) + (size_t)src->width,
        .prepare = prepare_columns,
        .state_bytes = sizeof(map_state) + quad_count * sizeof(uint32_t),
        .iterate = map_rows,
        .in_place = true,
        FVI_PARAMS(params)};
    fvi_begin_composite(fv);
    fvi_submit_stage(fv, &count_desc);
    fvi_submit_stage(fv, &map_desc);
    return fvi_end_composite(fv);
}
