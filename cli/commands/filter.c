#include "cli/command.h"

#include <string.h>

/* --kernel, as N or WxH. */
static cli_dimensions get_kernel_size(cli_call *call)
{
    if (cli_has_any_character(call, "kernel", "xX"))
        return cli_get_size(call, "kernel");
    int side = cli_get_integer(call, "kernel");
    return (cli_dimensions){side, side};
}

static fv_status run_gaussian(fv_context *fv, cli_call *call)
{
    double sigmas[2] = {FV_OPENCV_SIGMA, FV_OPENCV_SIGMA};
    if (!cli_get_flag(call, "opencv-kernel") && cli_get_numbers(call, "sigma", sigmas, 2) == 1)
        sigmas[1] = sigmas[0];
    if (cli_is_given(call, "sigma") && !cli_get_flag(call, "opencv-kernel") &&
        (sigmas[0] < 0 || sigmas[1] < 0))
        return cli_fail(call, "--sigma is %g; expected at least 0", sigmas[sigmas[0] >= 0]);
    cli_dimensions size = {sigmas[0] > 0 ? 0 : 3, sigmas[1] > 0 ? 0 : 3};
    if (cli_is_given(call, "kernel"))
        size = get_kernel_size(call);
    /* The messages of fv_gaussian() name one size and one sigma, as the options do. */
    if (size.width == size.height && sigmas[0] == sigmas[1] && sigmas[0] >= 0)
        return fv_gaussian(fv, &call->in[0].image, &call->out[0].image, size.width, sigmas[0],
                           cli_get_border(call));
    return fv_gaussian_xy(fv, &call->in[0].image, &call->out[0].image, size.width, size.height,
                          sigmas[0], sigmas[1], cli_get_border(call));
}

static fv_status run_sobel(fv_context *fv, cli_call *call)
{
    return fv_sobel(fv, &call->in[0].image, &call->out[0].image, &call->out[1].image,
                    cli_get_integer(call, "kernel"), cli_get_border(call));
}

static fv_status run_box(fv_context *fv, cli_call *call)
{
    int size = cli_get_integer(call, "kernel");
    return fv_box(fv, &call->in[0].image, &call->out[0].image, size, size, cli_get_border(call));
}

static fv_status run_median(fv_context *fv, cli_call *call)
{
    return fv_median(fv, &call->in[0].image, &call->out[0].image, cli_get_integer(call, "kernel"),
                     cli_get_border(call));
}

static fv_status run_morphology(fv_context *fv, cli_call *call)
{
    static const char *const names[] = {[FV_MORPH_DILATE] = "dilate",
                                        [FV_MORPH_ERODE] = "erode",
                                        [FV_MORPH_OPEN] = "open",
                                        [FV_MORPH_CLOSE] = "close",
                                        [FV_MORPH_GRADIENT] = "morph-gradient",
                                        [FV_MORPH_TOP_HAT] = "top-hat",
                                        [FV_MORPH_BLACK_HAT] = "black-hat"};
    int operation = 0;
    while (operation < FV_MORPH_BLACK_HAT && strcmp(names[operation], call->command->name) != 0)
        operation++;
    cli_dimensions size = get_kernel_size(call);
    fv_shape shape = {(fv_shape_kind)cli_get_choice(call, "shape"), size.width, size.height};
    return fv_apply_morphology(fv, &call->in[0].image, &call->out[0].image,
                               (fv_morphology)operation, shape, cli_get_integer(call, "iterations"),
                               cli_get_border(call));
}

// clang-format off
#define KERNEL_OPTION {"kernel", "N", "3", "the kernel's side"}
#define SHAPE_OPTION {"shape", "rectangle|cross|disc", "rectangle", "the structuring element"}
#define REPLICATE_OPTIONS CLI_BORDERS("constant|replicate|reflect|symmetric", "replicate")
#define MORPHOLOGY_COMMAND(command_name, command_summary) \
    {.name = (command_name), .summary = (command_summary), .run = run_morphology, \
     .inputs = {{"SRC", CLI_IMAGE, FV_U8}}, .outputs = {"DST"}, \
     .options = {{"kernel", "N|WxH", "3", "the kernel's size"}, SHAPE_OPTION, \
                 {"iterations", "N", "1", "the repeat count of each erosion and dilation"}, \
                 REPLICATE_OPTIONS}}
// clang-format on

const cli_command cli_filter_commands[] = {
    {
        .name = "gaussian",
        .summary = "Blur with a Gaussian kernel",
        .run = run_gaussian,
        .inputs = {{"SRC", CLI_IMAGE}},
        .outputs = {"DST"},
        .options = {{"kernel", "N|WxH", NULL,
                     "the kernel's size; by default 3, or derived from --sigma"},
                    {"sigma", "X[,Y]", "0", "sigma in pixels; 0 gives the binomial kernel"},
                    {"opencv-kernel", NULL, NULL,
                     "use the kernel that OpenCV has for a sigma of 0"},
                    CLI_FILTER_BORDER_OPTIONS},
    },
    {
        .name = "sobel",
        .summary = "Compute each channel's horizontal and vertical gradients",
        .run = run_sobel,
        .inputs = {{"SRC", CLI_IMAGE, FV_U8}},
        .outputs = {"GX", "GY"},
        .options = {KERNEL_OPTION, CLI_FILTER_BORDER_OPTIONS},
    },
    {
        .name = "box",
        .summary = "Compute the mean of each square window",
        .run = run_box,
        .inputs = {{"SRC", CLI_IMAGE}},
        .outputs = {"DST"},
        .options = {KERNEL_OPTION, CLI_FILTER_BORDER_OPTIONS},
    },
    {
        .name = "median",
        .summary = "Compute the median of each square window",
        .run = run_median,
        .inputs = {{"SRC", CLI_IMAGE, FV_U8}},
        .outputs = {"DST"},
        .options = {KERNEL_OPTION, REPLICATE_OPTIONS},
    },
    MORPHOLOGY_COMMAND("dilate", "Compute the maximum under a structuring element"),
    MORPHOLOGY_COMMAND("erode", "Compute the minimum under a structuring element"),
    MORPHOLOGY_COMMAND("open", "Erode and then dilate, which removes bright specks"),
    MORPHOLOGY_COMMAND("close", "Dilate and then erode, which fills dark holes"),
    MORPHOLOGY_COMMAND("morph-gradient", "Subtract the erosion from the dilation"),
    MORPHOLOGY_COMMAND("top-hat", "Subtract the opening from the image"),
    MORPHOLOGY_COMMAND("black-hat", "Subtract the image from its closing"),
    {0},
};
