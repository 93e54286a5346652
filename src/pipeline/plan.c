/* Groups ops into passes, sizes their rings by tracing every strip, and allocates the memory. */
#include "src/pipeline/graph.h"

/* A strip is this many rows of the tallest stage: few enough to stay in cache, and enough to pay
 * for the calls. Narrow images take more, and so does a pass with few intermediate bytes. */
enum { STRIP_ROWS = 8, MAX_STRIP_ROWS = 64, STRIP_PIXELS = 16384, STRIP_BYTES = 112 << 10 };

/* ---- Passes ---- */

/* One use of a node by an op: its inputs, then its outputs, then its arguments. */
typedef struct {
    fvi_node *node;
    const char *name;
    bool written, full_frame;
} node_use;

static int count_uses(const fvi_graph_op *op)
{
    return op->stage.input_count + op->stage.output_count + op->stage.argument_count;
}

static node_use get_use(const fvi_graph_op *op, int i)
{
    const fvi_stage *stage = &op->stage;
    if (i < stage->input_count)
        return (node_use){op->in[i], stage->in[i].name, false, stage->in[i].full_frame};
    i -= stage->input_count;
    if (i < stage->output_count)
        return (node_use){op->out[i], stage->out[i].name, true, stage->out[i].full_frame};
    i -= stage->output_count;
    return (node_use){op->argument_nodes[i], op->arguments[i].name,
                      fvi_is_written(&op->arguments[i]), true};
}

const char *fvi_get_operand_name(const fvi_graph_op *op, const fvi_node *first)
{
    for (int i = 0; i < count_uses(op); i++)
        if (get_use(op, i).node->first == first)
            return get_use(op, i).name;
    return NULL;
}

static bool can_fuse_use(const fvi_pass_buffer *buffer, node_use use)
{
    if (!buffer->written && !use.written)
        return true;
    bool is_row_wise = !buffer->full_frame && !use.full_frame;
    if (buffer->node == use.node) /* a halo must not make a reduction see rows twice */
        return is_row_wise && !fvi_has_full_frame_result(&use.node->producer->stage);
    if (buffer->node->first != use.node->first &&
        fvi_get_root_node(buffer->node) == fvi_get_root_node(use.node))
        return false; /* crops can move onto each other between runs */
    if (fvi_is_same_memory(buffer->node, use.node))
        return is_row_wise && !buffer->written;
    if (!fvi_uses_binding(buffer->node) || !fvi_uses_binding(use.node))
        return true;
    fvi_region a = fvi_get_node_region(buffer->node), b = fvi_get_node_region(use.node);
    return !fvi_regions_overlap(&a, &b);
}

static fvi_region get_pointed_region(const fvi_graph_op *op, int index)
{
    const fvi_argument *argument = &op->arguments[index];
    return argument->get_items ? argument->get_items(&op->stage, index)
                               : fvi_get_node_region(op->argument_nodes[index]);
}

/* The items of a list are in no node, and another argument may point to them. */
static bool has_argument_dependency(const fvi_graph_op *a, const fvi_graph_op *b)
{
    for (int i = 0; i < a->stage.argument_count; i++) {
        for (int k = 0; k < b->stage.argument_count; k++) {
            fvi_region first = get_pointed_region(a, i), second = get_pointed_region(b, k);
            if ((fvi_is_written(&a->arguments[i]) || fvi_is_written(&b->arguments[k])) &&
                fvi_regions_overlap(&first, &second))
                return true;
        }
    }
    return false;
}

static bool can_join_pass(const fvi_pass *pass, const fvi_graph_op *op)
{
    if (op->is_fed)
        return false;
    for (const fvi_graph_op *earlier = pass->first; earlier != op; earlier = earlier->next)
        if (has_argument_dependency(earlier, op))
            return false;
    for (int i = 0; i < count_uses(op); i++)
        for (const fvi_pass_buffer *buffer = pass->buffers; buffer; buffer = buffer->next)
            if (!can_fuse_use(buffer, get_use(op, i)))
                return false;
    return true;
}

