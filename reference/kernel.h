/* The kernel contract: all that a reference or NEON kernel knows of the rest of the library.
 *
 * A kernel is a list of variants that give the same bytes, best first. Its contract, a header in
 * reference/GROUP, declares the list; reference/ and kernels/ define the variants; an entry point
 * names only the list. */
#pragma once

#include "src/base/cpu.h"
#include "src/base/view.h"

#include <fovea/kernel.h>

/* ---- Tiers: each has the features that it requires, and is listed only where it is built ---- */

// clang-format off
#define FVI_FEATURES_scalar            0
#define FVI_FEATURES_neon              FV_CPU_NEON
#define FVI_FEATURES_neon_in_order     (FVI_FEATURES_neon | FVI_CPU_IN_ORDER)
#define FVI_FEATURES_neon_out_of_order (FVI_FEATURES_neon | FVI_CPU_OUT_OF_ORDER)
#define FVI_FEATURES_dot               (FV_CPU_NEON | FV_CPU_DOTPROD)
// clang-format on

#define FVI_IF_BUILT_scalar(...) __VA_ARGS__

#if defined(FVI_BUILD_NEON)
#define FVI_IF_BUILT_neon(...) __VA_ARGS__
#else
#define FVI_IF_BUILT_neon(...)
#endif

#if defined(FVI_BUILD_NEON) && defined(__aarch64__)
#define FVI_IF_BUILT_dot(...) __VA_ARGS__
#else
#define FVI_IF_BUILT_dot(...)
#endif

#if defined(FVI_BUILD_CORE_VARIANTS)
#define FVI_IF_BUILT_neon_in_order(...) __VA_ARGS__
#define FVI_IF_BUILT_neon_out_of_order(...) __VA_ARGS__
#else
#define FVI_IF_BUILT_neon_in_order(...)
#define FVI_IF_BUILT_neon_out_of_order(...)
#endif

/* AArch64 has 32 vector registers. Armv7 has 16, too few for some schedules. */
#ifdef __aarch64__
enum { FVI_HAS_32_VECTORS = 1 };
#else
enum { FVI_HAS_32_VECTORS = 0 };
#endif

/* ---- Kernels of any signature ---- */

/* The fields that every variant starts with. */
#define FVI_VARIANT_FIELDS                                                                         \
    uint8_t features;     /* required, from FVI_FEATURES_* */                                      \
    uint8_t vector_width; /* counts are multiples of this, or as the contract says; 0 means 1 */   \
    uint8_t row_count;    /* output rows per call: 1, 2, 4, 8 or 16; 0 means 1 */                  \
    uint8_t overread;     /* pixels beyond a stencil's radius, per side, loaded but not used */

/* Defines `type`, the variant of a kernel whose `run` has this result and these parameters:
 *     FVI_DEFINE_KERNEL_TYPE(fvi_fill_variant, void, void *dst, size_t byte_count); */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators */
#define FVI_DEFINE_KERNEL_TYPE(type, result, ...)                                                  \
    typedef struct {                                                                               \
        FVI_VARIANT_FIELDS                                                                         \
        result (*run)(__VA_ARGS__);                                                                \
    } type

/* Declares the variants `name_TIER`, and `name`, their null-terminated list, best first:
 *     FVI_DECLARE_TYPED_KERNEL(fvi_fill_variant, fvi_fill, neon, scalar);
 * A list without `scalar` is an optional fast path, for which selection may give null. */
#define FVI_DECLARE_TYPED_KERNEL(type, name, ...)                                                  \
    FVI_FOR_EACH_TIER(FVI_DECLARE_TIER, type, name, __VA_ARGS__)                                   \
    __attribute__((unused)) static const type *const name[] = {                                    \
        FVI_FOR_EACH_TIER(FVI_LIST_TIER, type, name, __VA_ARGS__) NULL}

/* Defines a declared variant from its fields:
 *     FVI_DEFINE_VARIANT(fvi_fill, neon, .run = fill_bytes, .vector_width = 16); */
