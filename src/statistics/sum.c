/* fv_sum() and fv_mean_stddev(). Integers are an exact reduction; floats are summed by row and
 * merged in row order, so that no result depends on the thread count. */
#include <fovea/statistics.h>

#include "reference/statistics/sum.h"
#include "src/common/operation.h"

#include <math.h>

/* Arguments: the sums, or the means and the standard deviations. */
static void write_result(const fvi_stage *stage, int channel, double sum, double pixel_count,
                         double variance)
{
    double *sums_or_means = fvi_get_argument(stage, 0);
    if (stage->argument_count == 1) {
        sums_or_means[channel] = sum;
        return;
    }
    sums_or_means[channel] = pixel_count ? sum / pixel_count : 0;
    ((double *)fvi_get_argument(stage, 1))[channel] =
        !pixel_count || variance < 0 ? 0 : sqrt(variance);
}

static void merge_integers(const fvi_stage *stage, fvi_worker_states states)
{
    const fvi_sum_params *params = stage->params;
    for (int c = 0; c < params->channels; c++) {
        uint64_t pixel_count = 0, sum = 0, squares = 0;
        for (int worker = 0; worker < states.count; worker++) {
            const fvi_integer_sums *worker_sums = fvi_get_worker_state(states, worker);
            pixel_count += worker_sums->pixel_count;
            sum += worker_sums->sums[c];
            squares += worker_sums->squares[c];
        }
        /* The squares are taken about the mean's integer part, exactly, which avoids
         * cancellation. */
        uint64_t quotient = pixel_count ? sum / pixel_count : 0,
                 remainder = sum - quotient * pixel_count;
        double count = (double)pixel_count, fraction = (double)remainder / count;
        write_result(stage, c, (double)sum + count * fvi_get_type_min(params->type), count,
                     (double)(squares - quotient * (sum + remainder)) / count -
                         fraction * fraction);
    }
}

/* Shared memory has one of these for each channel of each row, to be merged in order. `sum` and
 * `squares` are of deviations from a pixel of the row, which avoids cancellation. */
typedef struct {
    double sum, squares;
    float pivot;
    uint32_t pixel_count;
} row_moments;

/* Takes the finite channels of the first pixel that the mask includes. */
static void select_pivots(float *pivots, const float *src, const uint8_t *mask, int width,
                          int channels)
{
    int x = 0;
    while (mask && x < width && !mask[x])
        x++;
    for (int c = 0; x < width && c < channels; c++)
        pivots[c] = isfinite(src[x * channels + c]) ? src[x * channels + c] : 0;
}

typedef struct {
    fvi_sum_params sum;
    const fvi_variant *variant;
} float_params;

static void iterate_floats(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const float_params *stage_params = stage->params;
    const fvi_sum_params *params = &stage_params->sum;
    fvi_float_sums *lanes = band->state;
    const void *in[FVI_MAX_PORTS];
    const fvi_point_call call = {stage_params->variant, FVI_GET_SCALAR_VARIANT(fvi_sum_floats),
                                 params, .state = lanes,
                                 .in_bytes = {(uint8_t)(4 * params->channels), params->has_mask}};
    for (int y = band->top; y < band->bottom; y++) {
        *lanes = (fvi_float_sums){0};
        in[0] = fvi_get_plane_row(&band->in[0], y);
        in[1] = params->has_mask ? fvi_get_plane_row(&band->in[1], y) : NULL;
        if (params->is_squared)
            select_pivots(lanes->pivots, in[0], in[1], stage->width, params->channels);
        fvi_run_points(&call, in, NULL, (size_t)stage->width);
        row_moments *moments = (row_moments *)stage->shared + (size_t)y * (size_t)params->channels;
        for (int c = 0; c < params->channels; c++) {
            const double *sums = lanes->sums[c], *squares = lanes->squares[c];
            moments[c] = (row_moments){(sums[0] + sums[1]) + (sums[2] + sums[3]),
                                       (squares[0] + squares[1]) + (squares[2] + squares[3]),
                                       lanes->pivots[c], (uint32_t)lanes->pixel_count};
        }
    }
}

static void merge_floats(const fvi_stage *stage)
{
    int channels = ((const float_params *)stage->params)->sum.channels;
    const row_moments *moments = stage->shared;
    for (int c = 0, end = stage->height * channels; c < channels; c++) {
        double sum = 0, squares = 0, pixel_count = 0;
        for (int i = c; i < end; i += channels) {
            sum += moments[i].sum + (double)moments[i].pivot * moments[i].pixel_count;
            pixel_count += moments[i].pixel_count;
        }
        /* Σ(x − mean)² = Σ(d + offset)², where d = x − pivot and offset = pivot − mean. */
        double mean = sum / pixel_count;
        for (int i = c; i < end; i += channels) {
            double offset = moments[i].pivot - mean;
            squares += moments[i].squares +
                       offset * (2 * moments[i].sum + offset * moments[i].pixel_count);
        }
        write_result(stage, c, sum, pixel_count, squares / pixel_count);
    }
}

static fv_status submit_sums(fv_context *fv, const fv_image *src, const fv_image *mask,
                             fvi_argument *results, int result_count)
{
    if (!fvi_check_src(fv, "src", src, FVI_PIXEL_TYPES, FVI_ANY_CHANNELS) ||
        (mask && !fvi_check_src_like(fv, "mask", mask, src, FV_U8, 1)))
        return fvi_get_status(fv);
    size_t result_bytes = (size_t)src->channels * sizeof(double);
    for (int i = 0; i < result_count; i++)
        results[i].bytes = result_bytes;
    fvi_sum_params params = {src->type, src->channels, mask != NULL, result_count > 1};
    if (src->type != FV_F32) {
        const fvi_stage_desc desc = {
            .in = {{"src", src}, {"mask", mask}},
            .arguments = results,
            .argument_count = result_count,
            .kernel = fvi_get_pixel_bytes(src) == 1 && !mask ? fvi_sum_gray : fvi_sum_integers,
            .state_bytes = sizeof(fvi_integer_sums),
            .init_state = fvi_clear_state,
            .merge_states = merge_integers,
            FVI_PARAMS(params)};
        return fvi_submit_point(fv, &desc);
    }
    const float_params stage_params = {params, FVI_SELECT(fv, fvi_sum_floats)};
    const fvi_stage_desc desc = {.in = {{"src", src}, {"mask", mask}},
                                 .arguments = results,
                                 .argument_count = result_count,
                                 .shared_bytes = sizeof(row_moments) * (size_t)src->channels *
                                                 (size_t)src->height,
                                 .state_bytes = sizeof(fvi_float_sums),
                                 .iterate = iterate_floats,
                                 .finalize = merge_floats,
                                 FVI_PARAMS(stage_params)};
    return fvi_submit_stage(fv, &desc);
}

fv_status fv_sum(fv_context *fv, const fv_image *src, const fv_image *mask, double *sums)
{
    fvi_argument result = {"sums", FVI_WRITTEN, sums};
    return fvi_begin_call(fv, __func__) ? submit_sums(fv, src, mask, &result, 1)
                                        : fvi_get_status(fv);
}

fv_status fv_mean_stddev(fv_context *fv, const fv_image *src, const fv_image *mask, double *means,
                         double *stddevs)
{
    fvi_argument results[] = {{"means", FVI_WRITTEN, means}, {"stddevs", FVI_WRITTEN, stddevs}};
    return fvi_begin_call(fv, __func__) ? submit_sums(fv, src, mask, results, 2)
                                        : fvi_get_status(fv);
}
