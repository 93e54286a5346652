/* Fuses the custom kernel of local_range.h with a colour conversion and a median.
 *
 *     custom_kernel INPUT OUTPUT */
#include "examples/example.h"
#include "examples/local_range.h"

static bool write_local_range(fv_context *fv, const fv_image *photo, const char *path,
                              io_error *error)
{
    if (photo->type != FV_U8)
        return io_fail(error, "the image is %s; expected U8", fv_type_name(photo->type));
    fv_image gray = *photo, blurred = {0},
             result = create_image(photo->width, photo->height, FV_U8, 1);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_context *record = fv_pipeline_recorder(pipeline);
    if (photo->channels > 1) {
        gray = (fv_image){0};
        fv_rgb_to_gray(record, photo, &gray, photo->channels == 4 ? FV_RGBA : FV_RGB);
    }
    fv_median(record, &gray, &blurred, 3, fv_border_of(FV_BORDER_REPLICATE));
    compute_local_range(record, &blurred, &result, 4);
    bool is_ok = check_status(fv, fv_pipeline_finish(pipeline), error) &&
                 check_status(fv, fv_pipeline_run(pipeline), error) &&
                 io_write_image(path, &result, error);
    fv_pipeline_destroy(pipeline);
    free(result.data);
    return is_ok;
}

int main(int argc, char **argv)
{
    return run_example(argc, argv, "custom_kernel", 1, write_local_range);
}
