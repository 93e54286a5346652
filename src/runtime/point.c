/* The iterator of point stages. Packed rows are joined into one long row. The tails of many rows
 * are gathered in a buffer on the stack, so that they cost one kernel call. */
#include "src/runtime/point.h"

#include "src/base/copy.h"
#include "src/base/region.h"
#include "src/runtime/resolve.h"

enum { MAX_PORT_COUNT = 2 * FVI_MAX_PORTS };

/* Few enough rows that their tails are still cached after their bodies. */
enum { BATCH_ROWS = 32 };

/* A unit is a pixel, or an element in an elementwise stage. */
typedef struct {
    uint8_t *data;
    ptrdiff_t stride_bytes;
    size_t unit_bytes;
} port_rows;

/* Rows of equal length of every port: inputs first, then outputs. */
typedef struct {
    const fvi_variant *variant;
    const fvi_variant *tail_variant; /* set where padding must not reach the kernel */
    fvi_kernel_args args;
    void *pointers[MAX_PORT_COUNT]; /* the storage of args.in and args.out */
    int input_count, port_count;
    port_rows ports[MAX_PORT_COUNT];
} point_iterator;

FVI_INLINE void set_port_pointers(point_iterator *it)
{
    it->args.in = (void *)it->pointers;
    it->args.out = (void *)(it->pointers + it->input_count);
}

/* Runs `count` units of each row, from unit `offset`. */
static FVI_NOINLINE void run_bodies(point_iterator *it, const fvi_variant *variant,
                                    const port_rows *ports, size_t offset, size_t count,
                                    int row_count)
{
    FVI_ASSERT(count % (size_t)FVI_GET_VECTOR_WIDTH(variant) == 0 && count <= FVI_MAX_COUNT);
    it->args.count = count;
    for (int i = 0; i < it->port_count; i++)
        it->pointers[i] = ports[i].data + offset * ports[i].unit_bytes;
    while (variant->run(&it->args), --row_count > 0)
        for (int i = 0; i < it->port_count; i++)
            it->pointers[i] = (uint8_t *)it->pointers[i] + ports[i].stride_bytes;
}

/* Runs `tail_count` units of each row, from unit `offset`. */
static FVI_NOINLINE void run_tails(point_iterator *it, size_t offset, size_t tail_count,
                                   int row_count)
{
    _Alignas(16) uint8_t buffer[FVI_TAIL_BUFFER_BYTES];
    port_rows staged[MAX_PORT_COUNT];
    size_t width = (size_t)FVI_GET_VECTOR_WIDTH(it->variant), vector_bytes = 0;
    for (int i = 0; i < it->port_count; i++)
        vector_bytes += width * it->ports[i].unit_bytes;
    FVI_ASSERT(vector_bytes > 0 && vector_bytes <= sizeof buffer);
    size_t capacity = sizeof buffer / vector_bytes * width; /* NOLINT: a stage has a port */
    for (size_t i = 0, used_bytes = 0; i < (size_t)it->port_count;
         used_bytes += capacity * staged[i++].unit_bytes)
        staged[i] =
            (port_rows){buffer + used_bytes, (ptrdiff_t)(tail_count * it->ports[i].unit_bytes),
                        it->ports[i].unit_bytes};

    for (int y = 0, batch_rows; y < row_count; y += batch_rows) {
        batch_rows = fvi_min(row_count - y, (int)(capacity / tail_count));
        size_t count = tail_count * (size_t)batch_rows, aligned_count = count - count % width;
        for (int i = 0; i < it->input_count; i++) {
            const port_rows *port = &it->ports[i];
            if (aligned_count < count) /* zero is valid padding in every type */
                memset(staged[i].data + aligned_count * port->unit_bytes, 0,
                       width * port->unit_bytes);
            fvi_copy_rows(staged[i].data, staged[i].stride_bytes,
                          port->data + y * port->stride_bytes + offset * port->unit_bytes,
                          port->stride_bytes, (size_t)staged[i].stride_bytes, batch_rows);
        }
        if (aligned_count < count && it->tail_variant)
            run_bodies(it, it->tail_variant, staged, aligned_count, count - aligned_count, 1);
        else if (aligned_count < count)
            aligned_count += width;
        if (aligned_count)
            run_bodies(it, it->variant, staged, 0, aligned_count, 1);
        for (int i = it->input_count; i < it->port_count; i++) {
            const port_rows *port = &it->ports[i];
            fvi_copy_rows(port->data + y * port->stride_bytes + offset * port->unit_bytes,
                          port->stride_bytes, staged[i].data, staged[i].stride_bytes,
                          (size_t)staged[i].stride_bytes, batch_rows);
        }
    }
}

