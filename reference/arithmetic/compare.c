/* Scalar comparisons: dst = 255 where the relation holds, and otherwise 0. */
#include "reference/arithmetic/compare.h"

FVI_INLINE void compare_elements(const fvi_kernel_args *args, fv_type type)
{
    /* For each relation, a bit for whether it holds when a is less, equal, greater,
     * or unordered. */
    static const uint8_t truth_tables[] = {[FV_EQUAL] = 2,   [FV_NOT_EQUAL] = 13,
                                           [FV_GREATER] = 4, [FV_GREATER_EQUAL] = 6,
                                           [FV_LESS] = 1,    [FV_LESS_EQUAL] = 3};
    unsigned relation = truth_tables[*(const fv_comparison *)args->params];
    const void *a = fvi_get_input(args, 0), *b = fvi_get_input(args, 1);
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++) {
        float x = fvi_load_float(a, i, type), y = fvi_load_float(b, i, type);
        dst[i] = relation & (x < y ? 1 : x == y ? 2 : x > y ? 4 : 8) ? 255 : 0;
    }
}

FVI_SCALAR_KERNEL(fvi_compare_u8)
{
    compare_elements(args, FV_U8);
}

FVI_SCALAR_KERNEL(fvi_compare_u16)
{
    compare_elements(args, FV_U16);
}

FVI_SCALAR_KERNEL(fvi_compare_s16)
{
    compare_elements(args, FV_S16);
}

FVI_SCALAR_KERNEL(fvi_compare_f32)
{
    compare_elements(args, FV_F32);
}
