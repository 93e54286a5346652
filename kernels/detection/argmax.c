/* The index of the maximum key, eight elements at a time. A key is a signed integer in the order
 * of its element: 32 bits for F32, and 16 for F16, U8 and S8. Indices are below 2¹⁶. */
#include "reference/detection/argmax.h"
#include "kernels/neon.h"

enum { LANES = 8, PLANAR_VECTORS = 2, CHUNK_ITEMS = 256, CLASS_GROUP = 8 };

typedef struct {
    int32x4_t low, high; /* 16-bit keys use only the first */
    uint16x8_t classes;
} maxima;

FVI_INLINE int32x4_t load_float_keys(const uint8_t *src)
{
    int32x4_t bits = (int32x4_t)vld1q_u8(src);
    return veorq_s32(bits, (int32x4_t)vshrq_n_u32((uint32x4_t)vshrq_n_s32(bits, 31), 1));
}

FVI_INLINE maxima load_keys(const uint8_t *src, fv_type type, uint16x8_t classes)
{
    if (type == FV_F32)
        return (maxima){load_float_keys(src), load_float_keys(src + 16), classes};
    int16x8_t keys = type == FV_U8   ? (int16x8_t)vmovl_u8(vld1_u8(src))
                     : type == FV_S8 ? vmovl_s8((int8x8_t)vld1_u8(src))
                                     : (int16x8_t)vld1q_u8(src);
    if (type == FV_F16)
        keys = veorq_s16(keys, (int16x8_t)vshrq_n_u16((uint16x8_t)vshrq_n_s16(keys, 15), 1));
    return (maxima){(int32x4_t)keys, vdupq_n_s32(0), classes};
}

/* Ties keep `best`. */
FVI_INLINE maxima update_maxima(maxima best, maxima other, fv_type type)
{
    if (type == FV_F32) {
        uint16x8_t is_greater =
            fvi_unzip_low_halves(vcgtq_s32(other.low, best.low), vcgtq_s32(other.high, best.high));
        return (maxima){vmaxq_s32(best.low, other.low), vmaxq_s32(best.high, other.high),
                        vbslq_u16(is_greater, other.classes, best.classes)};
    }
    int16x8_t keys = (int16x8_t)best.low, other_keys = (int16x8_t)other.low;
    return (maxima){(int32x4_t)vmaxq_s16(keys, other_keys), best.high,
                    vbslq_u16(vcgtq_s16(other_keys, keys), other.classes, best.classes)};
}

/* Whether any of 16 floats in CLASS_GROUP planes is above `limit`. */
FVI_INLINE bool has_score_above(const uint8_t *src, ptrdiff_t stride_bytes, int32x4_t limit)
{
    int32x4_t maximum[4];
    FVI_EACH (c, CLASS_GROUP) {
        FVI_EACH (i, 4) {
            int32x4_t bits = (int32x4_t)vld1q_u8(src + 16 * i);
            maximum[i] = c ? vmaxq_s32(maximum[i], bits) : bits;
        }
        src += stride_bytes;
    }
    return fvi_has_set_lane(vcgtq_s32(
        vmaxq_s32(vmaxq_s32(maximum[0], maximum[1]), vmaxq_s32(maximum[2], maximum[3])), limit));
}

/* Planes of F32 with a positive threshold, above which bits compare as integers. Most blocks of 16
 * items by a group of classes have no such score, and cost one maximum for each vector. The last
 * block and the last group overlap the ones before. */
