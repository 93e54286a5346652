/* The representation of a prepared map. It holds no stride, and suits every CPU path. */
#pragma once

#include "src/base/memory.h"
#include "src/geometry/map_source.h"
#include "src/geometry/sample.h"

enum { FVI_PACKED_UNIT_BYTES = 8 };

/* One for each group. */
typedef struct {
    /* In `packed`, in units of FVI_PACKED_UNIT_BYTES; or in `scattered`, in groups. */
    uint32_t offset;
    uint8_t kind;   /* an fvi_coordinate_kind */
    uint8_t length; /* the count of groups, from this one, that one sampler call can process */
} fvi_map_segment;

/* The positions of one plane's pixels, in full groups: a row's last pixel is repeated. */
typedef struct {
    int width, height, groups_per_row;
    uint8_t *packed;       /* each group's form, packed consecutively */
    uint8_t *patterns_end; /* the end of that memory, where tap patterns are */
    fvi_map_segment *segments;
    fvi_positions fine;      /* the fine bits of every group, if the precision has them */
    fvi_positions scattered; /* of groups of FVI_FROM_POSITIONS */
} fvi_layer;

struct fv_map {
    fv_context *owner;
    fvi_arena arena;
    fv_format format; /* 0 for an image */
    fv_color_matrix matrix;
    fv_color_range range;
    fvi_sampler samplers[FV_MAX_PLANES];
    fvi_layer layers[2];   /* of the first plane, and of chroma */
    bool has_chroma_layer; /* otherwise every plane uses the first */
    fvi_sample_grid chroma_grid;
};

/* Makes a map from `map_template`, whose samplers and format are set. */
fv_status fvi_build_map(fv_context *fv, const fv_map_source *source, const fv_map *map_template,
                        fv_map **map);

FVI_INLINE const fvi_layer *fvi_get_layer(const fv_map *map, int plane)
{
    return &map->layers[plane > 0 && map->has_chroma_layer];
}

/* Submits the stage that applies a map to one plane. */
fv_status fvi_submit_prepared(fv_context *fv, const fv_image *src, const fv_image *dst,
                              const fv_map *map, int plane);
