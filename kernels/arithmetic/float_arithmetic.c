/* NEON arithmetic in single precision, and weighted sums of U8 in 16-bit fixed point.
 * reference/arithmetic/float_arithmetic.h lists the formulas. */
#include "reference/arithmetic/float_arithmetic.h"
#include "kernels/common/floats.h"

enum { VECTOR_WIDTH = 64 };

FVI_INLINE uint16x8x2_t add_signed_product(uint16x8x2_t sum, uint8x16_t bytes, uint8x16_t magnitude,
                                           bool is_negative)
{
    if (!is_negative)
        return fvi_add_product(sum, bytes, magnitude);
    return (uint16x8x2_t){{vmlsl_u8(sum.val[0], vget_low_u8(bytes), vget_low_u8(magnitude)),
                           vmlsl_high_u8(sum.val[1], bytes, magnitude)}};
}

/* `weight_a` is not negative. Lanes wrap, and the complete sum fits S16. */
FVI_INLINE void sum_bytes_q6(const uint8_t *a, const uint8_t *b, uint8_t *dst, size_t count,
                             int weight_a, int weight_b, int offset, bool is_negative)
{
    uint8x16_t magnitude_a = vdupq_n_u8((uint8_t)weight_a),
               magnitude_b = vdupq_n_u8((uint8_t)(is_negative ? -weight_b : weight_b));
    uint16x8_t offsets = vdupq_n_u16((uint16_t)offset);
    for (const uint8_t *end = dst + count; dst < end;
         a += VECTOR_WIDTH, b += VECTOR_WIDTH, dst += VECTOR_WIDTH) {
        uint8x16x4_t x = fvi_load_64(a), y = fvi_load_64(b);
        uint8x16_t results[4];
        uint16x8x2_t sums[4];
        FVI_EACH (v, 4)
            sums[v] = add_signed_product(fvi_multiply_bytes_wide(x.val[v], magnitude_a), y.val[v],
                                         magnitude_b, is_negative);
        FVI_EACH (v, 4)
            sums[v] = fvi_add_pairs(sums[v], (uint16x8x2_t){{offsets, offsets}});
        uint8x8_t low_halves[4];
        FVI_EACH (v, 4)
            low_halves[v] = vqrshrun_n_s16((int16x8_t)sums[v].val[0], 6);
        FVI_EACH (v, 4)
            results[v] = vqrshrun_high_n_s16(low_halves[v], (int16x8_t)sums[v].val[1], 6);
        fvi_store_vectors(dst, results, 4);
    }
}

FVI_IN_ORDER
static FVI_NOINLINE void compute_weighted_sum_q6(const fvi_kernel_args *args,
                                                 const fvi_float_params *params)
{
    int first = params->fixed_factors[0] < 0, second = !first;
    const uint8_t *a = fvi_get_input(args, first), *b = fvi_get_input(args, second);
    if (params->fixed_factors[second] < 0)
        sum_bytes_q6(a, b, fvi_get_output(args, 0), args->count, params->fixed_factors[first],
                     params->fixed_factors[second], params->fixed_factors[2], true);
    else
        sum_bytes_q6(a, b, fvi_get_output(args, 0), args->count, params->fixed_factors[first],
                     params->fixed_factors[second], params->fixed_factors[2], false);
}

FVI_INLINE int16x8_t multiply_q13(uint8x16_t bytes, size_t half, int16x8_t weight)
{
    uint16x8_t q7 = half ? vshll_high_n_u8(bytes, 7) : vshll_n_u8(vget_low_u8(bytes), 7);
    return vqrdmulhq_s16((int16x8_t)q7, weight);
}

/* A byte in Q7 times a Q13 weight is Q5. The entry point ensures that the sum is within ±1023. */
static FVI_NOINLINE void compute_weighted_sum_q13(const fvi_kernel_args *args,
                                                  const fvi_float_params *params)
{
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1);
    int16x8_t weight_a = vdupq_n_s16(params->fixed_factors[0]),
              weight_b = vdupq_n_s16(params->fixed_factors[1]),
              offset = vdupq_n_s16(params->fixed_factors[2]);
    for (uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count; dst < end;
         a += 32, b += 32, dst += 32) {
        uint8x16_t results[2];
        FVI_EACH (v, 2) {
            uint8x16_t x = vld1q_u8(a + 16 * v), y = vld1q_u8(b + 16 * v);
            int16x8_t sums[2];
            FVI_EACH (half, 2)
                sums[half] = vaddq_s16(vaddq_s16(multiply_q13(x, half, weight_a), offset),
                                       multiply_q13(y, half, weight_b));
            results[v] = vqrshrun_high_n_s16(vqrshrun_n_s16(sums[0], 5), sums[1], 5);
        }
        fvi_store_vectors(dst, results, 2);
    }
}

