/* A stage is the unit that a direct call or a pipeline runs. An entry point validates its arguments
 * (src/base/check.h), fills in a descriptor and submits it. The runtime resolves the descriptor
 * into a stage, which is what the descriptor's callbacks receive. */
#pragma once

#include "src/base/check.h"
#include "src/base/region.h"
#include "src/runtime/dispatch.h"

#include <limits.h>

typedef struct fvi_stage fvi_stage;

/* ---- Operands ---- */

/* An image that a stage reads or writes. An image that it updates is both an input and an output,
 * and kernels must read the one and write the other: in a pipeline they may be different memory. */
typedef struct {
    const char *name; /* of the public parameter, for messages */
    const fv_image *image;
    /* 1 where the image has half the stage's width or height, rounded up. Not in point stages. */
    uint8_t shift_x, shift_y;
    /* Random access through `image` itself. The image is then stored in full, and its producer and
     * consumer run in different passes. Stages also pass tables to each other this way. */
    bool full_frame;
    bool center_only; /* a stencil input that is read only at the output's coordinates */
} fvi_port;

typedef enum {
    FVI_COPIED,      /* a matrix or a table: a pipeline stores a copy, which can be replaced */
    FVI_READ,        /* a list or a prepared object, which each run reads in place */
    FVI_WRITTEN,     /* a result, or a list that is filled or updated */
    FVI_TENSOR_READ, /* `data` is an fv_tensor, whose strides can change between runs */
    FVI_TENSOR_WRITTEN
} fvi_argument_kind;

/* An operand that is not an image. Callbacks access it through fvi_get_argument(), never through
 * `params`, so that a pipeline can rebind it and order the stages that share it. */
typedef struct {
    const char *name;
    fvi_argument_kind kind;
    const void *data;
    size_t bytes; /* unused for tensors */
    /* Optional; reports through fvi_set_error(). Called on submission, and by a pipeline for each
     * new copy and, for an argument that is used in place, before each run. */
    bool (*check)(fv_context *fv, const fvi_stage *stage, const void *data);
    /* Set for a list, whose `data` points to further memory: returns the region of that. */
    fvi_region (*get_items)(const fvi_stage *stage, int index);
} fvi_argument;

enum { FVI_MAX_ARGUMENTS = 6 };

/* ---- What callbacks receive ---- */

/* The rows of a port: a full image, or a pipeline's ring of recent rows. */
typedef struct {
    uint8_t *data;
    ptrdiff_t stride_bytes;
    int ring_mask; /* INT_MAX for a full image */
} fvi_plane;

FVI_INLINE void *fvi_get_plane_row(const fvi_plane *plane, int y)
{
    return plane->data + (y & plane->ring_mask) * plane->stride_bytes;
}

/* The number of rows from `y` up to `bottom` that precede the ring's next wraparound. */
FVI_INLINE int fvi_count_rows_before_wrap(const fvi_plane *plane, int y, int bottom)
{
    return fvi_min(bottom - 1 - y, plane->ring_mask - (y & plane->ring_mask)) + 1;
}

FVI_INLINE fvi_plane fvi_get_plane(const fv_image *image)
{
    return (fvi_plane){image->data, image->stride_bytes, INT_MAX};
}

/* Rows `top` to `bottom` of a stage, for one worker. A pipeline passes 8 to 64 at a time. */
typedef struct {
    const fvi_stage *stage;
    fvi_plane in[FVI_MAX_PORTS], out[FVI_MAX_PORTS];
    int top, bottom;
    bool restart; /* this worker's previous band did not end at `top`, so `state` is stale */
    void *state;  /* `state_bytes`, aligned to a cache line and initially indeterminate */
} fvi_band;

typedef struct {
    uint8_t *data;
    size_t stride_bytes;
    int count;
} fvi_worker_states;

FVI_INLINE void *fvi_get_worker_state(fvi_worker_states states, int worker)
{
    return states.data + (size_t)worker * states.stride_bytes;
}

/* ---- The descriptor, which the runtime never modifies ---- */

