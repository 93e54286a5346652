/* Runs one case. */
#ifndef FOVEA_BENCH_RUN_H
#define FOVEA_BENCH_RUN_H

#include "state.h"

/* Runs a case. Its outputs and samples last until bench_finish_run(). */
bench_run *bench_start_run(const bench_case *entry, const bench_settings *settings,
                           bench_mode mode);
void bench_finish_run(bench_run *run);

#endif
