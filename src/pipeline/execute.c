/* Runs a planned graph. */
#include "src/pipeline/graph.h"
#include "src/runtime/window.h"

/* ---- Bands ---- */

/* One worker in one band of a pass. */
typedef struct {
    const fvi_pass *pass;
    uint8_t *memory;
    fv_window *spans;
    int *cursors; /* by span: the row after the last that was computed, or -1 */
    int band;
} band_worker;

static fvi_plane get_buffer_plane(const band_worker *worker, const fvi_pass_buffer *buffer,
                                  bool is_owned)
{
    const fv_image *image = &buffer->node->image;
    if (!buffer->ring_rows || (is_owned && buffer->is_halo_only))
        return fvi_get_plane(image);
    return (fvi_plane){worker->memory + buffer->ring_offset, (ptrdiff_t)fvi_get_row_bytes(image),
                       buffer->ring_rows - 1};
}

/* The rows of an overwritten buffer that a band itself overwrites. */
static fv_window get_overwritten_rows(const fvi_pass *pass, const fvi_pass_buffer *buffer, int band)
{
    return fvi_get_port_rows(
        fvi_get_owned_rows(buffer->overwriter, fvi_get_band_rows(&pass->bands, band)),
        buffer->overwriter_shift);
}

/* Where a band keeps its copy of row `y`, which is overwritten by another band. */
static uint8_t *get_saved_halo_row(const fvi_pass_buffer *buffer, int band, fv_window band_rows,
                                   int y)
{
    int index = buffer->rows_above + y - (y < band_rows.top ? band_rows.top : band_rows.bottom);
    size_t row = (size_t)band * (size_t)(buffer->rows_above + buffer->rows_below) + (size_t)index;
    return buffer->saved_halos + row * fvi_get_row_bytes(&buffer->node->image);
}

static void save_band_halos(const fvi_pass *pass, const fvi_pass_buffer *buffer)
{
    const fv_image *image = &buffer->node->image;
    for (int band = 0; band < pass->bands.count; band++) {
        fv_window band_rows = get_overwritten_rows(pass, buffer, band);
        for (int y = fvi_max(band_rows.top - buffer->rows_above, 0); y < band_rows.top; y++)
            memcpy(get_saved_halo_row(buffer, band, band_rows, y), fv_image_row(image, y),
                   fvi_get_row_bytes(image));
        for (int y = band_rows.bottom;
             y < fvi_min(band_rows.bottom + buffer->rows_below, image->height); y++)
            memcpy(get_saved_halo_row(buffer, band, band_rows, y), fv_image_row(image, y),
                   fvi_get_row_bytes(image));
    }
}

static void copy_to_ring(const band_worker *worker, const fvi_pass_buffer *buffer)
{
    const fv_image *image = &buffer->node->image;
    fvi_plane ring = get_buffer_plane(worker, buffer, false);
    fv_window span = worker->spans[buffer->span],
              band_rows = get_overwritten_rows(worker->pass, buffer, worker->band);
    for (int y = fvi_max(worker->cursors[buffer->span], span.top); y < span.bottom; y++) {
        bool is_halo = buffer->saved_halos && (y < band_rows.top || y >= band_rows.bottom);
        if (is_halo || !buffer->is_halo_only)
            memcpy(fvi_get_plane_row(&ring, y),
                   is_halo ? get_saved_halo_row(buffer, worker->band, band_rows, y)
                           : fv_image_row(image, y),
                   fvi_get_row_bytes(image));
    }
    worker->cursors[buffer->span] = span.bottom;
}

/* A halo goes to the ring alone; the rows that the strip owns are also copied to the stored image.
 */
static void copy_from_ring(const band_worker *worker, const fvi_pass_buffer *buffer, fv_window rows)
{
    const fv_image *image = &buffer->node->image;
    fvi_plane ring = get_buffer_plane(worker, buffer, false);
    for (int y = rows.top; y < rows.bottom; y++)
        memcpy(fv_image_row(image, y), fvi_get_plane_row(&ring, y), fvi_get_row_bytes(image));
}

static void advance_op(const band_worker *worker, const fvi_graph_op *op, fv_window strip)
{
    const fvi_stage *stage = &op->stage;
    int *cursor = &worker->cursors[op->span];
    fv_window span = worker->spans[op->span], band_rows = {0, INT_MAX};
    for (int i = 0; i < stage->input_count; i++)
        if (op->in_buffers[i]->is_halo_only)
            band_rows = get_overwritten_rows(worker->pass, op->in_buffers[i], worker->band);
    fvi_band band;
    band.stage = stage;
    band.state = worker->memory + op->state_offset;
    for (band.top = fvi_max(*cursor, span.top); band.top < span.bottom; band.top = band.bottom) {
        bool is_owned = band.top >= band_rows.top && band.top < band_rows.bottom;
        band.bottom = fvi_min(span.bottom, is_owned                   ? band_rows.bottom
                                           : band.top < band_rows.top ? band_rows.top
                                                                      : INT_MAX);
        band.restart = band.top != *cursor;
        for (int i = 0; i < stage->input_count; i++)
            band.in[i] = get_buffer_plane(worker, op->in_buffers[i], is_owned);
        for (int i = 0; i < stage->output_count; i++)
            band.out[i] = get_buffer_plane(worker, op->out_buffers[i], is_owned);
        stage->iterate(&band);
        *cursor = band.bottom;
    }
    for (int i = 0; i < stage->output_count; i++) {
        const fvi_pass_buffer *buffer = op->out_buffers[i];
        if (buffer->ring_rows && !buffer->is_halo_only && op->out[i]->is_stored)
            copy_from_ring(worker, buffer,
                           fvi_get_port_rows(fvi_get_owned_rows(op, strip), stage->out[i].shift_y));
    }
}

