/* The first pass of a gather, which converts coordinates to positions, or to fractions and offsets:
 *
 *     offset = ⌊y⌋·stride_bytes + ⌊x⌋·pixel_bytes
 *
 * The offset of an interior pixel fits S32. Those of other pixels may wrap, and are not used.
 * Cursors multiply 16-bit lanes, so they need the source's size and stride to fit S16. */
#include "kernels/geometry/sample_locate.h"
#include "kernels/geometry/sample_cursor.h"

/* ---- Offsets ---- */

/* The bit of the strip that starts at pixel `i`, if any lane is set. */
FVI_INLINE uint32_t get_border_bit(uint16x8_t mask, size_t i)
{
    return (uint32_t)(vget_lane_u64((uint64x1_t)vmovn_u16(mask), 0) != 0) << (i / FVI_STRIP);
}

/* Sets lanes if any of a strip's coordinates on one axis is not in the first `size` pixels. */
FVI_INLINE uint16x8_t find_border_pixels(const fvi_cursor *cursor, fvi_raw_coordinates first,
                                         fvi_raw_coordinates second, int axis, int size)
{
    if (fvi_has_integer_lanes(cursor))
        return (uint16x8_t)fvi_find_outside_entries(
            first.bits, second.bits, vdupq_n_f32((float)fvi_max(2 * size - 1, 0) / 2));
    return vcgeq_u16(vmaxq_u16((uint16x8_t)fvi_get_integer_pixels(cursor, first, axis),
                               (uint16x8_t)fvi_get_integer_pixels(cursor, second, axis)),
                     vdupq_n_u16((uint16_t)size));
}

FVI_INLINE uint32_t locate_from_cursor(fvi_coordinate_kind kind, bool is_nearest,
                                       const fvi_sample_job *job, size_t first, size_t count)
{
    const fvi_coordinates coordinates = *job->coordinates;
    const fvi_sampler *sampler = job->sampler;
    fvi_sample_scratch *scratch = job->scratch;
    int16_t pixel_bytes = (int16_t)sampler->pixel_bytes;
    int16_t stride_bytes = (int16_t)sampler->src.stride_bytes;
    int width = sampler->interior_width, height = sampler->interior_height;
    uint32_t border_strips = 0;
    for (size_t i = 0; i < count;) {
        size_t end = i + fvi_get_cursor_count(kind, &coordinates, first + i, count - i);
        fvi_cursor cursor = fvi_make_cursor(kind, is_nearest, &coordinates, first + i);
        do {
            fvi_raw_coordinates raw[2][2];
            int16x8_t x[2], y[2];
            uint16x8_t low_x[2], low_y[2];
            FVI_UNROLL
            for (int block = 0; block < 2; block++) {
                fvi_advance_cursor(&cursor, raw[block]);
                low_x[block] = fvi_get_low_bits(&cursor, raw[block][0]);
                low_y[block] = fvi_get_low_bits(&cursor, raw[block][1]);
                bool is_integer = fvi_has_integer_lanes(&cursor);
                x[block] = is_integer ? (int16x8_t)low_x[block]
                                      : fvi_get_integer_pixels(&cursor, raw[block][0], 0);
                y[block] = is_integer ? (int16x8_t)low_y[block]
                                      : fvi_get_integer_pixels(&cursor, raw[block][1], 1);
            }
            if (!is_nearest)
                fvi_store_fractions(low_x, low_y, &scratch->fractions[i / FVI_GROUP],
                                    i % FVI_GROUP);
            FVI_UNROLL
            for (int block = 0; block < 2; block++)
                fvi_store_offsets(vmull_n_s16(vget_low_s16(x[block]), pixel_bytes),
                                  vmull_high_n_s16(x[block], pixel_bytes), y[block], stride_bytes,
                                  scratch->offsets + i + block * FVI_BLOCK);
            border_strips |= get_border_bit(
                vorrq_u16(find_border_pixels(&cursor, raw[0][0], raw[1][0], 0, width),
                          find_border_pixels(&cursor, raw[0][1], raw[1][1], 1, height)),
                i);
            i += FVI_STRIP;
        } while (i < end);
    }
    return border_strips;
}

