/* Scalar run-length encoding of a mask row, and its decoding to labels. */
#include "reference/feature/components.h"

static void find_runs_scalar(const uint8_t *src, fvi_runs *runs, size_t count, uint64_t *words)
{
    (void)words;
    runs->count = 0;
    for (size_t x = 0; x < count; x++) {
        size_t start = x;
        while (x < count && src[x])
            x++;
        if (x > start)
            runs->items[runs->count++] = (fvi_run){(uint16_t)start, (uint16_t)x};
    }
}

FVI_DEFINE_VARIANT(fvi_find_runs, scalar, .run = find_runs_scalar);

static void fill_runs_scalar(const fvi_runs *runs, const uint32_t *labels, uint32_t *dst,
                             size_t count)
{
    memset(dst, 0, count * sizeof *dst);
    for (size_t i = 0; i < runs->count; i++)
        for (size_t x = runs->items[i].start; x < runs->items[i].end; x++)
            dst[x] = labels[i];
}

FVI_DEFINE_VARIANT(fvi_fill_runs, scalar, .run = fill_runs_scalar);