static fvi_pass_buffer *get_pass_buffer(fvi_graph *graph, fvi_graph_op *op, node_use use)
{
    fvi_pass *pass = op->pass;
    fvi_pass_buffer *buffer = pass->buffers;
    while (buffer && buffer->node != use.node)
        buffer = buffer->next;
    if (!buffer) {
        buffer = fvi_graph_allocate(graph, sizeof *buffer);
        if (!buffer)
            return NULL;
        *buffer = (fvi_pass_buffer){pass->buffers, use.node, pass->span_count++, .user = op,
                                    .name = use.name};
        pass->buffers = buffer;
    }
    buffer->read |= !use.written;
    buffer->written |= use.written;
    buffer->full_frame |= use.full_frame;
    use.node->is_stored |= buffer->full_frame || !buffer->written || fvi_uses_binding(use.node);
    return buffer;
}

static bool add_to_pass(fvi_graph *graph, fvi_pass *pass, fvi_graph_op *op)
{
    const fvi_stage *stage = &op->stage;
    op->pass = pass;
    op->span = pass->span_count++;
    pass->last = op;
    for (int i = 0; i < count_uses(op); i++) {
        fvi_pass_buffer *buffer = get_pass_buffer(graph, op, get_use(op, i));
        if (!buffer)
            return false;
        if (i < stage->input_count)
            op->in_buffers[i] = buffer;
        else if (i < stage->input_count + stage->output_count)
            op->out_buffers[i - stage->input_count] = buffer;
    }
    for (int i = 0; i < stage->output_count; i++) {
        for (fvi_pass_buffer *buffer = pass->buffers; buffer; buffer = buffer->next) {
            if (buffer->written || !fvi_is_same_memory(buffer->node, op->out[i]) ||
                (buffer->full_frame && !stage->in_place))
                continue;
            buffer->replacement = op->out_buffers[i];
            buffer->overwriter = buffer->full_frame || stage->out[i].full_frame ? NULL : op;
            buffer->overwriter_shift = stage->out[i].shift_y;
        }
    }
    return true;
}

static bool group_into_passes(fvi_graph *graph)
{
    fvi_pass *pass = NULL, **end = &graph->passes;
    for (fvi_graph_op *op = graph->first; op; op = op->next) {
        if (!pass || graph->is_unfused || !can_join_pass(pass, op)) {
            pass = *end = fvi_graph_allocate(graph, sizeof *pass);
            if (!pass)
                return false;
            pass->first = op;
            end = &pass->next;
        }
        if (!add_to_pass(graph, pass, op))
            return false;
    }
    return true;
}

/* ---- Rings ---- */

static void choose_strips(fvi_pass *pass)
{
    int max_height = 1, max_width = 1, group_rows = 1;
    for (fvi_graph_op *op = pass->first; op != pass->last->next; op = op->next) {
        bool is_consumed = false;
        op->root = fvi_has_full_frame_result(&op->stage) || op->desc.serial;
        for (int i = 0; i < op->stage.output_count; i++) {
            op->root |= op->out[i]->is_stored;
            is_consumed |= op->out_buffers[i]->read;
        }
        op->root |= !is_consumed;
        if (op->root)
            pass->height = fvi_max(pass->height, op->stage.height);
        max_height = fvi_max(max_height, op->stage.height);
        max_width = fvi_max(max_width, op->stage.row_cost);
        group_rows = fvi_max(group_rows, op->stage.group_rows);
        for (int i = 0; i < op->stage.input_count; i++)
            if (!op->stage.in[i].full_frame && op->in_buffers[i]->written)
                max_width = fvi_max(max_width, op->in[i]->image.width);
    }
    int rows = fvi_clamp(STRIP_PIXELS / max_width & -STRIP_ROWS, STRIP_ROWS, MAX_STRIP_ROWS);
    size_t intermediate_row_bytes = 0;
    for (const fvi_pass_buffer *buffer = pass->buffers; buffer; buffer = buffer->next)
        intermediate_row_bytes +=
            buffer->read && buffer->written ? fvi_get_row_bytes(&buffer->node->image) : 0;
    if (rows == STRIP_ROWS && intermediate_row_bytes > 0 &&
        intermediate_row_bytes <= STRIP_BYTES / (2 * STRIP_ROWS))
        rows *= 2;
    rows = fvi_max((int)((int64_t)rows * pass->height / max_height), 1);
    pass->strip_rows = (int)fvi_round_up((size_t)rows, (size_t)group_rows);
}

