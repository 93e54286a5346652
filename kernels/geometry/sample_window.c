/* Samples U8 grey from planned windows, with the formula and ranges of bilinear.h. Each row of a
 * window is one 16-byte load, and table lookups select the taps. Runs of groups whose windows are
 * inside the source take a loop for three or four rows; other groups apply the border to each
 * window. */
#include "kernels/geometry/sample_tune.h"

#include "kernels/geometry/sample_plan.h"
#include "kernels/geometry/sample_window.h"

FVI_INLINE fvi_window_bytes load_window(const fvi_source_rows *rows, const fvi_group *group,
                                        int block)
{
    return fvi_load_window(
        rows, fvi_get_window_offset(rows, group->windows.left[block], group->windows.top[block]));
}

FVI_INLINE uint8x16x2_t look_up_taps(fvi_window_bytes window, bool has_four_rows,
                                     const fvi_group *group, int block)
{
    return fvi_look_up_taps(window, has_four_rows,
                            fvi_load_tap_cells(group->windows.cell + block * FVI_BLOCK));
}

FVI_INLINE fvi_bilinear_partial blend_block(uint8x16x2_t taps, const fvi_group *group, int block)
{
    const fvi_fractions *fractions = &group->fractions;
    return fvi_blend_taps(taps.val[0], taps.val[1],
                          vshll_n_s8(vld1_s8(fractions->centered_x + block * FVI_BLOCK), 8),
                          fvi_load_duplicated(fractions->y + block * FVI_BLOCK));
}

FVI_INLINE uint8x8_t sample_nearest_block(fvi_window_bytes window, bool has_four_rows,
                                          const fvi_group *group, int block)
{
    uint8x8_t cells = vld1_u8(group->windows.cell + block * FVI_BLOCK);
    uint8x8_t pixels = vqtbl2_u8(fvi_make_window_table(window, 0), cells);
    if (has_four_rows)
        pixels = vorr_u8(pixels, vqtbl2_u8(fvi_make_window_table(window, 3),
                                           vsub_u8(cells, vdup_n_u8(2 * FVI_WINDOW_WIDTH))));
    return pixels;
}

/* The lookup indices of columns `shift` to `shift` + 15, in a vector of the first or last sixteen
 * columns of a row. An index outside 0 to 15 selects the constant. */
static uint8x16_t get_border_columns(fv_border_mode mode, int shift)
{
    const int8x16_t lane_indices = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    int8x16_t column = vaddq_s8(lane_indices, vdupq_n_s8((int8_t)fvi_clamp(shift, -16, 16)));
    if (mode == FV_BORDER_REPLICATE) {
        column = vminq_s8(vmaxq_s8(column, vdupq_n_s8(0)), vdupq_n_s8(15));
    } else if (fvi_is_mirrored_border(mode)) {
        int8_t repeats_edge = mode == FV_BORDER_SYMMETRIC;
        column = vmaxq_s8(column, vsubq_s8(vdupq_n_s8(-repeats_edge), column));
        column = vminq_s8(column, vsubq_s8(vdupq_n_s8(30 + repeats_edge), column));
    }
    return (uint8x16_t)column;
}

FVI_INLINE fvi_window_bytes load_bordered_window(const fvi_sampler *sampler, const fvi_group *group,
                                                 int block)
{
    const fv_image *src = &sampler->src;
    int left = group->windows.left[block], top = group->windows.top[block];
    int loaded_left = fvi_clamp(left, 0, src->width - FVI_WINDOW_WIDTH);
    uint8x16_t columns = get_border_columns(sampler->mode, left - loaded_left);
    uint8x16_t constant = vld1q_u8(sampler->constant);
    uint8x16_t rows[FVI_WINDOW_HEIGHT];
    FVI_UNROLL
    for (int y = 0; y < FVI_WINDOW_HEIGHT; y++) {
        int row = fvi_get_border_index(sampler->mode, top + y, src->height);
        const uint8_t *bytes =
            row < 0 ? sampler->constant : (const uint8_t *)fv_image_row(src, row) + loaded_left;
        rows[y] = vqtbx1q_u8(constant, vld1q_u8(bytes), columns);
    }
    return (fvi_window_bytes){{rows[0], rows[1], rows[1], rows[2], rows[3]}};
}

