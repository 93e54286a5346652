/* Shapes, in pixels, as spans of the painter's band. */
#pragma once

#include "src/draw/trapezoids.h"

/* Lines between consecutive points, as fv_draw_polygon() says. */
void fvi_add_polyline(fvi_painter *painter, const fv_polygon *polygon, bool is_closed,
                      double thickness);

/* The region that one or more polygons enclose. Its crossings cover columns from `left` to `right`,
 * which hold every point. */
typedef struct {
    int first_column;
    size_t row_words; /* 0 if the edges are listed instead */
    fvi_edge_list *edges;
} fvi_region_fill;

fvi_region_fill fvi_begin_region(fvi_painter *painter, double left, double right,
                                 size_t point_count);
void fvi_add_region_edges(fvi_painter *painter, fvi_region_fill fill, const fv_polygon *polygon);
void fvi_end_region(fvi_painter *painter, fvi_region_fill fill);

void fvi_add_ellipse(fvi_painter *painter, fv_rotated_rect ellipse, double thickness);

void fvi_add_rect(fvi_painter *painter, fv_rect rect, double thickness);

/* The pixels of `area`, whose columns are inside `mask`, with values from `low` to `high`. */
void fvi_add_mask(fvi_painter *painter, const fv_image *mask, fvi_span area, uint8_t low,
                  uint8_t high);
