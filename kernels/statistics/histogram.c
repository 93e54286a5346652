/* Histograms: counts[bin(src)]++. An image has fewer than 2³² pixels, so counts fit U32. NEON
 * has no scatter, so vectors only compute the indices, and integer code increments the counts. */
#include "reference/statistics/histogram.h"
#include "kernels/neon.h"

/* Counts 16 or 32 pixels in a software pipeline: step i extracts pixel i, loads the count of
 * pixel i − 2 and stores that of pixel i − 5. Pixel i uses table i % FVI_BYTE_TABLES, and the
 * store to a table precedes its next load, so equal pixels are counted correctly. */
FVI_INLINE void count_run(fvi_byte_counts *counts, const uint8_t *src, size_t pixel_count)
{
    enum { WORD_BYTES = sizeof(uintptr_t), MAX_PIXELS = 32 };
    uint32_t *tables[FVI_BYTE_TABLES], loaded_counts[MAX_PIXELS];
    uintptr_t words[MAX_PIXELS / WORD_BYTES];
    uint32_t *bins[MAX_PIXELS];
    FVI_UNROLL
    for (size_t t = 0; t < FVI_BYTE_TABLES; t++)
        tables[t] = counts->tables[t];
    memcpy(words, src, 16);
#pragma GCC unroll 40
    for (size_t i = 0; i < pixel_count + 5; i++) {
        if (i >= 2 && i < pixel_count + 2)
            loaded_counts[i - 2] = *bins[i - 2];
        if (i >= 5)
            loaded_counts[i - 5]++;
        if (i < pixel_count)
            bins[i] =
                tables[i % FVI_BYTE_TABLES] + (words[i / WORD_BYTES] >> i % WORD_BYTES * 8 & 255);
        if (i >= 5)
            *bins[i - 5] = loaded_counts[i - 5];
        if (i == 8 && pixel_count > 16)
            memcpy(&words[16 / WORD_BYTES], src + 16, 16);
    }
}

FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_count_bytes, .vector_width = 32)
{
    fvi_byte_counts *counts = args->state;
    for (const uint8_t *src = fvi_get_input(args, 0), *end = src + args->count; src < end;
         src += 32)
        count_run(counts, src, 32);
}

/* Pixels outside the mask are counted as zeros, and subtracted afterwards. */
FVI_NEON_KERNEL(fvi_count_masked_bytes, .vector_width = 16)
{
    const uint8_t *src = fvi_get_input(args, 0), *mask = fvi_get_input(args, 1);
    fvi_byte_counts *counts = args->state;
    int16x8_t negated_skip_counts = vdupq_n_s16(0); /* at most FVI_MAX_COUNT / 8 in a lane */
    for (size_t i = 0, count = args->count; i < count; i += 16) {
        uint8x16_t is_excluded = vceqq_u8(vld1q_u8(mask + i), vdupq_n_u8(0));
        uint8_t masked_pixels[16];
        vst1q_u8(masked_pixels, vbicq_u8(vld1q_u8(src + i), is_excluded));
        negated_skip_counts = vpadalq_s8(negated_skip_counts, (int8x16_t)is_excluded);
        count_run(counts, masked_pixels, 16);
    }
    counts->tables[0][0] += (uint32_t)vaddvq_s32(vpaddlq_s16(negated_skip_counts));
}

FVI_INLINE void count_bins(const fvi_kernel_args *args, fv_type type, bool has_mask)
{
    const fvi_binning params = *(const fvi_binning *)args->params;
    const void *src = fvi_get_input(args, 0);
    const uint8_t *mask = has_mask ? fvi_get_input(args, 1) : NULL;
    const float *edges = args->table;
    uint32_t *counts = args->state;
    for (size_t i = 0, count = args->count; i < count; i += 8) {
        float32x4x2_t values = fvi_load_floats(src, i, type);
        uint32_t indices[8];
        FVI_UNROLL
        for (size_t half = 0; half < 2; half++) {
            float32x4_t position =
                vmulq_n_f32(vsubq_f32(values.val[half], vdupq_n_f32(params.origin)), params.scale);
            /* The conversion takes negative numbers and NaN to 0. */
            uint32x4_t edge =
                vminq_u32(vcvtq_u32_f32(vaddq_f32(position, vdupq_n_f32(params.offset))),
                          vdupq_n_u32((uint32_t)params.last_edge));
            float32x4_t edge_values = {edges[edge[0]], edges[edge[1]], edges[edge[2]],
                                       edges[edge[3]]};
            vst1q_u32(indices + 4 * half,
                      vsubq_u32(edge, vcgeq_f32(values.val[half], edge_values)));
        }
        FVI_UNROLL
        for (size_t j = 0; j < 8; j++)
            counts[indices[j]] += !has_mask || mask[i + j];
    }
}

FVI_NEON_KERNEL(fvi_count_bins, .vector_width = 8)
{
    const fvi_binning *params = args->params;
    if (params->has_mask)
        count_bins(args, params->type, true);
    else
        count_bins(args, params->type, false);
}
