/* NEON type conversion. dst = saturate(round((src + shift)·scale + offset)), in F32, which holds
 * every integer of up to 16 bits exactly. Powers of two between such integers stay in 16-bit
 * lanes. */
#include "kernels/common/floats.h"

typedef struct {
    float32x4_t scale, offset;
    int16x8_t shift;
} conversion_constants;

/* Converts sixteen elements to vectors of the new type. */
typedef fvi_channels block_function(const uint8_t *src, const conversion_constants *constants,
                                    fv_type src_type, fv_type dst_type);

/* For these outputs, `constants` holds twice the scale and twice the offset. */
FVI_INLINE bool is_doubled(fv_type dst_type)
{
    return dst_type == FV_S8 || dst_type == FV_S16;
}

FVI_INLINE float32x4x4_t scale_floats(float32x4x4_t values, const conversion_constants *constants)
{
    FVI_EACH (i, 4)
        values.val[i] = vaddq_f32(vmulq_f32(values.val[i], constants->scale), constants->offset);
    return values;
}

FVI_INLINE fvi_channels pack_scaled(float32x4x4_t values, fv_type dst_type)
{
    if (is_doubled(dst_type))
        return fvi_pack_shorts(fvi_convert_doubled_f32_to_s16(values.val[0], values.val[1]),
                               fvi_convert_doubled_f32_to_s16(values.val[2], values.val[3]),
                               dst_type);
    return fvi_pack_floats(values, dst_type);
}

FVI_INLINE fvi_channels convert_via_floats(const uint8_t *src,
                                           const conversion_constants *constants, fv_type src_type,
                                           fv_type dst_type)
{
    return pack_scaled(scale_floats(fvi_load_as_floats(src, src_type), constants), dst_type);
}

/* A power of two between integers of up to 16 bits is a saturating, rounding shift. */
FVI_INLINE fvi_channels shift_shorts(const uint8_t *src, const conversion_constants *constants,
                                     fv_type src_type, fv_type dst_type)
{
    bool is_src_signed = src_type == FV_S8 || src_type == FV_S16,
         is_dst_signed = dst_type == FV_S8 || dst_type == FV_S16;
    uint16x8x2_t values = fvi_load_shorts(src, src_type);
    FVI_UNROLL
    for (int i = 0; i < 2; i++) {
        int16x8_t lanes = (int16x8_t)values.val[i];
        if (is_src_signed && !is_dst_signed)
            lanes = vmaxq_s16(lanes, vdupq_n_s16(0));
        values.val[i] = is_src_signed && is_dst_signed
                            ? (uint16x8_t)vqrshlq_s16(lanes, constants->shift)
                            : vqrshlq_u16((uint16x8_t)lanes, constants->shift);
        if (!is_src_signed && is_dst_signed)
            values.val[i] = vminq_u16(values.val[i], vdupq_n_u16(INT16_MAX));
    }
    return fvi_pack_shorts(values.val[0], values.val[1], dst_type);
}

FVI_INLINE void map_blocks(const fvi_kernel_args *args, block_function *convert_block,
                           const conversion_constants *constants, size_t block_count,
                           fv_type src_type, fv_type dst_type)
{
    size_t src_block_bytes = 16 * fvi_get_element_bytes(src_type),
           dst_block_bytes = 16 * fvi_get_element_bytes(dst_type);
    const uint8_t *src = fvi_get_input(args, 0),
                  *end = src + args->count * fvi_get_element_bytes(src_type);
    for (uint8_t *dst = fvi_get_output(args, 0); src < end;
         src += block_count * src_block_bytes, dst += block_count * dst_block_bytes) {
        fvi_channels first = convert_block(src, constants, src_type, dst_type);
        fvi_channels last =
            block_count > 1 ? convert_block(src + src_block_bytes, constants, src_type, dst_type)
                            : first;
        fvi_store_packed(dst, first, dst_type);
        if (block_count > 1)
            fvi_store_packed(dst + dst_block_bytes, last, dst_type);
    }
}

/* With a byte n as the second byte of 0x47000000, the float is 2¹⁵ + n, in steps of 1/256. One
 * exact subtraction of `bias` then both converts and shifts. */
