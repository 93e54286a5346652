/* Runs six of the jobs in apps/ on a photograph, and draws their results side by side.
 *
 *     demo INPUT OUTPUT */
#include "examples/apps/app.h"
#include "examples/example.h"

enum { COLUMNS = 3, ROWS = 2, CAPTION_HEIGHT = 30, GAP = 6 };

/* The second frame: the camera rotates for the trackers, an object moves for the motion detector,
 * and the scanner sees a page. */
static fv_image create_second_frame(app *owner, const app_job *job)
{
    const fv_image *photo = &owner->photos[0];
    if (job == &scanner_job)
        return simulate_document(owner, photo);
    fv_image frame = app_create_image(owner, photo->width, photo->height, FV_U8, 3);
    double matrix[6];
    fv_affine_from_rotation(photo->width / 2.0, photo->height / 2.0,
                            job == &slam_job || job == &odometry_job ? 3 : 0, 1, matrix);
    app_check(owner, fv_warp_affine(owner->fv, photo, &frame, matrix, FV_BILINEAR,
                                    fv_border_of(FV_BORDER_REFLECT)));
    fv_pen pen = fv_make_pen(150, 200, 255, FV_FILLED);
    pen.antialias = true;
    if (job == &motion_job)
        app_check(owner, fv_draw_ellipse(
                             owner->fv, fv_image_canvas(&frame),
                             (fv_rotated_rect){
                                 {(float)frame.width / 5, (float)frame.height * 0.7f}, 90, 50, 30},
                             pen));
    return frame;
}

static bool draw_jobs(fv_context *fv, const fv_image *photo, const char *path, io_error *error)
{
    const app_job *const jobs[] = {&detector_job, &motion_job,   &scanner_job,
                                   &slam_job,     &odometry_job, &raw_job};
    if (photo->type != FV_U8 || photo->channels != 3)
        return io_fail(error, "the photograph must be 8-bit RGB");
    FILE *null_stream = fopen("/dev/null", "w");
    if (!null_stream)
        return io_fail(error, "/dev/null cannot be opened");
    app *owner = app_create(fv, &motion_job, (const fv_image[]){*photo, *photo});
    int cell_width = owner->width + GAP, cell_height = owner->height + CAPTION_HEIGHT;
    fv_image montage =
        app_create_image(owner, COLUMNS * cell_width - GAP, ROWS * cell_height, FV_U8, 3);
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        app *instance = app_create(
            fv, jobs[i], (const fv_image[]){owner->photos[0], create_second_frame(owner, jobs[i])});
        app_process_next_frame(instance);
        int x = i % COLUMNS * cell_width, y = i / COLUMNS * cell_height;
        fv_image output = app_show_results(instance, null_stream);
        fv_image cell = fv_crop(&montage, x, y + CAPTION_HEIGHT, output.width, output.height);
        app_check(owner, fv_copy(fv, &output, &cell));
        app_check(owner, fv_draw_text(fv, fv_image_canvas(&montage), jobs[i]->title,
                                      (fv_int_point){x + GAP, y + 8}, 2, fv_pen_defaults()));
        app_destroy(instance);
    }
    const char *variant = fv_last_variant(fv);
    bool is_ok = io_write_image(path, &montage, error);
    if (is_ok)
        printf("CPU path: %s\nWrote %s\n", variant, path);
    app_destroy(owner);
    fclose(null_stream);
    return is_ok;
}

int main(int argc, char **argv)
{
    return run_example(argc, argv, "demo", 1, draw_jobs);
}
