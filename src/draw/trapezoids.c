#include "src/draw/trapezoids.h"

static void add_trapezoid(fvi_painter *painter, const fvi_edge pair[2], int top, int bottom)
{
    int64_t left = pair[0].x + UINT32_MAX - FVI_EDGE_BIAS, left_step = pair[0].step;
    int64_t right = pair[1].x + UINT32_MAX + FVI_EDGE_BIAS, right_step = pair[1].step;
    int width = painter->clip.right;
    for (int y = top; y < bottom;) {
        int end = fvi_min(bottom, y + FVI_SPAN_BATCH - (int)painter->span_count);
        fvi_span *span = painter->spans + painter->span_count;
        for (; y < end; y++, left += left_step, right += right_step) {
            int first = fvi_max((int)(left >> 32), 0), last = fvi_min((int)(right >> 32), width);
            *span = (fvi_span){first, y, last, y + 1};
            span += first < last;
        }
        painter->span_count = (size_t)(span - painter->spans);
        if (painter->span_count == FVI_SPAN_BATCH)
            fvi_flush_spans(painter);
    }
}

/* Inserts an edge among those from `first` up to `end`, which are sorted by x, and then by
 * step. */
FVI_INLINE void insert_edge(const fvi_edge *first, fvi_edge *end, int64_t x, int64_t step,
                            int bottom)
{
    for (; end > first && (end[-1].x > x || (end[-1].x == x && end[-1].step > step)); end--)
        end[0] = end[-1];
    end->x = x;
    end->step = step;
    end->bottom = bottom;
}

/* Moves the active edges down by `row_count` to row `y`, drops those that end there, and returns
 * the remaining count. */
FVI_INLINE int advance_edges(fvi_edge *edges, int count, int row_count, int y)
{
    fvi_edge *end = edges;
    for (const fvi_edge *edge = edges; edge < edges + count; edge++)
        if (edge->bottom > y)
            insert_edge(edges, end++, edge->x + edge->step * row_count, edge->step, edge->bottom);
    return (int)(end - edges);
}

/* The top row of the edge at `rank` in the list's order, or INT_MAX after the last. */
FVI_INLINE int get_top(const fvi_edge_list *list, int rank)
{
    return rank < list->count ? (int)(list->order[rank] / FVI_MAX_LISTED_EDGES) : INT_MAX;
}

void fvi_add_trapezoids(fvi_painter *painter, fvi_edge_list *list)
{
    fvi_edge *edges = list->active;
    for (int next = 0, count = 0, y = 0; count > 0 || next < list->count;) {
        y = count ? y : get_top(list, next);
        int end;
        for (; (end = get_top(list, next)) == y; next++) {
            const fvi_edge *edge = &list->items[list->order[next] % FVI_MAX_LISTED_EDGES];
            insert_edge(edges, edges + count++, edge->x, edge->step, edge->bottom);
        }
        for (int i = 0; i < count; i++)
            end = fvi_min(end, edges[i].bottom);
        int64_t previous_x = INT64_MIN;
        for (int i = 0, last_row = end - 1 - y; i < count && last_row > 0; i++) {
            int64_t x = edges[i].x + edges[i].step * last_row;
            if (x < previous_x) {
                end = y + 1;
                break;
            }
            previous_x = x;
        }
        for (int i = 0; i + 1 < count; i += 2)
            add_trapezoid(painter, edges + i, y, end);
        count = advance_edges(edges, count, end - y, end);
        y = end;
    }
}
