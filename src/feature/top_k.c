/* Binary min-heaps of 64-bit keys, and the merge of two top-k sets. */
#include "src/feature/top_k.h"

/* Bottom-up sift: the hole moves to a leaf without a branch to mispredict, and `key` then moves up
 * from there, usually by few levels. */
FVI_INLINE void sift_down(uint64_t *keys, size_t count, size_t root, uint64_t key)
{
    size_t hole = root, child;
    while ((child = 2 * hole + 1) + 1 < count) {
        uint64_t left = keys[child], right = keys[child + 1];
        keys[hole] = right < left ? right : left;
        hole = child + (right < left);
    }
    if (child < count) {
        keys[hole] = keys[child];
        hole = child;
    }
    for (; hole > root && keys[(hole - 1) / 2] > key; hole = (hole - 1) / 2)
        keys[hole] = keys[(hole - 1) / 2];
    keys[hole] = key;
}

void fvi_make_heap(uint64_t *keys, size_t count)
{
    for (size_t i = count / 2; i-- > 0;)
        sift_down(keys, count, i, keys[i]);
}

void fvi_replace_heap_min(uint64_t *keys, size_t count, uint64_t key)
{
    sift_down(keys, count, 0, key);
}

void fvi_top_k_merge(fvi_top_k *top_k, fvi_top_k *source, uint64_t min_key)
{
    for (size_t i = 0; i < source->count; i++)
        if (source->keys[i] >= min_key)
            fvi_top_k_insert(top_k, source->keys[i]);
    source->count = 0;
}
