#include "cli/command.h"

static fv_image *set_output_size(cli_call *call)
{
    cli_dimensions size = cli_get_size(call, "size");
    call->out[0].image.width = size.width;
    call->out[0].image.height = size.height;
    return &call->out[0].image;
}

static fv_status run_resize(fv_context *fv, cli_call *call)
{
    fv_resize_options options = {cli_get_choice(call, "interpolation"),
                                 .antialias = cli_get_flag(call, "antialias")};
    bool aligns_corners = cli_get_flag(call, "align-corners"),
         is_top_left = cli_get_flag(call, "top-left");
    if (aligns_corners && is_top_left)
        return cli_fail(call,
                        "--align-corners and --top-left are both given; expected at most one");
    options.alignment = aligns_corners ? FV_ALIGN_CORNERS
                        : is_top_left  ? FV_ALIGN_TOP_LEFT
                                       : FV_ALIGN_CENTERS;
    return fv_resize_with_options(fv, &call->in[0].image, set_output_size(call), options);
}

static fv_status run_transpose(fv_context *fv, cli_call *call)
{
    return fv_transpose(fv, &call->in[0].image, &call->out[0].image);
}

static fv_status run_flip(fv_context *fv, cli_call *call)
{
    return fv_flip(fv, &call->in[0].image, &call->out[0].image,
                   FV_FLIP_HORIZONTAL + cli_get_choice(call, "direction"));
}

static fv_status run_rotate(fv_context *fv, cli_call *call)
{
    return fv_rotate(fv, &call->in[0].image, &call->out[0].image, cli_get_integer(call, "degrees"));
}

const cli_command cli_geometry_commands[] = {
    {
        .name = "resize",
        .summary = "Resize an image",
        .run = run_resize,
        .inputs = {{"SRC", CLI_IMAGE}},
        .outputs = {"DST"},
        .options = {{"size", "WxH", NULL, "the output's size"},
                    {"interpolation", "nearest|bilinear|area|bicubic|lanczos|nearest-floor",
                     "bilinear", "how the source is sampled"},
                    {"align-corners", NULL, NULL, "align the centres of the corner pixels"},
                    {"top-left", NULL, NULL, "sample at x * scale, as TensorFlow 1 does"},
                    {"antialias", NULL, NULL, "filter as Pillow does"}},
    },
    {
        .name = "transpose",
        .summary = "Exchange rows and columns",
        .run = run_transpose,
        .inputs = {{"SRC", CLI_IMAGE}},
        .outputs = {"DST"},
    },
    {
        .name = "flip",
        .summary = "Mirror an image",
        .run = run_flip,
        .inputs = {{"SRC", CLI_IMAGE}},
        .outputs = {"DST"},
        .options = {{"direction", "horizontal|vertical|both", "horizontal",
                     "horizontal exchanges left and right"}},
    },
    {
        .name = "rotate",
        .summary = "Rotate an image by a multiple of 90 degrees",
        .run = run_rotate,
        .inputs = {{"SRC", CLI_IMAGE}},
        .outputs = {"DST"},
        .options = {{"degrees", "N", "90", "the clockwise angle; a multiple of 90"}},
    },
    {0},
};
