/* Packs a group of positions as windows, a patch or explicit positions. A uint64_t here holds a
 * block's eight bytes, and no operation on one carries between them. */
#include "src/geometry/map_pack.h"

_Static_assert(sizeof(fvi_weighted_windows) <= sizeof(fvi_group) &&
                   sizeof(fvi_group) + FVI_GROUP_BLOCKS * sizeof(fvi_tap_pattern) <=
                       sizeof(fvi_weighted_patch),
               "a group's tap patterns must fit in the memory that is reserved for it");

static const uint64_t byte_ones = 0x0101010101010101;

FVI_INLINE uint64_t load_block(const uint8_t *bytes, int block)
{
    uint64_t word;
    memcpy(&word, bytes + block * FVI_BLOCK, sizeof word);
    return word;
}

FVI_INLINE void store_block(uint8_t *bytes, int block, uint64_t word)
{
    memcpy(bytes + block * FVI_BLOCK, &word, sizeof word);
}

/* Where a border repeats the source, returns the equivalent position inside it. */
FVI_INLINE double fold_coordinate(fv_border_mode mode, int size, double value)
{
    if (!(value < 0 || value > size - 1) || size == 1)
        return value;
    int period = fvi_get_border_period(mode, size);
    value = fvi_clamp_coordinate(value);
    value -= (double)period * ((int)(value / period) - (value < 0));
    double mirrored = fvi_get_mirror_sum(mode, size) - value;
    return fvi_is_mirrored_border(mode) && mirrored < value ? mirrored : value;
}

void fvi_round_group(const fvi_packer *packer, fvi_group_positions *positions)
{
    const fvi_sampler *sampler = packer->sampler;
    if (sampler->precision == FVI_FRACTION_Q8) {
        for (int i = 0; fvi_is_periodic_border(sampler->mode) && i < FVI_GROUP; i++) {
            positions->exact[i][0] =
                fold_coordinate(sampler->mode, sampler->src.width, positions->exact[i][0]);
            positions->exact[i][1] =
                fold_coordinate(sampler->mode, sampler->src.height, positions->exact[i][1]);
        }
        packer->kernels->round(positions);
    } else {
        fvi_round_group_positions(positions, sampler->precision);
        positions->has_weights = false;
    }
    packer->kernels->measure(positions);
}

/* ---- Windows ---- */

/* Sets one axis of a window, if it can hold these pixels and, for a blend, the next. */
static bool position_window(fvi_extent pixels, bool is_bilinear, int window_size, int source_size,
                            int16_t *first, uint8_t *last)
{
    int end = pixels.max + is_bilinear, last_inside = source_size - window_size;
    int corner = fvi_min(pixels.min, fvi_max(end - (window_size - 1), last_inside));
    *first = (int16_t)corner;
    *last = (uint8_t)((end - corner) | (corner >= 0 && corner <= last_inside ? 0 : FVI_AT_EDGE));
    return end - corner < window_size && *first == corner;
}

/* Sets all of a group's windows. */
static bool position_windows(const fvi_sampler *sampler, const fvi_group_positions *positions,
                             fvi_group *group)
{
    bool is_bilinear = sampler->precision != FVI_INTEGER_PIXELS;
    for (int block = 0; block < FVI_GROUP_BLOCKS; block++) {
        int16_t *left = &group->windows.left[block], *top = &group->windows.top[block];
        if (!position_window(positions->block_extents[0][block], is_bilinear, FVI_WINDOW_WIDTH,
                             sampler->src.width, left, &group->windows.last_column[block]) ||
            !position_window(positions->block_extents[1][block], is_bilinear, FVI_WINDOW_HEIGHT,
                             sampler->src.height, top, &group->windows.last_row[block]))
            return false;
        uint64_t columns = load_block(positions->offsets[0], block) +
                           (uint64_t)(positions->extents[0].min - *left) * byte_ones;
        uint64_t rows = load_block(positions->offsets[1], block) +
                        (uint64_t)(positions->extents[1].min - *top) * byte_ones;
        store_block(group->windows.cell, block, rows * FVI_WINDOW_WIDTH + columns);
    }
    return true;
}

/* Returns the offset from `patterns_end` of the pattern with these left taps, which it adds if it
 * is new; or 0 if no more can be added. */
static int16_t intern_pattern(fvi_packer *packer, uint64_t left_taps)
{
    size_t slot = (size_t)(left_taps * 0x9E3779B97F4A7C15 >> (64 - FVI_PATTERN_SLOT_BITS));
    for (; packer->pattern_slots[slot]; slot = (slot + 1) % (1 << FVI_PATTERN_SLOT_BITS))
        if (load_block(packer->patterns_end + packer->pattern_slots[slot], 0) == left_taps)
            return packer->pattern_slots[slot];
    if (!packer->patterns_end || packer->pattern_count == FVI_MAX_TAP_PATTERNS)
        return 0;
    int16_t offset = (int16_t)(-++packer->pattern_count * (int)sizeof(fvi_tap_pattern));
    store_block(packer->patterns_end + offset, 0, left_taps);
    store_block(packer->patterns_end + offset, 1, left_taps + byte_ones);
    return packer->pattern_slots[slot] = offset;
}

