/* A context's memory: its allocator or fixed block, arenas, and the scratch of one call.
 * Every allocation is aligned to a cache line. A failure sets the call's error and returns null. */
#pragma once

#include "src/base/context.h"

enum { FVI_CACHE_LINE = 64 };

/* AddressSanitizer sees only whole allocations, so the library poisons what it has not handed out,
 * and separates the parts of an allocation by red zones. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define FVI_HAS_ASAN
#endif
#endif
#if defined(FVI_HAS_ASAN) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define FVI_POISON(memory, bytes) __asan_poison_memory_region(memory, bytes)
#define FVI_UNPOISON(memory, bytes) __asan_unpoison_memory_region(memory, bytes)
enum { FVI_RED_ZONE_BYTES = FVI_CACHE_LINE };
#else
#define FVI_POISON(memory, bytes) ((void)(memory), (void)(bytes))
#define FVI_UNPOISON(memory, bytes) ((void)(memory), (void)(bytes))
enum { FVI_RED_ZONE_BYTES = 0 };
#endif

/* Size arithmetic that saturates at SIZE_MAX, which no allocation can satisfy. */
static inline size_t fvi_add_bytes(size_t a, size_t b)
{
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static inline size_t fvi_multiply_bytes(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline size_t fvi_align_to_cache_line(size_t bytes)
{
    return bytes > SIZE_MAX - FVI_CACHE_LINE
               ? SIZE_MAX
               : (bytes + FVI_CACHE_LINE - 1) & -(size_t)FVI_CACHE_LINE;
}

/* Divides one allocation into aligned parts. With a null `base` it only measures them. */
typedef struct {
    uint8_t *base;
    size_t used_bytes;
} fvi_bump_allocator;

/* Returns the next part, or null while measuring. */
void *fvi_reserve_bytes(fvi_bump_allocator *allocator, size_t count, size_t item_bytes);

/* What a part of this size adds to `used_bytes`. */
static inline size_t fvi_get_reserved_bytes(size_t bytes)
{
    return fvi_align_to_cache_line(fvi_add_bytes(bytes, bytes ? FVI_RED_ZONE_BYTES : 0));
}

/* Initializes a heap and returns its first allocation, for the context. Sets no error. */
void *fvi_init_heap(fvi_heap *heap, const fv_options *options, size_t bytes);

/* Memory that outlives a call. */
void *fvi_allocate_memory(fv_context *fv, size_t bytes);
void fvi_release_memory(fv_context *fv, void *memory);

void *fvi_arena_allocate(fv_context *fv, fvi_arena *arena, size_t bytes);
void fvi_release_arena(fv_context *fv, fvi_arena *arena);

/* Memory until fvi_reset_scratch(), which ends every call that allocates any. */
void *fvi_scratch_allocate(fv_context *fv, size_t bytes);
void fvi_reset_scratch(fv_context *fv);
void fvi_release_scratch(fv_context *fv);

/* Memory that only running needs, from `arena` or, if that is null, from scratch. A dry run counts
 * it and returns null without an error. */
void *fvi_allocate_run_memory(fv_context *fv, fvi_arena *arena, size_t bytes);
