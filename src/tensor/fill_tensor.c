/* The entry point of the tensor fill. */
#include <fovea/tensor.h>

#include "src/common/fill.h"
#include "src/tensor/iterator.h"

static void fill_run(const void *stage, const uint8_t *pattern, uint8_t *dst, size_t count)
{
    (void)pattern;
    const fv_tensor *tensor = fvi_get_argument(stage, FVI_ITERATOR_DST);
    const fvi_fill_params *params = ((const fvi_stage *)stage)->params;
    params->fill->run(dst, &params->pattern, count * fvi_get_element_bytes(tensor->type));
}

static void fill_tensor(const fvi_band *band)
{
    const fv_tensor *dst = fvi_get_argument(band->stage, FVI_ITERATOR_DST);
    const fvi_fill_params *params = band->stage->params;
    fvi_tensor_iterator iterator =
        fvi_make_tensor_iterator(params->pattern.bytes, (const ptrdiff_t[FV_MAX_RANK]){0}, dst);
    fvi_dimension *run = &iterator.dimensions[iterator.rank - 1];
    size_t bytes = fvi_get_element_bytes(dst->type);
    bool is_packed = run->dst_stride == (ptrdiff_t)bytes;
    if (is_packed && run->size * bytes > sizeof(fvi_pattern)) {
        fvi_visit_band(band, &iterator, 1 << 14, fill_run, band->stage);
    } else {
        run->src_stride = is_packed ? run->dst_stride : 0;
        fvi_copy_band(band, &iterator, bytes);
    }
}

fv_status fv_fill_tensor(fv_context *fv, fv_tensor *dst, double value)
{
    fvi_fill_params params;
    if (!fvi_begin_call(fv, __func__) || !fvi_check_src_tensor(fv, "dst", dst, FVI_ANY_TYPE) ||
        !fvi_check_dst_tensor(fv, "dst", dst, dst->type, dst->rank, dst->shape) ||
        !fvi_make_pattern(fv, &params.pattern, &value, dst->type, 1))
        return fvi_get_status(fv);
    params.fill = FVI_SELECT(fv, fvi_fill);
    const fvi_stage_desc desc = {.iterate = fill_tensor, FVI_PARAMS(params)};
    return fvi_submit_tensor_stage(fv, desc, NULL, dst);
}
