/* Parameters that change between runs.
 *
 * A parameter block is a function that makes some calls from a struct of values. To change the
 * values, the function is replayed on a context that records nothing new: each stage that it
 * submits replaces the parameters of the matching op. A first replay only validates, so that a
 * rejected change modifies nothing. A block or a copied argument that is fed by an earlier stage's
 * result is refreshed in this way before each run of its ops. */
#include "src/pipeline/graph.h"
#include "src/runtime/feed_ops.h"

/* Memory that a block's calls allocated when they were recorded, which each replay reuses. */
typedef struct block_allocation {
    struct block_allocation *next;
    size_t bytes;
    void *data;
} block_allocation;

struct fvi_parameter_block {
    fv_parameter_function *function;
    void *user;
    void *values; /* the graph's copy */
    size_t bytes;
    fvi_feed feed; /* of `values` */
    bool is_fed;   /* by that, or by an array that one of its calls reads */
    unsigned allowed_features;
    fvi_graph_op *previous, *last; /* its ops follow `previous` */
    block_allocation *allocations, **allocations_end;
};

typedef struct {
    fv_context context; /* first, so that the callbacks find the rest */
    const fvi_parameter_block *block;
    fvi_graph_op *op; /* the next to be matched, or null after the last */
    const block_allocation *allocation;
    bool should_apply;
} replay_state;

/* ---- Results ---- */

static fvi_node *find_result(fvi_graph *graph, const void *data, size_t bytes)
{
    fvi_region region = fvi_get_array_region(data, bytes);
    for (fvi_node *node = graph->nodes; node; node = node->next) {
        const fvi_graph_op *op = node->producer;
        if (!op || op->number > (graph->last ? graph->last->number : 0))
            continue;
        fvi_region written = fvi_get_node_region(node);
        bool overlaps = fvi_regions_overlap(&region, &written);
        for (int i = 0; i < op->stage.argument_count; i++) {
            if (op->argument_nodes[i] == node && op->arguments[i].get_items) {
                written = op->arguments[i].get_items(&op->stage, i);
                overlaps |= fvi_regions_overlap(&region, &written);
            }
        }
        if (overlaps) {
            node->first->is_aliased |= node->kind == FVI_IMAGE_NODE;
            fvi_get_root_node(node)->is_feed_source = true;
            return node;
        }
    }
    return NULL;
}

/* A result that is a value may have been rebound since it was recorded. */
static const void *get_feed_data(fvi_feed feed, size_t bytes)
{
    const fvi_node *source = feed.source;
    uintptr_t offset = (uintptr_t)feed.data - (uintptr_t)source->origin;
    bool is_inside = source->kind == FVI_VALUE_NODE && offset < source->value.bytes &&
                     bytes <= source->value.bytes - offset;
    return is_inside ? (const uint8_t *)source->value.data + offset : feed.data;
}

/* Inside a block, the block is refreshed for each run instead. */
static bool is_result(fv_context *fv, const void *data, size_t bytes)
{
    fvi_graph *graph = fv->call.graph;
    const fvi_node *source = graph->is_finished ? NULL : find_result(graph, data, bytes);
    fvi_parameter_block *block = graph->block;
    if (!source || !block)
        return source != NULL;
    if (!block->previous || source->producer->number > block->previous->number)
        fvi_set_error(
            fv, FV_ERROR_PIPELINE,
            "a parameter is the result of stage %d (%s), which is in the same parameter block",
            source->producer->number, source->producer->stage.function);
    block->is_fed = true;
    return false;
}

static const void *retain_array(fv_context *fv, const void *data, size_t bytes)
{
    if (is_result(fv, data, bytes))
        return data;
    void *copy = fvi_graph_allocate(fv->call.graph, bytes);
    return copy ? memcpy(copy, data, bytes) : data;
}

/* ---- Replaying ---- */

static bool matches_port(const fvi_graph *graph, const fvi_port *port, const fvi_port *recorded,
                         const fvi_node *node, bool is_output)
{
    const fv_image *image = port->image, *expected = &node->image;
    const fvi_node *first = node->first;
    if (is_output && !image->data && !fvi_find_node(graph, FVI_IMAGE_NODE, image->id))
        ((fv_image *)image)->id = first->recorded_id; /* a virtual image in a new struct */
    return ((image->id && image->id == first->recorded_id) ||
            (image->data && image->data == first->origin)) &&
           image->width == expected->width && image->height == expected->height &&
           image->type == expected->type && image->channels == expected->channels &&
           port->shift_x == recorded->shift_x && port->shift_y == recorded->shift_y &&
           port->full_frame == recorded->full_frame && port->center_only == recorded->center_only;
}

