/* Weighted patches of three or four channels: dst = (Σ tap·weight + 128) >> 8, where the sum is at
 * most 255·256. One lookup and one dot product compute a pixel:
 *
 *     top     r₀ g₀ b₀ r₁ g₁ b₁ . .
 *     bottom  r₂ g₂ b₂ r₃ g₃ b₃ . .    →    | r₀ r₁ r₂ r₃ | g₀ g₁ g₂ g₃ | b₀ b₁ b₂ b₃ | unused | */
#include "kernels/geometry/sample_tune.h"

#include "kernels/channels.h"
#include "reference/geometry/remap_prepared.h"

#include <stdatomic.h>

/* From a pixel's two rows: each channel's four taps, in a 32-bit lane. */
FVI_INLINE uint8x16_t group_taps_by_channel(uint8x16x2_t rows, int channels)
{
    const uint32x4_t channel = {0, 0x01010101, 0x02020202, 0x03030303};
    uint32x4_t taps = vdupq_n_u32(0x10100000 + 0x01000100 * (uint32_t)channels);
    return vqtbl2q_u8(rows, (uint8x16_t)vaddq_u32(channel, taps));
}

FVI_INLINE uint32x4_t add_pixel(uint32x4_t sums, uint8x16_t taps, uint8x16_t weights, int lane)
{
    switch (lane) {
    case 0: return vdotq_laneq_u32(sums, taps, weights, 0);
    case 1: return vdotq_laneq_u32(sums, taps, weights, 1);
    case 2: return vdotq_laneq_u32(sums, taps, weights, 2);
    default: return vdotq_laneq_u32(sums, taps, weights, 3);
    }
}

/* A set is the pixels whose weights fill one vector. */
enum { SET_PIXELS = 4, SET_COUNT = FVI_GROUP / SET_PIXELS };

/* A sum fits 16 bits, so one pixel's sums move to the upper half of each lane, and the next
 * pixel's take the lower. */
FVI_INLINE uint16x8_t sum_pixel_pair(const uint8x16_t taps[SET_PIXELS], uint8x16_t weights,
                                     int first)
{
    const uint32x4_t half = vdupq_n_u32(128);
    uint32x4_t sums = add_pixel(half, taps[first], weights, first);
    sums = (uint32x4_t)vtrn1q_u16((uint16x8_t)half, (uint16x8_t)sums);
    return (uint16x8_t)add_pixel(sums, taps[first + 1], weights, first + 1);
}

/* The high bytes of the sums of two pixel pairs, as consecutive interleaved pixels. */
FVI_INLINE uint8x16_t pack_set(const uint16x8_t pairs[2], int channels)
{
    const uint8x16_t indices_c3 = {1, 3, 5, 0, 2, 4, 9, 11, 13, 8, 10, 12};
    const uint8x16_t indices_c4 = {1, 3, 5, 7, 0, 2, 4, 6, 9, 11, 13, 15, 8, 10, 12, 14};
    return vqtbl1q_u8(fvi_unzip_high_bytes(pairs[0], pairs[1]),
                      channels == 3 ? indices_c3 : indices_c4);
}

FVI_INLINE bool is_valid_set(int set)
{
    return set >= 0 && set < SET_COUNT;
}

/* A software pipeline of four stages: offsets, lookups, dot products and stores. Each step has a
 * different set in each stage, so that an in-order core seldom stalls. */
FVI_INLINE void sample_patch(const uint8_t *top, const uint8_t *bottom, int stride_bytes,
                             int channels, const fvi_weighted_patch *patch, uint8_t *dst)
{
    ptrdiff_t offsets[FVI_GROUP];
    uint8x16_t taps[SET_COUNT][SET_PIXELS], weights[SET_COUNT];
    uint16x8_t pairs[SET_COUNT][2];
    FVI_UNROLL
    for (int step = 0; step < SET_COUNT + 3; step++) {
        FVI_UNROLL
        for (int k = 0; k < SET_PIXELS; k++) {
            if (is_valid_set(step))
                offsets[step * SET_PIXELS + k] =
                    fvi_get_patch_offset(patch, stride_bytes, step * SET_PIXELS + k);
            if (is_valid_set(step - 1)) {
                ptrdiff_t offset = offsets[(step - 1) * SET_PIXELS + k];
                taps[step - 1][k] = group_taps_by_channel(
                    (uint8x16x2_t){{fvi_get_low_half(vld1_u8(top + offset)),
                                    fvi_get_low_half(vld1_u8(bottom + offset))}},
                    channels);
            }
            if (is_valid_set(step - 2) && k % 2 == 0)
                pairs[step - 2][k / 2] = sum_pixel_pair(taps[step - 2], weights[step - 2], k);
        }
        if (is_valid_set(step - 1))
            weights[step - 1] =
                vld1q_u8((const uint8_t *)patch->weights + (step - 1) * sizeof *weights);
        if (is_valid_set(step - 3)) {
            uint8x16_t pixels = pack_set(pairs[step - 3], channels);
            /* The next store overwrites any excess. */
            memcpy(dst + (step - 3) * SET_PIXELS * channels, &pixels,
                   is_valid_set(step - 2) ? sizeof pixels : SET_PIXELS * (size_t)channels);
        }
        /* A compiler barrier, which keeps GCC from merging steps. */
        atomic_signal_fence(memory_order_seq_cst);
    }
}

/* Once inlined, GCC would add the stride to each pixel's address rather than keep `bottom`. */
static __attribute__((noinline)) void sample_patch_c3(const uint8_t *top, const uint8_t *bottom,
                                                      int stride_bytes,
                                                      const fvi_weighted_patch *patch, uint8_t *dst)
{
    sample_patch(top, bottom, stride_bytes, 3, patch, dst);
}

static __attribute__((noinline)) void sample_patch_c4(const uint8_t *top, const uint8_t *bottom,
                                                      int stride_bytes,
                                                      const fvi_weighted_patch *patch, uint8_t *dst)
{
    sample_patch(top, bottom, stride_bytes, 4, patch, dst);
}

static void sample_prepared_chunk(const fvi_sample_job *job, size_t first, size_t count,
                                  uint8_t *dst)
{
    FVI_ASSERT(count % FVI_GROUP == 0 && count <= FVI_CHUNK);
    const fvi_coordinates *coordinates = job->coordinates;
    const fv_image src = job->sampler->src;
    if (coordinates->kind != FVI_FROM_PATCH_WEIGHTS || src.channels < 3) {
        fvi_sample_prepared_neon.run(job, first, count, dst);
        return;
    }
    const fvi_weighted_patch *patch =
        (const fvi_weighted_patch *)coordinates->weighted + first / FVI_GROUP;

    for (size_t remaining_count = count; remaining_count;
         remaining_count -= FVI_GROUP, patch++, dst += FVI_GROUP * src.channels) {
        const uint8_t *top = fvi_get_patch_corner(&src, src.channels, patch);
        (src.channels == 3 ? sample_patch_c3 : sample_patch_c4)(top, top + src.stride_bytes,
                                                                (int)src.stride_bytes, patch, dst);
    }
}

FVI_DEFINE_VARIANT(fvi_sample_prepared, dot, .run = sample_prepared_chunk,
                   .vector_width = FVI_GROUP);
