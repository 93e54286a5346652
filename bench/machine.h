/* CPU identification, affinity and cycle counters of the machine that runs the benchmark. */
#ifndef FOVEA_BENCH_MACHINE_H
#define FOVEA_BENCH_MACHINE_H

#include <stdbool.h>

typedef struct machine_description {
    char cpu[64];      /* of the core that is running the program; only letters, digits and plain
                          punctuation */
    const char *board; /* the modelled board that has this core, or null */
    bool emulated;
} machine_description;

/* Describes core number `core` from `cpuinfo_path`, which is /proc/cpuinfo outside tests. */
machine_description machine_parse_cpuinfo(const char *cpuinfo_path, int core);

/* Describes the core that is running this thread. */
machine_description machine_describe(void);

typedef struct machine_event {
    unsigned type;
    unsigned long long config;
} machine_event;

enum { MACHINE_MAX_EVENTS = 8 };

/* Lists the cycle event of each cluster's PMU in `pmu_directory`, and returns their count. If it
 * has none, the list holds the kernel's generic event. */
int machine_list_cycle_events(const char *pmu_directory, machine_event events[MACHINE_MAX_EVENTS]);

/* Keeps this thread, and those it starts, on the cores from `first` to `last`. Sets errno. */
bool machine_pin(int first, int last);

/* This thread's user-mode cycles since the last call, or 0 where the kernel will not count them. */
double machine_read_cycle_delta(void);

#endif
