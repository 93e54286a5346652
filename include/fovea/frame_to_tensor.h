/** @file
 * From a camera frame to a network's input in one pass.
 *
 * Each plane is resized bilinearly on its own grid, as by fv_resize(). The colour is then converted
 * and clamped to 0–255, and each channel becomes (v − mean) / std. Results are within 1 LSB from
 * RGB and grey, and within 3 from YUV. Only the source rows that are sampled are read, except that
 * RGB565 and the U16 formats are first converted to their base format.
 */
#ifndef FOVEA_FRAME_TO_TENSOR_H
#define FOVEA_FRAME_TO_TENSOR_H

#include "frame.h"

#define FV_MAX_REGIONS 32767 /**< The maximum region count of a batch. */

/** How an image is fitted to a tensor of another shape. Sizes round to integers, and where the
 * remainder is odd, the right or the bottom has the larger part. */
typedef enum fv_fit {
    FV_STRETCH = 0,    /**< All of the image fills all of the tensor. */
    FV_LETTERBOX = 1,  /**< All of the image, in proportion, is centred between bars. */
    FV_CENTER_CROP = 2 /**< The middle of the image, in proportion, fills the tensor. */
} fv_fit;

/** The order of a tensor's dimensions. With three dimensions, N is left out. */
typedef enum fv_tensor_layout {
    FV_NCHW = 0, /**< A plane for each channel. */
    FV_NHWC = 1  /**< Interleaved channels. */
} fv_tensor_layout;

/** What a network expects. Numbers for each channel are in the tensor's order, and in pixel values
 * from 0 to 255: a `std` of 255 gives 0 to 1. */
typedef struct fv_network_input {
    fv_format format;        /**< #FV_RGB, #FV_BGR or #FV_GRAY. */
    fv_tensor_layout layout; /**< Of the tensor. */
    fv_fit fit;              /**< Of the frame, or of each region. */
    double bars[3];          /**< The colour of a letterbox's bars, before `mean` and `std`. */
    double mean[3];          /**< Within ±16384; taken to about 1/256 LSB. */
    double std[3];           /**< Positive; or all 0 for 1. */
    /** U8 and S8 hold the value / scale + zero_point, rounded and saturated. 0 means 1. One input
     * LSB may span at most 64 steps. */
    double scale;
    int zero_point; /**< For U8 and S8, within the type's range. */
    /** Reduces as Pillow's bilinear filter does, which most classifiers were trained on: see
     * fv_resize_options::antialias. A region is filtered as if it were cropped first. */
    bool antialias;
} fv_network_input;

/** RGB in NCHW order, stretched, and scaled to the range 0 to 1. */
FV_API fv_network_input fv_network_input_defaults(void);

/** Maps a box from the tensor to the frame: x · scale_x + offset_x, and the same for y.
 * Coordinates are of edges, as detectors give them: pixel 0 extends from 0 to 1. */
typedef struct fv_box_transform {
    double scale_x;  /**< The frame's pixels in one of the tensor's. */
    double scale_y;  /**< The same vertically. */
    double offset_x; /**< Where the tensor's left edge is in the frame. */
    double offset_y; /**< Where its top edge is. */
} fv_box_transform;

/** Fills `dst`, or the first item of its batch, from a whole frame.
 *
 * `dst` is F32, F16, U8 or S8, with three or four dimensions and sides of up to #FV_MAX_SIDE. Its
 * rows are packed; other strides are free. `transform` may be null. */
FV_API fv_status fv_frame_to_tensor(fv_context *fv, const fv_frame *src, fv_tensor *dst,
                                    fv_box_transform *transform, fv_network_input input);

/** Fills the first `count` items of a batch, which may be none, from as many regions of a frame.
 * Each is entirely inside, and need not lie on the chroma grid. `transforms` is null or has `count`
 * elements. A pipeline copies `regions`, and fv_pipeline_bind_value() replaces them. */
FV_API fv_status fv_regions_to_tensor(fv_context *fv, const fv_frame *src, const fv_rect *regions,
                                      int count, fv_tensor *dst, fv_box_transform *transforms,
                                      fv_network_input input);

#endif
