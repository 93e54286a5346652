/* Timing on a board. */
#ifndef FOVEA_BENCH_TIMING_H
#define FOVEA_BENCH_TIMING_H

#include "state.h"

/* Times cases and prints them as a table or as JSON. */
void bench_time_cases(const bench_case *const *cases, int count, const bench_settings *settings);

#endif