static uint32_t locate_positions(const fvi_sample_job *job, size_t first, size_t count)
{
    fvi_positions positions = fvi_offset_positions(job->coordinates->positions, first);
    const fvi_sampler *sampler = job->sampler;
    fvi_sample_scratch *scratch = job->scratch;
    uint32_t pixel_bytes = (uint32_t)sampler->pixel_bytes;
    uint32_t stride_bytes = (uint32_t)sampler->src.stride_bytes;
    uint32x4_t width_q8 = vdupq_n_u32(sampler->interior_width * 256);
    uint32x4_t height_q8 = vdupq_n_u32(sampler->interior_height * 256);
    uint32_t border_strips = 0;
    for (size_t i = 0; i < count; i += FVI_STRIP) {
        uint32x4_t x[4], y[4];
        FVI_UNROLL
        for (int k = 0; k < 4; k++) {
            x[k] = (uint32x4_t)vld1q_s32(positions.x_q8 + i + 4 * k);
            y[k] = (uint32x4_t)vld1q_s32(positions.y_q8 + i + 4 * k);
        }
        FVI_UNROLL
        for (int k = 0; k < 4; k++) {
            uint32x4_t x_offsets = vmulq_n_u32(vshrq_n_u32(x[k], 8), pixel_bytes);
            vst1q_s32(scratch->offsets + i + 4 * k,
                      (int32x4_t)vmlaq_n_u32(x_offsets, vshrq_n_u32(y[k], 8), stride_bytes));
        }
        uint16x8_t low_x[2] = {fvi_unzip_low_halves(x[0], x[1]), fvi_unzip_low_halves(x[2], x[3])};
        uint16x8_t low_y[2] = {fvi_unzip_low_halves(y[0], y[1]), fvi_unzip_low_halves(y[2], y[3])};
        fvi_store_fractions(low_x, low_y, &scratch->fractions[i / FVI_GROUP], i % FVI_GROUP);
        uint32x4_t right = vmaxq_u32(vmaxq_u32(x[0], x[1]), vmaxq_u32(x[2], x[3]));
        uint32x4_t bottom = vmaxq_u32(vmaxq_u32(y[0], y[1]), vmaxq_u32(y[2], y[3]));
        border_strips |= get_border_bit(
            (uint16x8_t)vorrq_u32(vcgeq_u32(right, width_q8), vcgeq_u32(bottom, height_q8)), i);
    }
    return border_strips;
}

/* `first` and `count` are multiples of FVI_GROUP. Returns 0, since no strip is at a border. */
static uint32_t locate_interior_patches(const fvi_sample_job *job, size_t first, size_t count)
{
    const fvi_group *group = job->coordinates->groups + first / FVI_GROUP;
    int pixel_bytes = (int)job->sampler->pixel_bytes;
    int stride_bytes = (int)job->sampler->src.stride_bytes;
    uint8x8_t pixel_lanes = vdup_n_u8((uint8_t)pixel_bytes);
    int32_t *offsets = job->scratch->offsets, *end = offsets + count;
    for (; offsets < end; offsets += FVI_GROUP, group++) {
        int32x4_t corner =
            vdupq_n_s32(group->patch.top * stride_bytes + group->patch.left * pixel_bytes);
        uint16x8_t x_offsets[FVI_GROUP_BLOCKS], rows[FVI_GROUP_BLOCKS];
        FVI_UNROLL
        for (int block = 0; block < FVI_GROUP_BLOCKS; block++) {
            x_offsets[block] =
                vmull_u8(vld1_u8(group->patch.column + block * FVI_BLOCK), pixel_lanes);
            rows[block] = vmovl_u8(vld1_u8(group->patch.row + block * FVI_BLOCK));
        }
        FVI_UNROLL
        for (int block = 0; block < FVI_GROUP_BLOCKS; block++)
            fvi_store_offsets(vaddw_s16(corner, vget_low_s16((int16x8_t)x_offsets[block])),
                              vaddw_high_s16(corner, (int16x8_t)x_offsets[block]),
                              (int16x8_t)rows[block], (int16_t)stride_bytes,
                              offsets + block * FVI_BLOCK);
    }
    return 0;
}