static bool pack_weighted_windows(fvi_packer *packer, const fvi_group_positions *positions,
                                  const fvi_group *positioned,
                                  fvi_weighted_windows *restrict packed)
{
    if (load_block(positioned->windows.last_column, 0) & FVI_AT_EDGE * byte_ones)
        return false; /* the last rows follow the last columns */
    FVI_UNROLL
    for (int block = 0; block < FVI_GROUP_BLOCKS; block++) {
        uint64_t cells = load_block(positioned->windows.cell, block);
        packed->left[block] = (uint16_t)positioned->windows.left[block];
        packed->top[block] = (uint16_t)positioned->windows.top[block];
        packed->pattern[block] =
            intern_pattern(packer, cells | (cells >> 1 & FVI_LOWER_EVEN_ROW * byte_ones));
        if (!packed->pattern[block])
            return false;
        uint64_t is_top_odd = (cells / FVI_WINDOW_WIDTH & byte_ones) * UINT8_MAX;
        FVI_UNROLL
        for (int tap = 0; tap < FVI_TAPS; tap++) {
            int index = fvi_get_weights_index(block, tap);
            uint64_t weights = (load_block(positions->weights_by_tap[tap], block) & ~is_top_odd) |
                               (load_block(positions->weights_by_tap[tap ^ 2], block) & is_top_odd);
            if (index >= 0)
                store_block(packed->weights[block / 2], index, weights);
        }
    }
    return true;
}

static bool needs_four_rows(const fvi_group *group)
{
    for (int block = 0; block < FVI_GROUP_BLOCKS; block++)
        if (group->windows.last_row[block] == FVI_WINDOW_HEIGHT - 1)
            return true;
    return false;
}

/* ---- Form selection ---- */

static void pack_weighted_patch(const fvi_group_positions *positions, int channels,
                                fvi_weighted_patch *restrict packed)
{
    packed->left = positions->extents[0].min;
    packed->top = positions->extents[1].min;
    for (int block = 0; block < FVI_GROUP_BLOCKS; block++)
        store_block(packed->byte, block,
                    load_block(positions->offsets[0], block) * (uint64_t)channels);
    memcpy(packed->row, positions->offsets[1], sizeof packed->row);
    memcpy(packed->weights, positions->weights_by_pixel, sizeof packed->weights);
}

static void store_with_fractions(const fvi_group_positions *positions, fvi_group *group,
                                 void *packed)
{
    FVI_UNROLL
    for (int i = 0; i < FVI_GROUP; i++) {
        group->fractions.centered_x[i] = (int8_t)((positions->x_q8[i] & 255) - 128);
        group->fractions.y[i] = (uint8_t)positions->y_q8[i];
    }
    memcpy(packed, group, sizeof *group);
}

fvi_coordinate_kind fvi_pack_group(fvi_packer *packer, const fvi_group_positions *positions,
                                   void *packed)
{
    const fvi_sampler *sampler = packer->sampler;
    fvi_extent x = positions->extents[0], y = positions->extents[1];
    bool is_outside =
        fvi_min(x.max, y.max) < -1 || x.min >= sampler->src.width || y.min >= sampler->src.height;
    if (x.max == FVI_INVALID_COORDINATE >> 8 || (is_outside && sampler->mode == FV_BORDER_CONSTANT))
        return FVI_FROM_INVALID;
    if (fvi_max(x.max - x.min, y.max - y.min) > UINT8_MAX)
        return FVI_FROM_POSITIONS;

    fvi_group group;
    if (fvi_uses_windows(sampler) && position_windows(sampler, positions, &group)) {
        if (positions->has_weights && pack_weighted_windows(packer, positions, &group, packed))
            return needs_four_rows(&group) ? FVI_FROM_FOUR_ROW_WEIGHTS : FVI_FROM_THREE_ROW_WEIGHTS;
        if (fvi_has_usable_windows(sampler, &group)) {
            store_with_fractions(positions, &group, packed);
            return FVI_FROM_WINDOWS;
        }
    }
    bool is_interior = fvi_min(x.min, y.min) >= 0 && x.max < sampler->interior_width &&
                       y.max < sampler->interior_height;
    if (positions->has_weights && is_interior &&
        (x.max - x.min) * sampler->src.channels <= UINT8_MAX) {
        pack_weighted_patch(positions, sampler->src.channels, packed);
        return FVI_FROM_PATCH_WEIGHTS;
    }
    group.patch.left = x.min;
    group.patch.top = y.min;
    memcpy(group.patch.column, positions->offsets[0], sizeof group.patch.column);
    memcpy(group.patch.row, positions->offsets[1], sizeof group.patch.row);
    store_with_fractions(positions, &group, packed);
    return is_interior ? FVI_FROM_INTERIOR_PATCHES : FVI_FROM_PATCHES;
}
