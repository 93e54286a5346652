/* Bilinear reduction of U16 and F32, from the four neighbours of each output pixel alone. `upper`
 * and `lower` are the two source rows. `count` is in pixels, and may be any number. */
#pragma once

#include "reference/kernel.h"

/* The taps of four pixels. A right tap of weight 0 is not used, so a NaN there does not
 * propagate. */
typedef struct {
    uint32_t offsets[4]; /* of the left neighbours, in bytes */
    float right_weights[4];
} fvi_pair_taps;

typedef struct {
    const fvi_pair_taps *taps;
    fv_type type;
    size_t channels;
    float lower_weight; /* positive, even if both inputs are one row: 0 times an infinity is NaN */
    /* The count of output pixels whose left tap is followed by one source pixel, or by two with 3
     * channels. */
    size_t interior_count;
} fvi_pair_params;

FVI_DEFINE_KERNEL_TYPE(fvi_resize_blend_variant, void, void *dst, const void *upper,
                       const void *lower, const fvi_pair_params *params, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_resize_blend_variant, fvi_resize_blend, neon, scalar);

/* The scalar variant, from pixel `first`. */
void fvi_resize_blend_from(void *dst, const void *upper, const void *lower,
                           const fvi_pair_params *params, size_t count, size_t first);
