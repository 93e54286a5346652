/* The stage of frame to tensor. A few rows at a time are resized into scratch, with eight bits
 * of fraction. Each is then converted to the tensor's channels, and normalised into the tensor. */
#include "src/tensor/tensor_rows.h"

#include "reference/color/channels.h"
#include "src/common/fill.h"
#include "src/geometry/resize_filter.h"
#include "src/geometry/resize_taps.h"

#include <math.h>

enum { BATCH_ROWS = 8, MAX_VECTOR_WIDTH = 32 };

typedef struct {
    fvi_tensor_job job;
    int first_samples;    /* in each pixel of the first resized plane: Y, grey, or three of RGB */
    int planes;           /* of the tensor */
    double units_per_lsb; /* units per 8-bit LSB in the samples that are normalised */
    bool has_chroma;

    fvi_column_kernels column_kernels;
    const fvi_resize_variant *resize;
    fvi_filter_kernels filter_kernels; /* these replace those two when antialiasing */
    const fvi_variant *convert_color;  /* null if the resized samples need no conversion */
    const fvi_yuv_to_floats_variant
        *to_floats; /* if set, replaces `convert_color` and `normalize` */
    const fvi_normalize_variant *normalize;
    const fvi_fill_variant *fill;
    union {
        fvi_yuv_q8_params yuv;
        fvi_channel_params channels;
    } color_params;
} tensor_plan;

/* For each plane of the tensor. */
typedef struct {
    fvi_normalize_params normalize[3];
    fvi_pattern bars[3];
} plane_tables;

/* A worker's state. Its scratch follows it. */
typedef struct {
    int item;
    fv_rect src_rect, dst_rect; /* in the frame and in the tensor */
    fvi_columns *columns[2];
    fvi_axis y_axis[2];
    fvi_resampler resamplers[2];
} item_state;

static size_t get_plane_bytes(const tensor_plan *plan)
{
    return fvi_round_up((size_t)plan->job.width, MAX_VECTOR_WIDTH) * sizeof(uint16_t);
}

/* An antialiased axis has at most 2·max(ratio, 1) + 1 taps. */
static size_t get_max_weights_bytes(int size, int count)
{
    return fvi_get_weights_bytes((size_t)count, 2 * (size_t)size + 3 * (size_t)count + 4);
}

static size_t get_table_bytes(const tensor_plan *plan, int samples)
{
    const fvi_tensor_job *job = &plan->job;
    return job->input.antialias ? get_max_weights_bytes(job->frame_width, job->width) +
                                      get_max_weights_bytes(job->frame_height, job->height)
                                : fvi_get_columns_bytes((size_t)job->width * (size_t)samples);
}

/* Index 0 and 1 are the tables, and 2 the resampler's scratch. */
static size_t get_columns_offset(const tensor_plan *plan, int index)
{
    size_t rows = (BATCH_ROWS + 1) * 3 * get_plane_bytes(plan);
    return fvi_align_to_cache_line(sizeof(item_state)) + rows +
           (index > 0 ? get_table_bytes(plan, plan->first_samples) : 0) +
           (index > 1 && plan->has_chroma ? get_table_bytes(plan, 2) : 0);
}

static void set_quantization(fvi_normalize_params *params, const tensor_plan *plan, int plane)
{
    const fvi_tensor_job *job = &plan->job;
    const fv_network_input *input = &job->input;
    params->bits = 6;
    for (int c = 0; c < job->channels; c++)
        while (input->std[c] * input->scale * (128 >> params->bits) < 1)
            params->bits--;
    for (int i = 0; i < FVI_NORMALIZED_BLOCK; i++) {
        int c = plan->planes == job->channels ? plane : i % 3;
        double gain = 1 / (input->std[c] * input->scale), max_offset = 128 * gain + 255;
        double offset = (32768 / plan->units_per_lsb - input->mean[c]) * gain + input->zero_point -
                        (job->type == FV_U8 ? 128 : 0);
        params->gain[i] =
            (int16_t)fvi_round(gain * 256 / plan->units_per_lsb * (128 << params->bits));
        /* Beyond `max_offset`, every value saturates. */
        params->offset[i] =
            (int16_t)fvi_round(fmin(fmax(offset, -max_offset), max_offset) * (1 << params->bits));
    }
}

