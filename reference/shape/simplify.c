#include "reference/shape/simplify.h"

static int find_farthest(fvi_farthest_search *search, int first, int end)
{
    int farthest = -1;
    double limit = search->squared_limit;
    for (int i = first; i < end; i++) {
        double squared = fvi_compute_squared_segment_distance(fvi_get_vertex(search->polygon, i),
                                                              search->start, search->end);
        if (squared > limit) {
            limit = squared;
            farthest = i;
        }
    }
    search->squared_limit = limit;
    return farthest;
}

FVI_DEFINE_VARIANT(fvi_find_farthest, scalar, .run = find_farthest);
