/* Allocates and writes a command's outputs. */
#include "program.h"

static bool allocate_tensor(cli_call *call, fv_tensor *tensor)
{
    io_error error;
    if (!io_allocate_tensor(tensor, &error))
        cli_fail(call, "%s", error.message);
    else if (!cli_register_allocation(call, tensor->data))
        tensor->data = NULL;
    return tensor->data != NULL;
}

static void allocate_image(cli_call *call, fv_image *image)
{
    fv_tensor tensor = io_as_tensor(image);
    if (allocate_tensor(call, &tensor))
        *image = fv_wrap(tensor.data, image->width, image->height, 0, image->type, image->channels);
}

void *cli_create_output_list(cli_call *call, int index, fv_type type, int rows, int columns)
{
    fv_tensor *list = &call->out[index].tensor;
    if (!list->data) {
        /* The operation rejects a negative count, with a message that names it. */
        *list = (fv_tensor){
            .type = type, .rank = columns ? 2 : 1, .shape = {rows > 0 ? rows : 0, columns}};
        allocate_tensor(call, list);
    }
    return list->data;
}

bool cli_allocate_outputs(cli_call *call)
{
    for (int i = 0; i < cli_count_outputs(call->command); i++) {
        cli_data *out = &call->out[i];
        if (out->image.type && !out->image.data)
            allocate_image(call, &out->image);
        else if (out->tensor.type && !out->tensor.data)
            allocate_tensor(call, &out->tensor);
    }
    return !call->has_failed;
}

bool cli_write_outputs(cli_call *call)
{
    int count = cli_count_outputs(call->command);
    fv_tensor tensors[CLI_MAX_OUTPUTS] = {0};
    for (int i = 0; i < count; i++)
        tensors[i] =
            call->out[i].image.type ? io_as_tensor(&call->out[i].image) : call->out[i].tensor;
    call->has_failed = !io_write_tensors(count, call->output_paths, tensors, &call->error);
    return !call->has_failed;
}
