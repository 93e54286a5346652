#include "cli/command.h"

/* For options whose default depends on --method. */
static int get_integer_or_default(cli_call *call, const char *name, int default_value)
{
    return cli_is_given(call, name) ? cli_get_integer(call, name) : default_value;
}

static fv_status run_stereo(fv_context *fv, cli_call *call)
{
    const fv_image *left = &call->in[0].image, *right = &call->in[1].image;
    fv_image *dst = &call->out[0].image;
    int min_disparity = cli_get_integer(call, "min-disparity"),
        count = cli_get_integer(call, "disparities");
    bool is_block_matching = cli_get_choice(call, "method") == 0;
    int speckle_area = cli_get_integer(call, "speckle-area");
    int speckle_range = speckle_area ? cli_get_integer(call, "speckle-range") : 0;
    fv_status status;
    if (is_block_matching) {
        fv_stereo_bm_options options = fv_stereo_bm_defaults();
        options.min_disparity = min_disparity;
        options.disparity_count = count;
        options.block_size = get_integer_or_default(call, "block", options.block_size);
        options.uniqueness_ratio =
            get_integer_or_default(call, "uniqueness", options.uniqueness_ratio);
        options.prefilter_cap = cli_get_integer(call, "prefilter-cap");
        options.texture_threshold = cli_get_integer(call, "texture");
        status = fv_stereo_bm(fv, left, right, dst, options);
    } else {
        fv_stereo_sgm_options options = fv_stereo_sgm_defaults();
        options.min_disparity = min_disparity;
        options.disparity_count = count;
        options.block_size = get_integer_or_default(call, "block", options.block_size);
        options.uniqueness_ratio =
            get_integer_or_default(call, "uniqueness", options.uniqueness_ratio);
        options.small_penalty = cli_get_integer(call, "small-penalty");
        options.large_penalty = cli_get_integer(call, "large-penalty");
        options.max_left_right_difference = cli_get_integer(call, "left-right");
        status = fv_stereo_sgm(fv, left, right, dst, options);
    }
    if (status != FV_OK || !speckle_area)
        return status;
    return fv_filter_speckles(fv, dst, dst, 16 * (min_disparity - 1), speckle_area, speckle_range);
}

const cli_command cli_stereo_commands[] = {
    {
        .name = "stereo",
        .summary = "Match a rectified pair: S16 disparities in 1/16 pixel, negative where invalid",
        .run = run_stereo,
        .inputs = {{"LEFT", CLI_GRAY, FV_U8}, {"RIGHT", CLI_GRAY, FV_U8}},
        .outputs = {"DISPARITY"},
        .options = {{"method", "bm|sgm", "sgm", "block or semi-global matching"},
                    {"disparities", "N", "64", "a multiple of 16, up to 256"},
                    {"min-disparity", "N", "0", "the first disparity; invalid pixels are 1 less"},
                    {"block", "N", NULL, "the block's side; by default 15 for bm and 5 for sgm"},
                    {"uniqueness", "N", NULL,
                     "the margin in percent; by default 15 for bm and 10 for sgm"},
                    {"prefilter-cap", "N", "31", "bm: the limit of the gradient"},
                    {"texture", "N", "10", "bm: the minimum sum of a block's gradients"},
                    {"small-penalty", "N", "12", "sgm: the penalty of a disparity step of 1"},
                    {"large-penalty", "N", "48", "sgm: the penalty of a larger step"},
                    {"left-right", "N", "1", "sgm: the tolerance of the left-right check, or -1"},
                    {"speckle-area", "N", "0", "regions of up to this many pixels become invalid"},
                    {"speckle-range", "N", "32",
                     "the maximum step within a region, in 1/16 pixel"}},
    },
    {0},
};
