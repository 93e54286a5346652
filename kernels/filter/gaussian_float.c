/* Gaussians in F32, for U16 and F32 images. Each pass computes src[0] + Σ (d[k] − d[1 −
 * k])·tails[k], where d[k] = src[k] − src[k − 1]. Outputs share each d, so a pair of taps costs
 * three operations. An overflow or an infinite pixel gives a non-finite output, which
 * fvi_recompute_non_finite() replaces. */
#include "kernels/neon.h"
#include "reference/filter/gaussian.h"

#include <math.h>

/* Horizontally, a block of one row; vertically, a column of ROWS rows. */
enum { VECTORS = FVI_HAS_32_VECTORS ? 8 : 4, BLOCK = 4 * VECTORS };
enum { ROWS = FVI_GAUSSIAN_FLOAT_ROWS, COLUMN_VECTORS = FVI_HAS_32_VECTORS ? 2 : 1 };

/* In add_differences(), a vector's addition is issued LAG vectors after its product. */
enum { LAG = 2, LEAD = VECTORS - LAG };

FVI_INLINE void load_block(float32x4_t *block, const float *src)
{
    const uint8_t *bytes = (const uint8_t *)src;
    FVI_EACH (v, VECTORS)
        block[v] = (float32x4_t)fvi_load_next(&bytes);
}

FVI_INLINE void store_block(void *dst, const float32x4_t *block, fv_type type)
{
    FVI_EACH (v, VECTORS / 2)
        fvi_store_floats(dst, 8 * v, type, (float32x4x2_t){{block[2 * v], block[2 * v + 1]}});
}

/* A checksum is a sum of outputs, which is not finite if any of them is not. */
FVI_INLINE bool is_checksum_finite(float32x4_t checksum)
{
    return isfinite((checksum[0] + checksum[1]) + (checksum[2] + checksum[3]));
}

/* Adds (d[k] − d[1 − k])·tails[k] for each k. `after` points to d[1], and consecutive differences
 * are `stride` floats apart. Each iteration weights the previous one's terms while it loads the
 * next.
 */
FVI_INLINE void add_differences(float32x4_t *sums, const float *after, size_t stride,
                                const float *tail, const float *last_tail)
{
    const float *before = after - stride;
    float32x4_t terms[VECTORS], later[VECTORS], earlier[VECTORS];
    float weight = *tail;
    load_block(later, after);
    load_block(earlier, before);
    FVI_EACH (v, VECTORS)
        terms[v] = vsubq_f32(later[v], earlier[v]);
    _Pragma("GCC unroll 1") /* or GCC 12 gives it the count of a loop inside */
        while (tail < last_tail)
    {
        after += stride;
        before -= stride;
        FVI_EACH (v, VECTORS) {
            later[v] = vld1q_f32(after + 4 * v);
            terms[v] = vmulq_n_f32(terms[v], weight);
            if (v >= LAG)
                sums[v - LAG] = vaddq_f32(sums[v - LAG], terms[v - LAG]);
            earlier[v] = vld1q_f32(before + 4 * v);
            if (v >= LAG)
                terms[v - LAG] = vsubq_f32(later[v - LAG], earlier[v - LAG]);
        }
        FVI_EACH (v, LAG)
            sums[LEAD + v] = vaddq_f32(sums[LEAD + v], terms[LEAD + v]);
        FVI_EACH (v, LAG)
            terms[LEAD + v] = vsubq_f32(later[LEAD + v], earlier[LEAD + v]);
        weight = *++tail;
    }
    FVI_EACH (v, VECTORS)
        terms[v] = vmulq_n_f32(terms[v], weight);
    FVI_EACH (v, VECTORS)
        sums[v] = vaddq_f32(sums[v], terms[v]);
}

/* The last block overlaps the one before. The margins' differences are computed a vector at a time,
 * backwards. */
