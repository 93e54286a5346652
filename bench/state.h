/* The settings, and the state of one run of a case. */
#ifndef FOVEA_BENCH_STATE_H
#define FOVEA_BENCH_STATE_H

#include "bench.h"

enum { MAX_OUTPUTS = 16, MAX_SAMPLES = 1001 };

typedef struct bench_settings {
    const char *image_path; /* null for the built-in image */
    const char *save_path;  /* of --save */
    int width, height;      /* 0 keeps the image's size */
    int pad_bytes, threads;
    unsigned features;
    double seconds; /* to spend on timing each case */
    bool json, has_exact_names;
} bench_settings;

typedef enum bench_mode {
    BENCH_ONCE,   /* one call, for its outputs */
    BENCH_MARKED, /* a warm-up, then one call between the cycle model's marks */
    BENCH_TIMED   /* a warm-up, then timed calls */
} bench_mode;

typedef struct bench_cleanup {
    void (*release)(void *resource);
    void *resource;
    struct bench_cleanup *next;
} bench_cleanup;

typedef struct bench_run {
    bench public_state; /* first, so that a `bench *` casts to a `bench_run *` */
    const bench_settings *settings;
    const char *name;
    bench_mode mode;
    int call_count; /* begun so far */
    bench_cleanup *cleanups;
    fv_image outputs[MAX_OUTPUTS];
    int output_count;
    int sample_count;
    double start_seconds, total_seconds; /* of the current call; of all timed calls */
    double seconds[MAX_SAMPLES], cycles[MAX_SAMPLES];
} bench_run;

static inline bench_run *bench_get_run(bench *b)
{
    return (bench_run *)b;
}

/* Zeroed memory, aligned to a cache line, for free(). */
void *bench_allocate_zeroed(size_t bytes);

#endif
