/* Two-channel histograms and back-projection. A kernel finds the bins of a chunk of pixels, and
 * integer code then counts or looks them up. */
#include <fovea/histogram.h>

#include "reference/statistics/joint_histogram.h"
#include "src/common/operation.h"

enum { CHUNK_SIZE = 1024 };

typedef struct {
    fvi_joint_binning binning;
    const fvi_variant *variant;
    double scale;
} joint_params;

/* The multiplier is rounded down by less than 1, and an offset is at most 255, so adding 255
 * compensates. The sum exceeds 2¹⁶·offset·count / range by less than 2¹⁶ / range, so it cannot
 * reach the next bin. `names` has the public names of the fields of `bins`. */
static bool plan_axis(fv_context *fv, fvi_histogram_axis *axis, fv_channel_bins bins, int channels,
                      const char *const names[4])
{
    if (!fvi_check_int(fv, names[0], bins.channel, 0, channels - 1) ||
        !fvi_check_int(fv, names[2], bins.low, 0, 255) ||
        !fvi_check_int(fv, names[3], bins.high, bins.low + 1, 256) ||
        !fvi_check_int(fv, names[1], bins.count, 1, bins.high - bins.low))
        return false;
    int range = bins.high - bins.low;
    *axis = (fvi_histogram_axis){bins.channel, (uint8_t)bins.low, (uint8_t)(range - 1),
                                 (uint16_t)fvi_min((bins.count << 16) / range, UINT16_MAX)};
    return true;
}

static bool plan_binning(fv_context *fv, joint_params *params, const fv_image *src,
                         fv_joint_bins bins)
{
    static const char *const names[2][4] = {
        {"bins.rows.channel", "bins.rows.count", "bins.rows.low", "bins.rows.high"},
        {"bins.columns.channel", "bins.columns.count", "bins.columns.low", "bins.columns.high"}};
    if (!fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_ANY_CHANNELS) ||
        !plan_axis(fv, &params->binning.axes[0], bins.rows, src->channels, names[0]) ||
        !plan_axis(fv, &params->binning.axes[1], bins.columns, src->channels, names[1]))
        return false;
    params->binning.channels = src->channels;
    params->binning.second_count = (uint16_t)bins.columns.count;
    params->binning.outside_index = (uint32_t)(bins.rows.count * bins.columns.count);
    params->variant = FVI_SELECT(fv, fvi_compute_joint_bins);
    return true;
}

/* Returns the pixel count of the chunk of row y that starts at x. */
static int compute_chunk_indices(const fvi_band *band, int x, int y, uint32_t *indices)
{
    const joint_params *params = band->stage->params;
    const fvi_point_call call = {params->variant, .params = &params->binning,
                                 .in_bytes = {(uint8_t)params->binning.channels},
                                 .out_bytes = {sizeof *indices}};
    const void *in[FVI_MAX_PORTS] = {(const uint8_t *)fvi_get_plane_row(&band->in[0], y) +
                                     x * params->binning.channels};
    void *out[FVI_MAX_PORTS] = {indices};
    int count = fvi_min(band->stage->width - x, CHUNK_SIZE);
    fvi_run_points(&call, in, out, (size_t)count);
    return count;
}

/* Adjacent pixels often share a bin, so eight segments of the chunk are interleaved. */
FVI_INLINE void count_indices(uint32_t *counts, const uint32_t *indices, const uint8_t *mask,
                              bool has_mask, size_t count)
{
    size_t segment_length = count / 8;
    for (size_t i = 0; i < segment_length; i++) {
        FVI_UNROLL
        for (size_t k = 0; k < 8; k++)
            counts[indices[i + k * segment_length]] += !has_mask || mask[i + k * segment_length];
    }
    for (size_t i = 8 * segment_length; i < count; i++)
        counts[indices[i]] += !has_mask || mask[i];
}

static void count_joint_rows(const fvi_band *band)
{
    uint32_t indices[CHUNK_SIZE], *counts = band->state;
    bool has_mask = band->stage->input_count > 1;
    for (int y = band->top; y < band->bottom; y++) {
        const uint8_t *mask = has_mask ? fvi_get_plane_row(&band->in[1], y) : NULL;
        for (int x = 0; x < band->stage->width; x += CHUNK_SIZE) {
            int count = compute_chunk_indices(band, x, y, indices);
            if (has_mask)
                count_indices(counts, indices, mask + x, true, (size_t)count);
            else
                count_indices(counts, indices, NULL, false, (size_t)count);
        }
    }
}