static void update_buffer_extent(fvi_pass_buffer *buffer, fv_window used, fv_window owned)
{
    buffer->rows_above = fvi_max(buffer->rows_above, owned.top - used.top);
    buffer->rows_below = fvi_max(buffer->rows_below, used.bottom - owned.bottom);
    buffer->ring_rows = fvi_max(buffer->ring_rows, used.bottom - used.top);
}

/* Extends each buffer's row count and halo to what a strip uses. Returns the maximum number of rows
 * that an op computes beyond those that the strip owns. */
static int measure_strip(fvi_pass *pass, fv_window strip, fv_window *spans)
{
    int halo_rows = 0;
    fvi_trace_strip(pass, strip, spans);
    for (fvi_graph_op *op = pass->first; op != pass->last->next; op = op->next) {
        fv_window used = spans[op->span], owned = fvi_get_owned_rows(op, strip);
        for (int i = 0; i < op->stage.output_count; i++) {
            int shift = op->stage.out[i].shift_y;
            update_buffer_extent(op->out_buffers[i], fvi_get_port_rows(used, shift),
                                 fvi_get_port_rows(owned, shift));
        }
        halo_rows = fvi_max(halo_rows, (used.bottom - used.top) - (owned.bottom - owned.top));
    }
    for (fvi_pass_buffer *buffer = pass->buffers; buffer; buffer = buffer->next)
        if (buffer->overwriter)
            update_buffer_extent(buffer, spans[buffer->span],
                                 fvi_get_port_rows(fvi_get_owned_rows(buffer->overwriter, strip),
                                                   buffer->overwriter_shift));
    return halo_rows;
}

/* Measures `rows` in strips of `strip_rows`, and returns their maximum halo. */
static int measure_strips(fvi_pass *pass, fv_window rows, int strip_rows, fv_window *spans)
{
    int halo_rows = 0;
    for (fv_window strip = {0, rows.top}; strip.bottom < rows.bottom;) {
        strip.top = strip.bottom;
        strip.bottom += fvi_min(strip_rows, rows.bottom - strip.top);
        halo_rows = fvi_max(halo_rows, measure_strip(pass, strip, spans));
    }
    return halo_rows;
}

/* A window may end inside a strip, and have a halo there that no strip boundary has. A pipeline
 * can be given any window; a direct call has one, whose two ends are enough. */
static void measure_window_boundaries(const fvi_graph *graph, fvi_pass *pass, fv_window *spans)
{
    const fvi_call *call = &graph->fv->call;
    if (graph->passes->next || (graph->is_transient && !call->resolve_window))
        return;
    int align = 1, shift = pass->last->stage.out[0].shift_y;
    for (const fvi_graph_op *op = pass->first; op; op = op->next) {
        if (op->root && (op->stage.height != pass->height || fvi_has_full_frame_result(&op->stage)))
            return; /* it takes no window */
        align = op->root ? fvi_max(align, op->stage.row_align) : align;
    }
    if (!graph->is_transient) {
        measure_strips(pass, (fv_window){0, pass->height}, align, spans);
        return;
    }
    for (int end = 0; end < 2; end++) {
        int y = ((end ? call->window.bottom : call->window.top) << shift) & -align;
        measure_strips(pass, (fv_window){fvi_max(y - align, 0), fvi_min(y + align, pass->height)},
                       align, spans);
    }
}