static void prepare_normalization(const fvi_stage *stage, void *table)
{
    const tensor_plan *plan = stage->params;
    const fv_network_input *input = &plan->job.input;
    for (int plane = 0; plane < plan->planes; plane++) {
        fvi_normalize_params *params = &((plane_tables *)table)->normalize[plane];
        uint16_t bars[sizeof(fvi_pattern)];
        params->type = plan->job.type;
        for (size_t i = 0; i < 3; i++) {
            int c = plan->planes == plan->job.channels ? plane : (int)i;
            for (size_t k = i; k < FVI_NORMALIZED_BLOCK / 2; k += 3) {
                params->biased_mean[k] =
                    0x1p15f + (float)fvi_round(plan->units_per_lsb * input->mean[c]) / 256;
                params->scale[k] = (float)(256 / plan->units_per_lsb / input->std[c]);
            }
            for (size_t k = i; k < sizeof(fvi_pattern); k += 3)
                bars[k] = (uint16_t)fvi_round(plan->units_per_lsb * input->bars[c]);
        }
        if (plan->job.type <= FV_S8)
            set_quantization(params, plan, plane);
        plan->normalize->run(&((plane_tables *)table)->bars[plane], bars, params,
                             sizeof(fvi_pattern) / fvi_get_element_bytes(plan->job.type));
    }
}

/* The largest box in the middle of `outer` that has the proportions of `shape`. */
static fv_rect inscribe_rect(fv_rect outer, fv_rect shape)
{
    int64_t scaled_width = (int64_t)outer.width * shape.height,
            scaled_height = (int64_t)outer.height * shape.width;
    int width = outer.width, height = outer.height;
    if (scaled_width > scaled_height)
        width = fvi_max((int)((2 * scaled_height + shape.height) / (2 * shape.height)), 1);
    else
        height = fvi_max((int)((2 * scaled_width + shape.width) / (2 * shape.width)), 1);
    return (fv_rect){outer.x + (outer.width - width) / 2, outer.y + (outer.height - height) / 2,
                     width, height};
}

/* A halved plane's last sample has full width even where the frame's size is odd. */
static fvi_axis make_plane_axis(int start, int size, int frame_size, int shift, int count)
{
    int end = start + size + (start + size == frame_size ? frame_size & shift : 0);
    return fvi_make_interval_axis(2 * start >> shift, 2 * end >> shift, count, FV_BILINEAR);
}

/* Table 0 makes Y, grey or RGB, and table 1 chroma. Channel 0 of the tensor comes first. */
static void prepare_columns(const fvi_stage *stage, item_state *state, int table)
{
    const tensor_plan *plan = stage->params;
    const fvi_tensor_job *job = &plan->job;
    const fvi_format_layout *layout = fvi_get_format_layout(job->format);
    int samples = table ? 1 + plan->color_params.yuv.has_paired_chroma : plan->first_samples;
    fvi_axis x_axis = make_plane_axis(state->src_rect.x, state->src_rect.width, job->frame_width,
                                      table & layout->shift_x, state->dst_rect.width);
    x_axis.origin += table && job->is_left_sited ? FVI_AXIS_ONE / 4 : 0;
    state->y_axis[table] =
        make_plane_axis(state->src_rect.y, state->src_rect.height, job->frame_height,
                        table & layout->shift_y, state->dst_rect.height);
    bool is_reversed = table ? job->input.format == FV_RGB : job->input.format == FV_BGR;
    fvi_channel_layout first = layout->components[table + (is_reversed ? samples - 1 : 0)];
    fvi_channel_layout last = layout->components[table + (is_reversed ? 0 : samples - 1)];
    int pitch = (last.first_byte - first.first_byte) / fvi_max(samples - 1, 1);
    size_t row_bytes = fvi_get_row_bytes(stage->in[first.plane].image);
    void *memory = (uint8_t *)state + get_columns_offset(plan, table);
    if (job->input.antialias) {
        int start = first.first_byte;
        state->resamplers[table] =
            (fvi_resampler){fvi_make_filter(x_axis, true),
                            fvi_make_filter(state->y_axis[table], true),
                            {samples, first.step_bytes, {start, start + pitch, start + 2 * pitch}},
                            (int)row_bytes,
                            FV_U8,
                            FV_U16,
                            plan->filter_kernels};
        fvi_prepare_resampler(&state->resamplers[table], memory);
        return;
    }
    state->columns[table] = fvi_start_columns(
        memory, (size_t)state->dst_rect.width * (size_t)samples, row_bytes, false);
    fvi_set_taps(state->columns[table], plan->column_kernels, x_axis,
                 (fvi_sample_stride){first.first_byte, first.step_bytes},
                 (fvi_sample_stride){0, (size_t)samples}, (size_t)samples, pitch);
    fvi_finish_columns(state->columns[table], plan->column_kernels);
}

