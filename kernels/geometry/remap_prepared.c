/* The NEON sampler of prepared maps: dst = (Σ tap·weight + 128) >> 8. The four weights sum to 256,
 * so the sum is at most 255·256 and fits U16. Weighted patches are gathered into a vector for each
 * channel. */
#include "kernels/geometry/sample_tune.h"

#include "kernels/geometry/remap_windows.h"
#include "kernels/geometry/sample_planes.h"

/* Byte `byte_index` of eight pixels' loads, times its weights, and added to `sum` unless it is the
 * first. */
FVI_INLINE uint16x8_t add_tap(uint16x8_t sum, bool is_first, uint8x16x4_t planes, int byte_index,
                              uint8x8_t weights)
{
    uint8x8_t taps = byte_index % 2 ? vget_high_u8(planes.val[byte_index / 2])
                                    : vget_low_u8(planes.val[byte_index / 2]);
    return is_first ? vmull_u8(taps, weights) : vmlal_u8(sum, taps, weights);
}

FVI_INLINE void sample_weighted_patches(const fv_image *source, int channels,
                                        const fvi_weighted_patch *patch, size_t count,
                                        uint8_t *restrict dst)
{
    const fv_image src = *source;
    int blocks = fvi_get_unrolled_blocks(channels);
    for (const fvi_weighted_patch *end = patch + count / FVI_GROUP; patch < end; patch++) {
        const uint8_t *corner = fvi_get_patch_corner(&src, channels, patch);
        for (int i = 0; i < FVI_GROUP; dst += blocks * channels * FVI_BLOCK) {
            uint16x8_t sums[2][FV_MAX_CHANNELS];
            FVI_UNROLL
            for (int block = 0; block < blocks; block++, i += FVI_BLOCK) {
                ptrdiff_t offsets[FVI_BLOCK];
                FVI_UNROLL
                for (int k = 0; k < FVI_BLOCK; k++)
                    offsets[k] = fvi_get_patch_offset(patch, (int)src.stride_bytes, i + k);
                uint8x16x4_t planes[2] = {fvi_load_planes(corner, offsets),
                                          fvi_load_planes(corner + src.stride_bytes, offsets)};
                uint8x8x4_t weights = vld4_u8(patch->weights[i]);
                FVI_UNROLL
                for (int c = 0; c < channels; c++) {
                    uint16x8_t sum = vdupq_n_u16(0);
                    FVI_UNROLL
                    for (int tap = 0; tap < FVI_TAPS; tap++)
                        sum = add_tap(sum, tap == 0, planes[tap / 2], tap % 2 * channels + c,
                                      weights.val[tap]);
                    sums[block][c] = sum;
                }
            }
            uint8x16_t results[FV_MAX_CHANNELS];
            FVI_UNROLL
            for (int c = 0; c < channels; c++)
                results[c] = blocks == 2
                                 ? vqrshrn_high_n_u16(vqrshrn_n_u16(sums[0][c], 8), sums[1][c], 8)
                                 : vcombine_u8(vqrshrn_n_u16(sums[0][c], 8), vdup_n_u8(0));
            fvi_store_planes(results, channels, dst);
        }
    }
}

FVI_SCHEDULE_LATE
static void sample_prepared_chunk(const fvi_sample_job *job, size_t first, size_t count,
                                  uint8_t *dst)
{
    FVI_ASSERT(count % FVI_GROUP == 0 && count <= FVI_CHUNK);
    const fvi_coordinates *coordinates = job->coordinates;
    const fv_image *src = &job->sampler->src;
    const fvi_weighted_patch *patches = coordinates->weighted;
    size_t first_group = first / FVI_GROUP;

    if (coordinates->kind < FVI_FROM_THREE_ROW_WEIGHTS)
        fvi_sample_neon.run(job, first, count, dst);
    else if (coordinates->kind != FVI_FROM_PATCH_WEIGHTS)
        fvi_sample_weighted_windows(job, first, count, dst);
    else if (src->channels == 1)
        sample_weighted_patches(src, 1, patches + first_group, count, dst);
    else if (src->channels == 2)
        sample_weighted_patches(src, 2, patches + first_group, count, dst);
    else if (src->channels == 3)
        sample_weighted_patches(src, 3, patches + first_group, count, dst);
    else
        sample_weighted_patches(src, 4, patches + first_group, count, dst);
}

FVI_DEFINE_VARIANT(fvi_sample_prepared, neon, .run = sample_prepared_chunk,
                   .vector_width = FVI_GROUP);
