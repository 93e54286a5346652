/* Prints what the benchmark's board-only code derives from fixtures.
 * usage: machine_probe CPUINFO CORE PMU_DIRECTORY CASE */
#include <stdio.h>
#include <stdlib.h>

#include "bench/machine.h"
#include "bench/recorded.h"

int main(int argc, char **argv)
{
    if (argc != 5)
        return EXIT_FAILURE;
    machine_description machine = machine_parse_cpuinfo(argv[1], (int)strtol(argv[2], NULL, 10));
    printf("%s\n%s\n%.3f\n", machine.cpu, machine.emulated ? "emulated" : "real",
           bench_get_modelled_cycles(argv[4], machine.board));
    machine_event events[MACHINE_MAX_EVENTS];
    for (int i = 0, count = machine_list_cycle_events(argv[3], events); i < count; i++)
        printf("%u:%llu\n", events[i].type, events[i].config);
    return EXIT_SUCCESS;
}
