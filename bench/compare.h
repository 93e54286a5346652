/* Comparison of a peer's outputs with Fovea's. */
#ifndef FOVEA_BENCH_COMPARE_H
#define FOVEA_BENCH_COMPARE_H

#include "peer.h"
#include "state.h"

/* Runs a peer and Fovea's case of its name among `cases`, prints how their outputs compare, and
 * returns false if they differ by more than the peer's accuracy allows. */
bool bench_compare(const bench_peer *peer, const bench_case *const *cases, int count,
                   const bench_settings *settings);

#endif
