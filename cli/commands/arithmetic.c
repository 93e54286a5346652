#include "cli/command.h"

static fv_image *bind_accumulator(cli_call *call)
{
    call->out[0].image = call->in[1].image;
    return &call->out[0].image;
}

static fv_status run_accumulate(fv_context *fv, cli_call *call)
{
    return fv_accumulate(fv, &call->in[0].image, bind_accumulator(call));
}

static fv_status run_accumulate_squared(fv_context *fv, cli_call *call)
{
    return fv_accumulate_squared(fv, &call->in[0].image, bind_accumulator(call),
                                 cli_get_integer(call, "shift"));
}

static fv_status run_accumulate_weighted(fv_context *fv, cli_call *call)
{
    return fv_accumulate_weighted(fv, &call->in[0].image, bind_accumulator(call),
                                  cli_get_real(call, "alpha"));
}

const cli_command cli_arithmetic_commands[] = {
    {
        .name = "accumulate",
        .summary = "Add an image to an S16 or F32 accumulator",
        .run = run_accumulate,
        .inputs = {{"SRC", CLI_IMAGE, FV_U8}, {"ACC", CLI_IMAGE, FV_F32}},
        .outputs = {"SUM"},
    },
    {
        .name = "accumulate-squared",
        .summary = "Add an image's squares to an S16 accumulator",
        .run = run_accumulate_squared,
        .inputs = {{"SRC", CLI_IMAGE, FV_U8}, {"ACC", CLI_IMAGE, FV_S16}},
        .outputs = {"SUM"},
        .options = {{"shift", "N", "0", "the right shift of each square, 0 to 15"}},
    },
    {
        .name = "accumulate-weighted",
        .summary = "Blend an image into a U8, U16 (8.8) or F32 average",
        .run = run_accumulate_weighted,
        .inputs = {{"SRC", CLI_IMAGE, FV_U8}, {"ACC", CLI_IMAGE, FV_F32}},
        .outputs = {"AVERAGE"},
        .options = {{"alpha", "A", NULL, "the weight of SRC, 0 to 1"}},
    },
    {0},
};
