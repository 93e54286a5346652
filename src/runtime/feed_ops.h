/* For entry points with parameters that a pipeline can change between runs. Only a pipeline's
 * recorder has `feed_ops`, so other programs link none of src/pipeline/feed.c.
 *
 * Most entry points need nothing from here: fv_pipeline_parameters() calls them again, and an
 * FVI_COPIED argument follows an earlier stage's result by itself. */
#pragma once

#include "src/base/context.h"

#include <fovea/pipeline.h>

struct fvi_feed_ops {
    struct fvi_node *(*find_result)(fvi_graph *graph, const void *data, size_t bytes);
    bool (*is_result)(fv_context *fv, const void *data, size_t bytes);
    const void *(*retain_array)(fv_context *fv, const void *data, size_t bytes);
    fv_status (*defer_call)(fv_context *fv, fv_parameter_function *function, void *call,
                            size_t call_bytes);
    void *(*allocate)(fv_context *fv, size_t bytes);
};

/* Whether this call may be repeated with other parameter values, which must then give the same
 * stages. An entry point that chooses its stages by value takes its general path in that case. */
FVI_INLINE bool fvi_has_variable_parameters(const fv_context *fv)
{
    return fv->call.has_variable_parameters;
}

/* Whether an array that the entry point reads by address is written by an earlier stage, so that it
 * does not hold its values yet. The entry point must then defer its work, or reject the array. */
FVI_INLINE bool fvi_is_result(fv_context *fv, const void *data, size_t bytes)
{
    return fv->call.feed_ops && fv->call.feed_ops->is_result(fv, data, bytes);
}

/* Rejects such an array. For those that decide shapes. */
FVI_INLINE bool fvi_check_not_result(fv_context *fv, const char *name, const void *data,
                                     size_t bytes)
{
    return !fvi_is_result(fv, data, bytes) ||
           fvi_set_error(
               fv, FV_ERROR_PIPELINE,
               "%s is the result of an earlier stage; record this call with fv_pipeline_parameters",
               name);
}

/* For a deferred call: the array itself if it is a result, and otherwise a lasting copy. */
FVI_INLINE const void *fvi_retain_array(fv_context *fv, const void *data, size_t bytes)
{
    return fv->call.feed_ops->retain_array(fv, data, bytes);
}

/* Records function(fv, NULL, call), and repeats it before each run of its stages, on a copy of
 * `call`: a struct of the views, which recording stamps, and of retained arrays. */
FVI_INLINE fv_status fvi_defer_call(fv_context *fv, fv_parameter_function *function, void *call,
                                    size_t call_bytes)
{
    return fv->call.feed_ops->defer_call(fv, function, call, call_bytes);
}
