/* The sampler: the kernel of remap, warps and prepared maps (docs/paths.md).
 *
 * A call writes `count` pixels to `dst`, at most FVI_CHUNK, from the coordinates that start at
 * index `first`. Every kind of coordinates represents a list of fvi_position, which alone
 * determines the result. With (x, y) the integer part of a position and (fx, fy) its fraction:
 *
 *     nearest   dst = src(x, y)
 *     bilinear  column(x) = src(x, y)·(1 − fy) + src(x, y + 1)·fy
 *               dst = column(x)·(1 − fx) + column(x + 1)·fx
 *
 * Integer columns are exact, in twice the bits of an element. sample.c has the roundings after
 * that. */
#pragma once

#include "reference/kernel.h"

enum {
    FVI_BLOCK = 8,    /* pixels that share a window */
    FVI_GROUP = 32,   /* pixels of an fvi_group; the `vector_width` of the NEON variants */
    FVI_CHUNK = 2048, /* the maximum pixel count of a call */
    FVI_GROUP_BLOCKS = FVI_GROUP / FVI_BLOCK,
    FVI_MAX_SAMPLE_BYTES = 16,      /* of a pixel: four channels of F32 */
    FVI_COORDINATE_LIMIT = 1 << 20, /* in pixels, so a Q8 coordinate fits 30 bits */
    /* A window is a rectangle of a U8 grey source, whose rows are the vectors of a lookup table. */
    FVI_WINDOW_WIDTH = 16,
    FVI_WINDOW_HEIGHT = 4,
    FVI_WINDOW_ALIGNMENT = 8, /* bytes; an in-order core loads other addresses a cycle later */
    FVI_INT16_COORDINATE_LIMIT = 16000 /* 16-bit coordinates are exact within this distance of 0 */
};

/* The precision of positions. */
typedef enum {
    FVI_INTEGER_PIXELS, /* nearest */
    FVI_FRACTION_Q8,    /* bilinear U8 */
    FVI_FRACTION_Q16    /* bilinear U16 and F32, and bicubic */
} fvi_precision;

/* The source image, its border and the interpolation. */
typedef struct {
    fv_image src;
    /* Rows 0 to 3 of `src`, clamped to its height. The compiler cannot relate these pointers, so it
     * keeps each in a register and indexes them all with one offset. */
    const uint8_t *rows[FVI_WINDOW_HEIGHT];
    const uint8_t *second_row; /* a copy of rows[1], for fvi_source_rows */
    size_t pixel_bytes;
    fvi_precision precision;
    fv_border_mode mode;
    /* The pixel at (x, y) is interior, and is gathered with no test, if x and y are below these. */
    int interior_width, interior_height;
    _Alignas(float) uint8_t constant[FVI_MAX_SAMPLE_BYTES]; /* the border's pixel, repeated */
} fvi_sampler;

FVI_INLINE bool fvi_is_mirrored_border(fv_border_mode mode)
{
    return mode == FV_BORDER_REFLECT || mode == FV_BORDER_SYMMETRIC;
}

FVI_INLINE bool fvi_is_periodic_border(fv_border_mode mode)
{
    return fvi_is_mirrored_border(mode) || mode == FV_BORDER_WRAP;
}

/* For a mirrored `mode`: the sum of a coordinate and its reflection at the end of an axis. */
FVI_INLINE int fvi_get_mirror_sum(fv_border_mode mode, int size)
{
    return 2 * size - (mode == FV_BORDER_REFLECT ? 2 : 1);
}

/* For a periodic `mode`: the period in pixels. */
FVI_INLINE int fvi_get_border_period(fv_border_mode mode, int size)
{
    return mode == FV_BORDER_WRAP ? size
                                  : fvi_max(2 * size - (mode == FV_BORDER_REFLECT ? 2 : 0), 1);
}

/* A horizontal blend may round differently when reflected, so all variants must reflect the same
 * positions. For bilinear U8 those are the positions at least this many pixels left or right of the
 * source, which no window covers. */
enum { FVI_MIRROR_MARGIN = FVI_WINDOW_WIDTH };

/* ---- Positions ---- */

#define FVI_INVALID_COORDINATE INT32_MIN /* as an x_q8: the border's constant, in every mode */

/* In 256ths of a pixel, with eight lower fraction bits in `fine_x` and `fine_y` for
 * FVI_FRACTION_Q16. */
typedef struct {
    int32_t x_q8, y_q8;
    uint8_t fine_x, fine_y;
} fvi_position;

/* Positions as a structure of arrays. Without `fine_x` the fine bits are 0. */
typedef struct {
    int32_t *x_q8, *y_q8;
    uint8_t *fine_x, *fine_y;
} fvi_positions;

FVI_INLINE fvi_positions fvi_offset_positions(fvi_positions positions, size_t first)
{
    if (positions.x_q8) {
        positions.x_q8 += first;
        positions.y_q8 += first;
    }
    if (positions.fine_x) {
        positions.fine_x += first;
        positions.fine_y += first;
    }
    return positions;
}

