/* Tests of fv_apply_color_matrix(). */
#include "tests/harness/harness.h"

typedef struct {
    double matrix[9], offsets[3];
    bool has_offsets;
} matrix_params;

static void generate_matrix(trial *t)
{
    matrix_params *params = GET_PARAMS(t, matrix_params);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U8, FV_U16, FV_F32);
    int channels = RANDOM_CHOICE(t, 3, 4), limit = RANDOM_CHOICE(t, 1, 1, 2, 5);
    bool keeps_gray = random_index(t, 2);
    params->has_offsets = !keeps_gray && random_index(t, 3);
    for (int c = 0; c < 3; c++) {
        double *row = params->matrix + 3 * c;
        for (int k = 0; k < 3; k++)
            row[k] = random_real(t, -limit, limit);
        row[1] = keeps_gray ? 1 - row[0] - row[2] : row[1];
        params->offsets[c] = params->has_offsets ? random_real(t, -200, 200) : 0;
    }
    add_input(t, t->width, t->height, type, channels);
    add_output(t, t->width, t->height, type, channels);
    t->tolerance[0] = type == FV_F32 ? 5e-3 : 1;
}

static fv_status call_matrix(fv_context *fv, trial *t)
{
    const matrix_params *params = GET_PARAMS(t, matrix_params);
    return fv_apply_color_matrix(fv, &t->in[0], &t->out[0], params->matrix,
                                 params->has_offsets ? params->offsets : NULL);
}

static double compute_expected_product(const trial *t, int output, int x, int y, int c)
{
    const matrix_params *params = GET_PARAMS(t, matrix_params);
    if (c == 3)
        return get_element(&t->in[output], x, y, c);
    double sum = params->offsets[c];
    for (int k = 0; k < 3; k++)
        sum += params->matrix[3 * c + k] * get_element(&t->in[0], x, y, k);
    return sum;
}

static void a_permutation_is_exact(fv_context *fv)
{
    fv_image image = make_image(40, 1, FV_U8, 3, (const double[120]){1, 128, 255});
    assert_ok(fv, fv_apply_color_matrix(fv, &image, &image,
                                        (const double[]){0, 0, 1, 1, 0, 0, 0, 1, 0}, NULL));
    fv_image first = fv_crop(&image, 0, 0, 2, 1);
    assert_elements(&first, 255, 1, 128, 0, 0, 0);
    assert_rejected(fv, FV_ERROR_RANGE, "matrix",
                    fv_apply_color_matrix(fv, &image, &image, (const double[9]){NAN}, NULL));
}

TEST_SUITE
{
    static const operation operations[] = {{"apply_color_matrix", generate_matrix, call_matrix,
                                            compute_expected_product, IN_PLACE, .trials = 60,
                                            .max_height = 6}};
    static const unit_test unit_tests[] = {UNIT_TEST(a_permutation_is_exact)};
    REGISTER_TESTS(operations, unit_tests);
}
