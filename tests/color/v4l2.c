/* Tests of wrapping V4L2 buffers. */
#include "tests/harness/harness.h"

#include <linux/videodev2.h>

static fv_status wrap_buffer(fv_context *fv, fv_frame *frame, size_t bytes, uint32_t fourcc,
                             size_t stride)
{
    return fv_wrap_v4l2(fv, frame, allocate_test_memory(bytes), bytes, fourcc, 6, 4, stride,
                        FV_BT709, FV_LIMITED_RANGE);
}

static void accepts_linux_fourcc_codes(fv_context *fv)
{
    const uint32_t pairs[][2] = {{V4L2_PIX_FMT_GREY, FV_GRAY},   {V4L2_PIX_FMT_RGB24, FV_RGB},
                                 {V4L2_PIX_FMT_BGR24, FV_BGR},   {V4L2_PIX_FMT_RGBA32, FV_RGBA},
                                 {V4L2_PIX_FMT_RGBX32, FV_RGBX}, {V4L2_PIX_FMT_ABGR32, FV_BGRA},
                                 {V4L2_PIX_FMT_XBGR32, FV_BGRX}, {V4L2_PIX_FMT_BGR32, FV_BGRX},
                                 {V4L2_PIX_FMT_NV12, FV_NV12},   {V4L2_PIX_FMT_NV21, FV_NV21},
                                 {V4L2_PIX_FMT_YUV420, FV_I420}, {V4L2_PIX_FMT_YVU420, FV_YV12},
                                 {V4L2_PIX_FMT_YUYV, FV_YUYV},   {V4L2_PIX_FMT_UYVY, FV_UYVY}};
    fv_frame frame;
    for (int i = 0; i < COUNT(pairs); i++) {
        assert_ok(fv, wrap_buffer(fv, &frame, 256, pairs[i][0], 32));
        assert_int_equal(frame.format, pairs[i][1]);
    }
    assert_rejected(fv, FV_ERROR_TYPE, "'MJPG'",
                    wrap_buffer(fv, &frame, 256, V4L2_PIX_FMT_MJPEG, 32));
}

static ptrdiff_t get_plane_offset(const fv_frame *frame, int plane)
{
    return (char *)frame->planes[plane].data - (char *)frame->planes[0].data;
}

static void chroma_rows_are_padded_as_luma_rows_are(fv_context *fv)
{
    fv_frame frame;
    assert_ok(fv, wrap_buffer(fv, &frame, 96, V4L2_PIX_FMT_NV12, 16));
    assert_true(get_plane_offset(&frame, 1) == 64 && frame.planes[1].stride_bytes == 16);
    assert_ok(fv, wrap_buffer(fv, &frame, 96, V4L2_PIX_FMT_YUV420, 16));
    assert_true(get_plane_offset(&frame, 1) == 64 && get_plane_offset(&frame, 2) == 80);
    assert_int_equal(frame.planes[2].stride_bytes, 8);
    assert_ok(fv, wrap_buffer(fv, &frame, 42, V4L2_PIX_FMT_NV12, 7));
    assert_true(get_plane_offset(&frame, 1) == 28 && frame.planes[1].stride_bytes == 7);
    frame = fv_wrap_frame(NULL, 5, 4, 5, FV_NV12, FV_BT709, FV_LIMITED_RANGE);
    assert_int_equal(frame.planes[1].stride_bytes, 6);
}

static void rejects_short_buffers_and_rows(fv_context *fv)
{
    fv_frame frame;
    assert_ok(fv, wrap_buffer(fv, &frame, 86, V4L2_PIX_FMT_NV12, 16));
    assert_rejected(fv, FV_ERROR_LAYOUT, "has 85 bytes, but this 6x4 NV12 frame takes 86",
                    wrap_buffer(fv, &frame, 85, V4L2_PIX_FMT_NV12, 16));
    assert_rejected(fv, FV_ERROR_LAYOUT, "stride",
                    wrap_buffer(fv, &frame, 96, V4L2_PIX_FMT_YUYV, 6));
    assert_int_not_equal(wrap_buffer(fv, &frame, 96, V4L2_PIX_FMT_NV12, SIZE_MAX), FV_OK);
}

static void a_crop_stays_inside_and_on_the_chroma_grid(fv_context *fv)
{
    fv_frame frame, crop;
    assert_ok(fv, wrap_buffer(fv, &frame, 96, V4L2_PIX_FMT_NV12, 16));
    assert_ok(fv, fv_crop_frame(fv, &frame, &crop, 2, 2, 3, 1));
    assert_ptr_equal(crop.planes[0].data, (char *)frame.planes[0].data + 34);
    assert_ptr_equal(crop.planes[1].data, (char *)frame.planes[1].data + 18);
    assert_true(crop.width == 3 && crop.planes[1].width == 2 && crop.planes[1].height == 1);
    assert_rejected(fv, FV_ERROR_RANGE, "chroma grid",
                    fv_crop_frame(fv, &frame, &crop, 1, 0, 2, 2));
    assert_rejected(fv, FV_ERROR_RANGE, "not inside", fv_crop_frame(fv, &frame, &crop, 4, 0, 3, 2));
}

