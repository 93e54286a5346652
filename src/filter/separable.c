/* Checks and stages that the entry points of filters share. */
#include "src/filter/separable.h"

#include "src/runtime/stencil.h"

bool fvi_check_filter(fv_context *fv, const fv_image *src, unsigned types, fv_image *dst,
                      const fv_border *border)
{
    return fvi_check_src(fv, "src", src, types, FVI_ANY_CHANNELS) &&
           fvi_check_border(fv, border, src->type, src->channels, false) &&
           fvi_check_dst_like(fv, "dst", dst, src, src->type, src->channels);
}

bool fvi_check_converting_filter(fv_context *fv, const fv_image *src, fv_image *dst,
                                 fv_type default_type, const fv_border *border)
{
    fv_type type = fvi_get_type_or_default(dst, default_type);
    return fvi_check_border(fv, border, src->type, src->channels, false) &&
           fvi_check_type(fv, "dst", type, FVI_PIXEL_TYPES) &&
           fvi_check_dst_like(fv, "dst", dst, src, type, src->channels) &&
           fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"dst", dst}, true);
}

static void submit_pass(fv_context *fv, fvi_port src, fvi_port dst, const fvi_filter_pass *pass,
                        bool is_vertical, const fv_border *border)
{
    fvi_stage_desc desc = {.in = {src},
                           .out = {dst},
                           .kernel = pass->kernel,
                           .params = pass->params,
                           .params_bytes = pass->params_bytes,
                           .radius_x = is_vertical ? 0 : pass->size / 2,
                           .radius_y = is_vertical ? pass->size / 2 : 0,
                           .border = border,
                           .state_bytes = pass->state_bytes,
                           .table_bytes = pass->table_bytes,
                           .prepare = pass->prepare};
    fvi_submit_stencil(fv, &desc);
}

fv_status fvi_submit_separable(fv_context *fv, const fv_image *src, fvi_port dst,
                               const fvi_separable *filter, const fv_border *border)
{
    if (!fvi_check_no_overlap(fv, (fvi_port){"src", src}, dst, true))
        return fvi_get_status(fv);
    fv_image intermediate =
        fv_wrap(NULL, src->width, src->height, 0, filter->intermediate_type, src->channels);
    fv_border intermediate_border = {border->mode};
    for (int c = 0; border->mode == FV_BORDER_CONSTANT && c < src->channels; c++) {
        double value = src->type == FV_F32 ? border->value[c] : fvi_round(border->value[c]);
        intermediate_border.value[c] = value * filter->gain + filter->offset;
    }
    fvi_begin_composite(fv);
    submit_pass(fv, (fvi_port){"src", src}, (fvi_port){"columns", &intermediate}, &filter->vertical,
                true, border);
    submit_pass(fv, (fvi_port){"columns", &intermediate}, dst, &filter->horizontal, false,
                &intermediate_border);
    return fvi_end_composite(fv);
}

fv_status fvi_submit_square(fv_context *fv, const fv_image *src, fvi_port dst, fvi_kernel kernel,
                            int size, size_t state_bytes, const fv_border *border)
{
    size_t channels = (size_t)src->channels;
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {dst},
                                 .kernel = kernel,
                                 .radius_x = size / 2,
                                 .radius_y = size / 2,
                                 .border = border,
                                 .state_bytes = state_bytes,
                                 FVI_PARAMS(channels)};
    return fvi_submit_stencil(fv, &desc);
}