static void run_rows(const fvi_pass *pass, void *memory, int band, fv_window rows)
{
    band_worker worker = {pass, memory, memory, (void *)((fv_window *)memory + pass->span_count),
                          band};
    for (int i = 0; i < pass->span_count; i++)
        worker.cursors[i] = -1;
    for (fv_window strip = {0, rows.top}; strip.bottom < rows.bottom;) {
        /* Strips end where the planner traced them, so the rings are large enough. */
        strip.top = strip.bottom;
        strip.bottom +=
            fvi_min(pass->strip_rows - strip.top % pass->strip_rows, rows.bottom - strip.top);
        fvi_trace_strip(pass, strip, worker.spans);
        for (const fvi_pass_buffer *buffer = pass->buffers; buffer; buffer = buffer->next)
            if (buffer->overwriter && buffer->ring_rows)
                copy_to_ring(&worker, buffer);
        for (const fvi_graph_op *op = pass->first; op != pass->last->next; op = op->next)
            advance_op(&worker, op, strip);
    }
}

typedef struct {
    const fvi_pass *pass;
    fvi_worker_states workers;
} pass_job;

static void run_band(const void *user, int worker_index, int band)
{
    const pass_job *job = user;
    run_rows(job->pass, fvi_get_worker_state(job->workers, worker_index), band,
             fvi_get_band_rows(&job->pass->bands, band));
}

static fvi_worker_states get_op_states(const fvi_graph *graph, const fvi_graph_op *op)
{
    return (fvi_worker_states){graph->workers.data + op->state_offset, graph->workers.stride_bytes,
                               op->pass->bands.worker_count};
}

static void init_worker_states(const fvi_graph *graph, const fvi_pass *pass, int first_worker,
                               int end_worker)
{
    for (int i = first_worker; i < end_worker; i++) /* the previous pass had another layout */
        FVI_UNPOISON(fvi_get_worker_state(graph->workers, i), graph->workers.stride_bytes);
    for (const fvi_graph_op *op = pass->first; op != pass->last->next; op = op->next)
        for (int i = first_worker; i < end_worker; i++)
            fvi_init_worker(&op->stage, fvi_get_worker_state(get_op_states(graph, op), i));
}

bool fvi_execute_graph(fv_context *fv, fvi_graph *graph)
{
    if (!fvi_check_bindings(fv, graph))
        return false;
    for (const fvi_pass *pass = graph->passes; pass && !fvi_is_dry_run(fv); pass = pass->next) {
        if (pass->first->is_fed && !graph->refresh_op(fv, graph, pass->first))
            return false;
        for (const fvi_pass_buffer *buffer = pass->buffers; buffer; buffer = buffer->next)
            if (buffer->saved_halos)
                save_band_halos(pass, buffer);
        init_worker_states(graph, pass, 0, pass->bands.worker_count);
        fvi_schedule_bands(fv->resources, &pass->bands, run_band,
                           &(pass_job){pass, graph->workers});
        for (const fvi_graph_op *op = pass->first; op != pass->last->next; op = op->next)
            fvi_finish_stage(&op->stage, get_op_states(graph, op));
    }
    return true;
}

/* ---- Windows ---- */

static bool check_window(fv_context *fv, const fvi_pass *pass, fv_window *window)
{
    if (pass->next)
        return fvi_set_error(fv, FV_ERROR_RANGE,
                             "a window cannot split stage %d (%s), which waits for full images",
                             pass->next->first->number, pass->next->first->stage.function);
    for (const fvi_pass_buffer *buffer = pass->buffers; buffer; buffer = buffer->next)
        if (buffer->overwriter && buffer->ring_rows)
            return fvi_set_error(fv, FV_ERROR_OVERLAP,
                                 "a window cannot split stage %d (%s), which filters in place",
                                 buffer->overwriter->number, buffer->overwriter->stage.function);
    fv_window requested = *window;
    for (const fvi_graph_op *op = pass->first; op != pass->last->next; op = op->next) {
        if (!op->root && !op->desc.serial)
            continue;
        *window = requested;
        if (!fvi_resolve_window(fv, &op->stage, window))
            return false;
        if (op->stage.height != pass->height ||
            op->stage.out[0].shift_y != pass->last->stage.out[0].shift_y)
            return fvi_set_error(
                fv, FV_ERROR_RANGE,
                "a window cannot split stage %d (%s): the outputs differ in height", op->number,
                op->stage.function);
    }
    return true;
}

bool fvi_execute_window(fv_context *fv, const fvi_graph *graph, int worker_index, fv_window window)
{
    const fvi_pass *pass = graph->passes;
    if (!pass)
        return true;
    if (!fvi_check_bindings(fv, graph) || !check_window(fv, pass, &window))
        return false;
    if (!fvi_is_dry_run(fv)) {
        init_worker_states(graph, pass, worker_index, worker_index + 1);
        run_rows(pass, fvi_get_worker_state(graph->workers, worker_index), 0, window);
    }
    return true;
}
