/* The state of a context's memory. memory.h has its operations. */
#pragma once

#include <fovea/core.h>

typedef struct fvi_allocation fvi_allocation;

typedef struct {
    fv_allocator allocator; /* unused with a fixed block */
    uint8_t *next, *end;    /* the free part of the fixed block */
    fvi_allocation *top;    /* the highest allocation in the fixed block */
    int hole_count;         /* of released allocations below `top` */
    size_t allocated_bytes, peak_allocated_bytes;
} fvi_heap;

/* Allocations that are released together. */
typedef struct {
    fvi_allocation *newest;
    size_t bytes;
} fvi_arena;

typedef struct {
    uint8_t *cache; /* one allocation that only grows; a fixed block uses its free part instead */
    size_t cached_bytes, used_bytes, peak_bytes;
    fvi_arena overflow; /* what did not fit the cache in this call */
} fvi_scratch;
