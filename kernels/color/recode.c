/* NEON kernels for U16 samples, RGB565, byte orders and chroma siting. The formulas are in
 * reference/color/recode.h. */
#include "reference/color/recode.h"
#include "kernels/channels.h"

/* Calls `function(args, channels, red)` with constants. */
#define WITH_RGB_ORDER(params, function)                                                           \
    ((params)->channels == 3 ? ((params)->red ? function(args, 3, 2) : function(args, 3, 0))       \
                             : ((params)->red ? function(args, 4, 2) : function(args, 4, 0)))

/* A sample has at most 15 bits after the optional halving, so it fits S16 for SQRDMULH. */
FVI_INLINE void narrow_samples(const fvi_kernel_args *args, bool is_halved, bool has_offset)
{
    const fvi_narrow_params params = *(const fvi_narrow_params *)args->params;
    const uint16_t *src = fvi_get_input(args, 0), *end = src + args->count;
    for (uint8_t *dst = fvi_get_output(args, 0); src < end; src += 64, dst += 64) {
        uint8x16_t results[4];
        FVI_EACH (i, 4) {
            int16x8_t products[2];
            FVI_EACH (half, 2) {
                uint16x8_t samples = vld1q_u16(src + 16 * i + 8 * half);
                products[half] = vqrdmulhq_n_s16(
                    (int16x8_t)(is_halved ? vshrq_n_u16(samples, 1) : samples), params.gain_q15);
                if (has_offset)
                    products[half] =
                        vrshrq_n_s16(vaddq_s16(products[half], vdupq_n_s16(params.offset_q6)), 6);
            }
            results[i] = vqmovun_high_s16(vqmovun_s16(products[0]), products[1]);
        }
        fvi_store_vectors(dst, results, 4);
    }
}

FVI_NEON_KERNEL(fvi_narrow_samples, .vector_width = 64)
{
    const fvi_narrow_params *params = args->params;
    if (params->has_offset)
        narrow_samples(args, true, true);
    else
        params->is_halved ? narrow_samples(args, true, false) : narrow_samples(args, false, false);
}

/* A factor of 257 repeats the byte, and one of 256 moves it to the high byte: both are a zip. */
FVI_NEON_KERNEL(fvi_widen_samples, .vector_width = 32)
{
    const fvi_widen_params params = *(const fvi_widen_params *)args->params;
    const uint8x16_t low_mask = vdupq_n_u8(params.factor == 257 ? 0xFF : 0);
    const uint8_t *src = fvi_get_input(args, 0), *end = src + args->count;
    for (uint16_t *dst = fvi_get_output(args, 0); src < end; src += 32, dst += 32) {
        uint8x16x2_t bytes = fvi_load_32(src);
        FVI_EACH (i, 4) {
            uint16x8_t wide =
                (uint16x8_t)vzipq_u8(vandq_u8(bytes.val[i / 2], low_mask), bytes.val[i / 2])
                    .val[i % 2];
            vst1q_u16(dst + 8 * i, vandq_u16(vshlq_u16(vqsubq_u16(wide, vdupq_n_u16(params.offset)),
                                                       vdupq_n_s16((int16_t)-params.shift)),
                                             vdupq_n_u16(params.mask)));
        }
    }
}

/* The bytes are gggbbbbb and rrrrrggg. SRI repeats each field's high bits below it. */
FVI_INLINE void decode_rgb565(const fvi_kernel_args *args, int channels, int red)
{
    const uint8_t *src = fvi_get_input(args, 0), *end = src + 2 * args->count;
    for (uint8_t *dst = fvi_get_output(args, 0); src < end; src += 32, dst += 16 * channels) {
        uint8x16x2_t bytes = vld2q_u8(src);
        uint8x16_t blue = vshlq_n_u8(bytes.val[0], 3),
                   green = vsriq_n_u8(vshlq_n_u8(bytes.val[1], 5), bytes.val[0], 3);
        fvi_channels pixels = {.val[3] = vdupq_n_u8(UINT8_MAX)};
        pixels.val[red] = vsriq_n_u8(bytes.val[1], bytes.val[1], 5);
        pixels.val[1] = vsriq_n_u8(green, green, 6);
        pixels.val[2 - red] = vsriq_n_u8(blue, blue, 5);
        fvi_store_channels(dst, pixels, channels, 1);
    }
}

FVI_NEON_KERNEL(fvi_decode_rgb565, .vector_width = 16)
{
    WITH_RGB_ORDER((const fvi_rgb565_params *)args->params, decode_rgb565);
}

/* Leaves the rounded value in the high `bits` of each byte. 127 − value fits a signed byte. */
FVI_INLINE uint8x16_t reduce_bits(uint8x16_t value, int bits)
{
    int8x16_t complement = (int8x16_t)veorq_u8(value, vdupq_n_u8(127));
    return vaddq_u8(
        value, (uint8x16_t)(bits == 5 ? vrshrq_n_s8(complement, 5) : vrshrq_n_s8(complement, 6)));
}

