/* The scalar kernels of CLAHE on U8; clahe.h gives the formula and its range. */
#include "reference/statistics/clahe.h"

static void interleave_tables_scalar(const uint8_t *const tables[4], uint8_t *quads)
{
    for (size_t i = 0; i < 4 * 256; i++)
        quads[i] = tables[i % 4][i / 4];
}

FVI_DEFINE_VARIANT(fvi_clahe_interleave, scalar, .run = interleave_tables_scalar);

static void gather_quads_scalar(const uint8_t *src, const uint32_t *table, uint32_t *quads,
                                size_t count)
{
    for (size_t i = 0; i < count; i++)
        quads[i] = table[src[i]];
}

FVI_DEFINE_VARIANT(fvi_clahe_gather, scalar, .run = gather_quads_scalar);

FVI_SCALAR_KERNEL(fvi_clahe_blend)
{
    const uint8_t *quad = fvi_get_input(args, 0), *weights = fvi_get_input(args, 1);
    int lower_q15 = *(const int16_t *)args->params;
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++, quad += 4) {
        int upper_q8 = quad[0] * 256 + (quad[1] - quad[0]) * weights[i];
        int lower_q8 = quad[2] * 256 + (quad[3] - quad[2]) * weights[i];
        int step_q7 = (((lower_q8 - upper_q8) >> 1) * lower_q15 + 0x4000) >> 15;
        dst[i] = fvi_saturate_u8(((upper_q8 >> 1) + step_q7 + 64) >> 7);
    }
}