FVI_INLINE void fvi_set_position(fvi_positions positions, size_t i, fvi_position position)
{
    positions.x_q8[i] = position.x_q8;
    positions.y_q8[i] = position.y_q8;
    if (positions.fine_x) {
        positions.fine_x[i] = position.fine_x;
        positions.fine_y[i] = position.fine_y;
    }
}

/* Rounds to the nearest integer, ties to even, for |value| < 2³¹. The unit of the last mantissa bit
 * of 1.5·2⁵² + value is 1, so the low word of that sum is the result. */
FVI_INLINE int32_t fvi_round_even(double value)
{
    double sum = value + 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return (int32_t)(uint32_t)bits;
}

/* Returns `value` in Q8, rounded to `precision`, and sets the next eight fraction bits in `fine`.
 * For FVI_INTEGER_PIXELS, ties round up. |value| ≤ FVI_COORDINATE_LIMIT. */
FVI_INLINE int32_t fvi_round_coordinate(double value, fvi_precision precision, uint8_t *fine)
{
    *fine = 0;
    if (precision == FVI_FRACTION_Q8)
        return fvi_round_even(value * 256);
    int32_t integer = fvi_round_even(value);
    if (precision == FVI_INTEGER_PIXELS)
        return (integer + (value - integer >= 0.5)) * 256;
    int32_t remainder_q16 = fvi_round_even((value - integer) * 65536);
    *fine = (uint8_t)remainder_q16;
    return integer * 256 + (remainder_q16 >> 8);
}

FVI_INLINE double fvi_clamp_coordinate(double value)
{
    return __builtin_fabs(value) > FVI_COORDINATE_LIMIT
               ? __builtin_copysign(FVI_COORDINATE_LIMIT, value)
               : value;
}

/* Clamps `x` and `y` to ±FVI_COORDINATE_LIMIT and rounds them. A NaN gives an invalid position. */
FVI_INLINE fvi_position fvi_round_position(double x, double y, fvi_precision precision)
{
    fvi_position position = {.x_q8 = FVI_INVALID_COORDINATE};
    if (__builtin_expect(!(__builtin_fabs(x) + __builtin_fabs(y) <= FVI_COORDINATE_LIMIT), 0)) {
        if (__builtin_isunordered(x, y))
            return position;
        x = fvi_clamp_coordinate(x);
        y = fvi_clamp_coordinate(y);
    }
    position.x_q8 = fvi_round_coordinate(x, precision, &position.fine_x);
    position.y_q8 = fvi_round_coordinate(y, precision, &position.fine_y);
    return position;
}

/* ---- Coordinates ---- */

/* One coordinate of a warp along a span of a row. At i pixels from the span's middle it is origin
 * + (start + slope·i + quadratic·i²) / 2²⁴, rounded down to 256ths. That sum fits 32 bits. */
typedef struct {
    int32_t origin, start_q24, slope_q24, quadratic_q24;
} fvi_curve;

typedef struct {
    int8_t centered_x[FVI_GROUP]; /* in 256ths, minus 128 */
    uint8_t y[FVI_GROUP];
} fvi_fractions;

/* The positions of a group, in one of two compact forms: a window for each block, or one patch of
 * up to 256×256 pixels. `left` and `top` are source coordinates, and `cell`, `column` and `row` are
 * relative to them. */
typedef struct {
    union {
        struct {
            int16_t left[FVI_GROUP_BLOCKS], top[FVI_GROUP_BLOCKS];
            /* The last column and row of each window that are used, ORed with FVI_AT_EDGE. */
            uint8_t last_column[FVI_GROUP_BLOCKS], last_row[FVI_GROUP_BLOCKS];
            uint8_t cell[FVI_GROUP]; /* 16·row + column */
        } windows;
        struct {
            int32_t left, top;
            uint8_t column[FVI_GROUP], row[FVI_GROUP];
        } patch;
    };
    fvi_fractions fractions;
} fvi_group;

enum { FVI_AT_EDGE = 0x80 }; /* on this axis the window is not wholly inside the source */

typedef enum {
    FVI_FROM_PLANES,           /* `map_x` and `map_y` */
    FVI_FROM_PAIRS,            /* `map_x`, interleaved */
    FVI_FROM_LINES,            /* `curves`, all along one straight line */
    FVI_FROM_CURVES,           /* `curves`, along one straight line in perspective */
    FVI_FROM_POSITIONS,        /* `positions` */
    FVI_FROM_WINDOWS,          /* `groups`, whose windows are all usable */
    FVI_FROM_PATCHES,          /* `groups`, and the fine bits of `positions` */
    FVI_FROM_INTERIOR_PATCHES, /* the same, where every pixel is interior */
    FVI_FROM_INVALID,
    /* These are `weighted`, and only for fvi_sample_prepared. */
    FVI_FROM_THREE_ROW_WEIGHTS, /* fvi_weighted_windows, none of which uses its last row */
    FVI_FROM_FOUR_ROW_WEIGHTS,  /* any fvi_weighted_windows */
    FVI_FROM_PATCH_WEIGHTS      /* fvi_weighted_patch */
} fvi_coordinate_kind;