FVI_ARMV7_OPTIONS("no-ivopts")
uint32_t fvi_locate_pixels(const fvi_sample_job *job, size_t first, size_t count)
{
    if (job->coordinates->kind == FVI_FROM_POSITIONS)
        return locate_positions(job, first, count);
    if (job->coordinates->kind == FVI_FROM_INTERIOR_PATCHES)
        return locate_interior_patches(job, first, count);
    return job->sampler->precision == FVI_INTEGER_PIXELS
               ? FVI_FOR_CURSOR_KIND(locate_from_cursor, true, job, first, count)
               : FVI_FOR_CURSOR_KIND(locate_from_cursor, false, job, first, count);
}

/* ---- Exact positions ---- */

/* As fvi_round_coordinate(). The fine bits are the low byte of each lane of `fine`. */
FVI_INLINE int32x4_t round_coordinates(float32x4_t value, fvi_precision precision, int32x4_t *fine)
{
    const float32x4_t limit = vdupq_n_f32(FVI_COORDINATE_LIMIT), bias = vdupq_n_f32(0x1.8p23F);
    value = vmaxq_f32(vminq_f32(value, limit), vnegq_f32(limit));
    float32x4_t biased = vaddq_f32(value, bias),
                remainder = vsubq_f32(value, vsubq_f32(biased, bias));
    /* The shift leaves 2³⁰ of the bias. */
    int32x4_t integer_q8 = vshlq_n_s32((int32x4_t)biased, 8);
    if (precision == FVI_INTEGER_PIXELS) {
        int32x4_t tie = (int32x4_t)vcgeq_f32(remainder, vdupq_n_f32(0.5F));
        return vaddq_s32(vsubq_s32(integer_q8, vdupq_n_s32(1 << 30)),
                         vandq_s32(tie, vdupq_n_s32(256)));
    }
    /* Here the last bit of the sum is 2⁻⁸ or 2⁻¹⁶. */
    float32x4_t remainder_bias = vdupq_n_f32(precision == FVI_FRACTION_Q8 ? 0x1.8p15F : 0x1.8p7F);
    int32x4_t remainder_bits = *fine = (int32x4_t)vaddq_f32(remainder, remainder_bias),
              bias_bits = (int32x4_t)remainder_bias;
    if (precision == FVI_FRACTION_Q16) {
        remainder_bits = vshrq_n_s32(remainder_bits, 8);
        bias_bits = vshrq_n_s32(bias_bits, 8);
    }
    /* Unsigned, because the intermediate values wrap. */
    uint32x4_t total_bias = vaddq_u32((uint32x4_t)bias_bits, vdupq_n_u32(1 << 30));
    return (int32x4_t)vaddq_u32((uint32x4_t)integer_q8,
                                vsubq_u32((uint32x4_t)remainder_bits, total_bias));
}

FVI_INLINE void read_maps(const fvi_coordinates *coordinates, fvi_precision precision, size_t first,
                          size_t count, fvi_positions positions)
{
    fvi_cursor cursor = coordinates->kind == FVI_FROM_PAIRS
                            ? fvi_make_cursor(FVI_FROM_PAIRS, false, coordinates, first)
                            : fvi_make_cursor(FVI_FROM_PLANES, false, coordinates, first);
    for (size_t i = 0; i < count; i += FVI_BLOCK) {
        float32x4x2_t entries[2] = {fvi_load_map_entries(&cursor), fvi_load_map_entries(&cursor)};
        int32x4_t fine_x[2], fine_y[2];
        FVI_UNROLL
        for (int half = 0; half < 2; half++) {
            float32x4_t x = entries[half].val[0], y = entries[half].val[1];
            float32x4_t max_coordinate = vmaxq_f32(x, y); /* NaN if either is NaN */
            vst1q_s32(positions.x_q8 + i + 4 * half,
                      vbslq_s32(vceqq_f32(max_coordinate, max_coordinate),
                                round_coordinates(x, precision, &fine_x[half]),
                                vdupq_n_s32(FVI_INVALID_COORDINATE)));
            vst1q_s32(positions.y_q8 + i + 4 * half,
                      round_coordinates(y, precision, &fine_y[half]));
        }
        if (precision == FVI_FRACTION_Q16) {
            vst1_u8(positions.fine_x + i,
                    vmovn_u16(fvi_unzip_low_halves((uint32x4_t)fine_x[0], (uint32x4_t)fine_x[1])));
            vst1_u8(positions.fine_y + i,
                    vmovn_u16(fvi_unzip_low_halves((uint32x4_t)fine_y[0], (uint32x4_t)fine_y[1])));
        }
    }
}

