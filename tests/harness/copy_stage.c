/* The parts of the harness that use the library's internal functions. */
#include "src/common/operation.h"
#include "tests/harness/internal.h"

FVI_DECLARE_KERNEL(test_copy, scalar);

FVI_SCALAR_KERNEL(test_copy)
{
    memcpy(fvi_get_output(args, 0), fvi_get_input(args, 0),
           args->count * *(const size_t *)args->params);
}

fv_status copy_stage(fv_context *fv, const fv_image *src, fv_image *dst, int radius)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_ANY_TYPE, FVI_ANY_CHANNELS) ||
        !fvi_check_dst_like(fv, "dst", dst, src, src->type, src->channels))
        return fvi_get_status(fv);
    size_t pixel_bytes = fvi_get_pixel_bytes(src);
    fvi_stage_desc stage = {.in = {{"src", src}},
                            .out = {{"dst", dst}},
                            .kernel = test_copy,
                            .radius_y = radius,
                            FVI_PARAMS(pixel_bytes)};
    return fvi_submit_stencil(fv, &stage);
}

static void run_tasks_serially(void *, int count, fv_task *task, void *job)
{
    while (count-- > 0)
        task(job, count);
}

void use_serial_workers(fv_context *fv, int workers)
{
    assert_ok(fv, fv_use_parallel_for(fv, workers, run_tasks_serially, NULL));
    fv->resources->min_band_pixels = 1;
}
