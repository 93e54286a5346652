/* The tables of cases, one for each file in cases/. */
#ifndef FOVEA_BENCH_CASES_H
#define FOVEA_BENCH_CASES_H

#include "bench.h"

/* A case's argument that holds a source and a destination fv_format. */
#define BENCH_FORMAT_PAIR(src_format, dst_format) ((src_format) * 100 + (dst_format))
#define BENCH_SRC_FORMAT(pair) ((fv_format)((pair) / 100))
#define BENCH_DST_FORMAT(pair) ((fv_format)((pair) % 100))

/* meson.build defines BENCH_GROUPS from its list of files. */
#define GROUP(name) extern const bench_case bench_##name##_cases[];
BENCH_GROUPS
#undef GROUP

#endif
