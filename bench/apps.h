/* The applications of examples/apps, on the benchmark's image. */
#ifndef FOVEA_BENCH_APPS_H
#define FOVEA_BENCH_APPS_H

#include "../examples/apps/app.h"
#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BENCH_STEREO,
    BENCH_DETECTOR,
    BENCH_MOTION,
    BENCH_SLAM,
    BENCH_ODOMETRY,
    BENCH_SCANNER,
    BENCH_RAW
};

/* One of those, after its first frame. Peers read its inputs. */
app *bench_create_app(bench *b, int job_index);

#ifdef __cplusplus
}
#endif

#endif
