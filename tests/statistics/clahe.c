/* Tests of fv_clahe() on U8. */
#include "tests/harness/harness.h"

typedef struct {
    int tiles_x, tiles_y;
    double clip;
} clahe_params;

static void generate_case(trial *t)
{
    clahe_params *params = GET_PARAMS(t, clahe_params);
    add_input(t, t->width, t->height, FV_U8, 1);
    add_output(t, t->width, t->height, FV_U8, 1);
    params->tiles_x = random_int(t, 1, 9);
    params->tiles_y = random_int(t, 1, 4);
    params->clip = random_real(t, 0, 40);
}

static fv_status call_clahe(fv_context *fv, trial *t)
{
    clahe_params *params = GET_PARAMS(t, clahe_params);
    return fv_clahe(fv, &t->in[0], &t->out[0], params->clip, params->tiles_x, params->tiles_y);
}

static void compute_tile_table(const trial *t, fv_rect tile, double *table)
{
    const clahe_params *params = GET_PARAMS(t, clahe_params);
    fv_border reflect = fv_border_of(FV_BORDER_REFLECT);
    int counts[256] = {0}, pixel_count = tile.width * tile.height, excess = 0, cumulative = 0;
    int limit = params->clip > 0 ? (int)fmax(params->clip * pixel_count / 256, 1) : pixel_count;
    for (int i = 0; i < pixel_count; i++) {
        int x = tile.x + i % tile.width, y = tile.y + i / tile.width;
        int *count = &counts[(int)get_border_element(&t->in[0], &reflect, x, y, 0)];
        ++*(*count < limit ? count : &excess);
    }
    for (int sample = 0, remainder = excess % 256, spacing = remainder ? 256 / remainder : 1;
         sample < 256; sample++) {
        cumulative += counts[sample] + excess / 256 + (sample % spacing == 0 && remainder-- > 0);
        table[sample] = rintf((float)cumulative * (255 / (float)pixel_count));
    }
}

/* The weight of a tile falls linearly from its centre, but not beyond the outer centres. */
static double get_tile_weight(int tile, int tile_count, int size, int pixel)
{
    return fmax(1 - fabs(clamp((double)pixel / size - 0.5, 0, tile_count - 1) - tile), 0);
}

static void verify_clahe(const trial *t)
{
    const clahe_params *params = GET_PARAMS(t, clahe_params);
    int x_count = params->tiles_x, y_count = params->tiles_y;
    int is_uneven = t->width % x_count || t->height % y_count;
    int width = t->width / x_count + is_uneven, height = t->height / y_count + is_uneven;
    double tables[4][9][256];
    for (int j = 0; j < y_count; j++)
        for (int i = 0; i < x_count; i++)
            compute_tile_table(t, (fv_rect){i * width, j * height, width, height}, tables[j][i]);
    for (int index = 0; index < t->width * t->height; index++) {
        int x = index % t->width, y = index / t->width,
            sample = (int)get_element(&t->in[0], x, y, 0);
        double exact = 0;
        for (int j = 0; j < y_count; j++)
            for (int i = 0; i < x_count && get_tile_weight(j, y_count, height, y) > 0; i++)
                exact += get_tile_weight(j, y_count, height, y) *
                         get_tile_weight(i, x_count, width, x) * tables[j][i][sample];
        assert_true(fabs(get_element(&t->out[0], x, y, 0) - round(exact)) <= 1);
    }
}

static void one_tile_without_a_limit_follows_the_running_count(fv_context *fv)
{
    fv_image image = ROW(FV_U8, 50, 51, 52, 53, 54);
    assert_ok(fv, fv_clahe(fv, &image, &image, 0, 1, 1));
    assert_elements(&image, 51, 102, 153, 204, 255);
    assert_rejected(fv, FV_ERROR_RANGE, "tiles_y", fv_clahe(fv, &image, &image, 2, 8, 0));
}

TEST_SUITE
{
    static const operation operations[] = {{"clahe", generate_case, call_clahe, NULL,
                                            IN_PLACE | NO_WINDOWS, verify_clahe, .trials = 24}};
    static const unit_test unit_tests[] = {
        UNIT_TEST(one_tile_without_a_limit_follows_the_running_count)};
    REGISTER_TESTS(operations, unit_tests);
}
