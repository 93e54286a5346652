/* A pipeline's inputs, outputs and values, and their rebinding. */
#include "src/pipeline/graph.h"

static fv_slot get_slot(const fvi_node *node)
{
    return node ? node->slot : -1;
}

fvi_node *fvi_find_slot(fv_context *fv, const fv_pipeline *pipeline, fv_slot slot,
                        fvi_node_kind kind)
{
    static const char *const kinds[] = {"an image", "a tensor", "a value", "a frame",
                                        "a parameter block"};
    if (fvi_get_status(fv) != FV_OK)
        return NULL;
    for (fvi_node *node = pipeline->graph.nodes; node; node = node->next)
        if (node->slot == slot && node->kind == kind && node->first == node && node->is_external)
            return node;
    fvi_set_error(fv, FV_ERROR_PIPELINE, "slot %d is not %s of this pipeline", slot, kinds[kind]);
    return NULL;
}

void fvi_append_stage_to_error(fv_context *fv, const fvi_graph_op *op, const char *name)
{
    char reason[FVI_MESSAGE_BYTES];
    fv_status status = fv->call.status;
    memcpy(reason, fv->call.message, sizeof reason);
    fv->call.status = FV_OK;
    fvi_set_error(fv, status, "%s, for %s%sstage %d (%s)", reason + strlen(fv->call.function) + 2,
                  name ? name : "", name ? " of " : "", op->number, op->stage.function);
}

/* Appends to the error message the first stage that uses `node`. */
static fv_status append_stage_to_error(fv_context *fv, const fv_pipeline *pipeline,
                                       const fvi_node *node)
{
    const fvi_graph_op *op = pipeline->graph.first;
    while (op && !fvi_get_operand_name(op, node))
        op = op->next;
    if (op)
        fvi_append_stage_to_error(fv, op, fvi_get_operand_name(op, node));
    return fv->call.status;
}

static bool check_not_feeding(fv_context *fv, const char *name, const fvi_node *node)
{
    return !node->is_feed_source ||
           fvi_set_error(
               fv, FV_ERROR_PIPELINE,
               "%s cannot be rebound, since a later stage takes parameters from its memory", name);
}

static fvi_node *report_unwritten_error(fv_context *fv, const char *name)
{
    fvi_set_error(fv, FV_ERROR_PIPELINE, "no stage has written %s", name);
    return NULL;
}

/* ---- Images ---- */

static fvi_node *declare_input_image(fv_context *fv, const char *name, fv_image *image)
{
    fvi_graph *graph = fv->call.graph;
    if (!fvi_check_src(fv, name, image, FVI_ANY_TYPE, FVI_ANY_CHANNELS))
        return NULL;
    /* Two inputs may start on the same pixels, as long as each has a struct of its own. */
    const fvi_node *known = fvi_find_exact_image(graph, image);
    if (known && (!known->is_declared || image->id == fvi_get_node_id(graph, known))) {
        fvi_set_error(fv, FV_ERROR_PIPELINE,
                      known->is_declared ? "%s is already declared"
                                         : "%s is declared after its first use",
                      name);
        for (const fvi_graph_op *op = graph->first; op; op = op->next)
            if (fvi_get_operand_name(op, known))
                return fvi_append_stage_to_error(fv, op, fvi_get_operand_name(op, known)), NULL;
        return NULL;
    }
    fvi_node *node = fvi_add_image(graph, image);
    if (node) {
        node->is_external = node->is_declared = true;
        image->id = node->recorded_id = fvi_get_node_id(graph, node);
        fvi_attach_crops(graph, node);
    }
    return node;
}

static fvi_node *declare_output_image(fv_context *fv, const char *name, const fv_image *image)
{
    fvi_graph *graph = fv->call.graph;
    if (!fvi_check_src(fv, name, image, FVI_ANY_TYPE, FVI_ANY_CHANNELS))
        return NULL;
    fvi_node *node = fvi_find_image(graph, name, image);
    if (node && node->parent) {
        fvi_set_error(fv, FV_ERROR_PIPELINE, "%s is a crop; declare the image that it is part of",
                      name);
        return NULL;
    }
    if (!node && image->data) /* only its crops may have been written */
        node = fvi_add_image(graph, image);
    if (node)
        node->is_external = node->is_declared = true;
    return node && fvi_attach_crops(graph, node) ? node : report_unwritten_error(fv, name);
}

static bool check_binding(fv_context *fv, const char *name, const fvi_node *node,
                          const fv_image *image)
{
    return fvi_check_src_like(fv, name, image, &node->image, node->image.type,
                              node->image.channels) &&
           check_not_feeding(fv, name, node);
}

