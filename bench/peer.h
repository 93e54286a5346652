/* Other libraries' implementations of the cases. */
#ifndef FOVEA_BENCH_PEER_H
#define FOVEA_BENCH_PEER_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How closely a peer's outputs must match Fovea's, among the elements that are not 0 in both. */
typedef struct bench_accuracy {
    double tolerance; /* the difference that counts as equal */
    double outliers;  /* the fraction that may differ by more */
} bench_accuracy;

typedef struct bench_peer {
    bench_case run; /* named CASE/LIBRARY; first, so that its address casts to the peer's */
    bench_accuracy accuracy;
} bench_peer;

/* One table for each library, then null. */
extern const bench_peer *const bench_peer_tables[];

#ifdef __cplusplus
}
#endif

#endif
