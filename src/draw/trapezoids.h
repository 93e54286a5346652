/* Fills a polygon with few edges: between the rows where edges start, end or cross, each pair of
 * them bounds a trapezoid. Sorting makes the time quadratic in the edges. */
#pragma once

#include "src/draw/painter.h"

/* The bias exceeds the error of stepping x in 32.32 fixed point across a band. */
enum { FVI_MAX_LISTED_EDGES = 64, FVI_EDGE_BIAS = 1 << 9 };

typedef struct {
    int64_t x, step; /* x is at its top row, or at the current one once it is active */
    int bottom;
} fvi_edge;

/* It uses the memory of the painter's crossings. */
typedef struct {
    int count;
    uint32_t order[FVI_MAX_LISTED_EDGES]; /* top·FVI_MAX_LISTED_EDGES + index, ascending */
    fvi_edge items[FVI_MAX_LISTED_EDGES], active[FVI_MAX_LISTED_EDGES];
} fvi_edge_list;
_Static_assert(sizeof(fvi_edge_list) <= 2 * sizeof(uint64_t) * FVI_MAX_BAND_ROWS,
               "a narrow canvas's crossings hold the list");

FVI_INLINE void fvi_list_edge(fvi_edge_list *list, fv_window rows, double first_x, double slope)
{
    uint32_t key = (uint32_t)(rows.top * FVI_MAX_LISTED_EDGES + list->count);
    uint32_t *entry = &list->order[list->count];
    list->items[list->count++] =
        (fvi_edge){(int64_t)(first_x * 0x1p32), (int64_t)(slope * 0x1p32), rows.bottom};
    for (; entry > list->order && entry[-1] > key; entry--)
        entry[0] = entry[-1];
    *entry = key;
}

/* Adds the samples on or between each pair of edges. */
void fvi_add_trapezoids(fvi_painter *painter, fvi_edge_list *list);
