#include "src/analysis/ntt.h"

/* Neither a square nor a cube, so its powers include roots of unity of orders 3 and 2¹⁷. */
enum { GENERATOR = 5 };
/* Costs per element, in binary levels: the transform of three; loading or storing a strip; both
 * transpositions and the multiplication; and the memory traffic of a tile that leaves the cache. */
enum { THIRDS_LEVELS = 2, STRIP_LEVELS = 1, PRODUCT_LEVELS = 4, UNCACHED_LEVELS = 6 };
enum { MAX_CACHED_AREA = 256 * 192 };

static uint32_t raise_residue(uint32_t base, uint32_t exponent)
{
    uint32_t result = 1;
    for (; exponent; exponent /= 2, base = fvi_multiply_residues(base, base))
        result = exponent % 2 ? fvi_multiply_residues(result, base) : result;
    return result;
}

static uint32_t compute_root(uint32_t order, bool is_inverse)
{
    uint32_t exponent = (FVI_NTT_MODULUS - 1) / order;
    return raise_residue(GENERATOR, is_inverse ? FVI_NTT_MODULUS - 1 - exponent : exponent);
}

static fvi_twiddle make_twiddle(uint32_t value)
{
    return (fvi_twiddle){(int32_t)value, (int32_t)((((uint64_t)value << 31) + FVI_NTT_MODULUS / 2) /
                                                   FVI_NTT_MODULUS)};
}

/* Binary twiddle i is a root of order 2·`count` to the power of i's reversed bits. */
static void compute_twiddles(fvi_twiddles *twiddles, size_t count, bool is_inverse)
{
    twiddles->cube_root = make_twiddle(compute_root(3, is_inverse));
    twiddles->binary[0] = make_twiddle(1);
    for (uint32_t known = 1; known < count; known *= 2) {
        uint32_t root = compute_root(4 * known, is_inverse);
        for (uint32_t i = 0; i < known; i++)
            twiddles->binary[known + i] =
                make_twiddle(fvi_multiply_residues((uint32_t)twiddles->binary[i].value, root));
    }
}

static uint64_t count_levels(size_t side)
{
    return (uint64_t)__builtin_ctz((unsigned)side) + (side % 3 ? 0 : THIRDS_LEVELS);
}

/* Of `width` × `height` outputs, and of the template's transform. */
static uint64_t estimate_cost(const fvi_ntt_plan *tile, size_t width, size_t height)
{
    size_t area = tile->width * tile->height, overlap = tile->width - tile->step_x;
    size_t full_count = (width - 1) / tile->step_x, last_width = width - full_count * tile->step_x;
    uint64_t vertical_levels = count_levels(tile->height) + STRIP_LEVELS,
             horizontal_levels = count_levels(tile->width);
    uint64_t column_count = full_count * (tile->width + fvi_round_up(tile->step_x, FVI_NTT_STRIP)) +
                            fvi_round_up(last_width + overlap, FVI_NTT_STRIP) +
                            fvi_round_up(last_width, FVI_NTT_STRIP);
    uint64_t row_cost = column_count * tile->height * vertical_levels +
                        (uint64_t)(full_count + 1) * area *
                            (2 * horizontal_levels + PRODUCT_LEVELS +
                             (area > MAX_CACHED_AREA ? UNCACHED_LEVELS : 0));
    return ((height - 1) / tile->step_y + 1) * row_cost + area * (horizontal_levels + 1) +
           fvi_round_up(overlap + 1, FVI_NTT_STRIP) * tile->height * vertical_levels;
}

uint64_t fvi_plan_ntt(fv_context *fv, const fv_image *pattern, int width, int height,
                      fvi_ntt_plan *plan)
{
    static const uint16_t sides[] = {32, 64, 96, 128, 192, 256, 384, 512, FVI_MAX_TILE_SIDE};
    enum { SIDE_COUNT = sizeof sides / sizeof *sides };
    uint64_t best_cost = UINT64_MAX;
    for (int i = 0; i < SIDE_COUNT * SIDE_COUNT; i++) {
        int tile_width = sides[i % SIDE_COUNT], tile_height = sides[i / SIDE_COUNT];
        if (tile_width < pattern->width || tile_height < pattern->height)
            continue;
        fvi_ntt_plan tile = {(size_t)tile_width, (size_t)tile_height,
                             (size_t)(tile_width - pattern->width + 1),
                             (size_t)(tile_height - pattern->height + 1)};
        uint64_t cost = estimate_cost(&tile, (size_t)width, (size_t)height);
        /* Each worker's band starts a row of tiles and holds its results, so tiles stay short. */
        cost += (int)tile.step_y > fvi_max(5 * pattern->height + 1, 64) ? cost / 4 : 0;
        if (cost < best_cost) {
            best_cost = cost;
            *plan = tile;
        }
    }
    plan->columns = FVI_SELECT(fv, fvi_ntt_columns);
    plan->multiply = FVI_SELECT(fv, fvi_ntt_multiply);
    plan->transpose = FVI_SELECT(fv, fvi_ntt_transpose);
    plan->load = FVI_SELECT(fv, fvi_ntt_load);
    plan->store = FVI_SELECT(fv, fvi_ntt_store);
    return best_cost;
}

