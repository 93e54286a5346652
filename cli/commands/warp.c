#include "cli/command.h"

static fv_interpolation read_interpolation(cli_call *call)
{
    static const fv_interpolation choices[] = {FV_NEAREST, FV_BILINEAR, FV_BICUBIC};
    return choices[cli_get_choice(call, "interpolation")];
}

static fv_status prepare_and_apply_map(fv_context *fv, cli_call *call, fv_map_source source)
{
    const fv_image *src = &call->in[0].image;
    fv_map *map = NULL;
    fv_status status =
        fv_map_prepare(fv, &source, src, read_interpolation(call), cli_get_border(call), &map);
    if (status == FV_OK)
        status = fv_remap_prepared(fv, src, &call->out[0].image, map);
    fv_map_destroy(map);
    return status;
}

static cli_dimensions read_output_size(cli_call *call)
{
    const fv_image *src = &call->in[0].image;
    return cli_is_given(call, "size") ? cli_get_size(call, "size")
                                      : (cli_dimensions){src->width, src->height};
}

static fv_status run_remap(fv_context *fv, cli_call *call)
{
    const fv_image *map_x = &call->in[1].image, *map_y = &call->in[2].image;
    if (cli_get_flag(call, "prepared"))
        return prepare_and_apply_map(fv, call, fv_map_from_images(map_x, map_y));
    return fv_remap(fv, &call->in[0].image, &call->out[0].image, map_x, map_y,
                    read_interpolation(call), cli_get_border(call));
}

static fv_status run_warp(fv_context *fv, cli_call *call)
{
    const fv_image *src = &call->in[0].image;
    fv_image *dst = &call->out[0].image;
    double matrix[9] = {0};
    int count = cli_get_numbers(call, "matrix", matrix, 9);
    if (count != 6 && count != 9)
        return cli_fail(call, "--matrix has %d numbers; it takes 6 or 9", count);
    if (count == 6)
        fv_perspective_from_affine(matrix, matrix);
    cli_dimensions size = read_output_size(call);
    if (cli_get_flag(call, "prepared"))
        return prepare_and_apply_map(fv, call, fv_map_from_matrix(matrix, size.width, size.height));
    dst->width = size.width;
    dst->height = size.height;
    return (count == 6 ? fv_warp_affine : fv_warp_perspective)(
        fv, src, dst, matrix, read_interpolation(call), cli_get_border(call));
}

static void read_3x3_matrix(cli_call *call, const char *name, double matrix[9])
{
    if (cli_get_numbers(call, name, matrix, 9) != 9)
        cli_fail(call, "--%s takes 9 numbers", name);
}

static fv_calibration read_calibration(cli_call *call)
{
    fv_calibration calibration = {.lens = cli_get_choice(call, "lens") ? FV_FISHEYE : FV_PINHOLE};
    read_3x3_matrix(call, "camera", calibration.camera);
    int count =
        cli_get_numbers(call, "distortion", calibration.distortion, FV_MAX_DISTORTION_COEFFICIENTS);
    if (count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
        cli_fail(call, "--distortion has %d numbers; it takes 4, 5, 8, 12 or 14", count);
    if (cli_is_given(call, "rotation"))
        read_3x3_matrix(call, "rotation", calibration.rotation);
    if (cli_is_given(call, "new-camera"))
        read_3x3_matrix(call, "new-camera", calibration.new_camera);
    return calibration;
}

static fv_status run_undistort(fv_context *fv, cli_call *call)
{
    fv_calibration calibration = read_calibration(call);
    cli_dimensions size = read_output_size(call);
    fv_map_source source = fv_map_from_calibration(&calibration, size.width, size.height);
    if (cli_is_given(call, "matrix")) {
        double homography[9] = {0};
        read_3x3_matrix(call, "matrix", homography);
        source = fv_map_compose(&source, homography, size.width, size.height);
    }
    return prepare_and_apply_map(fv, call, source);
}

static fv_status run_undistort_points(fv_context *fv, cli_call *call)
{
    fv_calibration calibration = read_calibration(call);
    const fv_tensor *points = &call->in[0].tensor;
    float *undistorted = cli_create_output_list(call, 0, FV_F32, points->shape[0], 2);
    return fv_undistort_points(fv, points->data, points->shape[0], undistorted, &calibration);
}

// clang-format off
#define SAMPLING_OPTIONS(extra_interpolations) \
    {"interpolation", "nearest|bilinear" extra_interpolations, "bilinear", "how positions between pixels are sampled"}, \
    CLI_BORDER_OPTIONS("constant")
#define PREPARED_OPTION {"prepared", NULL, NULL, "prepare a map, then apply it"}
#define SIZE_OPTION {"size", "WxH", NULL, "the output's size; by default the source's"}
#define CALIBRATION_OPTIONS \
    {"camera", "M,M,...", NULL, "the camera matrix: 9 numbers, row-major"}, \
    {"distortion", "K,K,...", NULL, "4, 5, 8, 12 or 14 coefficients, in OpenCV's order"}, \
    {"lens", "pinhole|fisheye", "pinhole", "the model of the coefficients"}, \
    {"rotation", "M,M,...", NULL, "a rectifying rotation"}, \
    {"new-camera", "M,M,...", NULL, "the output's camera matrix; by default the same"}
// clang-format on

const cli_command cli_warp_commands[] = {
    {
        .name = "remap",
        .summary = "Sample each pixel at the position that two maps give",
        .run = run_remap,
        .inputs = {{"SRC", CLI_IMAGE}, {"MAP_X", CLI_IMAGE, FV_F32}, {"MAP_Y", CLI_IMAGE, FV_F32}},
        .outputs = {"DST"},
        .options = {SAMPLING_OPTIONS("|bicubic"), PREPARED_OPTION},
    },
    {
        .name = "warp",
        .summary = "Apply an affine or perspective warp",
        .run = run_warp,
        .inputs = {{"SRC", CLI_IMAGE}},
        .outputs = {"DST"},
        .options = {{"matrix", "M,M,...", NULL, "6 or 9 numbers, row-major, from output to source"},
                    SIZE_OPTION,
                    SAMPLING_OPTIONS("|bicubic"),
                    PREPARED_OPTION},
    },
    {
        .name = "undistort",
        .summary = "Remove a calibrated lens's distortion",
        .run = run_undistort,
        .inputs = {{"SRC", CLI_IMAGE}},
        .outputs = {"DST"},
        .options = {CALIBRATION_OPTIONS,
                    {"matrix", "M,M,...", NULL,
                     "a perspective warp to apply afterwards, in the same pass"},
                    SIZE_OPTION,
                    SAMPLING_OPTIONS("")},
    },
    {
        .name = "undistort-points",
        .summary = "Map points to the undistorted image",
        .run = run_undistort_points,
        .inputs = {{"POINTS", CLI_POINTS}},
        .outputs = {"UNDISTORTED"},
        .options = {CALIBRATION_OPTIONS},
    },
    {0},
};
