/* The kernels that prepare one group of a map, for src/geometry/map_pack.c to pack. */
#pragma once

#include "reference/geometry/remap_prepared.h"

/* The minimum and maximum integer coordinates of some pixels. */
typedef struct {
    int32_t min, max;
} fvi_extent;

typedef struct {
    double exact[FVI_GROUP][2];

    /* From `round`, or fvi_round_group_positions(). */
    int32_t x_q8[FVI_GROUP], y_q8[FVI_GROUP];
    uint8_t fine_x[FVI_GROUP], fine_y[FVI_GROUP];

    /* From `round`. Taps are top left, top right, bottom left and bottom right. `has_weights` is
     * false if one is outside 0 to 255, as on a pixel's centre. */
    uint8_t weights_by_tap[FVI_TAPS][FVI_GROUP], weights_by_pixel[FVI_GROUP][FVI_TAPS];
    bool has_weights;

    /* From `measure`, by axis. `offsets` are integer coordinates minus the group's minimum, modulo
     * 256. */
    fvi_extent block_extents[2][FVI_GROUP_BLOCKS], extents[2];
    uint8_t offsets[2][FVI_GROUP];
} fvi_group_positions;

typedef struct {
    FVI_VARIANT_FIELDS
    /* Rounds `exact` to FVI_FRACTION_Q8, and finds the bilinear weights.
     *
     * The right taps share the rounded fraction of x, and the bottom taps that of y, so each pair
     * is within ½ of its exact weight. That leaves one choice, which puts each diagonal pair within
     * 1, and with that every single tap. No set of taps is then off by more than 1, so the error of
     * the sum is below 1 LSB. With dx and dy the exact distances from the middle of the four taps,
     * the top left and bottom right taps weigh 128 + 512·dx·dy together. */
    void (*round)(fvi_group_positions *positions);
    void (*measure)(fvi_group_positions *positions);
} fvi_map_group_variant;

FVI_DECLARE_TYPED_KERNEL(fvi_map_group_variant, fvi_map_group, neon, scalar);

void fvi_round_group_positions(fvi_group_positions *positions, fvi_precision precision);