static bool needs_ring(const fvi_pass_buffer *buffer)
{
    bool has_halo = buffer->rows_above || buffer->rows_below;
    if (buffer->full_frame)
        return false;
    if (buffer->written)
        return has_halo || !buffer->node->is_stored;
    if (!buffer->overwriter)
        return false;
    for (int i = 0; i < buffer->overwriter->stage.input_count; i++)
        has_halo |=
            buffer->overwriter->in_buffers[i] == buffer && !buffer->overwriter->stage.in_place;
    return has_halo;
}

/* Whether only its overwriter, row for row, uses a buffer and its replacement. Then it does not
 * matter how early a band's own rows change. */
static bool is_private_update(const fvi_pass *pass, const fvi_pass_buffer *buffer)
{
    const fvi_graph_op *updater = buffer->overwriter;
    if (!updater || !updater->stage.in_place || updater->desc.get_source_rows ||
        updater->stage.row_align > 1 || buffer->replacement->read)
        return false;
    for (const fvi_pass_buffer *other = pass->buffers; other; other = other->next)
        if (other != buffer && other->replacement == buffer->replacement)
            return false;
    for (const fvi_graph_op *op = pass->first; op != pass->last->next; op = op->next)
        for (int i = 0; op != updater && i < op->stage.input_count; i++)
            if (op->in_buffers[i] == buffer)
                return false;
    return true;
}

static size_t reserve_offset(fvi_bump_allocator *allocator, size_t count, size_t item_bytes)
{
    size_t offset = allocator->used_bytes;
    fvi_reserve_bytes(allocator, count, item_bytes);
    return offset;
}

/* Lays out one worker's memory: spans, cursors, rings and states. Returns its size. */
static size_t lay_out_worker(fvi_pass *pass)
{
    fvi_bump_allocator allocator = {0};
    reserve_offset(&allocator, (size_t)pass->span_count, sizeof(fv_window) + sizeof(int));
    for (fvi_pass_buffer *buffer = pass->buffers; buffer; buffer = buffer->next) {
        int used_rows = buffer->ring_rows;
        buffer->ring_rows = needs_ring(buffer);
        if (!buffer->ring_rows)
            continue;
        if (is_private_update(pass, buffer))
            buffer->is_halo_only = buffer->replacement->is_halo_only = true;
        while (buffer->ring_rows < used_rows)
            buffer->ring_rows *= 2;
        const fv_image *image = &buffer->node->image;
        buffer->ring_offset =
            reserve_offset(&allocator, (size_t)fvi_min(buffer->ring_rows, image->height),
                           fvi_get_row_bytes(image));
    }
    for (fvi_graph_op *op = pass->first; op != pass->last->next; op = op->next)
        op->state_offset = reserve_offset(&allocator, 1, fvi_get_worker_bytes(&op->stage));
    return allocator.used_bytes;
}

static bool plan_pass(fvi_graph *graph, fvi_pass *pass)
{
    fv_window *spans = fvi_graph_allocate(graph, (size_t)pass->span_count * sizeof *spans);
    if (!spans)
        return false;
    choose_strips(pass);
    /* A single op that overwrites nothing needs no ring, so it takes each band in one call. */
    bool is_single_stage = pass->first == pass->last, serial = false;
    /* What it writes in a composite call is the caller's, even if it has no pixels. */
    for (const fvi_pass_buffer *buffer = pass->buffers; buffer; buffer = buffer->next)
        is_single_stage &= !buffer->overwriter && (buffer->node->is_stored || graph->is_transient);
    fv_window rows = {0, pass->height};
    int halo_rows = 0;
    if (!is_single_stage) {
        halo_rows = measure_strips(pass, rows, pass->strip_rows, spans);
        measure_window_boundaries(graph, pass, spans);
    }
    uint64_t pixels = 0;
    for (const fvi_graph_op *op = pass->first; op != pass->last->next; op = op->next) {
        pixels += (uint64_t)op->stage.row_cost * (uint64_t)op->stage.height;
        serial |= op->desc.serial;
    }
    int align = is_single_stage ? pass->first->stage.group_rows : pass->strip_rows;
    pass->bands = serial ? fvi_make_single_band(rows)
                         : fvi_split_rows(graph->fv->resources, rows, align, pixels, halo_rows);
    if (is_single_stage)
        pass->strip_rows = fvi_max(pass->height, 1);
    size_t bytes = lay_out_worker(pass);
    if (bytes > graph->workers.stride_bytes)
        graph->workers.stride_bytes = bytes;
    return true;
}

