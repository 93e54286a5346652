/* A context is one call's state and a pointer to shared resources. fv_create() makes the root
 * context, which owns the resources. A pipeline's recorder and each concurrent window run are
 * further contexts on the same resources, so they share no status or message. */
#pragma once

#include "src/base/compiler.h"
#include "src/base/heap.h"

#include <stdatomic.h>

typedef struct fvi_graph fvi_graph;
struct fvi_stage;

typedef enum {
    FVI_MODE_RUN,
    FVI_MODE_CHECK, /* validates, infers shapes and counts memory */
    FVI_MODE_RECORD /* validates, infers shapes and appends stages to a graph */
} fvi_mode;

enum { FVI_MESSAGE_BYTES = 256 };

/* The function pointers keep the planner and the window checks out of programs that use neither. */
typedef struct {
    const char *function; /* the outermost public function, for messages */
    fv_status status;
    fvi_mode mode;
    unsigned allowed_features, used_features;

    /* Set in FVI_MODE_RECORD. */
    fv_status (*record_stage)(fv_context *fv, const struct fvi_stage *stage);
    fvi_graph *graph;
    int composite_depth;
    const struct fvi_feed_ops *feed_ops; /* set in a pipeline's recorder */
    bool has_variable_parameters;

    /* Set while calls write only the rows of `window`. */
    bool (*resolve_window)(fv_context *fv, const struct fvi_stage *stage, fv_window *window);
    fv_window window;

    char message[FVI_MESSAGE_BYTES];
} fvi_call;

typedef struct {
    fv_context *root;
    fvi_mode root_mode; /* FVI_MODE_RUN or FVI_MODE_CHECK */
    unsigned available_features;

    int worker_count;
    uint32_t min_band_pixels; /* the minimum work that repays waking another thread */
    const struct fvi_scheduler_ops *scheduler_ops;
    fv_parallel_for *parallel_for;
    void *parallel_user;
    void (*stop_pool)(fv_context *fv);

    fvi_heap heap;
    fvi_scratch scratch;
    uint64_t last_graph_tag;
    atomic_flag is_message_locked; /* see fvi_publish_message() */
} fvi_resources;

struct fv_context {
    fvi_call call;
    fvi_resources *resources;
};

/* Starts a public call. Returns false if `fv` is null, or is recording and has already failed. */
bool fvi_begin_call(fv_context *fv, const char *function);

/* Starts a call that changes the resources, which a recorder rejects. */
bool fvi_begin_root_call(fv_context *fv, const char *function);

/* Sets the status and the message "function: text", unless the call has already failed. Always
 * returns false. newlib lacks the length modifiers z and t: print sizes as %lu, strides as %ld. */
FVI_COLD __attribute__((format(printf, 3, 4))) bool fvi_set_error(fv_context *fv, fv_status status,
                                                                  const char *format, ...);

/* Copies the message to the root context, where fv_error() reads it. Of concurrent failures, one
 * is copied. */
void fvi_publish_message(const fv_context *fv);

fv_status fvi_get_status(const fv_context *fv);

/* False if the call is checked or recorded, in which case views need no pixels. */
FVI_INLINE bool fvi_is_running(const fv_context *fv)
{
    return fv->call.mode == FVI_MODE_RUN;
}

/* Whether the root is a checking context, so that not even a finished graph runs. */
FVI_INLINE bool fvi_is_dry_run(const fv_context *fv)
{
    return fv->resources->root_mode == FVI_MODE_CHECK;
}
