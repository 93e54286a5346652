/* A recorded graph and its plan, shared by pipelines and composite operations.
 *
 *     record.c   stages become ops, and their operands become nodes
 *     views.c    identifies images and crops, and finds those that share memory
 *     feed.c     parameters that change between runs, or come from earlier results
 *     plan.c     ops are grouped into passes, and tracing every strip sizes the rings
 *     trace.c    which rows of each op a strip needs
 *     execute.c  each pass runs in bands, and each band in strips of a few rows
 */
#pragma once

#include "src/runtime/overlap.h"
#include "src/runtime/resolve.h"
#include "src/runtime/scheduler.h"

#include <fovea/pipeline.h>

typedef struct fvi_node fvi_node;
typedef struct fvi_graph_op fvi_graph_op;
typedef struct fvi_pass_buffer fvi_pass_buffer;
typedef struct fvi_pass fvi_pass;

typedef struct fvi_parameter_block fvi_parameter_block;

typedef enum {
    FVI_IMAGE_NODE,
    FVI_TENSOR_NODE,
    FVI_VALUE_NODE,
    FVI_FRAME_NODE,
    FVI_PARAMETERS_NODE
} fvi_node_kind;

/* Memory that an earlier op writes, and that a later one reads as parameters. */
typedef struct {
    fvi_node *source; /* null if there is no such op */
    const void *data;
} fvi_feed;

/* Something that ops read or write. Each write of an image makes a new node, a version. Normally
 * only the first is read from the caller's memory and only the last is written to it, so that the
 * others can be rings. */
struct fvi_node {
    fvi_node *next;
    int slot;
    fvi_node_kind kind;
    union {
        fv_image image; /* as recorded; once planned, where this version is stored */
        fv_tensor tensor;
        struct {
            void *data; /* the graph's own copy, or the caller's memory */
            size_t bytes;
            bool is_copied;
            bool is_sealed; /* a slot refers to it, so later stages get copies of their own */
            fvi_feed feed;  /* refreshes the copy before each use */
        } value;
        struct {
            fvi_node *planes[FV_MAX_PLANES];
            fv_format format;
            fv_color_matrix matrix;
            fv_color_range range;
            fv_chroma_siting siting;
            int width, height;
        } frame;
        fvi_parameter_block *block;
    };
    const void *origin;     /* the pixels or the argument as they were recorded */
    fvi_node *first;        /* the first version, which represents all of them */
    fvi_graph_op *producer; /* the last op that wrote it */
    bool is_stored;         /* planned: it exists in full, not only as a ring */

    /* Set in the first version. */
    fvi_node *latest;
    bool is_external;     /* it is in the caller's memory, and is no crop */
    bool is_declared;     /* as an input or an output */
    bool is_aliased;      /* something else accesses its memory, so every version is stored there */
    bool is_feed_source;  /* see fvi_feed */
    uint64_t recorded_id; /* what its view carried, or was stamped with */
    fv_image binding;     /* that memory */
    fvi_node *parent;     /* of a crop; never a crop itself */
    int x, y;             /* of a crop, in its parent */
};

/* One node as one pass uses it. */
struct fvi_pass_buffer {
    fvi_pass_buffer *next;
    fvi_node *node;
    int span;                 /* its index in a worker's spans */
    const fvi_graph_op *user; /* the first op that uses it, and the operand's name, for messages */
    const char *name;
    bool read, written, full_frame;
    fvi_graph_op *overwriter; /* writes the memory that this buffer reads, through `replacement` */
    fvi_pass_buffer *replacement;
    int overwriter_shift;
    int ring_rows;     /* a power of two; 0 if the buffer is used where it is stored */
    bool is_halo_only; /* the ring holds only the rows of other bands */
    size_t ring_offset;
    int rows_above, rows_below; /* what a band reads of its neighbors' rows before they change */
    uint8_t *saved_halos;
};

