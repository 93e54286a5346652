/* Binomial blurs of size 7 and 9 and Sobel gradients of size 5 and 7, eight elements at a time.
 *
 * The horizontal sum is direct, and is at most 255·256. The vertical taps are 2·radius stages as
 * in binomial.c, the first of which subtracts for GRADIENT_Y. Each stage doubles the range, so
 * only the first `narrow_stage_count` use 16-bit lanes, and the others 32-bit lanes. */
#include "reference/filter/cascade.h"
#include "kernels/neon.h"

enum { ROWS = 8, MAX_RADIUS = 4 };

typedef enum { BLUR, GRADIENT_X, GRADIENT_Y } filter_kind;

typedef struct {
    filter_kind kind;
    int radius;
    int narrow_stage_count;         /* the first vertical additions, whose sums fit 16 bits */
    uint8_t taps_h[MAX_RADIUS + 1]; /* absolute taps, from the centre outwards */
} cascade_filter;

/* The second vector is used once sums are 32 bits wide. */
typedef uint16x8x2_t row_sums;

FVI_INLINE row_sums filter_horizontal(const uint8_t *src, const ptrdiff_t *offsets,
                                      cascade_filter filter)
{
    uint8x8_t left = vld1_u8(src + offsets[-filter.radius]),
              right = vld1_u8(src + offsets[filter.radius]);
    uint16x8_t sum = filter.kind == GRADIENT_X ? vsubl_u8(right, left) : vaddl_u8(right, left);
    FVI_UNROLL
    for (int k = 1 - filter.radius; k < filter.radius; k++) {
        uint8_t tap = filter.taps_h[k < 0 ? -k : k];
        if (k < 0 && filter.kind == GRADIENT_X)
            sum = vmlsl_u8(sum, vld1_u8(src + offsets[k]), vdup_n_u8(tap));
        else if (tap)
            sum = vmlal_u8(sum, vld1_u8(src + offsets[k]), vdup_n_u8(tap));
    }
    return (row_sums){{sum, sum}};
}

FVI_INLINE row_sums add_vertical(row_sums above, row_sums sum, int stage, cascade_filter filter)
{
    uint16x8_t a = above.val[0], b = sum.val[0];
    if (stage < filter.narrow_stage_count) {
        b = stage == 0 && filter.kind == GRADIENT_Y ? vsubq_u16(b, a) : vaddq_u16(b, a);
        return (row_sums){{b, b}};
    }
    if (stage > filter.narrow_stage_count)
        return (row_sums){
            {(uint16x8_t)vaddq_u32((uint32x4_t)a, (uint32x4_t)b),
             (uint16x8_t)vaddq_u32((uint32x4_t)above.val[1], (uint32x4_t)sum.val[1])}};
    if (filter.kind == BLUR)
        return (row_sums){{(uint16x8_t)vaddl_u16(vget_low_u16(a), vget_low_u16(b)),
                           (uint16x8_t)vaddl_high_u16(a, b)}};
    int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return (row_sums){{(uint16x8_t)vaddl_s16(vget_low_s16(x), vget_low_s16(y)),
                       (uint16x8_t)vaddl_high_s16(x, y)}};
}

FVI_INLINE void store_row(uint8_t *dst, ptrdiff_t i, row_sums sum, cascade_filter filter)
{
    if (filter.kind == BLUR) {
        /* The low 8 bits are below the rounding bit, so truncating them changes no result. */
        uint32x4_t low = (uint32x4_t)sum.val[0], high = (uint32x4_t)sum.val[1];
        uint16x8_t shifted = vshrn_high_n_u32(vshrn_n_u32(low, 8), high, 8);
        vst1_u8(dst + i,
                filter.radius == 3 ? vqrshrn_n_u16(shifted, 4) : vqrshrn_n_u16(shifted, 8));
    } else if (filter.narrow_stage_count == 2 * filter.radius) {
        vst1q_u16((uint16_t *)(void *)dst + i, sum.val[0]);
    } else {
        fvi_store_halves(dst + 4 * i, sum);
    }
}

/* Reads the rows from `first_dy`, and writes the outputs that they complete. Each is stored two
 * rows late, so that the loads of those rows overlap its arithmetic. */
