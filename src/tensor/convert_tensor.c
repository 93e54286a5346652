/* Entry points of tensor conversion and quantisation. */
#include <fovea/tensor.h>

#include "reference/tensor/quantize.h"
#include "src/common/convert.h"
#include "src/tensor/iterator.h"

#include <float.h>

#define FLOAT_TYPES (FVI_TYPES(F16) | FVI_TYPES(F32))
#define INTEGER_TYPES (FVI_CONVERTIBLE_TYPES & ~FLOAT_TYPES)

/* Strided elements are copied through a worker's state, BUFFER_ELEMENTS at a time. */
enum { BUFFER_ELEMENTS = 1024, CHUNK_ELEMENTS = 1 << 14 };
/* Fewer elements than this cost less one by one than as the tail of a vector kernel. */
enum { MIN_VECTOR_COUNT = 16 };

typedef struct {
    union {
        fvi_convert_params conversion;
        fvi_quantize_params quantization;
    };
    const fvi_variant *variant, *scalar_variant;
} convert_params;

typedef struct {
    const fvi_band *band;
    fvi_dimension runs, run;
    fvi_point_call call, scalar_call;
    bool src_is_packed, dst_is_packed;
} conversion_job;

static void convert_runs(const void *job, const uint8_t *src, uint8_t *dst, size_t count)
{
    const conversion_job *conversion = job;

    ptrdiff_t size = (ptrdiff_t)conversion->run.size,
              src_element_bytes = conversion->call.in_bytes[0],
              dst_element_bytes = conversion->call.out_bytes[0];
    uint8_t *src_buffer = conversion->band->state,
            *dst_buffer = src_buffer + BUFFER_ELEMENTS * sizeof(float);
    const void *in[FVI_MAX_PORTS] = {conversion->src_is_packed ? src : src_buffer};
    void *out[FVI_MAX_PORTS] = {conversion->dst_is_packed ? dst : dst_buffer};
    if (!conversion->src_is_packed)
        fvi_copy_elements(
            src_buffer, src,
            (fvi_dimension){count, conversion->runs.src_stride, size * src_element_bytes},
            (fvi_dimension){conversion->run.size, conversion->run.src_stride, src_element_bytes},
            (size_t)src_element_bytes);
    size_t element_count = count * conversion->run.size;
    fvi_run_points(element_count < MIN_VECTOR_COUNT ? &conversion->scalar_call : &conversion->call,
                   in, out, element_count);
    if (!conversion->dst_is_packed)
        fvi_copy_elements(
            dst, dst_buffer,
            (fvi_dimension){count, size * dst_element_bytes, conversion->runs.dst_stride},
            (fvi_dimension){conversion->run.size, dst_element_bytes, conversion->run.dst_stride},
            (size_t)dst_element_bytes);
}

static bool is_packed(size_t size, ptrdiff_t stride, ptrdiff_t run_stride, size_t bytes)
{
    return (size == 1 || stride == (ptrdiff_t)bytes) && run_stride == (ptrdiff_t)(size * bytes);
}

static void iterate_conversion(const fvi_band *band)
{
    const fv_tensor *src = fvi_get_argument(band->stage, FVI_ITERATOR_SRC);
    const fv_tensor *dst = fvi_get_argument(band->stage, FVI_ITERATOR_DST);
    size_t src_element_bytes = fvi_get_element_bytes(src->type),
           dst_element_bytes = fvi_get_element_bytes(dst->type);
    fvi_tensor_iterator iterator = fvi_make_tensor_iterator(src->data, src->strides_bytes, dst);
    fvi_dimension run = fvi_remove_short_runs(&iterator),
                  runs = iterator.dimensions[iterator.rank - 1];
    const convert_params *params = band->stage->params;
    conversion_job conversion = {
        band,
        runs,
        run,
        {params->variant, .params = &params->conversion, .in_bytes = {(uint8_t)src_element_bytes},
         .out_bytes = {(uint8_t)dst_element_bytes}},
        {params->scalar_variant, .params = &params->conversion},
        is_packed(run.size, run.src_stride, runs.src_stride, src_element_bytes),
        is_packed(run.size, run.dst_stride, runs.dst_stride, dst_element_bytes)};
    fvi_visit_band(
        band, &iterator,
        (conversion.src_is_packed && conversion.dst_is_packed ? CHUNK_ELEMENTS : BUFFER_ELEMENTS) /
            run.size,
        convert_runs, &conversion);
}

