#include "src/base/element.h"

#include "src/base/check.h"

#include <float.h>
#include <math.h>

static const struct {
    double low, high;
} ranges[] = {
    [FV_U8] = {0, UINT8_MAX},
    [FV_S8] = {INT8_MIN, INT8_MAX},
    [FV_U16] = {0, UINT16_MAX},
    [FV_S16] = {INT16_MIN, INT16_MAX},
    [FV_F16] = {-65504, 65504},
    [FV_U32] = {0, UINT32_MAX},
    [FV_S32] = {INT32_MIN, INT32_MAX},
    [FV_F32] = {-FLT_MAX, FLT_MAX},
    [FV_U64] = {0, 0x1.fffffffffffffp63},
};

static bool is_float(fv_type type)
{
    return type == FV_F16 || type == FV_F32;
}

FVI_COLD bool fvi_check_element(fv_context *fv, const char *name, double value, fv_type type,
                                bool is_exact)
{
    if (is_float(type) && isinf(value)) /* pooling layers pad with it */
        return true;
    return fvi_check_real(fv, name, value, ranges[type].low, ranges[type].high) &&
           (!is_exact || is_float(type) || value == floor(value) ||
            fvi_set_error(fv, FV_ERROR_RANGE, "%s is %g; %s requires an integer", name, value,
                          fv_type_name(type)));
}

/* `value` is infinite or within range. Ties go to even. */
FVI_COLD static uint16_t convert_to_half(double value)
{
    unsigned sign = signbit(value) ? 0x8000 : 0;
    if (isinf(value))
        return (uint16_t)(sign | 0x7c00);
    int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    /* A carry out of the significand raises the exponent. */
    int significand = (int)rint(ldexp(fabs(value), 10 - exponent));
    return (uint16_t)(sign | (unsigned)(((exponent + 14) << 10) + significand));
}

void fvi_store_element(void *element, fv_type type, double value)
{
    if (!(is_float(type) && isinf(value)))
        value = value > ranges[type].high   ? ranges[type].high
                : value >= ranges[type].low ? value
                                            : ranges[type].low;
    if (type == FV_F32) {
        memcpy(element, &(float){(float)value}, sizeof(float));
        return;
    }
    double integer = floor(value);
    integer += value - integer >= 0.5;
    uint64_t bits = type == FV_F16 ? convert_to_half(value)
                    : integer < 0  ? (uint64_t)(int64_t)integer
                                   : (uint64_t)integer;
    memcpy(element, &bits, fvi_get_element_bytes(type)); /* little-endian */
}
