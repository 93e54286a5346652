/* Prepared maps for camera frames. */
#include "tests/geometry/sampling.h"

static fv_frame make_noise_frame(int width, int height, fv_format format, fv_color_range range)
{
    fv_frame shape = fv_wrap_frame(NULL, width, height, 0, format, FV_BT709, range);
    fv_image bytes = make_noise_image((int)fv_frame_bytes(&shape), 1, FV_U8, 1, 1);
    return fv_wrap_frame(bytes.data, width, height, 0, format, FV_BT709, range);
}

static fv_map *prepare_map(fv_context *fv, fv_map_source source, const fv_frame *src,
                           fv_border border)
{
    fv_map *map = NULL;
    assert_ok(fv, fv_map_prepare_frame(fv, &source, src, FV_BILINEAR, border, &map));
    return map;
}

static const double rotation[9] = {0.95, -0.125, 3.3, 0.125, 0.95, -4.1, 0, 0, 1};

/* Sample (x, y) is at luma position (x·scale_x + offset_x, y·scale_y + offset_y). */
static void assert_plane_is_rotated(const fv_frame *src_frame, const fv_frame *dst_frame, int plane)
{
    const fv_image *src = &src_frame->planes[plane], *dst = &dst_frame->planes[plane];
    fv_border border = fv_border_of(FV_BORDER_REFLECT);
    int scale_x = dst->width < dst_frame->width ? 2 : 1,
        scale_y = dst->height < dst_frame->height ? 2 : 1;
    double offset_x = src_frame->siting == FV_CHROMA_LEFT ? 0 : (scale_x - 1) / 2.0,
           offset_y = (scale_y - 1) / 2.0;
    for (int i = 0; i < dst->width * dst->height * dst->channels; i++) {
        int c = i % dst->channels, x = i / dst->channels % dst->width,
            y = i / dst->channels / dst->width;
        double u = x * scale_x + offset_x, v = y * scale_y + offset_y;
        double exact = compute_expected_sample(
            src, &border, FV_BILINEAR,
            (rotation[0] * u + rotation[1] * v + rotation[2] - offset_x) / scale_x,
            (rotation[3] * u + rotation[4] * v + rotation[5] - offset_y) / scale_y, c);
        /* A U16 position is rounded to 2⁻¹⁶ on each axis, after an F32 map's 2⁻¹⁷. */
        assert_true(fabs(get_element(dst, x, y, c) - floor(exact + 0.5)) <=
                    (dst->type == FV_U8 ? 1 : 2));
    }
}

/* Odd sizes put the last chroma sample half a pixel beyond the end of F32 maps. */
static void each_plane_is_sampled_on_its_own_grid(fv_context *fv)
{
    const fv_format formats[] = {FV_NV12, FV_NV21, FV_I420, FV_YV12, FV_I444, FV_BGRA, FV_NV16,
                                 FV_NV61, FV_I422, FV_NV24, FV_P010, FV_Y12,  FV_Z16,  FV_ARGB};
    fv_map_source matrix = fv_map_from_matrix(rotation, 101, 23);
    fv_image positions = make_filled_image(101, 23, FV_F32, 2, 0);
    assert_ok(fv, fv_map_fill(fv, &matrix, &positions, NULL));
    for (int k = 0; k < 3 * COUNT(formats); k++) {
        fv_frame src = make_noise_frame(111, 37, formats[k / 3], FV_FULL_RANGE);
        fv_frame dst = make_noise_frame(101, 23, formats[k / 3], FV_FULL_RANGE);
        if (k % 3 == 2)
            src.siting = dst.siting = FV_CHROMA_LEFT;
        fv_map *map = prepare_map(fv, k % 2 ? matrix : fv_map_from_images(&positions, NULL), &src,
                                  fv_border_of(FV_BORDER_REFLECT));
        use_test_workers(fv, 1 + k % 4);
        assert_ok(fv, fv_remap_prepared_frame(fv, &src, &dst, map));
        for (int plane = 0; plane < FV_MAX_PLANES && dst.planes[plane].data; plane++)
            assert_plane_is_rotated(&src, &dst, plane);
        fv_map_destroy(map);
    }
}

static fv_frame rotate_frame(fv_context *fv, const fv_frame *src)
{
    fv_frame dst = make_noise_frame(50, 21, src->format, src->range);
    dst.siting = src->siting;
    fv_map *map = prepare_map(fv, fv_map_from_matrix(rotation, 50, 21), src,
                              (fv_border){FV_BORDER_CONSTANT, {200, 100, 50}});
    assert_ok(fv, fv_remap_prepared_frame(fv, src, &dst, map));
    fv_map_destroy(map);
    return dst;
}

static fv_frame convert_frame(fv_context *fv, const fv_frame *src, fv_format format)
{
    fv_frame dst = make_noise_frame(src->width, src->height, format, src->range);
    dst.siting = src->siting;
    assert_ok(fv, fv_convert_frame(fv, src, &dst));
    return dst;
}

static void packed_formats_are_sampled_as_their_unpacked_ones(fv_context *fv)
{
    const fv_format formats[] = {FV_YUYV, FV_UYVY, FV_YVYU, FV_VYUY, FV_RGB565};
    for (int i = 0; i < COUNT(formats); i++) {
        fv_frame src = make_noise_frame(64, 30, formats[i], FV_FULL_RANGE);
        src.siting = i % 2 ? FV_CHROMA_LEFT : FV_CHROMA_CENTER;
        fv_frame unpacked = convert_frame(fv, &src, formats[i] == FV_RGB565 ? FV_RGB : FV_NV16),
                 rotated = rotate_frame(fv, &unpacked),
                 expected = convert_frame(fv, &rotated, formats[i]),
                 actual = rotate_frame(fv, &src);
        assert_same_image(actual.planes, expected.planes);
    }
}

