/* A direct call of a composite records a graph in scratch, runs it and discards it. */
#include "src/pipeline/composite.h"

#include "src/pipeline/graph.h"
#include "src/runtime/feed_ops.h"
#include "src/runtime/stencil.h"

void fvi_begin_composite(fv_context *fv)
{
    if (fv->call.composite_depth++ > 0 || fv->call.mode == FVI_MODE_RECORD)
        return;
    fvi_graph *graph = fvi_scratch_allocate(fv, sizeof *graph);
    if (graph) {
        *graph = (fvi_graph){0};
        fvi_begin_recording(graph, fv, true);
    }
}

void fvi_begin_unfused_composite(fv_context *fv)
{
    bool is_direct = fv->call.composite_depth == 0 && fv->call.mode != FVI_MODE_RECORD;
    fvi_begin_composite(fv);
    if (is_direct && fv->call.graph)
        fv->call.graph->is_unfused = true;
}

void *fvi_allocate_for_composite(fv_context *fv, size_t bytes)
{
    if (fv->call.status != FV_OK)
        return NULL;
    return fv->call.has_variable_parameters ? fv->call.feed_ops->allocate(fv, bytes)
                                            : fvi_graph_allocate(fv->call.graph, bytes);
}

fv_status fvi_end_composite(fv_context *fv)
{
    fvi_call *call = &fv->call;
    if (--call->composite_depth > 0 || fv->resources->root != fv)
        return call->status;
    fvi_graph *graph = call->graph;
    call->mode = fv->resources->root_mode;
    call->graph = NULL;
    if (call->status == FV_OK && fvi_plan_graph(graph)) {
        if (call->resolve_window)
            fvi_execute_window(fv, graph, 0, call->window);
        else
            fvi_execute_graph(fv, graph);
    }
    fvi_reset_scratch(fv);
    return call->status;
}

static bool overwrites_input(const fvi_stage *stage)
{
    for (int output = 0; output < stage->output_count; output++)
        for (int input = 0; input < stage->input_count; input++)
            if (fvi_is_same_view(stage->out[output].image, stage->in[input].image))
                return true;
    return false;
}

fv_status fvi_submit_stencil(fv_context *fv, const fvi_stage_desc *desc)
{
    fvi_stage stage;
    fvi_resolve_stencil(fv, desc, &stage);
    if (stage.in_place || !overwrites_input(&stage))
        return fvi_dispatch_stage(fv, &stage, true);
    /* The planner saves the input rows that are overwritten while they are still needed. */
    fvi_begin_composite(fv);
    fvi_dispatch_stage(fv, &stage, true);
    return fvi_end_composite(fv);
}
