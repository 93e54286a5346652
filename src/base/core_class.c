/* Linux documents both sources of MIDR_EL1 in arch/arm64/cpu-feature-registers.rst. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): sched_getaffinity */
#define _GNU_SOURCE
#include "src/base/core_class.h"

#if defined(FVI_BUILD_CORE_VARIANTS) && defined(FVI_BUILD_GETAUXVAL) && defined(__linux__)

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { HWCAP_CPUID_BIT = 1 << 11, ARM = 0x41, QUALCOMM = 0x51 };

fv_core_class fvi_classify_core(uint64_t midr)
{
    unsigned implementer = midr >> 24 & 0xFF, part = midr >> 4 & 0xFFF;
    /* Kryo 200 to 400: the silver cores have odd part numbers. */
    if (implementer == QUALCOMM && part >= 0x800 && part <= 0x805)
        return part & 1 ? FV_CORE_IN_ORDER : FV_CORE_OUT_OF_ORDER;
    if (implementer != ARM)
        return FV_CORE_GENERIC;
    /* Cortex-A53, A35, A55, A510 and A520. */
    if ((part >= 0xD03 && part <= 0xD05) || part == 0xD46 || part == 0xD80)
        return FV_CORE_IN_ORDER;
    /* Cortex-A57 to A77, Neoverse V1 to V2, and Cortex-A720 to A725, with the cores between. */
    bool is_out_of_order = (part >= 0xD07 && part <= 0xD0E) || (part >= 0xD40 && part <= 0xD4F) ||
                           (part >= 0xD81 && part <= 0xD87);
    return is_out_of_order ? FV_CORE_OUT_OF_ORDER : FV_CORE_GENERIC;
}

fv_core_class fvi_find_fastest_core_class(const char *cpu_directory, fv_core_class current)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return current;
    /* Big cores usually have the highest indices. An unknown core outranks an in-order one. */
    for (int cpu = CPU_SETSIZE - 1; cpu >= 0 && current != FV_CORE_OUT_OF_ORDER; cpu--) {
        if (!CPU_ISSET((size_t)cpu, &allowed))
            continue;
        char path[128], text[24] = {0};
        (void)snprintf(path, sizeof path, "%s/cpu%d/regs/identification/midr_el1", cpu_directory,
                       cpu);
        int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file < 0)
            continue;
        if (read(file, text, sizeof text - 1) > 0) {
            fv_core_class other = fvi_classify_core(strtoull(text, NULL, 16));
            current = other == FV_CORE_IN_ORDER ? current : other;
        }
        close(file);
    }
    return current;
}

fv_core_class fvi_detect_core_class(void)
{
    if (!(getauxval(AT_HWCAP) & HWCAP_CPUID_BIT))
        return FV_CORE_GENERIC;
    uint64_t midr;
    __asm__ volatile("mrs %0, midr_el1" : "=r"(midr)); /* the kernel emulates this read */
    return fvi_find_fastest_core_class("/sys/devices/system/cpu", fvi_classify_core(midr));
}

#else

fv_core_class fvi_detect_core_class(void)
{
    return FV_CORE_GENERIC;
}

#endif
