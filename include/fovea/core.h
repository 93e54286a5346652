/** @file
 * Contexts, errors, image and tensor views, and borders: what every operation takes.
 */
#ifndef FOVEA_CORE_H
#define FOVEA_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Marks a function that the shared library exports, with C linkage. */
#ifdef __cplusplus
#define FV_API extern "C" __attribute__((visibility("default")))
#else
#define FV_API __attribute__((visibility("default")))
#endif

#define FV_MAX_SIDE 65535 /**< The maximum pixels on a side of an image. */
#define FV_MAX_CHANNELS 4 /**< The maximum channel count of an image. */
#define FV_MAX_RANK 6     /**< The maximum rank of a tensor. */
#define FV_MAX_WORKERS 64 /**< The maximum thread count of a call. */

/** How a call ended. After an error no output has been written, and fv_error() has the details. */
typedef enum fv_status {
    FV_OK = 0,             /**< Success. */
    FV_ERROR_NULL = 1,     /**< A null pointer, or a view without pixels. */
    FV_ERROR_SHAPE = 2,    /**< A size or channel count that is unsupported or does not match. */
    FV_ERROR_TYPE = 3,     /**< An element type or format that is unsupported or does not match. */
    FV_ERROR_LAYOUT = 4,   /**< A stride shorter than a row, or a misaligned element. */
    FV_ERROR_RANGE = 5,    /**< A parameter that is out of range or NaN. */
    FV_ERROR_OVERLAP = 6,  /**< An output overlaps another view in an unsupported way. */
    FV_ERROR_OVERFLOW = 7, /**< The result type could overflow at this size. */
    FV_ERROR_MEMORY = 8,   /**< Too little memory. */
    FV_ERROR_PIPELINE = 9, /**< A pipeline that is wrongly connected, or used out of order. */
    FV_ERROR_SYSTEM = 10   /**< The system could not start a thread. */
} fv_status;

/** A status's identifier, such as "FV_ERROR_RANGE". */
FV_API const char *fv_get_status_name(fv_status status);

/** The type of one element. Zero is no type: the mark of an empty view. */
typedef enum fv_type {
    FV_U8 = 1,  /**< `uint8_t` */
    FV_S8 = 2,  /**< `int8_t` */
    FV_U16 = 3, /**< `uint16_t` */
    FV_S16 = 4, /**< `int16_t` */
    FV_F16 = 5, /**< IEEE 754 half precision */
    FV_U32 = 6, /**< `uint32_t` */
    FV_S32 = 7, /**< `int32_t` */
    FV_F32 = 8, /**< `float` */
    FV_U64 = 9  /**< `uint64_t` */
} fv_type;

/** The bytes in one element, or 0 for a value that is not a type. */
FV_API size_t fv_type_bytes(fv_type type);

/** A type's name, such as "U8". */
FV_API const char *fv_type_name(fv_type type);

/** One plane of interleaved channels in the caller's memory.
 *
 * A view that is all zeros is *empty*. A checking or recording context gives an empty output its
 * shape, type and packed stride.
 */
typedef struct fv_image {
    void *data;             /**< The first element of the top row, aligned to its type. */
    ptrdiff_t stride_bytes; /**< From one row to the next; may be negative. */
    int width;              /**< In pixels, from 1 to #FV_MAX_SIDE. */
    int height;             /**< In pixels, from 1 to #FV_MAX_SIDE. */
    fv_type type;           /**< Of each element. */
    int channels;           /**< From 1 to #FV_MAX_CHANNELS. */
    uint64_t id;            /**< Set by a pipeline that records the view; otherwise 0. */
} fv_image;

/** A view of the caller's pixels. A stride of 0 means packed rows. Operations check the view. */
FV_API fv_image fv_wrap(const void *data, int width, int height, ptrdiff_t stride_bytes,
                        fv_type type, int channels);

/** A view of part of an image, whose edges are image edges to every operation.
 * A rectangle that is not entirely inside gives a view that every operation rejects. */
FV_API fv_image fv_crop(const fv_image *image, int x, int y, int width, int height);

/** The bytes that an image of this shape and type takes with packed rows, or 0 if it is invalid. */
FV_API size_t fv_image_bytes(const fv_image *image);

/** The address of row `y`. */
static inline void *fv_image_row(const fv_image *image, int y)
{
    return (char *)image->data + y * image->stride_bytes;
}

