/** @file
 * Pipelines: record operations once, then run them fused, a few rows at a time.
 */
#ifndef FOVEA_PIPELINE_H
#define FOVEA_PIPELINE_H

#include "core.h"
#include "frame.h"

/** A recorded chain of operations and the memory to run it. */
typedef struct fv_pipeline fv_pipeline;

/** Names something that can be bound anew between runs. Negative after an error, which
 * fv_pipeline_finish() reports. */
typedef int fv_slot;

/** A new pipeline that takes its memory, workers and CPU features from `fv`, and leaves its error
 * messages there. @return Null if memory is short, which the other functions accept and report. */
FV_API fv_pipeline *fv_pipeline_create(fv_context *fv);

/** Frees a pipeline. Null is ignored. */
FV_API void fv_pipeline_destroy(fv_pipeline *pipeline);

/** A context whose operations check their arguments, give empty outputs their shape, and append
 * themselves to the pipeline. The pipeline owns it. After one error it rejects every call. */
FV_API fv_context *fv_pipeline_recorder(fv_pipeline *pipeline);

/** Declares an input once, before any operation uses it. Any pixels it has are its first binding.
 */
FV_API fv_slot fv_pipeline_input(fv_pipeline *pipeline, fv_image *image);

/** Declares that an image which operations have written, in full or in crops, is an output. */
FV_API fv_slot fv_pipeline_output(fv_pipeline *pipeline, const fv_image *image);

/** Points a slot at other pixels of the same shape and type, with any stride. */
FV_API fv_status fv_pipeline_bind(fv_pipeline *pipeline, fv_slot slot, const fv_image *image);

/** As fv_pipeline_input(), for a frame. */
FV_API fv_slot fv_pipeline_input_frame(fv_pipeline *pipeline, fv_frame *frame);

/** As fv_pipeline_output(), for a frame. */
FV_API fv_slot fv_pipeline_output_frame(fv_pipeline *pipeline, const fv_frame *frame);

/** As fv_pipeline_bind(), for a frame of the same format, matrix and range. */
FV_API fv_status fv_pipeline_bind_frame(fv_pipeline *pipeline, fv_slot slot, const fv_frame *frame);

/** As fv_pipeline_input(), for a tensor. */
FV_API fv_slot fv_pipeline_input_tensor(fv_pipeline *pipeline, fv_tensor *tensor);

/** As fv_pipeline_output(), for a tensor. */
FV_API fv_slot fv_pipeline_output_tensor(fv_pipeline *pipeline, const fv_tensor *tensor);

/** As fv_pipeline_bind(), for a tensor. */
FV_API fv_status fv_pipeline_bind_tensor(fv_pipeline *pipeline, fv_slot slot,
                                         const fv_tensor *tensor);

/** The slot of a crop that stages read or write, for fv_pipeline_move_crop(). The crop is of a
 * declared input or output, or of an image that a stage has written. Equal crops are one crop. */
FV_API fv_slot fv_pipeline_crop(fv_pipeline *pipeline, const fv_image *crop);

/** As fv_pipeline_crop(), for a crop of a frame of at least 2×2 pixels. */
FV_API fv_slot fv_pipeline_crop_frame(fv_pipeline *pipeline, const fv_frame *crop);

/** Moves a crop of a finished pipeline to (`x`, `y`) in its image. Its size stays. */
FV_API fv_status fv_pipeline_move_crop(fv_pipeline *pipeline, fv_slot slot, int x, int y);

/** Makes some calls on `fv`, with parameters that it takes or computes from `values`. It must make
 * the same calls on the same views each time, and have no other effect. */
typedef fv_status fv_parameter_function(fv_context *fv, const void *values, void *user);

/** Records the calls of `function`, whose parameters can then change between runs. The pipeline
 * copies `bytes` bytes of `values`, and keeps `user`, which must outlive it.
 *
 * If an earlier stage writes any of those bytes, each run takes the values from there once that
 * stage has finished. Invalid ones fail the run before these calls write anything. `values` must
 * hold valid ones now too. */
FV_API fv_slot fv_pipeline_parameters(fv_pipeline *pipeline, fv_parameter_function *function,
                                      void *user, const void *values, size_t bytes);

/** Calls the slot's function with new values of the same size, and gives its stages the resulting
 * parameters. It allocates nothing. If the values are invalid, or would change the plan, as a
 * kernel's size does, it fails and the stages stay as they were. */
FV_API fv_status fv_pipeline_set_parameters(fv_pipeline *pipeline, fv_slot slot, const void *values,
                                            size_t bytes);

/** The slot of an argument that recorded operations were given by address: a matrix, a table, a
 * histogram, a list or another result. For a matrix or a table it covers the calls so far, and
 * later calls get copies of their own. */
FV_API fv_slot fv_pipeline_value(fv_pipeline *pipeline, const void *argument);

/** Replaces such an argument with another of the same type and size. A matrix or a table is checked
 * and copied now; a list or a result is used in place by each run. */
FV_API fv_status fv_pipeline_bind_value(fv_pipeline *pipeline, fv_slot slot, const void *argument);

/** With `false`, each stage runs alone over full intermediate images. The results are the same:
 * this is for measuring what fusion gains. Call it before fv_pipeline_finish(). */
FV_API fv_status fv_pipeline_use_fusion(fv_pipeline *pipeline, bool fused);

/** Ends recording, plans the run and takes all its memory. To work in place, bind an input and an
 * output to the same pixels before this call. @return The first error since creation. */
FV_API fv_status fv_pipeline_finish(fv_pipeline *pipeline);

/** Runs a finished pipeline on its current bindings, within any window of fv_use_window().
 * Allocates nothing. */
FV_API fv_status fv_pipeline_run(fv_pipeline *pipeline);

/** Writes one window of the outputs on the calling thread, with the memory of worker number
 * `worker`. Calls with different workers may run at once. Rejected as by fv_use_window(). */
FV_API fv_status fv_pipeline_run_window(fv_pipeline *pipeline, int worker, fv_window window);

/** The memory of a finished pipeline. */
typedef struct fv_pipeline_memory {
    size_t total_bytes;  /**< Everything, with all workers. */
    size_t worker_bytes; /**< One worker's rings and state. */
} fv_pipeline_memory;

/** What a pipeline has taken, or would take if it was created on a checking context. */
FV_API fv_pipeline_memory fv_pipeline_memory_used(const fv_pipeline *pipeline);

/** Writes a finished pipeline's passes, stages, variants and rings as text, as `snprintf` does.
 * @return The length of the whole text. */
FV_API size_t fv_pipeline_describe(const fv_pipeline *pipeline, char *text, size_t capacity);

#endif
