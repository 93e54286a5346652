#include "cli/command.h"

/* An image is padded as an image, so its constant may differ by channel. */
static fv_status run_pad(fv_context *fv, cli_call *call)
{
    int before[FV_MAX_RANK] = {0}, after[FV_MAX_RANK] = {0};
    int pair_count = cli_get_pairs(call, "widths", before, after, FV_MAX_RANK);
    const cli_data *src = &call->in[0];
    if (src->image.data && pair_count == 2)
        return fv_pad(fv, &src->image, &call->out[0].image,
                      (fv_padding){before[0], after[0], before[1], after[1]}, cli_get_border(call));
    if (pair_count > src->tensor.rank ||
        (pair_count < src->tensor.rank && !(pair_count == 2 && src->tensor.rank == 3)))
        return cli_fail(call, "--widths has %d pairs, but SRC has %d dimensions", pair_count,
                        src->tensor.rank);
    return fv_pad_tensor(fv, &src->tensor, &call->out[0].tensor, before, after,
                         cli_get_border(call));
}

const cli_command cli_pad_commands[] = {
    {
        .name = "pad",
        .summary = "Extend an image or a tensor with a border",
        .run = run_pad,
        .inputs = {{"SRC", CLI_TENSOR}},
        .outputs = {"DST"},
        .options = {{"widths", "B:A[,B:A...]", NULL,
                     "before:after for each dimension, outermost first; the channels' is optional"},
                    CLI_BORDER_OPTIONS("constant")},
    },
    {0},
};
