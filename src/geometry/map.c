/* Preparing a map: its memory, and the segments of its packed groups. */
#include "src/geometry/map.h"

#include "src/geometry/map_pack.h"

typedef struct {
    const fvi_checked_source *source;
    fvi_sample_grid grid;
    fvi_layer *layer;
    fvi_packer packer;
} pack_job;

static void evaluate_group(const pack_job *job, size_t index, fvi_group_positions *positions)
{
    size_t groups_per_row = (size_t)job->layer->groups_per_row;
    int x = (int)(index % groups_per_row) * FVI_GROUP, y = (int)(index / groups_per_row);
    int count = fvi_min(job->layer->width - x, FVI_GROUP);
    fvi_evaluate_source(job->source, job->grid, x, y, count, positions->exact);
    for (int i = count; i < FVI_GROUP; i++)
        memcpy(positions->exact[i], positions->exact[count - 1], sizeof positions->exact[i]);
    fvi_round_group(&job->packer, positions);
}

static void copy_positions(const fvi_group_positions *src, fvi_positions dst, size_t index)
{
    if (dst.x_q8) {
        memcpy(dst.x_q8 + index * FVI_GROUP, src->x_q8, sizeof src->x_q8);
        memcpy(dst.y_q8 + index * FVI_GROUP, src->y_q8, sizeof src->y_q8);
    }
    if (dst.fine_x) {
        memcpy(dst.fine_x + index * FVI_GROUP, src->fine_x, sizeof src->fine_x);
        memcpy(dst.fine_y + index * FVI_GROUP, src->fine_y, sizeof src->fine_y);
    }
}

/* Stores the groups if the layer has memory. Returns how many of them are scattered. */
static size_t pack_groups(pack_job *job, size_t count)
{
    fvi_layer *layer = job->layer;
    size_t scattered_count = 0, used_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        fvi_group_positions positions;
        union {
            fvi_group group;
            fvi_weighted_windows windows;
            fvi_weighted_patch patch;
        } discarded;
        evaluate_group(job, i, &positions);
        fvi_coordinate_kind kind =
            fvi_pack_group(&job->packer, &positions,
                           layer->packed ? (void *)(layer->packed + used_bytes) : &discarded);
        size_t offset =
            kind == FVI_FROM_POSITIONS ? scattered_count++ : used_bytes / FVI_PACKED_UNIT_BYTES;
        if (layer->packed) {
            layer->segments[i] =
                (fvi_map_segment){.offset = (uint32_t)offset, .kind = (uint8_t)kind};
            used_bytes += fvi_get_packed_bytes(kind);
            copy_positions(&positions, layer->fine, i);
        }
    }
    return scattered_count;
}

/* Segments continue from one row into the next. Three-row groups within MERGE_DISTANCE groups of a
 * four-row one join its segment, since switching loops costs more than it saves. */
static void measure_segments(fvi_map_segment *segments, size_t count)
{
    enum { MERGE_DISTANCE = 8 };
    int next_kind = -1, length = 0, distance_to_four_row = MERGE_DISTANCE;
    for (size_t i = count; i-- > 0;) {
        bool is_four_row = segments[i].kind == FVI_FROM_FOUR_ROW_WEIGHTS;
        distance_to_four_row = is_four_row ? 0
                               : segments[i].kind == FVI_FROM_THREE_ROW_WEIGHTS
                                   ? fvi_min(distance_to_four_row + 1, MERGE_DISTANCE)
                                   : MERGE_DISTANCE;
        if (distance_to_four_row < MERGE_DISTANCE)
            segments[i].kind = FVI_FROM_FOUR_ROW_WEIGHTS;
        length = segments[i].kind == next_kind ? fvi_min(length + 1, FVI_CHUNK / FVI_GROUP) : 1;
        segments[i].length = (uint8_t)length;
        next_kind = segments[i].kind;
    }
}

/* Allocates an array in the arena of the map. Returns null if it is empty, in checking mode, or on
 * failure. */
static void *allocate_array(fv_context *fv, fvi_arena *arena, size_t count, size_t item_bytes)
{
    size_t bytes = fvi_multiply_bytes(count, item_bytes);
    if (bytes == 0 || fvi_get_status(fv) != FV_OK)
        return NULL;
    return fvi_allocate_run_memory(fv, arena, bytes);
}