/* `count` may exceed FVI_MAX_COUNT only if `row_count` is 1. */
static FVI_NOINLINE void run_rows(point_iterator *it, size_t count, int row_count)
{
    size_t width = (size_t)FVI_GET_VECTOR_WIDTH(it->variant), aligned_count = count - count % width;
    for (size_t offset = 0, chunk; offset < aligned_count; offset += chunk) {
        chunk = aligned_count - offset <= FVI_MAX_COUNT ? aligned_count - offset
                                                        : FVI_MAX_COUNT / width * width;
        run_bodies(it, it->variant, it->ports, offset, chunk, row_count);
    }
    if (aligned_count < count)
        run_tails(it, aligned_count, count - aligned_count, row_count);
}

void fvi_run_point_tail(const fvi_point_call *call, const fvi_kernel_args *body, size_t tail_count)
{
    point_iterator it;
    it.variant = call->variant;
    it.tail_variant = NULL;
    it.args = *body;
    it.port_count = 0;
    for (int i = 0; i < FVI_MAX_PORTS && call->in_bytes[i]; i++)
        it.ports[it.port_count++] =
            (port_rows){(uint8_t *)fvi_get_input(body, i), 0, call->in_bytes[i]};
    it.input_count = it.port_count;
    for (int i = 0; i < FVI_MAX_PORTS && call->out_bytes[i]; i++)
        it.ports[it.port_count++] = (port_rows){fvi_get_output(body, i), 0, call->out_bytes[i]};
    set_port_pointers(&it);
    if (call->tail_variant)
        run_bodies(&it, call->tail_variant, it.ports, body->count, tail_count, 1);
    else
        run_tails(&it, body->count, tail_count, 1);
}

FVI_INLINE size_t get_unit_bytes(const fvi_stage_desc *desc, const fv_image *image)
{
    return desc->elementwise ? fvi_get_element_bytes(image->type) : fvi_get_pixel_bytes(image);
}

FVI_INLINE size_t get_units_per_row(const fvi_stage_desc *desc, const fv_image *image)
{
    return (size_t)image->width * (size_t)(desc->elementwise ? image->channels : 1);
}

static void iterate_points(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const fvi_stage_desc *desc = stage->desc;
    size_t count = get_units_per_row(desc, (stage->input_count ? stage->in : stage->out)->image);
    point_iterator it;
    it.variant = stage->variant;
    it.tail_variant = desc->merge_states ? FVI_GET_SCALAR_VARIANT(desc->kernel) : NULL;
    it.args =
        (fvi_kernel_args){.params = stage->params, .table = stage->table, .state = band->state};
    it.input_count = stage->input_count;
    it.port_count = stage->input_count + stage->output_count;
    set_port_pointers(&it);
    for (int y = band->top, row_count; y < band->bottom; y += row_count) {
        bool is_packed = true;
        row_count = band->bottom - y;
        for (int i = 0; i < it.port_count; i++) {
            int output = i - it.input_count;
            const fvi_plane *plane = output < 0 ? &band->in[i] : &band->out[output];
            const fvi_port *port = output < 0 ? &desc->in[i] : &desc->out[output];
            it.ports[i] = (port_rows){fvi_get_plane_row(plane, y), plane->stride_bytes,
                                      get_unit_bytes(desc, port->image)};
            is_packed &= (size_t)plane->stride_bytes == count * it.ports[i].unit_bytes;
            row_count = fvi_count_rows_before_wrap(plane, y, y + row_count);
        }
        if (!is_packed)
            row_count = fvi_min(row_count, BATCH_ROWS);
        run_rows(&it, is_packed ? count * (size_t)row_count : count, is_packed ? 1 : row_count);
    }
}

