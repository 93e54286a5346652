/* Percentiles and Otsu's threshold, which each select a bin of a histogram. */
#include <fovea/histogram.h>

#include "src/common/operation.h"

static int get_bin_count(const fvi_stage *stage)
{
    return (int)(stage->arguments[0].bytes / sizeof(uint32_t));
}

static void find_percentile(const fvi_band *band)
{
    const uint32_t *counts = fvi_get_argument(band->stage, 0);
    double total = 0, cumulative = counts[0], percent = *(const double *)band->stage->params;
    int bin = 0;
    for (int i = 0; i < get_bin_count(band->stage); i++)
        total += counts[i];
    while (cumulative < total && (cumulative == 0 || cumulative * 100 < total * percent))
        cumulative += counts[++bin];
    *(int *)fvi_get_argument(band->stage, 1) = bin;
}

static void find_otsu(const fvi_band *band)
{
    const uint32_t *counts = fvi_get_argument(band->stage, 0);
    uint64_t pixel_count = 0, moment = 0, dark_count = 0, dark_moment = 0;
    double max_variance = 0;
    int *bin = fvi_get_argument(band->stage, 1);
    for (int i = 0; i < get_bin_count(band->stage); i++) {
        pixel_count += counts[i];
        moment += (uint64_t)i * counts[i];
    }
    *bin = 0;
    for (int i = 0; dark_count + counts[i] < pixel_count; i++) {
        dark_count += counts[i];
        dark_moment += (uint64_t)i * counts[i];
        if (!counts[i])
            continue;
        double dark_weight = (double)dark_count, light_weight = (double)(pixel_count - dark_count);
        double mean_difference =
            (double)(moment - dark_moment) / light_weight - (double)dark_moment / dark_weight;
        if (dark_weight * light_weight * mean_difference * mean_difference > max_variance) {
            max_variance = dark_weight * light_weight * mean_difference * mean_difference;
            *bin = i;
        }
    }
}

static fv_status submit_bin_search(fv_context *fv, const uint32_t *counts, int bin_count, int *bin,
                                   void (*find)(const fvi_band *band), double percent)
{
    if (!fvi_check_int(fv, "bin_count", bin_count, 1, FV_MAX_BINS))
        return fvi_get_status(fv);
    fvi_argument arguments[] = {{"counts", FVI_READ, counts, (size_t)bin_count * sizeof *counts},
                                {"bin", FVI_WRITTEN, bin, sizeof *bin}};
    const fvi_stage_desc desc = {.arguments = arguments,
                                 .argument_count = 2,
                                 .width = 1,
                                 .height = 1,
                                 .serial = true,
                                 .iterate = find,
                                 FVI_PARAMS(percent)};
    return fvi_submit_stage(fv, &desc);
}

fv_status fv_percentile(fv_context *fv, const uint32_t *counts, int bin_count, int *bin,
                        double percent)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_real(fv, "percent", percent, 0, 100))
        return fvi_get_status(fv);
    return submit_bin_search(fv, counts, bin_count, bin, find_percentile, percent);
}

fv_status fv_otsu(fv_context *fv, const uint32_t *counts, int bin_count, int *bin)
{
    return fvi_begin_call(fv, __func__)
               ? submit_bin_search(fv, counts, bin_count, bin, find_otsu, 0)
               : fvi_get_status(fv);
}