#define FVI_DEFINE_VARIANT(name, tier, ...)                                                        \
    __typeof__(name##_##tier) name##_##tier = {.features = FVI_FEATURES_##tier, __VA_ARGS__}

#define FVI_DECLARE_TIER(type, name, tier) extern const type name##_##tier;
#define FVI_LIST_TIER(type, name, tier) FVI_IF_BUILT_##tier(&name##_##tier, )
/* NOLINTEND(bugprone-macro-parentheses) */

// clang-format off
#define FVI_FOR_EACH_TIER(apply, type, name, ...) \
    FVI_GET_SIXTH(__VA_ARGS__, FVI_APPLY_5, FVI_APPLY_4, FVI_APPLY_3, FVI_APPLY_2, FVI_APPLY_1, )(apply, type, name, __VA_ARGS__)
#define FVI_GET_SIXTH(first, second, third, fourth, fifth, sixth, ...) sixth
#define FVI_APPLY_1(apply, type, name, tier)      apply(type, name, tier)
#define FVI_APPLY_2(apply, type, name, tier, ...) apply(type, name, tier) FVI_APPLY_1(apply, type, name, __VA_ARGS__)
#define FVI_APPLY_3(apply, type, name, tier, ...) apply(type, name, tier) FVI_APPLY_2(apply, type, name, __VA_ARGS__)
#define FVI_APPLY_4(apply, type, name, tier, ...) apply(type, name, tier) FVI_APPLY_3(apply, type, name, __VA_ARGS__)
#define FVI_APPLY_5(apply, type, name, tier, ...) apply(type, name, tier) FVI_APPLY_4(apply, type, name, __VA_ARGS__)
// clang-format on

/* The fields of a variant of any type, with their defaults applied. */
#define FVI_GET_VECTOR_WIDTH(variant) fvi_max((variant)->vector_width, 1)
#define FVI_GET_ROW_COUNT(variant) fvi_max((variant)->row_count, 1)

/* ---- Point and stencil kernels, which the runtime's iterators call ---- */

enum {
    FVI_MAX_PORTS = FV_MAX_KERNEL_IMAGES, /* input images of a stage, and output images */
    FVI_MAX_COUNT = 1 << 18 /* bounds fvi_kernel_args.count, and so the sums of one call */
};

/* The arguments of a custom kernel, where `table` is what the stage's `prepare` wrote, and `count`
 * is in elements for an elementwise stage. */
typedef fv_kernel_args fvi_kernel_args;

FVI_DEFINE_KERNEL_TYPE(fvi_variant, void, const fvi_kernel_args *args);

/* The variant list of a point or stencil kernel. */
typedef const fvi_variant *const *fvi_kernel;

#define FVI_DECLARE_KERNEL(name, ...) FVI_DECLARE_TYPED_KERNEL(fvi_variant, name, __VA_ARGS__)

/* Initializes a table, indexed by fv_type, of name_u8, name_u16, name_s16 and name_f32. */
#define FVI_KERNELS_BY_TYPE(name)                                                                  \
    {[FV_U8] = name##_u8, [FV_U16] = name##_u16, [FV_S16] = name##_s16, [FV_F32] = name##_f32}

/* Each starts the definition of a variant, whose body follows and reads `args`:
 *     FVI_NEON_KERNEL(fvi_invert_u8, .vector_width = 16) { ... }    defines fvi_invert_u8_neon */
#define FVI_TIER_KERNEL(name, tier, ...)                                                           \
    static void name##_##tier##_kernel(const fvi_kernel_args *args);                               \
    FVI_DEFINE_VARIANT(name, tier, .run = name##_##tier##_kernel, __VA_ARGS__);                    \
    static void name##_##tier##_kernel(const fvi_kernel_args *args)
#define FVI_SCALAR_KERNEL(name) FVI_TIER_KERNEL(name, scalar, .vector_width = 1)
#define FVI_SCALAR_BLOCK_KERNEL(name, ...) FVI_TIER_KERNEL(name, scalar, __VA_ARGS__)
#define FVI_NEON_KERNEL(name, ...) FVI_TIER_KERNEL(name, neon, __VA_ARGS__)
#define FVI_DOT_KERNEL(name, ...) FVI_TIER_KERNEL(name, dot, __VA_ARGS__)

FVI_INLINE const void *fvi_get_input_row(const fvi_kernel_args *args, int input, int dy)
{
    return args->in[dy][input];
}

FVI_INLINE const void *fvi_get_input(const fvi_kernel_args *args, int input)
{
    return args->in[0][input];
}

FVI_INLINE void *fvi_get_output_row(const fvi_kernel_args *args, int output, int dy)
{
    return args->out[dy][output];
}

FVI_INLINE void *fvi_get_output(const fvi_kernel_args *args, int output)
{
    return args->out[0][output];
}
