/* Correlation with a template by a two-dimensional number-theoretic transform of overlapping tiles.
 *
 * It gives Σ P·(T − 128). For a given template that spans at most 255·128·256², which is less than
 * the modulus, so the residue determines it. */
#pragma once

#include "reference/analysis/ntt.h"
#include "src/common/operation.h"

enum { FVI_MAX_TILE_SIDE = 768, FVI_NTT_CENTER = 128 };

typedef struct {
    size_t width, height;  /* of a tile */
    size_t step_x, step_y; /* its valid outputs */
    const fvi_ntt_columns_variant *columns;
    const fvi_ntt_multiply_variant *multiply;
    const fvi_ntt_transpose_variant *transpose;
    const fvi_ntt_load_variant *load;
    const fvi_ntt_store_variant *store;
} fvi_ntt_plan;

typedef struct {
    fvi_twiddles twiddles[2]; /* forward and inverse */
    /* The rows of a strip, by x and by y. A strip of outputs may read past the tile's side. */
    uint16_t orders[2][FVI_MAX_TILE_SIDE + FVI_NTT_STRIP];
    uint32_t bias;                    /* minus the smallest possible result */
    _Alignas(16) uint32_t spectrum[]; /* one tile, as strips of its transposition */
} fvi_ntt_template;

/* Chooses the cheapest tile for this many outputs. Returns its cost in butterfly elements. */
uint64_t fvi_plan_ntt(fv_context *fv, const fv_image *pattern, int width, int height,
                      fvi_ntt_plan *plan);

/* The `scratch` of the functions below: a tile, and one strip of its transposition. */
FVI_INLINE size_t fvi_get_ntt_scratch_bytes(const fvi_ntt_plan *plan)
{
    return plan->width * (plan->height + FVI_NTT_STRIP) * sizeof(uint32_t);
}

void fvi_transform_template(const fvi_ntt_plan *plan, const fv_image *pattern,
                            fvi_ntt_template *dst, uint32_t *scratch);

/* Outputs of one tile: at most the plan's steps. Its source has all the tile's rows. Rows of both
 * are accessed up to a multiple of FVI_NTT_STRIP elements. */
typedef struct {
    const uint8_t *src;
    uint32_t *dst;
    size_t src_stride, dst_stride, column_count, row_count;
} fvi_ntt_tile;

void fvi_correlate_tile(const fvi_ntt_plan *plan, const fvi_ntt_template *pattern,
                        const fvi_ntt_tile *tile, uint32_t *scratch);
