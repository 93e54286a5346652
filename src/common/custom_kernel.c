#include <fovea/kernel.h>

#include "src/common/operation.h"

enum { MAX_VECTOR_WIDTH = 128, MAX_ROW_COUNT = 16 };

/* The selected variant, as a list of its own. */
typedef struct {
    fvi_variant variant;
    const fvi_variant *list[2];
} variant_list;

static bool check_variant(fv_context *fv, const fv_kernel_variant *variant, bool is_stencil)
{
    return fvi_check_int(fv, "a variant's vector_width", variant->vector_width, 0,
                         MAX_VECTOR_WIDTH) &&
           fvi_check_int(fv, "a variant's overread", variant->overread, 0,
                         is_stencil ? MAX_VECTOR_WIDTH : 0) &&
           fvi_check_int(fv, "a variant's row_count", variant->row_count, 0,
                         is_stencil ? MAX_ROW_COUNT : 1) &&
           (!(variant->row_count & (variant->row_count - 1)) ||
            fvi_set_error(fv, FV_ERROR_RANGE,
                          "a variant's row_count is %d; expected a power of two",
                          variant->row_count));
}

/* Checks every variant, so that an error does not depend on the CPU. */
static bool select_variant(fv_context *fv, const fv_kernel *kernel, fvi_variant *selected)
{
    bool is_stencil = kernel->kind == FV_STENCIL;
    int max_radius = is_stencil ? FV_MAX_KERNEL_RADIUS : 0;
    if (!fvi_check_int(fv, "kernel.kind", (int)kernel->kind, FV_POINTWISE, FV_STENCIL) ||
        !fvi_check_int(fv, "kernel.radius_x", kernel->radius_x, 0, max_radius) ||
        !fvi_check_int(fv, "kernel.radius_y", kernel->radius_y, 0, max_radius))
        return false;
    unsigned allowed = fv->call.allowed_features & ~(unsigned)FVI_CPU_CLASS_MASK;
    *selected = (fvi_variant){0};
    for (int i = 0; i < FV_MAX_KERNEL_VARIANTS && kernel->variants[i].run; i++) {
        const fv_kernel_variant *variant = &kernel->variants[i];
        if (!check_variant(fv, variant, is_stencil))
            return false;
        if (!selected->run && !(variant->features & ~allowed))
            *selected = (fvi_variant){(uint8_t)variant->features, (uint8_t)variant->vector_width,
                                      (uint8_t)variant->row_count, (uint8_t)variant->overread,
                                      variant->run};
    }
    return selected->run ||
           fvi_set_error(fv, FV_ERROR_RANGE,
                         "kernel.variants has none for the allowed CPU features, 0x%x", allowed);
}

static bool check_images(fv_context *fv, fvi_stage_desc *desc, const fv_image *const *inputs,
                         int input_count, fv_image *const *outputs, int output_count)
{
    static const char input_names[][10] = {"inputs[0]", "inputs[1]", "inputs[2]", "inputs[3]"};
    static const char output_names[][11] = {"outputs[0]", "outputs[1]", "outputs[2]", "outputs[3]"};
    if (!fvi_check_pointer(fv, "inputs", (const void *)inputs) ||
        !fvi_check_pointer(fv, "outputs", (const void *)outputs) ||
        !fvi_check_int(fv, "input_count", input_count, 1, FV_MAX_KERNEL_IMAGES) ||
        !fvi_check_int(fv, "output_count", output_count, 1, FV_MAX_KERNEL_IMAGES))
        return false;
    for (int i = 0; i < input_count; i++) {
        const fv_image *image = inputs[i];
        if (!fvi_check_src(fv, input_names[i], image, FVI_ANY_TYPE, FVI_ANY_CHANNELS) ||
            !fvi_check_src_like(fv, input_names[i], image, inputs[0], image->type,
                                image->channels) ||
            (desc->border &&
             !fvi_check_border(fv, desc->border, image->type, image->channels, false)))
            return false;
        desc->in[i] = (fvi_port){input_names[i], image};
    }
    for (int i = 0; i < output_count; i++) {
        fv_image *image = outputs[i];
        if (!fvi_check_pointer(fv, output_names[i], image))
            return false;
        fv_type type = fvi_get_type_or_default(image, inputs[0]->type);
        int channels = image->channels ? image->channels : inputs[0]->channels;
        if (!fvi_check_type(fv, output_names[i], type, FVI_ANY_TYPE) ||
            !fvi_check_int(fv, "an output's channels", channels, 1, FV_MAX_CHANNELS) ||
            !fvi_check_dst_like(fv, output_names[i], image, inputs[0], type, channels))
            return false;
        desc->out[i] = (fvi_port){output_names[i], image};
    }
    return true;
}

static bool check_vector_bytes(fv_context *fv, const fvi_stage_desc *desc, int vector_width)
{
    size_t pixel_bytes = 0;
    for (int i = 0; i < FVI_MAX_PORTS; i++)
        pixel_bytes += (desc->in[i].image ? fvi_get_pixel_bytes(desc->in[i].image) : 0) +
                       (desc->out[i].image ? fvi_get_pixel_bytes(desc->out[i].image) : 0);
    return fvi_check_int(fv, "vector_width times the pixel bytes of all images",
                         vector_width * (int)pixel_bytes, 1, FVI_TAIL_BUFFER_BYTES);
}

fv_status fv_run_kernel(fv_context *fv, const fv_kernel *kernel, const fv_image *const *inputs,
                        int input_count, fv_image *const *outputs, int output_count,
                        const void *params, size_t params_bytes, fv_border border)
{
    variant_list local, *variants = &local;
    if (!fvi_begin_call(fv, __func__) || !fvi_check_pointer(fv, "kernel", kernel) ||
        !select_variant(fv, kernel, &local.variant) ||
        (params_bytes && !(fvi_check_pointer(fv, "params", params) &&
                           fvi_check_not_result(fv, "params", params, params_bytes))))
        return fvi_get_status(fv);
    bool is_stencil = kernel->kind == FV_STENCIL;
    fvi_stage_desc desc = {.params = params_bytes ? params : NULL,
                           .params_bytes = params_bytes,
                           .radius_x = kernel->radius_x,
                           .radius_y = kernel->radius_y,
                           .border = is_stencil ? &border : NULL,
                           .state_bytes = kernel->state_bytes};
    if (!check_images(fv, &desc, inputs, input_count, outputs, output_count) ||
        (!is_stencil && !check_vector_bytes(fv, &desc, FVI_GET_VECTOR_WIDTH(&local.variant))))
        return fvi_get_status(fv);
    if (fv->call.mode == FVI_MODE_RECORD) { /* the stage outlives this call */
        variants = fvi_allocate_for_composite(fv, sizeof *variants);
        if (!variants)
            return fvi_get_status(fv);
        if (!variants->variant.run)
            variants->variant = local.variant;
        else if (variants->variant.run != local.variant.run)
            return fvi_set_error(fv, FV_ERROR_PIPELINE,
                                 "kernel differs from the one that was recorded"),
                   fvi_get_status(fv);
    }
    variants->list[0] = &variants->variant;
    variants->list[1] = NULL;
    desc.kernel = variants->list;
    return is_stencil ? fvi_submit_stencil(fv, &desc) : fvi_submit_point(fv, &desc);
}