static bool matches_argument(const fvi_graph *graph, const fvi_argument *argument,
                             const fvi_argument *recorded, const fvi_node *node)
{
    if (argument->kind != recorded->kind)
        return false;
    if (!fvi_is_tensor(argument))
        return argument->bytes == recorded->bytes &&
               (argument->kind == FVI_COPIED || argument->data == node->origin);
    fv_tensor *tensor = (fv_tensor *)argument->data;
    uint64_t id = fvi_get_node_id(graph, node);
    if (fvi_is_written(argument) && !tensor->data &&
        !fvi_find_node(graph, FVI_TENSOR_NODE, tensor->id))
        tensor->id = id;
    return (tensor->id == id || (tensor->data && tensor->data == node->origin)) &&
           tensor->type == node->tensor.type && tensor->rank == node->tensor.rank &&
           memcmp(tensor->shape, node->tensor.shape, (size_t)tensor->rank * sizeof(int)) == 0;
}

static bool matches_operands(const fvi_graph *graph, const fvi_stage *stage, const fvi_graph_op *op)
{
    bool matches = stage->input_count == op->stage.input_count &&
                   stage->output_count == op->stage.output_count &&
                   stage->argument_count == op->stage.argument_count;
    for (int i = 0; matches && i < stage->input_count; i++)
        matches = matches_port(graph, &stage->in[i], &op->desc.in[i], op->in[i], false);
    for (int i = 0; matches && i < stage->output_count; i++)
        matches = matches_port(graph, &stage->out[i], &op->desc.out[i], op->out[i], true);
    for (int i = 0; matches && i < stage->argument_count; i++)
        matches =
            matches_argument(graph, &stage->arguments[i], &op->arguments[i], op->argument_nodes[i]);
    return matches;
}

static bool matches_source_rows(const fvi_stage *stage, const fvi_stage *recorded)
{
    if (stage->desc->get_source_rows != recorded->desc->get_source_rows)
        return false;
    for (int i = 0; stage->desc->get_source_rows && i < stage->input_count; i++) {
        for (int y = 0; !stage->in[i].full_frame && y < stage->height; y++) {
            fv_window rows = stage->desc->get_source_rows(stage, i, y),
                      expected = stage->desc->get_source_rows(recorded, i, y);
            if (rows.top != expected.top || rows.bottom != expected.bottom)
                return false;
        }
    }
    return true;
}

/* What differs between a replayed stage and its op in a way that the plan depends on, or null. */
static const char *find_plan_change(const fvi_graph *graph, const fvi_stage *stage,
                                    const fvi_graph_op *op)
{
    const fvi_stage_desc *desc = stage->desc;
    const fvi_stage *recorded = &op->stage;
    if (!matches_operands(graph, stage, op))
        return "its operands";
    if (stage->width != recorded->width || stage->height != recorded->height ||
        stage->row_align != recorded->row_align || stage->in_place != recorded->in_place ||
        desc->serial != op->desc.serial || !desc->params != !op->desc.params ||
        fvi_has_full_frame_result(stage) != fvi_has_full_frame_result(recorded))
        return "its algorithm";
    if (desc->radius_y != op->desc.radius_y || !matches_source_rows(stage, recorded))
        return "the rows that it reads";
    if (desc->params_bytes > op->params_capacity || desc->table_bytes > op->table_capacity ||
        desc->shared_bytes > op->shared_capacity ||
        fvi_get_worker_bytes(stage) > op->worker_capacity)
        return "the memory that it needs";
    return NULL;
}

static void prepare_op(fv_context *fv, const fvi_graph_op *op)
{
    if (op->desc.prepare && !fvi_is_dry_run(fv))
        op->desc.prepare(&op->stage, (void *)op->stage.table);
}

