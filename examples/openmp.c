/* Blurs an image on the application's own threads, here OpenMP's.
 *
 *     openmp INPUT OUTPUT */
#include "examples/example.h"

enum { WORKERS = 4 };

static void run_tasks_with_openmp(void *, int count, fv_task *task, void *job)
{
#pragma omp parallel for
    for (int index = 0; index < count; index++)
        task(job, index);
}

static bool blur_image(fv_context *fv, const fv_image *input, const char *path, io_error *error)
{
    fv_image blurred = *input;
    fv_border border = fv_border_of(FV_BORDER_REFLECT);
    return check_status(fv, fv_use_parallel_for(fv, WORKERS, run_tasks_with_openmp, NULL), error) &&
           check_status(fv, fv_gaussian(fv, &blurred, &blurred, 0, 3, border), error) &&
           io_write_image(path, &blurred, error);
}

int main(int argc, char **argv)
{
    return run_example(argc, argv, "openmp", 1, blur_image);
}
