/* The kernels of the raw pipeline. A row of the mosaic is two planes of floats, its even and its
 * odd columns, so a count is of column pairs. Rows are in scratch that is padded to FVI_RAW_BLOCK
 * pairs and by FVI_RAW_MARGIN on each side, so kernels round counts up and have no tail. */
#pragma once

#include <fovea/raw.h>

#include "reference/kernel.h"

enum { FVI_RAW_BLOCK = 16, FVI_RAW_MARGIN = 16, FVI_RENDER_PAIRS = 4 };

/* A U8 tone table is indexed by the top 14 bits of a linear value, and a U16 one by 16. */
FVI_INLINE int fvi_get_tone_bits(fv_type type)
{
    return type == FV_U8 ? 14 : 16;
}

/* The samples in a packed group: their high bytes, then their low bits from the first up. */
FVI_INLINE int fvi_get_group_samples(int bits)
{
    return bits == 8 ? 1 : bits == 12 ? 2 : 4;
}

/* ⌊value⌋ saturated to 32 bits, as FCVTZU. */
FVI_INLINE uint32_t fvi_truncate_to_u32(float value)
{
    return value >= 0x1p32f ? UINT32_MAX : value > 0 ? (uint32_t)value : 0;
}

typedef struct {
    float *planes[2];
    uint16_t black[2];
    float gains[2];
    const float *shading[2]; /* null, or gains for each pair, which replace `gains` */
} fvi_raw_levels;

/* One row's samples of red or blue, and of green. */
typedef struct {
    const float *color, *green;
} fvi_raw_row;

/* Squared gradients, with 1 as full scale, start from this so that flat areas blend evenly. */
#define FVI_RAW_GRADIENT_FLOOR 0x1p-14f

typedef struct {
    fv_demosaic_method method;
    fv_type type;
    int channels; /* 1 or 3 */
    int phase;    /* the column parity of rows[1].color */
    /* Above, at and below the output. Edge-aware: `color` is the difference from green. Binning
     * reads the last two. Without a mosaic, `color` is the even columns and `green` the odd. */
    fvi_raw_row rows[3];
    const float *estimates; /* edge-aware: green at the colour samples */
    /* [colour or green site][channel][row's colour, green, other colour], times 2³² and divided by
     * the count of samples in each sum. */
    float matrix[2][3][4];
    const void *table;
} fvi_raw_rendering;

typedef struct {
    FVI_VARIANT_FIELDS
    void (*unpack)(uint16_t *dst, const uint8_t *src, int bits, size_t pair_count);
    /* Writes pairs from `first` on. `src` starts at that pair. */
    void (*normalize)(const fvi_raw_levels *levels, const uint16_t *src, size_t first,
                      size_t pair_count);
    /* dst[i] = start + slope · i */
    void (*fill_ramp)(float *dst, float start, float slope, size_t count);
    /* Green at the colour samples of rows[2], and those minus it. */
    void (*estimate_green)(float *estimates, float *differences, const fvi_raw_row rows[5],
                           int phase, size_t pair_count);
    /* Writes exactly `pair_count` pairs of pixels, a multiple of FVI_RENDER_PAIRS. */
    void (*render)(const fvi_raw_rendering *rendering, void *dst, size_t first, size_t pair_count);
    /* dst[i] = min(⌊src[i] · 2¹⁶⌋, 65535) */
    void (*quantize)(uint16_t *dst, const float *src, size_t count);
} fvi_raw_variant;

FVI_DECLARE_TYPED_KERNEL(fvi_raw_variant, fvi_raw, neon, scalar);