/** A rectangle with integer coordinates. */
typedef struct fv_rect {
    int x;      /**< The first column. */
    int y;      /**< The first row. */
    int width;  /**< In pixels. */
    int height; /**< In pixels. */
} fv_rect;

/** An array of up to six dimensions in the caller's memory, outermost dimension first.
 * All zeros is *empty*, as for fv_image. */
typedef struct fv_tensor {
    void *data;                           /**< The first element, aligned to its type. */
    fv_type type;                         /**< Of each element. */
    int rank;                             /**< From 1 to #FV_MAX_RANK. */
    int shape[FV_MAX_RANK];               /**< Elements in each dimension, at least 1. */
    ptrdiff_t strides_bytes[FV_MAX_RANK]; /**< Between elements of each dimension. */
    uint64_t id;                          /**< Set by a pipeline that records the view. */
} fv_tensor;

/** A view of a packed tensor. Change `strides_bytes` afterwards for any other layout. */
FV_API fv_tensor fv_wrap_tensor(const void *data, fv_type type, int rank, const int *shape);

/** The bytes that a packed tensor of this shape and type takes, or 0 if it is invalid. */
FV_API size_t fv_tensor_bytes(const fv_tensor *tensor);

/** What is beyond an image's edges, shown for a row `abcd`. */
typedef enum fv_border_mode {
    FV_BORDER_CONSTANT = 0,  /**< `kk|abcd|kk` */
    FV_BORDER_REPLICATE = 1, /**< `aa|abcd|dd` */
    FV_BORDER_REFLECT = 2,   /**< `cb|abcd|cb`: OpenCV's `BORDER_REFLECT_101` */
    FV_BORDER_SYMMETRIC = 3, /**< `ba|abcd|dc`: OpenCV's `BORDER_REFLECT` */
    FV_BORDER_WRAP = 4       /**< `cd|abcd|ab`: for pad, remap and warps */
} fv_border_mode;

/** A border mode and its constant. */
typedef struct fv_border {
    fv_border_mode mode;           /**< How the image is extended. */
    double value[FV_MAX_CHANNELS]; /**< Per channel; rounded, and within the type's range. */
} fv_border;

/** A border in any mode, whose constant is 0. */
static inline fv_border fv_border_of(fv_border_mode mode)
{
    fv_border border = {mode, {0, 0, 0, 0}};
    return border;
}

/** A constant border with the same value in every channel. */
static inline fv_border fv_border_constant(double value)
{
    fv_border border = {FV_BORDER_CONSTANT, {value, value, value, value}};
    return border;
}

/** How the length of a vector is measured. */
typedef enum fv_norm {
    FV_L1 = 1, /**< The sum of absolute values. */
    FV_L2 = 2  /**< The root of the sum of squares. */
} fv_norm;

/** How a position between pixels is sampled. */
typedef enum fv_interpolation {
    FV_NEAREST = 0,      /**< The nearest pixel. */
    FV_BILINEAR = 1,     /**< A blend of the four pixels around the position. */
    FV_AREA = 2,         /**< The mean of the area that the output pixel covers; for resizing. */
    FV_BICUBIC = 3,      /**< Keys's cubic over 4×4 pixels, with a = −0.75 as in OpenCV. */
    FV_LANCZOS = 4,      /**< Lanczos's filter over 8×8 pixels, as in OpenCV; for resizing. */
    FV_NEAREST_FLOOR = 5 /**< Pixel ⌊x · scale⌋: OpenCV's `INTER_NEAREST`; for resizing. */
} fv_interpolation;

/** CPU features, as bits of a mask. */
typedef enum fv_cpu_feature {
    FV_CPU_NEON = 1,   /**< Advanced SIMD, on Armv7 or AArch64. */
    FV_CPU_DOTPROD = 2 /**< The dot product instructions, on AArch64. */
} fv_cpu_feature;

/** The features that this CPU has and this build can use. Without `getauxval`, only those that the
 * compiler's baseline guarantees; state the rest in fv_options::features. */
FV_API unsigned fv_cpu_features(void);

