/* Identifies the class of core that kernel variants are chosen for. */
#pragma once

#include <fovea/core.h>

/* The class of the fastest core that the calling thread may run on. Never FV_CORE_DETECT. */
fv_core_class fvi_detect_core_class(void);

/* The class of the core with this value of MIDR_EL1. */
fv_core_class fvi_classify_core(uint64_t midr);

/* The fastest of `current` and the classes of the CPUs in the calling thread's affinity mask, which
 * `cpu_directory` describes as /sys/devices/system/cpu does. CPUs that it lacks are skipped. */
fv_core_class fvi_find_fastest_core_class(const char *cpu_directory, fv_core_class current);
