#include "cli/command.h"

#define FORMATS                                                                                    \
    "gray|rgb|bgr|rgba|bgra|nv12|nv21|i420|yv12|yuyv|uyvy|i444|rgbx|bgrx|nv16|nv61|i422|yvyu|"     \
    "vyuy|nv24|p010|rgb565|y10|y12|y14|y16|z16|argb|abgr|xrgb|xbgr"
#define MATRICES "bt601|bt709|bt2020"

static bool is_yuv(fv_format format)
{
    return (format >= FV_NV12 && format <= FV_I444) || (format >= FV_NV16 && format <= FV_P010);
}

static size_t get_stride(cli_call *call)
{
    int stride = cli_is_given(call, "stride") ? cli_get_integer(call, "stride") : 0;
    if (cli_is_given(call, "stride") && stride < 1)
        cli_fail(call, "--stride is %d; expected at least 1", stride);
    return stride > 0 ? (size_t)stride : 0;
}

/* The last row's padding is optional. Any other length means that the options are wrong. */
static void check_length(cli_call *call, size_t min_bytes, const fv_image *last_plane,
                         const char *hint)
{
    size_t size = call->in[0].bytes.size;
    size_t row_bytes = fv_image_bytes(last_plane) / (size_t)last_plane->height;
    size_t padding_bytes = (size_t)last_plane->stride_bytes - row_bytes;
    if ((size_t)last_plane->stride_bytes >= row_bytes &&
        (size < min_bytes || size - min_bytes > padding_bytes))
        cli_fail(call, "%s has %zu bytes, but --format, --size and --stride describe %zu%s",
                 call->input_paths[0], size, min_bytes + padding_bytes, hint);
}

static void read_color_model(cli_call *call, fv_frame *frame, const char *matrix, const char *range)
{
    frame->matrix = FV_BT601 + cli_get_choice(call, matrix);
    frame->range = FV_LIMITED_RANGE + cli_get_choice(call, range);
    frame->siting = cli_get_choice(call, "siting");
}

static const fv_image *get_last_plane(const fv_frame *frame)
{
    return &frame->planes[!!frame->planes[1].type + !!frame->planes[2].type];
}

/* The rows that pad the last plane are optional in the file. */
static void check_frame_length(cli_call *call, const fv_frame *frame, int padded_height)
{
    fv_frame padded =
        fv_wrap_frame(NULL, frame->width, padded_height, get_stride(call), frame->format, 0, 0);
    const fv_image *last_plane = get_last_plane(&padded);
    size_t span_bytes = fv_frame_span_bytes(&padded);
    size_t padding_bytes = (size_t)last_plane->stride_bytes *
                           (size_t)(last_plane->height - get_last_plane(frame)->height);
    bool has_padding = call->in[0].bytes.size >= span_bytes || padding_bytes > span_bytes;
    check_length(call, has_padding ? span_bytes : span_bytes - padding_bytes, last_plane,
                 cli_is_given(call, "padded-height")
                     ? " with --padded-height"
                     : "; if rows pad its planes, give --padded-height");
}

static fv_frame get_source_frame(cli_call *call)
{
    const fv_image *image = &call->in[0].image;
    if (!cli_is_given(call, "format")) {
        if (image->type != FV_U8 || image->channels == 2)
            cli_fail(call, "SRC is %s with %d channels, not 8-bit grey, RGB or RGBA",
                     fv_type_name(image->type), image->channels);
        return fv_image_frame(image, image->channels == 1   ? FV_GRAY
                                     : image->channels == 3 ? FV_RGB
                                                            : FV_RGBA);
    }
    fv_format format = FV_GRAY + cli_get_choice(call, "format");
    cli_dimensions size = cli_get_size(call, "size");
    int padded_height =
        cli_is_given(call, "padded-height") ? cli_get_integer(call, "padded-height") : size.height;
    if (padded_height < size.height || padded_height > FV_MAX_SIDE)
        cli_fail(call, "--padded-height is %d; expected %d to %d", padded_height, size.height,
                 FV_MAX_SIDE);
    fv_frame frame = fv_wrap_padded_frame(call->in[0].bytes.data, size.width, size.height,
                                          get_stride(call), padded_height, format, 0, 0);
    if (is_yuv(format))
        read_color_model(call, &frame, "matrix", "range");
    if (!call->has_failed)
        check_frame_length(call, &frame, padded_height);
    return frame;
}

