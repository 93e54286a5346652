/* fv_min_max(): a reduction whose workers each keep their extrema and positions. */
#include <fovea/statistics.h>

#include "reference/statistics/min_max.h"
#include "src/common/operation.h"

#include <math.h>

static void init_extrema(const fvi_stage *stage, void *state)
{
    (void)stage;
    *(fvi_extrema *)state = (fvi_extrema){{INFINITY, UINT32_MAX}, {INFINITY, UINT32_MAX}};
}

/* Adding 0.0 converts −0 to +0. */
static fv_extreme convert_extremum(fvi_extremum extremum, double sign)
{
    if (extremum.position == UINT32_MAX)
        return (fv_extreme){0, -1, -1};
    return (fv_extreme){sign * extremum.value + 0.0, (int)(extremum.position & 0xffff),
                        (int)(extremum.position >> 16)};
}

static void merge_extrema(const fvi_stage *stage, fvi_worker_states states)
{
    fvi_extrema merged = *(const fvi_extrema *)fvi_get_worker_state(states, 0);
    for (int worker = 1; worker < states.count; worker++) {
        const fvi_extrema *worker_extrema = fvi_get_worker_state(states, worker);
        fvi_update_extremum(&merged.minimum, worker_extrema->minimum);
        fvi_update_extremum(&merged.negated_maximum, worker_extrema->negated_maximum);
    }
    *(fv_extreme *)fvi_get_argument(stage, 0) = convert_extremum(merged.minimum, 1);
    *(fv_extreme *)fvi_get_argument(stage, 1) = convert_extremum(merged.negated_maximum, -1);
}

fv_status fv_min_max(fv_context *fv, const fv_image *src, const fv_image *mask, fv_extreme *minimum,
                     fv_extreme *maximum)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_PIXEL_TYPES, FVI_CHANNELS(1)) ||
        (mask && !fvi_check_src_like(fv, "mask", mask, src, FV_U8, 1)))
        return fvi_get_status(fv);
    fvi_min_max_params params = {src->type, mask != NULL};
    fvi_argument results[] = {{"minimum", FVI_WRITTEN, minimum, sizeof *minimum},
                              {"maximum", FVI_WRITTEN, maximum, sizeof *maximum}};
    const fvi_stage_desc desc = {.in = {{"src", src}, {"mask", mask}},
                                 .arguments = results,
                                 .argument_count = 2,
                                 .kernel = fvi_min_max,
                                 .state_bytes = sizeof(fvi_extrema),
                                 .init_state = init_extrema,
                                 .merge_states = merge_extrema,
                                 FVI_PARAMS(params)};
    return fvi_submit_stencil(fv, &desc);
}
