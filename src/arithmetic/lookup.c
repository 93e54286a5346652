/* Entry points of the U8 and S16 table lookups. */
#include "src/arithmetic/lookup.h"

#include "reference/arithmetic/lookup.h"

#include <fovea/arithmetic.h>

/* Puts the address of the table, which may be a tensor, in the state. */
static void store_table_pointer(const fvi_stage *stage, void *state)
{
    const void *table = fvi_get_argument(stage, 0);
    *(const void **)state =
        stage->arguments[0].kind == FVI_TENSOR_READ ? ((const fv_tensor *)table)->data : table;
}

/* Whether the call runs now, and the runtime's checks of `table` as an argument would pass. */
FVI_INLINE bool can_read_in_place(const fv_context *fv, const fv_image *dst, fvi_argument table)
{
    uintptr_t start = (uintptr_t)table.data, dst_start = (uintptr_t)dst->data;
    return fvi_is_running(fv) && table.kind == FVI_COPIED && table.data && dst->stride_bytes > 0 &&
           !fvi_ranges_intersect(start, start + table.bytes, dst_start,
                                 dst_start + (size_t)(dst->height - 1) * (size_t)dst->stride_bytes +
                                     fvi_get_row_bytes(dst));
}

FVI_INLINE fv_status submit_lookup(fv_context *fv, const fv_image *src, fv_image *dst,
                                   fvi_argument table, fvi_kernel kernel, fvi_lookup_params params)
{
    fvi_stage_desc desc = {.in = {{"src", src}},
                           .out = {{"dst", dst}},
                           .kernel = kernel,
                           .elementwise = true,
                           FVI_PARAMS(params)};
    if (can_read_in_place(fv, dst, table)) {
        params.table = table.data;
    } else {
        desc.arguments = &table;
        desc.argument_count = 1;
        desc.state_bytes = sizeof(void *);
        desc.init_state = store_table_pointer;
    }
    return fvi_submit_point(fv, &desc);
}

fv_status fvi_submit_lookup(fv_context *fv, const fv_image *src, fv_image *dst, fvi_argument table)
{
    return submit_lookup(fv, src, dst, table, fvi_lookup_u8, (fvi_lookup_params){0});
}

fv_status fv_lookup(fv_context *fv, const fv_image *src, fv_image *dst, const uint8_t *table)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_ANY_CHANNELS) ||
        !fvi_check_dst_like(fv, "dst", dst, src, FV_U8, src->channels))
        return fvi_get_status(fv);
    return fvi_submit_lookup(fv, src, dst, (fvi_argument){"table", FVI_COPIED, table, 256});
}

fv_status fv_lookup_s16(fv_context *fv, const fv_image *src, fv_image *dst, const int16_t *table,
                        int count, int offset)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(S16), FVI_ANY_CHANNELS) ||
        !fvi_check_int(fv, "count", count, 1, 65536) ||
        !fvi_check_int(fv, "offset", offset, -INT16_MAX, count - 1 - INT16_MIN) ||
        !fvi_check_dst_like(fv, "dst", dst, src, FV_S16, src->channels))
        return fvi_get_status(fv);
    return submit_lookup(fv, src, dst,
                         (fvi_argument){"table", FVI_COPIED, table, (size_t)count * sizeof *table},
                         fvi_lookup_s16,
                         (fvi_lookup_params){NULL, fvi_saturate_s16(-offset),
                                             fvi_saturate_s16(count - 1 - offset), offset});
}
