/* The threshold at Otsu's value, as a composite of a histogram, fv_otsu() and fv_threshold(). */
#include <fovea/histogram.h>
#include <fovea/threshold.h>

#include "src/common/operation.h"

#include <math.h>

enum { BIN_COUNT = 256 };

typedef struct {
    fv_image src, dst;
    const int *threshold;
    double value;
    fv_threshold_mode mode;
} threshold_call;

static fv_status apply_threshold(fv_context *fv, const void *values, void *user)
{
    (void)values;
    threshold_call *call = user;
    fvi_is_result(fv, call->threshold,
                  sizeof *call->threshold); /* registers the dependency on each run */
    /* Until the first run it is indeterminate, but any int is a valid threshold. */
    return fv_threshold(fv, &call->src, &call->dst, *call->threshold, call->value, call->mode);
}

typedef struct {
    uint32_t counts[BIN_COUNT];
    int threshold;
} otsu_results;

fv_status fv_threshold_otsu(fv_context *fv, const fv_image *src, fv_image *dst, int *threshold,
                            double value, fv_threshold_mode mode)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !fvi_check_real(fv, "value", value, -INFINITY, INFINITY) ||
        !fvi_check_int(fv, "mode", (int)mode, FV_BINARY, FV_TO_ZERO_INVERSE) ||
        !fvi_check_dst_like(fv, "dst", dst, src, FV_U8, 1) ||
        !fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"dst", dst}, true))
        return fvi_get_status(fv);
    bool is_recorded = fv->call.feed_ops != NULL;
    otsu_results local = {0};
    otsu_results *results = is_recorded ? fvi_allocate_for_composite(fv, sizeof *results) : &local;
    if (!results)
        return fvi_get_status(fv);
    threshold_call call = {*src, *dst, threshold ? threshold : &results->threshold, value, mode};
    fv->call.composite_depth++; /* keeps this function's name and the first error */
    fv_histogram(fv, src, NULL, results->counts, (fv_bins){BIN_COUNT, 0, BIN_COUNT});
    fv_otsu(fv, results->counts, BIN_COUNT, (int *)call.threshold);
    if (fvi_get_status(fv) == FV_OK)
        is_recorded ? fvi_defer_call(fv, apply_threshold, &call, sizeof call)
                    : apply_threshold(fv, NULL, &call);
    fv->call.composite_depth--;
    *dst = call.dst;
    return fvi_get_status(fv);
}
