/* fv_count_nonzero(): a reduction whose workers each keep a count. */
#include <fovea/statistics.h>

#include "reference/statistics/nonzero.h"
#include "src/common/operation.h"

static void merge_counts(const fvi_stage *stage, fvi_worker_states states)
{
    uint32_t count = 0;
    for (int worker = 0; worker < states.count; worker++)
        count += *(const uint32_t *)fvi_get_worker_state(states, worker);
    *(uint32_t *)fvi_get_argument(stage, 0) = count;
}

fv_status fv_count_nonzero(fv_context *fv, const fv_image *src, uint32_t *count)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_PIXEL_TYPES, FVI_CHANNELS(1)))
        return fvi_get_status(fv);
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .arguments =
                                     &(fvi_argument){"count", FVI_WRITTEN, count, sizeof *count},
                                 .argument_count = 1,
                                 .kernel = fvi_count_nonzero,
                                 .state_bytes = sizeof *count,
                                 .init_state = fvi_clear_state,
                                 .merge_states = merge_counts,
                                 FVI_PARAMS(src->type)};
    return fvi_submit_point(fv, &desc);
}
