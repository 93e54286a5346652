/* Tests of fv_pad_tensor(). */
#include "tests/harness/harness.h"

typedef struct {
    int rank, shape[FV_MAX_RANK], before[FV_MAX_RANK], after[FV_MAX_RANK], padded[FV_MAX_RANK];
    bool is_reversed; /* the source's last dimension runs backwards through memory */
} pad_params;

static void generate_case(trial *t)
{
    pad_params *params = GET_PARAMS(t, pad_params);
    size_t count = 1, padded_count = 1;
    params->rank = 1 + random_index(t, t->width > 1000 ? 2 : FV_MAX_RANK);
    params->is_reversed = random_index(t, 4) == 0;
    int long_dimension = random_index(t, params->rank);
    for (int d = 0; d < params->rank; d++) {
        int max_padding = random_index(t, 3) == 0 ? 0 : params->rank > 3 ? 1 : 6;
        params->shape[d] =
            d == long_dimension ? t->width / params->rank + 1 : 1 + random_index(t, 3);
        params->before[d] = random_index(t, max_padding + 1);
        params->after[d] = random_index(t, max_padding + 1);
        params->padded[d] = params->before[d] + params->shape[d] + params->after[d];
        count *= (size_t)params->shape[d];
        padded_count *= (size_t)params->padded[d];
    }
    params->after[0] = random_int(t, params->after[0], params->after[0]);
    fv_type type = (fv_type)(FV_U8 + random_index(t, FV_U64));
    add_raw_input(t, count, type);
    add_raw_output(t, padded_count, type);
    generate_border(t, type, true);
}

static fv_status call_operation(fv_context *fv, trial *t)
{
    const pad_params *params = GET_PARAMS(t, pad_params);
    fv_tensor src = fv_wrap_tensor(t->in[0].data, t->in[0].type, params->rank, params->shape);
    fv_tensor dst = fv_wrap_tensor(t->out[0].data, t->out[0].type, params->rank, params->padded);
    ptrdiff_t *last_stride = &src.strides_bytes[params->rank - 1];
    if (params->is_reversed) {
        src.data = (char *)src.data + (params->shape[params->rank - 1] - 1) * *last_stride;
        *last_stride = -*last_stride;
    }
    return fv_pad_tensor(fv, &src, &dst, params->before, params->after, t->border);
}

static double compute_expected(const trial *t, int output, int x, int y, int c)
{
    const pad_params *params = GET_PARAMS(t, pad_params);
    int index = 0;
    for (int d = params->rank - 1, stride = 1; d >= 0;
         stride *= params->shape[d], x /= params->padded[d--]) {
        int i = x % params->padded[d] - params->before[d];
        if (t->border.mode == FV_BORDER_CONSTANT && (i < 0 || i >= params->shape[d]))
            return t->border.value[0];
        i = get_border_index(t->border.mode, i, params->shape[d]);
        index +=
            stride * (params->is_reversed && d == params->rank - 1 ? params->shape[d] - 1 - i : i);
    }
    return get_element(&t->in[output], index, y, c);
}

static void infers_the_shape_without_data(fv_context *fv)
{
    fv_context *checker = fv_create_checker(NULL);
    fv_tensor src = fv_wrap_tensor(NULL, FV_F16, 3, (const int[]){8, 60, 50}), dst = {0};
    const int before[] = {0, 1, 2}, after[] = {0, 3, 4};
    assert_ok(checker, fv_pad_tensor(checker, &src, &dst, before, after, fv_border_constant(0)));
    assert_memory_equal(dst.shape, ((const int[]){8, 64, 56}), 3 * sizeof(int));
    assert_int_equal(fv_tensor_bytes(&dst), 8 * 64 * 56 * 2);
    assert_rejected(fv, FV_ERROR_NULL, "src has no data",
                    fv_pad_tensor(fv, &src, &dst, before, after, fv_border_constant(0)));
    fv_destroy(checker);
}

static void pads_a_tensor_inside_its_buffer(fv_context *fv)
{
    fv_image buffer = ROW(FV_F32, 9, 9, 9, 9, 1, 2, 9, 3, 4);
    fv_tensor dst = fv_wrap_tensor(buffer.data, FV_F32, 2, (const int[]){3, 3}), src = dst;
    src.data = (float *)buffer.data + 4;
    src.shape[0] = src.shape[1] = 2;
    const int before[] = {1, 1}, after[] = {0, 0};
    assert_ok(fv, fv_pad_tensor(fv, &src, &dst, before, after, fv_border_of(FV_BORDER_WRAP)));
    assert_elements(&buffer, 4, 3, 4, 2, 1, 2, 4, 3, 4);
    assert_ok(fv, fv_pad_tensor(fv, &src, &dst, before, after, fv_border_constant(-INFINITY)));
    assert_elements(&buffer, -INFINITY, -INFINITY, -INFINITY, -INFINITY, 1, 2, -INFINITY, 3, 4);
    dst.strides_bytes[0] = 8;
    assert_rejected(fv, FV_ERROR_LAYOUT, "dst has a stride of 8 bytes in dimension 0",
                    fv_pad_tensor(fv, &src, &dst, before, after, fv_border_constant(0)));
}

TEST_SUITE
{
    static const operation operations[] = {{"pad_tensor", generate_case, call_operation,
                                            compute_expected, NO_WINDOWS, .trials = 80,
                                            .max_height = 1}};
    static const unit_test unit_tests[] = {UNIT_TEST(infers_the_shape_without_data),
                                           UNIT_TEST(pads_a_tensor_inside_its_buffer)};
    REGISTER_TESTS(operations, unit_tests);
}
