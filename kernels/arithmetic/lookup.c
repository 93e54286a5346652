/* NEON table lookups: dst = table[src]. U8 holds the table in registers for TBL. */
#include "reference/arithmetic/lookup.h"
#include "kernels/neon.h"

#ifdef __aarch64__
enum { VECTOR_COUNT = 3, SCALAR_PIXELS = 16, BLOCK_PIXELS = 16 * VECTOR_COUNT + SCALAR_PIXELS };

/* Pixels that the integer units look up while the vector units are busy. */
typedef struct {
    uint64_t pixels[2], results[2], values[SCALAR_PIXELS];
} scalar_lookups;

/* Step k extracts pixel k, loads the entry of the one before, and inserts that of an earlier one.
 */
FVI_INLINE void advance_lookups(scalar_lookups *lookups, const uint8_t *table, size_t step)
{
    if (step < SCALAR_PIXELS)
        lookups->values[step] = lookups->pixels[step / 8] >> step % 8 * 8 & 255;
    if (step - 1 < SCALAR_PIXELS)
        lookups->values[step - 1] = table[lookups->values[step - 1]];
    if (step - 3 < SCALAR_PIXELS)
        lookups->results[(step - 3) / 8] |= lookups->values[step - 3] << (step - 3) % 8 * 8;
}

/* The table fills sixteen registers. A lookup gives 0 for an index outside its quarter. */
FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_lookup_u8, .vector_width = BLOCK_PIXELS)
{
    const uint8_t *table = fvi_get_lookup_table(args), *src = fvi_get_input(args, 0);
    const uint8x16x4_t first = fvi_load_64(table), second = fvi_load_64(table + 64);
    const uint8x16x4_t third = fvi_load_64(table + 128), fourth = fvi_load_64(table + 192);
    for (uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count; dst < end;
         src += BLOCK_PIXELS, dst += BLOCK_PIXELS) {
        scalar_lookups lookups;
        uint8x16_t indices[VECTOR_COUNT], results[VECTOR_COUNT], parts[VECTOR_COUNT];
        size_t step = 0;
        lookups.results[0] = lookups.results[1] = 0;
        memcpy(lookups.pixels, src + BLOCK_PIXELS - SCALAR_PIXELS, sizeof lookups.pixels);
        FVI_EACH (v, VECTOR_COUNT)
            indices[v] = vld1q_u8(src + 16 * v);
        FVI_EACH (v, VECTOR_COUNT) {
            results[v] = vqtbl4q_u8(first, indices[v]);
            advance_lookups(&lookups, table, step++);
        }
        FVI_EACH (quarter, 3) {
            FVI_EACH (v, VECTOR_COUNT)
                indices[v] = vsubq_u8(indices[v], vdupq_n_u8(64));
            FVI_EACH (v, VECTOR_COUNT) {
                parts[v] = vqtbl4q_u8(quarter == 0   ? second
                                      : quarter == 1 ? third
                                                     : fourth,
                                      indices[v]);
                advance_lookups(&lookups, table, step++);
            }
            FVI_EACH (v, VECTOR_COUNT) {
                results[v] = vorrq_u8(results[v], parts[v]);
                advance_lookups(&lookups, table, step++);
            }
        }
        FVI_EACH (i, 2) {
            uint64_t word = lookups.results[i];
            memcpy(dst + BLOCK_PIXELS - SCALAR_PIXELS + 8 * i, &word, sizeof word);
        }
        fvi_store_vectors(dst, results, VECTOR_COUNT);
    }
}

FVI_DEFINE_VARIANT(fvi_lookup_u8, dot, .run = fvi_lookup_u8_neon_kernel,
                   .vector_width = BLOCK_PIXELS);

#ifdef FVI_BUILD_CORE_VARIANTS
/* On a Cortex-A72 a TBL of four registers is 14 operations, so the vector units take 4.25 dispatch
 * slots per pixel. An extraction, a load and a store take 3. */
FVI_IN_ORDER
FVI_TIER_KERNEL(fvi_lookup_u8, neon_out_of_order, .vector_width = 32)
{
    const uint8_t *table = fvi_get_lookup_table(args), *src = fvi_get_input(args, 0);
    for (uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count; dst < end;
         src += 32, dst += 32) {
        uint64_t pixels[4];
        memcpy(pixels, src, sizeof pixels);
        FVI_EACH (word, 4) {
            FVI_EACH (i, 8)
                dst[8 * word + i] = table[pixels[word] >> 8 * i & 255];
        }
    }
}
#endif
#else
/* The table would fill every register, so each 32-byte part is applied to 64 pixels at a time. */
FVI_NEON_KERNEL(fvi_lookup_u8, .vector_width = 64)
{
    const uint8_t *table = fvi_get_lookup_table(args), *src = fvi_get_input(args, 0);
    for (uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count; dst < end;
         src += 64, dst += 64) {
        uint8x8_t indices[8], results[8];
        FVI_UNROLL
        for (size_t v = 0; v < 8; v++)
            results[v] = indices[v] = vld1_u8(src + 8 * v);
        for (size_t part = 0; part < 256; part += 32) {
            uint8x8x4_t entries =
                fvi_make_table_32(vld1q_u8(table + part), vld1q_u8(table + part + 16));
            FVI_UNROLL
            for (size_t v = 0; v < 8; v++) {
                results[v] = vtbx4_u8(results[v], entries, indices[v]);
                indices[v] = vsub_u8(indices[v], vdup_n_u8(32));
            }
        }
        FVI_UNROLL
        for (size_t v = 0; v < 8; v++)
            vst1_u8(dst + 8 * v, results[v]);
    }
}
#endif

/* NEON cannot gather: vectors clamp the values, and integer loads fetch the entries. */
FVI_NEON_KERNEL(fvi_lookup_s16, .vector_width = 16)
{
    const fvi_lookup_params params = *(const fvi_lookup_params *)args->params;
    const int16_t *table =
                      (const int16_t *)fvi_get_lookup_table(args) + (params.first + params.offset),
                  *src = fvi_get_input(args, 0);
    int16x8_t first = vdupq_n_s16(params.first), last = vdupq_n_s16(params.last);
    for (int16_t *dst = fvi_get_output(args, 0), *end = dst + args->count; dst < end;
         src += 16, dst += 16) {
        uint16_t indices[16];
        FVI_UNROLL
        for (size_t i = 0; i < 16; i += 8)
            vst1q_u16(indices + i,
                      vsubq_u16((uint16x8_t)vminq_s16(vmaxq_s16(vld1q_s16(src + i), first), last),
                                (uint16x8_t)first));
        FVI_UNROLL
        for (size_t i = 0; i < 16; i += 4) {
            int16_t entries[4] = {table[indices[i]], table[indices[i + 1]], table[indices[i + 2]],
                                  table[indices[i + 3]]};
            FVI_UNROLL
            for (size_t k = 0; k < 4; k++)
                dst[i + k] = entries[k];
        }
    }
}