static void prepare_item(const fvi_stage *stage, item_state *state, int item)
{
    const tensor_plan *plan = stage->params;
    fv_rect region = ((const fv_rect *)fvi_get_argument(stage, FVI_TENSOR_REGIONS))[item];
    fv_rect tensor_rect = {0, 0, plan->job.width, plan->job.height};
    state->item = item;
    state->src_rect =
        plan->job.input.fit == FV_CENTER_CROP ? inscribe_rect(region, tensor_rect) : region;
    state->dst_rect =
        plan->job.input.fit == FV_LETTERBOX ? inscribe_rect(tensor_rect, region) : tensor_rect;
    for (int table = 0; table <= plan->has_chroma; table++)
        prepare_columns(stage, state, table);
}

static fv_box_transform get_box_transform(const item_state *state)
{
    double x = (double)state->src_rect.width / state->dst_rect.width,
           y = (double)state->src_rect.height / state->dst_rect.height;
    return (fv_box_transform){x, y, state->src_rect.x - state->dst_rect.x * x,
                              state->src_rect.y - state->dst_rect.y * y};
}

/* The address and strides of one item of the batch. */
typedef struct {
    uint8_t *data;
    ptrdiff_t plane_stride, row_stride;
    size_t pixel_bytes;
} tensor_target;

static tensor_target get_target(const fvi_stage *stage, int item)
{
    const tensor_plan *plan = stage->params;
    const fv_tensor *dst = fvi_get_argument(stage, FVI_TENSOR_DST);
    const ptrdiff_t *strides = dst->strides_bytes + dst->rank - 3;
    return (tensor_target){(uint8_t *)dst->data + item * dst->strides_bytes[0], strides[0],
                           strides[plan->job.input.layout == FV_NCHW],
                           fvi_get_element_bytes(dst->type) *
                               (size_t)(plan->job.channels / plan->planes)};
}

static void fill_bars(const fvi_stage *stage, const tensor_target *target, fv_window rows, int left,
                      int right)
{
    const tensor_plan *plan = stage->params;
    size_t byte_count = (size_t)(right - left) * target->pixel_bytes;
    if ((ptrdiff_t)byte_count == target->row_stride && rows.top < rows.bottom) {
        byte_count *= (size_t)(rows.bottom - rows.top);
        rows.bottom = rows.top + 1;
    }
    for (int plane = 0; left < right && plane < plan->planes; plane++)
        for (int y = rows.top; y < rows.bottom; y++)
            plan->fill->run(target->data + plane * target->plane_stride + y * target->row_stride +
                                (size_t)left * target->pixel_bytes,
                            &((const plane_tables *)stage->table)->bars[plane], byte_count);
}

