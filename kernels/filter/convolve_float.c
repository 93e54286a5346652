/* Convolution in F32: dst = Σ weight·(the signed sum of a group's pixels) + offset, in the order
 * of the tap list. The sums of BLOCK elements stay in registers for all taps. */
#include "reference/filter/convolve_float.h"
#include "kernels/common/floats.h"

/* GCC would compute each inner loop's final pointer a second time, from its trip count. */
#ifdef __clang__
#define COUNTED_LOOPS
#else
#define COUNTED_LOOPS __attribute__((optimize("no-tree-scev-cprop", "no-ivopts")))
#endif

#ifdef __aarch64__
enum { STORE_COUNT = 2 };
#else
enum { STORE_COUNT = 1 };
#endif
enum { VECTORS = 4 * STORE_COUNT, BLOCK = 4 * VECTORS };

FVI_INLINE void load_block(float32x4_t *block, const float *src)
{
    FVI_EACH (v, VECTORS)
        block[v] = vld1q_f32(src + 4 * v);
}

FVI_INLINE void add_block(float32x4_t *sums, const float32x4_t *block)
{
    FVI_EACH (v, VECTORS)
        sums[v] = vaddq_f32(sums[v], block[v]);
}

FVI_INLINE void scale_block(float32x4_t *block, float weight)
{
    FVI_EACH (v, VECTORS)
        block[v] = vmulq_n_f32(block[v], weight);
}

FVI_INLINE void subtract_block(float32x4_t *sums, const float32x4_t *block)
{
    FVI_EACH (v, VECTORS)
        sums[v] = vsubq_f32(sums[v], block[v]);
}

FVI_INLINE void fill_block(float32x4_t *block, float value)
{
    FVI_EACH (v, VECTORS)
        block[v] = vdupq_n_f32(value);
}

/* The position in the tap list. Each tap's address and each group's counts are loaded one step
 * ahead of their use. */
typedef struct {
    const fvi_float_tap *tap;
    const float *const *source, *src;
    size_t group_size, added_count;
} group_cursor;

/* Loads the block under the next tap. */
FVI_INLINE void load_tap(float32x4_t *block, group_cursor *cursor, size_t i)
{
    const float *row = *++cursor->source;
    load_block(block, cursor->src);
    cursor->src = row + i;
}

/* The group's product for the block at element `i`. */
FVI_INLINE void compute_group(float32x4_t *group, group_cursor *cursor, size_t i)
{
    float32x4_t next[VECTORS];
    float weight = cursor->tap->weight;
    size_t added_count = cursor->added_count, subtracted_count = cursor->group_size - added_count;
    cursor->tap += cursor->group_size;
    load_tap(group, cursor, i);
    cursor->group_size = cursor->tap->group_size;
    cursor->added_count = cursor->tap->added_count;
    while (--added_count) {
        load_tap(next, cursor, i);
        add_block(group, next);
    }
    for (; subtracted_count; subtracted_count--) {
        load_tap(next, cursor, i);
        subtract_block(group, next);
    }
    scale_block(group, weight);
}

/* `count` is at least BLOCK. The last block overlaps the one before. */
COUNTED_LOOPS
static void sum_taps_neon(const float *const *sources, const fvi_float_tap *taps, float offset,
                          void *dst, fv_type type, size_t count)
{
    size_t element_bytes = fvi_get_element_bytes(type);
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t i = fvi_min_size(first, count - BLOCK);
        group_cursor cursor = {taps, sources, *sources + i, taps->group_size, taps->added_count};
        float32x4_t sums[VECTORS], group[VECTORS];
        if (taps->group_size)
            compute_group(sums, &cursor, i);
        else
            fill_block(sums, 0);
        while (cursor.group_size) {
            compute_group(group, &cursor, i);
            add_block(sums, group);
        }
        if (offset != 0) {
            fill_block(group, offset);
            add_block(sums, group);
        }
        FVI_EACH (k, STORE_COUNT)
            fvi_store_pixel_floats(
                (uint8_t *)dst + (i + 16 * k) * element_bytes,
                (float32x4x4_t){{sums[4 * k], sums[4 * k + 1], sums[4 * k + 2], sums[4 * k + 3]}},
                type);
    }
}

FVI_NEON_KERNEL(fvi_convolve_float, .vector_width = BLOCK)
{
    fvi_run_float_convolution(args, sum_taps_neon);
}
