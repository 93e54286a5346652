/* Marks one run of a pipeline that streams a crop and blurs it. The crop starts OFFSET bytes into a
 * 64-byte line, and its address is the region's unit count. */
#include <fovea/fovea.h>

#include "bench/model/marks.h"

enum { WIDTH = 301, HEIGHT = 20, STRIDE = 320, OFFSET = 3 };

int main(void)
{
    static _Alignas(64) uint8_t source[HEIGHT * STRIDE], result[HEIGHT * STRIDE];
    fv_context *fv = fv_create(NULL);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_context *record = fv_pipeline_recorder(pipeline);
    fv_image src = fv_wrap(source + OFFSET, WIDTH, HEIGHT, STRIDE, FV_U8, 1), cached = {0},
             dst = fv_wrap(result, WIDTH, HEIGHT, STRIDE, FV_U8, 1);
    fv_pipeline_input(pipeline, &src);
    fv_stream_image(record, &src, &cached);
    fv_gaussian(record, &cached, &dst, 3, 0, fv_border_of(FV_BORDER_REPLICATE));
    fv_pipeline_output(pipeline, &dst);
    fv_pipeline_finish(pipeline);
    model_begin("source", (long)((uintptr_t)src.data & UINT32_MAX));
    fv_status status = fv_pipeline_run(pipeline);
    model_end();
    fv_pipeline_destroy(pipeline);
    fv_destroy(fv);
    return (int)status;
}