/** The class of core that a context chooses kernel variants for. All give the same bytes. */
typedef enum fv_core_class {
    FV_CORE_DETECT = 0,   /**< That of the fastest core in the creating thread's affinity mask. */
    FV_CORE_GENERIC = 1,  /**< An unknown core: the variants that do best over both classes. */
    FV_CORE_IN_ORDER = 2, /**< Such as Cortex-A53, A55 and A510. */
    FV_CORE_OUT_OF_ORDER = 3 /**< Such as Cortex-A72, A76 and A720. */
} fv_core_class;

/** Where a context gets its memory. */
typedef struct fv_allocator {
    void *(*allocate)(void *user, size_t bytes); /**< Any alignment is accepted; null on failure. */
    void (*release)(void *user, void *memory);   /**< Frees what `allocate` returned. */
    void *user;                                  /**< Passed to both. */
} fv_allocator;

/** Choices for a new context. All zeros means `malloc` and the detected features. */
typedef struct fv_options {
    fv_allocator allocator; /**< Replaces `malloc` and `free`. */
    void *block;            /**< If set, the only memory that the context and its pipelines use. */
    size_t block_bytes;     /**< The size of `block`; fv_block_bytes() tells what is needed. */
    unsigned features;      /**< Features that the caller declares, beyond the detected ones. */
    fv_core_class core_class; /**< Replaces the detected class, which needs AArch64 Linux. */
} fv_options;

/** All zeros: `malloc` and the detected features. */
FV_API fv_options fv_context_defaults(void);

/** Holds the CPU path, the workers, scratch memory and the last error. One thread uses a context at
 * a time; separate contexts are independent. */
typedef struct fv_context fv_context;

/** A context that runs operations on the calling thread. `options` may be null.
 * @return Null if memory is short, if the allocator has only one of its two functions, or if
 * `core_class` is no fv_core_class. */
FV_API fv_context *fv_create(const fv_options *options);

/** A context whose operations only check their arguments. Views need no pixels, an empty output is
 * given its shape and type, and fv_scratch_bytes() and fv_block_bytes() tell what running takes. */
FV_API fv_context *fv_create_checker(const fv_options *options);

/** Stops a context's threads and frees it. Destroy its pipelines first. Null is ignored. */
FV_API void fv_destroy(fv_context *fv);

/** Why the last call failed, naming the function, the argument and the rule; otherwise "". */
FV_API const char *fv_error(const fv_context *fv);

/** Limits later calls to the fv_cpu_feature bits in `allowed`: 0 for the scalar path, `~0u` for the
 * best. Results do not change. @return The features now in use. */
FV_API unsigned fv_restrict_features(fv_context *fv, unsigned allowed);

/** The class that the context was given or detected. Never #FV_CORE_DETECT. */
FV_API fv_core_class fv_get_core_class(const fv_context *fv);

/** The best instruction set that the last operation chose: "scalar", "neon" or "dotprod". */
FV_API const char *fv_last_variant(const fv_context *fv);

/** The maximum scratch memory that any call on this context has needed, or would need if it ran. */
FV_API size_t fv_scratch_bytes(const fv_context *fv);

/** A size of fv_options::block that is enough for this context's threads, its finished pipelines
 * and every call so far. Ask a checking context to learn it beforehand. */
FV_API size_t fv_block_bytes(const fv_context *fv);

/** Shares later calls among `count` threads: the caller's and a pool that sleeps when idle.
 * Small images stay on the calling thread, and so does all work in a forked child. */
FV_API fv_status fv_use_threads(fv_context *fv, int count);

/** One worker's part of a call. */
typedef void fv_task(void *job, int index);

/** Calls `task(job, index)` once for each index below `count`, in any order and on any threads, and
 * returns when all have finished. */
typedef void fv_parallel_for(void *user, int count, fv_task *task, void *job);

/** Shares later calls among up to `workers` tasks of the application's own thread pool. */
FV_API fv_status fv_use_parallel_for(fv_context *fv, int workers, fv_parallel_for *parallel_for,
                                     void *user);

/** A range of output rows. */
typedef struct fv_window {
    int top;    /**< The first row. */
    int bottom; /**< One past the last row. */
} fv_window;

/** Makes later calls write only the rows of `window`, with the bytes that an unrestricted call
 * gives them. Null removes the restriction. Calls that cannot be split are rejected: reductions,
 * filters in place, and operations that need a full intermediate image. */
FV_API fv_status fv_use_window(fv_context *fv, const fv_window *window);

#endif
