/* Literal bytes, laid out as in the Linux media subsystem's userspace API ("RGB Formats", "Packed
 * YUV formats", "Planar YUV formats", "Luma-Only Formats", the packed Bayer formats) and in
 * drm_fourcc.h. */
#include "tests/harness/harness.h"

#include <linux/videodev2.h>

static uint32_t make_fourcc(const char code[4])
{
    return v4l2_fourcc(code[0], code[1], code[2], code[3]);
}

typedef struct {
    uint32_t v4l2_code;
    char drm_code[5];
    size_t byte_count;
    _Alignas(2) uint8_t bytes[32];
} encoded_frame;

/* Each converts to the other. Where DRM has the format, its code must give the same one. */
static void assert_layout(fv_context *fv, const encoded_frame *encoded, const fv_frame *decoded)
{
    fv_frame src, dst;
    fv_v4l2_format format = {encoded->v4l2_code, decoded->width, decoded->height,
                             .padded_height = decoded->height};
    assert_ok(fv, fv_wrap_v4l2_buffer(fv, &src, &format,
                                      &(fv_v4l2_plane){encoded->bytes, encoded->byte_count}, 1));
    if (encoded->drm_code[0])
        assert_int_equal(fv_get_drm_format(make_fourcc(encoded->drm_code)), src.format);
    _Alignas(2) uint8_t actual[32] = {0};
    dst = fv_wrap_frame(actual, src.width, src.height, 0, decoded->format, FV_BT601,
                        FV_LIMITED_RANGE);
    assert_ok(fv, fv_convert_frame(fv, &src, &dst));
    assert_memory_equal(actual, decoded->planes[0].data, fv_frame_bytes(decoded));
    dst = fv_wrap_frame(actual, src.width, src.height, 0, src.format, FV_BT601, FV_LIMITED_RANGE);
    assert_int_equal(fv_frame_bytes(&dst), encoded->byte_count);
    assert_ok(fv, fv_convert_frame(fv, decoded, &dst));
    assert_memory_equal(actual, encoded->bytes, encoded->byte_count);
}

static void assert_layouts(fv_context *fv, const encoded_frame *frames, int count, int width,
                           int height, fv_format format, const uint8_t *decoded_bytes)
{
    fv_frame decoded =
        fv_wrap_frame((void *)decoded_bytes, width, height, 0, format, FV_BT601, FV_LIMITED_RANGE);
    for (int i = 0; i < count; i++)
        assert_layout(fv, &frames[i], &decoded);
}

/* Y is from 1, Cb from 11 and Cr from 21, in raster order. */
static void yuv_formats_have_the_documented_layout(fv_context *fv)
{
    static const encoded_frame halved[] = {
        {V4L2_PIX_FMT_NV16, "NV16", 16, {1, 2, 3, 4, 5, 6, 7, 8, 11, 21, 12, 22, 13, 23, 14, 24}},
        {V4L2_PIX_FMT_NV61, "NV61", 16, {1, 2, 3, 4, 5, 6, 7, 8, 21, 11, 22, 12, 23, 13, 24, 14}},
        {V4L2_PIX_FMT_YUV422P,
         "YU16",
         16,
         {1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 13, 14, 21, 22, 23, 24}},
        {V4L2_PIX_FMT_YUYV, "YUYV", 16, {1, 11, 2, 21, 3, 12, 4, 22, 5, 13, 6, 23, 7, 14, 8, 24}},
        {V4L2_PIX_FMT_UYVY, "UYVY", 16, {11, 1, 21, 2, 12, 3, 22, 4, 13, 5, 23, 6, 14, 7, 24, 8}},
        {V4L2_PIX_FMT_YVYU, "YVYU", 16, {1, 21, 2, 11, 3, 22, 4, 12, 5, 23, 6, 13, 7, 24, 8, 14}},
        {V4L2_PIX_FMT_VYUY, "VYUY", 16, {21, 1, 11, 2, 22, 3, 12, 4, 23, 5, 13, 6, 24, 7, 14, 8}}};
    assert_layouts(fv, halved, COUNT(halved), 4, 2, FV_I444,
                   (const uint8_t[]){1,  2,  3,  4,  5,  6,  7,  8,  11, 11, 12, 12,
                                     13, 13, 14, 14, 21, 21, 22, 22, 23, 23, 24, 24});
    static const encoded_frame full = {
        V4L2_PIX_FMT_NV24, "NV24", 12, {1, 2, 3, 4, 11, 21, 12, 22, 13, 23, 14, 24}};
    assert_layouts(fv, &full, 1, 2, 2, FV_I444,
                   (const uint8_t[]){1, 2, 3, 4, 11, 12, 13, 14, 21, 22, 23, 24});
    static const encoded_frame p010 = {V4L2_PIX_FMT_P010, "P010", 24, {0, 1,  0, 2,  0, 3,  0, 4,
                                                                       0, 5,  0, 6,  0, 7,  0, 8,
                                                                       0, 11, 0, 21, 0, 12, 0, 22}};
    assert_layouts(fv, &p010, 1, 4, 2, FV_I420,
                   (const uint8_t[]){1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 21, 22});
    assert_int_equal(fv_get_drm_format(make_fourcc("YU24")), FV_I444);
}

/* DRM, and libcamera with it, names a little-endian word from its top. V4L2's names follow no one
 * rule. */
