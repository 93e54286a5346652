/* Checks a build of the library in any configuration, with nothing but the C library.
 * Prints the variant that ran and a digest of the outputs, which all configurations must share. */
#include <fovea/fovea.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 64, STACK_LIMIT = 16 * 1024, STACK_MARKER = 0xA5 };

static uint8_t input_bytes[SIDE * SIDE * 4], output_bytes[SIDE * SIDE * 4];
static float input_floats[SIDE * SIDE], output_floats[SIDE * SIDE];
static fv_context *fv;
static uint32_t digest;

#define REQUIRE(condition) require_condition(condition, #condition)

static void require_condition(bool condition, const char *expression)
{
    if (!condition) {
        printf("failed: %s; fv_error: \"%s\"\n", expression, fv_error(fv));
        exit(1);
    }
}

static void add_to_digest(fv_status status, const void *data, size_t byte_count)
{
    REQUIRE(status == FV_OK);
    for (size_t i = 0; i < byte_count; i++) /* FNV-1a */
        digest = (digest ^ ((const uint8_t *)data)[i]) * 16777619u;
}

__attribute__((noinline)) static uint32_t compute_digest(void)
{
    const double matrix[6] = {0.9, 0.21, 1.3, -0.2, 0.95, 4.7};
    fv_border border = fv_border_of(FV_BORDER_REFLECT);
    fv_image src = fv_wrap(input_bytes, SIDE, SIDE, 0, FV_U8, 3);
    fv_image dst = fv_wrap(output_bytes, SIDE, SIDE, 0, FV_U8, 3);
    fv_image small = fv_wrap(output_bytes, 37, 23, 0, FV_U8, 3);
    fv_image src_f32 = fv_wrap(input_floats, SIDE, SIDE, 0, FV_F32, 1);
    fv_image dst_f32 = fv_wrap(output_floats, SIDE, SIDE, 0, FV_F32, 1);
    digest = 0;
    memset(output_bytes, 0, sizeof output_bytes);
    for (fv_format src_format = FV_GRAY; src_format <= FV_I444; src_format++) {
        for (fv_format dst_format = FV_GRAY; dst_format <= FV_I444; dst_format++) {
            fv_frame src_frame =
                fv_wrap_frame(input_bytes, SIDE, 4, 0, src_format, FV_BT601, FV_FULL_RANGE);
            fv_frame dst_frame =
                fv_wrap_frame(output_bytes, SIDE, 4, 0, dst_format, FV_BT601, FV_FULL_RANGE);
            add_to_digest(fv_convert_frame(fv, &src_frame, &dst_frame), output_bytes, SIDE * 16);
        }
    }
    add_to_digest(fv_resize(fv, &src, &small, FV_AREA), output_bytes, sizeof output_bytes);
    add_to_digest(fv_warp_affine(fv, &src, &dst, matrix, FV_BILINEAR, border), output_bytes,
                  sizeof output_bytes);
    add_to_digest(fv_gaussian(fv, &src_f32, &dst_f32, 7, 1.3, border), output_floats,
                  sizeof output_floats);
    add_to_digest(fv_convert(fv, &src_f32, &dst_f32, 0.3, -7.1), output_floats,
                  sizeof output_floats);
    return digest;
}

/* With `reset`, fills the memory where later calls will have their frames. Otherwise returns how
 * much of it they have overwritten. */
__attribute__((noinline)) static size_t measure_stack_bytes(bool reset)
{
    uint8_t area[2 * STACK_LIMIT];
    size_t unused_bytes = 0;
    if (reset)
        memset(area, STACK_MARKER, sizeof area);
    __asm__ volatile("" : : "r"(area) : "memory");
    while (unused_bytes < sizeof area &&
           area[unused_bytes] == STACK_MARKER) /* NOLINT: old frames */
        unused_bytes++;
    return sizeof area - unused_bytes;
}

static void check_special_floats(void)
{
    fv_image src = fv_wrap(input_bytes, SIDE, SIDE, 0, FV_U8, 1);
    fv_image dst = fv_wrap(output_bytes, SIDE, SIDE, 0, FV_U8, 1);
    REQUIRE(fv_blend(fv, &src, fv_operand_constant(9), &dst, NAN) == FV_ERROR_RANGE);
    REQUIRE(fv_warp_affine(fv, &src, &dst, (const double[]){NAN, 0, 0, 0, 1, 0}, FV_BILINEAR,
                           fv_border_constant(0)) == FV_ERROR_RANGE);
    /* A shared library that is linked with -ffast-math flushes its process's subnormals. */
    volatile float smallest_normal = FLT_MIN;
    REQUIRE(smallest_normal / 2 > 0);
}

/* newlib's printf lacks the length modifiers z and t. */
static void check_sizes_in_messages(void)
{
    fv_image src = fv_wrap(input_bytes, 1234, 2, 567, FV_U8, 1);
    fv_image dst = fv_wrap(output_bytes, 1234, 2, 0, FV_U8, 1);
    REQUIRE(fv_copy(fv, &src, &dst) == FV_ERROR_LAYOUT);
    REQUIRE(strstr(fv_error(fv), "567") && strstr(fv_error(fv), "1234"));
}

int main(void)
{
    uint32_t state = 1;
    for (size_t i = 0; i < sizeof input_bytes; i++) {
        state = state * 1664525u + 1013904223u;
        input_bytes[i] = (uint8_t)(state >> 24);
        input_floats[i / 4] = (float)(state >> 8) / 4096;
    }
    /* Every emulated core that can have NEON has it, and a build without kernels ignores this. */
    fv = fv_create(&(fv_options){.features = FV_CPU_NEON});
    REQUIRE(fv != NULL);
    measure_stack_bytes(true);
    uint32_t best_digest = compute_digest();
    REQUIRE(measure_stack_bytes(false) <= STACK_LIMIT);
    printf("%s %08lx\n", fv_last_variant(fv), (unsigned long)best_digest);
    fv_restrict_features(fv, 0);
    REQUIRE(compute_digest() == best_digest);
    check_special_floats();
    check_sizes_in_messages();
    fv_destroy(fv);
    return 0;
}
