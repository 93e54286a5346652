#include "recorded.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The heading, then a row for each case. Each board has instructions, compute and memory. */
static const char *const rows[] = {
#include "results.inc"
};

/* Returns the tab-separated field of `row` that is under `heading` in rows[0], or null. */
static const char *find_field(const char *row, const char *heading)
{
    const char *column = strstr(rows[0], heading);
    if (!column)
        return NULL;
    for (const char *c = rows[0]; row && c < column; c++)
        if (*c == '\t')
            row = strchr(row + 1, '\t');
    return row;
}

double bench_get_modelled_cycles(const char *case_name, const char *board)
{
    size_t length = strlen(case_name);
    for (size_t i = 1; board && i < sizeof rows / sizeof *rows; i++) {
        if (strncmp(rows[i], case_name, length) != 0 || rows[i][length] != '\t')
            continue;
        char heading[32], *memory;
        snprintf(heading, sizeof heading, "%s_compute", board);
        const char *compute = find_field(rows[i], heading);
        if (!compute)
            return 0;
        double cycles = strtod(compute, &memory);
        return cycles + strtod(memory, NULL);
    }
    return 0;
}