FVI_INLINE void encode_rgb565(const fvi_kernel_args *args, int channels, int red)
{
    const uint8_t *src = fvi_get_input(args, 0);
    uint8_t *dst = fvi_get_output(args, 0), *end = dst + 2 * args->count;
    for (; dst < end; src += 16 * channels, dst += 32) {
        fvi_channels pixels = fvi_load_channels(src, channels, 1);
        uint8x16_t green = reduce_bits(pixels.val[1], 6);
        uint8x16_t blue = reduce_bits(pixels.val[2 - red], 5);
        uint8x16x2_t bytes;
        bytes.val[0] = vshlq_n_u8(green, 3);
        bytes.val[1] = reduce_bits(pixels.val[red], 5);
        bytes.val[0] = vsriq_n_u8(bytes.val[0], blue, 3);
        bytes.val[1] = vsriq_n_u8(bytes.val[1], green, 5);
        vst2q_u8(dst, bytes);
    }
}

FVI_SCHEDULE_LATE
FVI_NEON_KERNEL(fvi_encode_rgb565, .vector_width = 16)
{
    WITH_RGB_ORDER((const fvi_rgb565_params *)args->params, encode_rgb565);
}

FVI_NEON_KERNEL(fvi_reorder_bytes, .vector_width = 16)
{
    uint8x16_t order = vld1q_u8(((const fvi_reorder_params *)args->params)->order),
               opaque = vceqq_u8(order, vdupq_n_u8(UINT8_MAX));
    const uint8_t *src = fvi_get_input(args, 0), *end = src + 4 * args->count;
    for (uint8_t *dst = fvi_get_output(args, 0); src < end; src += 64, dst += 64) {
        uint8x16_t pixels[4];
        FVI_EACH (i, 4)
            pixels[i] = vorrq_u8(vqtbl1q_u8(vld1q_u8(src + 16 * i), order), opaque);
        fvi_store_vectors(dst, pixels, 4);
    }
}

/* Two pixels share each chroma term. Each term is within ±300 in Q6, and their sum saturates. */
FVI_INLINE void convert_p010(const fvi_kernel_args *args, int channels, int red)
{
    const fvi_p010_params params = *(const fvi_p010_params *)args->params;
    const uint16_t *lumas[2] = {fvi_get_input_row(args, 0, 0), fvi_get_input_row(args, 0, 1)},
                   *chromas = fvi_get_input(args, 1);
    uint8_t *dst[2] = {fvi_get_output_row(args, 0, 0), fvi_get_output_row(args, 0, 1)};
    const int16x8_t offset = vdupq_n_s16((int16_t)(params.offset_q6 + 32));
    for (size_t x = 0, count = args->count; x < count; x += 16) {
        uint16x8x2_t pairs = vld2q_u16(chromas + x),
                     rows[2] = {fvi_load_pair(lumas[0] + x), fvi_load_pair(lumas[1] + x)};
        int16x8_t u = (int16x8_t)veorq_u16(pairs.val[0], vdupq_n_u16(0x8000)),
                  v = (int16x8_t)veorq_u16(pairs.val[1], vdupq_n_u16(0x8000)), terms[3];
        terms[red] = vaddq_s16(vqrdmulhq_n_s16(v, params.chroma_gain_q13[1]), offset);
        terms[1] = vaddq_s16(vaddq_s16(vqrdmulhq_n_s16(u, params.green_q13[0]), offset),
                             vqrdmulhq_n_s16(v, params.green_q13[1]));
        terms[2 - red] = vaddq_s16(vqrdmulhq_n_s16(u, params.chroma_gain_q13[0]), offset);
        int16x8x2_t pixel_terms[3];
        FVI_EACH (c, 3)
            pixel_terms[c] = vzipq_s16(terms[c], terms[c]);
        FVI_EACH (y, 2) {
            uint16x8x2_t values_q8[3];
            FVI_EACH (half, 2) {
                int16x8_t luma =
                    vqrdmulhq_n_s16((int16x8_t)vshrq_n_u16(rows[y].val[half], 1), params.luma_q14);
                FVI_EACH (c, 3)
                    values_q8[c].val[half] =
                        vqshluq_n_s16(vqaddq_s16(luma, pixel_terms[c].val[half]), 2);
            }
            if (channels == 3) {
                fvi_channels pixels;
                FVI_EACH (c, 3)
                    pixels.val[c] = fvi_unzip_high_bytes(values_q8[c].val[0], values_q8[c].val[1]);
                fvi_store_channels(dst[y] + 3 * x, pixels, 3, 1);
            } else {
                FVI_EACH (half, 2) {
                    uint16x8x2_t words = {
                        {(uint16x8_t)vtrn2q_u8((uint8x16_t)values_q8[0].val[half],
                                               (uint8x16_t)values_q8[1].val[half]),
                         (uint16x8_t)vtrn2q_u8((uint8x16_t)values_q8[2].val[half],
                                               vdupq_n_u8(UINT8_MAX))}};
                    vst2q_u16((uint16_t *)(dst[y] + 4 * x + 32 * half), words);
                }
            }
        }
    }
}

FVI_NEON_KERNEL(fvi_p010_to_rgb, .vector_width = 16, .row_count = 2)
{
    WITH_RGB_ORDER((const fvi_p010_params *)args->params, convert_p010);
}

FVI_NEON_KERNEL(fvi_shift_chroma, .vector_width = 16)
{
    const uint8_t *src = fvi_get_input(args, 0), *neighbors = src + *(const int *)args->params;
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i += 16)
        vst1q_u8(dst + i, vrhaddq_u8(vld1q_u8(src + i), vld1q_u8(neighbors + i)));
}