/* Whether all of a group's windows lie wholly beyond the source. */
FVI_INLINE bool is_outside_source(const fv_image *src, const fvi_group *group)
{
    int16x8_t corner = vld1q_s16((const int16_t *)&group->windows);
    uint8x8_t last =
        vbic_u8(vld1_u8((const uint8_t *)&group->windows + sizeof corner), vdup_n_u8(FVI_AT_EDGE));
    int16x8_t size =
        vcombine_s16(vdup_n_s16((int16_t)src->width), vdup_n_s16((int16_t)src->height));
    uint16x8_t is_outside =
        vorrq_u16(vcgeq_s16(corner, size),
                  vcltq_s16((int16x8_t)vaddw_u8((uint16x8_t)corner, last), vdupq_n_s16(-1)));
    return vget_lane_u64((uint64x1_t)vorr_u16(vget_low_u16(is_outside), vget_high_u16(is_outside)),
                         0) == UINT64_MAX;
}

/* Samples a group with a window that is not inside the source. Returns false at the first unusable
 * window; the blocks before it are correct. */
static bool sample_at_edge(const fvi_sampler *sampler, const fvi_group *group, uint8_t *dst)
{
    if (sampler->mode == FV_BORDER_CONSTANT && is_outside_source(&sampler->src, group)) {
        memcpy(dst, sampler->constant, FVI_STRIP);
        memcpy(dst + FVI_STRIP, sampler->constant, FVI_STRIP);
        return true;
    }
    for (int block = 0; block < FVI_GROUP_BLOCKS; block++, dst += FVI_BLOCK) {
        fvi_window_bytes window;
        if ((group->windows.last_column[block] | group->windows.last_row[block]) & FVI_AT_EDGE) {
            fvi_window_class window_class = fvi_classify_window(sampler, group, block);
            if (window_class == FVI_WINDOW_UNUSABLE)
                return false;
            if (window_class == FVI_WINDOW_CONSTANT) {
                memcpy(dst, sampler->constant, FVI_BLOCK);
                continue;
            }
            window = load_bordered_window(sampler, group, block);
        } else {
            fvi_source_rows rows = fvi_get_source_rows(sampler);
            window = load_window(&rows, group, block);
        }
        vst1_u8(dst, sampler->precision == FVI_INTEGER_PIXELS
                         ? sample_nearest_block(window, true, group, block)
                         : fvi_finish_blend(blend_block(look_up_taps(window, true, group, block),
                                                        group, block)));
    }
    return true;
}

/* The bits of a group's last columns and rows that rule out the four-row or the three-row loop. */
FVI_INLINE uint64_t get_disqualifying_bits(const fvi_group *group, bool is_nearest,
                                           bool has_four_rows)
{
    uint64_t last; /* four columns, then four rows */
    memcpy(&last, group->windows.last_column, sizeof last);
    /* Each mask has FVI_AT_EDGE and the bits of a column above 15 or of a row above 3 (1 for
     * nearest). Adding 1 makes row 3 fail that test too. */
    return has_four_rows ? last & 0xfcfcfcfcf0f0f0f0
           : is_nearest  ? last & 0xfefefefef0f0f0f0
                         : (last | (last + 0x0101010100000000)) & 0xfcfcfcfcf0f0f0f0;
}

/* The four-row loop also takes three-row groups, since switching costs more than it saves. */
FVI_INLINE bool is_in_run(const fvi_group *group, const fvi_group *end, bool is_nearest,
                          bool has_four_rows)
{
    return group < end && !get_disqualifying_bits(group, is_nearest, has_four_rows);
}

