/* Point kernels that count input 0 into their state. Masked ones skip where input 1 is 0. */
#pragma once

#include "reference/kernel.h"

/* Bytes are counted by value. Adjacent pixels, which are often equal, use different tables, so
 * that their increments do not depend on each other. */
enum { FVI_BYTE_TABLES = 4 };
typedef struct {
    uint32_t tables[FVI_BYTE_TABLES][256];
} fvi_byte_counts;

FVI_INLINE uint32_t fvi_get_byte_count(const fvi_byte_counts *counts, int value)
{
    return counts->tables[0][value] + counts->tables[1][value] + counts->tables[2][value] +
           counts->tables[3][value];
}

FVI_DECLARE_KERNEL(fvi_count_bytes, neon, scalar);
FVI_DECLARE_KERNEL(fvi_count_masked_bytes, neon, scalar);

/* Other types are binned. Float arithmetic finds the nearest edge, and a comparison with that
 * edge determines the bin. The table has each bin's lower edge, and then the last bin's upper
 * edge. The state has a uint32_t for values below the bins, one for each bin, and one for values
 * above them. */
typedef struct {
    fv_type type;
    bool has_mask;
    float origin, scale, offset, last_edge; /* the edge is (v − origin)·scale + offset, truncated */
} fvi_binning;

FVI_DECLARE_KERNEL(fvi_count_bins, neon, scalar);
