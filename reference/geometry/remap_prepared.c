/* The scalar sampler of weighted groups: dst = (Σ tap·weight + 128) >> 8, where Σ weight = 256. */
#include "reference/geometry/remap_prepared.h"

/* The weighted sum of the two taps in one row. The right tap is at `tap_step`. */
FVI_INLINE int sum_tap_pair(const uint8_t *taps, int tap_step, const uint8_t *weights)
{
    return taps[0] * weights[0] + taps[tap_step] * weights[1];
}

static uint8_t sample_weighted_window(const fv_image *src, const fvi_coordinates *coordinates,
                                      size_t i)
{
    const fvi_weighted_windows *group =
        (const fvi_weighted_windows *)coordinates->weighted + i / FVI_GROUP;
    int block = (int)(i % FVI_GROUP / FVI_BLOCK), lane = (int)(i % FVI_BLOCK);
    uint8_t weights[FVI_TAPS], *implied = weights + (block % 2 ? 2 : 3), total = 0;
    for (int tap = 0; tap < FVI_TAPS; tap++) {
        int index = fvi_get_weights_index(block, tap);
        weights[tap] = index < 0 ? 0 : group->weights[block / 2][index * FVI_BLOCK + lane];
        total = (uint8_t)(total + weights[tap]);
    }
    *implied = (uint8_t)(256 - total);
    int cell = coordinates->patterns_end[group->pattern[block] + lane];
    int x = group->left[block] + cell % FVI_WINDOW_WIDTH;
    const uint8_t *even =
        fv_image_row(src, group->top[block] + (cell & FVI_LOWER_EVEN_ROW ? 2 : 0));
    const uint8_t *odd = fv_image_row(src, group->top[block] + (cell & FVI_LOWER_ODD_ROW ? 3 : 1));
    int sum = sum_tap_pair(even + x, 1, weights) + sum_tap_pair(odd + x, 1, weights + 2);
    return (uint8_t)((sum + 128) >> 8);
}

static void sample_weighted_patch(const fv_image *src, const fvi_weighted_patch *patch, size_t i,
                                  uint8_t *dst)
{
    const uint8_t *top = fvi_get_patch_corner(src, src->channels, patch) +
                         patch->row[i] * src->stride_bytes + patch->byte[i];
    for (int c = 0; c < src->channels; c++) {
        int sum = sum_tap_pair(top + c, src->channels, patch->weights[i]) +
                  sum_tap_pair(top + src->stride_bytes + c, src->channels, patch->weights[i] + 2);
        dst[c] = (uint8_t)((sum + 128) >> 8);
    }
}

static void sample_prepared_chunk(const fvi_sample_job *job, size_t first, size_t count,
                                  uint8_t *dst)
{
    FVI_ASSERT(count <= FVI_CHUNK);
    const fvi_coordinates *coordinates = job->coordinates;
    if (coordinates->kind < FVI_FROM_THREE_ROW_WEIGHTS) {
        fvi_sample_scalar.run(job, first, count, dst);
        return;
    }
    const fv_image src = job->sampler->src;
    const fvi_weighted_patch *patches = coordinates->weighted;
    bool in_patches = coordinates->kind == FVI_FROM_PATCH_WEIGHTS;

    for (size_t i = first, end = i + count; i < end; i++, dst += src.channels) {
        if (in_patches)
            sample_weighted_patch(&src, &patches[i / FVI_GROUP], i % FVI_GROUP, dst);
        else
            *dst = sample_weighted_window(&src, coordinates, i);
    }
}

FVI_DEFINE_VARIANT(fvi_sample_prepared, scalar, .run = sample_prepared_chunk);
