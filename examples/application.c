/* Runs one of the jobs in apps/ on two frames, writes an image and prints its results.
 *
 *     application JOB FIRST SECOND OUTPUT */
#include "examples/apps/app.h"
#include "examples/example.h"

#include <string.h>

static const app_job *selected_job;

static bool run_job(fv_context *fv, const fv_image *inputs, const char *path, io_error *error)
{
    fv_image photos[2] = {0};
    bool is_ok = true;
    for (int i = 0; is_ok && i < 2; i++) {
        photos[i] = create_image(inputs[i].width, inputs[i].height, FV_U8, 3);
        fv_frame src = fv_image_frame(&inputs[i], inputs[i].channels == 1   ? FV_GRAY
                                                  : inputs[i].channels == 4 ? FV_RGBA
                                                                            : FV_RGB);
        fv_frame dst = fv_image_frame(&photos[i], FV_RGB);
        is_ok = check_status(fv, fv_convert_frame(fv, &src, &dst), error);
    }
    if (is_ok) {
        app *instance = app_create(fv, selected_job, photos);
        app_process_next_frame(instance);
        fv_image output = app_show_results(instance, stdout);
        is_ok = io_write_image(path, &output, error);
        app_destroy(instance);
    }
    free(photos[0].data);
    free(photos[1].data);
    return is_ok;
}

int main(int argc, char **argv)
{
    const app_job *const jobs[] = {&stereo_job,   &detector_job, &motion_job, &slam_job,
                                   &odometry_job, &scanner_job,  &raw_job,    NULL};
    for (const app_job *const *job = jobs; argc == 5 && *job; job++)
        if (strcmp(argv[1], (*job)->name) == 0)
            selected_job = *job;
    if (selected_job)
        return run_example(argc - 1, argv + 1, "application", 2, run_job);
    fputs(
        "usage: application stereo|detector|motion|slam|odometry|scanner|raw FIRST SECOND OUTPUT\n",
        stderr);
    return EXIT_FAILURE;
}