static fvi_positions allocate_positions(fv_context *fv, fvi_arena *arena, size_t coarse_groups,
                                        size_t fine_groups)
{
    fvi_positions positions;
    positions.x_q8 = allocate_array(fv, arena, coarse_groups, sizeof(int32_t[FVI_GROUP]));
    positions.y_q8 = allocate_array(fv, arena, coarse_groups, sizeof(int32_t[FVI_GROUP]));
    positions.fine_x = allocate_array(fv, arena, fine_groups, FVI_GROUP);
    positions.fine_y = allocate_array(fv, arena, fine_groups, FVI_GROUP);
    return positions;
}

static void build_layer(fv_context *fv, fvi_arena *arena, pack_job *job)
{
    fvi_layer *layer = job->layer;
    layer->width = (job->source->source.width + job->grid.shift_x) >> job->grid.shift_x;
    layer->height = (job->source->source.height + job->grid.shift_y) >> job->grid.shift_y;
    layer->groups_per_row = (layer->width + FVI_GROUP - 1) / FVI_GROUP;
    size_t count = (size_t)layer->groups_per_row * (size_t)layer->height;
    fvi_precision precision = job->packer.sampler->precision;
    bool is_fine = precision == FVI_FRACTION_Q16;
    layer->packed = allocate_array(fv, arena, count, fvi_get_max_packed_bytes(precision));
    if (layer->packed)
        layer->patterns_end = layer->packed + count * fvi_get_max_packed_bytes(precision);
    job->packer.patterns_end = layer->patterns_end;
    layer->segments = allocate_array(fv, arena, count, sizeof(fvi_map_segment));
    layer->fine = allocate_positions(fv, arena, 0, is_fine ? count : 0);
    if (fvi_get_status(fv) != FV_OK)
        return;
    size_t scattered_count = fvi_can_evaluate(job->source) ? pack_groups(job, count) : count;
    layer->scattered =
        allocate_positions(fv, arena, scattered_count, is_fine ? scattered_count : 0);
    if (fvi_get_status(fv) != FV_OK || !layer->segments)
        return;
    for (size_t i = 0; scattered_count && i < count; i++) {
        if (layer->segments[i].kind == FVI_FROM_POSITIONS) {
            fvi_group_positions positions;
            evaluate_group(job, i, &positions);
            copy_positions(&positions, layer->scattered, layer->segments[i].offset);
        }
    }
    measure_segments(layer->segments, count);
}

fv_status fvi_build_map(fv_context *fv, const fv_map_source *source, const fv_map *map_template,
                        fv_map **map)
{
    fvi_checked_source checked;
    if (!fvi_check_map_source(fv, source, &checked) || !fvi_check_pointer(fv, "map", map))
        return fvi_get_status(fv);
    fvi_arena arena = {0};
    fv_map *new_map = fvi_arena_allocate(fv, &arena, sizeof *new_map);
    if (!new_map)
        return fvi_get_status(fv);
    *new_map = *map_template;
    new_map->owner = fv;
    new_map->arena = arena;
    for (int i = 0; i <= new_map->has_chroma_layer; i++) {
        pack_job job = {&checked,
                        i ? new_map->chroma_grid : (fvi_sample_grid){0},
                        &new_map->layers[i],
                        {&new_map->samplers[i], FVI_SELECT(fv, fvi_map_group)}};
        build_layer(fv, &new_map->arena, &job);
    }
    if (fvi_get_status(fv) == FV_OK)
        *map = new_map;
    else
        fv_map_destroy(new_map);
    return fvi_get_status(fv);
}

fv_status fv_map_prepare(fv_context *fv, const fv_map_source *source, const fv_image *src,
                         fv_interpolation interpolation, fv_border border, fv_map **map)
{
    fv_map map_template = {0};
    if (!fvi_begin_root_call(fv, __func__) ||
        !fvi_check_shape(fv, "src", src, FVI_SAMPLED_TYPES, FVI_ANY_CHANNELS) ||
        !fvi_describe_sampler(fv, src, interpolation, &border, &map_template.samplers[0]))
        return fvi_get_status(fv);
    return fvi_build_map(fv, source, &map_template, map);
}

void fv_map_destroy(fv_map *map)
{
    if (map)
        fvi_release_arena(map->owner, &map->arena);
}

size_t fv_map_bytes(const fv_map *map)
{
    return map ? map->arena.bytes : 0;
}
