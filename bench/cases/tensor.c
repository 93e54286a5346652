/* Cases of the tensor group. */
#include "../cases.h"

static void run_convert(bench *b, int type)
{
    fv_image src = bench_get_gray(b), dst = bench_create_output(b, type, 1);
    BENCH_RUN(b, fv_convert(b->fv, &src, &dst, 1 / 255.0, -0.5));
}

static void run_permute(bench *b, int is_to_nchw)
{
    const int nhwc[] = {b->height, b->width, 3}, nchw[] = {3, b->height, b->width};
    fv_tensor src = bench_create_tensor(b, 3, is_to_nchw ? nhwc : nchw);
    fv_tensor dst = bench_create_output_tensor(b, FV_F32, 3, is_to_nchw ? nchw : nhwc);
    BENCH_RUN(b, fv_permute(b->fv, &src, &dst,
                            is_to_nchw ? (const int[]){2, 0, 1} : (const int[]){1, 2, 0}));
}

static void run_quantize(bench *b, int type)
{
    const int shape[] = {b->height, b->width};
    fv_tensor src = bench_create_tensor(b, 2, shape),
              dst = bench_create_output_tensor(b, type, 2, shape);
    BENCH_RUN(b, fv_quantize(b->fv, &src, &dst, 1.1, -128));
}

enum { JOB, I420, BGR, S8_NHWC, TO_640, TO_224 };

static void run_to_tensor(bench *b, int variant)
{
    int side = variant == TO_640 ? 640 : variant == TO_224 ? 224 : 416;
    fv_frame src = bench_get_frame(b, variant == I420  ? FV_I420
                                      : variant == BGR ? FV_RGB
                                                       : FV_NV12);
    src.format = variant == BGR ? FV_BGR : src.format;
    bool is_s8 = variant == S8_NHWC;
    const fv_network_input input = {FV_RGB,
                                    is_s8 ? FV_NHWC : FV_NCHW,
                                    FV_LETTERBOX,
                                    {114, 114, 114},
                                    .std = {255, 255, 255},
                                    .scale = 1 / 255.0,
                                    .zero_point = -128};
    fv_tensor dst = is_s8 ? bench_create_output_tensor(b, FV_S8, 3, (const int[]){side, side, 3})
                          : bench_create_output_tensor(b, FV_F32, 3, (const int[]){3, side, side});
    BENCH_RUN(b, fv_frame_to_tensor(b->fv, &src, &dst, NULL, input));
}

const bench_case bench_tensor_cases[] = {
    {"convert_u8_f32", run_convert, FV_F32},
    {"permute_to_nchw", run_permute, true},
    {"permute_to_nhwc", run_permute, false},
    {"quantize_s8", run_quantize, FV_S8},
    {"job_tensor", run_to_tensor, JOB},
    {"tensor_from_i420", run_to_tensor, I420},
    {"tensor_from_bgr", run_to_tensor, BGR},
    {"tensor_s8_nhwc", run_to_tensor, S8_NHWC},
    {"tensor_to_640", run_to_tensor, TO_640},
    {"tensor_to_224", run_to_tensor, TO_224},
    {0},
};
