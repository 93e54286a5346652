/* CLAHE of U16. A tile has 65,536 bins, usually far more than it has pixels. Its table is therefore
 * computed only between the image's extremes, with the clipped excess distributed in closed form.
 */
#include <fovea/statistics.h>

#include "reference/statistics/clahe_u16.h"
#include "src/statistics/clahe.h"

enum { BIN_COUNT = 65536, CHUNK_SIZE = 256 };
enum { TABLES, MINIMUM, MAXIMUM };

typedef struct {
    fvi_tile_grid grid;
    const fvi_variant *blend;
} clahe_params;

static uint16_t *get_tile_table(const fvi_stage *stage, int tile)
{
    return (uint16_t *)((const fv_tensor *)fvi_get_argument(stage, TABLES))->data +
           BIN_COUNT * (size_t)tile;
}

/* Counts up to the limit, and returns the excess. Beyond the image the border is reflected. */
static uint32_t count_clipped_tile(const fv_image *src, const fvi_tile_grid *grid, int left,
                                   int top, uint32_t *counts)
{
    uint32_t kept_count = 0, limit = grid->limit;
    for (int y = top; y < top + grid->tile_height; y++) {
        const uint16_t *pixels =
            fv_image_row(src, fvi_get_border_index(FV_BORDER_REFLECT, y, src->height));
        for (int x = left, width = src->width, end = left + grid->tile_width; x < end; x++) {
            uint32_t *count =
                &counts[pixels[x < width ? x : fvi_get_border_index(FV_BORDER_REFLECT, x, width)]];
            uint32_t is_kept = *count < limit;
            *count += is_kept;
            kept_count += is_kept;
        }
    }
    return grid->tile_pixels - kept_count;
}

/* Every bin gets an equal part of the excess. The remainder goes to the bins 0, step, 2·step… */
static void make_tile_tables_u16(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const fvi_tile_grid *grid = &((const clahe_params *)stage->params)->grid;
    uint32_t min_value = (uint32_t)((const fv_extreme *)fvi_get_argument(stage, MINIMUM))->value;
    uint32_t end = (uint32_t)((const fv_extreme *)fvi_get_argument(stage, MAXIMUM))->value + 1;
    uint32_t *counts = band->state;
    float scale = (BIN_COUNT - 1) / (float)grid->tile_pixels;
    for (int tile = band->top; tile < band->bottom; tile++) {
        memset(counts + min_value, 0, (end - min_value) * sizeof *counts);
        uint32_t excess =
            count_clipped_tile(stage->in[0].image, grid, tile % grid->tiles_x * grid->tile_width,
                               tile / grid->tiles_x * grid->tile_height, counts);
        uint32_t increment = excess / BIN_COUNT, remainder = excess % BIN_COUNT;
        uint32_t step = remainder ? BIN_COUNT / remainder : 1;
        uint32_t index = (uint32_t)fvi_min_size((min_value + step - 1) / step, remainder);
        uint32_t cumulative = increment * min_value + index;
        for (; index < remainder && index * step < end; index++)
            counts[(size_t)index * step]++;
        uint16_t *table = get_tile_table(stage, tile);
        _Pragma("GCC unroll 4") for (uint32_t value = min_value; value < end; value++)
        {
            cumulative += counts[value] + increment;
            /* Adding 2²³ rounds ties to even, as OpenCV does. */
            table[value] = (uint16_t)fvi_bitcast_to_u32((float)cumulative * scale + 0x1p23f);
        }
    }
}

/* The tiles whose centres are on each side of a pixel, and the weight of the second. */
typedef struct {
    int first, second;
    float weight;
} tile_pair;

static tile_pair find_tile_pair(int pixel, int tile_size, int tile_count)
{
    float position = (float)pixel * (1 / (float)tile_size) - 0.5f;
    int first = position < 0 ? -1 : (int)position;
    return (tile_pair){fvi_clamp(first, 0, tile_count - 1), fvi_min(first + 1, tile_count - 1),
                       position - (float)first};
}