static bool check_tensors(fv_context *fv, const fv_tensor *src, fv_tensor *dst, unsigned src_types,
                          unsigned dst_types)
{
    if (!fvi_check_src_tensor(fv, "src", src, src_types) || !fvi_check_pointer(fv, "dst", dst))
        return false;
    fv_type type = !dst->type && dst_types == FLOAT_TYPES ? FV_F32 : dst->type;
    return fvi_check_type(fv, "dst", type, dst_types) &&
           fvi_check_dst_tensor(fv, "dst", dst, type, src->rank, src->shape);
}

static fv_status submit_kernel(fv_context *fv, const fv_tensor *src, fv_tensor *dst,
                               fvi_kernel kernel, convert_params params)
{
    params.variant = FVI_SELECT(fv, kernel);
    params.scalar_variant = FVI_GET_SCALAR_VARIANT(kernel);
    const fvi_stage_desc desc = {.iterate = iterate_conversion,
                                 .state_bytes = 2 * sizeof(float) * BUFFER_ELEMENTS,
                                 .in_place = true,
                                 FVI_PARAMS(params)};
    return fvi_submit_tensor_stage(fv, desc, src, dst);
}

static fv_status submit_conversion(fv_context *fv, const fv_tensor *src, fv_tensor *dst,
                                   unsigned src_types, unsigned dst_types, double scale,
                                   double offset)
{
    convert_params params = {0};
    if (!check_tensors(fv, src, dst, src_types, dst_types) ||
        !fvi_plan_conversion(fv, &params.conversion, src->type, dst->type, scale, offset))
        return fvi_get_status(fv);
    return submit_kernel(fv, src, dst, fvi_get_conversion_kernel(src->type, &params.conversion),
                         params);
}

fv_status fv_convert_tensor(fv_context *fv, const fv_tensor *src, fv_tensor *dst, double scale,
                            double offset)
{
    if (!fvi_begin_call(fv, __func__))
        return fvi_get_status(fv);
    return submit_conversion(fv, src, dst, FVI_CONVERTIBLE_TYPES, FVI_CONVERTIBLE_TYPES, scale,
                             offset);
}

fv_status fv_quantize(fv_context *fv, const fv_tensor *src, fv_tensor *dst, double scale,
                      int zero_point)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_real(fv, "scale", scale, FLT_MIN, 1 / FLT_MIN))
        return fvi_get_status(fv);
    return submit_conversion(fv, src, dst, FLOAT_TYPES, INTEGER_TYPES, 1 / scale, zero_point);
}

fv_status fv_dequantize(fv_context *fv, const fv_tensor *src, fv_tensor *dst, double scale,
                        int zero_point)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_real(fv, "scale", scale, FLT_MIN, 1 / FLT_MIN))
        return fvi_get_status(fv);
    return submit_conversion(fv, src, dst, INTEGER_TYPES, FLOAT_TYPES, scale, -scale * zero_point);
}

fv_status fv_quantize_rounded(fv_context *fv, const fv_tensor *src, fv_tensor *dst, double scale,
                              int zero_point, fv_rounding rounding)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_real(fv, "scale", scale, FLT_MIN, 1 / FLT_MIN) ||
        !fvi_check_int(fv, "rounding", (int)rounding, FV_TIES_TO_EVEN, FV_TIES_AWAY_FROM_ZERO) ||
        !check_tensors(fv, src, dst, FLOAT_TYPES, INTEGER_TYPES))
        return fvi_get_status(fv);
    convert_params params = {.quantization = {src->type, dst->type, (float)scale, (float)zero_point,
                                              rounding == FV_TIES_AWAY_FROM_ZERO}};
    return submit_kernel(fv, src, dst, fvi_quantize, params);
}
