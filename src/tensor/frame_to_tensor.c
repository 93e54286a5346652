/* Entry points of frame to tensor, and their validation. tensor_rows.c computes the rows. */
#include "src/color/convert_frame.h"
#include "src/tensor/tensor_rows.h"

static const fvi_tensor_job *get_job(const fvi_stage *stage)
{
    return stage->params;
}

static bool check_regions(fv_context *fv, const fvi_stage *stage, const void *data)
{
    const fvi_tensor_job *job = get_job(stage);
    for (int i = 0; i < stage->height / job->height; i++)
        if (!fvi_check_inside(fv, "a region", ((const fv_rect *)data)[i], job->frame_width,
                              job->frame_height))
            return false;
    return true;
}

static bool check_packed_rows(fv_context *fv, const fvi_stage *stage, const void *data)
{
    const fv_tensor *dst = data;
    int first = dst->rank - (get_job(stage)->input.layout == FV_NHWC ? 2 : 1);
    ptrdiff_t stride = (ptrdiff_t)fvi_get_element_bytes(dst->type);
    for (int d = dst->rank - 1; d >= first; stride *= dst->shape[d--])
        if (dst->shape[d] > 1 && dst->strides_bytes[d] != stride)
            return fvi_set_error(
                fv, FV_ERROR_LAYOUT,
                "dst.strides_bytes[%d] is %ld; expected %ld, since rows must be packed", d,
                (long)dst->strides_bytes[d], (long)stride);
    return true;
}

static bool describe_tensor(fv_context *fv, fvi_tensor_job *job, fv_tensor *dst, int count)
{
    if (!fvi_check_src_tensor(fv, "dst", dst,
                              FVI_TYPES(F32) | FVI_TYPES(F16) | FVI_TYPES(U8) | FVI_TYPES(S8)) ||
        !fvi_check_dst_tensor(fv, "dst", dst, dst->type, dst->rank, dst->shape))
        return false;
    if (dst->rank != 3 && dst->rank != 4)
        return fvi_set_error(fv, FV_ERROR_SHAPE, "dst has %d dimensions, not 3 or 4", dst->rank);
    const int *shape = dst->shape + dst->rank - 3;
    bool is_planar = job->input.layout == FV_NCHW;
    int batch_size = dst->rank == 4 ? dst->shape[0] : 1,
        channels = job->input.format == FV_GRAY ? 1 : 3;
    job->type = dst->type;
    job->height = shape[is_planar];
    job->width = shape[is_planar + 1];
    job->channels = shape[is_planar ? 0 : 2];
    if (job->channels != channels)
        return fvi_set_error(fv, FV_ERROR_SHAPE, "dst as %s has %d channels, but %s has %d",
                             is_planar ? "NCHW" : "NHWC", job->channels,
                             fv_format_name(job->input.format), channels);
    if (job->width > FV_MAX_SIDE || job->height > FV_MAX_SIDE)
        return fvi_set_error(fv, FV_ERROR_SHAPE, "dst is %dx%d; sides must be from 1 to %d",
                             job->width, job->height, FV_MAX_SIDE);
    return count <= batch_size ||
           fvi_set_error(fv, FV_ERROR_SHAPE, "dst is a batch of %d, but count is %d", batch_size,
                         count);
}

static bool check_quantization(fv_context *fv, fvi_tensor_job *job)
{
    fv_network_input *input = &job->input;
    input->scale = input->scale == 0 ? 1 : input->scale;
    if (!fvi_check_real(fv, "input.scale", input->scale, 1e-30, 1e30) ||
        !fvi_check_element(fv, "input.zero_point", input->zero_point, job->type, true))
        return false;
    for (int c = 0; c < job->channels; c++)
        if (input->std[c] * input->scale * FVI_MAX_STEPS_PER_LSB < 1)
            return fvi_set_error(
                fv, FV_ERROR_RANGE,
                "input.std times its scale is %g, so one input LSB spans over %d steps; std "
                "is in pixel values from 0 to 255",
                input->std[c] * input->scale, FVI_MAX_STEPS_PER_LSB);
    return true;
}

