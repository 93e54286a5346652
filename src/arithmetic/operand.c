/* Validates constant operands, and expands them to rows that binary kernels can read. */
#include "src/arithmetic/operand.h"

#include "src/base/border.h"

bool fvi_check_constant(fv_context *fv, const char *name, const double *values,
                        const fv_image *image)
{
    for (int c = 0; c < image->channels; c++)
        if (!fvi_check_element(fv, name, values[c], image->type, true))
            return false;
    return true;
}

bool fvi_check_float_constant(fv_context *fv, const double *values, int channels)
{
    for (int c = 0; c < channels; c++)
        if (!fvi_check_element(fv, "b", values[c], FV_F32, false))
            return false;
    return true;
}

bool fvi_is_constant_representable(const double *values, const fv_image *image)
{
    for (int c = 0; image->type != FV_F32 && c < image->channels; c++)
        if (values[c] < fvi_get_type_min(image->type) ||
            values[c] > fvi_get_type_max(image->type) || values[c] != (int)values[c])
            return false;
    return true;
}

/* A direct call on an image of at most this size expands the constant on the stack. */
enum { MAX_EXPANDED_BYTES = 1024 };

FVI_INLINE void store_constant(uint8_t *pixel, const double *values, const fv_image *image)
{
    for (int c = 0; c < image->channels; c++)
        fvi_store_element(pixel + (size_t)c * fvi_get_element_bytes(image->type), image->type,
                          values[c]);
}

static void repeat_constant(const fvi_stage *stage, void *table)
{
    const fvi_constant_params *params = stage->params;
    fvi_repeat_pixel(table, params->pixel, params->pixel_bytes, FVI_CONSTANT_PIXELS);
}

static FVI_NOINLINE fv_status submit_with_table(fv_context *fv, const fvi_stage_desc *binary,
                                                const double *values)
{
    static const fvi_kernel kernels[] = {fvi_apply_constant_16, fvi_apply_constant_32,
                                         fvi_apply_constant_64};
    const fv_image *a = binary->in[0].image;
    fvi_constant_params params = {.binary = FVI_SELECT(fv, binary->kernel),
                                  .pixel_bytes = fvi_get_pixel_bytes(a),
                                  .dst_pixel_bytes = fvi_get_pixel_bytes(binary->out[0].image),
                                  .units_per_pixel = binary->elementwise ? (size_t)a->channels : 1,
                                  .has_mask = binary->in[2].image != NULL};
    FVI_ASSERT(binary->params_bytes <= FVI_OPERAND_PARAMS_BYTES &&
               64 % FVI_GET_VECTOR_WIDTH(params.binary) == 0);
    if (binary->params)
        memcpy(params.binary_params, binary->params, binary->params_bytes);
    store_constant(params.pixel, values, a);
    const fvi_stage_desc desc = {.in = {binary->in[0], binary->in[2]},
                                 .out = {binary->out[0]},
                                 .kernel = kernels[params.binary->vector_width / 32],
                                 .table_bytes = FVI_CONSTANT_PIXELS * params.pixel_bytes,
                                 .prepare = repeat_constant,
                                 FVI_PARAMS(params)};
    return fvi_submit_point(fv, &desc);
}

/* An ordinary image operand needs no scratch memory, whose setup dominates a small call. */
static FVI_NOINLINE fv_status submit_with_image(fv_context *fv, fvi_stage_desc *desc,
                                                const double *values)
{
    _Alignas(16) uint8_t pixels[MAX_EXPANDED_BYTES];
    uint8_t pixel[FVI_MAX_PIXEL_BYTES];
    const fv_image *a = desc->in[0].image;
    const fv_image b = {pixels,     (ptrdiff_t)fvi_get_row_bytes(a), a->width, a->height, a->type,
                        a->channels};
    store_constant(pixel, values, a);
    fvi_repeat_pixel(pixels, pixel, fvi_get_pixel_bytes(a), (size_t)a->width * (size_t)a->height);
    desc->in[1].image = &b;
    fv_status status = fvi_submit_point(fv, desc);
    desc->in[1].image = NULL;
    return status;
}

fv_status fvi_submit_with_constant(fv_context *fv, fvi_stage_desc *desc, const fv_operand *b)
{
    const fv_image *a = desc->in[0].image;
    if (fvi_is_running(fv) &&
        (uint64_t)fvi_get_row_bytes(a) * (uint64_t)a->height <= MAX_EXPANDED_BYTES)
        return submit_with_image(fv, desc, b->value);
    return submit_with_table(fv, desc, b->value);
}
