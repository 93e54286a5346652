/* Converts spans to pixels of any canvas. An opaque shape's spans are filled directly. Any
 * other shape's are ORed into a band of sample masks, which is then blended once. */
#pragma once

#include <fovea/draw.h>

#include "reference/arithmetic/threshold.h"
#include "reference/draw/paint.h"
#include "reference/feature/components.h"
#include "src/common/frame.h"
#include "src/shape/polygon.h"

enum { FVI_SPAN_BATCH = 128, FVI_MAX_BAND_ROWS = 256, FVI_BLEND_ROWS = 16 };

/* The parameters of every drawing stage. */
typedef struct {
    fvi_list_shape lists[2];
    fv_pen pen;
    union {
        struct {
            fv_polygon polygon; /* its points are the stage's argument */
            bool is_closed;
        } path;
        fv_point line[2];
        fv_rect rect;
        fv_rotated_rect ellipse;
        double radius;
        int contour_index;
        struct {
            fv_int_point origin;
            int scale;
        } text;
        fv_box_style style; /* its masks are the stage's last input */
    } shape;
    /* Set by fvi_submit_drawing(). */
    fv_format format; /* 0 for an image */
    int width, height;
    fvi_color_model model;
    const fvi_fill_spans_variant *fill;
    const fvi_blend_samples_variant *blend;
    const fvi_variant *select_range; /* these two only with a mask */
    const fvi_find_runs_variant *find_runs;
} fvi_drawing;

typedef struct {
    const fvi_stage *stage;
    const fvi_drawing *drawing;
    fvi_layer layers[3];
    int layer_count;
    bool is_blended, has_clear_masks;
    int sample_shift; /* 2 with antialiasing, otherwise 0 */
    fvi_span clip;    /* the band, in samples */
    _Alignas(16) fvi_span spans[FVI_SPAN_BATCH];
    size_t span_count;
    uint16_t *masks; /* FVI_BLEND_ROWS rows, and one for chroma */
    size_t mask_stride;
    struct {
        int left, right;
    } extents[FVI_BLEND_ROWS];
    uint64_t *crossings; /* a bit for each sample of the band, and a word more in each row */
} fvi_painter;

/* Begins a call, and checks the canvas and the pen. */
bool fvi_begin_drawing(fv_context *fv, const char *function, fv_canvas canvas, const fv_pen *pen);

/* A U8 image with one channel, of the canvas's size. */
bool fvi_check_canvas_mask(fv_context *fv, const char *name, const fv_image *mask,
                           fv_canvas canvas);

/* Submits a stage that updates a checked canvas. `mask` may be null. */
fv_status fvi_submit_drawing(fv_context *fv, fv_canvas canvas, fvi_drawing *drawing,
                             const fvi_argument *arguments, int argument_count,
                             const fv_image *mask, void (*draw)(const fvi_band *band));

/* The painter of a drawing stage, in its band's state, with the stage's pen. */
fvi_painter *fvi_get_painter(const fvi_band *band);

void fvi_set_pen(fvi_painter *painter, const fv_pen *pen);

/* Paints a shape that lies between two rows of pixels, inclusive. `rasterize` adds its spans, once
 * for each band. */
void fvi_paint_shape(fvi_painter *painter, double top, double bottom,
                     void (*rasterize)(fvi_painter *painter, const void *shape), const void *shape);

void fvi_flush_spans(fvi_painter *painter);

/* Adds a span of samples that is inside the clip. */
FVI_INLINE void fvi_add_span(fvi_painter *painter, fvi_span span)
{
    painter->spans[painter->span_count++] = span;
    if (painter->span_count == FVI_SPAN_BATCH)
        fvi_flush_spans(painter);
}

/* Adds any rectangle of pixels, clipped. The right and bottom are exclusive. */
void fvi_add_pixels(fvi_painter *painter, int64_t left, int64_t top, int64_t right, int64_t bottom);
