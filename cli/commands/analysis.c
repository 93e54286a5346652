#include "cli/command.h"

static fv_status run_match_template(fv_context *fv, cli_call *call)
{
    return fv_match_template(fv, &call->in[0].image, &call->in[1].image, &call->out[0].image,
                             cli_get_choice(call, "method") ? FV_TEMPLATE_ZNCC : FV_TEMPLATE_SSD);
}

static fv_status run_bilateral(fv_context *fv, cli_call *call)
{
    int diameter = cli_get_integer(call, "kernel");
    double sigma_color = cli_get_real(call, "sigma-color"),
           sigma_space = cli_get_real(call, "sigma-space");
    return fv_bilateral(fv, &call->in[0].image, &call->out[0].image, diameter, sigma_color,
                        sigma_space, cli_get_border(call));
}

static fv_status run_background(fv_context *fv, cli_call *call)
{
    fv_background_options options = fv_background_defaults();
    options.threshold = cli_get_real(call, "threshold");
    int history = cli_get_integer(call, "history");
    const fv_tensor *frames = &call->in[0].tensor;
    if (history < 1)
        return cli_fail(call, "--history is %d; expected at least 1", history);
    if (frames->type != FV_U8 || frames->rank != 3 || frames->strides_bytes[2] != 1)
        return cli_fail(call, "%s must be U8 with the shape frames x height x width, in C order",
                        call->input_paths[0]);
    int height = frames->shape[1], width = frames->shape[2];
    fv_tensor *masks = &call->out[0].tensor;
    fv_image model = fv_get_background_model_shape(width, height);
    if (call->is_checking)
        *masks = fv_wrap_tensor(NULL, FV_U8, 3, frames->shape);
    else
        model.data = cli_allocate(call, fv_image_bytes(&model), 1);
    fv_status status = FV_OK;
    for (int i = 0; status == FV_OK && i < (call->is_checking ? 1 : frames->shape[0]); i++) {
        fv_image frame = fv_wrap((uint8_t *)frames->data + i * frames->strides_bytes[0], width,
                                 height, frames->strides_bytes[1], FV_U8, 1);
        fv_image mask =
            fv_wrap(i ? (uint8_t *)masks->data + i * masks->strides_bytes[0] : masks->data, width,
                    height, 0, FV_U8, 1);
        options.learning_rate = 1.0 / (i < history / 2 ? 2 * (i + 1) : history);
        status = fv_subtract_background(fv, &frame, &model, &mask, options);
    }
    return status;
}

static fv_hough_options get_hough_options(cli_call *call)
{
    fv_hough_options options = fv_hough_defaults();
    options.rho_step = cli_get_real(call, "rho");
    options.angle_count = cli_get_integer(call, "angles");
    options.min_votes = cli_get_integer(call, "votes");
    return options;
}

static int get_capacity(cli_call *call)
{
    int count = cli_get_integer(call, "count");
    if (count >= 1 && count <= FV_MAX_ITEMS)
        return count;
    cli_fail(call, "--count is %d; expected 1 to %d", count, FV_MAX_ITEMS);
    return 0;
}

static fv_status run_hough_lines(fv_context *fv, cli_call *call)
{
    int capacity = get_capacity(call);
    float (*rows)[3] = cli_create_output_list(call, 0, FV_F32, capacity, 3);
    fv_lines lines = {cli_allocate(call, (size_t)capacity, sizeof(fv_line)), capacity};
    fv_status status = fv_hough_lines(fv, &call->in[0].image, &lines, get_hough_options(call));
    for (int i = 0; i < lines.count; i++) {
        rows[i][0] = lines.items[i].rho;
        rows[i][1] = lines.items[i].theta;
        rows[i][2] = (float)lines.items[i].votes;
    }
    if (!call->is_checking)
        call->out[0].tensor.shape[0] = lines.count;
    return status;
}

static fv_status run_hough_segments(fv_context *fv, cli_call *call)
{
    fv_hough_options options = get_hough_options(call);
    options.min_length = cli_get_integer(call, "min-length");
    options.max_gap = cli_get_integer(call, "max-gap");
    int capacity = get_capacity(call);
    fv_segments segments = {cli_create_output_list(call, 0, FV_S32, capacity, 4), capacity};
    fv_status status = fv_hough_segments(fv, &call->in[0].image, &segments, options);
    if (!call->is_checking)
        call->out[0].tensor.shape[0] = segments.count;
    return status;
}

// clang-format off
#define HOUGH_OPTIONS \
    {"rho", "V", "1", "the resolution of rho, in pixels"}, \
    {"angles", "N", "180", "the number of angles in 180 degrees"}, \
    {"votes", "N", "80", "the minimum number of pixels on a line"}, \
    {"count", "N", "100000", "the maximum number of rows"}
// clang-format on

const cli_command cli_analysis_commands[] = {
    {
        .name = "match-template",
        .summary = "Score every position of a template, as F32",
        .run = run_match_template,
        .inputs = {{"SRC", CLI_GRAY, FV_U8}, {"TEMPLATE", CLI_GRAY, FV_U8}},
        .outputs = {"SCORES"},
        .options = {{"method", "ssd|zncc", "zncc", "squared difference or normalised correlation"}},
    },
    {
        .name = "bilateral",
        .summary = "Smooth a grey, RGB or U16 depth image and keep its edges",
        .run = run_bilateral,
        .inputs = {{"SRC", CLI_IMAGE, FV_U8}},
        .outputs = {"DST"},
        .options = {{"kernel", "N", "5", "the diameter; 0 derives it from --sigma-space"},
                    {"sigma-color", "V", "50", "the sigma of the difference in value"},
                    {"sigma-space", "V", "50", "the sigma of the distance in pixels"},
                    CLI_FILTER_BORDER_OPTIONS},
    },
    {
        .name = "background",
        .summary = "Find the foreground in a stack of grey frames, by a mixture of Gaussians",
        .run = run_background,
        .inputs = {{"FRAMES", CLI_TENSOR, FV_U8}},
        .outputs = {"MASKS"},
        .options = {{"history", "N", "500", "the reciprocal of the final learning rate"},
                    {"threshold", "V", "16",
                     "the limit of the squared distance to a mode, in variances"}},
    },
    {
        .name = "hough-lines",
        .summary = "Find lines in an edge image, as rows of rho, theta and votes",
        .run = run_hough_lines,
        .inputs = {{"SRC", CLI_GRAY, FV_U8}},
        .outputs = {"LINES"},
        .options = {HOUGH_OPTIONS},
    },
    {
        .name = "hough-segments",
        .summary = "Find segments in an edge image, as rows of x1, y1, x2 and y2",
        .run = run_hough_segments,
        .inputs = {{"SRC", CLI_GRAY, FV_U8}},
        .outputs = {"SEGMENTS"},
        .options = {HOUGH_OPTIONS,
                    {"min-length", "N", "30", "the minimum extent in x or y"},
                    {"max-gap", "N", "10", "the maximum number of consecutive missing pixels"}},
    },
    {0},
};
