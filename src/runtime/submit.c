/* Dispatches a stage by the mode of the call, and runs it for a direct call. */
#include "src/runtime/overlap.h"
#include "src/runtime/resolve.h"
#include "src/runtime/scheduler.h"

typedef struct {
    const fvi_stage *stage;
    fvi_bands bands;
    fvi_worker_states states;
} direct_job;

static void run_direct_band(const void *user, int worker, int band_index)
{
    const direct_job *job = user;
    const fvi_stage *stage = job->stage;
    fv_window rows = fvi_get_band_rows(&job->bands, band_index);
    fvi_band band;
    band.stage = stage;
    band.top = rows.top;
    band.bottom = rows.bottom;
    band.restart = true;
    band.state = job->states.data ? fvi_get_worker_state(job->states, worker) : NULL;
    for (int i = 0; i < stage->input_count; i++)
        band.in[i] = fvi_get_plane(stage->in[i].image);
    for (int i = 0; i < stage->output_count; i++)
        band.out[i] = fvi_get_plane(stage->out[i].image);
    if (rows.top < rows.bottom)
        stage->iterate(&band);
}

/* Allocates and initializes the stage's memory. Returns false on failure, and in a dry run. */
static bool init_stage_memory(fv_context *fv, fvi_stage *stage, fvi_worker_states *states)
{
    const fvi_stage_desc *desc = stage->desc;
    void *table = NULL;
    if (desc->table_bytes)
        stage->table = table = fvi_allocate_run_memory(fv, NULL, desc->table_bytes);
    if (desc->shared_bytes)
        stage->shared = fvi_allocate_run_memory(fv, NULL, desc->shared_bytes);
    if (states->stride_bytes)
        states->data = fvi_allocate_run_memory(
            fv, NULL, fvi_multiply_bytes(states->stride_bytes, (size_t)states->count));
    if (!fvi_is_running(fv) || fv->call.status != FV_OK)
        return false;
    if (desc->prepare)
        desc->prepare(stage, table);
    for (int worker = 0; states->data && worker < states->count; worker++)
        fvi_init_worker(stage, fvi_get_worker_state(*states, worker));
    return true;
}

static void run_direct_stage(fv_context *fv, fvi_stage *stage)
{
    const fvi_call *call = &fv->call;
    fv_window rows = call->resolve_window ? call->window : (fv_window){0, stage->height};
    if (call->resolve_window && !call->resolve_window(fv, stage, &rows))
        return;
    direct_job job = {stage, fvi_make_single_band(rows), {NULL, fvi_get_worker_bytes(stage), 1}};
    if (!stage->desc->serial)
        job.bands =
            fvi_split_rows(fv->resources, rows, stage->group_rows,
                           (uint64_t)stage->row_cost * (uint64_t)(rows.bottom - rows.top), 0);
    job.states.count = job.bands.worker_count;
    if (!init_stage_memory(fv, stage, &job.states))
        return;
    fvi_schedule_bands(fv->resources, &job.bands, run_direct_band, &job);
    fvi_finish_stage(stage, job.states);
}

fv_status fvi_dispatch_stage(fv_context *fv, fvi_stage *stage, bool allows_aliasing)
{
    fvi_call *call = &fv->call;
    for (int i = 0; i < stage->argument_count; i++) {
        const fvi_argument *argument = &stage->arguments[i];
        if (!fvi_check_pointer(fv, argument->name, argument->data) ||
            (argument->check && !argument->check(fv, stage, argument->data)))
            return call->status;
    }
    if (call->status != FV_OK || !fvi_check_stage_overlaps(fv, stage, allows_aliasing))
        return call->status;
    if (call->mode == FVI_MODE_RECORD)
        return call->record_stage(fv, stage);
    run_direct_stage(fv, stage);
    if (fv->resources->scratch.used_bytes)
        fvi_reset_scratch(fv);
    return call->status;
}

fv_status fvi_submit_stage(fv_context *fv, const fvi_stage_desc *desc)
{
    fvi_stage stage;
    fvi_resolve_stage(fv, desc, &stage);
    return fvi_dispatch_stage(fv, &stage, stage.in_place);
}