FVI_INLINE float32x4_t apply_formula(fvi_formula formula, float32x4_t a, float32x4_t b,
                                     const float32x4_t *factors, uint32x4_t is_integer)
{
    switch (formula) {
    case FVI_WEIGHTED_SUM:
        return vaddq_f32(vaddq_f32(vmulq_f32(a, factors[0]), vmulq_f32(b, factors[1])), factors[2]);
    case FVI_SCALED_DIFFERENCE:
        return vaddq_f32(vmulq_f32(vsubq_f32(a, b), factors[0]), factors[2]);
    case FVI_ABS_DIFFERENCE:
        return vabsq_f32(vaddq_f32(vmulq_f32(vsubq_f32(a, b), factors[0]), factors[2]));
    case FVI_PRODUCT: return vmulq_f32(vmulq_f32(a, b), factors[0]);
    case FVI_QUOTIENT:
        return (float32x4_t)vbicq_u32((uint32x4_t)vdivq_f32(vmulq_f32(a, factors[0]), b),
                                      vandq_u32(vceqq_f32(b, vdupq_n_f32(0)), is_integer));
    default:
        return vbslq_f32(vcltq_f32(a, b), factors[0],
                         vbslq_f32(vceqq_f32(a, b), factors[1], factors[2]));
    }
}

FVI_INLINE float32x4x4_t load_dividends(const uint8_t *src, fv_type type, float32x4_t scale)
{
    float32x4x4_t values = fvi_load_as_floats(src, type);
    FVI_EACH (v, 4)
        values.val[v] = vmulq_f32(values.val[v], scale);
    return values;
}

/* An integer 0 becomes a NaN, whose quotient converts to 0. */
FVI_INLINE float32x4x4_t load_divisors(const uint8_t *src, fv_type type)
{
    float32x4x4_t values = fvi_load_as_floats(src, type);
    FVI_EACH (v, 4) {
        uint32x4_t bits = (uint32x4_t)values.val[v];
        if (type != FV_F32)
            values.val[v] = (float32x4_t)vorrq_u32(bits, vceqq_u32(bits, vdupq_n_u32(0)));
    }
    return values;
}

/* FVI_QUOTIENT of two images of the output's type. The divider is the slowest unit, so the
 * conversions of the next operands and of the previous quotients go between the divisions. */
FVI_INLINE void divide_images(const fvi_kernel_args *args, fv_type type)
{
    const fvi_float_params *params = args->params;
    const uint8_t *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1);
    uint8_t discarded[16 * sizeof(float)], *dst = fvi_get_output(args, 0),
                                           *previous_dst = discarded;
    size_t step_bytes = 16 * fvi_get_element_bytes(type);
    const float32x4_t scale = vdupq_n_f32(params->factors[0]);
    float32x4x4_t x = load_dividends(a, type, scale), y = load_divisors(b, type), quotients = {0};
    for (size_t offset = step_bytes, end = args->count * params->channels / 16 * step_bytes;
         offset <= end; offset += step_bytes, previous_dst = dst, dst += step_bytes) {
        size_t next_offset = fvi_min_size(offset, end - step_bytes);
        const float32x4x4_t dividends = x, divisors = y, previous = quotients;
        FVI_EACH (v, 4) {
            quotients.val[v] = vdivq_f32(dividends.val[v], divisors.val[v]);
            if (v == 2)
                fvi_store_as(previous_dst, previous, type);
            if (v == 0)
                x = load_dividends(a + next_offset, type, scale);
            if (v == 1)
                y = load_divisors(b + next_offset, type);
        }
    }
    fvi_store_as(previous_dst, quotients, type);
}

/* Sixteen elements per iteration. A constant of up to four channels repeats every three vectors.
 * `src_type` and `dst_type` are those of the parameters, and may be constants. */
FVI_INLINE void run_formula(const fvi_kernel_args *args, fvi_formula formula, bool is_constant,
                            fv_type src_type, fv_type dst_type)
{
    const fvi_float_params *params = args->params;
    const uint8_t *a = fvi_get_input(args, 0), *b = is_constant ? NULL : fvi_get_input(args, 1);
    uint8_t *dst = fvi_get_output(args, 0);
    size_t src_step = 16 * fvi_get_element_bytes(src_type),
           dst_step = 16 * fvi_get_element_bytes(dst_type);
    const float32x4_t factors[] = {vdupq_n_f32(params->factors[0]), vdupq_n_f32(params->factors[1]),
                                   vdupq_n_f32(params->factors[2])};
    uint32x4_t is_integer = vdupq_n_u32(src_type == FV_F32 ? 0 : UINT32_MAX);
    float32x4_t constants[3];
    FVI_EACH (v, 3)
        constants[v] = vld1q_f32(params->constant + 4 * v);
    for (size_t offset = 0, end = args->count * params->channels / 16 * src_step; offset < end;
         offset += src_step, dst += dst_step) {
        float32x4x4_t x = fvi_load_pixel_floats(a + offset, src_type), y;
        if (is_constant) {
            y = (float32x4x4_t){{constants[0], constants[1], constants[2], constants[0]}};
            FVI_EACH (v, 3)
                constants[v] = y.val[v + 1];
        } else {
            y = fvi_load_pixel_floats(b + offset, src_type);
        }
        FVI_EACH (v, 4)
            x.val[v] = apply_formula(formula, x.val[v], y.val[v], factors, is_integer);
        fvi_store_pixel_floats(dst, x, dst_type);
    }
}

