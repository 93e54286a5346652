/* Reads a command's inputs, each as the kind that the command declares. */
#include "program.h"

#include <math.h>
#include <stdlib.h>

/* Converts NumPy's default types, int64 and float64, to the type that `input` declares. */
static void choose_type(io_array *array, const cli_input *input)
{
    fv_tensor *tensor = &array->tensor;
    if (!array->narrowed_from || (input->type && io_convert_exactly(tensor, input->type)))
        return;
    if (input->kind != CLI_TENSOR && input->kind != CLI_GRADIENT && tensor->type == FV_S32 &&
        !io_convert_exactly(tensor, FV_U8))
        io_convert_exactly(tensor, FV_U16);
}

static void record_conversion(cli_call *call, const cli_input *input, const io_array *array)
{
    io_error previous = call->conversions;
    io_fail(&call->conversions, "%s; %s is %s, read as %s", previous.message, input->name,
            array->narrowed_from, fv_type_name(array->tensor.type));
}

/* Keeps the first two columns. OpenCV's N x 1 x 2 and NumPy's empty array are lists too. */
static bool convert_to_points(fv_tensor *tensor, io_error *error)
{
    int rows = tensor->shape[0], columns = tensor->shape[tensor->rank - 1];
    bool is_table = tensor->rank == 2 || (tensor->rank == 3 && tensor->shape[1] == 1);
    if (rows > 0 && (!is_table || columns < 2))
        return io_fail(error, "points are rows whose first two columns are x and y");
    if (tensor->type == FV_F16)
        return io_fail(error, "points cannot be float16; save them as float32");
    fv_tensor points = {.type = FV_F32, .rank = 2, .shape = {rows, 2}};
    if (!io_allocate_tensor(&points, error))
        return false;
    for (size_t i = 0; i < 2 * (size_t)rows; i++)
        ((float *)points.data)[i] = (float)io_get_element(tensor, i / 2 * (size_t)columns + i % 2);
    free(tensor->data);
    *tensor = points;
    return true;
}

static bool convert_u8_to_gray(const fv_tensor *color, const fv_tensor *gray, io_error *error)
{
    fv_image src, dst;
    if (!io_as_image(color, &src, error) || !io_as_image(gray, &dst, error))
        return false;
    fv_context *fv = fv_create(NULL);
    bool is_ok = fv_rgb_to_gray(fv, &src, &dst, src.channels == 3 ? FV_RGB : FV_RGBA) == FV_OK ||
                 io_fail(error, "%s", fv_error(fv));
    fv_destroy(fv);
    return is_ok;
}

/* For formats that fv_rgb_to_gray() does not support, such as 16-bit RGBA or grey with alpha. */
static void convert_any_to_gray(const fv_tensor *color, fv_tensor *gray, size_t channels)
{
    for (size_t i = 0, count = io_count_elements(gray); i < count; i++) {
        size_t first_channel = i * channels;
        double luma = io_get_element(color, first_channel);
        if (channels >= 3)
            luma = (299 * luma + 587 * io_get_element(color, first_channel + 1) +
                    114 * io_get_element(color, first_channel + 2)) /
                   1000;
        io_set_element(gray, i, gray->type == FV_F32 ? luma : floor(luma + 0.5));
    }
}

/* Keeps BT.601 luma, or the grey of an image that has alpha too. */
static bool convert_to_gray(io_array *array, io_error *error)
{
    fv_tensor *color = &array->tensor;
    size_t channels = color->rank == 3 ? (size_t)color->shape[2] : 1;
    if (channels != 3 && channels != 4 && !(channels == 2 && array->is_image_file))
        return true;
    if (color->type == FV_F16)
        return io_fail(error, "a float16 image cannot be converted to grey; save it as float32");
    fv_tensor gray = {.type = color->type, .rank = 2, .shape = {color->shape[0], color->shape[1]}};
    if (!io_allocate_tensor(&gray, error))
        return false;
    bool is_ok = true;
    if (color->type == FV_U8 && channels >= 3)
        is_ok = convert_u8_to_gray(color, &gray, error);
    else
        convert_any_to_gray(color, &gray, channels);
    free(color->data);
    *color = gray;
    return is_ok;
}

static void read_input(cli_call *call, int index)
{
    const cli_input *input = &call->command->inputs[index];
    const char *path = call->input_paths[index];
    cli_data *data = &call->in[index];
    io_error error;
    io_array array;

    bool is_raw = input->kind == CLI_FRAME && cli_is_given(call, "format");
    if (!(is_raw ? io_read_bytes(path, &data->bytes, &error)
                 : io_read_array(path, &array, &error))) {
        cli_fail(call, "%s", error.message);
        return;
    }
    if (is_raw) {
        cli_register_allocation(call, data->bytes.data);
        return;
    }

    bool is_ok = true;
    if (input->kind == CLI_POINTS)
        is_ok = convert_to_points(&array.tensor, &error);
    else
        choose_type(&array, input);
    if (input->kind == CLI_GRAY)
        is_ok = convert_to_gray(&array, &error);
    if (input->kind == CLI_FRAME && input->type == FV_U8 && array.is_image_file)
        is_ok = io_convert_to_frame_format(&array, &error);
    if (array.narrowed_from)
        record_conversion(call, input, &array);
    if (!cli_register_allocation(call, array.tensor.data))
        return;
    if (input->kind == CLI_POINTS || input->kind == CLI_TENSOR)
        data->tensor = array.tensor;
    if (is_ok && input->kind != CLI_POINTS && (input->kind != CLI_TENSOR || array.is_image_file))
        is_ok = io_as_image(&array.tensor, &data->image, &error);
    if (!is_ok)
        cli_fail(call, "%s: %s", path, error.message);
}

bool cli_read_inputs(cli_call *call)
{
    for (int i = 0; i < cli_count_inputs(call->command) && !call->has_failed; i++)
        read_input(call, i);
    return !call->has_failed;
}
