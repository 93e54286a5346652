/** @file
 * Custom kernels: an application's own row function, run with Fovea's borders, tails, threads,
 * windows and fusion.
 */
#ifndef FOVEA_KERNEL_H
#define FOVEA_KERNEL_H

#include "core.h"

#define FV_MAX_KERNEL_IMAGES 4   /**< The maximum inputs of a kernel, and the maximum outputs. */
#define FV_MAX_KERNEL_VARIANTS 4 /**< The maximum variants of a kernel. */
#define FV_MAX_KERNEL_RADIUS 127 /**< The maximum radius of a stencil. */

/** One call of a row function. It has no tail and no border: `count` is a multiple of the vector
 * width, and every pixel within the radius is readable. Rows may be copies in scratch memory. */
typedef struct fv_kernel_args {
    /** `in[dy][i]` is column `x` of row `y` + dy of input i, for dy from −radius_y to
     * radius_y + row_count − 1. */
    const void *(*in)[FV_MAX_KERNEL_IMAGES];
    /** `out[dy][i]` is the same of output i, for dy below the variant's row_count. */
    void *(*out)[FV_MAX_KERNEL_IMAGES];
    const void *params; /**< The parameters of fv_run_kernel(), or a copy of them. */
    const void *table;  /**< Used by the library's own kernels. */
    void *state;        /**< fv_kernel::state_bytes of scratch that belongs to this worker. */
    size_t count;       /**< The pixels of each row. */
    int x;              /**< The first column. Stencils only: pointwise rows are joined. */
    int y;              /**< The first row. Stencils only. */
    /** Stencils only: this worker did not compute row `y` − 1, so `state` holds nothing valid.
     * A row takes up to three calls, from left to right, and all have the same value. */
    bool restart;
} fv_kernel_args;

/** Computes `args->count` pixels of each output row. Several threads may call it at once. */
typedef void fv_kernel_function(const fv_kernel_args *args);

/** One implementation of a kernel. */
typedef struct fv_kernel_variant {
    fv_kernel_function *run; /**< Null ends the list. */
    unsigned features;       /**< The fv_cpu_feature bits that it requires. */
    int vector_width;        /**< Counts are multiples of this, up to 128; 0 means 1. */
    int row_count;           /**< Stencils: output rows per call, 1, 2, 4, 8 or 16; 0 means 1. */
    int overread; /**< Stencils: up to 128 pixels beyond the radius that it loads but does not use.
                   */
} fv_kernel_variant;

/** What a kernel reads for each output pixel. */
typedef enum fv_kernel_kind {
    /** The input pixels at its own position. In place an output row is an input row, so load a
     * pixel before storing it. */
    FV_POINTWISE = 0,
    FV_STENCIL = 1 /**< A neighbourhood; or its coordinates, with radii of 0. */
} fv_kernel_kind;

/** A custom kernel. */
typedef struct fv_kernel {
    fv_kernel_kind kind; /**< Pointwise or stencil. */
    int radius_x;        /**< Stencils: the columns that it reads on each side. */
    int radius_y;        /**< Stencils: the rows that it reads above and below. */
    size_t state_bytes;  /**< Scratch for each worker, aligned to 64 and initially indeterminate. */
    /** Best first. The first whose features the context allows is used. */
    fv_kernel_variant variants[FV_MAX_KERNEL_VARIANTS];
} fv_kernel;

/** Runs, checks or records a custom kernel, as for any operation. All images have one size, and
 * any types and channel counts. An output may be the same view as an input. An empty output gets
 * the shape and type of the first input.
 *
 * `params` may be null if `params_bytes` is 0; a pipeline copies it. `border` is for stencils. */
FV_API fv_status fv_run_kernel(fv_context *fv, const fv_kernel *kernel,
                               const fv_image *const *inputs, int input_count,
                               fv_image *const *outputs, int output_count, const void *params,
                               size_t params_bytes, fv_border border);

#endif