static void fill_order(uint16_t *order, size_t side)
{
    size_t binary_side = fvi_get_binary_side(side);
    for (size_t i = 0; i < side + FVI_NTT_STRIP; i++)
        order[i] =
            (uint16_t)((binary_side < side ? i % 3 * binary_side : 0) + (i & (binary_side - 1)));
}

/* The square of a tile at column `x` and row `y`, which are multiples of FVI_NTT_STRIP. */
static uint32_t *get_square(const fvi_ntt_plan *plan, uint32_t *tile, size_t x, size_t y)
{
    return tile + x * plan->height + y * FVI_NTT_STRIP;
}

/* Transposes the squares at row `y` into `strip`, and transforms it. The tile is 0 from the strip
 * after `column_count`. */
static void transform_rows(const fvi_ntt_plan *plan, const fvi_ntt_template *pattern,
                           uint32_t *tile, size_t column_count, size_t y, uint32_t *strip)
{
    if (column_count + FVI_NTT_STRIP <= plan->width)
        memset(strip, 0, plan->width * FVI_NTT_STRIP * sizeof *strip);
    for (size_t x = 0; x < column_count; x += FVI_NTT_STRIP)
        plan->transpose->run(get_square(plan, tile, x, y), strip, pattern->orders[0] + x, false);
    plan->columns->run(strip, plan->width, &pattern->twiddles[0], false);
}

/* The template is reversed, so that the correlation at (x, y) is a convolution at the template's
 * last pixel. */
void fvi_transform_template(const fvi_ntt_plan *plan, const fv_image *pattern,
                            fvi_ntt_template *dst, uint32_t *scratch)
{
    size_t width = (size_t)pattern->width, height = (size_t)pattern->height;
    size_t binary_side =
        fvi_max_size(fvi_get_binary_side(plan->width), fvi_get_binary_side(plan->height));
    for (int is_inverse = 0; is_inverse < 2; is_inverse++)
        compute_twiddles(&dst->twiddles[is_inverse], binary_side / 2, is_inverse);
    fill_order(dst->orders[0], plan->width);
    fill_order(dst->orders[1], plan->height);
    /* The scale cancels the multiplication's 2³² and the inverse transform's area. */
    uint32_t scale = fvi_multiply_residues(
                 (uint32_t)((1ull << 32) % FVI_NTT_MODULUS),
                 raise_residue((uint32_t)(plan->width * plan->height), FVI_NTT_MODULUS - 2)),
             residues[256], negative_sum = 0;
    for (uint32_t value = 0; value < 256; value++)
        residues[value] = fvi_multiply_residues(value + FVI_NTT_MODULUS - FVI_NTT_CENTER, scale);
    for (size_t left = 0; left < width; left += FVI_NTT_STRIP) {
        uint32_t *strip = get_square(plan, scratch, left, 0);
        memset(strip, 0, FVI_NTT_STRIP * plan->height * sizeof *strip);
        for (size_t y = 0; y < height; y++) {
            const uint8_t *row = fv_image_row(pattern, (int)(height - 1 - y));
            uint32_t *reversed = strip + (size_t)dst->orders[1][y] * FVI_NTT_STRIP;
            for (size_t x = left; x < fvi_min_size(left + FVI_NTT_STRIP, width); x++) {
                *reversed++ = residues[row[width - 1 - x]];
                negative_sum += (uint32_t)fvi_max(FVI_NTT_CENTER - row[width - 1 - x], 0);
            }
        }
        plan->columns->run(strip, plan->height, &dst->twiddles[0], false);
    }
    dst->bias = UINT8_MAX * negative_sum;
    for (size_t y = 0; y < plan->height; y += FVI_NTT_STRIP)
        transform_rows(plan, dst, scratch, width, y, dst->spectrum + y * plan->width);
}

void fvi_correlate_tile(const fvi_ntt_plan *plan, const fvi_ntt_template *pattern,
                        const fvi_ntt_tile *tile, uint32_t *scratch)
{
    size_t width = plan->width, height = plan->height;
    size_t first_x = width - plan->step_x, first_y = height - plan->step_y,
           source_columns = first_x + tile->column_count;
    for (size_t x = 0; x < source_columns; x += FVI_NTT_STRIP) {
        uint32_t *strip = get_square(plan, scratch, x, 0);
        plan->load->run(tile->src + x, tile->src_stride, strip, pattern->orders[1], height);
        plan->columns->run(strip, height, &pattern->twiddles[0], false);
    }
    for (size_t y = 0; y < height; y += FVI_NTT_STRIP) {
        uint32_t *strip = scratch + width * height;
        transform_rows(plan, pattern, scratch, source_columns, y, strip);
        plan->multiply->run(strip, pattern->spectrum + y * width, FVI_NTT_STRIP * width);
        plan->columns->run(strip, width, &pattern->twiddles[1], true);
        /* Only the columns with valid outputs are transformed back. */
        for (size_t x = 0; x < tile->column_count; x += FVI_NTT_STRIP)
            plan->transpose->run(strip, get_square(plan, scratch, x, y),
                                 pattern->orders[0] + first_x + x, true);
    }
    for (size_t x = 0; x < tile->column_count; x += FVI_NTT_STRIP) {
        uint32_t *strip = get_square(plan, scratch, x, 0);
        plan->columns->run(strip, height, &pattern->twiddles[1], true);
        plan->store->run(strip, pattern->orders[1] + first_y, tile->dst + x, tile->dst_stride,
                         tile->row_count, pattern->bias);
    }
}
