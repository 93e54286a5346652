/* Runs one case: its context, its measuring loop and its clean-up. */
#define _POSIX_C_SOURCE 200809L
#include "run.h"

#include <stdlib.h>
#include <time.h>

#include "machine.h"
#include "model/marks.h"
#include "source_image.h"

enum { MIN_SAMPLES = 5 };

static double get_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* The clock is read inside the cycle counter's bracket, since reading that is a system call. */
static bool time_next_iteration(bench_run *run, int finished_count)
{
    double elapsed = get_seconds() - run->start_seconds;
    double cycles = machine_read_cycle_delta();
    if (finished_count > 1) {
        run->seconds[run->sample_count] = elapsed;
        run->cycles[run->sample_count++] = cycles;
        run->total_seconds += elapsed;
    }
    run->start_seconds = get_seconds();
    return run->sample_count < MIN_SAMPLES ||
           (run->sample_count < MAX_SAMPLES && run->total_seconds < run->settings->seconds);
}

bool bench_next_iteration(bench *b)
{
    bench_run *run = bench_get_run(b);
    int finished_count = run->call_count++;
    if (run->mode == BENCH_TIMED)
        return time_next_iteration(run, finished_count);
    if (run->mode == BENCH_ONCE)
        return finished_count == 0;
    if (finished_count == 2)
        model_end();
    else if (finished_count == 1)
        model_begin(run->name, (long)b->width * b->height);
    return finished_count < 2;
}

static void destroy_pipeline(void *pipeline)
{
    fv_pipeline_destroy(pipeline);
}

fv_pipeline *bench_create_pipeline(bench *b)
{
    fv_pipeline *pipeline = fv_pipeline_create(b->fv);
    bench_defer(b, destroy_pipeline, pipeline);
    return pipeline;
}

static void destroy_map(void *map)
{
    fv_map_destroy(map);
}

fv_map *bench_create_map(bench *b, fv_map_source source, const fv_image *src, fv_border border)
{
    fv_map *map = NULL;
    bench_check(b, fv_map_prepare(b->fv, &source, src, FV_BILINEAR, border, &map));
    bench_defer(b, destroy_map, map);
    return map;
}

/* The model follows one thread, so the workers' tasks run serially. */
static void run_tasks_serially(void *, int count, fv_task *task, void *job)
{
    for (int index = 0; index < count; index++)
        task(job, index);
}

bench_run *bench_start_run(const bench_case *entry, const bench_settings *settings, bench_mode mode)
{
    fv_image image = bench_load_source_image(settings);
    bench_run *run = bench_allocate_zeroed(sizeof *run);
    bench *b = &run->public_state;
    *b = (bench){fv_create(NULL), image.width, image.height};
    run->settings = settings;
    run->name = entry->name;
    run->mode = mode;
    if (!b->fv)
        bench_fail("out of memory");
    fv_restrict_features(b->fv, settings->features);
    if (settings->threads > 1 && mode == BENCH_MARKED)
        bench_check(b, fv_use_parallel_for(b->fv, settings->threads, run_tasks_serially, NULL));
    else if (settings->threads > 1)
        bench_check(b, fv_use_threads(b->fv, settings->threads));
    entry->function(b, entry->argument);
    if (run->call_count == 0)
        bench_fail("%s measures nothing", entry->name);
    return run;
}

void bench_finish_run(bench_run *run)
{
    while (run->cleanups) {
        bench_cleanup *cleanup = run->cleanups;
        run->cleanups = cleanup->next;
        cleanup->release(cleanup->resource);
        free(cleanup);
    }
    fv_destroy(run->public_state.fv);
    free(run);
}