/* The shapes that OpenCV gives YUV frames, or for odd sizes a row of samples. */
static fv_tensor get_output_array(const fv_frame *frame)
{
    int width = frame->width, height = frame->height;
    fv_type type = frame->planes[0].type;
    size_t count = fv_frame_bytes(frame) / fv_type_bytes(type);
    if (frame->format == FV_I444)
        return fv_wrap_tensor(NULL, type, 3, (const int[]){3, height, width});
    if (!frame->planes[1].type)
        return fv_wrap_tensor(NULL, type, 3, (const int[]){height, width + width % 2, 2});
    if (width % 2 == 0 && height % 2 == 0)
        return fv_wrap_tensor(NULL, type, 2, (const int[]){(int)(count / (size_t)width), width});
    return fv_wrap_tensor(NULL, type, 1, (const int[]){count <= INT32_MAX ? (int)count : 0});
}

static fv_status run_convert(fv_context *fv, cli_call *call)
{
    fv_frame src = get_source_frame(call);
    cli_data *out = &call->out[0];
    fv_frame dst = fv_wrap_frame(out->image.data ? out->image.data : out->tensor.data, src.width,
                                 src.height, 0, FV_GRAY + cli_get_choice(call, "to"), 0, 0);
    if (!is_yuv(dst.format)) {
        out->image = dst.planes[0];
        return fv_convert_frame(fv, &src, &dst);
    }
    read_color_model(call, &dst, cli_is_given(call, "to-matrix") ? "to-matrix" : "matrix",
                     cli_is_given(call, "to-range") ? "to-range" : "range");
    if (call->is_checking)
        out->tensor = get_output_array(&dst);
    if (!call->has_failed && !fv_tensor_bytes(&out->tensor))
        return cli_fail(call, "a frame with an odd side can be written only up to 2 GiB");
    return fv_convert_frame(fv, &src, &dst);
}

/* A single number applies to every channel. */
static void read_channels(cli_call *call, const char *name, double values[3], int channels)
{
    int count = cli_get_numbers(call, name, values, channels);
    if (count != 1 && count != channels)
        cli_fail(call, "--%s takes one number, or one for each of the %d channels", name, channels);
    for (int c = count; c < channels; c++)
        values[c] = values[0];
}

static fv_rect get_region(cli_call *call, const fv_frame *frame)
{
    double box[4] = {0, 0, frame->width, frame->height};
    bool is_box = !cli_is_given(call, "crop") || cli_get_numbers(call, "crop", box, 4) == 4;
    for (int i = 0; i < 4; i++)
        is_box = is_box && box[i] >= 0 && box[i] <= FV_MAX_SIDE && box[i] == (int)box[i];
    if (is_box)
        return (fv_rect){(int)box[0], (int)box[1], (int)box[2], (int)box[3]};
    cli_fail(call, "--crop must be X,Y,W,H as integers from 0 to 65535");
    return (fv_rect){0};
}