static void padding_converts_to_opaque_alpha(fv_context *fv)
{
    const uint8_t pixel[] = {200, 201, 202, 0};
    uint8_t actual[4] = {0};
    fv_frame src, dst = fv_wrap_frame(actual, 1, 1, 0, FV_RGBA, 0, 0);
    assert_ok(fv, fv_wrap_v4l2(fv, &src, pixel, 4, V4L2_PIX_FMT_XBGR32, 1, 1, 4, 0, 0));
    assert_ok(fv, fv_convert_frame(fv, &src, &dst));
    assert_memory_equal(actual, ((const uint8_t[]){202, 201, 200, 255}), 4);
}

static void rejects_v4l2_enum_values(fv_context *fv)
{
    fv_frame frame;
    const uint8_t data[4] = {0};
    for (int value = 0; value <= V4L2_COLORSPACE_DCI_P3; value++) {
        assert_rejected(
            fv, FV_ERROR_RANGE, "range must be set",
            fv_wrap_v4l2(fv, &frame, data, 4, V4L2_PIX_FMT_YUYV, 2, 1, 4, FV_BT601, value));
        assert_rejected(
            fv, FV_ERROR_RANGE, "matrix must be set",
            fv_wrap_v4l2(fv, &frame, data, 4, V4L2_PIX_FMT_YUYV, 2, 1, 4, value, FV_FULL_RANGE));
    }
}

static void assert_color_model(fv_context *fv, struct v4l2_pix_format pix)
{
    static const fv_color_matrix matrices[V4L2_YCBCR_ENC_SMPTE240M + 2] = {
        [V4L2_YCBCR_ENC_601] = FV_BT601,   [V4L2_YCBCR_ENC_XV601] = FV_BT601,
        [V4L2_YCBCR_ENC_SYCC] = FV_BT601,  [V4L2_YCBCR_ENC_709] = FV_BT709,
        [V4L2_YCBCR_ENC_XV709] = FV_BT709, [V4L2_YCBCR_ENC_BT2020] = FV_BT2020};
    uint32_t encoding = pix.ycbcr_enc ? pix.ycbcr_enc : V4L2_MAP_YCBCR_ENC_DEFAULT(pix.colorspace);
    uint32_t quantization = pix.quantization
                                ? pix.quantization
                                : V4L2_MAP_QUANTIZATION_DEFAULT(false, pix.colorspace, encoding);
    const uint8_t data[4] = {0};
    const fv_v4l2_format format = FV_V4L2_FORMAT(pix);
    fv_frame frame;
    fv_status status = fv_wrap_v4l2_buffer(fv, &frame, &format, &(fv_v4l2_plane){data, 4, 4}, 1);
    if (!matrices[encoding] || quantization > V4L2_QUANTIZATION_LIM_RANGE) {
        assert_rejected(fv, FV_ERROR_RANGE,
                        quantization > V4L2_QUANTIZATION_LIM_RANGE ? "quantization" : "ycbcr_enc",
                        status);
        return;
    }
    assert_ok(fv, status);
    assert_int_equal(frame.matrix, matrices[encoding]);
    assert_int_equal(frame.range, quantization == V4L2_QUANTIZATION_FULL_RANGE ? FV_FULL_RANGE
                                                                               : FV_LIMITED_RANGE);
}

static void matrix_and_range_follow_the_kernels_rules(fv_context *fv)
{
    struct v4l2_pix_format pix = {.width = 2, .height = 1, .pixelformat = V4L2_PIX_FMT_YUYV};
    for (pix.colorspace = 0; pix.colorspace <= V4L2_COLORSPACE_DCI_P3; pix.colorspace++)
        for (pix.ycbcr_enc = 0; pix.ycbcr_enc <= V4L2_YCBCR_ENC_SMPTE240M + 1; pix.ycbcr_enc++)
            for (pix.quantization = 0; pix.quantization <= 3; pix.quantization++)
                assert_color_model(fv, pix);
    fv_frame frame;
    fv_v4l2_format rgb = {V4L2_PIX_FMT_RGB24, 1, 1, V4L2_COLORSPACE_SMPTE240M};
    const fv_v4l2_plane plane = {allocate_test_memory(3), 3, 3};
    assert_ok(fv, fv_wrap_v4l2_buffer(fv, &frame, &rgb, &plane, 1));
    rgb.quantization = V4L2_QUANTIZATION_LIM_RANGE;
    assert_rejected(fv, FV_ERROR_RANGE, "RGB", fv_wrap_v4l2_buffer(fv, &frame, &rgb, &plane, 1));
}

