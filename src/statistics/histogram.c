/* fv_histogram(). U8 is counted by value and binned when the workers' counts are merged; other
 * types are binned by the kernel. */
#include <fovea/histogram.h>

#include "reference/statistics/histogram.h"
#include "src/common/operation.h"

#include <math.h>

typedef struct {
    fvi_binning binning; /* read by the kernel */
    fv_bins bins;
} histogram_params;
_Static_assert(offsetof(histogram_params, binning) == 0,
               "binning must be first in the stage's parameters");

/* The bin index of `value`, with its fraction. */
static double get_bin_position(fv_bins bins, double value)
{
    return (value - bins.low) * bins.count / (bins.high - bins.low);
}

static float get_bin_edge(fv_bins bins, int bin)
{
    double exact =
        bin == bins.count ? bins.high : bins.low + (bins.high - bins.low) * bin / bins.count;
    float edge = (float)exact;
    return get_bin_position(bins, edge) < bin ? nextafterf(edge, INFINITY) : edge;
}

static void prepare_edges(const fvi_stage *stage, void *table)
{
    fv_bins bins = ((const histogram_params *)stage->params)->bins;
    for (int bin = 0; bin <= bins.count; bin++)
        ((float *)table)[bin] = get_bin_edge(bins, bin);
}

static void merge_histograms(const fvi_stage *stage, fvi_worker_states states)
{
    const histogram_params *params = stage->params;
    uint32_t *counts = fvi_get_argument(stage, 0);
    bool is_u8 = params->binning.type == FV_U8;
    memset(counts, 0, stage->arguments[0].bytes);
    for (int i = 0; i < (is_u8 ? 256 : params->bins.count); i++) {
        double bin = is_u8 ? get_bin_position(params->bins, i) : i;
        for (int worker = 0; bin >= 0 && bin < params->bins.count && worker < states.count;
             worker++) {
            const void *state = fvi_get_worker_state(states, worker);
            counts[(int)bin] +=
                is_u8 ? fvi_get_byte_count(state, i) : ((const uint32_t *)state)[1 + i];
        }
    }
}

fv_status fv_histogram(fv_context *fv, const fv_image *src, const fv_image *mask, uint32_t *counts,
                       fv_bins bins)
{
    static const fvi_kernel byte_kernels[] = {fvi_count_bytes, fvi_count_masked_bytes};
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_PIXEL_TYPES, FVI_CHANNELS(1)) ||
        (mask && !fvi_check_src_like(fv, "mask", mask, src, FV_U8, 1)) ||
        !fvi_check_int(fv, "bins.count", bins.count, 1, FV_MAX_BINS) ||
        !fvi_check_real(fv, "bins.low", bins.low, -1e30, 1e30) ||
        !fvi_check_real(fv, "bins.high", bins.high, -1e30, 1e30) ||
        !fvi_check_real(fv, "bins.high - bins.low", bins.high - bins.low, 1e-30, 2e30))
        return fvi_get_status(fv);
    float origin = get_bin_edge(bins, 0);
    histogram_params params = {
        {src->type, mask != NULL, origin, (float)(bins.count / (bins.high - bins.low)),
         (float)(fmin(get_bin_position(bins, origin), bins.count) + 0.5), (float)bins.count},
        bins};
    bool is_u8 = src->type == FV_U8;
    size_t count_bytes = (size_t)bins.count * sizeof *counts;
    const fvi_stage_desc desc = {
        .in = {{"src", src}, {"mask", mask}},
        .arguments = &(fvi_argument){"counts", FVI_WRITTEN, counts, count_bytes},
        .argument_count = 1,
        .kernel = is_u8 ? byte_kernels[mask != NULL] : fvi_count_bins,
        .table_bytes = is_u8 ? 0 : count_bytes + sizeof(float),
        .prepare = is_u8 ? NULL : prepare_edges,
        .state_bytes = is_u8 ? sizeof(fvi_byte_counts) : count_bytes + 2 * sizeof *counts,
        .init_state = fvi_clear_state,
        .merge_states = merge_histograms,
        FVI_PARAMS(params)};
    return fvi_submit_point(fv, &desc);
}
