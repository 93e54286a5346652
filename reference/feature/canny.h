/* Canny's kernels. Gradients are S16 within ±12240. A strength is |gx| + |gy| in a uint16_t (l1),
 * or gx² + gy² in a uint32_t (l2). Rows of bits have pixel x in bit x % 8 of byte x / 8. */
#pragma once

#include "reference/feature/sparse.h"

enum { FVI_CANNY_BLOCK = 8, FVI_TAN_22_5_Q15 = 13573 };

/* Within the range of a strength's type. */
typedef struct {
    uint32_t low, high;
} fvi_canny_limits;

/* Writes `count` strengths (sparse.h), and a flag for each block, which is set at least where a
 * strength is above `low`. */
FVI_DEFINE_KERNEL_TYPE(fvi_canny_measure_variant, void, const int16_t *gx, const int16_t *gy,
                       void *strengths, uint8_t *flags, size_t count, uint32_t low);
FVI_DECLARE_TYPED_KERNEL(fvi_canny_measure_variant, fvi_canny_measure_l1, neon, scalar);
FVI_DECLARE_TYPED_KERNEL(fvi_canny_measure_variant, fvi_canny_measure_l2, neon, scalar);

typedef struct {
    const int16_t *gx, *gy;
    const void *strengths[3];     /* rows y − 1 to y + 1, with a zero beyond each end */
    uint8_t *candidates, *strong; /* rows of bits, initially zero */
} fvi_canny_rows;

/* Non-maximum suppression in the flagged `blocks`. Sets the `candidates` bit of each maximum above
 * `low`, and the `strong` bit of each above `high`. */
FVI_DEFINE_KERNEL_TYPE(fvi_canny_thin_variant, void, const fvi_canny_rows *rows,
                       const fvi_sparse *blocks, size_t count, const fvi_canny_limits *limits);
FVI_DECLARE_TYPED_KERNEL(fvi_canny_thin_variant, fvi_canny_thin_l1, neon, scalar);
FVI_DECLARE_TYPED_KERNEL(fvi_canny_thin_variant, fvi_canny_thin_l2, neon, scalar);

/* From bits to bytes of 0 and 255, over any count. May read a word beyond the bits. */
FVI_DEFINE_KERNEL_TYPE(fvi_canny_expand_variant, void, const uint8_t *src, uint8_t *dst,
                       size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_canny_expand_variant, fvi_canny_expand, neon, scalar);
