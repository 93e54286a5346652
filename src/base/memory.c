#include "src/base/memory.h"

#include <stdlib.h>

/* The header in the cache line before each allocation. */
struct fvi_allocation {
    void *raw;             /* from the allocator; null in a fixed block */
    fvi_allocation *below; /* in the fixed block */
    fvi_allocation *older; /* in its arena */
    size_t bytes;          /* including this header */
    bool is_released;
};

_Static_assert(sizeof(fvi_allocation) <= FVI_CACHE_LINE, "a header fits one cache line");

/* What an allocation uses of a fixed block. Every heap counts this, so any heap can size a block.
 */
static size_t get_footprint(size_t bytes)
{
    return fvi_add_bytes(fvi_align_to_cache_line(bytes), FVI_CACHE_LINE);
}

static fvi_allocation *get_header(void *memory)
{
    return (void *)((uint8_t *)memory - FVI_CACHE_LINE);
}

static uint8_t *align_address(void *address)
{
    return (uint8_t *)address + (-(uintptr_t)address & (FVI_CACHE_LINE - 1));
}

void *fvi_reserve_bytes(fvi_bump_allocator *allocator, size_t count, size_t item_bytes)
{
    size_t offset = allocator->used_bytes, bytes = fvi_multiply_bytes(count, item_bytes);
    allocator->used_bytes = fvi_add_bytes(offset, fvi_get_reserved_bytes(bytes));
    if (!allocator->base)
        return NULL;
    FVI_POISON(allocator->base + offset, allocator->used_bytes - offset);
    FVI_UNPOISON(allocator->base + offset, bytes);
    return allocator->base + offset;
}

/* ---- The heap ---- */

/* Takes `bytes` from the lowest hole of the fixed block that fits, or from its top. */
static fvi_allocation *allocate_from_block(fvi_heap *heap, size_t bytes)
{
    fvi_allocation **link = NULL;
    for (fvi_allocation **next = &heap->top; heap->hole_count && *next; next = &(*next)->below)
        if ((*next)->is_released && (*next)->bytes >= bytes)
            link = next;
    if (!link) {
        if (bytes > (size_t)(heap->end - heap->next))
            return NULL;
        fvi_allocation *header = (void *)heap->next;
        *header = (fvi_allocation){.below = heap->top, .bytes = bytes};
        heap->next += bytes;
        return heap->top = header;
    }
    fvi_allocation *hole = *link;
    if (hole->bytes > bytes) {
        *link = (void *)((uint8_t *)hole + bytes);
        **link = (fvi_allocation){.below = hole, .bytes = hole->bytes - bytes, .is_released = true};
    } else {
        heap->hole_count--;
    }
    *hole = (fvi_allocation){.below = hole->below, .bytes = bytes};
    return hole;
}

/* Merges the new hole with its neighbors, and returns the top one to the block's free part. */
static void release_to_block(fvi_heap *heap, fvi_allocation *header)
{
    fvi_allocation **link = &heap->top;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `header` is in the list */
    while (*link != header && !((*link)->is_released && (*link)->below == header))
        link = &(*link)->below;
    header->is_released = true;
    heap->hole_count++;
    for (; (*link)->below && (*link)->below->is_released; heap->hole_count--) {
        (*link)->below->bytes += (*link)->bytes;
        *link = (*link)->below;
    }
    if (heap->top->is_released) {
        heap->next = (uint8_t *)heap->top;
        heap->top = heap->top->below;
        heap->hole_count--;
    }
}

FVI_COLD static void *allocate_from_heap(fvi_heap *heap, size_t bytes)
{
    size_t footprint = get_footprint(bytes);
    fvi_allocation *header;
    if (footprint > PTRDIFF_MAX - FVI_CACHE_LINE)
        return NULL;
    if (heap->end) {
        header = allocate_from_block(heap, footprint);
    } else {
        void *raw = heap->allocator.allocate(heap->allocator.user, footprint + FVI_CACHE_LINE);
        header = raw ? (void *)align_address(raw) : NULL;
        if (header)
            *header = (fvi_allocation){.raw = raw, .bytes = footprint};
    }
    return header ? (uint8_t *)header + FVI_CACHE_LINE : NULL;
}

FVI_COLD static void release_to_heap(fvi_heap *heap, fvi_allocation *header)
{
    FVI_UNPOISON(header, header->bytes);
    if (header->raw)
        heap->allocator.release(heap->allocator.user, header->raw);
    else
        release_to_block(heap, header);
}

static void add_allocated_bytes(fvi_heap *heap, size_t bytes)
{
    heap->allocated_bytes = fvi_add_bytes(heap->allocated_bytes, bytes);
    if (heap->allocated_bytes > heap->peak_allocated_bytes)
        heap->peak_allocated_bytes = heap->allocated_bytes;
}

FVI_COLD static void *allocate_or_set_error(fv_context *fv, size_t bytes)
{
    fvi_heap *heap = &fv->resources->heap;
    void *memory = allocate_from_heap(heap, bytes);
    if (!memory)
        fvi_set_error(fv, FV_ERROR_MEMORY, "allocation of %lu bytes failed (%s)",
                      (unsigned long)bytes, heap->end ? "the context's block" : "the allocator");
    return memory;
}

