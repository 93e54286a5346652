/* The operations that take an image or a constant as their second operand. */
#include "tests/harness/harness.h"

enum {
    ADD,
    SUBTRACT,
    ABSDIFF,
    MINIMUM,
    MAXIMUM,
    AND,
    OR,
    XOR,
    NOT,
    MULTIPLY,
    COMPARE,
    BLEND,
    BLEND_MASKED,
    COPY_MASKED
};

typedef struct {
    int kind, comparison;
    bool is_constant;
    double constant[FV_MAX_CHANNELS];
    double factor; /* scale or alpha */
} operand_params;

static void generate_operand(trial *t, fv_type type, int channels)
{
    operand_params *params = GET_PARAMS(t, operand_params);
    params->is_constant = params->kind == NOT || random_index(t, 3) == 0;
    if (!params->is_constant) {
        const fv_image *b = add_input(t, t->width, t->height, type, channels);
        if (t->inputs > 1) /* some equal elements */
            memcpy(b->data, t->in[0].data, (size_t)b->stride_bytes / 8 * 4);
    }
    bool is_float = type == FV_F32 || type == FV_F16;
    for (int c = 0; c < channels; c++) {
        double value = random_real(t, is_float ? -9 : get_type_min(type),
                                   is_float ? 9 : fmin(get_type_max(type), 0x1p40));
        params->constant[c] = type == FV_F32 ? (float)value : floor(value);
    }
}

static void generate_kind(trial *t, int kind)
{
    operand_params *params = GET_PARAMS(t, operand_params);
    bool is_bitwise = kind >= AND && kind <= NOT, may_widen = kind <= SUBTRACT || kind == MULTIPLY;
    fv_type type = is_bitwise ? RANDOM_CHOICE(t, FV_U8, FV_S8, FV_U16, FV_S16, FV_U32, FV_S32)
                              : RANDOM_CHOICE(t, FV_U8, FV_U8, FV_U16, FV_S16, FV_F32);
    int channels = 1 + random_index(t, 4);
    params->kind = kind;
    add_input(t, t->width, t->height, type, channels);
    generate_operand(t, type, channels);
    bool widens = may_widen && type == FV_U8 && random_index(t, 2);
    add_output(t, t->width, t->height, kind == COMPARE ? FV_U8 : widens ? FV_S16 : type, channels);
}

static void generate_simple(trial *t)
{
    generate_kind(t, random_index(t, NOT + 1));
}

static void generate_multiply(trial *t)
{
    operand_params *params = GET_PARAMS(t, operand_params);
    static const double scales[] = {1, 0.5, 1 / 255.0, 0x1p-8, 0x1p-15, 3 * 0x1p-17, 0, 65536};
    generate_kind(t, MULTIPLY);
    double scale = scales[random_index(t, COUNT(scales))];
    params->factor = random_real(t, scale, scale);
    t->relative_tolerance[0] = t->out[0].type == FV_F32 ? 0x1p-22 : 0;
}

static void generate_compare(trial *t)
{
    operand_params *params = GET_PARAMS(t, operand_params);
    generate_kind(t, COMPARE);
    params->comparison = random_int(t, FV_EQUAL, FV_LESS_EQUAL);
}

static void generate_blend(trial *t)
{
    operand_params *params = GET_PARAMS(t, operand_params);
    generate_kind(t, RANDOM_CHOICE(t, BLEND, BLEND_MASKED));
    double alpha = params->factor = random_real(t, 0, 1);
    if (params->kind == BLEND_MASKED)
        add_input(t, t->width, t->height, FV_U8, 1);
    bool is_exact = params->kind == BLEND ? alpha == 0 || alpha == 1 : t->out[0].type == FV_U8;
    t->tolerance[0] = is_exact ? 0 : t->out[0].type == FV_F32 ? 5e-4 : 1;
}

static void generate_copy_masked(trial *t)
{
    operand_params *params = GET_PARAMS(t, operand_params);
    fv_type type = (fv_type)(FV_U8 + random_index(t, FV_U64));
    int channels = 1 + random_index(t, 4);
    params->kind = COPY_MASKED;
    generate_operand(t, type, channels);
    add_mask(t, t->width, t->height);
    add_updated(t, t->width, t->height, type, channels);
}