/* Whether resolving and scheduling have nothing to decide: the call runs now, as one band, with one
 * output and no memory. */
FVI_INLINE bool is_trivial_stage(const fv_context *fv, const fvi_stage_desc *desc)
{
    const fvi_call *call = &fv->call;
    const fv_image *dst = desc->out[0].image;
    return !(call->mode | call->status | (uintptr_t)call->resolve_window | desc->table_bytes |
             desc->state_bytes | (unsigned)desc->argument_count | (uintptr_t)desc->out[1].image) &&
           (uint32_t)dst->width * (uint32_t)dst->height <= fv->resources->min_band_pixels;
}

/* Feeds a trivial stage's descriptor straight to the iterator, which halves the fixed cost of a
 * small call. Returns false, having run nothing, if a stride is negative or the address ranges of
 * two different views intersect; fvi_dispatch_stage() then decides. */
FVI_INLINE bool run_trivial_stage(fv_context *fv, const fvi_stage_desc *desc)
{
    const fv_image *dst = desc->out[0].image, *src;
    const port_rows out = {dst->data, dst->stride_bytes, get_unit_bytes(desc, dst)};
    size_t count = get_units_per_row(desc, dst), row_count = (size_t)dst->height;
    size_t row_gaps = (size_t)out.stride_bytes - count * out.unit_bytes;
    uintptr_t out_start = (uintptr_t)out.data;
    uintptr_t out_end = out_start + row_count * (size_t)out.stride_bytes;
    point_iterator it;
    int input_count = 0;
    for (; input_count < FVI_MAX_PORTS && (src = desc->in[input_count].image); input_count++) {
        const port_rows in = it.ports[input_count] =
            (port_rows){src->data, src->stride_bytes, get_unit_bytes(desc, src)};
        uintptr_t start = (uintptr_t)in.data;
        if (start == out_start
                ? in.stride_bytes != out.stride_bytes || in.unit_bytes != out.unit_bytes
                : fvi_ranges_intersect(start, start + row_count * (size_t)in.stride_bytes,
                                       out_start, out_end))
            return false;
        it.pointers[input_count] = in.data;
        row_gaps |= (size_t)in.stride_bytes - count * in.unit_bytes;
    }
    if (row_gaps > PTRDIFF_MAX)
        return false;
    const fvi_variant *variant = fvi_select_variant_inline(fv, desc->kernel);
    it.pointers[input_count] = out.data;
    it.args.params = desc->params;
    it.args.count = count * row_count;
    it.input_count = input_count;
    set_port_pointers(&it);
    if (!row_gaps && it.args.count % (size_t)FVI_GET_VECTOR_WIDTH(variant) == 0) {
        variant->run(&it.args);
        return true;
    }
    it.variant = variant;
    it.tail_variant = NULL;
    it.ports[input_count] = out;
    it.port_count = input_count + 1;
    run_rows(&it, row_gaps ? count : count * row_count, row_gaps ? (int)row_count : 1);
    return true;
}

static FVI_NOINLINE fv_status dispatch_point_stage(fv_context *fv, const fvi_stage_desc *desc)
{
    fvi_stage stage;
    fvi_resolve_stage(fv, desc, &stage);
    FVI_ASSERT(stage.variant->row_count <= 1);
    stage.iterate = iterate_points;
    stage.in_place = true;
    return fvi_dispatch_stage(fv, &stage, true);
}

fv_status fvi_submit_point(fv_context *fv, const fvi_stage_desc *desc)
{
    _Static_assert(FVI_MODE_RUN == 0 && FV_OK == 0, "is_trivial_stage() tests them with one OR");
    if (is_trivial_stage(fv, desc) && run_trivial_stage(fv, desc))
        return FV_OK;
    return dispatch_point_stage(fv, desc);
}
