/* Tests of fv_clahe() on U16. */
#include "tests/harness/harness.h"

enum { BIN_COUNT = 65536, MAX_TILES = 3 };

typedef struct {
    int tiles[2];
    double clip;
} clahe_params;

static void generate_case(trial *t)
{
    clahe_params *params = GET_PARAMS(t, clahe_params);
    const fv_image *src = add_input(t, t->width, t->height, FV_U16, 1);
    bool is_narrow = random_index(t, 4); /* as a thermal camera's frames are */
    for (int i = 0; is_narrow && i < t->width * t->height; i++)
        set_element(src, i % t->width, i / t->width, 0,
                    8000 + fmod(get_element(src, i % t->width, i / t->width, 0), 90));
    add_output(t, t->width, t->height, FV_U16, 1);
    for (int axis = 0; axis < 2; axis++)
        params->tiles[axis] = 1 + random_index(t, MAX_TILES);
    params->clip = random_index(t, 4) ? random_real(t, 0, 3000) : 0;
}

static fv_status call_clahe(fv_context *fv, trial *t)
{
    const clahe_params *params = GET_PARAMS(t, clahe_params);
    return fv_clahe(fv, &t->in[0], &t->out[0], params->clip, params->tiles[0], params->tiles[1]);
}

/* Writes the tile's cumulative counts to `table`, which must be zeroed. */
static void equalize_tile(const trial *t, fv_rect tile, int *table)
{
    double clip = GET_PARAMS(t, clahe_params)->clip;
    fv_border border = fv_border_of(FV_BORDER_REFLECT);
    int area = tile.width * tile.height, excess = 0;
    int limit = clip > 0 ? (int)fmax(clip * area / BIN_COUNT, 1) : area;
    for (int i = 0; i < area; i++) {
        int value = (int)get_border_element(&t->in[0], &border, tile.x + i % tile.width,
                                            tile.y + i / tile.width, 0);
        *(table[value] < limit ? &table[value] : &excess) += 1;
    }
    for (int i = 0, remainder = excess % BIN_COUNT; i < remainder; i++)
        table[(size_t)i * (size_t)(BIN_COUNT / remainder)]++;
    for (int value = 0, cumulative = 0; value < BIN_COUNT; value++)
        table[value] = cumulative += table[value] + excess / BIN_COUNT;
}

static void verify_clahe(const trial *t)
{
    const int *tiles = GET_PARAMS(t, clahe_params)->tiles;
    bool is_uneven = t->width % tiles[0] || t->height % tiles[1];
    int width = t->width / tiles[0] + is_uneven, height = t->height / tiles[1] + is_uneven;
    size_t bytes = (size_t)(tiles[0] * tiles[1]) * sizeof(int[BIN_COUNT]);
    int (*tables)[BIN_COUNT] = memset(allocate_test_memory(bytes), 0, bytes);
    for (int i = 0; i < tiles[0] * tiles[1]; i++)
        equalize_tile(t, (fv_rect){i % tiles[0] * width, i / tiles[0] * height, width, height},
                      tables[i]);
    for (int y = 0; y < t->height; y++) {
        for (int x = 0; x < t->width; x++) {
            double u = clamp((double)x / width - 0.5, 0, tiles[0] - 1),
                   v = clamp((double)y / height - 0.5, 0, tiles[1] - 1);
            double expected = 0;
            for (int i = 0; i < tiles[0] * tiles[1]; i++) {
                int column = i % tiles[0], row = i / tiles[0];
                expected += fmax(1 - fabs(u - column), 0) * fmax(1 - fabs(v - row), 0) *
                            tables[i][(int)get_element(&t->in[0], x, y, 0)] * 65535.0 /
                            (width * height);
            }
            assert_true(fabs(get_element(&t->out[0], x, y, 0) - expected) < 1.05);
        }
    }
}

static void rejects_too_many_tiles(fv_context *fv)
{
    fv_image image = ROW(FV_U16, 7);
    assert_rejected(fv, FV_ERROR_RANGE, "tiles_x times tiles_y",
                    fv_clahe(fv, &image, &image, 2, 64, 64));
    assert_elements(&image, 7);
}

TEST_SUITE
{
    static const operation operations[] = {{"clahe_u16", generate_case, call_clahe, NULL,
                                            IN_PLACE | NO_WINDOWS | COST_BY_INPUT, verify_clahe,
                                            .trials = 16}};
    static const unit_test unit_tests[] = {UNIT_TEST(rejects_too_many_tiles)};
    REGISTER_TESTS(operations, unit_tests);
}
