/* Copies a stage into a graph, and finds the nodes that it reads and writes. */
#include "src/pipeline/graph.h"
#include "src/runtime/feed_ops.h"

void *fvi_graph_allocate(fvi_graph *graph, size_t bytes)
{
    void *memory = graph->is_transient ? fvi_scratch_allocate(graph->fv, bytes)
                                       : fvi_arena_allocate(graph->fv, &graph->arena, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

fvi_node *fvi_add_node(fvi_graph *graph, fvi_node_kind kind)
{
    fvi_node *node = fvi_graph_allocate(graph, sizeof *node);
    if (!node)
        return NULL;
    node->kind = kind;
    node->slot = graph->nodes ? graph->nodes->slot + 1 : 0;
    node->first = node->latest = node;
    node->next = graph->nodes;
    return graph->nodes = node;
}

fvi_node *fvi_add_tensor(fvi_graph *graph, const fv_tensor *tensor)
{
    fvi_node *node = fvi_add_node(graph, FVI_TENSOR_NODE);
    if (node) {
        node->tensor = *tensor;
        node->origin = tensor->data;
        node->is_external = tensor->data != NULL;
    }
    return node;
}

fvi_node *fvi_find_node(const fvi_graph *graph, fvi_node_kind kind, uint64_t id)
{
    for (fvi_node *node = graph->nodes; id && node; node = node->next)
        if (node->kind == kind && fvi_get_node_id(graph, node) >> 32 == id >> 32)
            return node;
    return NULL;
}

static int get_next_stage_number(const fvi_graph *graph)
{
    return graph->last ? graph->last->number + 1 : 1;
}

FVI_COLD fvi_node *fvi_report_operand_error(const fvi_graph *graph, const char *name,
                                            const char *problem)
{
    fvi_set_error(graph->fv, FV_ERROR_PIPELINE, "%s of stage %d %s", name,
                  get_next_stage_number(graph), problem);
    return NULL;
}

fvi_node *fvi_find_tensor(fvi_graph *graph, const char *name, const fv_tensor *tensor)
{
    fvi_node *node = fvi_find_node(graph, FVI_TENSOR_NODE, tensor->id);
    if (node && node->origin == tensor->data && node->tensor.type == tensor->type &&
        node->tensor.rank == tensor->rank &&
        memcmp(node->tensor.shape, tensor->shape, (size_t)tensor->rank * sizeof(int)) == 0)
        return node;
    if (node)
        return fvi_report_operand_error(
            graph, name, "is a modified copy of a recorded view; use fv_wrap_tensor");
    for (node = graph->nodes; tensor->data && node; node = node->next)
        if (node->kind == FVI_TENSOR_NODE && node->tensor.type == tensor->type &&
            fvi_is_same_tensor(&node->tensor, tensor))
            return node;
    return NULL;
}

static const char no_producer_problem[] = "is not a declared input, and nothing produces it";

static fvi_node *record_input(fvi_graph *graph, const fvi_port *port)
{
    fvi_node *node = fvi_find_image(graph, port->name, port->image);
    if (node || graph->fv->call.status != FV_OK)
        return node ? node->latest : NULL;
    if (!port->image->data && !graph->is_transient)
        return fvi_report_operand_error(graph, port->name, no_producer_problem);
    /* A composite's entry point has validated the caller's views, so this is one of them. */
    node = fvi_add_image(graph, port->image);
    if (node && !port->image->data) {
        node->origin = port->image;
        node->is_external = true;
    }
    return node;
}

static fvi_node *record_output(fvi_graph *graph, fvi_graph_op *op, const fvi_port *port)
{
    fvi_node *first = fvi_find_image(graph, port->name, port->image);
    fvi_node *node = graph->fv->call.status == FV_OK ? fvi_add_image(graph, port->image) : NULL;
    if (!node)
        return NULL;
    node->producer = op;
    if (!first) {
        if (!graph->is_transient || !port->image->data)
            ((fv_image *)port->image)->id = node->recorded_id = fvi_get_node_id(graph, node);
        return node;
    }
    node->origin = NULL;
    node->first = first;
    first->latest = node;
    /* An update with random access may leave most pixels alone, so it needs them in its output. */
    for (int i = 0; port->full_frame && i < op->stage.input_count; i++)
        first->is_aliased |= op->in[i]->first == first;
    return node;
}

static fvi_node *record_tensor(fvi_graph *graph, const fvi_argument *argument)
{
    fv_tensor *tensor = (fv_tensor *)argument->data;
    fvi_node *node = fvi_find_tensor(graph, argument->name, tensor);
    /* In a composite, a tensor without data is the caller's unless a later stage reads it. */
    if (node && graph->is_transient && !node->origin && !fvi_is_written(argument))
        node->is_external = false;
    if (node || graph->fv->call.status != FV_OK)
        return node;
    if (!tensor->data && !fvi_is_written(argument) && !graph->is_transient)
        return fvi_report_operand_error(graph, argument->name, no_producer_problem);
    node = fvi_add_tensor(graph, tensor);
    if (node)
        node->is_external |= graph->is_transient;
    if (node && fvi_is_written(argument) && (!graph->is_transient || !tensor->data))
        tensor->id = fvi_get_node_id(graph, node);
    return node;
}

static bool can_share_value(const fvi_graph *graph, const fvi_node *node,
                            const fvi_argument *argument)
{
    if (node->kind != FVI_VALUE_NODE || node->origin != argument->data ||
        node->value.bytes != argument->bytes ||
        node->value.is_copied != (argument->kind == FVI_COPIED))
        return false;
    return !node->value.is_copied || (!node->value.is_sealed && !graph->block &&
                                      memcmp(node->value.data, node->origin, argument->bytes) == 0);
}

static fvi_node *record_value(fvi_graph *graph, fvi_graph_op *op, const fvi_argument *argument)
{
    bool is_copied = argument->kind == FVI_COPIED;
    const struct fvi_feed_ops *feed_ops = graph->fv->call.feed_ops;
    fvi_feed feed = {NULL, argument->data};
    if (is_copied && feed_ops)
        feed.source = feed_ops->find_result(graph, argument->data, argument->bytes);
    op->is_fed |= feed.source != NULL;
    for (fvi_node *node = graph->nodes; node && !feed.source; node = node->next)
        if (can_share_value(graph, node, argument))
            return node;
    fvi_node *node = fvi_add_node(graph, FVI_VALUE_NODE);
    void *data = is_copied ? fvi_graph_allocate(graph, argument->bytes) : (void *)argument->data;
    if (!node || !data)
        return NULL;
    if (is_copied)
        memcpy(data, argument->data, argument->bytes);
    node->origin = argument->data;
    node->is_external = true;
    node->value.data = data;
    node->value.bytes = argument->bytes;
    node->value.is_copied = is_copied;
    node->value.is_sealed = graph->block || feed.source;
    node->value.feed = feed;
    return node;
}

static bool record_operands(fvi_graph *graph, fvi_graph_op *op)
{
    fvi_stage *stage = &op->stage;
    for (int i = 0; i < stage->input_count; i++) {
        op->in[i] = record_input(graph, &stage->in[i]);
        if (!op->in[i])
            return false;
        op->desc.in[i].image = &op->in[i]->image;
    }
    for (int i = 0; i < stage->output_count; i++) {
        op->out[i] = record_output(graph, op, &stage->out[i]);
        if (!op->out[i])
            return false;
        op->desc.out[i].image = &op->out[i]->image;
    }
    for (int i = 0; i < stage->argument_count; i++) {
        fvi_argument *argument = &op->arguments[i];
        *argument = stage->arguments[i];
        bool is_tensor = fvi_is_tensor(argument);
        fvi_node *node =
            is_tensor ? record_tensor(graph, argument) : record_value(graph, op, argument);
        if (!node)
            return false;
        op->argument_nodes[i] = node;
        argument->data = is_tensor ? &node->tensor : node->value.data;
        if (fvi_is_written(argument))
            node->producer = op;
    }
    stage->arguments = op->desc.arguments = op->arguments;
    return true;
}

static fv_status record_stage(fv_context *fv, const fvi_stage *stage)
{
    fvi_graph *graph = fv->call.graph;
    if (graph->is_finished) {
        fvi_set_error(fv, FV_ERROR_PIPELINE, "the pipeline is finished and takes no more stages");
        return fv->call.status;
    }
    size_t op_bytes = fvi_align_to_cache_line(sizeof(fvi_graph_op));
    fvi_graph_op *op =
        fvi_graph_allocate(graph, fvi_add_bytes(op_bytes, stage->desc->params_bytes));
    if (!op)
        return fv->call.status;
    op->number = get_next_stage_number(graph);
    op->stage = *stage;
    op->desc = *stage->desc;
    op->features = stage->variant ? stage->variant->features : fv->call.used_features;
    if (stage->params)
        op->desc.params =
            memcpy((uint8_t *)op + op_bytes, stage->params, stage->desc->params_bytes);
    if (stage->desc->border) {
        op->border = *stage->desc->border;
        op->desc.border = &op->border;
    }
    op->params_capacity = stage->desc->params_bytes;
    op->table_capacity = stage->desc->table_bytes;
    op->shared_capacity = stage->desc->shared_bytes;
    op->worker_capacity = fvi_get_worker_bytes(stage);
    fvi_attach_descriptor(&op->stage, &op->desc);
    if (!record_operands(graph, op))
        return fv->call.status;
    op->previous = graph->last;
    *(graph->last ? &graph->last->next : &graph->first) = op;
    graph->last = op;
    return FV_OK;
}

void fvi_begin_recording(fvi_graph *graph, fv_context *fv, bool is_transient)
{
    /* Views outlive a graph with their ids, so each graph gets ids of its own. */
    fvi_resources *resources = fv->resources;
    resources->last_graph_tag =
        (resources->last_graph_tag + (uintptr_t)graph + 1) * 0x9e3779b97f4a7c15u;
    graph->tag = (uint32_t)(resources->last_graph_tag >> 33) + 1; /* so that no id is 0 */
    graph->fv = fv;
    graph->is_transient = is_transient;
    fv->call.graph = graph;
    fv->call.mode = FVI_MODE_RECORD;
    fv->call.record_stage = record_stage;
}
