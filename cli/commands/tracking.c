#include "cli/command.h"

static fv_status run_track(fv_context *fv, cli_call *call)
{
    fv_track_options options = fv_track_defaults();
    options.window = cli_get_integer(call, "window");
    options.levels = cli_get_integer(call, "levels");
    options.iterations = cli_get_integer(call, "iterations");
    options.epsilon = cli_get_real(call, "epsilon");
    options.min_eigenvalue = cli_get_real(call, "min-eigenvalue");
    options.max_round_trip = cli_get_real(call, "round-trip");
    options.normalize_brightness = cli_get_flag(call, "normalize-brightness");

    int count = call->in[2].tensor.shape[0];
    const fv_point *positions = call->in[2].tensor.data;
    fv_keypoints points = {cli_allocate(call, (size_t)count, sizeof(fv_keypoint)), count, count};
    fv_tracks tracks = {cli_allocate(call, (size_t)count, sizeof(fv_track)), count};
    float (*rows)[3] = cli_create_output_list(call, 0, FV_F32, count, 3);
    for (int i = 0; points.items && i < count; i++)
        points.items[i] = (fv_keypoint){positions[i].x, positions[i].y};
    fv_status status =
        fv_track_points(fv, &call->in[0].image, &call->in[1].image, &points, &tracks, options);
    for (int i = 0; i < tracks.count; i++) {
        rows[i][0] = tracks.items[i].x;
        rows[i][1] = tracks.items[i].y;
        rows[i][2] = tracks.items[i].status == FV_TRACK_FOUND;
    }
    return status;
}

static fv_status run_orb(fv_context *fv, cli_call *call)
{
    int count = cli_get_integer(call, "count");
    if (count < 1 || count > FV_MAX_ITEMS)
        return cli_fail(call, "--count is %d; expected 1 to %d", count, FV_MAX_ITEMS);
    fv_orb_options options = fv_orb_defaults();
    options.levels = cli_get_integer(call, "levels");
    options.ratio = cli_get_real(call, "ratio");
    options.threshold = cli_get_integer(call, "threshold");
    options.margin = cli_get_integer(call, "margin");
    options.pattern = cli_get_choice(call, "pattern") ? fv_get_rublee_orb_pattern() : NULL;
    options.spread = cli_get_flag(call, "spread");
    if (options.spread)
        options.low_threshold = cli_get_integer(call, "low-threshold");
    fv_keypoints keypoints = {cli_create_output_list(call, 0, FV_F32, count, 4), count};
    fv_descriptors descriptors = {
        cli_create_output_list(call, 1, FV_U8, count, sizeof(fv_descriptor)), count};
    fv_status status =
        fv_orb(fv, &call->in[0].image, NULL, &keypoints, &descriptors, NULL, options);
    if (!call->is_checking)
        call->out[0].tensor.shape[0] = call->out[1].tensor.shape[0] = keypoints.count;
    return status;
}

static fv_status run_match(fv_context *fv, cli_call *call)
{
    fv_match_checks checks = {cli_get_real(call, "ratio"), cli_get_flag(call, "cross"),
                              cli_get_integer(call, "limit")};
    fv_descriptors lists[2];
    for (int i = 0; i < 2; i++) {
        const fv_tensor *rows = &call->in[i].tensor;
        if (rows->type != FV_U8 || rows->rank != 2 || rows->shape[1] != sizeof(fv_descriptor))
            return cli_fail(call, "%s must be U8 rows of 32 bytes", call->input_paths[i]);
        lists[i] = (fv_descriptors){rows->data, rows->shape[0], rows->shape[0]};
    }
    fv_matches matches = {cli_create_output_list(call, 0, FV_S32, lists[0].count, 3),
                          lists[0].count};
    fv_status status = fv_match_hamming(fv, &lists[0], &lists[1], &matches, checks);
    if (!call->is_checking)
        call->out[0].tensor.shape[0] = matches.count;
    return status;
}

