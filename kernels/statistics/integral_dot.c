/* The U32 integral image by dot products: dst[x] = above[x] + Σ src[i] for i ≤ x. The entry
 * point rejects images whose sums could exceed U32. */
#include "kernels/neon.h"
#include "reference/statistics/integral.h"

enum { ROWS = FVI_INTEGRAL_ROWS };

/* sums + matrix·(bytes 4·`v` to 4·`v` + 3). */
FVI_INLINE uint32x4_t add_matrix_product(uint32x4_t sums, uint8x16_t matrix, uint8x16_t bytes,
                                         size_t v)
{
    switch (v) {
    case 0: return vdotq_laneq_u32(sums, matrix, bytes, 0);
    case 1: return vdotq_laneq_u32(sums, matrix, bytes, 1);
    case 2: return vdotq_laneq_u32(sums, matrix, bytes, 2);
    default: return vdotq_laneq_u32(sums, matrix, bytes, 3);
    }
}

/* prefixes[y] has the prefix sums of four pixels: `lower` adds the bytes up to each lane, and
 * `upper` then adds the others, which makes every lane the total. Step i is vector i / ROWS of row
 * i % ROWS; its sums are added two steps later, and stored a step after that. */
FVI_IN_ORDER_INDEXED
static void integrate_rows_dot(const uint8_t *const *src_rows, const uint32_t *above,
                               uint32_t *const *dst_rows, size_t count)
{
    enum { STEPS = 4 * ROWS };
    const uint8x16_t lower = {1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0, 1, 1, 1, 1},
                     upper = {0, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0};
    const uint8_t *src[ROWS];
    uint32_t *dst[ROWS];
    uint32x4_t prefixes[ROWS];
    FVI_EACH (y, ROWS) {
        src[y] = src_rows[y];
        dst[y] = dst_rows[y];
        prefixes[y] = vdupq_n_u32(0);
    }
    for (size_t x = 0; x < count; x += 16) {
        uint8x16_t bytes[ROWS];
        uint32x4_t above_sums[4], results[STEPS];
        FVI_EACH (y, ROWS)
            bytes[y] = vld1q_u8(src[y] + x);
        FVI_EACH (v, 4)
            above_sums[v] = vld1q_u32(above + (x + 4 * v));
        FVI_EACH (step, STEPS + 3) {
            size_t y = step % ROWS, added = step - 2, added_y = added % ROWS, stored = step - 3;
            if (step < STEPS)
                prefixes[y] = add_matrix_product(prefixes[y], lower, bytes[y], step / ROWS);
            if (stored < STEPS)
                vst1q_u32(dst[stored % ROWS] + (x + stored / ROWS * 4), results[stored]);
            if (added < STEPS) {
                results[added] = vaddq_u32(added_y ? results[added - 1] : above_sums[added / ROWS],
                                           prefixes[added_y]);
                prefixes[added_y] =
                    add_matrix_product(prefixes[added_y], upper, bytes[added_y], added / ROWS);
            }
        }
    }
}

FVI_DEFINE_VARIANT(fvi_integrate_rows, dot, .run = integrate_rows_dot, .vector_width = 16);