/* Replaces all of an op but its operands and its memory. */
static void update_op(fv_context *fv, fvi_graph_op *op, const fvi_stage *stage)
{
    fvi_stage_desc desc = *stage->desc;
    memcpy(desc.in, op->desc.in, sizeof desc.in);
    memcpy(desc.out, op->desc.out, sizeof desc.out);
    desc.arguments = op->arguments;
    if (desc.params)
        desc.params = memcpy((void *)op->desc.params, desc.params, desc.params_bytes);
    if (desc.border)
        desc.border = memcpy(&op->border, desc.border, sizeof op->border);
    for (int i = 0; i < stage->argument_count; i++)
        if (stage->arguments[i].kind == FVI_COPIED)
            memcpy(op->argument_nodes[i]->value.data, stage->arguments[i].data,
                   stage->arguments[i].bytes);
    op->desc = desc;
    op->stage.variant = stage->variant;
    op->stage.iterate = stage->iterate;
    op->stage.iterator_bytes = stage->iterator_bytes;
    prepare_op(fv, op);
}

static fv_status replay_stage(fv_context *fv, const fvi_stage *stage)
{
    replay_state *replay = (replay_state *)fv;
    fvi_graph_op *op = replay->op;
    const char *change = op ? find_plan_change(fv->call.graph, stage, op) : "the number of stages";
    if (change) {
        fvi_set_error(fv, FV_ERROR_PIPELINE, "the new values would change %s", change);
        return fv->call.status;
    }
    if (replay->should_apply)
        update_op(fv, op, stage);
    replay->op = op == replay->block->last ? NULL : op->next;
    return FV_OK;
}

static void *allocate_for_block(fv_context *fv, size_t bytes)
{
    fvi_graph *graph = fv->call.graph;
    if (graph->block) {
        block_allocation *allocation = fvi_graph_allocate(graph, sizeof *allocation);
        if (!allocation)
            return NULL;
        *allocation = (block_allocation){NULL, bytes, fvi_graph_allocate(graph, bytes)};
        *graph->block->allocations_end = allocation;
        graph->block->allocations_end = &allocation->next;
        return allocation->data;
    }
    replay_state *replay = (replay_state *)fv;
    const block_allocation *allocation = replay->allocation;
    if (!allocation || allocation->bytes != bytes) {
        fvi_set_error(fv, FV_ERROR_PIPELINE,
                      "the new values would change the memory that it needs");
        return NULL;
    }
    replay->allocation = allocation->next;
    return allocation->data;
}

static bool replay_block(fv_context *fv, fvi_graph *graph, const fvi_parameter_block *block,
                         const void *values, bool should_apply)
{
    replay_state replay = {{{.function = fv->call.function,
                             .mode = FVI_MODE_RECORD,
                             .allowed_features = block->allowed_features,
                             .record_stage = replay_stage,
                             .graph = graph,
                             .feed_ops = &fvi_pipeline_feed_ops,
                             .has_variable_parameters = true},
                            fv->resources},
                           block,
                           block->previous ? block->previous->next : graph->first,
                           block->allocations,
                           should_apply};
    fv_context *replayer = &replay.context;
    fv_status status = block->function(replayer, values, block->user);
    if (status != FV_OK)
        fvi_set_error(replayer, status, "the parameter function returned %s",
                      fv_get_status_name(status));
    if (replay.op)
        fvi_set_error(replayer, FV_ERROR_PIPELINE,
                      "the new values would change the number of stages");
    if (replayer->call.status == FV_OK)
        return true;
    fvi_set_error(fv, replayer->call.status, "%s",
                  replayer->call.message + strlen(replayer->call.function) + 2);
    fvi_append_stage_to_error(fv, replay.op ? replay.op : block->last, NULL);
    return false;
}

static bool set_block_values(fv_context *fv, fvi_graph *graph, const fvi_parameter_block *block,
                             const void *values)
{
    if (!replay_block(fv, graph, block, values, false))
        return false;
    if (values != block->values)
        memcpy(block->values, values, block->bytes);
    return replay_block(fv, graph, block, block->values, true);
}

bool fvi_refresh_op(fv_context *fv, fvi_graph *graph, fvi_graph_op *op)
{
    const fvi_parameter_block *block = op->block;
    if (block && block->is_fed &&
        !set_block_values(fv, graph, block,
                          block->feed.source ? get_feed_data(block->feed, block->bytes)
                                             : block->values))
        return false;
    bool has_changed = false;
    for (int i = 0; i < op->stage.argument_count; i++) {
        const fvi_node *node = op->argument_nodes[i];
        const fvi_argument *argument = &op->arguments[i];
        if (argument->kind != FVI_COPIED || !node->value.feed.source)
            continue;
        memcpy(node->value.data, get_feed_data(node->value.feed, node->value.bytes),
               node->value.bytes);
        if (argument->check && !argument->check(fv, &op->stage, argument->data)) {
            fvi_append_stage_to_error(fv, op, argument->name);
            return false;
        }
        has_changed = true;
    }
    if (has_changed)
        prepare_op(fv, op);
    return true;
}

