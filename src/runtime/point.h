/* Point kernels: each output pixel depends only on the input pixels at the same coordinates. */
#pragma once

#include "src/runtime/stage.h"

/* Submits a point stage. Its kernel computes one row per call, and one vector of all ports together
 * is at most FVI_TAIL_BUFFER_BYTES. The tail of a reduction goes to its scalar variant, so all
 * variants share a state layout. */
fv_status fvi_submit_point(fv_context *fv, const fvi_stage_desc *desc);

enum { FVI_TAIL_BUFFER_BYTES = 4096 };

/* A point kernel that a stage's own `iterate` calls through fvi_run_points(). */
typedef struct {
    const fvi_variant *variant;
    /* If set, this scalar variant computes the tail, so the kernel sees each pixel once and in
     * order. Otherwise the tail is padded to a vector in a buffer. */
    const fvi_variant *tail_variant;
    const void *params, *table;
    void *state;
    uint8_t in_bytes[FVI_MAX_PORTS], out_bytes[FVI_MAX_PORTS]; /* per unit; 0 ends each list */
} fvi_point_call;

void fvi_run_point_tail(const fvi_point_call *call, const fvi_kernel_args *body, size_t tail_count);

/* Runs any `count` of units, up to FVI_MAX_COUNT. `in` and `out` have FVI_MAX_PORTS entries. */
FVI_INLINE void fvi_run_points(const fvi_point_call *call, const void **in, void **out,
                               size_t count)
{
    FVI_ASSERT(count <= FVI_MAX_COUNT);
    fvi_kernel_args body = {
        (void *)in,   (void *)out,
        call->params, call->table,
        call->state,  fvi_round_down(count, (size_t)FVI_GET_VECTOR_WIDTH(call->variant))};
    if (body.count)
        call->variant->run(&body);
    if (body.count < count)
        fvi_run_point_tail(call, &body, count - body.count);
}