FVI_INLINE void filter_rows(const fvi_kernel_args *args, int first_dy, cascade_filter filter)
{
    ptrdiff_t channels = (ptrdiff_t)*(const size_t *)args->params;
    ptrdiff_t count = (ptrdiff_t)args->count * channels, stage_count = 2 * (ptrdiff_t)filter.radius;
    uint16_t *state = (uint16_t *)args->state + 2 * stage_count * args->x * channels;
    const uint8_t *src[ROWS];
    uint8_t *dst[ROWS];
    FVI_UNROLL
    for (int y = 0; y < ROWS; y++) {
        src[y] = fvi_get_input_row(args, 0, fvi_max(first_dy + y, -filter.radius));
        dst[y] = fvi_get_output_row(args, 0, y);
    }
    for (ptrdiff_t i = 0; i < count; i += 8, state += 16 * stage_count) {
        ptrdiff_t offsets[2 * MAX_RADIUS + 1];
        row_sums above[2 * MAX_RADIUS], results[ROWS];
        FVI_UNROLL
        for (int k = 0; k <= stage_count; k++)
            offsets[k] = i + (k - filter.radius) * channels;
        FVI_UNROLL
        for (ptrdiff_t stage = 0; stage < stage_count; stage++)
            above[stage] = fvi_load_pair(state + 16 * stage);
        FVI_UNROLL
        for (int y = 0; y < ROWS; y++) {
            row_sums sum = filter_horizontal(src[y], offsets + filter.radius, filter);
            if (y >= 2)
                store_row(dst[y - 2], i, results[y - 2], filter);
            FVI_UNROLL
            for (int stage = 0; stage < stage_count; stage++) {
                row_sums previous = above[stage];
                above[stage] = sum;
                sum = add_vertical(previous, sum, stage, filter);
            }
            results[y] = sum;
        }
        FVI_UNROLL
        for (ptrdiff_t stage = 0; stage < stage_count; stage++) {
            vst1q_u16(state + 16 * stage, above[stage].val[0]);
            if (stage > filter.narrow_stage_count)
                vst1q_u16(state + 16 * stage + 8, above[stage].val[1]);
        }
        store_row(dst[ROWS - 2], i, results[ROWS - 2], filter);
        store_row(dst[ROWS - 1], i, results[ROWS - 1], filter);
    }
}

/* A restart first fills the state from the rows above. The outputs of that iteration are
 * invalid, and the next overwrites them. */
FVI_INLINE void run_cascade(const fvi_kernel_args *args, cascade_filter filter)
{
    for (int first = args->restart ? filter.radius - ROWS : filter.radius; first <= filter.radius;
         first += ROWS)
        filter_rows(args, first, filter);
}

FVI_NEON_KERNEL(fvi_binomial_7_u8, .vector_width = 8, .row_count = ROWS)
{
    run_cascade(args, (cascade_filter){BLUR, 3, 2, {20, 15, 6, 1}});
}

FVI_NEON_KERNEL(fvi_binomial_9_u8, .vector_width = 8, .row_count = ROWS)
{
    run_cascade(args, (cascade_filter){BLUR, 4, 0, {70, 56, 28, 8, 1}});
}

FVI_NEON_KERNEL(fvi_sobel_5_x, .vector_width = 8, .row_count = ROWS)
{
    run_cascade(args, (cascade_filter){GRADIENT_X, 2, 4, {0, 2, 1}});
}

FVI_NEON_KERNEL(fvi_sobel_5_y, .vector_width = 8, .row_count = ROWS)
{
    run_cascade(args, (cascade_filter){GRADIENT_Y, 2, 4, {6, 4, 1}});
}

FVI_NEON_KERNEL(fvi_sobel_7_x, .vector_width = 8, .row_count = ROWS)
{
    run_cascade(args, (cascade_filter){GRADIENT_X, 3, 3, {0, 5, 4, 1}});
}

FVI_NEON_KERNEL(fvi_sobel_7_y, .vector_width = 8, .row_count = ROWS)
{
    run_cascade(args, (cascade_filter){GRADIENT_Y, 3, 2, {20, 15, 6, 1}});
}