FVI_INLINE bool fvi_is_map(fvi_coordinate_kind kind)
{
    return kind == FVI_FROM_PLANES || kind == FVI_FROM_PAIRS;
}

/* The source positions of a chunk. `kind` says which members are valid. */
typedef struct {
    fvi_coordinate_kind kind;
    int span_shift; /* a span has 2^span_shift pixels: at least a group */
    const float *map_x, *map_y;
    const fvi_curve (*curves)[2]; /* x and y, for each span */
    union {
        const fvi_group *groups;
        const void *weighted;
    };
    const uint8_t *patterns_end; /* of fvi_weighted_windows */
    fvi_positions positions;
    bool stacks_rows; /* each span is a row of its own, and does not continue the last */
} fvi_coordinates;

/* Position `index` of any coordinates but weights. */
fvi_position fvi_get_sample_position(const fvi_coordinates *coordinates, size_t index,
                                     fvi_precision precision);

FVI_INLINE bool fvi_uses_windows(const fvi_sampler *sampler)
{
    return sampler->pixel_bytes == 1 && sampler->src.width >= FVI_WINDOW_WIDTH &&
           fvi_max(sampler->src.width, sampler->src.height) < FVI_INT16_COORDINATE_LIMIT;
}

typedef enum { FVI_WINDOW_UNUSABLE, FVI_WINDOW_CONSTANT, FVI_WINDOW_BORDERED } fvi_window_class;

/* How to sample one block of a group whose windows all hold their pixels. */
FVI_INLINE fvi_window_class fvi_classify_window(const fvi_sampler *sampler, const fvi_group *group,
                                                int block)
{
    int left = group->windows.left[block], top = group->windows.top[block];
    int right = left + (group->windows.last_column[block] & ~FVI_AT_EDGE);
    int bottom = top + (group->windows.last_row[block] & ~FVI_AT_EDGE);
    int width = sampler->src.width;
    /* The limit is −1, since fvi_plan_windows() may round a negative tie one pixel too low. */
    if (sampler->mode == FV_BORDER_CONSTANT &&
        (left >= width || top >= sampler->src.height || fvi_min(right, bottom) < -1))
        return FVI_WINDOW_CONSTANT;
    int min_corner = sampler->precision == FVI_INTEGER_PIXELS ? 0 : -FVI_INT16_COORDINATE_LIMIT;
    if (fvi_min(left, top) < min_corner || fvi_max(left, top) > FVI_INT16_COORDINATE_LIMIT)
        return FVI_WINDOW_UNUSABLE;
    /* A periodic border must map the columns into the first or last sixteen of the row. */
    bool is_in_end_columns = sampler->mode == FV_BORDER_WRAP
                                 ? left >= 0 && right < width
                                 : left > -FVI_WINDOW_WIDTH && left < width;
    return is_in_end_columns || !fvi_is_periodic_border(sampler->mode) ? FVI_WINDOW_BORDERED
                                                                       : FVI_WINDOW_UNUSABLE;
}

FVI_INLINE bool fvi_has_usable_windows(const fvi_sampler *sampler, const fvi_group *group)
{
    for (int block = 0; block < FVI_GROUP_BLOCKS; block++)
        if (fvi_classify_window(sampler, group, block) == FVI_WINDOW_UNUSABLE)
            return false;
    return true;
}

/* ---- The kernel ---- */

enum {
    FVI_STRIP = 16, /* pixels that are classified together as interior or border */
    FVI_GATHER_BATCH = 32 * FVI_STRIP, /* pixels that are located together */
    FVI_TAP_BATCH = 64                 /* pixels whose four taps are staged together */
};

/* The buffers of one worker, through which the passes of a NEON path communicate. */
typedef struct {
    /* In bytes from the source's first pixel. As the first member, they are in the range of LDP's
     * immediate offset. */
    int32_t offsets[FVI_GATHER_BATCH];
    fvi_group groups[FVI_CHUNK / FVI_GROUP];
    int32_t x_q8[FVI_GATHER_BATCH], y_q8[FVI_GATHER_BATCH];
    uint8_t fine_x[FVI_GATHER_BATCH], fine_y[FVI_GATHER_BATCH];
    fvi_fractions fractions[FVI_GATHER_BATCH / FVI_GROUP];
    int32_t tap_offsets[4][FVI_TAP_BATCH];
    _Alignas(16) uint8_t taps[4][FVI_TAP_BATCH * FVI_MAX_SAMPLE_BYTES];
    int backoff_pixels; /* before planning is tried again; starts at 0 */
} fvi_sample_scratch;

typedef struct {
    const fvi_sampler *sampler;
    const fvi_coordinates *coordinates;
    fvi_sample_scratch *scratch;
} fvi_sample_job;

FVI_DEFINE_KERNEL_TYPE(fvi_sample_variant, void, const fvi_sample_job *job, size_t first,
                       size_t count, uint8_t *dst);
FVI_DECLARE_TYPED_KERNEL(fvi_sample_variant, fvi_sample, neon, scalar);
