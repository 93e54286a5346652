/* NEON blends, a·(1 − alpha) + b·alpha, and the masked copy. 16-bit types blend in F32, which
 * holds them exactly. */
#include "reference/arithmetic/blend.h"
#include "kernels/neon.h"

/* Eight elements from element `i`. */
FVI_INLINE float32x4x2_t blend_8(const void *a, const void *b, size_t i, fv_type type,
                                 float32x4x2_t alpha)
{
    float32x4x2_t x = fvi_load_floats(a, i, type), y = fvi_load_floats(b, i, type);
    FVI_UNROLL
    for (size_t half = 0; half < 2; half++)
        x.val[half] = vaddq_f32(vmulq_f32(x.val[half], vsubq_f32(vdupq_n_f32(1), alpha.val[half])),
                                vmulq_f32(y.val[half], alpha.val[half]));
    return x;
}

FVI_INLINE void blend_elements(const fvi_kernel_args *args, fv_type type)
{
    const void *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1);
    void *dst = fvi_get_output(args, 0);
    float32x4_t lanes = vld1q_dup_f32(args->params);
    float32x4x2_t alpha = {{lanes, lanes}};
    for (size_t i = 0, count = args->count; i < count; i += 16) {
        float32x4x2_t low = blend_8(a, b, i, type, alpha), high = blend_8(a, b, i + 8, type, alpha);
        fvi_store_floats(dst, i, type, low);
        fvi_store_floats(dst, i + 8, type, high);
    }
}

/* Sixteen pixels of `units_per_pixel` units are `units_per_pixel` vectors. For each unit of vector
 * `vector_index`, its pixel. Unit indices are under 512, and the reciprocal is exact for those. */
FVI_INLINE uint8x16_t get_unit_pixel_indices(size_t vector_index, size_t units_per_pixel)
{
    uint16x8_t low = vaddq_u16(vmovl_u8(vcreate_u8(0x0706050403020100)),
                               vdupq_n_u16((uint16_t)(16 * vector_index)));
    int16x8_t high = (int16x8_t)vaddq_u16(low, vdupq_n_u16(8));
    int16_t reciprocal = (int16_t)(16384 / (uint32_t)units_per_pixel + 1);
    return fvi_unzip_low_bytes(
        (uint16x8_t)vqdmulhq_n_s16(vshlq_n_s16((int16x8_t)low, 1), reciprocal),
        (uint16x8_t)vqdmulhq_n_s16(vshlq_n_s16(high, 1), reciprocal));
}

/* round((a·(255 − weight) + b·weight) / 255). The sum is at most 255², and adding its rounded
 * high byte before a rounding shift divides by 255 exactly. */
FVI_INLINE uint8x16_t blend_bytes(uint8x16_t a, uint8x16_t b, uint8x16_t weights)
{
    uint8x16_t complement = vmvnq_u8(weights);
    uint16x8_t low = vmlal_u8(vmull_u8(vget_low_u8(a), vget_low_u8(complement)), vget_low_u8(b),
                              vget_low_u8(weights));
    uint16x8_t high = vmlal_high_u8(vmull_high_u8(a, complement), b, weights);
    return vraddhn_high_u16(vraddhn_u16(low, vrshrq_n_u16(low, 8)), high, vrshrq_n_u16(high, 8));
}

/* Each pass over a chunk computes one vector of every sixteen pixels, so it needs only one TBL
 * pattern to replicate the weights. */
FVI_INLINE void blend_masked(const fvi_kernel_args *args, fv_type type)
{
    enum { CHUNK_SIZE = 512 };
    size_t channels = *(const size_t *)args->params;
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1),
                  *mask = fvi_get_input(args, 2);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t first = 0, count = args->count; first < count; first += CHUNK_SIZE) {
        for (size_t vector_index = 0; vector_index < channels; vector_index++) {
            uint8x16_t pixel_indices = get_unit_pixel_indices(vector_index, channels);
            size_t end = count - first < CHUNK_SIZE ? count : first + CHUNK_SIZE;
            for (size_t x = first, i = x * channels + 16 * vector_index; x < end;
                 x += 16, i += 16 * channels) {
                uint8x16_t weights = vqtbl1q_u8(vld1q_u8(mask + x), pixel_indices);
                if (type == FV_U8) {
                    vst1q_u8(dst + i, blend_bytes(vld1q_u8(a + i), vld1q_u8(b + i), weights));
                    continue;
                }
                float32x4x2_t results[2];
                FVI_UNROLL
                for (size_t half = 0; half < 2; half++) {
                    float32x4x2_t alpha = fvi_convert_u16_to_f32(fvi_widen_u8(weights).val[half]);
                    alpha.val[0] = vmulq_n_f32(alpha.val[0], 1 / 255.0f);
                    alpha.val[1] = vmulq_n_f32(alpha.val[1], 1 / 255.0f);
                    results[half] = blend_8(a, b, i + 8 * half, type, alpha);
                }
                fvi_store_floats(dst, i, type, results[0]);
                fvi_store_floats(dst, i + 8, type, results[1]);
            }
        }
    }
}

FVI_NEON_KERNEL(fvi_blend_u16, .vector_width = 16)
{
    blend_elements(args, FV_U16);
}

FVI_NEON_KERNEL(fvi_blend_s16, .vector_width = 16)
{
    blend_elements(args, FV_S16);
}

FVI_NEON_KERNEL(fvi_blend_f32, .vector_width = 16)
{
    blend_elements(args, FV_F32);
}

FVI_NEON_KERNEL(fvi_blend_masked_u8, .vector_width = 16)
{
    blend_masked(args, FV_U8);
}

