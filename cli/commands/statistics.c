#include "cli/command.h"

static fv_status run_histogram(fv_context *fv, cli_call *call)
{
    const fv_image *src = &call->in[0].image;
    fv_bins bins = {cli_get_integer(call, "bins"), src->type == FV_S16 ? -32768 : 0, 0};
    bins.high = src->type == FV_F32 ? 1 : bins.low + (src->type == FV_U8 ? 256 : 65536);
    if (cli_is_given(call, "low") || src->type == FV_F32)
        bins.low = cli_get_real(call, "low");
    if (cli_is_given(call, "high") || src->type == FV_F32)
        bins.high = cli_get_real(call, "high");
    if (bins.count < 1 || bins.count > FV_MAX_BINS)
        return cli_fail(call, "--bins is %d; expected 1 to %d", bins.count, FV_MAX_BINS);
    return fv_histogram(fv, src, NULL, cli_create_output_list(call, 0, FV_U32, bins.count, 0),
                        bins);
}

static fv_status run_equalize(fv_context *fv, cli_call *call)
{
    return fv_equalize(fv, &call->in[0].image, &call->out[0].image);
}

static fv_status run_clahe(fv_context *fv, cli_call *call)
{
    cli_dimensions tiles = cli_get_size(call, "tiles");
    return fv_clahe(fv, &call->in[0].image, &call->out[0].image, cli_get_real(call, "clip"),
                    tiles.width, tiles.height);
}

/* The output is a zeroed list, since with its leading row and column a side may exceed an image's
 * FV_MAX_SIDE. The sums go into its interior. */
static fv_status run_integral(fv_context *fv, cli_call *call)
{
    const fv_image *src = &call->in[0].image;
    fv_type type = cli_get_choice(call, "type") ? FV_U64 : FV_U32;
    char *table = cli_create_output_list(call, 0, type, src->height + 1, src->width + 1);
    ptrdiff_t element_bytes = (ptrdiff_t)fv_type_bytes(type),
              stride_bytes = (src->width + 1) * element_bytes;
    fv_image sums = fv_wrap(table ? table + stride_bytes + element_bytes : NULL, src->width,
                            src->height, stride_bytes, type, 1);
    bool is_squared = cli_get_flag(call, "squared");
    return fv_integral(fv, src, is_squared ? NULL : &sums, is_squared ? &sums : NULL);
}

const cli_command cli_statistics_commands[] = {
    {
        .name = "histogram",
        .summary = "Count the pixels in equal bins",
        .run = run_histogram,
        .inputs = {{"SRC", CLI_GRAY, FV_U8}},
        .outputs = {"COUNTS"},
        .options = {{"bins", "N", "256", "the bin count"},
                    {"low", "V", NULL,
                     "the first bin's start; by default an integer type's minimum"},
                    {"high", "V", NULL,
                     "the last bin's end, excluded; by default the type's maximum + 1"}},
    },
    {
        .name = "equalize",
        .summary = "Equalise the histogram",
        .run = run_equalize,
        .inputs = {{"SRC", CLI_GRAY, FV_U8}},
        .outputs = {"DST"},
    },
    {
        .name = "clahe",
        .summary = "Equalise tile by tile, with limited contrast",
        .run = run_clahe,
        .inputs = {{"SRC", CLI_GRAY, FV_U8}},
        .outputs = {"DST"},
        .options = {{"clip", "C", "40",
                     "the limit of a bin, as a multiple of the mean count; 0 for none"},
                    {"tiles", "WxH", "8x8", "the columns and rows of tiles"}},
    },
    {
        .name = "integral",
        .summary = "Sum the pixels above and to the left, after a row and a column of zeros",
        .run = run_integral,
        .inputs = {{"SRC", CLI_GRAY, FV_U8}},
        .outputs = {"SUMS"},
        .options = {{"type", "u32|u64", "u32", "the type of the sums"},
                    {"squared", NULL, NULL, "sum the pixels' squares"}},
    },
    {0},
};
