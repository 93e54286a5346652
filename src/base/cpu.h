/* The feature mask that selects kernel variants: the public fv_cpu_feature bits, and the class of
 * the core. An unknown core has neither class bit. */
#pragma once

#include <fovea/core.h>

enum {
    FVI_CPU_IN_ORDER = 0x40,
    FVI_CPU_OUT_OF_ORDER = 0x80,
    FVI_CPU_CLASS_MASK = FVI_CPU_IN_ORDER | FVI_CPU_OUT_OF_ORDER
};

/* The instruction sets that this build has kernels for. */
#if !defined(FVI_BUILD_NEON)
#define FVI_BUILT_FEATURES 0
#elif defined(__aarch64__)
#define FVI_BUILT_FEATURES (FV_CPU_NEON | FV_CPU_DOTPROD)
#else
#define FVI_BUILT_FEATURES FV_CPU_NEON
#endif

static inline const char *fvi_get_instruction_set_name(unsigned features)
{
    return features & FV_CPU_DOTPROD ? "dotprod" : features & FV_CPU_NEON ? "neon" : "scalar";
}