static void merge_joint_counts(const fvi_stage *stage, fvi_worker_states states)
{
    uint32_t *counts = memcpy(fvi_get_argument(stage, 0), states.data, stage->arguments[0].bytes);
    for (int worker = 1; worker < states.count; worker++) {
        const uint32_t *worker_counts = fvi_get_worker_state(states, worker);
        for (size_t i = 0; i < stage->arguments[0].bytes / sizeof *counts; i++)
            counts[i] += worker_counts[i];
    }
}

fv_status fv_compute_joint_histogram(fv_context *fv, const fv_image *src, const fv_image *mask,
                                     uint32_t *counts, fv_joint_bins bins)
{
    joint_params params = {0};
    if (!fvi_begin_call(fv, __func__) || !plan_binning(fv, &params, src, bins) ||
        (mask && !fvi_check_src_like(fv, "mask", mask, src, FV_U8, 1)))
        return fvi_get_status(fv);
    size_t bytes = params.binning.outside_index * sizeof *counts;
    const fvi_stage_desc desc = {.in = {{"src", src}, {"mask", mask}},
                                 .arguments = &(fvi_argument){"counts", FVI_WRITTEN, counts, bytes},
                                 .argument_count = 1,
                                 .iterate = count_joint_rows,
                                 .state_bytes = bytes + sizeof *counts,
                                 .init_state = fvi_clear_state,
                                 .merge_states = merge_joint_counts,
                                 FVI_PARAMS(params)};
    return fvi_submit_stage(fv, &desc);
}

static void prepare_likelihoods(const fvi_stage *stage, void *table)
{
    const joint_params *params = stage->params;
    const uint32_t *counts = fvi_get_argument(stage, 0);
    uint8_t *likelihoods = table;
    for (size_t i = 0; i < params->binning.outside_index; i++) {
        double value = counts[i] * params->scale;
        likelihoods[i] = (uint8_t)(value < UINT8_MAX ? fvi_round(value) : UINT8_MAX);
    }
    likelihoods[params->binning.outside_index] = 0;
}

static void back_project_rows(const fvi_band *band)
{
    const uint8_t *likelihoods = band->stage->table;
    uint32_t indices[CHUNK_SIZE];
    for (int y = band->top; y < band->bottom; y++) {
        for (int x = 0; x < band->stage->width; x += CHUNK_SIZE) {
            uint8_t *restrict dst = (uint8_t *)fvi_get_plane_row(&band->out[0], y) + x;
            int count = compute_chunk_indices(band, x, y, indices);
            int i = 0;
            for (; i + 8 <= count; i += 8) {
                FVI_UNROLL
                for (int k = 0; k < 8; k++)
                    dst[i + k] = likelihoods[indices[i + k]];
            }
            for (; i < count; i++)
                dst[i] = likelihoods[indices[i]];
        }
    }
}

fv_status fv_back_project(fv_context *fv, const fv_image *src, fv_image *dst,
                          const uint32_t *counts, fv_joint_bins bins, double scale)
{
    joint_params params = {.scale = scale};
    if (!fvi_begin_call(fv, __func__) || !plan_binning(fv, &params, src, bins) ||
        !fvi_check_real(fv, "scale", scale, 0, 1e30) ||
        !fvi_check_dst_like(fv, "dst", dst, src, FV_U8, 1))
        return fvi_get_status(fv);
    size_t bin_count = params.binning.outside_index;
    const fvi_stage_desc desc = {
        .in = {{"src", src}},
        .out = {{"dst", dst}},
        .arguments = &(fvi_argument){"counts", FVI_COPIED, counts, bin_count * sizeof *counts},
        .argument_count = 1,
        .iterate = back_project_rows,
        .in_place = true,
        .table_bytes = bin_count + 1,
        .prepare = prepare_likelihoods,
        FVI_PARAMS(params)};
    return fvi_submit_stage(fv, &desc);
}
