/* Cases of the arithmetic group. */
#include "../cases.h"

static void run_accumulate(bench *b, int type)
{
    fv_image src = bench_get_gray(b), acc = bench_create_output(b, (fv_type)type, 1);
    BENCH_RUN(b, fv_accumulate(b->fv, &src, &acc));
}

static void run_accumulate_squared(bench *b, int shift)
{
    fv_image src = bench_get_gray(b), acc = bench_create_output(b, FV_S16, 1);
    BENCH_RUN(b, fv_accumulate_squared(b->fv, &src, &acc, shift));
}

static void run_accumulate_weighted(bench *b, int type)
{
    fv_image src = bench_get_gray(b), next = bench_get_next(b);
    fv_image acc = bench_create_output_copy(b, &next, (fv_type)type);
    BENCH_RUN(b, fv_accumulate_weighted(b->fv, &src, &acc, 0.05));
}

static void run_magnitude(bench *b, int norm)
{
    fv_image gx = bench_get_gx(b), gy = bench_get_gy(b), dst = bench_create_output(b, FV_S16, 1);
    BENCH_RUN(b, fv_magnitude(b->fv, &gx, &gy, &dst, (fv_norm)norm));
}

static void run_phase(bench *b, int range)
{
    fv_image gx = bench_get_gx(b), gy = bench_get_gy(b), dst = bench_create_output(b, FV_U8, 1);
    BENCH_RUN(b, fv_phase(b->fv, &gx, &gy, &dst, (fv_phase_range)range));
}

static void run_magnitude_phase(bench *b, int range)
{
    fv_image gx = bench_get_gx(b), gy = bench_get_gy(b);
    fv_image magnitude = bench_create_output(b, FV_S16, 1),
             angle = bench_create_output(b, FV_U8, 1);
    BENCH_RUN(
        b, fv_magnitude_phase(b->fv, &gx, &gy, &magnitude, &angle, FV_L2, (fv_phase_range)range));
}

static void run_absdiff(bench *b, int channels)
{
    fv_image src = bench_get_gray(b), next = bench_get_next(b),
             dst = bench_create_output(b, FV_U8, channels);
    BENCH_RUN(b, fv_absdiff(b->fv, &src, fv_operand_image(&next), &dst));
}

static void run_add_constant(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels), dst = bench_create_output(b, FV_U8, channels);
    BENCH_RUN(b, fv_add(b->fv, &src, fv_operand_constant(10), &dst));
}

static void run_multiply(bench *b, int divisor)
{
    fv_image src = bench_get_gray(b), next = bench_get_next(b),
             dst = bench_create_output(b, FV_U8, 1);
    BENCH_RUN(b, fv_multiply(b->fv, &src, fv_operand_image(&next), &dst, 1.0 / divisor));
}

static void run_blend_masked(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels), weights = bench_get_next(b),
             dst = bench_create_output(b, FV_U8, channels);
    BENCH_RUN(b, fv_blend_masked(b->fv, &src, fv_operand_constant(255), &weights, &dst));
}

static void run_threshold(bench *b, int threshold)
{
    fv_image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    BENCH_RUN(b, fv_threshold(b->fv, &src, &dst, threshold, 255, FV_BINARY));
}

static void run_in_range(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels), dst = bench_create_output(b, FV_U8, 1);
    const double low[] = {100, 50, 20}, high[] = {220, 160, 120};
    BENCH_RUN(b, fv_threshold_range(b->fv, &src, &dst, low, high));
}

static void run_adaptive_threshold(bench *b, int size)
{
    fv_image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
    BENCH_RUN(b, fv_adaptive_threshold(b->fv, &src, &dst, (fv_adaptive_options){size, 5},
                                       BENCH_REPLICATE));
}

static void run_lookup(bench *b, int channels)
{
    fv_image src = bench_get_image(b, channels), dst = bench_create_output(b, FV_U8, channels);
    const uint8_t *table = bench_get_table();
    BENCH_RUN(b, fv_lookup(b->fv, &src, &dst, table));
}

const bench_case bench_arithmetic_cases[] = {
    {"accumulate_s16", run_accumulate, FV_S16},
    {"accumulate_squared", run_accumulate_squared, 4},
    {"accumulate_weighted_u8", run_accumulate_weighted, FV_U8},
    {"accumulate_weighted_u16", run_accumulate_weighted, FV_U16},
    {"accumulate_weighted_f32", run_accumulate_weighted, FV_F32},
    {"magnitude_l1", run_magnitude, FV_L1},
    {"magnitude_l2", run_magnitude, FV_L2},
    {"phase_signed", run_phase, FV_PHASE_SIGNED},
    {"phase_unsigned", run_phase, FV_PHASE_UNSIGNED},
    {"magnitude_phase", run_magnitude_phase, FV_PHASE_SIGNED},
    {"absdiff", run_absdiff, 1},
    {"add_constant_rgb", run_add_constant, 3},
    {"multiply", run_multiply, 255},
    {"blend_masked_rgb", run_blend_masked, 3},
    {"threshold", run_threshold, 127},
    {"in_range_rgb", run_in_range, 3},
    {"adaptive_threshold", run_adaptive_threshold, 11},
    {"lookup", run_lookup, 1},
    {0},
};