static bool check_normalization(fv_context *fv, fvi_tensor_job *job)
{
    fv_network_input *input = &job->input;
    bool has_std = input->std[0] != 0 || input->std[1] != 0 || input->std[2] != 0;
    for (int c = 0; c < job->channels; c++) {
        input->std[c] = has_std ? input->std[c] : 1;
        if (!fvi_check_real(fv, "input.bars", input->bars[c], 0, 255) ||
            !fvi_check_real(fv, "input.mean", input->mean[c], -16384, 16384) ||
            !fvi_check_real(fv, "input.std", input->std[c], 1e-30, 1e30))
            return false;
    }
    return job->type > FV_S8 || check_quantization(fv, job);
}

static fv_status submit_from_planes(fv_context *fv, const fv_frame *src, fvi_stage_desc desc,
                                    const fvi_tensor_job *job)
{
    fvi_get_frame_ports(desc.in, "src", src);
    for (int i = 0; i < FV_MAX_PLANES; i++)
        desc.in[i] = (fvi_port){desc.in[i].name, desc.in[i].image, .full_frame = true};
    return fvi_submit_tensor_rows(fv, desc, job);
}

static fv_status submit_frame_to_tensor(fv_context *fv, const fv_frame *src, fv_tensor *dst,
                                        const fv_rect *regions, int count,
                                        const fv_network_input *input, fv_box_transform *transforms)
{
    if (!fvi_check_format(fv, "input.format", input->format,
                          FVI_FORMATS(RGB) | FVI_FORMATS(BGR) | FVI_FORMATS(GRAY)) ||
        !fvi_check_int(fv, "input.layout", (int)input->layout, FV_NCHW, FV_NHWC) ||
        !fvi_check_int(fv, "input.fit", (int)input->fit, FV_STRETCH, FV_CENTER_CROP))
        return fvi_get_status(fv);
    fvi_tensor_job job = {src->format, src->width, src->height, fvi_get_color_model(src), *input};
    if (!describe_tensor(fv, &job, dst, count) || !check_normalization(fv, &job) || count == 0)
        return fvi_get_status(fv);
    const fvi_argument arguments[] = {
        [FVI_TENSOR_DST] = {"dst", FVI_TENSOR_WRITTEN, dst, .check = check_packed_rows},
        [FVI_TENSOR_REGIONS] = {"regions", FVI_COPIED, regions, (size_t)count * sizeof *regions,
                                check_regions},
        [FVI_TENSOR_TRANSFORMS] = {"transforms", FVI_WRITTEN, transforms,
                                   (size_t)count * sizeof *transforms}};
    fvi_stage_desc desc = {
        .arguments = arguments, .argument_count = transforms ? 3 : 2, .height = count * job.height};
    job.is_left_sited = fvi_is_left_sited(src);
    if (fvi_has_byte_components(src->format))
        return submit_from_planes(fv, src, desc, &job);
    job.format = (fv_format)fvi_get_format_layout(src->format)->base_format;
    fv_frame decoded = fvi_make_virtual_frame(src, job.format);
    fvi_begin_composite(fv);
    fvi_submit_frame_conversion(fv, src, &decoded);
    submit_from_planes(fv, &decoded, desc, &job);
    return fvi_end_composite(fv);
}

fv_status fv_frame_to_tensor(fv_context *fv, const fv_frame *src, fv_tensor *dst,
                             fv_box_transform *transform, fv_network_input input)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_src_frame(fv, "src", src, FVI_ANY_FORMAT))
        return fvi_get_status(fv);
    return submit_frame_to_tensor(fv, src, dst, &(fv_rect){0, 0, src->width, src->height}, 1,
                                  &input, transform);
}

fv_status fv_regions_to_tensor(fv_context *fv, const fv_frame *src, const fv_rect *regions,
                               int count, fv_tensor *dst, fv_box_transform *transforms,
                               fv_network_input input)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_src_frame(fv, "src", src, FVI_ANY_FORMAT) ||
        !fvi_check_int(fv, "count", count, 0, FV_MAX_REGIONS))
        return fvi_get_status(fv);
    return submit_frame_to_tensor(fv, src, dst, regions, count, &input, transforms);
}
