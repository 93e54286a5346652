/* Errors, allocation and clean-up of one run. */
#include "state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

/* Every page is written here, so that no measured call takes a page fault. */
void *bench_allocate_zeroed(size_t bytes)
{
    size_t rounded = (bytes / CACHE_LINE + 1) * CACHE_LINE;
    void *memory = rounded > bytes ? aligned_alloc(CACHE_LINE, rounded) : NULL;
    if (!memory)
        bench_fail("out of memory for %zu bytes", bytes);
    return memset(memory, 0, rounded);
}

void bench_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("fovea-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void bench_check(bench *b, fv_status status)
{
    if (status != FV_OK)
        bench_fail("%s: %s", bench_get_run(b)->name, fv_error(b->fv));
}

void bench_defer(bench *b, void (*release)(void *resource), void *resource)
{
    bench_run *run = bench_get_run(b);
    bench_cleanup *cleanup = bench_allocate_zeroed(sizeof *cleanup);
    *cleanup = (bench_cleanup){release, resource, run->cleanups};
    run->cleanups = cleanup;
}
