/* Tests of fv_convert(), fv_copy() and fv_fill(). */
#include "tests/harness/harness.h"

typedef struct {
    double scale, offset;
    double fill_value[FV_MAX_CHANNELS];
} convert_params;

static fv_type generate_type(trial *t)
{
    return RANDOM_CHOICE(t, FV_U8, FV_S8, FV_U16, FV_S16, FV_F16, FV_S32, FV_F32);
}

static void generate_case(trial *t)
{
    convert_params *params = GET_PARAMS(t, convert_params);
    int channels = 1 + random_index(t, 4), kind = random_index(t, 4);
    fv_type src_type = generate_type(t), dst_type = generate_type(t);
    add_input(t, t->width, t->height, src_type, channels);
    add_output(t, t->width, t->height, dst_type, channels);
    params->scale = kind == 0   ? 1
                    : kind == 1 ? ldexp(1, random_index(t, 19) - 9)
                                : random_real(t, -3, 3);
    params->offset = kind < 2 ? 0 : kind == 2 ? -127.5 * params->scale : random_real(t, -300, 300);
    t->is_scalar_only = src_type == dst_type && params->scale == 1 && params->offset == 0;
    if (kind >= 2 && dst_type <= FV_S16) {
        t->rounding_margin = 0.012; /* three roundings to 24 bits, of values below 2¹⁶ */
    } else if (kind >= 2) {
        t->tolerance[0] = dst_type == FV_S32 ? 1 : 1e-3;
        t->relative_tolerance[0] = dst_type == FV_F16 ? 1e-3 : 3e-7;
    }
}

static fv_status call_operation(fv_context *fv, trial *t)
{
    const convert_params *params = GET_PARAMS(t, convert_params);
    return fv_convert(fv, &t->in[0], &t->out[0], params->scale, params->offset);
}

static double compute_expected_conversion(const trial *t, int output, int x, int y, int c)
{
    const convert_params *params = GET_PARAMS(t, convert_params);
    bool only_copies = t->in[0].type == t->out[0].type && params->scale == 1 && params->offset == 0;
    double source = get_element(&t->in[0], x, y, c); /* S32 keeps 24 bits */
    double value = (only_copies ? source : (float)source) * params->scale + params->offset;
    return t->out[output].type == FV_F16 && fabs(value) > 65504 ? NAN : value;
}

static void generate_copy(trial *t)
{
    int channels = 1 + random_index(t, 4);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_S16, FV_U32, FV_F32);
    add_input(t, t->width, t->height, type, channels);
    add_output(t, t->width, t->height, type, channels);
}

static fv_status call_copy(fv_context *fv, trial *t)
{
    return fv_copy(fv, &t->in[0], &t->out[0]);
}

static double compute_expected_copy(const trial *t, int output, int x, int y, int c)
{
    return get_element(&t->in[output], x, y, c);
}

static void generate_fill(trial *t)
{
    convert_params *params = GET_PARAMS(t, convert_params);
    int channels = 1 + random_index(t, 4);
    add_output(t, t->width, t->height, generate_type(t), channels);
    for (int c = 0; c < channels; c++)
        params->fill_value[c] = random_int(t, 0, 127);
}

static fv_status call_fill(fv_context *fv, trial *t)
{
    const convert_params *params = GET_PARAMS(t, convert_params);
    return fv_fill(fv, &t->out[0], params->fill_value);
}

static double compute_expected_fill(const trial *t, int, int, int, int c)
{
    const convert_params *params = GET_PARAMS(t, convert_params);
    return params->fill_value[c];
}

static void ties_go_up_and_nan_is_zero(fv_context *fv)
{
    const float values[] = {-1.5f, -0.5f, 0.49999997f, 0.5f, 2.5f, NAN, INFINITY, -INFINITY};
    const fv_type types[] = {FV_U8, FV_S8, FV_U16, FV_S16, FV_S32};
    fv_image src = fv_wrap(values, 8, 1, 0, FV_F32, 1);
    for (int i = 0; i < COUNT(types); i++) {
        fv_image dst = make_filled_image(8, 1, types[i], 1, 9);
        double low = get_type_min(types[i]);
        assert_ok(fv, fv_convert(fv, &src, &dst, 1, 0));
        assert_elements(&dst, fmax(low, -1), 0, 0, 1, 3, 0, get_type_max(types[i]), low);
    }
}

/* Adding 0.5 in single precision would misround the neighbours of ties and the odd integers. */
static void s32_rounding_is_exact(fv_context *fv)
{
    fv_image src = ROW(FV_F32, -0.5 - 0x1p-24, 1.5 - 0x1p-23, 1.5, -1.5 - 0x1p-23, 8388609,
                       -8388609, 8388607.5, -8388607.5);
    fv_image dst = make_filled_image(8, 1, FV_S32, 1, 9);
    assert_ok(fv, fv_convert(fv, &src, &dst, 1, 0));
    assert_elements(&dst, -1, 1, 2, -2, 8388609, -8388609, 8388608, -8388607);
}

static void huge_scale_and_offset_cancel(fv_context *fv)
{
    fv_image src = ROW(FV_F32, 0, 0.5, 1, 1.5), dst = make_filled_image(4, 1, FV_S16, 1, 9);
    assert_ok(fv, fv_convert(fv, &src, &dst, 0x1p127, -0x1p127));
    assert_elements(&dst, INT16_MIN, INT16_MIN, 0, INT16_MAX);
}

static void every_half_round_trips(fv_context *fv)
{
    fv_image halves = make_filled_image(0x7C01, 2, FV_F16, 1, 0),
             round_trip = make_filled_image(0x7C01, 2, FV_F16, 1, 0);
    fv_image floats = make_filled_image(0x7C01, 2, FV_F32, 1, 0);
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < halves.width; x++)
            ((uint16_t *)fv_image_row(&halves, y))[x] = (uint16_t)(y << 15 | x);
    assert_ok(fv, fv_convert(fv, &halves, &floats, 1, 0));
    assert_true(get_element(&floats, 1, 1, 0) == -0x1p-24 &&
                isinf(get_element(&floats, 0x7C00, 0, 0)));
    assert_ok(fv, fv_convert(fv, &floats, &round_trip, 1, 0));
    assert_memory_equal(round_trip.data, halves.data, fv_image_bytes(&round_trip));
}

static void halves_round_to_even_and_overflow(fv_context *fv)
{
    fv_image src = ROW(FV_F32, 2049, 2051, 65519, 65520, 0x1p-25, 0x3p-25);
    fv_image dst = make_filled_image(6, 1, FV_F16, 1, 0);
    assert_ok(fv, fv_convert(fv, &src, &dst, 1, 0));
    assert_memory_equal(dst.data, ((uint16_t[]){0x6800, 0x6802, 0x7BFF, 0x7C00, 0, 2}), 12);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"convert", generate_case, call_operation, compute_expected_conversion, IN_PLACE,
         .trials = 250, .max_width = 70, .max_height = 3},
        {"copy", generate_copy, call_copy, compute_expected_copy, IN_PLACE | NO_VECTOR_ROWS,
         .trials = 10},
        {"fill", generate_fill, call_fill, compute_expected_fill, SIZED_BY_CALLER, .trials = 10}};
    static const unit_test unit_tests[] = {
        UNIT_TEST(ties_go_up_and_nan_is_zero), UNIT_TEST(s32_rounding_is_exact),
        UNIT_TEST(huge_scale_and_offset_cancel), UNIT_TEST(every_half_round_trips),
        UNIT_TEST(halves_round_to_even_and_overflow)};
    REGISTER_TESTS(operations, unit_tests);
}
