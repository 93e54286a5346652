/* The scalar kernels that round and measure one group of a map. */
#include "reference/geometry/map_group.h"

void fvi_round_group_positions(fvi_group_positions *positions, fvi_precision precision)
{
    fvi_positions list = {positions->x_q8, positions->y_q8, positions->fine_x, positions->fine_y};
    for (size_t i = 0; i < FVI_GROUP; i++)
        fvi_set_position(
            list, i, fvi_round_position(positions->exact[i][0], positions->exact[i][1], precision));
}

/* exact − (⌊rounded_q8 / 256⌋ + ½) in Q24: the distance from the midpoint of the two taps, within
 * ±0.51. The subtraction is modulo 2³². */
FVI_INLINE int32_t get_midpoint_offset_q24(double exact, int32_t rounded_q8)
{
    return (int32_t)((uint32_t)fvi_round_even(exact * 0x1p24) -
                     ((uint32_t)(rounded_q8 >> 8) << 24) - (1 << 23));
}

static void round_positions(fvi_group_positions *positions)
{
    fvi_round_group_positions(positions, FVI_FRACTION_Q8);
    int bits = 0;
    for (int i = 0; i < FVI_GROUP; i++) {
        int right = positions->x_q8[i] & 255, bottom = positions->y_q8[i] & 255, weights[FVI_TAPS];
        int64_t product_q48 =
            (int64_t)get_midpoint_offset_q24(positions->exact[i][0], positions->x_q8[i]) *
            get_midpoint_offset_q24(positions->exact[i][1], positions->y_q8[i]);
        weights[3] = (right + bottom - 127 + (int)(product_q48 >> 39)) >> 1;
        weights[2] = bottom - weights[3];
        weights[1] = right - weights[3];
        weights[0] = 256 - right - weights[2];
        for (int tap = 0; tap < FVI_TAPS; tap++) {
            positions->weights_by_tap[tap][i] = (uint8_t)weights[tap];
            positions->weights_by_pixel[i][tap] = (uint8_t)weights[tap];
            bits |= weights[tap];
        }
    }
    positions->has_weights = (bits & ~255) == 0;
}

FVI_INLINE fvi_extent find_extent(const int32_t *values_q8, int count)
{
    fvi_extent extent = {values_q8[0], values_q8[0]};
    for (int i = 1; i < count; i++)
        extent = (fvi_extent){fvi_min(extent.min, values_q8[i]), fvi_max(extent.max, values_q8[i])};
    return (fvi_extent){extent.min >> 8, extent.max >> 8};
}

static void measure_positions(fvi_group_positions *positions)
{
    for (int axis = 0; axis < 2; axis++) {
        const int32_t *values_q8 = axis ? positions->y_q8 : positions->x_q8;
        for (int block = 0; block < FVI_GROUP_BLOCKS; block++)
            positions->block_extents[axis][block] =
                find_extent(values_q8 + block * FVI_BLOCK, FVI_BLOCK);
        positions->extents[axis] = find_extent(values_q8, FVI_GROUP);
        for (int i = 0; i < FVI_GROUP; i++)
            positions->offsets[axis][i] =
                (uint8_t)((values_q8[i] >> 8) - positions->extents[axis].min);
    }
}

FVI_DEFINE_VARIANT(fvi_map_group, scalar, .round = round_positions, .measure = measure_positions);