typedef struct {
    fvi_port in[FVI_MAX_PORTS], out[FVI_MAX_PORTS]; /* the first without an image ends each list */
    const fvi_argument *arguments;
    int argument_count; /* at most FVI_MAX_ARGUMENTS */
    const void *params; /* copied by a pipeline, so it holds no pointer to the caller's memory */
    size_t params_bytes;

    /* The grid that is iterated; by default the size of out[0], or of in[0] if there is no output.
     * A stage over a list has one row per item. */
    int width, height;
    size_t row_cost;    /* the work of one row, in pixels of a simple filter; 0 means `width` */
    uint8_t row_align;  /* bands start at multiples of this power of two; 0 means 1 */
    uint8_t group_rows; /* bands should be multiples of this power of two, for speed only */
    bool serial;        /* one worker processes all rows, from the top down */

    /* Point and stencil stages. */
    bool elementwise; /* point: all channels are treated alike, so counts are in elements */
    fvi_kernel kernel;
    int radius_x, radius_y;  /* stencil: how far the kernel reads on each side */
    const fv_border *border; /* stencil; null means replicate */
    bool replicates_ends;    /* stencil: `border` applies only at the top and left */

    /* Other stages. `iterate` computes a band, with the typed kernels that `params` points to. */
    void (*iterate)(const fvi_band *band);
    /* The rows of an input that output row y needs, clipped to the image. Both ends must be
     * non-decreasing in y. Null means row y, extended by `radius_y`. */
    fv_window (*get_source_rows)(const fvi_stage *stage, int input, int y);
    /* An output may be the same view as an input of the same pixel size: `iterate` reads each pixel
     * before it writes it, and reads no other row. */
    bool in_place;

    /* Memory that is read-only to workers. `prepare` fills it once, and again when a copied
     * argument is replaced. It may use shapes, but not pixels or strides. */
    size_t table_bytes;
    void (*prepare)(const fvi_stage *stage, void *table);

    /* Memory that all workers may write, at disjoint addresses. Indeterminate when a run starts. */
    size_t shared_bytes;

    /* Memory of each worker. A stage with `merge_states` is a reduction: it sees each row once,
     * `init_state` initializes every state before a run, and `merge_states` writes the result. The
     * assignment of rows to workers varies, so the result must not depend on it. */
    size_t state_bytes;
    void (*init_state)(const fvi_stage *stage, void *state);
    void (*merge_states)(const fvi_stage *stage, fvi_worker_states states);

    /* Serial work on the complete outputs and shared memory, after every row has run once. */
    void (*finalize)(const fvi_stage *stage);
} fvi_stage_desc;

/* Sets a descriptor's parameters in its initializer. */
#define FVI_PARAMS(value) .params = &(value), .params_bytes = sizeof(value)

/* An `init_state` callback. */
void fvi_clear_state(const fvi_stage *stage, void *state);

/* ---- The resolved stage: a descriptor with its defaults, its variant and its memory ---- */

struct fvi_stage {
    const fvi_stage_desc *desc;
    const char *function; /* the public function that submitted it */

    const fvi_port *in, *out; /* these five point into `desc`, or are copied from it */
    int input_count, output_count;
    const fvi_argument *arguments;
    int argument_count;
    const void *params;

    int width, height, row_cost, row_align, group_rows;
    bool in_place;
    const fvi_variant *variant; /* of `desc->kernel`, or null */
    void (*iterate)(const fvi_band *band);
    size_t iterator_bytes; /* the iterator's scratch, which follows each worker's state */

    const void *table;
    void *shared;
};

FVI_INLINE void *fvi_get_argument(const fvi_stage *stage, int index)
{
    FVI_ASSERT(index < stage->argument_count);
    return (void *)stage->arguments[index].data;
}

/* Rejects overlaps, then runs, checks or records a stage that has its own `iterate`: resampling,
 * gathering and full-frame work. point.h and src/pipeline/composite.h submit the other classes. */
fv_status fvi_submit_stage(fv_context *fv, const fvi_stage_desc *desc);
