#include "cli/command.h"

#include <string.h>

static fv_status run_magnitude(fv_context *fv, cli_call *call)
{
    return fv_magnitude(fv, &call->in[0].image, &call->in[1].image, &call->out[0].image,
                        cli_get_norm(call));
}

static fv_status run_phase(fv_context *fv, cli_call *call)
{
    return fv_phase(fv, &call->in[0].image, &call->in[1].image, &call->out[0].image,
                    (fv_phase_range)cli_get_choice(call, "range"));
}

static fv_status run_canny(fv_context *fv, cli_call *call)
{
    double low = cli_get_real(call, "low"), high = cli_get_real(call, "high");
    int size = cli_get_integer(call, "kernel");
    return fv_canny(fv, &call->in[0].image, &call->out[0].image, low, high, size,
                    cli_get_norm(call));
}

/* A list that holds `requested_count` corners, or the maximum possible: one in each 2×2 square. */
static fv_keypoints create_corner_list(cli_call *call, int requested_count)
{
    int64_t max_count = (int64_t)call->in[0].image.width * call->in[0].image.height / 4 + 1;
    max_count = max_count < FV_MAX_ITEMS ? max_count : FV_MAX_ITEMS;
    int capacity = requested_count < max_count ? requested_count : (int)max_count;
    return (fv_keypoints){cli_create_output_list(call, 0, FV_F32, capacity, 4), capacity};
}

/* Packs the list, which is the output's memory, into rows of x, y and score. */
static fv_status finish_corners(cli_call *call, const fv_keypoints *corners, fv_status status)
{
    if (call->is_checking || status != FV_OK)
        return status;
    float *rows = (float *)corners->items;
    for (size_t i = 0; i < (size_t)corners->count; i++)
        memmove(rows + 3 * i, &corners->items[i], 3 * sizeof *rows);
    call->out[0].tensor = fv_wrap_tensor(rows, FV_F32, 2, (const int[]){1, 3});
    call->out[0].tensor.shape[0] = corners->count;
    return FV_OK;
}

static fv_status run_fast(fv_context *fv, cli_call *call)
{
    const fv_image *src = &call->in[0].image;
    int threshold = cli_get_integer(call, "threshold");
    fv_keypoints corners = create_corner_list(call, INT32_MAX);
    if (!cli_is_given(call, "cell"))
        return finish_corners(call, &corners, fv_fast(fv, src, NULL, &corners, threshold, true));
    cli_dimensions size = cli_get_size(call, "cell");
    fv_fast_cells cells = {size.width, size.height, cli_get_integer(call, "count"), threshold};
    if (cli_is_given(call, "low-threshold"))
        cells.low_threshold = cli_get_integer(call, "low-threshold");
    return finish_corners(call, &corners, fv_fast_grid(fv, src, NULL, &corners, threshold, cells));
}

static fv_status run_corners(fv_context *fv, cli_call *call)
{
    const fv_image *src = &call->in[0].image;
    fv_cornerness cornerness = {(fv_corner_measure)cli_get_choice(call, "measure"),
                                cli_get_integer(call, "block"), cli_get_integer(call, "kernel"), 0};
    if (cornerness.measure == FV_HARRIS)
        cornerness.k = cli_get_real(call, "k");
    fv_corner_limits limits = {cli_get_integer(call, "count"), cli_get_real(call, "quality"),
                               cli_get_real(call, "spacing")};
    fv_keypoints list = create_corner_list(call, limits.count > 0 ? limits.count : INT32_MAX);
    fv_status status = fv_good_features(fv, src, NULL, &list, cornerness, limits);
    if (status == FV_OK && cli_is_given(call, "refine"))
        status = fv_refine_corners(fv, src, &list,
                                   (fv_refinement){cli_get_integer(call, "refine"), -1, 40, 0.001});
    return finish_corners(call, &list, status);
}

static fv_status run_components(fv_context *fv, cli_call *call)
{
    return fv_connected_components(fv, &call->in[0].image, &call->out[0].image, NULL,
                                   cli_get_choice(call, "connectivity") ? 8 : 4);
}

const cli_command cli_feature_commands[] = {
    {
        .name = "magnitude",
        .summary = "Compute the magnitude of S16, S32 or F32 gradients",
        .run = run_magnitude,
        .inputs = {{"GX", CLI_GRADIENT}, {"GY", CLI_GRADIENT}},
        .outputs = {"MAGNITUDE"},
        .options = {CLI_NORM_OPTION("l2")},
    },
    {
        .name = "phase",
        .summary = "Compute the angle of S16, S32 or F32 gradients",
        .run = run_phase,
        .inputs = {{"GX", CLI_GRADIENT}, {"GY", CLI_GRADIENT}},
        .outputs = {"PHASE"},
        .options = {{"range", "signed|unsigned", "signed",
                     "signed is 256 steps in 360 degrees; unsigned is 0 to 180 degrees"}},
    },
    {
        .name = "canny",
        .summary = "Detect edges with Canny's algorithm",
        .run = run_canny,
        .inputs = {{"SRC", CLI_GRAY, FV_U8}},
        .outputs = {"EDGES"},
        .options = {{"low", "V", "50", "the gradient above which an edge continues"},
                    {"high", "V", "150", "the gradient above which an edge starts"},
                    {"kernel", "N", "3", "the Sobel kernel's size: 3, 5 or 7"},
                    CLI_NORM_OPTION("l1")},
    },
    {
        .name = "fast",
        .summary = "List FAST-9 corners as rows of x, y and score",
        .run = run_fast,
        .inputs = {{"SRC", CLI_GRAY, FV_U8}},
        .outputs = {"CORNERS"},
        .options = {{"threshold", "N", "20", "the contrast that a corner exceeds"},
                    {"cell", "WxH", NULL, "keep only the strongest of each cell of this size"},
                    {"count", "N", "4", "the maximum number of corners per cell"},
                    {"low-threshold", "N", NULL, "the threshold for cells that have no corner"}},
    },
    {
        .name = "corners",
        .summary = "List the best corners to track as rows of x, y and score",
        .run = run_corners,
        .inputs = {{"SRC", CLI_GRAY, FV_U8}},
        .outputs = {"CORNERS"},
        .options = {{"count", "N", "500", "the maximum number of corners; 0 for no limit"},
                    {"quality", "Q", "0.01",
                     "the fraction of the maximum score that a corner exceeds"},
                    {"spacing", "PIXELS", "10", "the minimum distance between corners"},
                    {"measure", "shi-tomasi|harris", "shi-tomasi", "how corners are scored"},
                    {"k", "K", "0.04", "Harris's constant"},
                    {"block", "N", "3", "the side of the block that is scored"},
                    {"kernel", "N", "3", "the Sobel kernel's size: 3, 5 or 7"},
                    {"refine", "RADIUS", NULL,
                     "refine to sub-pixel positions, with this window radius"}},
    },
    {
        .name = "components",
        .summary = "Label the connected components of non-zero pixels",
        .run = run_components,
        .inputs = {{"SRC", CLI_GRAY, FV_U8}},
        .outputs = {"LABELS"},
        .options = {{"connectivity", "4|8", "8", "8 joins diagonal neighbours too"}},
    },
    {0},
};
