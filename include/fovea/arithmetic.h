/** @file
 * Arithmetic on each element of an image.
 *
 * Unless a function says otherwise, images are U8, U16, S16 or F32 with 1 to 4 channels, all of one
 * type and size. Integer results are exact, and saturate. `dst` may be an input.
 */
#ifndef FOVEA_ARITHMETIC_H
#define FOVEA_ARITHMETIC_H

#include "core.h"

/** A second operand: an image, or a constant. */
typedef struct fv_operand {
    bool is_constant;      /**< Selects `value` instead of `image`. */
    const fv_image *image; /**< Like the first operand in size, type and channels. */
    /** Per channel, and within the range of `float`. With an integer type it may be negative or
     * fractional too, except in bitwise operations, blends and masked copies. */
    double value[FV_MAX_CHANNELS];
} fv_operand;

/** An image as an operand. */
static inline fv_operand fv_operand_image(const fv_image *image)
{
    fv_operand operand = {false, image, {0, 0, 0, 0}};
    return operand;
}

/** The same constant for every channel. */
static inline fv_operand fv_operand_constant(double value)
{
    fv_operand operand = {true, NULL, {value, value, value, value}};
    return operand;
}

/** a + b. For U8 operands `dst` may be S16. */
FV_API fv_status fv_add(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst);

/** a − b. For U8 operands `dst` may be S16. */
FV_API fv_status fv_subtract(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst);

/** |a − b|. */
FV_API fv_status fv_absdiff(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst);

/** The smaller of a and b; NaN if either is. */
FV_API fv_status fv_minimum(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst);

/** The larger of a and b; NaN if either is. */
FV_API fv_status fv_maximum(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst);

/** a·b·scale. For U8 operands `dst` may be S16. For integers `scale` is from 0 to 65536 and is
 * rounded up to 31 significant bits; the product is then rounded once, to nearest. A constant that
 * the type cannot hold gives a result within 1. */
FV_API fv_status fv_multiply(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst,
                             double scale);

/** a·scale / b, in single precision. For integer operands it is 0 where b is 0. `dst` may have any
 * of the four types. Integer results are within 1. */
FV_API fv_status fv_divide(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst,
                           double scale);

/** a·weight_a + b·weight_b + offset, in single precision or better. `dst` may have any of the four
 * types. Integer results are within 1 while each term is within ±2²⁰. */
FV_API fv_status fv_add_weighted(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst,
                                 double weight_a, double weight_b, double offset);

/** |src·scale + offset| in U8, computed in single precision. */
FV_API fv_status fv_convert_absolute(fv_context *fv, const fv_image *src, fv_image *dst,
                                     double scale, double offset);

/** Maps the minimum of a one-channel image to `low` and its maximum to `high`, linearly and in
 * single precision. If the extremes are equal, every pixel becomes `low`.
 *
 * `mask` is U8 or null. Pixels where it is 0 are mapped too, but do not count towards the extremes.
 * `dst` may have any of the four types. A pipeline finds the extremes on each run. */
FV_API fv_status fv_normalize_min_max(fv_context *fv, const fv_image *src, const fv_image *mask,
                                      fv_image *dst, double low, double high);

/** a & b, for any integer type. */
FV_API fv_status fv_and(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst);

/** a | b, for any integer type. */
FV_API fv_status fv_or(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst);

/** a ^ b, for any integer type. */
FV_API fv_status fv_xor(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst);

/** ~src, for any integer type. */
FV_API fv_status fv_not(fv_context *fv, const fv_image *src, fv_image *dst);

/** A relation between two values. Only #FV_NOT_EQUAL holds for NaN. */
typedef enum fv_comparison {
    FV_EQUAL = 0,         /**< a = b */
    FV_NOT_EQUAL = 1,     /**< a ≠ b */
    FV_GREATER = 2,       /**< a > b */
    FV_GREATER_EQUAL = 3, /**< a ≥ b */
    FV_LESS = 4,          /**< a < b */
    FV_LESS_EQUAL = 5     /**< a ≤ b */
} fv_comparison;

/** 255 where the relation holds and 0 elsewhere, in U8 with the operands' channels. */
FV_API fv_status fv_compare(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst,
                            fv_comparison comparison);

/** (1 − alpha)·a + alpha·b, for `alpha` from 0 to 1. Integers are within 1, and exact at
 * both ends. */
FV_API fv_status fv_blend(fv_context *fv, const fv_image *a, fv_operand b, fv_image *dst,
                          double alpha);

/** fv_blend() with each pixel's own alpha: `weights` / 255, from one channel of U8. U8 is exact. */
FV_API fv_status fv_blend_masked(fv_context *fv, const fv_image *a, fv_operand b,
                                 const fv_image *weights, fv_image *dst);

/** (a·u + b·v) / (u + v + 10⁻⁵) for U8 images, in single precision. The weights u and v are F32
 * with one channel. */
FV_API fv_status fv_blend_normalized(fv_context *fv, const fv_image *a, const fv_image *b,
                                     const fv_image *weights_a, const fv_image *weights_b,
                                     fv_image *dst);

/** Copies the pixels of `src`, of any type, where `mask` is not 0, and keeps the rest of `dst`.
 * `mask` is one channel of U8. With a constant for `src` it fills the masked pixels. */
FV_API fv_status fv_copy_masked(fv_context *fv, fv_operand src, const fv_image *mask,
                                fv_image *dst);

/** table[src], for U8. The table has 256 entries; a pipeline copies it, and can rebind it. */
FV_API fv_status fv_lookup(fv_context *fv, const fv_image *src, fv_image *dst,
                           const uint8_t *table);

/** table[src + offset], for S16 and a table of up to 65,536 entries. An index outside the table
 * takes the nearest entry. */
FV_API fv_status fv_lookup_s16(fv_context *fv, const fv_image *src, fv_image *dst,
                               const int16_t *table, int count, int offset);

/** A table for each channel: dst[c] = table[src[c]·channels + c], in U8 with `channels` channels.
 *
 * `src` is U8 with as many channels; or, for a colour map, U8 or U16 with one. The table has
 * `count` entries of `channels` bytes: up to 256, or 65,536 for U16. An index past it takes the
 * last. */
FV_API fv_status fv_lookup_channels(fv_context *fv, const fv_image *src, fv_image *dst,
                                    const uint8_t *table, int count, int channels);

#endif