/* A scaled difference of U16 or S16 from one integer, to U8, as for display. The subtraction is
 * part of the conversion to floats. */
FVI_INLINE void scale_shorts_to_bytes(const fvi_kernel_args *args, bool is_absolute,
                                      bool has_offset)
{
    const fvi_float_params *params = args->params;
    const uint16_t *src = fvi_get_input(args, 0);
    uint16x8_t sign = vdupq_n_u16(params->src_type == FV_S16 ? 0x8000 : 0);
    float subtrahend = params->constant[0] + (params->src_type == FV_S16 ? 0x1p15f : 0);
    float32x4_t scale = vdupq_n_f32(params->factors[0]), offset = vdupq_n_f32(params->factors[2]);
    for (uint8_t *dst = fvi_get_output(args, 0), *end = dst + args->count * params->channels;
         dst < end; src += 32, dst += 32) {
        uint16x8_t results[4];
        FVI_EACH (v, 4) {
            float32x4x2_t x =
                fvi_convert_u16_minus(veorq_u16(vld1q_u16(src + 8 * v), sign), subtrahend);
            FVI_EACH (half, 2) {
                x.val[half] = vmulq_f32(x.val[half], scale);
                x.val[half] = has_offset ? vaddq_f32(x.val[half], offset) : x.val[half];
                x.val[half] = is_absolute ? vabsq_f32(x.val[half]) : x.val[half];
            }
            results[v] = fvi_convert_f32_to_shorts(x.val[0], x.val[1], FV_U8);
        }
        FVI_EACH (v, 2)
            fvi_store_packed(dst + 16 * v,
                             fvi_pack_shorts(results[2 * v], results[2 * v + 1], FV_U8), FV_U8);
    }
}

static FVI_NOINLINE void dispatch_shorts_to_bytes(const fvi_kernel_args *args,
                                                  const fvi_float_params *params)
{
    if (params->formula == FVI_ABS_DIFFERENCE && params->factors[2] == 0)
        scale_shorts_to_bytes(args, true, false);
    else if (params->formula == FVI_ABS_DIFFERENCE)
        scale_shorts_to_bytes(args, true, true);
    else if (params->factors[2] == 0)
        scale_shorts_to_bytes(args, false, false);
    else
        scale_shorts_to_bytes(args, false, true);
}

static FVI_NOINLINE void dispatch_formula(const fvi_kernel_args *args,
                                          const fvi_float_params *params)
{
    fv_type src_type = params->src_type, dst_type = params->dst_type;
    switch (params->formula) {
    case FVI_WEIGHTED_SUM:
        run_formula(args, FVI_WEIGHTED_SUM, params->is_constant, src_type, dst_type);
        break;
    case FVI_SCALED_DIFFERENCE:
        run_formula(args, FVI_SCALED_DIFFERENCE, true, src_type, dst_type);
        break;
    case FVI_ABS_DIFFERENCE: run_formula(args, FVI_ABS_DIFFERENCE, true, src_type, dst_type); break;
    default: run_formula(args, FVI_ORDER, true, src_type, dst_type);
    }
}

FVI_NEON_KERNEL(fvi_float_arithmetic, .vector_width = VECTOR_WIDTH)
{
    const fvi_float_params *params = args->params;
    if (params->formula == FVI_WEIGHTED_SUM_Q6)
        compute_weighted_sum_q6(args, params);
    else if (params->formula == FVI_WEIGHTED_SUM_Q13)
        compute_weighted_sum_q13(args, params);
    else if (params->is_shared_integer && fvi_get_element_bytes(params->src_type) == 2 &&
             params->dst_type == FV_U8)
        dispatch_shorts_to_bytes(args, params);
    else
        dispatch_formula(args, params);
}

FVI_NEON_KERNEL(fvi_float_product, .vector_width = VECTOR_WIDTH)
{
    const fvi_float_params *params = args->params;
    run_formula(args, FVI_PRODUCT, true, params->src_type, params->dst_type);
}

FVI_IN_ORDER
FVI_NEON_KERNEL(fvi_float_quotient, .vector_width = VECTOR_WIDTH)
{
    const fvi_float_params *params = args->params;
    if (params->is_constant || params->src_type != params->dst_type)
        run_formula(args, FVI_QUOTIENT, params->is_constant, params->src_type, params->dst_type);
    else if (params->dst_type == FV_U8)
        divide_images(args, FV_U8);
    else if (params->dst_type == FV_U16)
        divide_images(args, FV_U16);
    else if (params->dst_type == FV_S16)
        divide_images(args, FV_S16);
    else
        divide_images(args, FV_F32);
}