static void read_curves(const fvi_coordinates *coordinates, size_t first, size_t count,
                        fvi_positions positions)
{
    for (size_t i = 0; i < count;) {
        size_t end = i + fvi_get_cursor_count(FVI_FROM_CURVES, coordinates, first + i, count - i);
        fvi_cursor cursor = fvi_make_cursor(FVI_FROM_CURVES, false, coordinates, first + i);
        const fvi_curve *curves = coordinates->curves[(first + i) >> coordinates->span_shift];
        int32x4_t x_q8 = vdupq_n_s32(curves[0].origin * 256);
        int32x4_t y_q8 = vdupq_n_s32(curves[1].origin * 256);
        for (; i < end; i += FVI_BLOCK) {
            fvi_raw_coordinates raw[2];
            fvi_advance_cursor(&cursor, raw);
            FVI_UNROLL
            for (int half = 0; half < 2; half++) {
                vst1q_s32(positions.x_q8 + i + 4 * half, vsraq_n_s32(x_q8, raw[0].half[half], 16));
                vst1q_s32(positions.y_q8 + i + 4 * half, vsraq_n_s32(y_q8, raw[1].half[half], 16));
            }
        }
    }
}

/* dst_q8 = (corner + pixels)·256 + fractions, for a strip. */
FVI_INLINE void store_patch_axis(int32_t corner, uint8x16_t pixels, uint8x16_t fractions,
                                 int32_t *dst_q8)
{
    uint32x4_t corner_q8 = vdupq_n_u32((uint32_t)corner * 256);
    uint8x16x2_t steps_q8 = vzipq_u8(fractions, pixels);
    FVI_UNROLL
    for (int k = 0; k < 2; k++) {
        uint16x8_t steps = (uint16x8_t)steps_q8.val[k];
        vst1q_s32(dst_q8 + 8 * k, (int32x4_t)vaddw_u16(corner_q8, vget_low_u16(steps)));
        vst1q_s32(dst_q8 + 8 * k + 4, (int32x4_t)vaddw_high_u16(corner_q8, steps));
    }
}

static void read_patches(const fvi_group *groups, size_t first, size_t count,
                         fvi_positions positions)
{
    for (size_t i = 0; i < count; i += FVI_STRIP) {
        const fvi_group *group = &groups[(first + i) / FVI_GROUP];
        size_t k = (first + i) % FVI_GROUP;
        store_patch_axis(
            group->patch.left, vld1q_u8(group->patch.column + k),
            veorq_u8((uint8x16_t)vld1q_s8(group->fractions.centered_x + k), vdupq_n_u8(128)),
            positions.x_q8 + i);
        store_patch_axis(group->patch.top, vld1q_u8(group->patch.row + k),
                         vld1q_u8(group->fractions.y + k), positions.y_q8 + i);
    }
}

fvi_positions fvi_read_positions(const fvi_sample_job *job, size_t first, size_t count)
{
    const fvi_coordinates *coordinates = job->coordinates;
    fvi_sample_scratch *scratch = job->scratch;
    fvi_positions positions = {.x_q8 = scratch->x_q8, .y_q8 = scratch->y_q8};
    if (coordinates->kind == FVI_FROM_POSITIONS)
        return fvi_offset_positions(coordinates->positions, first);
    if (coordinates->kind == FVI_FROM_LINES || coordinates->kind == FVI_FROM_CURVES) {
        read_curves(coordinates, first, count, positions);
    } else if (!fvi_is_map(coordinates->kind)) {
        read_patches(coordinates->groups, first, count, positions);
        if (coordinates->positions.fine_x) {
            positions.fine_x = coordinates->positions.fine_x + first;
            positions.fine_y = coordinates->positions.fine_y + first;
        }
    } else if (job->sampler->precision == FVI_INTEGER_PIXELS) {
        read_maps(coordinates, FVI_INTEGER_PIXELS, first, count, positions);
    } else if (job->sampler->precision == FVI_FRACTION_Q8) {
        read_maps(coordinates, FVI_FRACTION_Q8, first, count, positions);
    } else {
        positions.fine_x = scratch->fine_x;
        positions.fine_y = scratch->fine_y;
        read_maps(coordinates, FVI_FRACTION_Q16, first, count, positions);
    }
    return positions;
}