static void *allocate_with_malloc(void *user, size_t bytes)
{
    (void)user;
    return malloc(bytes);
}

static void release_with_free(void *user, void *memory)
{
    (void)user;
    free(memory);
}

FVI_COLD void *fvi_init_heap(fvi_heap *heap, const fv_options *options, size_t bytes)
{
    *heap = (fvi_heap){.allocator = options->allocator};
    if (!heap->allocator.allocate != !heap->allocator.release)
        return NULL;
    if (!heap->allocator.allocate) {
        heap->allocator.allocate = allocate_with_malloc;
        heap->allocator.release = release_with_free;
    }
    if (options->block) {
        if (options->block_bytes < FVI_CACHE_LINE)
            return NULL;
        heap->next = align_address(options->block);
        heap->end = (uint8_t *)options->block + options->block_bytes;
    }
    /* Aligning the block costs up to one cache line. */
    add_allocated_bytes(heap, FVI_CACHE_LINE + get_footprint(bytes));
    return allocate_from_heap(heap, bytes);
}

void *fvi_allocate_memory(fv_context *fv, size_t bytes)
{
    void *memory = allocate_or_set_error(fv, bytes);
    if (memory)
        add_allocated_bytes(&fv->resources->heap, get_footprint(bytes));
    return memory;
}

FVI_COLD void fvi_release_memory(fv_context *fv, void *memory)
{
    if (!memory)
        return;
    fv->resources->heap.allocated_bytes -= get_header(memory)->bytes;
    release_to_heap(&fv->resources->heap, get_header(memory));
}

/* ---- Arenas ---- */

static void *add_to_arena(fvi_arena *arena, void *memory)
{
    if (memory) {
        get_header(memory)->older = arena->newest;
        arena->newest = get_header(memory);
        arena->bytes = fvi_add_bytes(arena->bytes, arena->newest->bytes);
    }
    return memory;
}

FVI_COLD static void release_allocations(fvi_heap *heap, fvi_arena *arena)
{
    fvi_allocation *header = arena->newest;
    *arena = (fvi_arena){0}; /* first, since the arena may be inside one of its allocations */
    for (fvi_allocation *older; header; header = older) {
        older = header->older;
        release_to_heap(heap, header);
    }
}

void *fvi_arena_allocate(fv_context *fv, fvi_arena *arena, size_t bytes)
{
    return add_to_arena(arena, fvi_allocate_memory(fv, bytes));
}

void fvi_release_arena(fv_context *fv, fvi_arena *arena)
{
    fvi_heap *heap = &fv->resources->heap;
    heap->allocated_bytes -= arena->bytes;
    release_allocations(heap, arena);
}

/* ---- Scratch ---- */

static void count_scratch(fvi_scratch *scratch, size_t bytes)
{
    scratch->used_bytes = fvi_add_bytes(scratch->used_bytes, get_footprint(bytes));
}

void *fvi_scratch_allocate(fv_context *fv, size_t bytes)
{
    fvi_scratch *scratch = &fv->resources->scratch;
    size_t offset = scratch->used_bytes;
    count_scratch(scratch, bytes);
    if (scratch->used_bytes > scratch->cached_bytes)
        return add_to_arena(&scratch->overflow, allocate_or_set_error(fv, bytes));
    FVI_UNPOISON(scratch->cache + offset, bytes);
    return scratch->cache + offset;
}

void fvi_reset_scratch(fv_context *fv)
{
    fvi_scratch *scratch = &fv->resources->scratch;
    fvi_heap *heap = &fv->resources->heap;
    bool has_succeeded = fv->call.status == FV_OK;
    if (scratch->used_bytes > scratch->peak_bytes && has_succeeded)
        scratch->peak_bytes = scratch->used_bytes;
    scratch->used_bytes = 0;
    if (scratch->overflow.newest) {
        release_allocations(heap, &scratch->overflow);
        /* Grows the cache now, so that the same call never allocates again. If this allocation
         * fails, the next such call retries it. */
        if (!heap->end && !fvi_is_dry_run(fv) && has_succeeded) {
            fvi_release_scratch(fv);
            scratch->cache = allocate_from_heap(heap, scratch->peak_bytes);
            scratch->cached_bytes = scratch->cache ? scratch->peak_bytes : 0;
        }
    }
    FVI_POISON(scratch->cache, scratch->cached_bytes);
}

FVI_COLD void fvi_release_scratch(fv_context *fv)
{
    fvi_scratch *scratch = &fv->resources->scratch;
    if (scratch->cache)
        release_to_heap(&fv->resources->heap, get_header(scratch->cache));
    scratch->cache = NULL;
    scratch->cached_bytes = 0;
}

void *fvi_allocate_run_memory(fv_context *fv, fvi_arena *arena, size_t bytes)
{
    if (!fvi_is_dry_run(fv))
        return arena ? fvi_arena_allocate(fv, arena, bytes) : fvi_scratch_allocate(fv, bytes);
    if (arena) {
        arena->bytes = fvi_add_bytes(arena->bytes, get_footprint(bytes));
        add_allocated_bytes(&fv->resources->heap, get_footprint(bytes));
    } else {
        count_scratch(&fv->resources->scratch, bytes);
    }
    return NULL;
}
