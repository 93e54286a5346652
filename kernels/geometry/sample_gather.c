/* Bilinear U8 at interior offsets, with the formula and ranges of bilinear.h. One 8-byte load from
 * each of two rows holds a pixel's left and right taps, and a transposition puts each byte of eight
 * such loads in half a vector. */
#include "kernels/geometry/sample_tune.h"

#include "kernels/geometry/sample_gather.h"
#include "kernels/geometry/sample_planes.h"

/* Each channel of eight pixels. */
FVI_INLINE void blend_block(const uint8_t *const rows[2], int channels, const int32_t *offsets,
                            const fvi_fractions *fractions, size_t first,
                            fvi_bilinear_partial *blends)
{
    ptrdiff_t wide_offsets[FVI_BLOCK];
    FVI_UNROLL
    for (int k = 0; k < FVI_BLOCK; k++)
        wide_offsets[k] = offsets[k];
    uint8x16x4_t top = fvi_load_planes(rows[0], wide_offsets),
                 bottom = fvi_load_planes(rows[1], wide_offsets);
    uint8x16_t fraction_y = fvi_load_duplicated(fractions->y + first);
    int16x8_t centered_x_q16 = vshll_n_s8(vld1_s8(fractions->centered_x + first), 8);
    uint16x8_t columns[2 * FV_MAX_CHANNELS]; /* the left pixel's channels, then the right one's */
    FVI_UNROLL
    for (int k = 0; k < channels; k++) {
        uint16x8x2_t column_pair = fvi_blend_v(top.val[k], bottom.val[k], fraction_y);
        columns[2 * k] = column_pair.val[0];
        columns[2 * k + 1] = column_pair.val[1];
    }
    FVI_UNROLL
    for (int c = 0; c < channels; c++)
        blends[c] = fvi_blend_h(columns[c], columns[channels + c], centered_x_q16);
}

FVI_INLINE void store_blends(const fvi_bilinear_partial *blends, int channels, uint8_t *dst)
{
    uint8x16_t planes[FV_MAX_CHANNELS];
    FVI_UNROLL
    for (int c = 0; c < channels; c++)
        planes[c] = fvi_get_unrolled_blocks(channels) == 2
                        ? fvi_finish_blends(blends[c], blends[channels + c])
                        : vcombine_u8(fvi_finish_blend(blends[c]), vdup_n_u8(0));
    fvi_store_planes(planes, channels, dst);
}

FVI_INLINE void gather_channels(const fvi_sample_job *job, int channels,
                                const fvi_fractions *fractions, size_t step_bytes, size_t first,
                                size_t count, uint8_t *dst)
{
    const int32_t *offsets = job->scratch->offsets;
    const uint8_t *const rows[2] = {job->sampler->src.data, job->sampler->rows[1]};
    int blocks = fvi_get_unrolled_blocks(channels);
    for (size_t i = first, end = first + count; i < end; i += blocks * FVI_BLOCK) {
        const void *group = (const uint8_t *)fractions + i / FVI_GROUP * step_bytes;
        fvi_bilinear_partial blends[2 * FV_MAX_CHANNELS];
        FVI_UNROLL
        for (int block = 0; block < blocks; block++)
            blend_block(rows, channels, offsets + i + block * FVI_BLOCK, group,
                        i % FVI_GROUP + block * FVI_BLOCK, blends + block * channels);
        store_blends(blends, channels, dst);
        dst += blocks * channels * FVI_BLOCK;
    }
}

void fvi_gather_bilinear(const fvi_sample_job *job, const fvi_fractions *fractions,
                         size_t step_bytes, size_t first, size_t count, uint8_t *dst)
{
    switch (job->sampler->src.channels) {
    case 1: gather_channels(job, 1, fractions, step_bytes, first, count, dst); break;
    case 2: gather_channels(job, 2, fractions, step_bytes, first, count, dst); break;
    case 3: gather_channels(job, 3, fractions, step_bytes, first, count, dst); break;
    default: gather_channels(job, 4, fractions, step_bytes, first, count, dst);
    }
}