/* `rows` are at most a batch, counted from the top of the image. */
static void compute_image_rows(const fvi_band *band, const tensor_target *target, fv_window rows)
{
    const fvi_stage *stage = band->stage;
    const tensor_plan *plan = stage->params;
    const item_state *state = band->state;
    const fvi_format_layout *layout = fvi_get_format_layout(plan->job.format);
    size_t pitch = get_plane_bytes(plan), width = (size_t)state->dst_rect.width;
    uint8_t *converted = (uint8_t *)band->state + fvi_align_to_cache_line(sizeof *state);
    fvi_plane resized = {converted + 3 * pitch, (ptrdiff_t)(3 * pitch), BATCH_ROWS - 1};
    for (int i = 0; i < (!plan->has_chroma                          ? 1
                         : plan->color_params.yuv.has_paired_chroma ? 2
                                                                    : 3);
         i++) {
        int component = i && plan->job.input.format == FV_RGB ? 3 - i : i;
        fvi_plane component_rows = {resized.data + (size_t)i * pitch, resized.stride_bytes,
                                    resized.ring_mask};
        const fvi_plane *src = &band->in[layout->components[component].plane];
        uint8_t *memory = band->state;
        if (plan->job.input.antialias)
            fvi_resample_rows(&state->resamplers[i > 0], memory + get_columns_offset(plan, i > 0),
                              memory + get_columns_offset(plan, 2), src, &component_rows, rows);
        else
            fvi_resize_rows(plan->resize, state->columns[i > 0], &state->y_axis[i > 0], src,
                            &component_rows, rows);
    }
    const fvi_normalize_params *planes = ((const plane_tables *)stage->table)->normalize;
    size_t element_count = width * (size_t)(plan->job.channels / plan->planes);
    void *out[FVI_MAX_PORTS] = {converted, converted + pitch, converted + 2 * pitch};
    /* The scratch rows are padded, so the conversion has no tail. */
    const fvi_point_call call = {plan->convert_color, .params = &plan->color_params};
    size_t padded_width =
        plan->convert_color ? fvi_round_up(width, (size_t)FVI_GET_VECTOR_WIDTH(plan->convert_color))
                            : 0;
    FVI_ASSERT(padded_width * sizeof(uint16_t) <= pitch);
    for (int y = rows.top; y < rows.bottom; y++) {
        const uint8_t *samples = fvi_get_plane_row(&resized, y);
        const void *in[FVI_MAX_PORTS] = {samples, samples + pitch, samples + 2 * pitch};
        uint8_t *dst = target->data + (state->dst_rect.y + y) * target->row_stride +
                       (size_t)state->dst_rect.x * target->pixel_bytes;
        if (plan->to_floats) {
            float *const floats[3] = {(void *)dst, (void *)(dst + target->plane_stride),
                                      (void *)(dst + 2 * target->plane_stride)};
            plan->to_floats->run(floats, (const uint16_t *[]){in[0], in[1], in[2]},
                                 &plan->color_params.yuv, planes, width);
            continue;
        }
        if (plan->convert_color)
            fvi_run_points(&call, in, out, padded_width);
        for (int plane = 0; plane < plan->planes; plane++)
            plan->normalize->run(dst + plane * target->plane_stride,
                                 plan->convert_color ? out[plane] : in[0], &planes[plane],
                                 element_count);
    }
}

static void compute_item(const fvi_band *band, int item, fv_window rows)
{
    const fvi_stage *stage = band->stage;
    const item_state *state = band->state;
    int width = ((const tensor_plan *)stage->params)->job.width, top = state->dst_rect.y,
        bottom = top + state->dst_rect.height;
    tensor_target target = get_target(stage, item);
    if (rows.top == 0 && stage->argument_count > FVI_TENSOR_TRANSFORMS)
        ((fv_box_transform *)fvi_get_argument(stage, FVI_TENSOR_TRANSFORMS))[item] =
            get_box_transform(state);
    fill_bars(stage, &target, (fv_window){rows.top, fvi_min(rows.bottom, top)}, 0, width);
    for (int y = fvi_max(rows.top, top), end = fvi_min(rows.bottom, bottom); y < end;
         y += BATCH_ROWS) {
        fv_window batch = {y, fvi_min(y + BATCH_ROWS, end)};
        fill_bars(stage, &target, batch, 0, state->dst_rect.x);
        compute_image_rows(band, &target, (fv_window){batch.top - top, batch.bottom - top});
        fill_bars(stage, &target, batch, state->dst_rect.x + state->dst_rect.width, width);
    }
    fill_bars(stage, &target, (fv_window){fvi_max(rows.top, bottom), rows.bottom}, 0, width);
}