FVI_NEON_KERNEL(fvi_blend_masked_u16, .vector_width = 16)
{
    blend_masked(args, FV_U16);
}

FVI_NEON_KERNEL(fvi_blend_masked_s16, .vector_width = 16)
{
    blend_masked(args, FV_S16);
}

FVI_NEON_KERNEL(fvi_blend_masked_f32, .vector_width = 16)
{
    blend_masked(args, FV_F32);
}

/* Copies those of sixteen pixels whose nibble is set. They have 8 to 32 bytes. */
FVI_INLINE void copy_selected_pixels(const uint8_t *src, uint8_t *dst, size_t pixel_bytes,
                                     uint64_t nibbles)
{
    for (nibbles &= 0x1111111111111111; nibbles; nibbles &= nibbles - 1) {
        size_t offset = (size_t)__builtin_ctzll(nibbles) / 4 * pixel_bytes;
        if (pixel_bytes <= 16) {
            uint8x8_t first = vld1_u8(src + offset), last = vld1_u8(src + offset + pixel_bytes - 8);
            vst1_u8(dst + offset, first);
            vst1_u8(dst + offset + pixel_bytes - 8, last);
        } else {
            uint8x16_t first = vld1q_u8(src + offset),
                       last = vld1q_u8(src + offset + pixel_bytes - 16);
            vst1q_u8(dst + offset, first);
            vst1q_u8(dst + offset + pixel_bytes - 16, last);
        }
    }
}

/* `count` is a multiple of `group_size`. */
FVI_INLINE void copy_vectors(const uint8_t *src, uint8_t *dst, size_t count, size_t group_size)
{
    for (size_t i = 0; i < count; i += group_size) {
        uint8x16_t vectors[4];
        FVI_EACH (v, group_size)
            vectors[v] = vld1q_u8(src + 16 * (i + v));
        fvi_store_vectors(dst + 16 * i, vectors, group_size);
    }
}

/* Pixels of `pixel_bytes` bytes, `group_size` vectors at a time. */
FVI_INLINE void select_masked(const fvi_kernel_args *args, size_t pixel_bytes, size_t group_size)
{
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1),
                  *mask = fvi_get_input(args, 2);
    uint8_t *dst = fvi_get_output(args, 0);
    uint8x16_t pixel_indices[FV_MAX_CHANNELS * sizeof(uint64_t)];
    for (size_t vector_index = 0; vector_index < pixel_bytes; vector_index++)
        pixel_indices[vector_index] = get_unit_pixel_indices(vector_index, pixel_bytes);
    for (const uint8_t *end = mask + args->count; mask < end; mask += 16) {
        uint8x16_t is_selected = vtstq_u8(vld1q_u8(mask), vld1q_u8(mask));
        uint64_t nibbles = vget_lane_u64((uint64x1_t)vshrn_n_u16((uint16x8_t)is_selected, 4), 0);
        bool is_sparse = a == dst && (nibbles == 0 || (pixel_bytes >= 8 && nibbles != UINT64_MAX));
        if (is_sparse || nibbles == UINT64_MAX) { /* `a` is not read */
            if (is_sparse)
                copy_selected_pixels(b, dst, pixel_bytes, nibbles);
            else
                copy_vectors(b, dst, pixel_bytes, group_size);
            a += 16 * pixel_bytes, b += 16 * pixel_bytes, dst += 16 * pixel_bytes;
            continue;
        }
        for (size_t vector_index = 0; vector_index < pixel_bytes; vector_index += group_size,
                    a += 16 * group_size, b += 16 * group_size, dst += 16 * group_size) {
            uint8x16_t results[4];
            FVI_UNROLL
            for (size_t v = 0; v < group_size; v++)
                results[v] = vbslq_u8(vqtbl1q_u8(is_selected, pixel_indices[vector_index + v]),
                                      vld1q_u8(b + 16 * v), vld1q_u8(a + 16 * v));
            fvi_store_vectors(dst, results, group_size);
        }
    }
}

/* Pixels of one or two bytes, 32 at a time. */
FVI_INLINE void select_narrow(const fvi_kernel_args *args, size_t pixel_bytes)
{
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1),
                  *mask = fvi_get_input(args, 2);
    for (uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count * pixel_bytes; dst < end;
         a += 32 * pixel_bytes, b += 32 * pixel_bytes, mask += 32, dst += 32 * pixel_bytes) {
        uint8x16_t results[4];
        FVI_UNROLL
        for (size_t v = 0; v < 2 * pixel_bytes; v++) {
            uint8x16_t is_kept = vceqq_u8(vld1q_u8(mask + v / pixel_bytes * 16), vdupq_n_u8(0));
            is_kept = pixel_bytes == 1 ? is_kept
                      : v % 2          ? vzip2q_u8(is_kept, is_kept)
                                       : vzip1q_u8(is_kept, is_kept);
            results[v] = vbslq_u8(is_kept, vld1q_u8(a + 16 * v), vld1q_u8(b + 16 * v));
        }
        fvi_store_vectors(dst, results, 2 * pixel_bytes);
    }
}

FVI_NEON_KERNEL(fvi_select_masked, .vector_width = 32)
{
    size_t pixel_bytes = *(const size_t *)args->params;
    if (pixel_bytes == 1)
        select_narrow(args, 1);
    else if (pixel_bytes == 2)
        select_narrow(args, 2);
    else if (pixel_bytes == 4)
        select_masked(args, 4, 4);
    else if (pixel_bytes % 4 == 0)
        select_masked(args, pixel_bytes, 4);
    else
        select_masked(args, pixel_bytes, 3);
}
