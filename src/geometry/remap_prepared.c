/* Applies a prepared map, one segment of groups at a time. */
#include "src/geometry/map.h"

#include "reference/geometry/remap_prepared.h"

typedef struct {
    int plane;
    fvi_sample_variants variants;
} prepared_params;

static void iterate_prepared_rows(const fvi_band *band)
{
    const fv_map *map = fvi_get_argument(band->stage, 0);
    const prepared_params *params = band->stage->params;
    int plane = params->plane;
    const fvi_layer *layer = fvi_get_layer(map, plane);
    fvi_sampling *sampling = fvi_start_sampling(band, &map->samplers[plane], params->variants);
    fvi_coordinates coordinates = {.patterns_end = layer->patterns_end};
    size_t index = (size_t)band->top * (size_t)layer->groups_per_row;
    bool is_contiguous = layer->width % FVI_GROUP == 0 &&
                         fvi_are_rows_contiguous(&band->out[0], &band->stage->out[0]);
    int row_count = is_contiguous ? band->bottom - band->top : 1;
    for (int y = band->top; y < band->bottom; y += row_count) {
        uint8_t *dst = fvi_get_plane_row(&band->out[0], y);
        for (size_t remaining_count = (size_t)layer->width * (size_t)row_count, count;
             remaining_count; remaining_count -= count) {
            fvi_map_segment segment = layer->segments[index];
            count = (size_t)segment.length * FVI_GROUP < remaining_count
                        ? (size_t)segment.length * FVI_GROUP
                        : remaining_count;
            coordinates.kind = (fvi_coordinate_kind)segment.kind;
            if (segment.kind == FVI_FROM_POSITIONS) {
                coordinates.positions =
                    fvi_offset_positions(layer->scattered, (size_t)segment.offset * FVI_GROUP);
            } else {
                coordinates.weighted =
                    layer->packed + (size_t)segment.offset * FVI_PACKED_UNIT_BYTES;
                coordinates.positions = fvi_offset_positions(layer->fine, index * FVI_GROUP);
            }
            fvi_sample_chunk(sampling, &coordinates, (int)count, dst);
            dst += count * sampling->sampler.pixel_bytes;
            index += (count + FVI_GROUP - 1) / FVI_GROUP;
        }
    }
}

/* A pipeline may have been given another map since the stage was recorded. */
static bool check_map(fv_context *fv, const fvi_stage *stage, const void *data)
{
    const fv_map *map = data;
    int plane = ((const prepared_params *)stage->params)->plane;
    const fvi_layer *layer = fvi_get_layer(map, plane);
    const fv_image *src = stage->in[0].image, *expected = &map->samplers[plane].src;
    if (src->width != expected->width || src->height != expected->height ||
        src->type != expected->type || src->channels != expected->channels)
        return fvi_set_error(fv, src->type == expected->type ? FV_ERROR_SHAPE : FV_ERROR_TYPE,
                             "src is %dx%dx%d %s, but map was prepared for %dx%dx%d %s", src->width,
                             src->height, src->channels, fv_type_name(src->type), expected->width,
                             expected->height, expected->channels, fv_type_name(expected->type));
    if (stage->width != layer->width || stage->height != layer->height)
        return fvi_set_error(fv, FV_ERROR_SHAPE, "dst is %dx%d, but map is %dx%d", stage->width,
                             stage->height, layer->width, layer->height);
    return layer->packed || !fvi_is_running(fv) ||
           fvi_set_error(fv, FV_ERROR_NULL,
                         "map is from a checking context, so it has no contents");
}

fv_status fvi_submit_prepared(fv_context *fv, const fv_image *src, const fv_image *dst,
                              const fv_map *map, int plane)
{
    fvi_argument argument = {"map", FVI_READ, map, sizeof *map, check_map};
    prepared_params params = {plane, fvi_select_sample_variants(fv, fvi_sample_prepared)};
    const fvi_stage_desc desc = {
        .arguments = &argument,
        FVI_PARAMS(params),
        .iterate = iterate_prepared_rows,
    };
    return fvi_submit_gather(fv, src, dst, desc);
}

fv_status fv_remap_prepared(fv_context *fv, const fv_image *src, fv_image *dst, const fv_map *map)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_SAMPLED_TYPES, FVI_ANY_CHANNELS) ||
        !fvi_check_pointer(fv, "map", map) ||
        !fvi_check_dst(fv, "dst", dst, map->layers[0].width, map->layers[0].height, src->type,
                       src->channels))
        return fvi_get_status(fv);
    return fvi_submit_prepared(fv, src, dst, map, 0);
}
