/* The minimum and maximum of a row, in the pixels' own type. A second pass searches for the
 * position, only if the row has a new extremum. */
#include "reference/statistics/min_max.h"
#include "kernels/typed.h"

/* The lanewise maximum or minimum. A NaN in `values` leaves `extremum` unchanged. */
FVI_INLINE uint8x16_t select_extremum(uint8x16_t extremum, uint8x16_t values, fv_type type,
                                      bool is_max)
{
    if (type != FV_F32)
        return is_max ? fvi_max_lanes(extremum, values, type)
                      : fvi_min_lanes(extremum, values, type);
    return vbslq_u8(is_max ? fvi_is_greater(values, extremum, type)
                           : fvi_is_greater(extremum, values, type),
                    values, extremum);
}

FVI_INLINE uint8x16_t get_identity(fv_type type, bool is_max)
{
    if (type == FV_F32)
        return (uint8x16_t)vdupq_n_f32(is_max ? -__builtin_inff() : __builtin_inff());
    return (uint8x16_t)vdupq_n_u16((is_max ? 0 : 0xffff) ^ (type == FV_S16 ? 0x8000 : 0));
}

/* Vector `v` of the masks of sixteen pixels, widened to their type. */
FVI_INLINE uint8x16_t expand_mask(const uint8_t *mask, size_t v, fv_type type)
{
    uint8x16_t lanes = vtstq_u8(vld1q_u8(mask), vld1q_u8(mask));
    if (type == FV_F32)
        lanes = v / 2 ? vzip2q_u8(lanes, lanes) : vzip1q_u8(lanes, lanes);
    return type == FV_U8 ? lanes : v % 2 ? vzip2q_u8(lanes, lanes) : vzip1q_u8(lanes, lanes);
}

FVI_INLINE void update_extremum(const fvi_kernel_args *args, const uint8_t *mask,
                                uint8x16_t extremum, fv_type type, bool is_max)
{
    fvi_extrema *extrema = args->state;
    fvi_extremum *current_min = is_max ? &extrema->negated_maximum : &extrema->minimum;
    const uint8_t *src = fvi_get_input(args, 0);
    size_t element_bytes = fvi_get_element_bytes(type);
    extremum = select_extremum(extremum, vextq_u8(extremum, extremum, 8), type, is_max);
    extremum = select_extremum(extremum, vextq_u8(extremum, extremum, 4), type, is_max);
    extremum = element_bytes < 4
                   ? select_extremum(extremum, vextq_u8(extremum, extremum, 2), type, is_max)
                   : extremum;
    extremum = element_bytes < 2
                   ? select_extremum(extremum, vextq_u8(extremum, extremum, 1), type, is_max)
                   : extremum;
    float value = type == FV_U8    ? (float)extremum[0]
                  : type == FV_U16 ? (float)((uint16x8_t)extremum)[0]
                  : type == FV_S16 ? (float)((int16x8_t)extremum)[0]
                                   : ((float32x4_t)extremum)[0];
    fvi_extremum candidate = {is_max ? -value : value, fvi_pack_position(args, 0)};
    if (!fvi_is_less_extremum(candidate, *current_min))
        return;
    for (size_t i = 0; i < args->count; i += 16) {
        uint8x16_t equal[4];
        FVI_UNROLL
        for (size_t v = 0; v < element_bytes; v++)
            equal[v] = fvi_is_equal(vld1q_u8(src + i * element_bytes + 16 * v), extremum, type);
        uint8x16_t matches = fvi_narrow_masks(equal, type);
        matches = mask ? vtstq_u8(matches, vld1q_u8(mask + i)) : matches;
        uint64_t nibbles = vget_lane_u64((uint64x1_t)vshrn_n_u16((uint16x8_t)matches, 4), 0);
        if (nibbles) {
            candidate.position += (uint32_t)i + (uint32_t)__builtin_ctzll(nibbles) / 4;
            *current_min = candidate;
            return;
        }
    }
}

FVI_INLINE void find_min_max(const fvi_kernel_args *args, fv_type type)
{
    const uint8_t *src = fvi_get_input(args, 0);
    const uint8_t *mask =
        ((const fvi_min_max_params *)args->params)->has_mask ? fvi_get_input(args, 1) : NULL;
    size_t element_bytes = fvi_get_element_bytes(type), count = args->count;
    uint8x16_t minima[2] = {get_identity(type, false), get_identity(type, false)};
    uint8x16_t maxima[2] = {get_identity(type, true), get_identity(type, true)};
    for (size_t i = 0; !mask && i < count * element_bytes; i += 32) {
        FVI_UNROLL
        for (size_t v = 0; v < 2; v++) {
            minima[v] = select_extremum(minima[v], vld1q_u8(src + i + 16 * v), type, false);
            maxima[v] = select_extremum(maxima[v], vld1q_u8(src + i + 16 * v), type, true);
        }
    }
    for (size_t i = 0; mask && i < count; i += 16) {
        FVI_UNROLL
        for (size_t v = 0; v < element_bytes; v++) {
            uint8x16_t lanes = vld1q_u8(src + i * element_bytes + 16 * v),
                       is_included = expand_mask(mask + i, v, type);
            minima[v % 2] = select_extremum(minima[v % 2],
                                            vbslq_u8(is_included, lanes, get_identity(type, false)),
                                            type, false);
            maxima[v % 2] = select_extremum(
                maxima[v % 2], vbslq_u8(is_included, lanes, get_identity(type, true)), type, true);
        }
    }
    update_extremum(args, mask, select_extremum(minima[0], minima[1], type, false), type, false);
    update_extremum(args, mask, select_extremum(maxima[0], maxima[1], type, true), type, true);
}

FVI_NEON_KERNEL(fvi_min_max, .vector_width = 32)
{
    fv_type type = ((const fvi_min_max_params *)args->params)->type;
    if (type == FV_U8)
        find_min_max(args, FV_U8);
    else if (type == FV_U16)
        find_min_max(args, FV_U16);
    else if (type == FV_S16)
        find_min_max(args, FV_S16);
    else
        find_min_max(args, FV_F32);
}
