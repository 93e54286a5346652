/* Every operation on tensors of any strides. */
#include "tests/harness/harness.h"

typedef struct {
    int rank, shape[FV_MAX_RANK], order[FV_MAX_RANK];
    bool is_reversed[2]; /* the last dimension of the source, or of the output, runs backwards */
    bool permutes;
    int conversion; /* CONVERT, QUANTIZE or DEQUANTIZE */
    double scale, fill_value;
    int offset; /* or the zero point */
} tensor_params;

static tensor_params *generate_views(trial *t, fv_type src_type, fv_type dst_type, bool permutes)
{
    tensor_params *params = GET_PARAMS(t, tensor_params);
    params->rank = 1 + random_index(t, t->width > 1000 ? 2 : 5);
    size_t count = 1;
    for (int d = 0; d < params->rank; d++) {
        int other = permutes ? random_index(t, d + 1) : d;
        params->shape[d] = count == 1 && random_index(t, 2)
                               ? t->width
                               : 1 + random_index(t, count < 200 && random_index(t, 2) ? 40 : 4);
        params->shape[d] = count * (size_t)params->shape[d] > 60000 ? 1 : params->shape[d];
        count *= (size_t)params->shape[d];
        params->order[d] = params->order[other];
        params->order[other] = d;
    }
    if (t->is_sweep) { /* as many elements as the sweep has pixels, whatever the inner shape */
        size_t repeat_count = (size_t)t->width * (size_t)t->height / count + 1;
        params->shape[0] *= (int)repeat_count;
        count *= repeat_count;
    }
    for (int i = 0; i < 2; i++)
        params->is_reversed[i] = random_index(t, 6) == 0;
    if (src_type)
        add_raw_input(t, count, src_type);
    add_raw_output(t, count, dst_type);
    return params;
}

static fv_tensor get_view(const trial *t, bool output)
{
    const tensor_params *params = GET_PARAMS(t, tensor_params);
    const fv_image *raw = output ? t->out : t->in;
    int shape[FV_MAX_RANK], last = params->rank - 1;
    for (int d = 0; d < params->rank; d++)
        shape[d] = params->shape[output ? params->order[d] : d];
    fv_tensor view = fv_wrap_tensor(raw->data, raw->type, params->rank, shape);
    if (params->is_reversed[output]) {
        view.data = (char *)view.data + (view.shape[last] - 1) * view.strides_bytes[last];
        view.strides_bytes[last] *= -1;
    }
    return view;
}

static double compute_expected_permutation(const trial *t, int output, int x, int y, int c)
{
    const tensor_params *params = GET_PARAMS(t, tensor_params);
    int indices[FV_MAX_RANK] = {0}, index = 0, last = params->rank - 1;
    for (int d = last; d >= 0; x /= params->shape[params->order[d--]]) {
        int size = params->shape[params->order[d]];
        indices[params->order[d]] =
            d == last && params->is_reversed[1] ? size - 1 - x % size : x % size;
    }
    for (int d = 0; d <= last; d++)
        index =
            index * params->shape[d] +
            (d == last && params->is_reversed[0] ? params->shape[d] - 1 - indices[d] : indices[d]);
    return get_element(&t->in[output], index, y, c);
}

static void generate_permute(trial *t)
{
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_S16, FV_F32, FV_U64);
    GET_PARAMS(t, tensor_params)->permutes = random_index(t, 5) != 0;
    generate_views(t, type, type, GET_PARAMS(t, tensor_params)->permutes);
}

static fv_status call_permute(fv_context *fv, trial *t)
{
    fv_tensor src = get_view(t, false), dst = get_view(t, true);
    return GET_PARAMS(t, tensor_params)->permutes
               ? fv_permute(fv, &src, &dst, GET_PARAMS(t, tensor_params)->order)
               : fv_copy_tensor(fv, &src, &dst);
}

enum { CONVERT, QUANTIZE, DEQUANTIZE };

static void generate_convert(trial *t)
{
    int kind = GET_PARAMS(t, tensor_params)->conversion = random_index(t, 3);
    fv_type integer = RANDOM_CHOICE(t, FV_U8, FV_S8, FV_S16);
    generate_views(t, kind == QUANTIZE ? FV_F32 : integer,
                   kind == DEQUANTIZE ? FV_F32
                   : kind == QUANTIZE ? integer
                                      : FV_U16,
                   false);
    GET_PARAMS(t, tensor_params)->scale = random_real(t, 0.1, 9);
    GET_PARAMS(t, tensor_params)->offset = random_int(t, -128, 127);
    if (kind == DEQUANTIZE) {
        t->tolerance[0] = 1e-3;
        t->relative_tolerance[0] = 3e-7;
    } else {
        t->rounding_margin = 0.012; /* three roundings to 24 bits, of values below 2¹⁶ */
    }
}

static fv_status call_convert(fv_context *fv, trial *t)
{
    fv_tensor src = get_view(t, false), dst = get_view(t, true);
    return GET_PARAMS(t, tensor_params)->conversion == CONVERT
               ? fv_convert_tensor(fv, &src, &dst, GET_PARAMS(t, tensor_params)->scale,
                                   GET_PARAMS(t, tensor_params)->offset)
               : (GET_PARAMS(t, tensor_params)->conversion == QUANTIZE
                      ? fv_quantize
                      : fv_dequantize)(fv, &src, &dst, GET_PARAMS(t, tensor_params)->scale,
                                       GET_PARAMS(t, tensor_params)->offset);
}