FVI_INLINE bool blur_horizontal(const fvi_kernel_args *args, fv_type type)
{
    const fvi_gaussian_params *params = args->params;
    size_t channels = params->channels, count = args->count * channels,
           radius = (size_t)params->radius;
    size_t margin = radius * channels, difference_count = count + 2 * margin - channels;
    const float *src = fvi_get_input(args, 0), *first = src - margin, *second = first + channels;
    uint8_t *dst = fvi_get_output(args, 0);
    float *differences = args->state;
    float32x4_t block[VECTORS], previous[VECTORS], checksum = vdupq_n_f32(0);
    size_t aligned_count = count & -(size_t)BLOCK;
    for (size_t i = 0; i < aligned_count; i += BLOCK) {
        load_block(previous, first + i);
        load_block(block, second + i);
        FVI_EACH (v, VECTORS)
            block[v] = vsubq_f32(block[v], previous[v]);
        store_block(differences + i, block, FV_F32);
    }
    for (size_t end = difference_count; end > aligned_count; end -= 4)
        vst1q_f32(differences + end - 4,
                  vsubq_f32(vld1q_f32(second + end - 4), vld1q_f32(first + end - 4)));
    for (size_t start = 0; start < count; start += BLOCK) {
        size_t i = fvi_min_size(start, count - BLOCK);
        load_block(block, src + i);
        add_differences(block, differences + margin + i, channels, params->weights.tails + 1,
                        params->weights.tails + radius);
        float32x4_t totals[VECTORS / 2];
        FVI_EACH (v, VECTORS / 2)
            totals[v] = vaddq_f32(block[v], block[v + VECTORS / 2]);
        FVI_EACH (v, VECTORS / 4)
            totals[v] = vaddq_f32(totals[v], totals[v + VECTORS / 4]);
        store_block(dst + i * fvi_get_element_bytes(type), block, type);
        checksum = vaddq_f32(checksum, VECTORS == 8 ? vaddq_f32(totals[0], totals[1]) : totals[0]);
    }
    return type != FV_F32 || is_checksum_finite(checksum);
}

/* ---- Vertical: ROWS output rows share each load and each difference ---- */

/* One vector of each output row. d[j] is at index j modulo ROWS of `above` and `below`. */
typedef struct {
    float32x4_t sums[ROWS], above[ROWS], below[ROWS];
    float32x4_t top, bottom; /* the outermost source rows so far */
} column_sums;

/* A U16 element n becomes 2²³ + n, which needs no conversion and has the same differences. */
FVI_INLINE void load_column(float32x4_t *vectors, const void *row, size_t offset, fv_type type)
{
    const uint8_t *src = (const uint8_t *)row + offset;
    if (type == FV_F32) {
        FVI_EACH (v, COLUMN_VECTORS)
            vectors[v] = (float32x4_t)vld1q_u8(src + 16 * v);
        return;
    }
#ifdef __aarch64__
    uint16x8_t elements = (uint16x8_t)vld1q_u8(src), exponent = vdupq_n_u16(0x4B00);
    vectors[0] = (float32x4_t)vzip1q_u16(elements, exponent);
    vectors[1] = (float32x4_t)vzip2q_u16(elements, exponent);
#else
    vectors[0] = (float32x4_t)vaddw_u16(vdupq_n_u32(0x4B000000), (uint16x4_t)vld1_u8(src));
#endif
}

/* Adds tap k, where k modulo ROWS is `phase`. `top` is source row −k, and `bottom` is row ROWS − 1
 * + k. */
FVI_INLINE void add_vertical_tap(column_sums *columns, size_t phase, float tail,
                                 const void *top_row, const void *bottom_row, size_t offset,
                                 fv_type type)
{
    static const size_t row_order[ROWS] = {1, 2, 0, 3}; /* those with a new difference are last */
    float32x4_t top[COLUMN_VECTORS], bottom[COLUMN_VECTORS], terms[ROWS];
    load_column(top, top_row, offset, type);
    load_column(bottom, bottom_row, offset, type);
    FVI_EACH (v, COLUMN_VECTORS) {
        column_sums *column = &columns[v];
        column->above[(1 - phase) % ROWS] = vsubq_f32(column->top, top[v]);
        column->below[(phase - 1) % ROWS] = vsubq_f32(bottom[v], column->bottom);
        column->top = top[v];
        column->bottom = bottom[v];
        FVI_EACH (n, ROWS) {
            size_t y = row_order[n];
            terms[n] =
                vsubq_f32(column->below[(y + phase) % ROWS], column->above[(y + 1 - phase) % ROWS]);
        }
        FVI_EACH (n, ROWS)
            terms[n] = vmulq_n_f32(terms[n], tail);
        FVI_EACH (n, ROWS)
            column->sums[row_order[n]] = vaddq_f32(column->sums[row_order[n]], terms[n]);
    }
}

