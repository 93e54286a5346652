/* The built-in thread pool: an fv_parallel_for on pthreads. Only fv_use_threads() links it. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */

#include "src/base/check.h"

#ifdef FVI_BUILD_THREADS
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
    pid_t process_id; /* a forked child has none of the threads, and the mutex may be locked */
    pthread_mutex_t mutex;
    pthread_cond_t work_available, work_done;
    fv_task *task;
    void *job;
    int next_index, task_count, unfinished_count;
    bool is_stopping;
    int thread_count;
    pthread_t threads[];
} thread_pool;

/* The mutex is locked on entry and on return. */
static void run_pending_tasks(thread_pool *pool)
{
    while (pool->next_index < pool->task_count) {
        int index = pool->next_index++;
        fv_task *task = pool->task;
        void *job = pool->job;
        pthread_mutex_unlock(&pool->mutex);
        task(job, index);
        pthread_mutex_lock(&pool->mutex);
        if (--pool->unfinished_count == 0)
            pthread_cond_signal(&pool->work_done);
    }
}

static void *run_worker_thread(void *user)
{
    thread_pool *pool = user;
    pthread_mutex_lock(&pool->mutex);
    for (run_pending_tasks(pool); !pool->is_stopping; run_pending_tasks(pool))
        pthread_cond_wait(&pool->work_available, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

static void run_parallel_for(void *user, int count, fv_task *task, void *job)
{
    thread_pool *pool = user;
    if (pool->process_id != getpid()) {
        for (int index = 0; index < count; index++)
            task(job, index);
        return;
    }
    pthread_mutex_lock(&pool->mutex);
    pool->task = task;
    pool->job = job;
    pool->next_index = 0;
    pool->task_count = pool->unfinished_count = count;
    pthread_cond_broadcast(&pool->work_available);
    run_pending_tasks(pool);
    while (pool->unfinished_count > 0)
        pthread_cond_wait(&pool->work_done, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
}

static void destroy_pool(fv_context *fv, thread_pool *pool)
{
    if (pool->process_id == getpid()) {
        pthread_mutex_lock(&pool->mutex);
        pool->is_stopping = true;
        pthread_cond_broadcast(&pool->work_available);
        pthread_mutex_unlock(&pool->mutex);
        for (int i = 0; i < pool->thread_count; i++)
            pthread_join(pool->threads[i], NULL);
        pthread_cond_destroy(&pool->work_done);
        pthread_cond_destroy(&pool->work_available);
        pthread_mutex_destroy(&pool->mutex);
    }
    fvi_release_memory(fv, pool);
}

static void stop_pool(fv_context *fv)
{
    destroy_pool(fv, fv->resources->parallel_user);
}

/* The threads block asynchronous signals, so the application's handlers run on its own threads.
 * A signal that a fault raises stays unblocked: POSIX leaves blocking it undefined, and Linux then
 * kills the process without calling the handler. */
static bool start_threads(thread_pool *pool, int count)
{
    static const int fault_signals[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof fault_signals / sizeof *fault_signals; i++)
        sigdelset(&blocked, fault_signals[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    while (pool->thread_count < count &&
           pthread_create(&pool->threads[pool->thread_count], NULL, run_worker_thread, pool) == 0)
        pool->thread_count++;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return pool->thread_count == count;
}

static fv_status create_pool(fv_context *fv, int count)
{
    thread_pool *pool =
        fvi_allocate_memory(fv, sizeof *pool + (size_t)(count - 1) * sizeof(pthread_t));
    if (!pool)
        return fvi_get_status(fv);
    memset(pool, 0, sizeof *pool);
    pool->process_id = getpid();
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->work_available, NULL);
    pthread_cond_init(&pool->work_done, NULL);
    if (fvi_is_running(fv) && !start_threads(pool, count - 1)) {
        fvi_set_error(fv, FV_ERROR_SYSTEM, "the system started only %d of %d threads",
                      pool->thread_count + 1, count);
        destroy_pool(fv, pool);
        return fvi_get_status(fv);
    }
    fv_use_parallel_for(fv, count, run_parallel_for, pool);
    fv->resources->stop_pool = stop_pool;
    return FV_OK;
}

#else

static fv_status create_pool(fv_context *fv, int count)
{
    fvi_set_error(fv, FV_ERROR_SYSTEM,
                  "count is %d, but this build has no threads; use fv_use_parallel_for", count);
    return fvi_get_status(fv);
}

#endif

fv_status fv_use_threads(fv_context *fv, int count)
{
    if (!fvi_begin_root_call(fv, __func__) || !fvi_check_int(fv, "count", count, 1, FV_MAX_WORKERS))
        return fvi_get_status(fv);
    return count == 1 ? fv_use_parallel_for(fv, 1, NULL, NULL) : create_pool(fv, count);
}