FVI_INLINE void scale_bytes(const fvi_kernel_args *args, float bias, fv_type src_type)
{
    enum { VECTORS = 8, STORE_DELAY = 3 };
    float32x4_t biases = vdupq_n_f32(bias);
    float32x4_t scale = vdupq_n_f32(((const fvi_convert_params *)args->params)->scale);
    const uint8_t *src = fvi_get_input(args, 0), *end = src + args->count;
    for (uint8_t *dst = fvi_get_output(args, 0); src < end; dst += 16 * (size_t)VECTORS) {
        uint8x16_t bytes[2];
        uint16x8_t shifted[4];
        float32x4_t floats[VECTORS];
        FVI_EACH (i, 2)
            bytes[i] = fvi_load_next(&src);
        FVI_EACH (i, 4)
            shifted[i] =
                (uint16x8_t)vzipq_u8(
                    vdupq_n_u8(0), veorq_u8(bytes[i / 2], vdupq_n_u8(src_type == FV_S8 ? 0x80 : 0)))
                    .val[i % 2];
        FVI_EACH (i, VECTORS)
            floats[i] = (float32x4_t)vzipq_u16(shifted[i / 2], vdupq_n_u16(0x4700)).val[i % 2];
        /* An in-order core stores one vector for free after each operation, but not a pair. */
        FVI_EACH (i, VECTORS + 4 + STORE_DELAY) {
            if (i < VECTORS)
                floats[i] = vsubq_f32(floats[i], biases);
            if (i >= 4 && i < VECTORS + 4)
                floats[i - 4] = vmulq_f32(floats[i - 4], scale);
            if (i >= 4 + STORE_DELAY)
                vst1q_u8(dst + 16 * (i - 4 - STORE_DELAY), (uint8x16_t)floats[i - 4 - STORE_DELAY]);
        }
    }
}

FVI_IN_ORDER
static FVI_NOINLINE void convert_bytes_to_floats(const fvi_kernel_args *args, fv_type src_type)
{
    float bias = 0x1p15f - ((const fvi_convert_params *)args->params)->shift;
    src_type == FV_S8 ? scale_bytes(args, bias + 128, FV_S8) : scale_bytes(args, bias, FV_U8);
}

FVI_INLINE conversion_constants make_constants(const fvi_convert_params *params, fv_type dst_type)
{
    return (conversion_constants){
        vdupq_n_f32(is_doubled(dst_type) ? 2 * params->scale : params->scale),
        vdupq_n_f32(is_doubled(dst_type) ? 2 * params->offset : params->offset)};
}

/* Other pairs of types are too rare for the code size of a loop each. */
FVI_INLINE bool has_direct_loop(fv_type src_type, fv_type dst_type)
{
    if (src_type == FV_F32 || dst_type == FV_F32)
        return true;
    return (src_type == FV_U8 || src_type == FV_U16 || src_type == FV_S16) &&
           (dst_type == FV_U8 || dst_type == FV_U16 || dst_type == FV_S16);
}

FVI_INLINE void store_scaled(uint8_t *dst, float32x4x4_t values, fv_type dst_type)
{
    fvi_store_packed(dst, pack_scaled(values, dst_type), dst_type);
}

/* One loop for all pairs of types other than F32. Its branches on the types are predictable. */
static FVI_NOINLINE void convert_rare_pair(const fvi_kernel_args *args, fv_type src_type)
{
    fv_type dst_type = ((const fvi_convert_params *)args->params)->dst_type;
    const conversion_constants constants = make_constants(args->params, dst_type);
    size_t src_step = 16 * fvi_get_element_bytes(src_type),
           dst_step = 16 * fvi_get_element_bytes(dst_type);
    const uint8_t *src = fvi_get_input(args, 0), *end = src + args->count / 16 * src_step;
    for (uint8_t *dst = fvi_get_output(args, 0); src < end; src += src_step, dst += dst_step) {
        float32x4x4_t values = src_type == FV_S32   ? fvi_load_as_floats(src, FV_S32)
                               : src_type == FV_F16 ? fvi_load_as_floats(src, FV_F16)
                               : src_type == FV_S8  ? fvi_load_as_floats(src, FV_S8)
                               : src_type == FV_S16 ? fvi_load_as_floats(src, FV_S16)
                               : src_type == FV_U16 ? fvi_load_as_floats(src, FV_U16)
                                                    : fvi_load_as_floats(src, FV_U8);
        values = scale_floats(values, &constants);
        if (dst_type == FV_S32)
            store_scaled(dst, values, FV_S32);
        else if (dst_type == FV_F16)
            store_scaled(dst, values, FV_F16);
        else if (dst_type == FV_S8)
            store_scaled(dst, values, FV_S8);
        else if (dst_type == FV_S16)
            store_scaled(dst, values, FV_S16);
        else if (dst_type == FV_U16)
            store_scaled(dst, values, FV_U16);
        else
            store_scaled(dst, values, FV_U8);
    }
}