struct fvi_graph_op {
    fvi_graph_op *next, *previous;
    int number;
    unsigned features; /* of the variants that it uses */
    fvi_stage stage;
    fvi_stage_desc desc; /* a copy, whose ports and arguments point into nodes */
    fv_border border;
    fvi_argument arguments[FVI_MAX_ARGUMENTS];
    fvi_node *in[FVI_MAX_PORTS], *out[FVI_MAX_PORTS], *argument_nodes[FVI_MAX_ARGUMENTS];

    fvi_parameter_block *block; /* set in a block's first op */
    size_t params_capacity, table_capacity, shared_capacity, worker_capacity; /* in bytes */
    bool is_fed; /* it starts a pass, and its parameters are refreshed before that */

    fvi_pass *pass;
    fvi_pass_buffer *in_buffers[FVI_MAX_PORTS], *out_buffers[FVI_MAX_PORTS];
    int span;
    bool root; /* writes something that outlives the pass, so strips partition its rows */
    size_t state_offset;
};

/* Ops that run fused. Its rows are those of its tallest root. */
struct fvi_pass {
    fvi_pass *next;
    fvi_graph_op *first, *last;
    fvi_pass_buffer *buffers;
    int span_count;
    int height, strip_rows;
    fvi_bands bands;
};

struct fvi_graph {
    fv_context *fv;    /* where errors go while it is recorded and planned */
    bool is_transient; /* a composite call's: it lives in scratch, and its inputs are undeclared */
    bool is_unfused, is_finished;
    uint32_t tag;               /* added to a node's slot to make its id */
    fvi_parameter_block *block; /* the one that is being recorded */
    fvi_arena arena;
    fvi_node *nodes; /* newest first */
    fvi_graph_op *first, *last;
    fvi_pass *passes;
    fvi_worker_states workers;
    bool (*refresh_op)(fv_context *fv, fvi_graph *graph, fvi_graph_op *op); /* for `is_fed` */
};

struct fv_pipeline {
    fvi_graph graph;
    fv_context recorder;
};

/* ---- record.c ---- */

/* Makes `fv` record into `graph`. */
void fvi_begin_recording(fvi_graph *graph, fv_context *fv, bool is_transient);
/* Zeroed memory that lives as long as the graph. */
void *fvi_graph_allocate(fvi_graph *graph, size_t bytes);
fvi_node *fvi_add_node(fvi_graph *graph, fvi_node_kind kind);
fvi_node *fvi_add_tensor(fvi_graph *graph, const fv_tensor *tensor);
/* The node of a tensor that the graph has seen, or null. Fails on a modified view. */
fvi_node *fvi_find_tensor(fvi_graph *graph, const char *name, const fv_tensor *tensor);
/* Sets the error "NAME of stage N PROBLEM" for the stage that is being recorded. Returns null. */
fvi_node *fvi_report_operand_error(const fvi_graph *graph, const char *name, const char *problem);

/* A view's id is a node's number in the high 32 bits; then, as fv_crop() adds them, y and x. */
FVI_INLINE uint64_t fvi_get_node_id(const fvi_graph *graph, const fvi_node *node)
{
    return (uint64_t)(graph->tag + (uint32_t)node->slot) << 32;
}

fvi_node *fvi_find_node(const fvi_graph *graph, fvi_node_kind kind, uint64_t id);

/* ---- views.c ---- */

/* Adds a node for an image that the graph has not seen. */
fvi_node *fvi_add_image(fvi_graph *graph, const fv_image *image);
/* The first version of exactly this view, or null. */
fvi_node *fvi_find_exact_image(const fvi_graph *graph, const fv_image *image);
/* The same, but adds a node for a new crop of a known image. Fails on any other modified view. */
fvi_node *fvi_find_image(fvi_graph *graph, const char *name, const fv_image *image);
/* Makes crops of the undeclared images that are inside `parent`. Returns whether any is written. */
bool fvi_attach_crops(fvi_graph *graph, fvi_node *parent);

