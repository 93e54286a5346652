/* Sorting networks over vectors. The compiler removes each minimum or maximum whose result is
 * unused. */
#pragma once

#include "kernels/typed.h"

/* Comparator {i, j} puts the minimum in values[i] and the maximum in values[j]. */
FVI_INLINE void fvi_run_comparators(uint8x16_t *values, const uint8_t (*comparators)[2],
                                    size_t count, fv_type type)
{
    FVI_UNROLL
    for (size_t i = 0; i < count; i++) {
        uint8x16_t a = values[comparators[i][0]], b = values[comparators[i][1]];
        values[comparators[i][0]] = fvi_min_lanes(a, b, type);
        values[comparators[i][1]] = fvi_max_lanes(a, b, type);
    }
}

/* A network of nine comparators that sorts five values. */
static const uint8_t fvi_sort_5_comparators[9][2] = {{0, 3}, {1, 4}, {0, 2}, {1, 3}, {0, 1},
                                                     {2, 4}, {1, 2}, {3, 4}, {2, 3}};

/* Batcher's odd-even merge of two sorted lists of five. */
FVI_INLINE void fvi_merge_5_and_5(uint8x16_t *merged, const uint8x16_t *a, const uint8x16_t *b,
                                  fv_type type)
{
    static const uint8_t comparators[][2] = {{0, 5}, {4, 9}, {4, 5}, {2, 7}, {2, 4}, {7, 5}, {1, 6},
                                             {3, 8}, {3, 6}, {1, 2}, {3, 4}, {6, 7}, {8, 5}};
    static const uint8_t ranks[] = {0, 1, 2, 3, 4, 6, 7, 8, 5, 9};
    uint8x16_t values[10];
    FVI_UNROLL
    for (int k = 0; k < 10; k++)
        values[k] = k < 5 ? a[k] : b[k - 5];
    fvi_run_comparators(values, comparators, sizeof comparators / 2, type);
    FVI_UNROLL
    for (int k = 0; k < 10; k++)
        merged[k] = values[ranks[k]];
}

/* Ranks 7 to 12 of two sorted lists of ten. With five more values, only these can have rank 12
 * of 25. */
FVI_INLINE void fvi_select_middle_6_of_20(uint8x16_t *candidates, const uint8x16_t *a,
                                          const uint8x16_t *b, fv_type type)
{
    static const uint8_t comparators[][2] = {
        {0, 10}, {8, 18},  {8, 10}, {4, 14},  {4, 8},  {14, 10}, {2, 12}, {6, 16},  {6, 12},
        {6, 8},  {12, 14}, {1, 11}, {9, 19},  {9, 11}, {5, 15},  {5, 9},  {15, 11}, {3, 13},
        {7, 17}, {7, 13},  {7, 9},  {13, 15}, {7, 8},  {9, 12},  {13, 14}};
    static const uint8_t ranks[] = {7, 8, 9, 12, 13, 14};
    uint8x16_t values[20];
    FVI_UNROLL
    for (int k = 0; k < 20; k++)
        values[k] = k < 10 ? a[k] : b[k - 10];
    fvi_run_comparators(values, comparators, sizeof comparators / 2, type);
    FVI_UNROLL
    for (int k = 0; k < 6; k++)
        candidates[k] = values[ranks[k]];
}

/* Merges a sorted run of `first_count` values with the sorted run of `second_count` that follows
 * it. They are the middle inputs of a network of 2^(`levels` + 1), whose other inputs are ±∞ and
 * need no comparators. */
FVI_INLINE void fvi_merge_runs(uint8x16_t *values, int first_count, int second_count, int levels)
{
    int half_size = 1 << levels;
    FVI_UNROLL
    for (int level = levels; level >= 0; level--) {
        int distance = 1 << level;
        _Pragma("GCC unroll 64") for (int i = 0; i < first_count + second_count - distance; i++)
        {
            if (distance == half_size ? i >= first_count
                                      : !((i + half_size - first_count) & distance))
                continue;
            uint8x16_t a = values[i], b = values[i + distance];
            values[i] = vminq_u8(a, b);
            values[i + distance] = vmaxq_u8(a, b);
        }
    }
}