/* Whether |value| < 2⁶⁵. With such a scale and offset, doubling both doubles every result that is
 * within the range of S16. */
FVI_INLINE bool can_double(float value)
{
    return fvi_bitcast_to_u32(value) << 1 < 0xC0000000u;
}

FVI_INLINE void convert_elements(const fvi_kernel_args *args, const fvi_variant *variant,
                                 fv_type src_type, fv_type dst_type)
{
    const fvi_convert_params *params = args->params;
    conversion_constants constants = make_constants(params, dst_type);
    int exponent = (int)(fvi_bitcast_to_u32(params->scale) >> 23) - 127;
    if (src_type <= FV_S8 && dst_type == FV_F32 &&
        fvi_bitcast_to_u32(params->offset) == fvi_bitcast_to_u32(-0.0f)) {
        convert_bytes_to_floats(args, src_type);
    } else if (src_type <= FV_S16 && dst_type <= FV_S16 && params->offset == 0 && exponent >= -15 &&
               exponent <= 15 && fvi_bitcast_to_u32(params->scale) << 9 == 0) {
        constants.shift = vdupq_n_s16((int16_t)exponent);
        map_blocks(args, shift_shorts, &constants, src_type == FV_S8 || dst_type == FV_S8 ? 1 : 2,
                   src_type, dst_type);
    } else if (is_doubled(dst_type) && !(can_double(params->scale) && can_double(params->offset))) {
        fvi_convert_through_floats(args, src_type, variant->run, fvi_convert_from_f32_neon.run);
    } else if (!has_direct_loop(src_type, dst_type)) {
        convert_rare_pair(args, src_type);
    } else {
        /* A block has four independent dependency chains. Only common type pairs justify the
         * code size of a second block per iteration. */
        bool is_common = src_type == FV_F32 ? dst_type <= FV_S8
                                            : src_type <= FV_S16 && src_type != FV_S8 &&
                                                  (dst_type == FV_U8 || dst_type == FV_F32);
        map_blocks(args, convert_via_floats, &constants, is_common ? 2 : 1, src_type, dst_type);
    }
}

FVI_NEON_KERNEL(fvi_convert_from_u8, .vector_width = 32)
{
    FVI_WITH_TYPE(((const fvi_convert_params *)args->params)->dst_type, convert_elements, args,
                  &fvi_convert_from_u8_neon, FV_U8);
}

FVI_NEON_KERNEL(fvi_convert_from_s8, .vector_width = 32)
{
    FVI_WITH_TYPE(((const fvi_convert_params *)args->params)->dst_type, convert_elements, args,
                  &fvi_convert_from_s8_neon, FV_S8);
}

FVI_NEON_KERNEL(fvi_convert_from_u16, .vector_width = 32)
{
    FVI_WITH_TYPE(((const fvi_convert_params *)args->params)->dst_type, convert_elements, args,
                  &fvi_convert_from_u16_neon, FV_U16);
}

FVI_NEON_KERNEL(fvi_convert_from_s16, .vector_width = 32)
{
    FVI_WITH_TYPE(((const fvi_convert_params *)args->params)->dst_type, convert_elements, args,
                  &fvi_convert_from_s16_neon, FV_S16);
}

FVI_NEON_KERNEL(fvi_convert_from_f16, .vector_width = 32)
{
    FVI_WITH_TYPE(((const fvi_convert_params *)args->params)->dst_type, convert_elements, args,
                  &fvi_convert_from_f16_neon, FV_F16);
}

FVI_NEON_KERNEL(fvi_convert_from_s32, .vector_width = 32)
{
    FVI_WITH_TYPE(((const fvi_convert_params *)args->params)->dst_type, convert_elements, args,
                  &fvi_convert_from_s32_neon, FV_S32);
}

FVI_NEON_KERNEL(fvi_convert_from_f32, .vector_width = 32)
{
    FVI_WITH_TYPE(((const fvi_convert_params *)args->params)->dst_type, convert_elements, args,
                  &fvi_convert_from_f32_neon, FV_F32);
}