/* Sets `is_aliased` in each image that overlaps another node. */
void fvi_mark_aliases(fvi_graph *graph);
/* A node other than `first` that overlaps its binding while it has versions elsewhere, or null. */
const fvi_node *fvi_find_unplanned_alias(const fvi_graph *graph, const fvi_node *first);
/* Propagates bindings and crop positions to the versions that use them. */
void fvi_update_views(fvi_graph *graph);

fvi_region fvi_get_node_region(const fvi_node *node);
bool fvi_is_same_memory(const fvi_node *a, const fvi_node *b);

/* Whether a version is stored in its binding, or for other nodes in the caller's memory. */
FVI_INLINE bool fvi_uses_binding(const fvi_node *node)
{
    const fvi_node *first = node->first;
    return first->is_aliased || (first->is_external && (!node->producer || node == first->latest));
}

/* The image whose binding a version or a crop refers to. */
FVI_INLINE fvi_node *fvi_get_root_node(const fvi_node *node)
{
    return node->first->parent ? node->first->parent : node->first;
}

/* ---- feed.c ---- */

/* The operations that a pipeline's recorder has, and a direct composite call does not link. */
extern const struct fvi_feed_ops fvi_pipeline_feed_ops;
bool fvi_refresh_op(fv_context *fv, fvi_graph *graph, fvi_graph_op *op);

/* ---- slot.c ---- */

/* The node of a slot, or null after setting the error. */
fvi_node *fvi_find_slot(fv_context *fv, const fv_pipeline *pipeline, fv_slot slot,
                        fvi_node_kind kind);
/* Appends "for NAME of stage N" to the error message, or without a name "for stage N". */
FVI_COLD void fvi_append_stage_to_error(fv_context *fv, const fvi_graph_op *op, const char *name);

/* ---- plan.c ---- */

/* Plans the graph, allocates its memory and prepares its tables. */
bool fvi_plan_graph(fvi_graph *graph);
/* The name of the operand that is any version of a node, or null if it does not use it. */
const char *fvi_get_operand_name(const fvi_graph_op *op, const fvi_node *first);

/* ---- trace.c ---- */

/* The rows of a root that some rows of its pass own. */
fv_window fvi_get_owned_rows(const fvi_graph_op *op, fv_window rows);
/* Fills `spans` with the rows of each op and buffer that a strip needs. Both ends of a span are
 * non-decreasing from one strip to the next. */
void fvi_trace_strip(const fvi_pass *pass, fv_window strip, fv_window *spans);

/* Rows of a stage's grid as rows of one of its ports. */
FVI_INLINE fv_window fvi_get_port_rows(fv_window rows, int shift)
{
    return (fv_window){rows.top >> shift, (rows.bottom + shift) >> shift};
}

/* ---- bindings.c ---- */

/* Rejects operands that are unbound, invalid, or overlap in a way that was not planned. */
bool fvi_check_bindings(fv_context *fv, const fvi_graph *graph);
/* The further checks of a pipeline, whose bindings can change after it is planned. */
bool fvi_check_rebindings(fv_context *fv, const fvi_graph *graph);

/* ---- execute.c ---- */

/* Both call fvi_check_bindings() first. */
bool fvi_execute_graph(fv_context *fv, fvi_graph *graph);
bool fvi_execute_window(fv_context *fv, const fvi_graph *graph, int worker, fv_window window);

/* ---- pipeline.c ---- */

/* Starts a call. Errors persist in the recorder until the pipeline is finished; then they are its
 * context's. Null for a null pipeline. */
fv_context *fvi_begin_pipeline_call(fv_pipeline *pipeline, const char *function);
/* Whether that call may still change the graph. */
bool fvi_check_recording(fv_context *fv);
/* Whether the pipeline is finished, as running it and moving crops require. */
bool fvi_check_finished(fv_context *fv, const fv_pipeline *pipeline);