static void bind_image(fv_pipeline *pipeline, fvi_node *first, const fv_image *image)
{
    first->binding = *image;
    if (pipeline->graph.is_finished)
        fvi_update_views(&pipeline->graph);
}

fv_slot fv_pipeline_input(fv_pipeline *pipeline, fv_image *image)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    return get_slot(fvi_check_recording(fv) ? declare_input_image(fv, "image", image) : NULL);
}

fv_slot fv_pipeline_output(fv_pipeline *pipeline, const fv_image *image)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    return get_slot(fvi_check_recording(fv) ? declare_output_image(fv, "image", image) : NULL);
}

fv_status fv_pipeline_bind(fv_pipeline *pipeline, fv_slot slot, const fv_image *image)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    fvi_node *node = fvi_find_slot(fv, pipeline, slot, FVI_IMAGE_NODE);
    if (!node)
        return fvi_get_status(fv);
    if (!check_binding(fv, "image", node, image))
        return append_stage_to_error(fv, pipeline, node);
    bind_image(pipeline, node, image);
    return FV_OK;
}

/* ---- Frames ---- */

static const char *const plane_names[FV_MAX_PLANES] = {"frame plane 0", "frame plane 1",
                                                       "frame plane 2"};

static fv_slot add_frame(fv_context *fv, fv_frame *frame, bool is_input)
{
    fvi_node *node = fvi_check_recording(fv) && fvi_check_pointer(fv, "frame", frame)
                         ? fvi_add_node(fv->call.graph, FVI_FRAME_NODE)
                         : NULL;
    if (!node)
        return -1;
    node->is_external = true;
    node->frame.format = frame->format;
    node->frame.matrix = frame->matrix;
    node->frame.range = frame->range;
    node->frame.siting = frame->siting;
    for (int i = 0; i < FV_MAX_PLANES && (i == 0 || frame->planes[i].type); i++) {
        node->frame.planes[i] = is_input
                                    ? declare_input_image(fv, plane_names[i], &frame->planes[i])
                                    : declare_output_image(fv, plane_names[i], &frame->planes[i]);
        if (!node->frame.planes[i])
            return -1;
    }
    return node->slot;
}

fv_slot fv_pipeline_input_frame(fv_pipeline *pipeline, fv_frame *frame)
{
    return add_frame(fvi_begin_pipeline_call(pipeline, __func__), frame, true);
}

fv_slot fv_pipeline_output_frame(fv_pipeline *pipeline, const fv_frame *frame)
{
    return add_frame(fvi_begin_pipeline_call(pipeline, __func__), (fv_frame *)frame, false);
}

static void report_frame_error(fv_context *fv, const char *field, int actual, int recorded)
{
    fvi_set_error(fv, FV_ERROR_TYPE, "frame.%s is %d; the pipeline recorded %d", field, actual,
                  recorded);
}

fv_status fv_pipeline_bind_frame(fv_pipeline *pipeline, fv_slot slot, const fv_frame *frame)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    fvi_node *node = fvi_find_slot(fv, pipeline, slot, FVI_FRAME_NODE);
    if (!node || !fvi_check_pointer(fv, "frame", frame))
        return fvi_get_status(fv);
    fvi_node *const *planes = node->frame.planes;
    if (frame->format != node->frame.format)
        report_frame_error(fv, "format", (int)frame->format, (int)node->frame.format);
    if (frame->matrix != node->frame.matrix)
        report_frame_error(fv, "matrix", (int)frame->matrix, (int)node->frame.matrix);
    if (frame->siting != node->frame.siting)
        report_frame_error(fv, "siting", (int)frame->siting, (int)node->frame.siting);
    if (frame->range != node->frame.range)
        report_frame_error(fv, "range", (int)frame->range, (int)node->frame.range);
    if (fvi_get_status(fv) != FV_OK)
        return append_stage_to_error(fv, pipeline, planes[0]);
    for (int i = 0; i < FV_MAX_PLANES && planes[i]; i++)
        if (!check_binding(fv, plane_names[i], planes[i], &frame->planes[i]))
            return append_stage_to_error(fv, pipeline, planes[i]);
    for (int i = 0; i < FV_MAX_PLANES && planes[i]; i++)
        bind_image(pipeline, planes[i], &frame->planes[i]);
    return FV_OK;
}

/* ---- Tensors ---- */