static fv_status run_hog(fv_context *fv, cli_call *call)
{
    fv_hog_layout layout = fv_hog_defaults();
    layout.cell_size = cli_get_integer(call, "cell");
    layout.bins = cli_get_integer(call, "bins");
    layout.range = (fv_phase_range)cli_get_choice(call, "range");
    layout.block_cells = cli_get_integer(call, "block");
    layout.norm = (fv_hog_norm)cli_get_choice(call, "norm");
    return fv_hog(fv, &call->in[0].image, &call->out[0].image, layout);
}

const cli_command cli_tracking_commands[] = {
    {
        .name = "track",
        .summary = "Track points by pyramidal Lucas-Kanade, as rows of x, y and found",
        .run = run_track,
        .inputs = {{"PREVIOUS", CLI_GRAY, FV_U8},
                   {"NEXT", CLI_GRAY, FV_U8},
                   {"POINTS", CLI_POINTS}},
        .outputs = {"TRACKS"},
        .options = {{"window", "N", "21", "the window's side, from 3 to 31"},
                    {"levels", "N", "4", "the pyramid's level count, with the full size"},
                    {"iterations", "N", "30", "the maximum iteration count on each level"},
                    {"epsilon", "V", "0.01", "the step, in pixels, at which a level ends"},
                    {"min-eigenvalue", "V", "0.0001", "the eigenvalue below which a point is lost"},
                    {"round-trip", "V", "0",
                     "if above 0, the maximum forward-backward error in pixels"},
                    {"normalize-brightness", NULL, NULL, "compensate a change of gain and offset"}},
    },
    {
        .name = "orb",
        .summary = "Find ORB features: rows of x, y, score and angle, and rows of 32 bytes",
        .run = run_orb,
        .inputs = {{"SRC", CLI_GRAY, FV_U8}},
        .outputs = {"KEYPOINTS", "DESCRIPTORS"},
        .options = {{"count", "N", "500", "the maximum number of features"},
                    {"levels", "N", "8", "the pyramid's level count, with the full size"},
                    {"ratio", "V", "1.2", "the scale factor between levels"},
                    {"threshold", "N", "20", "the FAST threshold"},
                    {"margin", "N", "31", "the excluded margin, in pixels"},
                    {"pattern", "fovea|opencv", "fovea",
                     "the descriptor's pairs; opencv is the published pattern"},
                    {"spread", NULL, NULL, "spread the features evenly, as ORB-SLAM does"},
                    {"low-threshold", "N", "7",
                     "with --spread, the FAST threshold in cells that have no corner"}},
    },
    {
        .name = "match",
        .summary = "Match descriptors, as rows of query, candidate and Hamming distance",
        .run = run_match,
        .inputs = {{"QUERIES", CLI_TENSOR, FV_U8}, {"CANDIDATES", CLI_TENSOR, FV_U8}},
        .outputs = {"MATCHES"},
        .options = {{"ratio", "V", "0",
                     "if above 0, the limit of the best distance over the second best"},
                    {"cross", NULL, NULL, "keep only mutual matches"},
                    {"limit", "N", "0", "if above 0, distances must be below this"}},
    },
    {
        .name = "hog",
        .summary = "Compute histograms of oriented gradients, one output row per row of blocks",
        .run = run_hog,
        .inputs = {{"SRC", CLI_GRAY, FV_U8}},
        .outputs = {"DESCRIPTOR"},
        .options = {{"cell", "N", "8", "a cell's side, in pixels"},
                    {"bins", "N", "9", "the number of orientation bins"},
                    {"range", "signed|unsigned", "unsigned",
                     "signed spans 360 degrees, and unsigned 180"},
                    {"block", "N", "2", "a block's side, in cells"},
                    {"norm", "l2-hys|l2|l1", "l2-hys", "how blocks are normalised"}},
    },
    {0},
};
