/* The scalar bicubic sampler, which copies the sixteen taps of each pixel and blends them. */
#include "reference/geometry/sample_cubic.h"

#include "reference/common/layout.h"

enum { PATCH_PITCH = 4 * FVI_MAX_SAMPLE_BYTES };

/* Copies the 4×4 pixels around a position, with the border applied. */
static void copy_patch(const fvi_sampler *sampler, fvi_position position, uint8_t *patch)
{
    size_t pixel_bytes = sampler->pixel_bytes;
    int columns[4];
    for (int x = 0; x < 4; x++)
        columns[x] =
            fvi_get_border_index(sampler->mode, (position.x_q8 >> 8) - 1 + x, sampler->src.width);
    for (int y = 0; y < 4; y++, patch += PATCH_PITCH) {
        int row =
            fvi_get_border_index(sampler->mode, (position.y_q8 >> 8) - 1 + y, sampler->src.height);
        const uint8_t *src = fv_image_row(&sampler->src, fvi_max(row, 0));
        if (row >= 0 && columns[0] >= 0 && columns[3] == columns[0] + 3) {
            memcpy(patch, src + (size_t)columns[0] * pixel_bytes, 4 * pixel_bytes);
            continue;
        }
        for (size_t x = 0; x < 4; x++)
            memcpy(patch + x * pixel_bytes,
                   (row | columns[x]) < 0 ? sampler->constant
                                          : src + (size_t)columns[x] * pixel_bytes,
                   pixel_bytes);
    }
}

/* The terms of the contract: `left` and `right` without their factor of ¾, and `ramp`. */
typedef struct {
    int left_q17, right_q17, ramp_q16;
} cubic_terms;

static cubic_terms compute_terms(int fraction_q16)
{
    int c_q16 = fraction_q16 - 32768;
    int g_q17 = fvi_max(INT16_MAX - fvi_multiply_q15_rounded(c_q16, c_q16), 0);
    int product_q18 = fvi_multiply_q15_rounded(g_q17, c_q16);
    int left = (g_q17 - product_q18) >> 1, right = (g_q17 + product_q18) >> 1;
    return (cubic_terms){left, right, c_q16 + (product_q18 >> 3)};
}

/* Rows and vertical weights are both negated, since Q15 has −1 but not 1. */
static void blend_bytes(const uint8_t *patch, int x_q16, int y_q16, int channels, uint8_t *dst)
{
    cubic_terms x = compute_terms(x_q16), y = compute_terms(y_q16);
    int left = fvi_multiply_q15_rounded(x.left_q17, 192),
        right = fvi_multiply_q15_rounded(x.right_q17, 192), ramp = (x.ramp_q16 + 32) >> 6;
    const int weights_q10[4] = {-left, 512 - ramp + left, 512 + ramp + right, -right};
    int top = fvi_multiply_q15_rounded(y.left_q17, 6144),
        bottom = fvi_multiply_q15_rounded(y.right_q17, 6144);
    const int negated_q15[4] = {top, fvi_max(((INT16_MIN + y.ramp_q16) >> 1) - top, INT16_MIN),
                                fvi_max(((INT16_MIN - y.ramp_q16) >> 1) - bottom, INT16_MIN),
                                bottom};
    for (int c = 0; c < channels; c++) {
        int sum_q6 = 0;
        for (int row = 0; row < 4; row++) {
            int row_q10 = 0;
            for (int tap = 0; tap < 4; tap++)
                row_q10 += patch[row * PATCH_PITCH + tap * channels + c] * weights_q10[tap];
            sum_q6 += fvi_multiply_q15_rounded((8 - row_q10) >> 4, negated_q15[row]);
        }
        dst[c] = fvi_saturate_u8((sum_q6 + 32) >> 6);
    }
}

static void blend_floats(const uint8_t *patch, int x_q16, int y_q16, const fv_image *src, void *dst)
{
    float weights[4], sums[4 * FV_MAX_CHANNELS] = {0};
    fvi_compute_cubic_weights(y_q16, weights);
    for (size_t i = 0; i < 4 * (size_t)src->channels; i++) {
        float taps[4];
        for (size_t y = 0; y < 4; y++)
            taps[y] = fvi_load_float(patch + y * PATCH_PITCH, i, src->type);
        sums[i] = y_q16 ? (taps[0] * weights[0] + taps[1] * weights[1]) +
                              (taps[2] * weights[2] + taps[3] * weights[3])
                        : taps[1];
    }
    fvi_finish_cubic_pixel(sums, x_q16, src->channels, src->type, dst);
}

static void sample_cubic_chunk(const fvi_sample_job *job, size_t first, size_t count, uint8_t *dst)
{
    const fvi_sampler *sampler = job->sampler;
    for (size_t i = first; i < first + count; i++, dst += sampler->pixel_bytes) {
        fvi_position position = fvi_get_sample_position(job->coordinates, i, sampler->precision);
        if (position.x_q8 == FVI_INVALID_COORDINATE) {
            memcpy(dst, sampler->constant, sampler->pixel_bytes);
            continue;
        }
        _Alignas(float) uint8_t patch[4 * PATCH_PITCH];
        copy_patch(sampler, position, patch);
        int x_q16 = (position.x_q8 & 255) << 8 | position.fine_x,
            y_q16 = (position.y_q8 & 255) << 8 | position.fine_y;
        if (sampler->src.type == FV_U8)
            blend_bytes(patch, x_q16, y_q16, sampler->src.channels, dst);
        else
            blend_floats(patch, x_q16, y_q16, &sampler->src, dst);
    }
}

FVI_DEFINE_VARIANT(fvi_sample_cubic, scalar, .run = sample_cubic_chunk);