static double compute_expected_conversion(const trial *t, int output, int x, int y, int c)
{
    double value = compute_expected_permutation(t, output, x, y, c),
           scale = GET_PARAMS(t, tensor_params)->scale,
           offset = GET_PARAMS(t, tensor_params)->offset;
    return GET_PARAMS(t, tensor_params)->conversion == CONVERT    ? value * scale + offset
           : GET_PARAMS(t, tensor_params)->conversion == QUANTIZE ? value / scale + offset
                                                                  : (value - offset) * scale;
}

static void generate_fill(trial *t)
{
    generate_views(t, 0, (fv_type)(FV_U8 + random_index(t, FV_U64)), false);
    GET_PARAMS(t, tensor_params)->fill_value = random_int(t, 0, 127);
}

static fv_status call_fill(fv_context *fv, trial *t)
{
    fv_tensor dst = get_view(t, true);
    return fv_fill_tensor(fv, &dst, GET_PARAMS(t, tensor_params)->fill_value);
}

static double compute_expected_fill(const trial *t, int, int, int, int)
{
    return GET_PARAMS(t, tensor_params)->fill_value;
}

static void the_zero_point_is_zero(fv_context *fv)
{
    const int shape[] = {2};
    fv_image bytes = ROW(FV_S8, -77, 23), floats = ROW(FV_F32, 9, 9);
    fv_tensor src = fv_wrap_tensor(bytes.data, FV_S8, 1, shape),
              dst = fv_wrap_tensor(floats.data, FV_F32, 1, shape);
    assert_ok(fv, fv_dequantize(fv, &src, &dst, 0.0123f, -77));
    assert_elements(&floats, 0, 100 * 0.0123f);
    assert_rejected(fv, FV_ERROR_RANGE, "scale", fv_quantize(fv, &dst, &src, 0, 0));
    assert_ok(fv, fv_quantize(fv, &dst, &src, 0.0123f, 0));
    assert_elements(&bytes, 0, 100);
}

/* Crops of every short length, with gaps between their rows that must keep their bytes. */
static void short_rows_keep_their_gaps(fv_context *fv)
{
    enum { ROWS = 70 };
    for (int width = 1; width < 300; width += 1 + width / 4) {
        for (int gaps = 1; gaps < 4; gaps++) {
            const int shape[] = {ROWS, width};
            fv_image src_image = make_noise_image(width + gaps % 2, ROWS, FV_S16, 1, 5);
            fv_image dst_images[3];
            fv_tensor src = fv_wrap_tensor(src_image.data, FV_S16, 2, shape), dst[3];
            src.strides_bytes[0] = src_image.stride_bytes;
            for (int i = 0; i < 3; i++) {
                dst_images[i] =
                    make_filled_image(width + gaps / 2, ROWS, i ? FV_S16 : FV_F32, 1, 9);
                dst[i] = fv_wrap_tensor(dst_images[i].data, dst_images[i].type, 2, shape);
                dst[i].strides_bytes[0] = dst_images[i].stride_bytes;
            }
            assert_ok(fv, fv_convert_tensor(fv, &src, &dst[0], 2, 1));
            assert_ok(fv, fv_copy_tensor(fv, &src, &dst[1]));
            assert_ok(fv, fv_fill_tensor(fv, &dst[2], -300));
            for (int y = 0; y < ROWS; y++) {
                for (int x = 0; x < dst_images->width; x++) {
                    assert_true(get_element(&dst_images[0], x, y, 0) ==
                                (x < width ? 2 * get_element(&src_image, x, y, 0) + 1 : 9));
                    assert_true(get_element(&dst_images[1], x, y, 0) ==
                                (x < width ? get_element(&src_image, x, y, 0) : 9));
                    assert_true(get_element(&dst_images[2], x, y, 0) == (x < width ? -300 : 9));
                }
            }
        }
    }
}

static void infers_the_permuted_shape(fv_context *fv)
{
    fv_context *checker = fv_create_checker(NULL);
    fv_tensor src = fv_wrap_tensor(allocate_test_memory(120), FV_U8, 4, (const int[]){2, 4, 5, 3}),
              dst = {0};
    assert_ok(checker, fv_permute(checker, &src, &dst, (const int[]){0, 3, 1, 2}));
    assert_memory_equal(dst.shape, ((const int[]){2, 3, 4, 5}), 4 * sizeof(int));
    fv_destroy(checker);
    assert_rejected(fv, FV_ERROR_RANGE, "order has 1 twice",
                    fv_permute(fv, &src, &dst, (const int[]){0, 1, 1, 2}));
}

TEST_SUITE
{
    enum { FLAGS = NO_WINDOWS | COST_BY_INPUT };
    static const operation operations[] = {
        {"permute", generate_permute, call_permute, compute_expected_permutation, FLAGS,
         .trials = 150, .max_width = 70},
        {"convert", generate_convert, call_convert, compute_expected_conversion, FLAGS,
         .max_width = 70},
        {"fill", generate_fill, call_fill, compute_expected_fill, FLAGS, .trials = 15}};
    static const unit_test unit_tests[] = {UNIT_TEST(the_zero_point_is_zero),
                                           UNIT_TEST(short_rows_keep_their_gaps),
                                           UNIT_TEST(infers_the_permuted_shape)};
    REGISTER_TESTS(operations, unit_tests);
}
