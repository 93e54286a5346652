/* Undistorts a wide-angle image and looks at the ground in it from above, in one pass.
 *
 *     rectify INPUT OUTPUT
 *
 * A camera application prepares the map once, as here, and then repeats the last step per frame. */
#include "examples/example.h"

enum { VIEW_WIDTH = 640, VIEW_HEIGHT = 480 };

static fv_status prepare_map(fv_context *fv, const fv_image *frame, fv_map **map)
{
    /* Put the results of OpenCV's calibrateCamera here. */
    double width = frame->width, height = frame->height, focal = 0.7 * width;
    const fv_calibration calibration = {
        .lens = FV_PINHOLE,
        .camera = {focal, 0, (width - 1) / 2, 0, focal, (height - 1) / 2, 0, 0, 1},
        .distortion = {-0.25, 0.08, 0, 0, 0},
    };
    fv_map_source undistorted = fv_map_from_calibration(&calibration, frame->width, frame->height);

    /* The corners of a rectangle on the ground, in the distorted image. */
    float corners[8] = {0.3 * width, 0.45 * height, 0.7 * width, 0.45 * height,
                        0.9 * width, 0.9 * height,  0.1 * width, 0.9 * height};
    fv_status status = fv_undistort_points(fv, corners, 4, corners, &calibration);
    if (status != FV_OK)
        return status;
    const double view[8] = {
        0, 0, VIEW_WIDTH - 1, 0, VIEW_WIDTH - 1, VIEW_HEIGHT - 1, 0, VIEW_HEIGHT - 1};
    double ground[8], homography[9];
    for (int i = 0; i < 8; i++)
        ground[i] = corners[i];
    status = fv_perspective_from_points(fv, ground, view, homography);
    if (status != FV_OK)
        return status;

    fv_map_source top_view = fv_map_compose(&undistorted, homography, VIEW_WIDTH, VIEW_HEIGHT);
    return fv_map_prepare(fv, &top_view, frame, FV_BILINEAR, fv_border_constant(0), map);
}

static bool rectify_image(fv_context *fv, const fv_image *frame, const char *path, io_error *error)
{
    fv_image view = create_image(VIEW_WIDTH, VIEW_HEIGHT, frame->type, frame->channels);
    fv_map *map = NULL;
    bool is_ok = check_status(fv, prepare_map(fv, frame, &map), error) &&
                 check_status(fv, fv_remap_prepared(fv, frame, &view, map), error) &&
                 io_write_image(path, &view, error);
    if (is_ok)
        printf("Wrote %s, with a map of %zu bytes\n", path, fv_map_bytes(map));
    fv_map_destroy(map);
    free(view.data);
    return is_ok;
}

int main(int argc, char **argv)
{
    return run_example(argc, argv, "rectify", 1, rectify_image);
}
