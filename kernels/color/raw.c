/* NEON kernels of the raw pipeline. Samples become min(max(sample − black, 0)·gain, 1) as
 * floats, since the result must be exact to 2⁻¹⁴ after a matrix with factors of up to 16.
 * Conversion to 32 bits clamps it to 0–1. */
#include "reference/color/raw.h"
#include "kernels/neon.h"

/* Eight samples take `bits` bytes. Each lane looks up its high byte, and the two bytes that hold
 * its low bits. */
static void unpack_samples(uint16_t *dst, const uint8_t *src, int bits, size_t pair_count)
{
    static const uint8_t group_starts[4][8] = {{0, 1, 2, 3, 4, 5, 6, 7},
                                               {0, 0, 0, 0, 5, 5, 5, 5},
                                               {0, 0, 3, 3, 6, 6, 9, 9},
                                               {0, 0, 0, 0, 7, 7, 7, 7}};
    uint16_t group_size = (uint16_t)fvi_get_group_samples(bits), low_bits = (uint16_t)(bits - 8);
    uint16x8_t start = vmovl_u8(vld1_u8(group_starts[low_bits / 2]));
    uint16x8_t index = vandq_u16((uint16x8_t){0, 1, 2, 3, 4, 5, 6, 7}, vdupq_n_u16(group_size - 1));
    uint16x8_t low_bit =
        vmlaq_n_u16(vshlq_n_u16(vaddq_u16(start, vdupq_n_u16(group_size)), 3), index, low_bits);
    uint8x16_t high_order = (uint8x16_t)vorrq_u16(vaddq_u16(start, index), vdupq_n_u16(0xFF00));
    uint8x16_t low_order =
        (uint8x16_t)vmlaq_n_u16(vdupq_n_u16(0x100), vshrq_n_u16(low_bit, 3), 0x101);
    int16x8_t low_shift = vnegq_s16((int16x8_t)vandq_u16(low_bit, vdupq_n_u16(7)));
    int16x8_t high_shift = vdupq_n_s16((int16_t)low_bits);
    uint16x8_t low_mask = vdupq_n_u16((uint16_t)((1 << low_bits) - 1));
    for (size_t i = 0; i < pair_count; i += 8, src += 2 * bits, dst += 16) {
        uint8x16_t bytes[2] = {vld1q_u8(src), vld1q_u8(src + bits)};
        FVI_EACH (k, 2)
            vst1q_u16(
                dst + 8 * k,
                vbslq_u16(low_mask,
                          vshlq_u16((uint16x8_t)vqtbl1q_u8(bytes[k], low_order), low_shift),
                          vshlq_u16((uint16x8_t)vqtbl1q_u8(bytes[k], high_order), high_shift)));
    }
}

FVI_INLINE void normalize_blocks(const fvi_raw_levels *levels, const uint16_t *src, size_t first,
                                 size_t pair_count, bool has_shading)
{
    const fvi_raw_levels local_levels = *levels;
    uint16x8_t black =
        vzip1q_u16(vdupq_n_u16(local_levels.black[0]), vdupq_n_u16(local_levels.black[1]));
    uint16x8_t exponent = vdupq_n_u16(0x4B00); /* as in fvi_convert_u16_minus() */
    for (size_t i = first; i < first + pair_count; i += FVI_RAW_BLOCK, src += 2 * FVI_RAW_BLOCK) {
        float32x4_t values[8];
        FVI_EACH (k, 4) {
            uint16x8x2_t parities = vtrnq_u16(vqsubq_u16(vld1q_u16(src + 8 * k), black), exponent);
            FVI_EACH (parity, 2) {
                float32x4_t gain = has_shading ? vld1q_f32(local_levels.shading[parity] + i + 4 * k)
                                               : vdupq_n_f32(local_levels.gains[parity]);
                values[4 * parity + k] = vmulq_f32(
                    vsubq_f32((float32x4_t)parities.val[parity], vdupq_n_f32(0x1p23f)), gain);
            }
        }
        FVI_EACH (k, 8)
            vst1q_f32(local_levels.planes[k / 4] + i + 4 * (k % 4),
                      vminq_f32(values[k], vdupq_n_f32(1)));
    }
}

static void normalize_samples(const fvi_raw_levels *levels, const uint16_t *src, size_t first,
                              size_t pair_count)
{
    levels->shading[0] ? normalize_blocks(levels, src, first, pair_count, true)
                       : normalize_blocks(levels, src, first, pair_count, false);
}

static void fill_ramp(float *dst, float start, float slope, size_t count)
{
    float32x4_t index = {0, 1, 2, 3};
    for (size_t i = 0; i < count; i += 4, index = vaddq_f32(index, vdupq_n_f32(4)))
        vst1q_f32(dst + i, vaddq_f32(vdupq_n_f32(start), vmulq_n_f32(index, slope)));
}

FVI_INLINE float32x4_t load_sum(const float *a, const float *b)
{
    return vaddq_f32(vld1q_f32(a), vld1q_f32(b));
}

typedef struct {
    float32x4_t value, cost;
} green_estimate;

