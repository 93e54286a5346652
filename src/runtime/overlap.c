#include "src/runtime/overlap.h"

FVI_COLD static bool report_overlap_error(fv_context *fv, const char *written_name,
                                          const char *other_name, bool allows_aliasing)
{
    return fvi_set_error(fv, FV_ERROR_OVERLAP, "%s overlaps %s%s", written_name, other_name,
                         allows_aliasing ? " without being the same view" : "");
}

static FVI_NOINLINE bool overlaps_image(const fvi_region *region, const fv_image *image)
{
    fvi_region other = fvi_get_image_region(image);
    return fvi_regions_overlap(region, &other);
}

bool fvi_check_port_overlaps(fv_context *fv, const fvi_port *in, int input_count,
                             const fvi_port *out, int output_count, bool allows_aliasing)
{
    for (int output = 0; output < output_count; output++) {
        const fv_image *image = out[output].image;
        fvi_region region = fvi_get_image_region(image);
        for (int i = 0; i < input_count + output; i++) {
            const fvi_port *other = i < input_count ? &in[i] : &out[i - input_count];
            bool may_alias = allows_aliasing && i < input_count;
            if (may_alias && fvi_is_same_view(image, other->image))
                continue;
            if (image == other->image || overlaps_image(&region, other->image))
                return report_overlap_error(fv, out[output].name, other->name, may_alias);
        }
    }
    return true;
}

bool fvi_check_no_overlap(fv_context *fv, fvi_port src, fvi_port dst, bool allows_aliasing)
{
    return fvi_check_port_overlaps(fv, &src, 1, &dst, 1, allows_aliasing);
}

static fvi_region get_argument_region(const fvi_argument *argument)
{
    return fvi_is_tensor(argument) ? fvi_get_tensor_region(argument->data)
                                   : fvi_get_array_region(argument->data, argument->bytes);
}

static bool check_argument_overlaps(fv_context *fv, const fvi_stage *stage,
                                    const fvi_argument *argument, bool allows_aliasing)
{
    fvi_region region = get_argument_region(argument);
    int input_count = stage->input_count, port_count = input_count + stage->output_count;
    for (int i = fvi_is_written(argument) ? 0 : input_count; i < port_count; i++) {
        const fvi_port *port = i < input_count ? &stage->in[i] : &stage->out[i - input_count];
        if (overlaps_image(&region, port->image))
            return report_overlap_error(fv, argument->name, port->name, false);
    }
    for (int i = 0; fvi_is_written(argument) && i < stage->argument_count; i++) {
        const fvi_argument *other = &stage->arguments[i];
        fvi_region other_region = get_argument_region(other);
        bool may_alias =
            allows_aliasing && fvi_is_tensor(argument) && other->kind == FVI_TENSOR_READ;
        if (other != argument && !(may_alias && fvi_is_same_tensor(argument->data, other->data)) &&
            fvi_regions_overlap(&region, &other_region))
            return report_overlap_error(fv, argument->name, other->name, may_alias);
    }
    return true;
}

bool fvi_check_stage_overlaps(fv_context *fv, const fvi_stage *stage, bool allows_aliasing)
{
    if (!fvi_check_port_overlaps(fv, stage->in, stage->input_count, stage->out, stage->output_count,
                                 allows_aliasing))
        return false;
    for (int i = 0; i < stage->argument_count; i++)
        if (!check_argument_overlaps(fv, stage, &stage->arguments[i], allows_aliasing))
            return false;
    return true;
}