/* Adds the next ROWS taps, or as many as are left. Returns whether more remain. */
FVI_INLINE bool add_vertical_taps(column_sums *columns, const void *(*rows)[FVI_MAX_PORTS],
                                  ptrdiff_t done_count, const float *tails, ptrdiff_t radius,
                                  size_t offset, fv_type type)
{
    const void *(*top)[FVI_MAX_PORTS] = rows - done_count,
               *(*bottom)[FVI_MAX_PORTS] = rows + ROWS + done_count;
    FVI_UNROLL
    for (ptrdiff_t k = 1; k <= ROWS; k++) {
        const void *top_row = top[-k][0], *bottom_row = bottom[k - 1][0];
        add_vertical_tap(columns, (size_t)k, tails[done_count + k], top_row, bottom_row, offset,
                         type);
        if (done_count + k == radius)
            return false;
    }
    return true;
}

FVI_INLINE void blur_vertical(const fvi_kernel_args *args, fv_type type)
{
    const fvi_gaussian_params *params = args->params;
    const void *(*in)[FVI_MAX_PORTS] = args->in;
    ptrdiff_t radius = params->radius;
    size_t count = args->count * params->channels, step = 4 * (size_t)COLUMN_VECTORS;
    const void *src[ROWS];
    float *dst[ROWS];
    FVI_EACH (y, ROWS) {
        src[y] = in[y][0];
        dst[y] = fvi_get_output_row(args, 0, (int)y);
    }
    for (size_t start = 0; start < count; start += step) {
        size_t i = fvi_min_size(start, count - step), offset = i * fvi_get_element_bytes(type);
        column_sums columns[COLUMN_VECTORS];
        float32x4_t rows[ROWS][COLUMN_VECTORS];
        FVI_EACH (y, ROWS)
            load_column(rows[y], src[y], offset, type);
        FVI_EACH (v, COLUMN_VECTORS) {
            column_sums *column = &columns[v];
            column->top = rows[0][v];
            column->bottom = rows[ROWS - 1][v];
            FVI_EACH (y, ROWS) {
                column->above[y] = column->below[y] = vsubq_f32(rows[y][v], rows[y ? y - 1 : 0][v]);
                column->sums[y] =
                    type == FV_F32 ? rows[y][v] : vsubq_f32(rows[y][v], vdupq_n_f32(0x1p23f));
            }
        }
        /* The first taps are outside the loop, because `above` and `below` start as one set of
         * registers. */
        if (add_vertical_taps(columns, in, 0, params->weights.tails, radius, offset, type)) {
            ptrdiff_t done_count = ROWS;
            while (add_vertical_taps(columns, in, done_count, params->weights.tails, radius, offset,
                                     type))
                done_count += ROWS;
        }
        FVI_EACH (v, ROWS * (size_t)COLUMN_VECTORS)
            vst1q_f32(dst[v % ROWS] + (i + v / ROWS * 4), columns[v / ROWS].sums[v % ROWS]);
    }
}

FVI_INLINE bool is_narrower_than_block(const fvi_kernel_args *args)
{
    return args->count *
               ((const fvi_separable_gaussian_params *)args->params)->horizontal.channels <
           BLOCK;
}

FVI_IN_ORDER
static void blur_u16_vertical(const fvi_kernel_args *args)
{
    blur_vertical(args, FV_U16);
}

FVI_IN_ORDER
static bool blur_u16_horizontal(const fvi_kernel_args *args)
{
    return blur_horizontal(args, FV_U16);
}

FVI_NEON_KERNEL(fvi_gaussian_u16, .row_count = ROWS)
{
    if (is_narrower_than_block(args))
        fvi_run_scalar_rows(&fvi_gaussian_u16_scalar, args, ROWS);
    else
        fvi_run_float_gaussian(args, ROWS, blur_u16_vertical, blur_u16_horizontal);
}

