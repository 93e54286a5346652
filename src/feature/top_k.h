/* Keeps the strongest of a stream of scored positions, in bounded memory.
 * Keys are distinct, so what is kept does not depend on the order in which they arrive. */
#pragma once

#include "src/common/operation.h"

/* Keys order by score. Among equal scores, the first in raster order has the greatest key. */
FVI_INLINE uint64_t fvi_make_key(uint32_t score, int x, int y)
{
    return (uint64_t)score << 32 | ~((uint32_t)y << 16 | (uint32_t)x);
}

FVI_INLINE uint32_t fvi_get_key_score(uint64_t key)
{
    return (uint32_t)(key >> 32);
}

FVI_INLINE int fvi_get_key_x(uint64_t key)
{
    return (int)(~key & 0xFFFF);
}

FVI_INLINE int fvi_get_key_y(uint64_t key)
{
    return (int)(~key >> 16 & 0xFFFF);
}

/* The keys are in the order of arrival until there are `limit`, and then a heap. */
typedef struct {
    size_t count, limit;
    int64_t total_count; /* of insertions, including the discarded keys */
    uint64_t keys[];
} fvi_top_k;

FVI_INLINE size_t fvi_get_top_k_bytes(size_t limit)
{
    return fvi_add_bytes(sizeof(fvi_top_k), fvi_multiply_bytes(limit, sizeof(uint64_t)));
}

FVI_INLINE void fvi_top_k_init(fvi_top_k *top_k, size_t limit)
{
    *top_k = (fvi_top_k){.limit = limit};
}

/* Min-heaps: keys[0] is the minimum. */
void fvi_make_heap(uint64_t *keys, size_t count);
void fvi_replace_heap_min(uint64_t *keys, size_t count, uint64_t key);

/* Removes and returns the minimum of a heap of `count` keys. */
FVI_INLINE uint64_t fvi_pop_heap_min(uint64_t *keys, size_t count)
{
    uint64_t min_key = keys[0];
    fvi_replace_heap_min(keys, count - 1, keys[count - 1]);
    return min_key;
}

FVI_INLINE void fvi_top_k_insert(fvi_top_k *top_k, uint64_t key)
{
    size_t count = top_k->count;
    top_k->total_count++;
    if (count < top_k->limit) {
        top_k->keys[count] = key;
        top_k->count = ++count;
        if (count == top_k->limit)
            fvi_make_heap(top_k->keys, count);
    } else if (count && key > top_k->keys[0]) {
        fvi_replace_heap_min(top_k->keys, count, key);
    }
}

/* Inserts the keys of `source` that are at least `min_key`, and empties it. */
void fvi_top_k_merge(fvi_top_k *top_k, fvi_top_k *source, uint64_t min_key);
