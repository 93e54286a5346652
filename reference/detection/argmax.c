#include "reference/detection/argmax.h"

/* An integer in the order of the element. A negative float has its magnitude inverted. */
static int32_t load_key(const uint8_t *element, fv_type type)
{
    if (type == FV_U8 || type == FV_S8)
        return *element ^ (type == FV_S8 ? 0x80 : 0);
    int32_t bits = type == FV_F16 ? *(const int16_t *)element
                                  : (int32_t)fvi_bitcast_to_u32(*(const float *)element);
    return bits < 0 ? bits ^ (type == FV_F16 ? INT16_MAX : INT32_MAX) : bits;
}

static void find_classes(const fvi_scores *scores, uint16_t *classes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint8_t *item = scores->data + (ptrdiff_t)i * scores->item_stride_bytes;
        int32_t best = INT32_MIN;
        classes[i] = 0;
        for (int c = 0; c < scores->class_count; c++) {
            int32_t key = load_key(item + c * scores->class_stride_bytes, scores->type);
            if (key > best) {
                best = key;
                classes[i] = (uint16_t)c;
            }
        }
    }
}

FVI_DEFINE_VARIANT(fvi_argmax, scalar, .run = find_classes);