static void find_sparse(const fvi_scores *scores, const uint8_t *data, uint16_t *classes,
                        size_t count)
{
    enum { STEP = LANES * PLANAR_VECTORS };
    ptrdiff_t stride_bytes = scores->class_stride_bytes;
    int32x4_t limit = (int32x4_t)vdupq_n_f32(scores->threshold);
    int32_t best_keys[CHUNK_ITEMS + STEP + 4];
    for (size_t i = 0; i < count; i += 4)
        vst1q_s32(best_keys + i, limit);
    memset(classes, UINT8_MAX, count * sizeof *classes);
    for (int next = 0; next < scores->class_count; next += CLASS_GROUP) {
        int first = fvi_min(next, scores->class_count - CLASS_GROUP);
        const uint8_t *row_start = data + first * stride_bytes;
        const uint8_t *last = row_start + (count - STEP) * sizeof(float);
        for (const uint8_t *next_src = row_start; next_src < last + STEP * sizeof(float);
             next_src += STEP * sizeof(float)) {
            const uint8_t *src = next_src < last ? next_src : last;
            if (__builtin_expect(!has_score_above(src, stride_bytes, limit), 1))
                continue;
            size_t item = (size_t)(src - row_start) / sizeof(float);
            for (size_t i = item; i < item + STEP; i += LANES, src += LANES * sizeof(float)) {
                maxima best = {vld1q_s32(best_keys + i), vld1q_s32(best_keys + i + 4),
                               vld1q_u16(classes + i)};
                FVI_UNROLL
                for (int c = 0; c < CLASS_GROUP; c++) {
                    const uint8_t *row = src + c * stride_bytes;
                    best = update_maxima(best,
                                         (maxima){(int32x4_t)vld1q_u8(row),
                                                  (int32x4_t)vld1q_u8(row + 16),
                                                  vdupq_n_u16((uint16_t)(first + c))},
                                         FV_F32);
                }
                vst1q_s32(best_keys + i, best.low);
                vst1q_s32(best_keys + i + 4, best.high);
                vst1q_u16(classes + i, best.classes);
            }
        }
    }
}

/* A few classes at a time across a chunk of items, since cores prefetch only a few streams. */
FVI_INLINE void find_planar(const fvi_scores *scores, const uint8_t *data, uint16_t *classes,
                            size_t count, fv_type type)
{
    enum { STEP = LANES * PLANAR_VECTORS };
    size_t element_bytes = fvi_get_element_bytes(type);
    ptrdiff_t stride_bytes = scores->class_stride_bytes;
    maxima chunk[CHUNK_ITEMS / STEP + 1][PLANAR_VECTORS];
    for (int first = 0; first < scores->class_count; first += CLASS_GROUP) {
        int end = fvi_min(first + CLASS_GROUP, scores->class_count);
        for (size_t block = 0; block * STEP < count; block++) {
            size_t item = fvi_min_size(block * STEP, count - STEP);
            const uint8_t *src = data + item * element_bytes + first * stride_bytes;
            int class_count = end - first;
            uint16x8_t index = vdupq_n_u16((uint16_t)first);
            maxima best[PLANAR_VECTORS];
            FVI_EACH (i, PLANAR_VECTORS)
                best[i] = first ? chunk[block][i]
                                : load_keys(src + i * LANES * element_bytes, type, index);
            for (int c = 0; c < class_count; c++, index = vaddq_u16(index, vdupq_n_u16(1))) {
                const uint8_t *row = src + c * stride_bytes;
                FVI_EACH (i, PLANAR_VECTORS)
                    best[i] = update_maxima(
                        best[i], load_keys(row + i * LANES * element_bytes, type, index), type);
            }
            FVI_EACH (i, PLANAR_VECTORS) {
                chunk[block][i] = best[i];
                vst1q_u16(classes + item + i * LANES, best[i].classes);
            }
        }
    }
}

FVI_INLINE uint16_t reduce_maxima(maxima best, fv_type type)
{
    int32x4_t low = type == FV_F32 ? best.low : vmovl_s16(vget_low_s16((int16x8_t)best.low));
    int32x4_t high = type == FV_F32 ? best.high : vmovl_s16(vget_high_s16((int16x8_t)best.low));
    int32x4_t lane_maxima = vmaxq_s32(low, high);
    int32x2_t pair = vpmax_s32(vget_low_s32(lane_maxima), vget_high_s32(lane_maxima));
    int32x4_t maximum = vdupq_lane_s32(vpmax_s32(pair, pair), 0);
    uint16x8_t tied_classes = vornq_u16(
        best.classes, fvi_unzip_low_halves(vceqq_s32(low, maximum), vceqq_s32(high, maximum)));
    uint16x4_t min_class = vpmin_u16(vget_low_u16(tied_classes), vget_high_u16(tied_classes));
    min_class = vpmin_u16(min_class, min_class);
    return vget_lane_u16(vpmin_u16(min_class, min_class), 0);
}

