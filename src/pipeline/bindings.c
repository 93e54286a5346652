/* Validates a planned graph's bindings before each run. */
#include "src/pipeline/graph.h"

static bool is_bound(const fvi_node *node)
{
    return node->kind == FVI_VALUE_NODE ||
           (node->kind == FVI_IMAGE_NODE ? node->image.data : node->tensor.data);
}

static bool is_planned_in_place(const fvi_pass_buffer *read, const fvi_pass_buffer *written)
{
    if (!fvi_is_same_memory(read->node, written->node))
        return false;
    return read->replacement == written ||
           (read->user == written->user && read->user->pass->first == read->user->pass->last &&
            read->user->stage.in_place && !read->written);
}

static bool check_written_buffer(fv_context *fv, const fvi_pass *pass,
                                 const fvi_pass_buffer *buffer)
{
    fvi_region region = fvi_get_node_region(buffer->node);
    for (const fvi_pass_buffer *other_buffer = pass->buffers; other_buffer;
         other_buffer = other_buffer->next) {
        if (other_buffer == buffer || !fvi_uses_binding(other_buffer->node) ||
            is_planned_in_place(other_buffer, buffer))
            continue;
        fvi_region other = fvi_get_node_region(other_buffer->node);
        if (fvi_regions_overlap(&region, &other))
            return fvi_set_error(
                fv, FV_ERROR_OVERLAP,
                "%s of stage %d (%s) overlaps %s of stage %d (%s); to work in place, "
                "bind both to one view before finishing",
                buffer->name, buffer->user->number, buffer->user->stage.function,
                other_buffer->name, other_buffer->user->number, other_buffer->user->stage.function);
    }
    return true;
}

bool fvi_check_bindings(fv_context *fv, const fvi_graph *graph)
{
    for (const fvi_pass *pass = graph->passes; pass; pass = pass->next) {
        for (const fvi_pass_buffer *buffer = pass->buffers; buffer; buffer = buffer->next) {
            if (!fvi_uses_binding(buffer->node))
                continue;
            if (!is_bound(buffer->node) && !fvi_is_dry_run(fv))
                return fvi_set_error(fv, FV_ERROR_PIPELINE, "%s of stage %d (%s) is not bound",
                                     buffer->name, buffer->user->number,
                                     buffer->user->stage.function);
            if (buffer->written && !check_written_buffer(fv, pass, buffer))
                return false;
        }
    }
    return true;
}

FVI_COLD static bool report_node_overlap(fv_context *fv, const fvi_graph *graph, const char *prefix,
                                         const fvi_node *a, const fvi_node *b)
{
    const fvi_graph_op *ops[2] = {graph->first, graph->first};
    const char *names[2] = {NULL, NULL};
    for (int i = 0; i < 2; i++)
        while (!(names[i] = fvi_get_operand_name(ops[i], (i ? b : a)->first)) && ops[i]->next)
            ops[i] = ops[i]->next;
    return fvi_set_error(fv, FV_ERROR_OVERLAP,
                         "%s%s of stage %d (%s) overlaps %s of stage %d (%s), which it did not "
                         "when the pipeline was finished",
                         prefix, names[0] ? names[0] : "a view", ops[0]->number,
                         ops[0]->stage.function, names[1] ? names[1] : "a view", ops[1]->number,
                         ops[1]->stage.function);
}

static bool check_list_items(fv_context *fv, const fvi_graph *graph, const fvi_graph_op *op,
                             int index)
{
    fvi_region items = op->arguments[index].get_items(&op->stage, index);
    for (const fvi_node *node = graph->nodes; node; node = node->next) {
        fvi_region region = fvi_get_node_region(node);
        if (node->kind != FVI_VALUE_NODE && fvi_uses_binding(node) &&
            fvi_regions_overlap(&items, &region))
            return report_node_overlap(fv, graph, "an item of ", op->argument_nodes[index], node);
    }
    return true;
}

bool fvi_check_rebindings(fv_context *fv, const fvi_graph *graph)
{
    for (const fvi_graph_op *op = graph->first; op; op = op->next) {
        for (int i = 0; i < op->stage.argument_count; i++) {
            const fvi_argument *argument = &op->arguments[i];
            if (argument->check && argument->kind != FVI_COPIED &&
                !argument->check(fv, &op->stage, argument->data))
                return false;
            if (argument->get_items && fvi_is_written(argument) &&
                !check_list_items(fv, graph, op, i))
                return false;
        }
    }
    for (const fvi_node *node = graph->nodes; node; node = node->next) {
        const fvi_node *alias = node->first == node ? fvi_find_unplanned_alias(graph, node) : NULL;
        if (alias)
            return report_node_overlap(fv, graph, "", node, alias);
    }
    return true;
}