fv_slot fv_pipeline_input_tensor(fv_pipeline *pipeline, fv_tensor *tensor)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    if (!fvi_check_recording(fv) || !fvi_check_src_tensor(fv, "tensor", tensor, FVI_ANY_TYPE))
        return -1;
    fvi_graph *graph = &pipeline->graph;
    fv_tensor unstamped = *tensor;
    unstamped.id = 0;
    fvi_node *node = fvi_find_node(graph, FVI_TENSOR_NODE, tensor->id);
    bool is_repeated = node && node->origin == tensor->data;
    node = is_repeated ? node : fvi_find_tensor(graph, "tensor", &unstamped);
    if (node && (is_repeated || !node->is_declared)) {
        fvi_set_error(fv, FV_ERROR_PIPELINE,
                      node->is_declared ? "tensor is already declared"
                                        : "tensor is declared after its first use");
        append_stage_to_error(fv, pipeline, node);
        return -1;
    }
    node = fvi_add_tensor(graph, tensor);
    if (node) {
        node->is_external = node->is_declared = true;
        tensor->id = fvi_get_node_id(graph, node);
    }
    return get_slot(node);
}

fv_slot fv_pipeline_output_tensor(fv_pipeline *pipeline, const fv_tensor *tensor)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    if (!fvi_check_recording(fv) || !fvi_check_src_tensor(fv, "tensor", tensor, FVI_ANY_TYPE))
        return -1;
    fvi_node *node = fvi_find_tensor(fv->call.graph, "tensor", tensor);
    if (!node || !node->producer)
        return get_slot(report_unwritten_error(fv, "tensor"));
    node->is_external = true;
    return node->slot;
}

fv_status fv_pipeline_bind_tensor(fv_pipeline *pipeline, fv_slot slot, const fv_tensor *tensor)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    fvi_node *node = fvi_find_slot(fv, pipeline, slot, FVI_TENSOR_NODE);
    if (!node || !fvi_check_src_tensor(fv, "tensor", tensor, FVI_ANY_TYPE))
        return fvi_get_status(fv);
    /* Only a tensor that is written must have disjoint elements. */
    const fv_tensor *like = &node->tensor;
    fv_tensor checked = *tensor;
    if (!node->producer)
        checked = fv_wrap_tensor(tensor->data, tensor->type, tensor->rank, tensor->shape);
    if (!fvi_check_dst_tensor(fv, "tensor", &checked, like->type, like->rank, like->shape) ||
        !check_not_feeding(fv, "tensor", node))
        return append_stage_to_error(fv, pipeline, node);
    node->tensor = *tensor;
    return FV_OK;
}

/* ---- Values ---- */

fv_slot fv_pipeline_value(fv_pipeline *pipeline, const void *argument)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    if (fvi_get_status(fv) != FV_OK)
        return -1;
    for (fvi_node *node = pipeline->graph.nodes; node; node = node->next) {
        if (node->kind == FVI_VALUE_NODE && node->origin == argument && !node->value.feed.source) {
            node->value.is_sealed = true;
            return node->slot;
        }
    }
    fvi_set_error(fv, FV_ERROR_PIPELINE,
                  "argument is not a matrix, table, list or result of any stage");
    return -1;
}

/* Checks a replacement for argument `index`, in that argument's position. */
static bool check_replacement(fv_context *fv, fvi_graph_op *op, int index, const void *data)
{
    fvi_argument *argument = &op->arguments[index];
    const void *current = argument->data;
    argument->data = data;
    bool is_valid =
        (!argument->check || argument->check(fv, &op->stage, data)) &&
        (!argument->get_items || check_not_feeding(fv, "argument", op->argument_nodes[index]));
    argument->data = current;
    if (!is_valid)
        fvi_append_stage_to_error(fv, op, argument->name);
    return is_valid;
}

fv_status fv_pipeline_bind_value(fv_pipeline *pipeline, fv_slot slot, const void *argument)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    fvi_node *node = fvi_find_slot(fv, pipeline, slot, FVI_VALUE_NODE);
    if (!node || !fvi_check_pointer(fv, "argument", argument))
        return fvi_get_status(fv);
    for (fvi_graph_op *op = pipeline->graph.first; op; op = op->next)
        for (int i = 0; i < op->stage.argument_count; i++)
            if (op->argument_nodes[i] == node && !check_replacement(fv, op, i, argument))
                return fvi_get_status(fv);
    if (node->value.is_copied)
        memcpy(node->value.data, argument, node->value.bytes);
    else
        node->value.data = (void *)argument;
    bool is_prepared = pipeline->graph.is_finished && !fvi_is_dry_run(fv);
    for (fvi_graph_op *op = pipeline->graph.first; op; op = op->next) {
        for (int i = 0; i < op->stage.argument_count; i++)
            if (op->argument_nodes[i] == node)
                op->arguments[i].data = node->value.data;
        if (is_prepared && op->desc.prepare && fvi_get_operand_name(op, node))
            op->desc.prepare(&op->stage, (void *)op->stage.table);
    }
    return FV_OK;
}