static fv_frame remap_outside_source(fv_context *fv, fv_format format, fv_color_range range,
                                     fv_border border)
{
    const double outside_shift[9] = {1, 0, 100, 0, 1, 0, 0, 0, 1};
    fv_frame src = make_noise_frame(4, 4, format, range),
             dst = make_noise_frame(4, 4, format, range);
    fv_frame shape = {format, 4, 4, FV_BT709, range};
    fv_map *map = prepare_map(fv, fv_map_from_matrix(outside_shift, 4, 4), &shape, border);
    assert_ok(fv, fv_remap_prepared_frame(fv, &src, &dst, map));
    fv_map_destroy(map);
    return dst;
}

static void the_constant_is_a_color(fv_context *fv)
{
    fv_border red = {FV_BORDER_CONSTANT, {255, 0, 0, 7}};
    fv_frame dst = remap_outside_source(fv, FV_NV12, FV_LIMITED_RANGE, fv_border_constant(0));
    assert_elements(&dst.planes[0], 16);
    assert_elements(&dst.planes[1], 128);
    dst = remap_outside_source(fv, FV_NV21, FV_LIMITED_RANGE, red);
    assert_elements(&dst.planes[0], 63);
    assert_elements(&dst.planes[1], 240, 102);
    dst = remap_outside_source(fv, FV_I420, FV_FULL_RANGE, red);
    assert_elements(&dst.planes[1], 99);
    assert_elements(&dst.planes[2], 255);
    dst = remap_outside_source(fv, FV_I420, FV_FULL_RANGE, fv_border_constant(255));
    assert_elements(&dst.planes[0], 255);
    dst = remap_outside_source(fv, FV_BGRA, FV_FULL_RANGE, red);
    assert_elements(&dst.planes[0], 0, 0, 255, 7);
    dst = remap_outside_source(fv, FV_ABGR, FV_FULL_RANGE, red);
    assert_elements(&dst.planes[0], 7, 0, 0, 255);
    dst = remap_outside_source(fv, FV_P010, FV_LIMITED_RANGE, red);
    assert_elements(&dst.planes[0], 250 << 6);
    assert_elements(&dst.planes[1], 409 << 6, 960 << 6);
    dst = remap_outside_source(fv, FV_P010, FV_FULL_RANGE, fv_border_constant(255));
    assert_elements(&dst.planes[0], 1023 << 6);
    assert_elements(&dst.planes[1], 512 << 6);
    dst = remap_outside_source(fv, FV_Z16, FV_FULL_RANGE, fv_border_constant(4000));
    assert_elements(&dst.planes[0], 4000);
}

static void records_into_a_pipeline(fv_context *fv)
{
    fv_frame src = make_noise_frame(64, 30, FV_NV12, FV_FULL_RANGE), warped = {0};
    fv_frame dst = make_noise_frame(50, 21, FV_NV12, FV_FULL_RANGE);
    fv_map *map = prepare_map(fv, fv_map_from_matrix(rotation, 50, 21), &src,
                              fv_border_of(FV_BORDER_REFLECT));
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_pipeline_input_frame(pipeline, &src);
    fv_remap_prepared_frame(fv_pipeline_recorder(pipeline), &src, &warped, map);
    fv_pipeline_bind_frame(pipeline, fv_pipeline_output_frame(pipeline, &warped), &dst);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_plane_is_rotated(&src, &dst, 0);
    assert_plane_is_rotated(&src, &dst, 1);
    fv_pipeline_destroy(pipeline);
    fv_map_destroy(map);
}

static void rejects_other_frames(fv_context *fv)
{
    fv_frame src = make_noise_frame(8, 8, FV_NV12, FV_FULL_RANGE),
             dst = make_noise_frame(8, 8, FV_NV12, FV_FULL_RANGE);
    fv_frame other = src, before = make_noise_frame(8, 8, FV_NV12, FV_FULL_RANGE);
    fv_map_source source = fv_map_from_matrix(rotation, 8, 8);
    fv_map *map = prepare_map(fv, source, &src, fv_border_constant(0));
    other.siting = FV_CHROMA_LEFT;
    assert_rejected(fv, FV_ERROR_TYPE, "src.siting is FV_CHROMA_LEFT",
                    fv_remap_prepared_frame(fv, &other, &dst, map));
    other.format = FV_NV21;
    assert_rejected(fv, FV_ERROR_TYPE, "prepared for NV12",
                    fv_remap_prepared_frame(fv, &other, &dst, map));
    other = dst;
    other.planes[1] = src.planes[1];
    assert_rejected(fv, FV_ERROR_OVERLAP, "dst", fv_remap_prepared_frame(fv, &src, &other, map));
    assert_same_image(&dst.planes[0], &before.planes[0]);
    fv_map_destroy(map);
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {
        UNIT_TEST(each_plane_is_sampled_on_its_own_grid),
        UNIT_TEST(packed_formats_are_sampled_as_their_unpacked_ones),
        UNIT_TEST(the_constant_is_a_color),
        UNIT_TEST(records_into_a_pipeline),
        UNIT_TEST(rejects_other_frames),
    };
    REGISTER_UNIT_TESTS(unit_tests);
}
