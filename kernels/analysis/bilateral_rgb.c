/* The bilateral filter of RGB with a radius of 1 or 2. Two pixels have the same weight for each
 * other, so a tile's roots are looked up once for each pair. */
#include "kernels/analysis/bilateral.h"

/* Copies `width` + 4 pixels of each row that the radius needs. */
FVI_INLINE void load_tile(fvi_bilateral_tile *tile, const fvi_kernel_args *args, size_t left,
                          size_t width, int radius)
{
    for (int y = -radius; y < FVI_BILATERAL_ROWS + radius; y++) {
        const uint8_t *src =
            (const uint8_t *)fvi_get_input_row(args, 0, y) + ((ptrdiff_t)left - 2) * 3;
        for (size_t start = 0; start <= width; start += 16) {
            size_t x = fvi_min_size(start, width - 12);
            uint8x16x3_t pixels = vld3q_u8(src + 3 * x);
            FVI_EACH (c, 3)
                vst1q_u8(tile->bytes[y + 2][c] + x, pixels.val[c]);
        }
    }
}

/* δ between the pixels at two offsets in `bytes`, saturated to 255. */
FVI_INLINE uint8x16_t compute_distances(const uint8_t *first, const uint8_t *second)
{
    uint8x16_t sum = vabdq_u8(vld1q_u8(first), vld1q_u8(second));
    FVI_EACH (c, 2)
        sum = vqaddq_u8(sum, vabdq_u8(vld1q_u8(first + (c + 1) * FVI_BILATERAL_PITCH),
                                      vld1q_u8(second + (c + 1) * FVI_BILATERAL_PITCH)));
    return sum;
}

/* The roots of one ring, for two rows at a time. Axis i is the pair of tap i. */
FVI_INLINE void look_up_ring(fvi_bilateral_tile *tile, const fvi_bilateral_table *table,
                             size_t width, size_t ring)
{
    const ptrdiff_t row_bytes = sizeof tile->bytes[0];
    /* The two pixels of each axis, from the corner of their bounding box. */
    ptrdiff_t ends[2][2];
    FVI_EACH (axis, 2) {
        int dx = fvi_bilateral_rings[ring][axis][0], dy = fvi_bilateral_rings[ring][axis][1];
        ends[axis][0] = fvi_max(dx, 0);
        ends[axis][1] = fvi_max(-dx, 0) - dy * row_bytes;
    }
    /* Rings 0 and 1 have an odd count of rows, so two of their row pairs overlap. */
    for (size_t y = ring < 2; y < FVI_BILATERAL_ROWS + 2; y += y == 1 ? 1 : 2) {
        for (size_t start = 0; start <= width; start += 16) {
            size_t x = fvi_min_size(start, width - 14);
            uint8x16_t distances[4], roots[4];
            FVI_EACH (i, 4) {
                const uint8_t *corner = (const uint8_t *)tile->bytes + (y + i / 2) * row_bytes + x;
                distances[i] = compute_distances(corner + ends[i % 2][0], corner + ends[i % 2][1]);
            }
            size_t max_distance = vmaxvq_u8(fvi_get_max_of_four(distances));
            fvi_look_up_64(table->roots[ring], 0, distances, roots);
            fvi_look_up_range(table->roots[ring], 64, max_distance, distances, roots);
            FVI_EACH (i, 4)
                vst1q_u8(tile->roots[y + i / 2][ring][i % 2] + x, roots[i]);
        }
    }
}

/* The first pixel of a block in the tile's arrays. */
typedef struct {
    const uint8_t *bytes, *roots;
} tile_cursor;

/* From a pixel to one of its taps in `bytes`, and to that tap's root. */
FVI_INLINE ptrdiff_t get_tap_offset(size_t ring, size_t tap)
{
    const int8_t *offset = fvi_bilateral_rings[ring][tap];
    return (ptrdiff_t)3 * FVI_BILATERAL_PITCH * offset[1] + offset[0];
}

