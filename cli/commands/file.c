#include "cli/command.h"

static fv_status run_copy(fv_context *, cli_call *call)
{
    call->out[0].tensor = call->in[0].tensor;
    return FV_OK;
}

const cli_command cli_file_commands[] = {
    {
        .name = "copy",
        .summary = "Convert a file to the output's file format",
        .run = run_copy,
        .inputs = {{"SRC", CLI_TENSOR}},
        .outputs = {"DST"},
    },
    {0},
};