static fv_status call_operation(fv_context *fv, trial *t)
{
    const operand_params *params = GET_PARAMS(t, operand_params);
    static fv_status (*const simple[])(fv_context *, const fv_image *, fv_operand, fv_image *) = {
        fv_add, fv_subtract, fv_absdiff, fv_minimum, fv_maximum, fv_and, fv_or, fv_xor};
    const fv_image *a = &t->in[0], *mask = &t->in[t->inputs - 1];
    fv_operand b = {params->is_constant, &t->in[params->kind != COPY_MASKED]};
    memcpy(b.value, params->constant, sizeof b.value);
    switch (params->kind) {
    case NOT: return fv_not(fv, a, &t->out[0]);
    case MULTIPLY: return fv_multiply(fv, a, b, &t->out[0], params->factor);
    case COMPARE: return fv_compare(fv, a, b, &t->out[0], (fv_comparison)params->comparison);
    case BLEND: return fv_blend(fv, a, b, &t->out[0], params->factor);
    case BLEND_MASKED: return fv_blend_masked(fv, a, b, mask, &t->out[0]);
    case COPY_MASKED: return fv_copy_masked(fv, b, mask, &t->out[0]);
    default: return simple[params->kind](fv, a, b, &t->out[0]);
    }
}

static double compute_expected(const trial *t, int output, int x, int y, int c)
{
    const operand_params *params = GET_PARAMS(t, operand_params);
    int kind = params->kind;
    double a = get_element(kind == COPY_MASKED ? &t->before[output] : &t->in[0], x, y, c);
    double b = params->is_constant ? params->constant[c]
                                   : get_element(&t->in[kind != COPY_MASKED], x, y, c);
    double alpha =
        kind >= BLEND_MASKED ? get_element(&t->in[t->inputs - 1], x, y, 0) / 255 : params->factor;
    const bool relations[] = {a == b, a != b, a > b, a >= b, a < b, a <= b};
    switch (kind) {
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case ABSDIFF: return fabs(a - b);
    case MINIMUM: return fmin(a, b);
    case MAXIMUM: return fmax(a, b);
    case AND: return (double)((int64_t)a & (int64_t)b);
    case OR: return (double)((int64_t)a | (int64_t)b);
    case XOR: return (double)((int64_t)a ^ (int64_t)b);
    case NOT: return get_type_min(t->in[0].type) + get_type_max(t->in[0].type) - a;
    case MULTIPLY: return a * b * params->factor;
    case COMPARE: return 255 * relations[params->comparison];
    case COPY_MASKED: return alpha ? b : a;
    default: return (1 - alpha) * a + alpha * b;
    }
}

static void a_constant_must_fit_the_type(fv_context *fv)
{
    fv_image image = ROW(FV_U8, 5, 250);
    assert_rejected(fv, FV_ERROR_RANGE, "b is -10, not from 0 to 255",
                    fv_and(fv, &image, fv_operand_constant(-10), &image));
    assert_rejected(fv, FV_ERROR_RANGE, "U8 requires an integer",
                    fv_blend(fv, &image, fv_operand_constant(4.5), &image, 0.5));
    assert_rejected(fv, FV_ERROR_NULL, "b is null",
                    fv_add(fv, &image, fv_operand_image(NULL), &image));
    assert_ok(fv, fv_add(fv, &image, fv_operand_constant(10), &image));
    assert_elements(&image, 15, 255);
}

static void ties_round_up(fv_context *fv)
{
    fv_image a = ROW(FV_U8, 0, 1, 2, 3), b = ROW(FV_U8, 1, 2, 3, 4),
             signed_image = ROW(FV_S16, -3, -1, 1, 3);
    assert_ok(fv, fv_blend(fv, &a, fv_operand_image(&b), &a, 0.5));
    assert_same_image(&a, &b);
    assert_ok(fv, fv_multiply(fv, &signed_image, fv_operand_constant(1), &signed_image, 0.5));
    assert_elements(&signed_image, -1, 0, 1, 2);
}

TEST_SUITE
{
    static const operation operations[] = {
        {"sums_extremes_and_bits", generate_simple, call_operation, compute_expected, IN_PLACE,
         .trials = 150, .max_height = 6},
        {"multiply", generate_multiply, call_operation, compute_expected, IN_PLACE, .trials = 60,
         .max_height = 6},
        {"compare", generate_compare, call_operation, compute_expected, IN_PLACE, .trials = 60,
         .max_height = 6},
        {"blend", generate_blend, call_operation, compute_expected, IN_PLACE, .trials = 60,
         .max_height = 8},
        {"copy_masked", generate_copy_masked, call_operation, compute_expected, .trials = 60,
         .max_height = 8}};
    static const unit_test unit_tests[] = {UNIT_TEST(a_constant_must_fit_the_type),
                                           UNIT_TEST(ties_round_up)};
    REGISTER_TESTS(operations, unit_tests);
}
