/* Packs one group of a map's positions in the fastest form that holds it. */
#pragma once

#include "reference/geometry/map_group.h"

enum { FVI_MAX_TAP_PATTERNS = 2048, FVI_PATTERN_SLOT_BITS = 12 };

typedef struct {
    const fvi_sampler *sampler;
    const fvi_map_group_variant *kernels;
    /* The distinct tap patterns grow downwards from the end of the packed groups' memory, or are
     * not stored if this is null. A group with weighted windows leaves the bytes for four. */
    uint8_t *patterns_end;
    int pattern_count;
    /* A hash table of the patterns' offsets; 0 is a free slot. */
    int16_t pattern_slots[1 << FVI_PATTERN_SLOT_BITS];
} fvi_packer;

/* Sets the other members from `exact`, which may first move to equivalent positions. */
void fvi_round_group(const fvi_packer *packer, fvi_group_positions *positions);

/* Writes the group's form at `packed`, which has a capacity of fvi_get_max_packed_bytes(). */
fvi_coordinate_kind fvi_pack_group(fvi_packer *packer, const fvi_group_positions *positions,
                                   void *packed);

FVI_INLINE size_t fvi_get_packed_bytes(fvi_coordinate_kind kind)
{
    switch (kind) {
    case FVI_FROM_INVALID:
    case FVI_FROM_POSITIONS: return 0;
    case FVI_FROM_THREE_ROW_WEIGHTS:
    case FVI_FROM_FOUR_ROW_WEIGHTS: return sizeof(fvi_weighted_windows);
    case FVI_FROM_PATCH_WEIGHTS: return sizeof(fvi_weighted_patch);
    default: return sizeof(fvi_group);
    }
}

FVI_INLINE size_t fvi_get_max_packed_bytes(fvi_precision precision)
{
    return fvi_get_packed_bytes(precision == FVI_FRACTION_Q8 ? FVI_FROM_PATCH_WEIGHTS
                                                             : FVI_FROM_PATCHES);
}