FVI_INLINE void find_interleaved(const fvi_scores *scores, uint16_t *classes, size_t count,
                                 fv_type type)
{
    size_t element_bytes = fvi_get_element_bytes(type);
    size_t last = (size_t)scores->class_count - LANES;
    const uint16x8_t lanes = vmovl_u8(vcreate_u8(0x0706050403020100));
    const uint16x8_t last_lanes = vaddq_u16(lanes, vdupq_n_u16((uint16_t)last));
    for (size_t i = 0; i < count; i++) {
        const uint8_t *src = scores->data + (ptrdiff_t)i * scores->item_stride_bytes;
        maxima best = load_keys(src, type, lanes);
        uint16x8_t index = lanes;
        for (size_t c = LANES; c < last; c += LANES) {
            index = vaddq_u16(index, vdupq_n_u16(LANES));
            best = update_maxima(best, load_keys(src + c * element_bytes, type, index), type);
        }
        best = update_maxima(best, load_keys(src + last * element_bytes, type, last_lanes), type);
        classes[i] = reduce_maxima(best, type);
    }
}

/* Fewer classes than lanes. An item's load includes the items after it, and those lanes get the
 * minimum key, which never wins a tie with a lower class. Returns the count of items that it could
 * load. */
FVI_INLINE size_t find_short_interleaved(const fvi_scores *scores, uint16_t *classes, size_t count,
                                         fv_type type)
{
    size_t stride_bytes = (size_t)scores->item_stride_bytes;
    size_t excess_bytes = (size_t)(LANES - scores->class_count) * fvi_get_element_bytes(type);
    count -= fvi_min_size((excess_bytes + stride_bytes - 1) / stride_bytes, count);
    const uint16x8_t lanes = vmovl_u8(vcreate_u8(0x0706050403020100));
    const int16x8_t is_class =
        (int16x8_t)vcltq_u16(lanes, vdupq_n_u16((uint16_t)scores->class_count));
    const int32x4_t low_limit =
        type == FV_F32 ? veorq_s32(vmovl_s16(vget_low_s16(is_class)), vdupq_n_s32(INT32_MIN))
                       : (int32x4_t)veorq_s16(is_class, vdupq_n_s16(INT16_MIN));
    const int32x4_t high_limit =
        veorq_s32(vmovl_s16(vget_high_s16(is_class)), vdupq_n_s32(INT32_MIN));
    for (size_t i = 0; i < count; i++) {
        maxima keys = load_keys(scores->data + i * stride_bytes, type, lanes);
        keys.low = type == FV_F32 ? vminq_s32(keys.low, low_limit)
                                  : (int32x4_t)vminq_s16((int16x8_t)keys.low, (int16x8_t)low_limit);
        keys.high = vminq_s32(keys.high, high_limit);
        classes[i] = reduce_maxima(keys, type);
    }
    return count;
}

FVI_INLINE void find_typed(const fvi_scores *scores, uint16_t *classes, size_t count, fv_type type)
{
    ptrdiff_t element_bytes = (ptrdiff_t)fvi_get_element_bytes(type);
    if (scores->item_stride_bytes == element_bytes && count >= (size_t)LANES * PLANAR_VECTORS) {
        for (size_t start = 0, chunk_count; start < count; start += chunk_count) {
            chunk_count =
                count - start < CHUNK_ITEMS + LANES * PLANAR_VECTORS ? count - start : CHUNK_ITEMS;
            const uint8_t *data = scores->data + start * (size_t)element_bytes;
            if (type == FV_F32 && scores->threshold > 0 && scores->class_count >= CLASS_GROUP)
                find_sparse(scores, data, classes + start, chunk_count);
            else
                find_planar(scores, data, classes + start, chunk_count, type);
        }
    } else if (scores->class_stride_bytes == element_bytes && scores->class_count >= LANES) {
        find_interleaved(scores, classes, count, type);
    } else {
        size_t start = 0;
        if (scores->class_stride_bytes == element_bytes && scores->item_stride_bytes > 0)
            start = find_short_interleaved(scores, classes, count, type);
        fvi_scores tail = *scores;
        tail.data += (ptrdiff_t)start * scores->item_stride_bytes;
        fvi_argmax_scalar.run(&tail, classes + start, count - start);
    }
}

static void find_classes(const fvi_scores *scores, uint16_t *classes, size_t count)
{
    if (scores->type == FV_F32)
        find_typed(scores, classes, count, FV_F32);
    else if (scores->type == FV_F16)
        find_typed(scores, classes, count, FV_F16);
    else if (scores->type == FV_U8)
        find_typed(scores, classes, count, FV_U8);
    else
        find_typed(scores, classes, count, FV_S8);
}

FVI_DEFINE_VARIANT(fvi_argmax, neon, .run = find_classes);