FVI_INLINE green_estimate estimate_along_axis(float32x4_t center, const float *green_0,
                                              const float *green_1, float32x4_t color_sum)
{
    float32x4_t curvature = vsubq_f32(vaddq_f32(center, center), color_sum);
    float32x4_t gradient =
        vaddq_f32(vabdq_f32(vld1q_f32(green_0), vld1q_f32(green_1)), vabsq_f32(curvature));
    return (green_estimate){
        vaddq_f32(load_sum(green_0, green_1), vmulq_n_f32(curvature, 0.5f)),
        vaddq_f32(vmulq_f32(gradient, gradient), vdupq_n_f32(FVI_RAW_GRADIENT_FLOOR))};
}

static void estimate_green(float *estimates, float *differences, const fvi_raw_row rows[5],
                           int phase, size_t pair_count)
{
    const float *color = rows[2].color, *green = rows[2].green + phase;
    const float *greens[2] = {rows[1].green, rows[3].green},
                *colors[2] = {rows[0].color, rows[4].color};
    for (size_t first = 0; first < pair_count; first += 8) {
        float32x4_t centers[2], results[2];
        FVI_EACH (k, 2) {
            size_t i = first + 4 * k;
            centers[k] = vld1q_f32(color + i);
            green_estimate horizontal = estimate_along_axis(centers[k], green + i - 1, green + i,
                                                            load_sum(color + i - 1, color + i + 1));
            green_estimate vertical = estimate_along_axis(centers[k], greens[0] + i, greens[1] + i,
                                                          load_sum(colors[0] + i, colors[1] + i));
            float32x4_t weight =
                vdivq_f32(horizontal.cost, vaddq_f32(horizontal.cost, vertical.cost));
            results[k] = vmulq_n_f32(
                vaddq_f32(horizontal.value,
                          vmulq_f32(vsubq_f32(vertical.value, horizontal.value), weight)),
                0.5f);
        }
        FVI_EACH (k, 2) {
            vst1q_f32(estimates + first + 4 * k, results[k]);
            vst1q_f32(differences + first + 4 * k, vsubq_f32(centers[k], results[k]));
        }
    }
}

/* For each channel, four 16-bit linear values of the color site, and four of the green one. */
typedef struct {
    uint64_t sites[3][2];
} linear_block;

/* A rendering's rows. In a mosaic, each site has one horizontal neighbor at its own index, and one
 * at a distance of 1, which the `shifted` rows hold. */
typedef struct {
    fvi_raw_row above, row, below, shifted_row;
    const float *shifted_above, *shifted_below, *estimates;
} source_rows;

FVI_INLINE source_rows get_source_rows(const fvi_raw_rendering *rendering,
                                       fv_demosaic_method method)
{
    source_rows rows = {rendering->rows[0], rendering->rows[1], rendering->rows[2],
                        .estimates = rendering->estimates};
    if (method == FV_DEMOSAIC_BILINEAR || method == FV_DEMOSAIC_EDGE_AWARE) {
        ptrdiff_t shift = 2 * (ptrdiff_t)rendering->phase - 1;
        rows.shifted_row = (fvi_raw_row){rows.row.color - shift, rows.row.green + shift};
        rows.shifted_above = rows.above.color + shift;
        rows.shifted_below = rows.below.color + shift;
    }
    return rows;
}

FVI_INLINE linear_block compute_linear(const source_rows *rows, float32x4_t matrix[2][3], size_t i,
                                       fv_demosaic_method method, size_t channels)
{
    const fvi_raw_row *above = &rows->above, *row = &rows->row, *below = &rows->below;
    float32x4x2_t terms[3];
    if (method == FV_DEMOSAIC_BINNING) {
        terms[0] = vld2q_f32(row->color + 2 * i);
        terms[1] = vuzpq_f32(load_sum(row->green + 2 * i, below->green + 2 * i),
                             load_sum(row->green + 2 * i + 4, below->green + 2 * i + 4));
        terms[2] = vld2q_f32(below->color + 2 * i);
    } else if (method == FV_DEMOSAIC_NONE) {
        terms[0] = terms[1] = terms[2] =
            (float32x4x2_t){{vld1q_f32(row->color + i), vld1q_f32(row->green + i)}};
    } else {
        terms[0].val[0] = vld1q_f32(row->color + i);
        terms[0].val[1] = vaddq_f32(terms[0].val[0], vld1q_f32(rows->shifted_row.color + i));
        terms[1].val[1] = vld1q_f32(row->green + i);
        terms[1].val[0] =
            method == FV_DEMOSAIC_EDGE_AWARE
                ? vld1q_f32(rows->estimates + i)
                : vaddq_f32(vaddq_f32(terms[1].val[1], vld1q_f32(rows->shifted_row.green + i)),
                            load_sum(above->green + i, below->green + i));
        terms[2].val[1] = load_sum(above->color + i, below->color + i);
        terms[2].val[0] =
            vaddq_f32(terms[2].val[1], load_sum(rows->shifted_above + i, rows->shifted_below + i));
    }
    linear_block block = {0};
    FVI_EACH (c, channels) {
        uint32x4_t sites[2];
        FVI_EACH (site, 2)
            sites[site] = vcvtq_u32_f32(vaddq_f32(
                vaddq_f32(vmulq_n_f32(terms[0].val[site], vgetq_lane_f32(matrix[site][c], 0)),
                          vmulq_n_f32(terms[1].val[site], vgetq_lane_f32(matrix[site][c], 1))),
                vmulq_n_f32(terms[2].val[site], vgetq_lane_f32(matrix[site][c], 2))));
        uint64x2_t halves = (uint64x2_t)fvi_unzip_high_halves(sites[0], sites[1]);
        block.sites[c][0] = vgetq_lane_u64(halves, 0);
        block.sites[c][1] = vgetq_lane_u64(halves, 1);
    }
    return block;
}