static fv_status run_tensor(fv_context *fv, cli_call *call)
{
    static const fv_type types[] = {FV_F32, FV_F16, FV_U8, FV_S8};
    static const fv_fit fits[] = {FV_LETTERBOX, FV_STRETCH, FV_CENTER_CROP};
    fv_frame src = get_source_frame(call);
    fv_network_input input = {FV_GRAY + cli_get_choice(call, "to"), cli_get_choice(call, "layout"),
                              fits[cli_get_choice(call, "fit")]};
    input.antialias = cli_get_flag(call, "antialias");
    int channels = input.format == FV_GRAY ? 1 : 3;
    read_channels(call, "value", input.bars, channels);
    read_channels(call, "mean", input.mean, channels);
    read_channels(call, "std", input.std, channels);
    fv_type type = types[cli_get_choice(call, "type")];
    if (type <= FV_S8) {
        input.scale = cli_get_real(call, "scale");
        input.zero_point = cli_get_integer(call, "zero-point");
    }
    /* To the library, 0 would mean the default. */
    if (input.std[0] == 0 || (type <= FV_S8 && input.scale == 0))
        return cli_fail(call, "--%s must be above 0", input.std[0] == 0 ? "std" : "scale");
    cli_dimensions size = cli_get_size(call, "to-size");
    const int shapes[][4] = {{1, channels, size.height, size.width},
                             {1, size.height, size.width, channels}};
    fv_tensor *dst = &call->out[0].tensor;
    *dst = fv_wrap_tensor(dst->data, type, 4, shapes[input.layout]);
    fv_rect region = get_region(call, &src);
    return fv_regions_to_tensor(fv, &src, &region, 1, dst, NULL, input);
}

static fv_image wrap_raw_mosaic(cli_call *call, fv_raw_options *options)
{
    int bits = options->bits = 8 + 2 * cli_get_choice(call, "format");
    cli_dimensions size = cli_get_size(call, "size");
    int group_pixels = bits == 10 || bits == 14 ? 4 : bits == 12 ? 2 : 1;
    int row_bytes = (size.width + group_pixels - 1) / group_pixels * group_pixels * bits / 8;
    options->width = size.width;
    fv_image src = fv_wrap(call->in[0].bytes.data, bits == 16 ? size.width : row_bytes, size.height,
                           (ptrdiff_t)get_stride(call), bits == 16 ? FV_U16 : FV_U8, 1);
    if (!call->has_failed && fv_image_bytes(&src)) {
        uint64_t min_bytes =
            (uint64_t)src.stride_bytes * (uint64_t)(src.height - 1) + (uint64_t)row_bytes;
        check_length(call, min_bytes < SIZE_MAX ? (size_t)min_bytes : SIZE_MAX, &src, "");
    }
    return src;
}

static void read_black_levels(cli_call *call, int black[4])
{
    double levels[4] = {0};
    int count = cli_get_numbers(call, "black", levels, 4);
    for (int phase = 0; phase < 4; phase++) {
        double level = levels[count == 4 ? phase : 0];
        if ((count == 1 || count == 4) && level >= 0 && level <= UINT16_MAX && level == (int)level)
            black[phase] = (int)level;
        else
            cli_fail(call, "--black takes one or four integers from 0 to %d", UINT16_MAX);
    }
}

static fv_status run_demosaic(fv_context *fv, cli_call *call)
{
    fv_raw_options options = fv_raw_defaults();
    options.bits = 8;
    options.method = cli_get_choice(call, "method");
    bool is_gray = options.method == FV_DEMOSAIC_NONE;
    if (!is_gray)
        options.order = FV_RGGB + cli_get_choice(call, "order");
    fv_image src =
        cli_is_given(call, "format") ? wrap_raw_mosaic(call, &options) : call->in[0].image;
    if (src.type == FV_U16)
        options.bits = cli_get_integer(call, "bits");
    read_black_levels(call, options.black);
    read_channels(call, "gains", options.gains, is_gray ? 1 : 3);
    if (cli_is_given(call, "color-matrix") &&
        cli_get_numbers(call, "color-matrix", options.matrix, 9) != 9)
        return cli_fail(call, "--color-matrix takes 9 numbers");
    options.gamma = cli_get_real(call, "gamma");
    call->out[0].image.type = cli_get_choice(call, "type") ? FV_U16 : FV_U8;
    return fv_develop_raw(fv, &src, &call->out[0].image, NULL, is_gray ? FV_GRAY : FV_RGB, options);
}

