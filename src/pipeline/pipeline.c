/* Creates, finishes and runs pipelines. slot.c has their bindings. */
#include "src/pipeline/graph.h"

#include <time.h>

fv_pipeline *fv_pipeline_create(fv_context *fv)
{
    fvi_arena arena = {0};
    fv_pipeline *pipeline =
        fvi_begin_root_call(fv, __func__) ? fvi_arena_allocate(fv, &arena, sizeof *pipeline) : NULL;
    if (!pipeline)
        return NULL;
    *pipeline = (fv_pipeline){.graph = {.arena = arena, .refresh_op = fvi_refresh_op},
                              .recorder = {{.allowed_features = fv->call.allowed_features,
                                            .feed_ops = &fvi_pipeline_feed_ops},
                                           fv->resources}};
    /* A new context may have the address of one whose ids the caller's views still carry. */
    fv->resources->last_graph_tag += (uint64_t)clock();
    fvi_begin_recording(&pipeline->graph, &pipeline->recorder, false);
    return pipeline;
}

void fv_pipeline_destroy(fv_pipeline *pipeline)
{
    if (pipeline)
        fvi_release_arena(pipeline->recorder.resources->root, &pipeline->graph.arena);
}

fv_context *fv_pipeline_recorder(fv_pipeline *pipeline)
{
    return pipeline ? &pipeline->recorder : NULL;
}

fv_context *fvi_begin_pipeline_call(fv_pipeline *pipeline, const char *function)
{
    if (!pipeline)
        return NULL;
    fv_context *fv =
        pipeline->graph.is_finished ? pipeline->recorder.resources->root : &pipeline->recorder;
    if (!fvi_begin_call(fv, function))
        fvi_publish_message(fv);
    return fv;
}

bool fvi_check_recording(fv_context *fv)
{
    return fv && fv->call.status == FV_OK &&
           (fv->call.mode == FVI_MODE_RECORD ||
            fvi_set_error(fv, FV_ERROR_PIPELINE, "the pipeline is already finished"));
}

fv_status fv_pipeline_use_fusion(fv_pipeline *pipeline, bool fused)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    if (fvi_check_recording(fv))
        pipeline->graph.is_unfused = !fused;
    return fvi_get_status(fv);
}

fv_status fv_pipeline_finish(fv_pipeline *pipeline)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    if (!fv)
        return FV_ERROR_MEMORY; /* the one way that creating it can have failed unnoticed */
    if (pipeline->graph.block)
        fvi_set_error(fv, FV_ERROR_PIPELINE, "a parameter function cannot finish its pipeline");
    if (fvi_check_recording(fv))
        pipeline->graph.is_finished = fvi_plan_graph(&pipeline->graph);
    return fv->call.status;
}

bool fvi_check_finished(fv_context *fv, const fv_pipeline *pipeline)
{
    const fvi_graph_op *last = pipeline->graph.last;
    if (pipeline->recorder.call.status != FV_OK && !pipeline->graph.is_finished)
        return fvi_set_error(fv, pipeline->recorder.call.status, "%s",
                             pipeline->recorder.call.message);
    return pipeline->graph.is_finished ||
           fvi_set_error(fv, FV_ERROR_PIPELINE,
                         "the pipeline is still recording, after stage %d (%s); finish it first",
                         last ? last->number : 0, last ? last->stage.function : "none");
}

fv_status fv_pipeline_run(fv_pipeline *pipeline)
{
    if (!pipeline)
        return FV_ERROR_NULL;
    fv_context *fv = pipeline->recorder.resources->root;
    if (!fvi_begin_call(fv, __func__) || !fvi_check_finished(fv, pipeline) ||
        !fvi_check_rebindings(fv, &pipeline->graph))
        return fvi_get_status(fv);
    for (const fvi_graph_op *op = pipeline->graph.first; op; op = op->next)
        fv->call.used_features |= op->features;
    if (fv->call.resolve_window)
        fvi_execute_window(fv, &pipeline->graph, 0, fv->call.window);
    else
        fvi_execute_graph(fv, &pipeline->graph);
    return fv->call.status;
}

fv_status fv_pipeline_run_window(fv_pipeline *pipeline, int worker, fv_window window)
{
    if (!pipeline)
        return FV_ERROR_NULL;
    /* Calls may be concurrent, so each has its own context. */
    fvi_resources *resources = pipeline->recorder.resources;
    fv_context fv = {{.function = __func__, .mode = resources->root_mode}, resources};
    if (fvi_check_finished(&fv, pipeline) &&
        fvi_check_int(&fv, "worker", worker, 0, pipeline->graph.workers.count - 1) &&
        fvi_check_rebindings(&fv, &pipeline->graph))
        fvi_execute_window(&fv, &pipeline->graph, worker, window);
    return fv.call.status;
}

fv_pipeline_memory fv_pipeline_memory_used(const fv_pipeline *pipeline)
{
    if (!pipeline)
        return (fv_pipeline_memory){0};
    return (fv_pipeline_memory){pipeline->graph.arena.bytes, pipeline->graph.workers.stride_bytes};
}