static void rgb_formats_have_the_documented_layout(fv_context *fv)
{
    static const encoded_frame opaque[] = {{V4L2_PIX_FMT_RGB24, "BG24", 3, {1, 2, 3}},
                                           {V4L2_PIX_FMT_BGR24, "RG24", 3, {3, 2, 1}},
                                           {V4L2_PIX_FMT_RGBX32, "XB24", 4, {1, 2, 3, 255}},
                                           {V4L2_PIX_FMT_XBGR32, "XR24", 4, {3, 2, 1, 255}},
                                           {V4L2_PIX_FMT_XRGB32, "BX24", 4, {255, 1, 2, 3}},
                                           {V4L2_PIX_FMT_BGRX32, "RX24", 4, {255, 3, 2, 1}},
                                           {V4L2_PIX_FMT_BGR32, "", 4, {3, 2, 1, 255}},
                                           {V4L2_PIX_FMT_RGB32, "", 4, {255, 1, 2, 3}}};
    assert_layouts(fv, opaque, COUNT(opaque), 1, 1, FV_RGB, (const uint8_t[]){1, 2, 3});
    static const encoded_frame translucent[] = {{V4L2_PIX_FMT_RGBA32, "AB24", 4, {1, 2, 3, 9}},
                                                {V4L2_PIX_FMT_ABGR32, "AR24", 4, {3, 2, 1, 9}},
                                                {V4L2_PIX_FMT_ARGB32, "BA24", 4, {9, 1, 2, 3}},
                                                {V4L2_PIX_FMT_BGRA32, "RA24", 4, {9, 3, 2, 1}}};
    assert_layouts(fv, translucent, COUNT(translucent), 1, 1, FV_RGBA,
                   (const uint8_t[]){1, 2, 3, 9});
    /* g₂g₁g₀b₄…b₀, then r₄…r₀g₅g₄g₃: red is 0b10011, green 0b101100 and blue 0b00110. */
    static const encoded_frame packed = {V4L2_PIX_FMT_RGB565, "RG16", 2, {0x86, 0x9D}};
    assert_layouts(fv, &packed, 1, 1, 1, FV_RGB, (const uint8_t[]){0x9C, 0xB2, 0x31});
    assert_int_equal(fv_get_drm_format(V4L2_PIX_FMT_GREY), 0);
}

/* Little-endian words with the sample in their low bits: white, and a third of it. */
static void gray_formats_have_the_documented_layout(fv_context *fv)
{
    static const encoded_frame frames[] = {{V4L2_PIX_FMT_GREY, "R8  ", 2, {0xFF, 0x55}},
                                           {V4L2_PIX_FMT_Y10, "R10 ", 4, {0xFF, 0x03, 0x55, 0x01}},
                                           {V4L2_PIX_FMT_Y12, "R12 ", 4, {0xFF, 0x0F, 0x55, 0x05}},
                                           {V4L2_PIX_FMT_Y14, "", 4, {0xFF, 0x3F, 0x55, 0x15}},
                                           {V4L2_PIX_FMT_Y16, "R16 ", 4, {0xFF, 0xFF, 0x55, 0x55}},
                                           {V4L2_PIX_FMT_Z16, "", 4, {0xFF, 0xFF, 0x55, 0x55}}};
    assert_layouts(fv, frames, COUNT(frames), 2, 1, FV_GRAY, (const uint8_t[]){0xFF, 0x55});
}

/* SBGGR10P, SBGGR12P and SBGGR14P. Y10P is packed as the first. */
static void packed_samples_have_the_documented_layout(fv_context *fv)
{
    static const struct {
        int bits;
        uint8_t bytes[7];
        uint16_t samples[4];
    } cases[] = {
        {10, {0x12, 0x34, 0x56, 0x78, 0x39}, {0x049, 0x0D2, 0x15B, 0x1E0}},
        {12, {0x12, 0x34, 0xBA, 0x56, 0x78, 0xDC}, {0x12A, 0x34B, 0x56C, 0x78D}},
        /* The low bits are 0b000001, 0b100110, 0b101100 and 0b110111. */
        {14, {0x12, 0x34, 0x56, 0x78, 0x81, 0xC9, 0xDE}, {0x0481, 0x0D26, 0x15AC, 0x1E37}}};
    for (int i = 0; i < COUNT(cases); i++) {
        fv_raw_options options = fv_raw_defaults();
        options.order = FV_BGGR;
        options.bits = cases[i].bits;
        options.method = FV_DEMOSAIC_NONE;
        int row_bytes = options.bits / 2;
        fv_image src = make_filled_image(row_bytes, 2, FV_U8, 1, 0),
                 dst = make_filled_image(4, 2, FV_U16, 1, 0);
        memcpy(fv_image_row(&src, 1), cases[i].bytes, (size_t)row_bytes);
        assert_ok(fv, fv_develop_raw(fv, &src, &dst, NULL, FV_GRAY, options));
        for (int x = 0; x < 4; x++)
            assert_int_equal(lround(get_element(&dst, x, 1, 0) * ((1 << options.bits) - 1) / 65535),
                             cases[i].samples[x]);
    }
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {UNIT_TEST(yuv_formats_have_the_documented_layout),
                                           UNIT_TEST(rgb_formats_have_the_documented_layout),
                                           UNIT_TEST(gray_formats_have_the_documented_layout),
                                           UNIT_TEST(packed_samples_have_the_documented_layout)};
    REGISTER_UNIT_TESTS(unit_tests);
}