FVI_INLINE ptrdiff_t get_root_offset(size_t ring, size_t tap)
{
    const int8_t *offset = fvi_bilateral_rings[ring][tap];
    ptrdiff_t plane =
        2 * ((ptrdiff_t)fvi_min(offset[1], 0) * FVI_BILATERAL_RINGS + (ptrdiff_t)ring) +
        (ptrdiff_t)(tap < 2 ? tap : 3 - tap);
    return plane * FVI_BILATERAL_PITCH + fvi_min(offset[0], 0);
}

/* Armv7's registers hold the wide sums of only 8 pixels. */
enum { HALF_COUNT = 1 + FVI_HAS_32_VECTORS };

FVI_INLINE uint8x16_t load_bytes(const uint8_t *src)
{
    return HALF_COUNT == 2 ? vld1q_u8(src) : fvi_get_low_half(vld1_u8(src));
}

FVI_INLINE void load_planes(const uint8_t *bytes, uint8x16_t pixels[3])
{
    FVI_EACH (c, 3)
        pixels[c] = load_bytes(bytes + c * FVI_BILATERAL_PITCH);
}

FVI_INLINE void add_ring(fvi_wide_sums *sums, tile_cursor block, const uint8x16_t complements[3],
                         size_t ring)
{
    FVI_EACH (i, 4) {
        uint8x16_t taps[3];
        load_planes(block.bytes + get_tap_offset(ring, i), taps);
        uint8x16_t root = load_bytes(block.roots + get_root_offset(ring, i));
        fvi_add_weighted_tap(sums, fvi_multiply_bytes_wide(root, root), taps, complements,
                             HALF_COUNT, 3);
    }
}

FVI_SCHEDULE_LATE
__attribute__((noinline)) static void sum_row(tile_cursor start, size_t width, bool has_outer_rings,
                                              fvi_rounded_sums *sums)
{
    for (size_t x = 0; x < width; x += (size_t)8 * HALF_COUNT) {
        tile_cursor block = {start.bytes + x, start.roots + x};
        fvi_wide_sums block_sums = {0};
        uint8x16_t complements[3];
        load_planes(block.bytes, complements);
        FVI_EACH (c, 3)
            complements[c] = vmvnq_u8(complements[c]);
        add_ring(&block_sums, block, complements, 0);
        if (has_outer_rings) {
            add_ring(&block_sums, block, complements, 1);
            add_ring(&block_sums, block, complements, 2);
        }
        fvi_round_wide_sums(sums + x / 8, &block_sums, HALF_COUNT, 3);
    }
}

void fvi_filter_rgb_with_tables(const fvi_kernel_args *args)
{
    const fvi_bilateral_table *table = args->table;
    fvi_bilateral_tile *tile = args->state;
    bool has_outer_rings = table->ring_count > 1;
    fvi_rounded_sums sums[FVI_BILATERAL_COLUMNS / 8];
    for (size_t left = 0; left < args->count; left += FVI_BILATERAL_COLUMNS) {
        size_t width = fvi_min_size(args->count - left, FVI_BILATERAL_COLUMNS);
        load_tile(tile, args, left, width, 1 + has_outer_rings);
        look_up_ring(tile, table, width, 0);
        if (has_outer_rings) {
            look_up_ring(tile, table, width, 1);
            look_up_ring(tile, table, width, 2);
        }
        for (int y = 0; y < FVI_BILATERAL_ROWS; y++) {
            tile_cursor start = {(const uint8_t *)(tile->bytes + y + 2) + 2,
                                 (const uint8_t *)(tile->roots + y + 2) + 2};
            sum_row(start, width, has_outer_rings, sums);
            fvi_divide_bilateral_sums(sums, start.bytes,
                                      (uint8_t *)fvi_get_output_row(args, 0, y) + 3 * left, width,
                                      true);
        }
    }
}
