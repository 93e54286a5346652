/** @file
 * Shapes and text on images and camera frames.
 *
 * Everything is clipped, in time that follows the visible rows. A shape with a NaN coordinate is
 * not drawn, and an infinite one counts as very large. One call blends each pixel at most once,
 * however its parts overlap. A pipeline copies points and text, and reads lists in place.
 */
#ifndef FOVEA_DRAW_H
#define FOVEA_DRAW_H

#include "contours.h"
#include "detection.h"

#define FV_FILLED (-1)          /**< As a pen's thickness: the shape's inside. */
#define FV_MAX_TEXT_BYTES 65535 /**< The longest text, without its terminator. */

/** What is drawn on: an image or a frame. */
typedef struct fv_canvas {
    fv_image *image; /**< U8, U16, S16, S32 or F32; or null. */
    fv_frame *frame; /**< Any format whose components are bytes; or null. */
} fv_canvas;

/** A canvas whose colours are the values of the image's channels. */
FV_API fv_canvas fv_image_canvas(fv_image *image);

/** A canvas whose colours are red, green and blue, from 0 to 255, whatever the frame's format. A
 * chroma sample changes if any of its pixels does. Alpha moves towards opaque. */
FV_API fv_canvas fv_frame_canvas(fv_frame *frame);

/** How a shape is drawn. Opacity below 1 and antialiasing need 8-bit pixels. */
typedef struct fv_pen {
    double color[FV_MAX_CHANNELS]; /**< See the canvas. */
    double thickness;              /**< From 1 to #FV_MAX_SIDE pixels, or #FV_FILLED. */
    double opacity;                /**< From 0 to 1, taken to 1/255. */
    bool antialias;                /**< Weights each pixel by 4×4 samples. */
} fv_pen;

/** White, opaque and one pixel thick, without antialiasing. */
FV_API fv_pen fv_pen_defaults(void);

/** The default pen with this colour and thickness. The fourth channel is 255. */
FV_API fv_pen fv_make_pen(double first, double second, double third, double thickness);

/** Draws a line with round ends. At a thickness of 1 without antialiasing it has one pixel in each
 * row or column, between the rounded ends. */
FV_API fv_status fv_draw_line(fv_context *fv, fv_canvas canvas, fv_point start, fv_point end,
                              fv_pen pen);

/** Draws lines between consecutive points, and back to the first if `is_closed`; those with a NaN
 * end are left out. #FV_FILLED draws the pixels whose centres are on the boundary or inside it, by
 * the even-odd rule. */
FV_API fv_status fv_draw_polygon(fv_context *fv, fv_canvas canvas, fv_polygon polygon,
                                 bool is_closed, fv_pen pen);

/** Draws a rectangle. Its outline grows inwards. An empty one is not drawn. */
FV_API fv_status fv_draw_rect(fv_context *fv, fv_canvas canvas, fv_rect rect, fv_pen pen);

/** Draws a circle. A negative radius is not drawn. */
FV_API fv_status fv_draw_circle(fv_context *fv, fv_canvas canvas, fv_circle circle, fv_pen pen);

/** Draws the ellipse inscribed in a rectangle. Its outline lies between two ellipses whose axes are
 * longer and shorter by the thickness. */
FV_API fv_status fv_draw_ellipse(fv_context *fv, fv_canvas canvas, fv_rotated_rect ellipse,
                                 fv_pen pen);

/** Draws a filled circle of `radius` at each keypoint, or its outline, as the pen says. */
FV_API fv_status fv_draw_keypoints(fv_context *fv, fv_canvas canvas, const fv_keypoints *keypoints,
                                   double radius, fv_pen pen);

/** Draws contour `index`, or all of them for −1. Filling all of them leaves their holes open. */
FV_API fv_status fv_draw_contours(fv_context *fv, fv_canvas canvas, const fv_contours *contours,
                                  const fv_int_points *points, int index, fv_pen pen);

/** Draws the pixels where `mask`, a U8 image of the canvas's size, is not 0. */
FV_API fv_status fv_draw_mask(fv_context *fv, fv_canvas canvas, const fv_image *mask, fv_pen pen);

/** Draws text with its top left corner at `origin`. A character takes 6×9 pixels times `scale` (1
 * to 1024), and a newline starts a line. Any other character that is not printable ASCII, in UTF-8,
 * shows as one `?`. The pen's thickness is ignored. */
FV_API fv_status fv_draw_text(fv_context *fv, fv_canvas canvas, const char *text,
                              fv_int_point origin, int scale, fv_pen pen);

/** Computes the box that fv_draw_text() would draw in. It computes at once, even in a pipeline. */
FV_API fv_status fv_measure_text(fv_context *fv, const char *text, fv_int_point origin, int scale,
                                 fv_rect *bounds);

/** How detections are drawn. Each class has one of 12 colours. */
typedef struct fv_box_style {
    int thickness;  /**< Of the outline: 0 for none, up to #FV_MAX_SIDE. */
    int text_scale; /**< Of the label: 0 for none, up to 1024. */
    /** The name of each class, of which 48 bytes are shown; or null. A class without one shows its
     * index. A pipeline reads the array and the names in place. */
    const char *const *names;
    int name_count;        /**< Of `names`. */
    const fv_image *masks; /**< From fv_decode_masks(), or null. */
    double mask_opacity;   /**< From 0 to 1. */
} fv_box_style;

/** Outlines of 2 pixels, labels at scale 2, and masks at an opacity of 0.4. */
FV_API fv_box_style fv_box_style_defaults(void);

/** Draws each box, with its class and its score as a percentage above it. The first is on top. */
FV_API fv_status fv_draw_boxes(fv_context *fv, fv_canvas canvas, const fv_boxes *boxes,
                               fv_box_style style);

#endif