FVI_INLINE const fvi_group *sample_nearest_run(const fvi_source_rows *rows, bool has_four_rows,
                                               const fvi_group *group, const fvi_group *end,
                                               uint8_t *dst)
{
    do {
        uint8x8_t pixels[FVI_GROUP_BLOCKS];
        FVI_UNROLL
        for (int block = 0; block < FVI_GROUP_BLOCKS; block++)
            pixels[block] =
                sample_nearest_block(load_window(rows, group, block), has_four_rows, group, block);
        FVI_UNROLL
        for (int block = 0; block < FVI_GROUP_BLOCKS; block++, dst += FVI_BLOCK)
            vst1_u8(dst, pixels[block]);
    } while (is_in_run(++group, end, true, has_four_rows));
    return group;
}

FVI_INLINE void look_up_group(const fvi_source_rows *rows, bool has_four_rows,
                              const fvi_group *group, uint8x16x2_t *taps)
{
    FVI_UNROLL
    for (int block = 0; block < FVI_GROUP_BLOCKS; block++)
        taps[block] = look_up_taps(load_window(rows, group, block), has_four_rows, group, block);
}

FVI_INLINE void blend_group(const uint8x16x2_t *taps, const fvi_group *group, uint8x16_t pixels[2])
{
    FVI_UNROLL
    for (int block = 0; block < FVI_GROUP_BLOCKS; block += 2)
        pixels[block / 2] = fvi_finish_blends(blend_block(taps[block], group, block),
                                              blend_block(taps[block + 1], group, block + 1));
}

FVI_INLINE void store_group(const uint8x16_t pixels[2], uint8_t *dst)
{
    vst1q_u8(dst, pixels[0]);
    vst1q_u8(dst + 16, pixels[1]);
}

/* Loads the next group's windows while it blends this one's taps, which an in-order core can
 * dual-issue. Returns the first group after the run. */
FVI_INLINE const fvi_group *blend_three_row_run(const fvi_source_rows *rows, const fvi_group *group,
                                                const fvi_group *end, uint8_t *dst)
{
    uint8x16x2_t taps[FVI_GROUP_BLOCKS];
    uint8x16_t pixels[2];
    look_up_group(rows, false, group, taps);
    for (; is_in_run(group + 1, end, false, false); group++, dst += FVI_GROUP) {
        blend_group(taps, group, pixels);
        look_up_group(rows, false, group + 1, taps);
        store_group(pixels, dst);
    }
    blend_group(taps, group, pixels);
    store_group(pixels, dst);
    return group + 1;
}

/* Four-row windows need too many registers to load the next group early. */
FVI_INLINE const fvi_group *blend_four_row_run(const fvi_source_rows *rows, const fvi_group *group,
                                               const fvi_group *end, uint8_t *dst)
{
    do {
        uint8x16x2_t taps[FVI_GROUP_BLOCKS];
        uint8x16_t pixels[2];
        look_up_group(rows, true, group, taps);
        blend_group(taps, group, pixels);
        store_group(pixels, dst);
        dst += FVI_GROUP;
    } while (is_in_run(++group, end, false, true));
    return group;
}

FVI_INLINE size_t sample_groups(const fvi_sampler *sampler, bool is_nearest,
                                const fvi_group *groups, size_t count, uint8_t *dst)
{
    const fvi_source_rows rows = fvi_get_source_rows(sampler);
    const fvi_group *group = groups, *end = groups + count;
    while (group < end) {
        uint8_t *group_dst = dst + (group - groups) * FVI_GROUP;
        if (!get_disqualifying_bits(group, is_nearest, false))
            group = is_nearest ? sample_nearest_run(&rows, false, group, end, group_dst)
                               : blend_three_row_run(&rows, group, end, group_dst);
        else if (!get_disqualifying_bits(group, is_nearest, true))
            group = is_nearest ? sample_nearest_run(&rows, true, group, end, group_dst)
                               : blend_four_row_run(&rows, group, end, group_dst);
        else if (fvi_has_fitting_windows(group) && sample_at_edge(sampler, group, group_dst))
            group++;
        else
            break;
    }
    return (size_t)(group - groups);
}

size_t fvi_sample_windows(const fvi_sampler *sampler, const fvi_group *groups, size_t count,
                          uint8_t *dst)
{
    return sampler->precision == FVI_INTEGER_PIXELS
               ? sample_groups(sampler, true, groups, count, dst)
               : sample_groups(sampler, false, groups, count, dst);
}
