/* Lists of points, through a lens model or a matrix. */
#include "src/common/operation.h"
#include "src/geometry/lens.h"
#include "src/geometry/matrix.h"

enum { POINT_COST_PIXELS = 128 };
enum { MODEL, OUTPUT, INPUT };

typedef struct {
    void (*transform)(const void *model, double point[2]);
    size_t src_stride, dst_stride;
} point_params;

typedef struct {
    const float *src;
    size_t src_stride;
    int count;
    float *dst;
    size_t dst_stride;
} point_lists;

static void undistort_point(const void *camera, double point[2])
{
    fvi_undistort_point(camera, point);
}

static void distort_point(const void *camera, double point[2])
{
    fvi_distort_points(camera, (double (*)[2])point, 1);
}

static void project_point(const void *matrix, double point[2])
{
    fvi_project_point(matrix, point[0], point[1], point);
}

static void transform_points(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const point_params *params = stage->params;
    const void *model = stage->desc->table_bytes ? stage->table : fvi_get_argument(stage, MODEL);
    const uint8_t *src = fvi_get_argument(stage, stage->argument_count - 1);
    uint8_t *dst = fvi_get_argument(stage, OUTPUT);
    for (size_t i = (size_t)band->top; i < (size_t)band->bottom; i++) {
        const float *src_point = (const void *)(src + i * params->src_stride);
        float *dst_point = (void *)(dst + i * params->dst_stride);
        double point[2] = {src_point[0], src_point[1]};
        params->transform(model, point);
        dst_point[0] = (float)point[0];
        dst_point[1] = (float)point[1];
    }
}

static bool check_stride(fv_context *fv, const char *name, size_t stride, int count)
{
    size_t max_stride = INT_MAX / (size_t)fvi_max(count, 1);
    return (stride >= sizeof(float[2]) && stride % sizeof(float) == 0 && stride <= max_stride) ||
           fvi_set_error(fv, FV_ERROR_LAYOUT, "%s is %lu; expected a multiple of 4 from 8 to %lu",
                         name, (unsigned long)stride, (unsigned long)max_stride);
}

static size_t get_span_bytes(size_t stride, int count)
{
    return (size_t)(count - 1) * stride + sizeof(float[2]);
}

/* Completes a descriptor that has its table, if it needs one. */
static fv_status submit_points(fv_context *fv, fvi_stage_desc desc, fvi_argument model,
                               void (*transform)(const void *model, double point[2]),
                               const char *dst_name, point_lists lists)
{
    if (!fvi_check_int(fv, "count", lists.count, 0, INT_MAX / 8) ||
        !check_stride(fv, "src_stride_bytes", lists.src_stride, lists.count) ||
        !check_stride(fv, "dst_stride_bytes", lists.dst_stride, lists.count))
        return fvi_get_status(fv);
    if (lists.count == 0) {
        model.check(fv, NULL, model.data);
        return fvi_get_status(fv);
    }
    point_params params = {transform, lists.src_stride, lists.dst_stride};
    const fvi_argument arguments[] = {
        model,
        {dst_name, FVI_WRITTEN, lists.dst, get_span_bytes(lists.dst_stride, lists.count)},
        {"points", FVI_READ, lists.src, get_span_bytes(lists.src_stride, lists.count)}};
    bool is_in_place = lists.src == lists.dst && lists.src_stride == lists.dst_stride;
    desc.arguments = arguments;
    desc.argument_count = is_in_place ? INPUT : INPUT + 1;
    desc.params = &params;
    desc.params_bytes = sizeof params;
    desc.width = 1;
    desc.row_cost = POINT_COST_PIXELS;
    desc.height = lists.count;
    desc.iterate = transform_points;
    return fvi_submit_stage(fv, &desc);
}

static bool check_calibration(fv_context *fv, const fvi_stage *stage, const void *calibration)
{
    (void)stage;
    return fvi_check_calibration(fv, calibration, NULL);
}

static void prepare_camera(const fvi_stage *stage, void *camera)
{
    fvi_make_camera(fvi_get_argument(stage, MODEL), camera);
}

static fv_status run_lens_model(fv_context *fv, const char *function, bool undistorts,
                                point_lists lists, const fv_calibration *calibration)
{
    if (!fvi_begin_call(fv, function))
        return fvi_get_status(fv);
    return submit_points(
        fv, (fvi_stage_desc){.table_bytes = sizeof(fvi_camera), .prepare = prepare_camera},
        (fvi_argument){"calibration", FVI_COPIED, calibration, sizeof *calibration,
                       check_calibration},
        undistorts ? undistort_point : distort_point, undistorts ? "undistorted" : "distorted",
        lists);
}

fv_status fv_undistort_points(fv_context *fv, const float *points, int count, float *undistorted,
                              const fv_calibration *calibration)
{
    point_lists lists = {points, sizeof(float[2]), count, undistorted, sizeof(float[2])};
    return run_lens_model(fv, __func__, true, lists, calibration);
}

fv_status fv_distort_points(fv_context *fv, const float *points, int count, float *distorted,
                            const fv_calibration *calibration)
{
    point_lists lists = {points, sizeof(float[2]), count, distorted, sizeof(float[2])};
    return run_lens_model(fv, __func__, false, lists, calibration);
}

fv_status fv_undistort_strided_points(fv_context *fv, const float *points, size_t src_stride_bytes,
                                      int count, float *undistorted, size_t dst_stride_bytes,
                                      const fv_calibration *calibration)
{
    point_lists lists = {points, src_stride_bytes, count, undistorted, dst_stride_bytes};
    return run_lens_model(fv, __func__, true, lists, calibration);
}

fv_status fv_distort_strided_points(fv_context *fv, const float *points, size_t src_stride_bytes,
                                    int count, float *distorted, size_t dst_stride_bytes,
                                    const fv_calibration *calibration)
{
    point_lists lists = {points, src_stride_bytes, count, distorted, dst_stride_bytes};
    return run_lens_model(fv, __func__, false, lists, calibration);
}

static bool check_matrix(fv_context *fv, const fvi_stage *stage, const void *matrix)
{
    (void)stage;
    return fvi_check_finite(fv, "matrix", matrix, 9);
}

fv_status fv_transform_points(fv_context *fv, const float *points, size_t src_stride_bytes,
                              int count, float *transformed, size_t dst_stride_bytes,
                              const double matrix[9])
{
    if (!fvi_begin_call(fv, __func__))
        return fvi_get_status(fv);
    return submit_points(
        fv, (fvi_stage_desc){0},
        (fvi_argument){"matrix", FVI_COPIED, matrix, sizeof(double[9]), check_matrix},
        project_point, "transformed",
        (point_lists){points, src_stride_bytes, count, transformed, dst_stride_bytes});
}
