/* Memory between guard pages, and a counting allocator. */
#include "tests/harness/internal.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    uint8_t *start; /* after the first guard page */
    size_t bytes;
} mapping;

static mapping mappings[4096];
static int mapping_count;

static size_t get_page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static mapping map_guarded(size_t bytes)
{
    size_t page_bytes = get_page_bytes();
    bytes = (bytes + page_bytes - 1) / page_bytes * page_bytes;
    assert_true(mapping_count < COUNT(mappings));
    uint8_t *base =
        mmap(NULL, bytes + 2 * page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(base, MAP_FAILED);
    assert_int_equal(mprotect(base + page_bytes, bytes, PROT_READ | PROT_WRITE), 0);
    memset(base + page_bytes, CANARY, bytes);
    return mappings[mapping_count++] = (mapping){base + page_bytes, bytes};
}

static void *count_allocation(void *allocation_count, size_t bytes)
{
    ++*(int *)allocation_count;
    return malloc(bytes);
}

static void release_allocation(void *, void *memory)
{
    free(memory);
}

fv_allocator make_counting_allocator(int *allocation_count)
{
    return (fv_allocator){count_allocation, release_allocation, allocation_count};
}

int get_memory_mark(void)
{
    return mapping_count;
}

void release_memory(int mark)
{
    while (mapping_count > mark) {
        mapping region = mappings[--mapping_count];
        munmap(region.start - get_page_bytes(), region.bytes + 2 * get_page_bytes());
    }
}

void *allocate_test_memory(size_t bytes)
{
    mapping region = map_guarded(bytes);
    return region.start + region.bytes - bytes;
}

fv_image copy_to_guarded_memory(trial *t, const fv_image *image, bool is_packed, bool is_read_only)
{
    size_t row_bytes = get_row_bytes(image), stride = row_bytes;
    if (!is_packed && random_index(t, 3))
        stride += fv_type_bytes(image->type) * (size_t)(1 + random_index(t, 9));
    size_t last_row_offset = stride * (size_t)(image->height - 1);
    mapping region = map_guarded(last_row_offset + row_bytes);
    uint8_t *lowest = random_index(t, 3) ? region.start + region.bytes - last_row_offset - row_bytes
                                         : region.start;
    bool is_flipped = !is_packed && random_index(t, 4) == 0;
    fv_image copy = *image;
    copy.data = is_flipped ? lowest + last_row_offset : lowest;
    copy.stride_bytes = is_flipped ? -(ptrdiff_t)stride : (ptrdiff_t)stride;
    copy.id = 0;
    for (int y = 0; image->data && y < image->height; y++)
        memcpy(fv_image_row(&copy, y), fv_image_row(image, y), row_bytes);
    if (is_read_only)
        assert_int_equal(mprotect(region.start, region.bytes, PROT_READ), 0);
    return copy;
}

static bool is_all_canary(const uint8_t *start, const uint8_t *end)
{
    return start == end ||
           (*start == CANARY && memcmp(start, start + 1, (size_t)(end - start) - 1) == 0);
}

bool has_intact_canaries(const fv_image *image)
{
    const mapping *region = &mappings[mapping_count - 1];
    while ((uintptr_t)image->data - (uintptr_t)region->start > region->bytes)
        region--;
    const uint8_t *gap = region->start;
    for (int i = 0; i < image->height; i++) {
        const uint8_t *row =
            fv_image_row(image, image->stride_bytes < 0 ? image->height - 1 - i : i);
        if (!is_all_canary(gap, row))
            return false;
        gap = row + get_row_bytes(image);
    }
    return is_all_canary(gap, region->start + region->bytes);
}
