/* The plain benchmark has no peers. */
#include "../peer.h"

const bench_peer *const bench_peer_tables[] = {NULL};