static void iterate_tensor_rows(const fvi_band *band)
{
    item_state *state = band->state;
    int height = ((const tensor_plan *)band->stage->params)->job.height;
    for (int item = band->top / height; item <= (band->bottom - 1) / height; item++) {
        if (band->restart || state->item != item)
            prepare_item(band->stage, state, item);
        int top = item * height;
        compute_item(band, item,
                     (fv_window){fvi_max(band->top - top, 0), fvi_min(band->bottom - top, height)});
    }
}

static void select_color_kernels(fv_context *fv, tensor_plan *plan)
{

    const fvi_tensor_job *job = &plan->job;
    const fvi_format_layout *layout = fvi_get_format_layout(job->format);
    plan->units_per_lsb = layout->is_yuv ? 257 : 256;
    if (!layout->is_yuv) {
        /* Grey is resized once for planes, which then share it, and three times to be
         * interleaved. */
        plan->first_samples = job->format == FV_GRAY && plan->planes == job->channels ? 1 : 3;
        plan->color_params.channels = (fvi_channel_params){3, sizeof(uint16_t)};
        if (plan->first_samples == 3 && plan->planes == job->channels)
            plan->convert_color =
                FVI_SELECT(fv, job->channels == 1 ? fvi_rgb_to_gray_q8 : fvi_deinterleave);
        return;
    }
    plan->first_samples = 1;
    plan->has_chroma = job->channels == 3;
    if (plan->planes == 3 && job->type == FV_F32)
        plan->to_floats = FVI_SELECT(fv, fvi_yuv_to_floats);
    else
        plan->convert_color = FVI_SELECT(fv, fvi_yuv_to_rgb_q8);
    plan->color_params.yuv = (fvi_yuv_q8_params){
        layout->plane_count < 3, plan->planes < job->channels, (uint16_t)(256 * job->model.black),
        (int16_t)fvi_round(64 * plan->units_per_lsb / job->model.luma_scale)};
    for (int c = 0; plan->has_chroma && c < 2; c++) {
        int index = job->input.format == FV_RGB ? !c : c;
        plan->color_params.yuv.chroma_gain_q13[index] =
            (int16_t)fvi_round(32 * plan->units_per_lsb * job->model.chroma_gain[c]);
        plan->color_params.yuv.green_q13[index] =
            (int16_t)fvi_round(32 * plan->units_per_lsb * job->model.green[c]);
    }
}

fv_status fvi_submit_tensor_rows(fv_context *fv, fvi_stage_desc desc, const fvi_tensor_job *job)
{

    tensor_plan plan = {*job,
                        .planes = job->input.layout == FV_NCHW ? job->channels : 1,
                        .column_kernels = fvi_select_column_kernels(fv),
                        .normalize = FVI_SELECT(fv, fvi_normalize),
                        .resize = FVI_SELECT(fv, fvi_resize_bilinear_q8),
                        .fill = FVI_SELECT(fv, fvi_fill)};
    select_color_kernels(fv, &plan);

    desc.params = &plan;
    desc.params_bytes = sizeof plan;
    desc.width = job->width;
    desc.row_cost = 4 * (size_t)job->width * (size_t)job->channels;
    desc.table_bytes = sizeof(plane_tables);
    desc.state_bytes = get_columns_offset(&plan, 2);
    if (job->input.antialias) {
        plan.filter_kernels = fvi_select_filter_kernels(fv);
        size_t max_row_bytes = fvi_get_row_bytes(desc.in[0].image);
        if (desc.in[1].image)
            max_row_bytes = fvi_max_size(max_row_bytes, fvi_get_row_bytes(desc.in[1].image));
        desc.state_bytes += fvi_get_resampler_scratch_bytes(max_row_bytes);
    }
    desc.prepare = prepare_normalization;
    desc.iterate = iterate_tensor_rows;
    return fvi_submit_stage(fv, &desc);
}
