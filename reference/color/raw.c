/* Scalar kernels of the raw pipeline; see raw.h. Samples are floats from 0 to 1. */
#include "reference/color/raw.h"

#include <math.h>

static void unpack_samples(uint16_t *dst, const uint8_t *src, int bits, size_t pair_count)
{
    int group_size = fvi_get_group_samples(bits), low_bits = bits - 8;
    for (size_t x = 0; x < 2 * pair_count; x += (size_t)group_size, src += group_size * bits / 8) {
        uint32_t packed_low_bits;
        memcpy(&packed_low_bits, src + group_size, sizeof packed_low_bits);
        for (int i = 0; i < group_size; i++, packed_low_bits >>= low_bits)
            *dst++ = (uint16_t)((uint32_t)src[i] << low_bits |
                                (packed_low_bits & ((1u << low_bits) - 1)));
    }
}

static void normalize_samples(const fvi_raw_levels *levels, const uint16_t *src, size_t first,
                              size_t pair_count)
{
    for (size_t parity = 0; parity < 2; parity++) {
        for (size_t i = 0; i < pair_count; i++) {
            float gain =
                levels->shading[0] ? levels->shading[parity][first + i] : levels->gains[parity];
            float value = (float)fvi_max(src[2 * i + parity] - levels->black[parity], 0) * gain;
            levels->planes[parity][first + i] = value < 1 ? value : 1;
        }
    }
}

static void fill_ramp(float *dst, float start, float slope, size_t count)
{
    for (size_t i = 0; i < count; i++)
        dst[i] = start + slope * (float)i;
}

typedef struct {
    float value, cost;
} green_estimate;

/* Twice the estimate along one axis, from the greens and the colours on both sides. */
FVI_INLINE green_estimate estimate_along_axis(float center, float green_0, float green_1,
                                              float color_0, float color_1)
{
    float curvature = (center + center) - (color_0 + color_1);
    float gradient = fabsf(green_0 - green_1) + fabsf(curvature);
    return (green_estimate){(green_0 + green_1) + curvature * 0.5f,
                            gradient * gradient + FVI_RAW_GRADIENT_FLOOR};
}

static void estimate_green(float *estimates, float *differences, const fvi_raw_row rows[5],
                           int phase, size_t pair_count)
{
    const float *color = rows[2].color, *green = rows[2].green + phase;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)pair_count; i++) {
        green_estimate horizontal =
            estimate_along_axis(color[i], green[i - 1], green[i], color[i - 1], color[i + 1]);
        green_estimate vertical = estimate_along_axis(color[i], rows[1].green[i], rows[3].green[i],
                                                      rows[0].color[i], rows[4].color[i]);
        estimates[i] =
            (horizontal.value + (vertical.value - horizontal.value) *
                                    (horizontal.cost / (horizontal.cost + vertical.cost))) *
            0.5f;
        differences[i] = color[i] - estimates[i];
    }
}

/* The three inputs of the matrix at one site of pair `i`. */
static void gather_terms(const fvi_raw_rendering *rendering, ptrdiff_t i, int site, float terms[3])
{
    const fvi_raw_row *above = &rendering->rows[0], *row = &rendering->rows[1],
                      *below = &rendering->rows[2];
    ptrdiff_t right = i + rendering->phase, left = right - 1;
    if (rendering->method == FV_DEMOSAIC_BINNING) {
        i = 2 * i + site;
        terms[0] = row->color[i];
        terms[1] = row->green[i] + below->green[i];
        terms[2] = below->color[i];
    } else if (rendering->method == FV_DEMOSAIC_NONE) {
        terms[0] = terms[1] = terms[2] = (site ? row->green : row->color)[i];
    } else if (site) {
        terms[0] = row->color[i - rendering->phase] + row->color[i - rendering->phase + 1];
        terms[1] = row->green[i];
        terms[2] = above->color[i] + below->color[i];
    } else {
        terms[0] = row->color[i];
        terms[1] =
            rendering->method == FV_DEMOSAIC_EDGE_AWARE
                ? rendering->estimates[i]
                : (row->green[left] + row->green[right]) + (above->green[i] + below->green[i]);
        terms[2] =
            (above->color[left] + below->color[left]) + (above->color[right] + below->color[right]);
    }
}

static void render_pairs(const fvi_raw_rendering *rendering, void *dst, size_t first,
                         size_t pair_count)
{
    int shift = 32 - fvi_get_tone_bits(rendering->type);
    for (size_t x = 0, element = 0; x < 2 * pair_count; x++) {
        int site = (int)(x & 1) ^ rendering->phase;
        float terms[3];
        gather_terms(rendering, (ptrdiff_t)(first + x / 2), site, terms);
        for (int c = 0; c < rendering->channels; c++) {
            const float *row = rendering->matrix[site][c];
            uint32_t linear =
                fvi_truncate_to_u32(terms[0] * row[0] + terms[1] * row[1] + terms[2] * row[2]);
            fvi_store_int(dst, element++, rendering->type,
                          fvi_load_int(rendering->table, linear >> shift, rendering->type));
        }
    }
}

static void quantize_samples(uint16_t *dst, const float *src, size_t count)
{
    for (size_t i = 0; i < count; i++)
        dst[i] = (uint16_t)(fvi_truncate_to_u32(src[i] * 0x1p32f) >> 16);
}

FVI_DEFINE_VARIANT(fvi_raw, scalar, .unpack = unpack_samples, .normalize = normalize_samples,
                   .fill_ramp = fill_ramp, .estimate_green = estimate_green, .render = render_pairs,
                   .quantize = quantize_samples);
