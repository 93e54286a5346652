/* Sparse lists of blocks. Detectors do their expensive step only on the few blocks of a row that
 * pass a cheap test, and a list of those costs less than a mispredicted branch on each.
 *
 * Their kernels write only the worker's scratch, so they accept any count of at least their
 * vector width, and overlap the last vector with the previous one. */
#pragma once

#include "reference/kernel.h"

/* Ascending indices of blocks or columns. The capacity includes FVI_SPARSE_PADDING extra entries.
 */
typedef struct {
    size_t count;
    uint16_t indices[];
} fvi_sparse;

enum { FVI_SPARSE_PADDING = 16 };

FVI_INLINE size_t fvi_get_sparse_bytes(size_t max_count)
{
    return fvi_round_up(sizeof(fvi_sparse) + (max_count + FVI_SPARSE_PADDING) * sizeof(uint16_t),
                        16);
}

/* Lists the indices of the flags that are 255; all others must be 0. Overwrites the eight bytes
 * after `flags`. The last entry is repeated three times beyond the count, for kernels that
 * process several at once. */
void fvi_list_flags(fvi_sparse *list, uint8_t *flags, size_t count);
