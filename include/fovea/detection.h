/** @file
 * From a network's output to boxes and labels.
 *
 * Tensors are F32, F16, U8 or S8. A leading dimension of 1, for the batch, may be left out. Of
 * equal scores the first class wins. Floats compare in IEEE 754's total order, so a positive NaN is
 * greater than every number.
 */
#ifndef FOVEA_DETECTION_H
#define FOVEA_DETECTION_H

#include "frame_to_tensor.h"
#include "keypoint.h"

/** The maximum capacity that fv_suppress_boxes() takes. */
#define FV_MAX_SUPPRESSED_BOXES 32768

/** A detected object. Coordinates are of edges: pixel 0 extends from 0 to 1. */
typedef struct fv_object_box {
    float left;      /**< The minimum x. */
    float top;       /**< The minimum y. */
    float right;     /**< The maximum x. */
    float bottom;    /**< The maximum y. */
    float score;     /**< Of its class. */
    int class_index; /**< From 0. */
    int candidate;   /**< Its index in the detector's output. */
} fv_object_box;

/** A list of boxes; see keypoint.h. */
typedef struct fv_boxes {
    fv_object_box *items; /**< May be null if `capacity` is 0. */
    int capacity;         /**< From 0 to #FV_MAX_ITEMS. */
    int count;            /**< The items in use. */
    int64_t found;        /**< How many there were, whether or not they fitted. */
} fv_boxes;

/** What a U8 or S8 tensor's elements mean: (element − zero_point) · scale. Floats ignore it. */
typedef struct fv_quantization {
    double scale;   /**< Positive; 0 means 1. */
    int zero_point; /**< From −128 to 255. */
} fv_quantization;

/** How a detector's output is arranged. Each candidate has four coordinates, perhaps an objectness,
 * a score for each class, and then any mask coefficients. */
typedef struct fv_detector_output {
    /** #FV_NCHW for attributes × candidates, as 84×8400; #FV_NHWC for candidates × attributes. */
    fv_tensor_layout layout;
    bool has_corners;      /**< Left, top, right and bottom; otherwise centre x and y, and size. */
    bool has_objectness;   /**< The fifth attribute multiplies every score. */
    int coefficient_count; /**< The attributes after the scores: 0 to 256. */
    fv_quantization quantization; /**< Of the tensor. */
} fv_detector_output;

/** Attributes × candidates, with centres and sizes, and no objectness or coefficients. */
FV_API fv_detector_output fv_detector_output_defaults(void);

/** Lists the candidates whose best score is above `threshold`, strongest first, and the strongest
 * if not all fit. Those with a score or a coordinate that is not finite are left out. */
FV_API fv_status fv_decode_boxes(fv_context *fv, const fv_tensor *src, fv_boxes *boxes,
                                 double threshold, fv_detector_output output);

/** Sorts boxes, strongest first, and removes each whose intersection over union with a stronger one
 * that stays is above `overlap` (0 to 1). With `per_class`, only boxes of one class are compared.
 * Time is the product of the counts before and after. */
FV_API fv_status fv_suppress_boxes(fv_context *fv, fv_boxes *boxes, double overlap, bool per_class);

/** Maps boxes from a tensor's coordinates to the frame's, in place. They are not clipped. */
FV_API fv_status fv_transform_boxes(fv_context *fv, fv_boxes *boxes,
                                    const fv_box_transform *transform);

/** Writes the index of each pixel's highest-scoring class. `src` is classes × height × width for
 * #FV_NCHW, or height × width × classes. `labels` is U8, for up to 256 classes, or U16. */
FV_API fv_status fv_argmax_classes(fv_context *fv, const fv_tensor *src, fv_image *labels,
                                   fv_tensor_layout layout);

/** How a segmenting detector's prototypes are arranged. */
typedef struct fv_prototypes {
    fv_tensor_layout layout;      /**< As for fv_argmax_classes(). */
    fv_quantization quantization; /**< Of the tensor. */
    double stride; /**< The pixels of the network's input in one of the prototypes': 1 to 64. */
} fv_prototypes;

/** Planes at a quarter of the input's size. */
FV_API fv_prototypes fv_prototypes_defaults(void);

/** Writes i + 1 to the pixels of box i that are in its mask, and 0 to the rest. Earlier boxes win,
 * and those after the 255th are ignored.
 *
 * A mask is where the sum of the prototypes, weighted by the box's coefficients in `src` and
 * interpolated bilinearly, is positive. It is computed only inside the box. `boxes` are in the
 * coordinates of `labels`, a U8 image that the caller sizes, and `transform` mapped them there. */
FV_API fv_status fv_decode_masks(fv_context *fv, const fv_tensor *src, const fv_tensor *prototypes,
                                 const fv_boxes *boxes, const fv_box_transform *transform,
                                 fv_image *labels, fv_detector_output output, fv_prototypes format);

#endif