/* ---- Memory ---- */

/* Lays out the run memory at `base`, or with null only measures it. */
static size_t lay_out_graph(fvi_graph *graph, uint8_t *base)
{
    fvi_bump_allocator allocator = {base, 0};
    graph->workers.data =
        fvi_reserve_bytes(&allocator, (size_t)graph->workers.count, graph->workers.stride_bytes);
    for (fvi_node *node = graph->nodes; node; node = node->next) {
        if (node->first == node && node->is_aliased && !node->is_external && !node->parent) {
            fv_image *image = &node->binding; /* of a virtual image with crops or overlays */
            image->stride_bytes = (ptrdiff_t)fvi_get_row_bytes(image);
            image->data =
                fvi_reserve_bytes(&allocator, (size_t)image->height, fvi_get_row_bytes(image));
        }
        if (!node->is_stored || fvi_uses_binding(node))
            continue;
        if (node->kind == FVI_TENSOR_NODE) {
            const fv_tensor *tensor = &node->tensor;
            node->tensor = fv_wrap_tensor(fvi_reserve_bytes(&allocator, 1, fv_tensor_bytes(tensor)),
                                          tensor->type, tensor->rank, tensor->shape);
            continue;
        }
        node->image.stride_bytes = (ptrdiff_t)fvi_get_row_bytes(&node->image);
        node->image.data = fvi_reserve_bytes(&allocator, (size_t)node->image.height,
                                             fvi_get_row_bytes(&node->image));
    }
    for (fvi_graph_op *op = graph->first; op; op = op->next) {
        op->stage.table = fvi_reserve_bytes(&allocator, 1, op->desc.table_bytes);
        op->stage.shared = fvi_reserve_bytes(&allocator, 1, op->desc.shared_bytes);
    }
    for (fvi_pass *pass = graph->passes; pass; pass = pass->next)
        for (fvi_pass_buffer *buffer = pass->buffers; buffer; buffer = buffer->next)
            if (buffer->overwriter && buffer->ring_rows && pass->bands.count > 1)
                buffer->saved_halos = fvi_reserve_bytes(
                    &allocator,
                    (size_t)pass->bands.count * (size_t)(buffer->rows_above + buffer->rows_below),
                    fvi_get_row_bytes(&buffer->node->image));
    return allocator.used_bytes;
}

bool fvi_plan_graph(fvi_graph *graph)
{
    fv_context *fv = graph->fv;
    fvi_mark_aliases(graph);
    if (!group_into_passes(graph))
        return false;
    /* Every worker has memory, since the caller may run windows on any of them. */
    graph->workers.count = fv->resources->worker_count;
    for (fvi_pass *pass = graph->passes; pass; pass = pass->next)
        if (!plan_pass(graph, pass))
            return false;
    uint8_t *base = fvi_allocate_run_memory(fv, graph->is_transient ? NULL : &graph->arena,
                                            lay_out_graph(graph, NULL));
    if (!base)
        return fvi_get_status(fv) == FV_OK;
    lay_out_graph(graph, base);
    fvi_update_views(graph);
    for (fvi_graph_op *op = graph->first; op; op = op->next)
        if (op->desc.prepare)
            op->desc.prepare(&op->stage, (void *)op->stage.table);
    return true;
}