static void each_memory_plane_has_its_address_stride_and_length(fv_context *fv)
{
    const uint32_t formats[][3] = {{V4L2_PIX_FMT_NV12M, FV_NV12, 2},
                                   {V4L2_PIX_FMT_NV21M, FV_NV21, 2},
                                   {V4L2_PIX_FMT_YUV420M, FV_I420, 3},
                                   {V4L2_PIX_FMT_YVU420M, FV_YV12, 3},
                                   {V4L2_PIX_FMT_YUV444M, FV_I444, 3}};
    for (int i = 0; i < COUNT(formats); i++) {
        const struct v4l2_pix_format_mplane pix = {6, 4, formats[i][0]};
        const fv_v4l2_format format = FV_V4L2_FORMAT(pix);
        fv_v4l2_plane planes[] = {{allocate_test_memory(64), 64, 16},
                                  {allocate_test_memory(32), 32, 8},
                                  {allocate_test_memory(28), 28, 7}};
        int count = (int)formats[i][2];
        fv_frame frame;
        assert_ok(fv, fv_wrap_v4l2_buffer(fv, &frame, &format, planes, count));
        assert_int_equal(frame.format, formats[i][1]);
        for (int plane = 0; plane < count; plane++) {
            assert_ptr_equal(frame.planes[plane].data, planes[plane].data);
            assert_int_equal(frame.planes[plane].stride_bytes, planes[plane].bytesperline);
        }
        assert_rejected(fv, FV_ERROR_LAYOUT, "plane_count is 1",
                        fv_wrap_v4l2_buffer(fv, &frame, &format, planes, 1));
        planes[1].bytes = 10;
        assert_rejected(fv, FV_ERROR_LAYOUT, "planes[1] has 10 bytes",
                        fv_wrap_v4l2_buffer(fv, &frame, &format, planes, count));
    }
}

static void a_padded_height_must_be_stated(fv_context *fv)
{
    enum { STRIDE = 1920, LUMA_BYTES = STRIDE * 1088, PAGE_ROUNDED_BYTES = 3112960 };
    const uint32_t fourccs[] = {V4L2_PIX_FMT_NV12, V4L2_PIX_FMT_YUV420};
    for (int i = 0; i < COUNT(fourccs); i++) {
        fv_v4l2_format format = {fourccs[i], STRIDE, 1080};
        fv_v4l2_plane plane = {allocate_test_memory(LUMA_BYTES * 3 / 2), LUMA_BYTES * 3 / 2,
                               STRIDE};
        fv_frame frame;
        assert_rejected(fv, FV_ERROR_LAYOUT, "1088 rows, but 1080 rows take 3110400",
                        fv_wrap_v4l2_buffer(fv, &frame, &format, &plane, 1));
        assert_rejected(fv, FV_ERROR_LAYOUT, "padded_height",
                        fv_wrap_v4l2(fv, &frame, plane.data, plane.bytes, fourccs[i], STRIDE, 1080,
                                     STRIDE, FV_BT709, FV_LIMITED_RANGE));
        for (format.padded_height = 1080; format.padded_height <= 1088; format.padded_height += 8) {
            assert_ok(fv, fv_wrap_v4l2_buffer(fv, &frame, &format, &plane, 1));
            assert_int_equal(get_plane_offset(&frame, 1), STRIDE * format.padded_height);
            assert_true(frame.height == 1080 && frame.planes[1].height == 540);
        }
        assert_true(i == 0 || get_plane_offset(&frame, 2) == LUMA_BYTES * 5 / 4);
        assert_rejected(fv, FV_ERROR_LAYOUT, "the buffer has",
                        fv_wrap_v4l2_buffer(fv, &frame, &format, &plane, 1));
        format.padded_height = 1072;
        assert_rejected(fv, FV_ERROR_RANGE, "padded_height",
                        fv_wrap_v4l2_buffer(fv, &frame, &format, &plane, 1));
        format.padded_height = 0;
        plane.bytes = PAGE_ROUNDED_BYTES;
        assert_ok(fv, fv_wrap_v4l2_buffer(fv, &frame, &format, &plane, 1));
    }
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {
        UNIT_TEST(accepts_linux_fourcc_codes),
        UNIT_TEST(chroma_rows_are_padded_as_luma_rows_are),
        UNIT_TEST(padding_converts_to_opaque_alpha),
        UNIT_TEST(rejects_v4l2_enum_values),
        UNIT_TEST(matrix_and_range_follow_the_kernels_rules),
        UNIT_TEST(each_memory_plane_has_its_address_stride_and_length),
        UNIT_TEST(a_padded_height_must_be_stated),
        UNIT_TEST(rejects_short_buffers_and_rows),
        UNIT_TEST(a_crop_stays_inside_and_on_the_chroma_grid)};
    REGISTER_UNIT_TESTS(unit_tests);
}
