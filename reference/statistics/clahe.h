/* A cell is the rectangle between the centres of four tiles. Its table has a quad for each value:
 * the entries of the upper left, upper right, lower left and lower right tiles. */
#pragma once

#include "reference/kernel.h"

/* quads[4·v + t] = tables[t][v], for the 256 values v. */
FVI_DEFINE_KERNEL_TYPE(fvi_clahe_interleave_variant, void, const uint8_t *const tables[4],
                       uint8_t *quads);
FVI_DECLARE_TYPED_KERNEL(fvi_clahe_interleave_variant, fvi_clahe_interleave, neon, scalar);

/* quads[i] = table[src[i]], for any `count`. */
FVI_DEFINE_KERNEL_TYPE(fvi_clahe_gather_variant, void, const uint8_t *src, const uint32_t *table,
                       uint32_t *quads, size_t count);
FVI_DECLARE_TYPED_KERNEL(fvi_clahe_gather_variant, fvi_clahe_gather, neon, scalar);

/* A point kernel that blends quads. Input 1 has the right tiles' weights in 256ths, and the
 * parameter is the lower tiles' weight in 32768ths, an int16_t.
 *     upper_q8 = 256·quad[0] + (quad[1] − quad[0])·weight, and lower_q8 from quad[2] and quad[3]
 *     dst = (upper_q8 + (lower_q8 − upper_q8)·lower_q15 / 2¹⁵) / 256, rounded
 * Both are at most 255·256, so their halves and half their difference fit signed 16-bit lanes. */
FVI_DECLARE_KERNEL(fvi_clahe_blend, neon, scalar);

/* fvi_clahe_gather and fvi_clahe_blend together, each of `blend->count` pixels, so that the integer
 * and the vector units both work. The blended quads start at least a vector before `quads`,
 * and the count is not 0. */
FVI_DEFINE_KERNEL_TYPE(fvi_clahe_overlap_variant, void, const uint8_t *src, const uint32_t *table,
                       uint32_t *quads, const fvi_kernel_args *blend);
FVI_DECLARE_TYPED_KERNEL(fvi_clahe_overlap_variant, fvi_clahe_overlap, neon);
