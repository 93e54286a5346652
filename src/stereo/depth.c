#include <fovea/stereo.h>

#include "reference/stereo/depth.h"
#include "src/stereo/disparity.h"

#include <math.h>

static bool check_disparity(fv_context *fv, const fv_image *disparity, int min_disparity)
{
    return fvi_check_src(fv, "disparity", disparity, FVI_TYPES(S16), FVI_CHANNELS(1)) &&
           fvi_check_int(fv, "min_disparity", min_disparity, -FVI_MAX_MIN_DISPARITY,
                         FVI_MAX_MIN_DISPARITY);
}

fv_status fv_disparity_to_depth(fv_context *fv, const fv_image *disparity, fv_image *depth,
                                double focal_baseline, int min_disparity)
{
    fv_type type = fvi_get_type_or_default(depth, FV_F32);
    if (!fvi_begin_call(fv, __func__) || !check_disparity(fv, disparity, min_disparity) ||
        !fvi_check_real(fv, "focal_baseline", focal_baseline, 1e-9, 1e12) ||
        !fvi_check_type(fv, "depth", type, FVI_TYPES(U16) | FVI_TYPES(F32)) ||
        !fvi_check_dst_like(fv, "depth", depth, disparity, type, 1))
        return fvi_get_status(fv);
    fvi_depth_params params = {(float)(16 * focal_baseline),
                               (int16_t)fvi_max(16 * min_disparity, 1)};
    return fvi_submit_point(
        fv, &(fvi_stage_desc){.in = {{"disparity", disparity}},
                              .out = {{"depth", depth}},
                              .kernel = type == FV_F32 ? fvi_depth_f32 : fvi_depth_u16,
                              FVI_PARAMS(params)});
}

static bool check_matrix(fv_context *fv, const fvi_stage *stage, const void *q)
{
    (void)stage;
    for (int i = 0; i < 16; i++)
        if (!fvi_check_real(fv, "an element of q", ((const double *)q)[i], -1e15, 1e15))
            return false;
    return true;
}

static void convert_matrix(const fvi_stage *stage, void *table)
{
    const double *q = fvi_get_argument(stage, 0);
    for (int i = 0; i < 16; i++)
        ((float *)table)[i] = (float)(i % 4 == 2 ? q[i] / 16 : q[i]);
}

static fv_status submit_reprojection(fv_context *fv, const fv_image *disparity, fv_image *points,
                                     const double q[16], fvi_depth_params params)
{
    if (!fvi_check_pointer(fv, "q", q) ||
        !fvi_check_dst_like(fv, "points", points, disparity, FV_F32, 3))
        return fvi_get_status(fv);
    return fvi_submit_stencil(
        fv, &(fvi_stage_desc){.in = {{"disparity", disparity}},
                              .out = {{"points", points}},
                              .arguments =
                                  &(fvi_argument){"q", FVI_COPIED, q, 16 * sizeof *q, check_matrix},
                              .argument_count = 1,
                              .kernel = fvi_reproject,
                              .table_bytes = 16 * sizeof(float),
                              .prepare = convert_matrix,
                              FVI_PARAMS(params)});
}

fv_status fv_disparity_to_points(fv_context *fv, const fv_image *disparity, fv_image *points,
                                 const double q[16], int min_disparity)
{
    if (!fvi_begin_call(fv, __func__) || !check_disparity(fv, disparity, min_disparity))
        return fvi_get_status(fv);
    return submit_reprojection(fv, disparity, points, q,
                               (fvi_depth_params){.min_valid = (int16_t)(16 * min_disparity)});
}

fv_status fv_reproject_disparity(fv_context *fv, const fv_image *disparity, fv_image *points,
                                 const double q[16])
{
    if (!fvi_begin_call(fv, __func__) || !check_disparity(fv, disparity, 0))
        return fvi_get_status(fv);
    return submit_reprojection(fv, disparity, points, q,
                               (fvi_depth_params){.min_valid = INT16_MIN, .invalid_divisor = NAN});
}