/* The table has each column's weight, and then the offsets of its two tiles' tables. */
static void prepare_columns_u16(const fvi_stage *stage, void *table)
{
    const fvi_tile_grid *grid = &((const clahe_params *)stage->params)->grid;
    float *weights = table;
    uint32_t (*offsets)[2] = (void *)(weights + stage->width);
    for (int x = 0; x < stage->width; x++) {
        tile_pair pair = find_tile_pair(x, grid->tile_width, grid->tiles_x);
        weights[x] = pair.weight;
        offsets[x][0] = BIN_COUNT * (uint32_t)pair.first;
        offsets[x][1] = BIN_COUNT * (uint32_t)pair.second;
    }
}

static void map_rows_u16(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const clahe_params *params = stage->params;
    const float *weights = stage->table;
    const uint32_t (*offsets)[2] = (const void *)(weights + stage->width);
    uint16_t quads[CHUNK_SIZE][4];
    for (int y = band->top; y < band->bottom; y++) {
        tile_pair rows = find_tile_pair(y, params->grid.tile_height, params->grid.tiles_y);
        const uint16_t *upper = get_tile_table(stage, rows.first * params->grid.tiles_x),
                       *lower = get_tile_table(stage, rows.second * params->grid.tiles_x),
                       *src = fvi_get_plane_row(&band->in[0], y);
        const fvi_point_call blend = {params->blend, .params = &rows.weight,
                                      .in_bytes = {sizeof *quads, sizeof *weights},
                                      .out_bytes = {sizeof *src}};
        for (int x = 0; x < stage->width; x += CHUNK_SIZE) {
            int count = fvi_min(stage->width - x, CHUNK_SIZE);
            for (int i = 0; i < count; i++) {
                uint32_t left = offsets[x + i][0] + src[x + i],
                         right = offsets[x + i][1] + src[x + i];
                const uint16_t quad[4] = {upper[left], upper[right], lower[left], lower[right]};
                FVI_UNROLL
                for (int k = 0; k < 4; k++)
                    quads[i][k] = quad[k];
            }
            const void *in[FVI_MAX_PORTS] = {quads, weights + x};
            void *out[FVI_MAX_PORTS] = {(uint16_t *)fvi_get_plane_row(&band->out[0], y) + x};
            fvi_run_points(&blend, in, out, (size_t)count);
        }
    }
}

fv_status fvi_submit_clahe_u16(fv_context *fv, const fv_image *src, fv_image *dst,
                               fvi_tile_grid grid)
{
    int tile_count = grid.tiles_x * grid.tiles_y;
    clahe_params params = {grid, FVI_SELECT(fv, fvi_clahe_blend_u16)};
    fv_tensor tables = fv_wrap_tensor(NULL, FV_U16, 2, (const int[]){tile_count, BIN_COUNT});
    fvi_begin_composite(fv);
    fv_extreme *extremes = fvi_allocate_for_composite(fv, 2 * sizeof *extremes);
    if (!extremes)
        return fvi_end_composite(fv);
    fv_min_max(fv, src, NULL, &extremes[0], &extremes[1]);
    const fvi_argument arguments[] = {{"tables", FVI_TENSOR_WRITTEN, &tables},
                                      {"minimum", FVI_READ, &extremes[0], sizeof *extremes},
                                      {"maximum", FVI_READ, &extremes[1], sizeof *extremes}};
    fvi_submit_stage(fv, &(fvi_stage_desc){.in = {{"src", src, .full_frame = true}},
                                           .arguments = arguments,
                                           .argument_count = 3,
                                           .width = 1,
                                           .row_cost = grid.tile_pixels,
                                           .height = tile_count,
                                           .state_bytes = BIN_COUNT * sizeof(uint32_t),
                                           .iterate = make_tile_tables_u16,
                                           FVI_PARAMS(params)});
    fvi_submit_stage(
        fv,
        &(fvi_stage_desc){.in = {{"src", src}},
                          .out = {{"dst", dst}},
                          .arguments = &(fvi_argument){"tables", FVI_TENSOR_READ, &tables},
                          .argument_count = 1,
                          .table_bytes = (size_t)src->width * (sizeof(float) + sizeof(uint32_t[2])),
                          .prepare = prepare_columns_u16,
                          .iterate = map_rows_u16,
                          .in_place = true,
                          FVI_PARAMS(params)});
    return fvi_end_composite(fv);
}
