/* Tests of fv_frame_to_tensor() and fv_regions_to_tensor(). */
#include "tests/color/frames.h"

typedef struct {
    fv_frame frame;
    fv_network_input input;
    fv_rect regions[3];
    int count, channels, width, height;
    bool is_full_frame;
} tensor_params;

static void generate_normalization(trial *t, tensor_params *params, fv_type type)
{
    double std = random_uniform(t, 0.5, 60),
           steps = random_index(t, 4) ? random_uniform(t, 0.5, 1.5) : random_uniform(t, 1, 40);
    for (int c = 0; c < 3; c++) {
        params->input.bars[c] = random_real(t, 0, 255);
        params->input.mean[c] = random_real(t, -20, 255);
        params->input.std[c] = std * random_real(t, 1, 1.1);
    }
    params->input.scale = 1 / (std * steps);
    params->input.zero_point = type == FV_U8 ? random_int(t, 0, 255) : random_int(t, -128, 127);
    double max_error_lsb = is_yuv(params->frame.format) ? 2 : 0.6; /* tighter than promised */
    t->tolerance[0] = type <= FV_S8 ? ceil(max_error_lsb * steps) : max_error_lsb / std;
    t->relative_tolerance[0] = type == FV_F16 ? 1e-3 : 0;
}

static void generate_case(trial *t)
{
    tensor_params *params = GET_PARAMS(t, tensor_params);
    *params = (tensor_params){generate_frame(t, generate_byte_format(t))};
    add_frame(t, &params->frame, t->width, t->height, add_input);
    params->is_full_frame = random_index(t, 2);
    params->count = params->is_full_frame ? 1 : 1 + random_index(t, 3);
    for (fv_rect *box = params->regions; box < params->regions + params->count; box++) {
        box->x = params->is_full_frame ? 0 : random_index(t, t->width);
        box->y = params->is_full_frame ? 0 : random_index(t, t->height);
        box->width = params->is_full_frame ? t->width : random_int(t, 1, t->width - box->x);
        box->height = params->is_full_frame ? t->height : random_int(t, 1, t->height - box->y);
    }
    params->input.format = RANDOM_CHOICE(t, FV_RGB, FV_RGB, FV_BGR, FV_GRAY);
    params->input.layout = RANDOM_CHOICE(t, FV_NCHW, FV_NHWC);
    params->input.fit = random_int(t, FV_STRETCH, FV_CENTER_CROP);
    params->input.antialias = random_index(t, 3) == 0;
    params->frame.siting = random_index(t, 2);
    params->channels = params->input.format == FV_GRAY ? 1 : 3;
    params->width = 1 + random_index(t, 70);
    params->height = 1 + random_index(t, 20);
    fv_type type = RANDOM_CHOICE(t, FV_F32, FV_F32, FV_F16, FV_U8, FV_S8);
    add_raw_output(t, (size_t)(params->count * params->channels * params->width * params->height),
                   type);
    generate_normalization(t, params, type);
}

static fv_status call_operation(fv_context *fv, trial *t)
{
    const tensor_params *params = GET_PARAMS(t, tensor_params);
    const int shapes[][4] = {{params->count, params->channels, params->height, params->width},
                             {params->count, params->height, params->width, params->channels}};
    fv_frame src = attach_planes(params->frame, t->in);
    fv_tensor dst = fv_wrap_tensor(t->out[0].data, t->out[0].type, 4 - params->is_full_frame,
                                   shapes[params->input.layout] + params->is_full_frame);
    return params->is_full_frame ? fv_frame_to_tensor(fv, &src, &dst, NULL, params->input)
                                 : fv_regions_to_tensor(fv, &src, params->regions, params->count,
                                                        &dst, NULL, params->input);
}

static fv_rect inscribe_rect(fv_rect outer, fv_rect shape)
{
    double fitted_width = (double)outer.height * shape.width / shape.height,
           fitted_height = (double)outer.width * shape.height / shape.width;
    int width = (int)fmax(fmin(fitted_width + 0.5, outer.width), 1),
        height = (int)fmax(fmin(fitted_height + 0.5, outer.height), 1);
    return (fv_rect){outer.x + (outer.width - width) / 2, outer.y + (outer.height - height) / 2,
                     width, height};
}

typedef struct {
    int first, last;
    double position, radius;
} triangle_filter;

/* The filter of sample `index` of `count`, on a grid that is `subsampling` times coarser than the
 * frame's pixels. */
static triangle_filter make_triangle(int start, int size, int frame_size, int subsampling,
                                     int index, int count, bool antialias)
{
    double low = (double)start / subsampling, high = (double)(start + size) / subsampling;
    high = start + size == frame_size ? ceil(high) : high;
    return (triangle_filter){(int)floor(low), (int)ceil(high) - 1,
                             low + (index + 0.5) * (high - low) / count - 0.5,
                             antialias ? fmax((high - low) / count, 1) : 1};
}

