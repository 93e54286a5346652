/* For each of `count` items, the class with the maximum score; ties go to the lowest index. Takes
 * any count. */
#pragma once

#include "reference/kernel.h"

enum { FVI_NO_CLASS = UINT16_MAX };

typedef struct {
    const uint8_t *data;
    fv_type type;    /* F32, F16, U8 or S8 */
    int class_count; /* at most 65536 */
    ptrdiff_t class_stride_bytes, item_stride_bytes;
    /* If positive, an F32 item with no score above this may get FVI_NO_CLASS, which must then be
     * no class's index. */
    float threshold;
} fvi_scores;

FVI_DEFINE_KERNEL_TYPE(fvi_argmax_variant, void, const fvi_scores *scores, uint16_t *classes,
                       size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_argmax_variant, fvi_argmax, neon, scalar);
