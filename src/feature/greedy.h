/* The order of greedy suppression, which visits boxes from the strongest. */
#pragma once

#include "src/feature/float_order.h"
#include "src/feature/top_k.h"

/* Lowest for the highest score, and then for the lowest index. */
FVI_INLINE uint64_t fvi_make_rank_key(float score, int index)
{
    return (uint64_t)~fvi_encode_float_key(score) << 32 | (uint32_t)index;
}
