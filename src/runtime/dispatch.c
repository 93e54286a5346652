#include "src/runtime/dispatch.h"

const void *fvi_select_variant(fv_context *fv, const void *kernel)
{
    return fvi_select_variant_inline(fv, kernel);
}

const void *fvi_select_variant_for_count(fv_context *fv, const void *kernel, size_t count)
{
    const fvi_variant_header *best = fvi_select_variant(fv, kernel);
    return count >= best->vector_width ? best : fvi_get_scalar_variant(kernel);
}