static double apply_triangles(const fv_frame *src, int component, triangle_filter horizontal,
                              triangle_filter vertical)
{
    double sum = 0, total_weight = 0;
    for (int y = (int)fmax(vertical.first, ceil(vertical.position - vertical.radius));
         y <= vertical.last && y <= vertical.position + vertical.radius; y++) {
        for (int x = (int)fmax(horizontal.first, ceil(horizontal.position - horizontal.radius));
             x <= horizontal.last && x <= horizontal.position + horizontal.radius; x++) {
            double weight = (horizontal.radius - fabs(x - horizontal.position)) *
                            (vertical.radius - fabs(y - vertical.position));
            sum += weight * get_sample(src, component, x, y);
            total_weight += weight;
        }
    }
    return sum / total_weight;
}

static double compute_pixel_value(const fv_frame *src, const tensor_params *params, int item, int x,
                                  int y, int c)
{
    fv_rect region = params->regions[item], tensor_rect = {0, 0, params->width, params->height};
    fv_rect src_rect =
        params->input.fit == FV_CENTER_CROP ? inscribe_rect(region, tensor_rect) : region;
    fv_rect dst_rect =
        params->input.fit == FV_LETTERBOX ? inscribe_rect(tensor_rect, region) : tensor_rect;
    if (x < dst_rect.x || x >= dst_rect.x + dst_rect.width || y < dst_rect.y ||
        y >= dst_rect.y + dst_rect.height)
        return params->input.bars[c];
    color samples = {{0}};
    for (int k = 0; k < 3; k++) {
        int columns = k ? get_chroma_columns(src->format) : 1;
        triangle_filter horizontal =
            make_triangle(src_rect.x, src_rect.width, src->width, columns, x - dst_rect.x,
                          dst_rect.width, params->input.antialias);
        horizontal.position += columns == 2 && src->siting == FV_CHROMA_LEFT ? 0.25 : 0;
        samples.val[k] =
            apply_triangles(src, k, horizontal,
                            make_triangle(src_rect.y, src_rect.height, src->height,
                                          k ? get_chroma_rows(src->format) : 1, y - dst_rect.y,
                                          dst_rect.height, params->input.antialias));
    }
    color rgb = convert_to_rgb(src, samples);
    return clamp_to_u8(params->channels == 1 ? compute_frame_luma(src, rgb)
                                             : rgb.val[params->input.format == FV_BGR ? 2 - c : c]);
}

static double compute_expected(const trial *t, int output, int index, int, int)
{
    const tensor_params *params = GET_PARAMS(t, tensor_params);
    fv_frame src = attach_planes(params->frame, t->in);
    int area = params->width * params->height, item = index / (area * params->channels);
    bool is_planar = params->input.layout == FV_NCHW;
    int c = (is_planar ? index / area : index) % params->channels,
        pixel = (is_planar ? index : index / params->channels) % area;
    double value =
        (compute_pixel_value(&src, params, item, pixel % params->width, pixel / params->width, c) -
         params->input.mean[c]) /
        params->input.std[c];
    return t->out[output].type <= FV_S8 ? value / params->input.scale + params->input.zero_point
                                        : value;
}

static fv_tensor wrap_rows(const fv_image *rows, int items, int height)
{
    return fv_wrap_tensor(rows->data, rows->type, 4,
                          (const int[]){items, height, rows->width, rows->channels});
}

static void an_equal_size_copies(fv_context *fv)
{
    fv_image image = make_noise_image(45, 11, FV_U8, 3, 1),
             copy = make_filled_image(45, 11, FV_U8, 3, 0);
    fv_frame src = fv_image_frame(&image, FV_RGB);
    fv_tensor dst = wrap_rows(&copy, 1, 11);
    assert_ok(fv, fv_frame_to_tensor(fv, &src, &dst, NULL, (fv_network_input){FV_RGB, FV_NHWC}));
    assert_same_image(&copy, &image);
}

static void colors_are_clamped_and_bars_exact(fv_context *fv)
{
    fv_image bytes = make_filled_image(40, 3, FV_U8, 1, 255),
             rows = make_filled_image(40, 12, FV_F32, 1, 0);
    memset(fv_image_row(&bytes, 2), 0, 40);
    memset(fv_image_row(&bytes, 1), 0, 40);
    fv_frame src = fv_wrap_frame(bytes.data, 40, 2, 0, FV_NV12, FV_BT709, FV_LIMITED_RANGE);
    fv_tensor dst = fv_wrap_tensor(rows.data, FV_F32, 3, (const int[]){3, 4, 40});
    const fv_network_input input = {
        FV_RGB, FV_NCHW, FV_LETTERBOX, {114, 114, 114}, .std = {255, 255, 255}};
    assert_ok(fv, fv_frame_to_tensor(fv, &src, &dst, NULL, input));
    assert_true(get_element(&rows, 7, 5, 0) == 1 && get_element(&rows, 7, 2, 0) == 0);
    assert_true(fabs(get_element(&rows, 7, 0, 0) - 114 / 255.0) < 1e-7);
}

