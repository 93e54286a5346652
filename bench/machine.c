#define _GNU_SOURCE
#include "machine.h"

#include <glob.h>
#include <limits.h>
#include <linux/magic.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { ARM_LIMITED = 0x41 };

/* By the part number in the main ID register. */
static const struct {
    long part;
    const char *name;
} arm_cores[] = {
    {0xc05, "Cortex-A5"},   {0xc07, "Cortex-A7"},   {0xc08, "Cortex-A8"},    {0xc09, "Cortex-A9"},
    {0xc0e, "Cortex-A17"},  {0xc0f, "Cortex-A15"},  {0xd03, "Cortex-A53"},   {0xd04, "Cortex-A35"},
    {0xd05, "Cortex-A55"},  {0xd07, "Cortex-A57"},  {0xd08, "Cortex-A72"},   {0xd09, "Cortex-A73"},
    {0xd0a, "Cortex-A75"},  {0xd0b, "Cortex-A76"},  {0xd0c, "Neoverse N1"},  {0xd0d, "Cortex-A77"},
    {0xd40, "Neoverse V1"}, {0xd41, "Cortex-A78"},  {0xd42, "Cortex-A78AE"}, {0xd44, "Cortex-X1"},
    {0xd46, "Cortex-A510"}, {0xd47, "Cortex-A710"}, {0xd49, "Neoverse N2"},  {0xd4f, "Neoverse V2"},
};

static const struct {
    long part;
    const char *name;
} modelled_boards[] = {{0xd03, "pi3"}, {0xd05, "rk3566"}, {0xd08, "pi4"}, {0xd0b, "pi5"}};

static const char *find_value(const char *line, const char *key)
{
    const char *colon = strchr(line, ':');
    return colon && strncmp(line, key, strlen(key)) == 0 ? colon + 1 : NULL;
}

static void identify_arm_core(machine_description *machine, long implementer, long part)
{
    snprintf(machine->cpu, sizeof machine->cpu, "implementer 0x%lx, part 0x%lx", implementer, part);
    for (size_t i = 0; i < sizeof arm_cores / sizeof *arm_cores; i++)
        if (implementer == ARM_LIMITED && arm_cores[i].part == part)
            snprintf(machine->cpu, sizeof machine->cpu, "%s", arm_cores[i].name);
    for (size_t i = 0; i < sizeof modelled_boards / sizeof *modelled_boards; i++)
        if (implementer == ARM_LIMITED && modelled_boards[i].part == part)
            machine->board = modelled_boards[i].name;
}

/* QEMU 7 shows an Arm program the host's /proc/cpuinfo, which names no Arm part. Later versions
 * generate one in a memfd, which is on tmpfs; the kernel's is on procfs, and a container's on FUSE.
 */
machine_description machine_parse_cpuinfo(const char *cpuinfo_path, int core)
{
    machine_description machine = {"unknown", NULL, false};
    FILE *file = fopen(cpuinfo_path, "r");
    if (!file)
        return machine;
    long processor = 0, implementer = 0, part = 0;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        const char *value = find_value(line, "processor");
        if (value)
            processor = strtol(value, NULL, 10);
        if (processor > core && part)
            break;
        if ((value = find_value(line, "model name")))
            sscanf(value, " %63[A-Za-z0-9 ()@.,+-]", machine.cpu);
        if ((value = find_value(line, "CPU implementer")))
            implementer = strtol(value, NULL, 0);
        if ((value = find_value(line, "CPU part")))
            part = strtol(value, NULL, 0);
    }
    struct statfs file_system;
    bool is_generated =
        fstatfs(fileno(file), &file_system) == 0 && file_system.f_type == TMPFS_MAGIC;
    fclose(file);
    if (part)
        identify_arm_core(&machine, implementer, part);
    machine.emulated = !part || is_generated;
    if (machine.emulated)
        machine.board = NULL;
    return machine;
}

machine_description machine_describe(void)
{
    machine_description machine = machine_parse_cpuinfo("/proc/cpuinfo", sched_getcpu());
#ifndef __aarch64__
    machine.board = NULL; /* only AArch64 code is modelled */
#ifndef __arm__
    machine.emulated = false;
#endif
#endif
    return machine;
}

bool machine_pin(int first, int last)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (int core = first; core <= last; core++)
        CPU_SET(core, &cores);
    return sched_setaffinity(0, sizeof cores, &cores) == 0;
}

/* Reads the number that follows `prefix` in the file `name` of `directory`, or returns -1. */
static long read_number(const char *directory, const char *name, const char *prefix)
{
    char path[PATH_MAX], text[64];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return -1;
    bool is_valid = fgets(text, sizeof text, file) && strncmp(text, prefix, strlen(prefix)) == 0;
    fclose(file);
    return is_valid ? strtol(text + strlen(prefix), NULL, 0) : -1;
}

/* A core PMU has a file `cpus`. The PMU of a cache or an interconnect has `cpumask` instead. */
int machine_list_cycle_events(const char *pmu_directory, machine_event events[MACHINE_MAX_EVENTS])
{
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*/cpus", pmu_directory);
    glob_t paths = {0};
    int count = 0;
    size_t path_count = glob(pattern, 0, NULL, &paths) == 0 ? paths.gl_pathc : 0;
    for (size_t i = 0; i < path_count && count < MACHINE_MAX_EVENTS; i++) {
        char *directory = paths.gl_pathv[i];
        directory[strlen(directory) - strlen("/cpus")] = '\0';
        long type = read_number(directory, "type", "");
        long config = read_number(directory, "events/cpu_cycles", "event=");
        if (type >= 0 && config >= 0)
            events[count++] = (machine_event){type, config};
    }
    globfree(&paths);
    if (count == 0)
        events[count++] = (machine_event){PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES};
    return count;
}

/* Returns the count of `descriptors`, or 0 unless every cluster's counter opens. */
static int open_cycle_counters(int descriptors[MACHINE_MAX_EVENTS])
{
    machine_event events[MACHINE_MAX_EVENTS];
    int count = machine_list_cycle_events("/sys/bus/event_source/devices", events);
    for (int i = 0; i < count; i++) {
        struct perf_event_attr event = {.type = events[i].type,
                                        .size = sizeof event,
                                        .config = events[i].config,
                                        .exclude_kernel = 1,
                                        .exclude_hv = 1};
        descriptors[i] = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
        if (descriptors[i] < 0) {
            while (i-- > 0)
                close(descriptors[i]);
            return 0;
        }
    }
    return count;
}

/* An event counts only while the thread is on its PMU's cluster, so the total is their sum. */
double machine_read_cycle_delta(void)
{
    static int descriptors[MACHINE_MAX_EVENTS], count = -1;
    static uint64_t total;
    if (count < 0)
        count = open_cycle_counters(descriptors);
    uint64_t previous = total, sum = 0;
    for (int i = 0; i < count; i++) {
        uint64_t cycles;
        if (read(descriptors[i], &cycles, sizeof cycles) != sizeof cycles)
            return 0;
        sum += cycles;
    }
    total = sum;
    return (double)(total - previous);
}