FVI_IN_ORDER
static void blur_f32_vertical(const fvi_kernel_args *args)
{
    blur_vertical(args, FV_F32);
}

FVI_IN_ORDER
static bool blur_f32_horizontal(const fvi_kernel_args *args)
{
    return blur_horizontal(args, FV_F32);
}

FVI_NEON_KERNEL(fvi_gaussian_f32, .row_count = ROWS)
{
    if (is_narrower_than_block(args))
        fvi_run_scalar_rows(&fvi_gaussian_f32_scalar, args, ROWS);
    else
        fvi_run_float_gaussian(args, ROWS, blur_f32_vertical, blur_f32_horizontal);
}

/* ---- Sizes 3 and 5, in one pass ---- */

enum { MAX_SMALL_ROWS = 16 };

/* Processes one column of vectors at a time. Each row is stored late, so that the loads of the next
 * rows overlap its arithmetic. */
FVI_INLINE void blur_small(const fvi_kernel_args *args, int radius, int row_count)
{
    enum { STORE_DELAY = 3 };
    const fvi_kernel_args local_args = *args;
    const fvi_gaussian_params *params = local_args.params;
    const float *tails = params->weights.tails;
    float32x4_t near_weight = vdupq_n_f32(tails[1] - tails[2]), inner_tail = vdupq_n_f32(tails[1]);
    float32x4_t outer_tail = vdupq_n_f32(tails[2]), checksum = vdupq_n_f32(0);
    ptrdiff_t channels = (ptrdiff_t)params->channels;
    for (ptrdiff_t i = 0, count = (ptrdiff_t)local_args.count * channels; i < count; i += 4) {
        float32x4_t lines[MAX_SMALL_ROWS + 4], differences[MAX_SMALL_ROWS + 4],
            results[MAX_SMALL_ROWS];
        FVI_UNROLL
        for (int y = 0; y < row_count + 2 * radius + STORE_DELAY; y++) {
            int output_row = y - 2 * radius, middle = y - radius;
            if (output_row < row_count) {
                const float *src = fvi_get_input_row(&local_args, 0, middle);
                float32x4_t sum = vld1q_f32(src + i), doubled = vaddq_f32(sum, sum);
                FVI_UNROLL
                for (ptrdiff_t k = 1; k <= radius; k++) {
                    float32x4_t pair = vaddq_f32(vld1q_f32(src + (i - k * channels)),
                                                 vld1q_f32(src + (i + k * channels)));
                    sum = vaddq_f32(sum, vmulq_f32(vsubq_f32(pair, doubled),
                                                   k == 1 ? near_weight : outer_tail));
                }
                lines[y] = sum;
                differences[y] = vsubq_f32(sum, lines[fvi_max(y - 1, 0)]);
            }
            if (output_row >= 0 && output_row < row_count) {
                results[output_row] = lines[middle];
                FVI_UNROLL
                for (int k = 1; k <= radius; k++)
                    results[output_row] = vaddq_f32(
                        results[output_row],
                        vmulq_f32(vsubq_f32(differences[middle + k], differences[middle + 1 - k]),
                                  k == 1 ? inner_tail : outer_tail));
            }
            if (output_row >= STORE_DELAY) {
                checksum = vaddq_f32(checksum, results[output_row - STORE_DELAY]);
                vst1q_f32((float *)fvi_get_output_row(&local_args, 0, output_row - STORE_DELAY) + i,
                          results[output_row - STORE_DELAY]);
            }
        }
    }
    if (!is_checksum_finite(checksum))
        fvi_recompute_non_finite(args, row_count, radius, radius);
}

FVI_NEON_KERNEL(fvi_gaussian_3_f32, .vector_width = 4, .row_count = MAX_SMALL_ROWS / 2)
{
    blur_small(args, 1, MAX_SMALL_ROWS / 2);
}

FVI_NEON_KERNEL(fvi_gaussian_5_f32, .vector_width = 4, .row_count = MAX_SMALL_ROWS)
{
    blur_small(args, 2, MAX_SMALL_ROWS);
}