/* The tone table is too large for TBL, so the lookups are scalar. */
FVI_INLINE void store_tones(uint8_t *const dst[2], const linear_block *block, const void *table,
                            size_t channels, fv_type type)
{
    int bits = fvi_get_tone_bits(type);
    size_t bytes = fvi_get_element_bytes(type);
    FVI_EACH (i, 2 * channels) {
        size_t c = i / 2, site = i % 2;
        uint16_t tones[4];
        FVI_EACH (k, 4)
            tones[k] = (uint16_t)fvi_load_int(
                table, block->sites[c][site] >> (16 * k + 16 - bits) & ((1u << bits) - 1), type);
        FVI_EACH (k, 4)
            memcpy(dst[site] + (2 * k * channels + c) * bytes, &tones[k], bytes);
    }
}

/* With enough registers, the lookups of U8 RGB lag one block behind the arithmetic, so that the
 * integer and vector units overlap. */
FVI_INLINE void render_blocks(const fvi_raw_rendering *rendering, uint8_t *dst, size_t first,
                              size_t pair_count, fv_demosaic_method method, size_t channels,
                              fv_type type)
{
    const source_rows rows = get_source_rows(rendering, method);
    const void *table = rendering->table;
    float32x4_t matrix[2][3];
    FVI_EACH (k, 6)
        matrix[k / 3][k % 3] = vld1q_f32(rendering->matrix[k / 3][k % 3]);
    size_t pixel_bytes = channels * fvi_get_element_bytes(type), phase = (size_t)rendering->phase;
    uint8_t *sites[2] = {dst + phase * pixel_bytes, dst + (1 - phase) * pixel_bytes};
    size_t lag = FVI_HAS_32_VECTORS && channels == 3 && type == FV_U8 ? FVI_RENDER_PAIRS : 0;
    linear_block previous = {0};
    if (lag)
        previous = compute_linear(&rows, matrix, first, method, channels);
    for (size_t i = first + lag, end = i + pair_count; i < end; i += FVI_RENDER_PAIRS) {
        linear_block block = compute_linear(&rows, matrix, i, method, channels);
        store_tones(sites, lag ? &previous : &block, table, channels, type);
        previous = block;
        FVI_EACH (site, 2)
            sites[site] += 2 * FVI_RENDER_PAIRS * pixel_bytes;
    }
}

FVI_INLINE void render_by_method(const fvi_raw_rendering *rendering, void *dst, size_t first,
                                 size_t count, size_t channels, fv_type type)
{
    if (rendering->method == FV_DEMOSAIC_BILINEAR)
        render_blocks(rendering, dst, first, count, FV_DEMOSAIC_BILINEAR, channels, type);
    else if (rendering->method == FV_DEMOSAIC_EDGE_AWARE)
        render_blocks(rendering, dst, first, count, FV_DEMOSAIC_EDGE_AWARE, channels, type);
    else if (rendering->method == FV_DEMOSAIC_BINNING)
        render_blocks(rendering, dst, first, count, FV_DEMOSAIC_BINNING, channels, type);
    else
        render_blocks(rendering, dst, first, count, FV_DEMOSAIC_NONE, channels, type);
}

static void render_pairs(const fvi_raw_rendering *rendering, void *dst, size_t first,
                         size_t pair_count)
{
    if (rendering->type == FV_U8)
        rendering->channels == 3 ? render_by_method(rendering, dst, first, pair_count, 3, FV_U8)
                                 : render_by_method(rendering, dst, first, pair_count, 1, FV_U8);
    else
        rendering->channels == 3 ? render_by_method(rendering, dst, first, pair_count, 3, FV_U16)
                                 : render_by_method(rendering, dst, first, pair_count, 1, FV_U16);
}

static void quantize_samples(uint16_t *dst, const float *src, size_t count)
{
    for (size_t i = 0; i < count; i += 8)
        vst1q_u16(dst + i, fvi_unzip_high_halves(vcvtq_n_u32_f32(vld1q_f32(src + i), 32),
                                                 vcvtq_n_u32_f32(vld1q_f32(src + i + 4), 32)));
}

FVI_DEFINE_VARIANT(fvi_raw, neon, .unpack = unpack_samples, .normalize = normalize_samples,
                   .fill_ramp = fill_ramp, .estimate_green = estimate_green, .render = render_pairs,
                   .quantize = quantize_samples);
