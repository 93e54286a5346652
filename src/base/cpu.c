#include <fovea/core.h>

#if defined(FVI_BUILD_NEON) && defined(FVI_BUILD_GETAUXVAL)
#include <sys/auxv.h>

/* Bits of AT_HWCAP, which Linux fixes in each architecture's asm/hwcap.h. Old C libraries lack the
 * newer names. Armv7 builds have no dot product kernels. */
#ifdef __aarch64__
enum { NEON_BIT = 1 << 1, DOTPROD_BIT = 1 << 20 };
#else
enum { NEON_BIT = 1 << 12, DOTPROD_BIT = 0 };
#endif

unsigned fv_cpu_features(void)
{
    unsigned long bits = getauxval(AT_HWCAP);
    return (bits & NEON_BIT ? FV_CPU_NEON : 0) | (bits & DOTPROD_BIT ? FV_CPU_DOTPROD : 0);
}

#else

unsigned fv_cpu_features(void)
{
    unsigned features = 0;
#if defined(FVI_BUILD_NEON) && defined(__ARM_NEON)
    features |= FV_CPU_NEON;
#endif
#if defined(__aarch64__) && defined(__ARM_FEATURE_DOTPROD)
    features |= FV_CPU_DOTPROD;
#endif
    return features;
}

#endif
