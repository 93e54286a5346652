/* The steps of fvi_submit_stage(), for the iterators and the pipeline layer. */
#pragma once

#include "src/runtime/stage.h"

/* Counts the ports, applies the defaults and selects the variant. */
void fvi_resolve_stage(fv_context *fv, const fvi_stage_desc *desc, fvi_stage *stage);

/* Points a stage at `desc`, which is its descriptor or a copy of that. */
FVI_INLINE void fvi_attach_descriptor(fvi_stage *stage, const fvi_stage_desc *desc)
{
    stage->desc = desc;
    stage->in = desc->in;
    stage->out = desc->out;
    stage->arguments = desc->arguments;
    stage->argument_count = desc->argument_count;
    stage->params = desc->params;
}

/* Runs, checks or records a resolved stage, as the call's mode says. With `allows_aliasing`, an
 * output may be the same view as an input. */
fv_status fvi_dispatch_stage(fv_context *fv, fvi_stage *stage, bool allows_aliasing);

/* Runs the callbacks that follow a stage's last row. */
FVI_INLINE void fvi_finish_stage(const fvi_stage *stage, fvi_worker_states states)
{
    if (stage->desc->merge_states)
        stage->desc->merge_states(stage, states);
    if (stage->desc->finalize)
        stage->desc->finalize(stage);
}

/* Whether a stage writes anything that is complete only after all of its rows have run. */
bool fvi_has_full_frame_result(const fvi_stage *stage);

/* A worker's memory for one stage: its state, then its iterator's scratch. */
FVI_INLINE size_t fvi_get_worker_bytes(const fvi_stage *stage)
{
    return fvi_add_bytes(fvi_get_reserved_bytes(stage->desc->state_bytes),
                         fvi_get_reserved_bytes(stage->iterator_bytes));
}

FVI_INLINE uint8_t *fvi_get_iterator_scratch(const fvi_stage *stage, void *state)
{
    return (uint8_t *)state + fvi_get_reserved_bytes(stage->desc->state_bytes);
}

/* Prepares that memory for a run. */
FVI_INLINE void fvi_init_worker(const fvi_stage *stage, void *state)
{
    FVI_POISON(state, fvi_get_worker_bytes(stage));
    FVI_UNPOISON(state, stage->desc->state_bytes);
    FVI_UNPOISON(fvi_get_iterator_scratch(stage, state), stage->iterator_bytes);
    if (stage->desc->init_state)
        stage->desc->init_state(stage, state);
}
