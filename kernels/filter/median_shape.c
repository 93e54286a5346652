/* The median of U8 under a list of taps. There are at most 255, so a count of them fits a byte. */
#include "kernels/filter/sorting_network.h"
#include "reference/filter/median.h"

enum { SHAPE_ROWS = 8, MAX_NETWORK_SIZE = 25 };

/* ---- Shapes of up to 25 pixels, padded to a network's size with rows of 0 and 255 ---- */

FVI_INLINE uint8x16_t select_median_3(uint8x16_t a, uint8x16_t b, uint8x16_t c)
{
    return vmaxq_u8(vminq_u8(a, b), vminq_u8(vmaxq_u8(a, b), c));
}

/* Neither the minimum nor the maximum of four can be the median. */
FVI_INLINE uint8x16_t select_median_5(const uint8x16_t *values)
{
    return select_median_3(vmaxq_u8(vminq_u8(values[0], values[1]), vminq_u8(values[2], values[3])),
                           vminq_u8(vmaxq_u8(values[0], values[1]), vmaxq_u8(values[2], values[3])),
                           values[4]);
}

/* As the 3×3 median. */
FVI_INLINE uint8x16_t select_median_9(uint8x16_t *values)
{
    static const uint8_t comparators[][2] = {{0, 1}, {3, 4}, {6, 7}, {1, 2}, {4, 5},
                                             {7, 8}, {0, 1}, {3, 4}, {6, 7}};
    fvi_run_comparators(values, comparators, sizeof comparators / 2, FV_U8);
    return select_median_3(vmaxq_u8(vmaxq_u8(values[0], values[3]), values[6]),
                           vminq_u8(vminq_u8(values[2], values[5]), values[8]),
                           select_median_3(values[1], values[4], values[7]));
}

/* `values` holds the first line on entry. Loads each further line while it sorts one. */
FVI_INLINE uint8x16_t select_median_25(uint8x16_t *values, const uint8_t *const *src, size_t i)
{
    uint8x16_t merged[2][10], candidates[6];
    FVI_EACH (line, 5) {
        FVI_EACH (k, 9) {
            fvi_run_comparators(values + 5 * line, fvi_sort_5_comparators + k, 1, FV_U8);
            if (line < 4 && k < 5)
                values[5 * line + 5 + k] = vld1q_u8(src[5 * line + 5 + k] + i);
        }
    }
    FVI_EACH (half, 2)
        fvi_merge_5_and_5(merged[half], values + 10 * half, values + 10 * half + 5, FV_U8);
    fvi_select_middle_6_of_20(candidates, merged[0], merged[1], FV_U8);
    FVI_EACH (k, 5)
        candidates[5] = vminq_u8(candidates[5], vmaxq_u8(candidates[k], values[24 - k]));
    return candidates[5];
}

/* Interleaves `vector_count` networks, where one is too narrow to hide its own latency. */
FVI_INLINE void run_median_network(const fvi_kernel_args *args, size_t size, size_t vector_count)
{
    const fvi_kernel_args local_args = *args;
    const fvi_shape_taps *shape = local_args.table;
    size_t count = local_args.count * shape->channels, tap_count = shape->count;
    size_t preloaded_count = size < MAX_NETWORK_SIZE ? size : 5;
    const uint8_t *src[MAX_NETWORK_SIZE];
    uint8_t *zeros = local_args.state, *maxima = zeros + count;
    if (tap_count < size) {
        memset(zeros, 0, count);
        memset(maxima, UINT8_MAX, count);
    }
    for (size_t k = tap_count; k < size; k++)
        src[k] = k < tap_count + size / 2 - tap_count / 2 ? zeros : maxima;
    for (int y = 0; y < SHAPE_ROWS; y++) {
        for (size_t k = 0; k < tap_count; k++)
            src[k] = (const uint8_t *)fvi_get_input_row(&local_args, 0, y + shape->taps[k].dy) +
                     shape->taps[k].dx_bytes;
        uint8_t *dst = fvi_get_output_row(&local_args, 0, y);
        for (size_t i = 0; i < count; i += 16 * vector_count) {
            uint8x16_t values[MAX_NETWORK_SIZE], medians[2];
            FVI_EACH (v, vector_count) {
                FVI_EACH (k, preloaded_count)
                    values[k] = vld1q_u8(src[k] + i + 16 * v);
                medians[v] = size == 5   ? select_median_5(values)
                             : size == 9 ? select_median_9(values)
                                         : select_median_25(values, src, i);
            }
            fvi_store_vectors(dst + i, medians, vector_count);
        }
    }
}

FVI_IN_ORDER
__attribute__((noinline)) static void run_largest_network(const fvi_kernel_args *args)
{
    run_median_network(args, MAX_NETWORK_SIZE, 1);
}

/* ---- Any shape: the median is found bit by bit, by counting the pixels below a candidate ---- */

static void search_median_bits(fvi_kernel_args args)
{
    const fvi_shape_taps *shape = args.table;
    const fvi_tap *end = shape->taps + shape->count;
    uint8x16_t rank = vdupq_n_u8((uint8_t)(shape->count / 2));
    for (size_t i = 0, count = args.count * shape->channels; i < count; i += 64) {
        uint8x16_t medians[4] = {0};
        for (int bit = 128; bit; bit >>= 1) {
            uint8x16_t candidates[4], less_counts[4] = {0};
            FVI_UNROLL
            for (size_t v = 0; v < 4; v++)
                candidates[v] = vorrq_u8(medians[v], vdupq_n_u8((uint8_t)bit));
            for (const fvi_tap *tap = shape->taps; tap < end; tap++) {
                const uint8_t *src = fvi_get_tap_row(&args, *tap) + i;
                FVI_UNROLL
                for (size_t v = 0; v < 4; v++)
                    less_counts[v] =
                        vsubq_u8(less_counts[v], vcltq_u8(vld1q_u8(src + 16 * v), candidates[v]));
            }
            FVI_UNROLL
            for (size_t v = 0; v < 4; v++)
                medians[v] = vbslq_u8(vcleq_u8(less_counts[v], rank), candidates[v], medians[v]);
        }
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++)
            vst1q_u8((uint8_t *)fvi_get_output(&args, 0) + i + 16 * v, medians[v]);
    }
}

FVI_NEON_KERNEL(fvi_median_shape_u8, .vector_width = 64, .row_count = SHAPE_ROWS)
{
    size_t tap_count = ((const fvi_shape_taps *)args->table)->count;
    if (tap_count <= 5)
        run_median_network(args, 5, 2);
    else if (tap_count <= 9)
        run_median_network(args, 9, 2);
    else if (tap_count <= MAX_NETWORK_SIZE)
        run_largest_network(args);
    for (int y = 0; tap_count > MAX_NETWORK_SIZE && y < SHAPE_ROWS; y++)
        search_median_bits((fvi_kernel_args){args->in + y, args->out + y, .table = args->table,
                                             .count = args->count});
}
