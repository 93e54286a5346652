/* Stencil kernels of the bilateral filter. Each adds the weighted mean of the taps' differences
 * from the center pixel to that pixel:
 *
 *     dst = center + Σ weight·(tap − center) / Σ weight,   weight = exp(−r² / 2σs² − δ² / 2σc²)
 *
 * The table is an fvi_bilateral_table. One kernel has all methods of a pixel format, so that a
 * pipeline's stage is the same for every sigma. */
#pragma once

#include "reference/kernel.h"

/* ---- U8 with a radius of 1 or 2: weights from two tables of bytes ----
 *
 *     gray: weight = 256·coarse[δ] + roots[δ]² / 2        RGB: weight = roots[δ]²
 *
 * The centre's weight is 255·256. In gray, small distances have only a coarse term, so most blocks
 * of a photograph need only products of bytes. There coarse·δ is at most FVI_MAX_COARSE_PRODUCT, so
 * a ring's sum fits a signed 16-bit lane. Both sums are rounded to 16 bits before the division: Σ
 * weight / 2⁵ is from 2040 to 26520, and |Σ weight·(tap − center)| / 2¹¹ is at most 233·σc. */

enum { FVI_BILATERAL_RINGS = 3, FVI_BILATERAL_CENTER_WEIGHT = 255 * 256 };
enum { FVI_MAX_COARSE_PRODUCT = INT16_MAX / 4 };

/* A ring's four taps, as dx and dy. Tap 3 − i is opposite tap i. */
__attribute__((unused)) static const int8_t fvi_bilateral_rings[FVI_BILATERAL_RINGS][4][2] = {
    {{0, -1}, {-1, 0}, {1, 0}, {0, 1}},
    {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}},
    {{0, -2}, {-2, 0}, {2, 0}, {0, 2}}};

/* For m from 0.5 to 1, g = (VERTEX − m)² + FLOOR is about 1/(√8·m). A Newton step gives
 * g·(NEWTON − m·g) = 1/(8·m), within 0.03%. All are in Q15. */
enum { FVI_RECIPROCAL_VERTEX = 35900, FVI_RECIPROCAL_FLOOR = 11480, FVI_RECIPROCAL_NEWTON = 23172 };

/* The state of the NEON variant for RGB: planar copies of one tile with its halo. Element i of a
 * row is column i − 2, and row i is image row i − 2. */
enum {
    FVI_BILATERAL_ROWS = 8,
    FVI_BILATERAL_COLUMNS = 128,
    FVI_BILATERAL_PITCH = FVI_BILATERAL_COLUMNS + 16
};

typedef struct {
    uint8_t bytes[FVI_BILATERAL_ROWS + 4][3][FVI_BILATERAL_PITCH];
    /* Of each pair of pixels, at the top left corner of its bounding box: [row][ring][axis]. */
    uint8_t roots[FVI_BILATERAL_ROWS + 2][FVI_BILATERAL_RINGS][2][FVI_BILATERAL_PITCH];
} fvi_bilateral_tile;

/* ---- U8 with any radius ----
 *
 * The logarithm e = log_weight_q8 − (δ·distance_factor_q15·2^distance_shift / 2¹⁵)² / 2¹⁵ has 8
 * fraction bits f, and saturates 32 or more octaves below the center's. Weights are within 0.6%,
 * and the taps' mean distance from the result is at most 127.5, so that error is below 0.8.
 *
 * Integer sums: weight = (FVI_MANTISSA_OFFSET + 64·f + f² / 8)·2^⌊e⌋, rounded, which is at most
 * 49142. For the 253 taps of FVI_MAX_INTEGER_RADIUS, Σ weight·tap fits 32 bits, and the roundings
 * add at most 0.66·49142 / Σ weight to the result.
 *
 * Float sums: the bits of a weight are e·2¹⁵ − FVI_MANTISSA_CORRECTION·f·(256 − f). A weight is
 * below 2, and no less than 2⁻⁶³, so no sum is subnormal. */

enum { FVI_MAX_INTEGER_RADIUS = 9, FVI_MANTISSA_OFFSET = 24694, FVI_MANTISSA_CORRECTION = 44 };
/* The center's log_weight_q8. */
enum { FVI_INTEGER_CENTER_LOG_Q8 = 255, FVI_FLOAT_CENTER_LOG_Q8 = INT16_MAX };
enum { FVI_MIN_FLOAT_LOG_Q8 = 64 * 256 };

/* ---- Depth, in single precision ----
 *
 * With e = max(63 + log₂(weight), 0) in Q23, the weight is 2^⌊e⌋ times a polynomial in
 * m = 1 + e − ⌊e⌋. That is below 2⁷⁰, so sums over 63² taps of U16 are finite. */

#define FVI_LOG_WEIGHT_BIAS_Q23 (63 * 0x1p23f)

/* ((m² + c₀)·m + c₁)·m + c₂ is 75.83891·2^(m − 1), within 4·10⁻⁶. */
__attribute__((unused)) static const float fvi_exp2_quartic[] = {12.273112f, 24.019278f,
                                                                 38.546256f};
#define FVI_DEPTH_CENTER_WEIGHT (75.83891f * 0x1p63f)

/* The high halves of floats whose low half is a pixel: 2²³ + pixel, and 2³¹ for a hole. A hole has
 * e = 0 for every sigma, so it adds less than 2⁻³² to the result. */
enum { FVI_DEPTH_EXPONENT = 0x4B00, FVI_HOLE_EXPONENT = 0x4F00 };

/* ---- The table ---- */

typedef struct {
    int8_t dx, dy;
    int16_t log_weight_q8; /* U8; base 2, from the center's */
    float log_weight_q23;  /* depth; base 2, with the bias */
} fvi_bilateral_tap;

typedef struct {
    int ring_count; /* 1 for a radius of 1, 3 for a radius of 2, and 0 if `taps` is used */
    /* By ring and by δ, which saturates to 255. */
    _Alignas(16) uint8_t coarse[FVI_BILATERAL_RINGS][256], roots[FVI_BILATERAL_RINGS][256];
    uint8_t coarse_only_end;    /* at most 64; every δ below it has a root of 0 */
    bool has_long_coarse_table; /* `coarse` is 0 from δ = 128, or without this from 64 */

    bool has_float_sums;
    int16_t distance_shift, distance_factor_q15;
    float color_factor_q23; /* depth: e = log_weight_q23 − color_factor_q23·δ² */
    size_t tap_count;
    fvi_bilateral_tap taps[]; /* the center is first, and is repeated after the last */
} fvi_bilateral_table;

FVI_DECLARE_KERNEL(fvi_bilateral_gray, neon, scalar);
FVI_DECLARE_KERNEL(fvi_bilateral_rgb, neon, scalar);
FVI_DECLARE_KERNEL(fvi_bilateral_depth, neon, scalar);