/* ---- Recording ---- */

static fvi_parameter_block *record_block(fv_context *fv, fv_parameter_function *function,
                                         void *user, const void *values, size_t bytes)
{
    fvi_graph *graph = fv->call.graph;
    if (fv->call.has_variable_parameters) {
        fvi_set_error(fv, FV_ERROR_PIPELINE, "this call cannot be made by a parameter function");
        return NULL;
    }
    fvi_parameter_block *block = fvi_graph_allocate(graph, sizeof *block);
    void *copy = bytes ? fvi_graph_allocate(graph, bytes) : NULL;
    if (!block || fv->call.status != FV_OK)
        return NULL;
    *block = (fvi_parameter_block){function,
                                   user,
                                   copy ? memcpy(copy, values, bytes) : NULL,
                                   bytes,
                                   {find_result(graph, values, bytes), values},
                                   .allowed_features = fv->call.allowed_features,
                                   .previous = graph->last,
                                   .allocations_end = &block->allocations};
    const char *caller = fv->call.function;
    graph->block = block;
    fv->call.has_variable_parameters = true;
    fv_status status = function(fv, block->values, user);
    fv->call.has_variable_parameters = false;
    graph->block = NULL;
    fv->call.function = caller;
    block->last = graph->last;
    fvi_graph_op *first = block->previous ? block->previous->next : graph->first;
    if (status != FV_OK)
        fvi_set_error(fv, status, "the parameter function returned %s", fv_get_status_name(status));
    if (!first)
        fvi_set_error(fv, FV_ERROR_PIPELINE, "the parameter function recorded no stage");
    if (!first || fv->call.status != FV_OK)
        return NULL;
    block->is_fed |= block->feed.source != NULL;
    first->block = block;
    first->is_fed |= block->is_fed;
    return block;
}

static fv_status defer_call(fv_context *fv, fv_parameter_function *function, void *call,
                            size_t call_bytes)
{
    fvi_parameter_block *block = record_block(fv, function, call, NULL, 0);
    void *copy = block ? fvi_graph_allocate(fv->call.graph, call_bytes) : NULL;
    if (copy)
        block->user = memcpy(copy, call, call_bytes);
    return fv->call.status;
}

const struct fvi_feed_ops fvi_pipeline_feed_ops = {find_result, is_result, retain_array, defer_call,
                                                   allocate_for_block};

fv_slot fv_pipeline_parameters(fv_pipeline *pipeline, fv_parameter_function *function, void *user,
                               const void *values, size_t bytes)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    if (!fvi_check_recording(fv) || !(function || fvi_check_pointer(fv, "function", NULL)) ||
        !fvi_check_pointer(fv, "values", values) ||
        !(bytes || fvi_set_error(fv, FV_ERROR_RANGE, "bytes is 0; expected the size of values")))
        return -1;
    fvi_parameter_block *block = record_block(fv, function, user, values, bytes);
    fvi_node *node = block ? fvi_add_node(&pipeline->graph, FVI_PARAMETERS_NODE) : NULL;
    if (!node)
        return -1;
    node->block = block;
    node->is_external = true;
    return node->slot;
}

fv_status fv_pipeline_set_parameters(fv_pipeline *pipeline, fv_slot slot, const void *values,
                                     size_t bytes)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    const fvi_node *node = fvi_find_slot(fv, pipeline, slot, FVI_PARAMETERS_NODE);
    if (!node || !fvi_check_finished(fv, pipeline) || !fvi_check_pointer(fv, "values", values))
        return fvi_get_status(fv);
    if (bytes != node->block->bytes)
        fvi_set_error(fv, FV_ERROR_RANGE, "bytes is %lu; the slot was recorded with %lu",
                      (unsigned long)bytes, (unsigned long)node->block->bytes);
    else if (node->block->feed.source)
        fvi_set_error(fv, FV_ERROR_PIPELINE, "slot %d takes its values from stage %d (%s)", slot,
                      node->block->feed.source->producer->number,
                      node->block->feed.source->producer->stage.function);
    else
        set_block_values(fv, &pipeline->graph, node->block, values);
    return fvi_get_status(fv);
}
