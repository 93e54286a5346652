/* Which rows of each op a strip needs. The planner and the executor both use this. */
#include "src/pipeline/graph.h"

static int get_owned_boundary(const fvi_graph_op *op, int y)
{
    int height = op->stage.height, pass_height = op->pass->height;
    if (y >= pass_height || height == pass_height)
        return fvi_min(y, height);
    return (int)((int64_t)y * height / pass_height) & -op->stage.group_rows;
}

fv_window fvi_get_owned_rows(const fvi_graph_op *op, fv_window rows)
{
    return (fv_window){get_owned_boundary(op, rows.top), get_owned_boundary(op, rows.bottom)};
}

static void extend_span(fv_window *span, fv_window rows)
{
    span->top = fvi_min(span->top, rows.top);
    span->bottom = fvi_max(span->bottom, rows.bottom);
}

/* A reflected border is within the radius too, once that is clipped to the image. */
static fv_window get_source_rows(const fvi_stage *stage, int input, int y)
{
    if (stage->desc->get_source_rows)
        return stage->desc->get_source_rows(stage, input, y);
    const fvi_port *port = &stage->in[input];
    int radius = port->center_only ? 0 : stage->desc->radius_y, shift = port->shift_y;
    radius = (radius + shift) >> shift;
    return (fv_window){fvi_max((y >> shift) - radius, 0),
                       fvi_min((y >> shift) + radius + 1, port->image->height)};
}

/* The two ends are traced separately, so an op with no work yet still retains the rows that
 * it will need. */
static void trace_op(const fvi_graph_op *op, fv_window strip, fv_window *spans)
{
    const fvi_stage *stage = &op->stage;
    fv_window rows = op->root ? fvi_get_owned_rows(op, strip) : (fv_window){stage->height, 0};
    for (int i = 0; i < stage->output_count; i++) {
        fv_window read = spans[op->out_buffers[i]->span];
        int shift = stage->out[i].shift_y;
        if (op->out_buffers[i]->read)
            extend_span(&rows, (fv_window){read.top << shift, read.bottom << shift});
    }
    rows.top &= -stage->row_align;
    rows.bottom = fvi_min((rows.bottom + stage->row_align - 1) & -stage->row_align, stage->height);
    spans[op->span] = rows;
    for (int i = 0; i < stage->input_count; i++) {
        fv_window *span = &spans[op->in_buffers[i]->span];
        if (!stage->in[i].full_frame && rows.top < stage->height)
            span->top = fvi_min(span->top, get_source_rows(stage, i, rows.top).top);
        if (!stage->in[i].full_frame && rows.bottom > 0)
            span->bottom = fvi_max(span->bottom, get_source_rows(stage, i, rows.bottom - 1).bottom);
    }
}

void fvi_trace_strip(const fvi_pass *pass, fv_window strip, fv_window *spans)
{
    for (const fvi_pass_buffer *buffer = pass->buffers; buffer; buffer = buffer->next) {
        spans[buffer->span] = (fv_window){INT_MAX / 2, 0}; /* a table of items can be very tall */
        /* Rows that are about to be overwritten are fetched first, needed yet or not. */
        if (buffer->overwriter)
            spans[buffer->span] = fvi_get_port_rows(fvi_get_owned_rows(buffer->overwriter, strip),
                                                    buffer->overwriter_shift);
    }
    for (const fvi_graph_op *op = pass->last; op != pass->first->previous; op = op->previous)
        trace_op(op, strip, spans);
}