static void the_box_transform_maps_to_the_frame(fv_context *fv)
{
    fv_image image = make_filled_image(128, 72, FV_U8, 1, 9),
             rows = make_filled_image(32, 32, FV_F32, 1, 0);
    fv_frame src = fv_image_frame(&image, FV_GRAY);
    fv_tensor dst = wrap_rows(&rows, 1, 32);
    fv_network_input input = {FV_GRAY, FV_NHWC, FV_LETTERBOX, {114}};
    fv_box_transform transform;
    assert_ok(fv, fv_frame_to_tensor(fv, &src, &dst, &transform, input));
    assert_memory_equal(&transform, (&(fv_box_transform){4, 4, 0, -28}), sizeof transform);
    assert_true(get_element(&rows, 0, 6, 0) == 114 && get_element(&rows, 0, 7, 0) == 9 &&
                get_element(&rows, 0, 25, 0) == 114);
    input.fit = FV_CENTER_CROP;
    assert_ok(
        fv, fv_regions_to_tensor(fv, &src, &(fv_rect){10, 3, 100, 64}, 1, &dst, &transform, input));
    assert_memory_equal(&transform, (&(fv_box_transform){2, 2, 28, 3}), sizeof transform);
}

static void a_pipeline_takes_new_regions(fv_context *fv)
{
    fv_image image = ROW(FV_U8, 1, 2, 3, 4), rows = make_filled_image(2, 3, FV_U8, 1, 9);
    fv_frame src = fv_image_frame(&image, FV_GRAY);
    fv_tensor dst = wrap_rows(&rows, 3, 1);
    const fv_rect regions[] = {{0, 0, 2, 1}, {1, 0, 2, 1}},
                  new_regions[] = {{2, 0, 2, 1}, {3, 0, 1, 1}};
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_pipeline_input_frame(pipeline, &src);
    fv_regions_to_tensor(fv_pipeline_recorder(pipeline), &src, regions, 2, &dst, NULL,
                         (fv_network_input){FV_GRAY, FV_NHWC});
    fv_slot slot = fv_pipeline_value(pipeline, regions);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&rows, 1, 2, 2, 3, 9, 9);
    assert_ok(fv, fv_pipeline_bind_value(pipeline, slot, new_regions));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_rejected(
        fv, FV_ERROR_RANGE, "not inside the 4x1 frame",
        fv_pipeline_bind_value(pipeline, slot, (const fv_rect[]){{0, 0, 1, 1}, {3, 0, 2, 1}}));
    assert_elements(&rows, 3, 4, 4, 4, 9, 9);
    fv_pipeline_destroy(pipeline);
}

static void rejects_invalid_arguments(fv_context *fv)
{
    fv_image rows = make_filled_image(4, 4, FV_F32, 3, 7);
    fv_frame src = fv_wrap_frame(allocate_test_memory(24), 4, 4, 0, FV_NV12, FV_BT709, 0);
    fv_tensor dst = wrap_rows(&rows, 1, 4);
    fv_network_input input = {FV_RGB, FV_NHWC};
    const fv_rect regions[] = {{1, 1, 4, 1}, {0, 0, 1, 1}};
    assert_rejected(fv, FV_ERROR_RANGE, "range must be set",
                    fv_frame_to_tensor(fv, &src, &dst, NULL, input));
    src.range = FV_FULL_RANGE;
    assert_ok(fv, fv_regions_to_tensor(fv, &src, NULL, 0, &dst, NULL, input));
    assert_rejected(fv, FV_ERROR_RANGE, "a region, 4x1 at (1, 1)",
                    fv_regions_to_tensor(fv, &src, regions, 1, &dst, NULL, input));
    assert_rejected(fv, FV_ERROR_SHAPE, "a batch of 1",
                    fv_regions_to_tensor(fv, &src, regions, 2, &dst, NULL, input));
    input.std[0] = 255;
    assert_rejected(fv, FV_ERROR_RANGE, "std", fv_frame_to_tensor(fv, &src, &dst, NULL, input));
    input.layout = FV_NCHW;
    assert_rejected(fv, FV_ERROR_SHAPE, "as NCHW has 4 channels",
                    fv_frame_to_tensor(fv, &src, &dst, NULL, input));
    assert_elements(&rows, 7);
}

TEST_SUITE
{
    static const operation operations[] = {{"frame_to_tensor", generate_case, call_operation,
                                            compute_expected, NO_WINDOWS, .trials = 150,
                                            .max_width = 300, .max_height = 40}};
    static const unit_test unit_tests[] = {
        UNIT_TEST(an_equal_size_copies), UNIT_TEST(colors_are_clamped_and_bars_exact),
        UNIT_TEST(the_box_transform_maps_to_the_frame), UNIT_TEST(a_pipeline_takes_new_regions),
        UNIT_TEST(rejects_invalid_arguments)};
    REGISTER_TESTS(operations, unit_tests);
}
