/* Window planning. */
#pragma once

#include "reference/geometry/sample.h"

/* Fills the scratch's groups with windows, from maps or curves. `count` is a multiple of FVI_GROUP.
 */
void fvi_plan_windows(const fvi_sample_job *job, size_t first, size_t count);

_Static_assert(offsetof(fvi_group, windows.last_column) == 16 &&
                   offsetof(fvi_group, windows.last_row) == 20,
               "the corners are accessed as one vector, and the last columns and rows as one word");

/* Whether a planned group's windows are large enough for their pixels. */
FVI_INLINE bool fvi_has_fitting_windows(const fvi_group *group)
{
    uint64_t last;
    memcpy(&last, group->windows.last_column, sizeof last);
    return !(last & 0x7c7c7c7c70707070); /* without FVI_AT_EDGE, columns < 16 and rows < 4 */
}