// clang-format off
#define RAW_OPTIONS(formats) \
    {"format", formats, NULL, "read SRC as a raw frame of this format"}, \
    {"size", "WxH", NULL, "the size of a raw frame"}, \
    {"stride", "BYTES", NULL, "the row stride of a raw frame whose rows are padded"}
#define FRAME_OPTIONS RAW_OPTIONS(FORMATS), \
    {"padded-height", "N", NULL, "the row count of a raw frame, with its padding rows"}, \
    {"matrix", MATRICES, NULL, "the colour matrix; required for YUV"}, \
    {"range", "limited|full", NULL, "the range of values; required for YUV"}, \
    {"siting", "center|left", "center", "the horizontal position of subsampled chroma"}
// clang-format on

const cli_command cli_camera_commands[] = {
    {
        .name = "convert",
        .summary = "Convert an image or a raw camera frame to another pixel format",
        .run = run_convert,
        .inputs = {{"SRC", CLI_FRAME, FV_U8}},
        .outputs = {"DST"},
        .options = {FRAME_OPTIONS,
                    {"to", FORMATS, "rgb", "the output's format"},
                    {"to-matrix", MATRICES, NULL, "a YUV output's matrix; by default --matrix"},
                    {"to-range", "limited|full", NULL, "a YUV output's range; by default --range"}},
    },
    {
        .name = "demosaic",
        .summary = "Convert a Bayer mosaic to RGB",
        .run = run_demosaic,
        .inputs = {{"SRC", CLI_FRAME}},
        .outputs = {"DST"},
        .options = {RAW_OPTIONS("raw8|raw10|raw12|raw14|raw16"),
                    {"order", "rggb|grbg|gbrg|bggr", NULL, "the colours of the first 2x2 samples"},
                    {"bits", "N", NULL, "the bit depth; required for samples stored in 16 bits"},
                    {"black", "N[,N,N,N]", "0", "the black level; or that of R, Gr, Gb and B"},
                    {"gains", "R,G,B", "1", "the white-balance gains"},
                    {"method", "bilinear|edge-aware|binning|none", "bilinear",
                     "the demosaicing method; none is for a grey sensor"},
                    {"color-matrix", "M,M,...", NULL,
                     "9 numbers, row-major, from sensor to output RGB"},
                    {"gamma", "G", "1", "the output is v^(1/G)"},
                    {"type", "u8|u16", "u8", "the output's type"}},
    },
    {
        .name = "tensor",
        .summary = "Make a network's input, a batch of one, from an image or a raw camera frame",
        .run = run_tensor,
        .inputs = {{"SRC", CLI_FRAME, FV_U8}},
        .outputs = {"DST"},
        .options = {FRAME_OPTIONS,
                    {"crop", "X,Y,W,H", NULL, "the source region; by default the full frame"},
                    {"to-size", "WxH", NULL, "the tensor's size"},
                    {"fit", "letterbox|stretch|crop", "letterbox",
                     "how a different aspect ratio is fitted"},
                    {"antialias", NULL, NULL, "reduce as Pillow's bilinear filter does"},
                    {"value", "V[,V,V]", "0", "the value of a letterbox's bars, from 0 to 255"},
                    {"to", "gray|rgb|bgr", "rgb", "the tensor's channels"},
                    {"mean", "M[,M,M]", "0", "the mean to subtract from values of 0 to 255"},
                    {"std", "S[,S,S]", "1", "the divisor, applied after --mean"},
                    {"layout", "nchw|nhwc", "nchw", "the order of dimensions"},
                    {"type", "f32|f16|u8|s8", "f32", "the element type"},
                    {"scale", "S", "1", "the quantisation scale of u8 or s8"},
                    {"zero-point", "N", "0", "the quantisation zero point of u8 or s8"}},
    },
    {0},
};
