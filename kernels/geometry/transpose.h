/* Transposes squares of elements in registers. For a side of 4, two rounds exchange these:
 *
 *     a₀ a₁ a₂ a₃        a₀ b₀ a₂ b₂        a₀ b₀ c₀ d₀
 *     b₀ b₁ b₂ b₃   →    a₁ b₁ a₃ b₃   →    a₁ b₁ c₁ d₁
 *     c₀ c₁ c₂ c₃        c₀ d₀ c₂ d₂        a₂ b₂ c₂ d₂
 *     d₀ d₁ d₂ d₃        c₁ d₁ c₃ d₃        a₃ b₃ c₃ d₃ */
#pragma once

#include "kernels/neon.h"

/* One round of a transposition: exchanges elements of `element_bytes` between vectors `distance`
 * apart. */
FVI_INLINE void fvi_exchange_elements(uint8x16_t *vectors, size_t count, size_t distance,
                                      size_t element_bytes)
{
    FVI_EACH (i, count) {
        if (i & distance)
            continue;
        uint8x16_t a = vectors[i], b = vectors[i + distance];
        if (element_bytes == 1) {
            uint8x16x2_t pair = vtrnq_u8(a, b);
            a = pair.val[0];
            b = pair.val[1];
        } else if (element_bytes == 2) {
            uint16x8x2_t pair = vtrnq_u16((uint16x8_t)a, (uint16x8_t)b);
            a = (uint8x16_t)pair.val[0];
            b = (uint8x16_t)pair.val[1];
        } else if (element_bytes == 4) {
            uint32x4x2_t pair = vtrnq_u32((uint32x4_t)a, (uint32x4_t)b);
            a = (uint8x16_t)pair.val[0];
            b = (uint8x16_t)pair.val[1];
        } else {
            a = (uint8x16_t)vzip1q_u64((uint64x2_t)a, (uint64x2_t)b);
            b = (uint8x16_t)vzip2q_u64((uint64x2_t)vectors[i], (uint64x2_t)b);
        }
        vectors[i] = a;
        vectors[i + distance] = b;
    }
}

/* Transposes each square of `side` × `side` elements: 2, 4 or 8. */
FVI_INLINE void fvi_transpose_squares(uint8x16_t *vectors, size_t side, size_t element_bytes)
{
    fvi_exchange_elements(vectors, side, 1, element_bytes);
    if (side >= 4)
        fvi_exchange_elements(vectors, side, 2, 2 * element_bytes);
    if (side == 8)
        fvi_exchange_elements(vectors, side, 4, 4 * element_bytes);
}
