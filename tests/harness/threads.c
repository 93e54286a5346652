/* Workers on real threads, for ThreadSanitizer. */
#include "tests/harness/internal.h"

#include <pthread.h>

typedef struct {
    fv_task *task;
    void *job;
    int index;
    pthread_t thread;
} worker_thread;

static void *run_task(void *argument)
{
    const worker_thread *worker = argument;
    worker->task(worker->job, worker->index);
    return NULL;
}

/* A pool's mutex would order short tasks, and so hide their races. Nothing orders these. */
static void run_tasks_on_threads(void *, int count, fv_task *task, void *job)
{
    worker_thread workers[FV_MAX_WORKERS];
    for (int i = 0; i < count; i++) {
        workers[i] = (worker_thread){task, job, i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, run_task, &workers[i]), 0);
    }
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
}

void use_test_workers(fv_context *fv, int worker_count)
{
    use_serial_workers(fv, worker_count); /* also makes the context split small images */
    if (USES_REAL_THREADS)
        assert_ok(fv, fv_use_parallel_for(fv, worker_count, run_tasks_on_threads, NULL));
}
