/* Real threads. This program also runs under ThreadSanitizer. */
#include "src/base/context.h"
#include "tests/harness/harness.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WIDTH = 400, HEIGHT = 360 };

typedef struct {
    fv_image image, sum;
    uint32_t counts[256];
    int threads;
    fv_status status;
} test_job;

static test_job create_job(int threads)
{
    return (test_job){make_noise_image(WIDTH, HEIGHT, FV_U8, 1, 1),
                      make_filled_image(WIDTH, HEIGHT, FV_S16, 1, 0), .threads = threads};
}

/* A filter in place, an accumulator and a reduction: directly, and then fused. */
static fv_status run_test_job(fv_context *fv, test_job *job)
{
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_context *contexts[] = {fv, fv_pipeline_recorder(pipeline)};
    for (int i = 0; i < 2; i++) {
        fv_gaussian(contexts[i], &job->image, &job->image, 5, 0, fv_border_constant(9));
        fv_accumulate(contexts[i], &job->image, &job->sum);
        fv_histogram(contexts[i], &job->image, NULL, job->counts, (fv_bins){256, 0, 256});
    }
    fv_pipeline_finish(pipeline);
    fv_status status = fv_pipeline_run(pipeline);
    fv_pipeline_destroy(pipeline);
    return status;
}

static void *run_job_on_own_context(void *user)
{
    test_job *job = user;
    fv_context *fv = fv_create(NULL);
    job->status = fv_use_threads(fv, job->threads);
    if (job->status == FV_OK)
        job->status = run_test_job(fv, job);
    fv_destroy(fv);
    return NULL;
}

static bool has_same_result(const test_job *a, const test_job *b)
{
    return memcmp(a->image.data, b->image.data, fv_image_bytes(&a->image)) == 0 &&
           memcmp(a->sum.data, b->sum.data, fv_image_bytes(&a->sum)) == 0 &&
           memcmp(a->counts, b->counts, sizeof a->counts) == 0;
}

static void contexts_run_concurrently_on_any_thread_count(fv_context *fv)
{
    test_job expected = create_job(1),
             jobs[] = {create_job(2), create_job(3), create_job(4), create_job(8)};
    pthread_t threads[COUNT(jobs)];
    assert_ok(fv, run_test_job(fv, &expected));
    for (int i = 0; i < COUNT(jobs); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_job_on_own_context, &jobs[i]), 0);
    for (int i = 0; i < COUNT(jobs); i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < COUNT(jobs); i++)
        assert_true(jobs[i].status == FV_OK && has_same_result(&jobs[i], &expected));
}

static void a_forked_child_gives_the_same_bytes(fv_context *fv)
{
    test_job parent = create_job(4), child = create_job(4);
    assert_ok(fv, fv_use_threads(fv, 4));
    assert_ok(fv, run_test_job(fv, &parent));
    pid_t process = fork();
    if (process == 0) {
        alarm(120);
        bool is_same = run_test_job(fv, &child) == FV_OK && has_same_result(&child, &parent);
        fv_destroy(fv);
        _exit(!is_same);
    }
    int status = -1;
    assert_int_equal(waitpid(process, &status, 0), process);
    assert_int_equal(status, 0);
}

static void count_calls(void *user, int count, fv_task *task, void *job_data)
{
    ++*(int *)user;
    for (int i = 0; i < count; i++)
        task(job_data, i);
}

static void a_small_image_stays_on_the_calling_thread(fv_context *fv)
{
    int call_count = 0;
    test_job job = create_job(4);
    fv_image small = fv_crop(&job.image, 0, 0, 64, 48), small_sum = fv_crop(&job.sum, 0, 0, 64, 48);
    assert_ok(fv, fv_use_parallel_for(fv, 4, count_calls, &call_count));
    assert_ok(fv, fv_accumulate(fv, &small, &small_sum));
    assert_int_equal(call_count, 0);
    assert_ok(fv, fv_accumulate(fv, &job.image, &job.sum));
    assert_int_equal(call_count, 1);
    assert_rejected(fv, FV_ERROR_RANGE, "count is 0", fv_use_threads(fv, 0));
    assert_rejected(fv, FV_ERROR_NULL, "parallel_for is null",
                    fv_use_parallel_for(fv, 2, NULL, NULL));
}

/* Processor time, which a busy machine does not inflate. One spinning thread would use it all. */
static void an_idle_pool_sleeps(fv_context *fv)
{
    test_job job = create_job(4);
    assert_ok(fv, fv_use_threads(fv, 4));
    assert_ok(fv, run_test_job(fv, &job));
    clock_t before = clock();
    nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
    assert_true(clock() - before < CLOCKS_PER_SEC / 10);
}

typedef struct {
    pthread_t caller;
    atomic_int started_count;
    sigset_t pool_mask;
} mask_probe;

/* Each of the two tasks waits for the other, so one of them runs on the pool's thread. */
static void read_signal_mask(void *user, int)
{
    mask_probe *probe = user;
    for (probe->started_count++; probe->started_count < 2;)
        sched_yield();
    if (!pthread_equal(pthread_self(), probe->caller))
        pthread_sigmask(SIG_BLOCK, NULL, &probe->pool_mask);
}

static void pool_threads_block_only_asynchronous_signals(fv_context *fv)
{
    mask_probe probe = {.caller = pthread_self()};
    assert_ok(fv, fv_use_threads(fv, 2));
    fv->resources->parallel_for(fv->resources->parallel_user, 2, read_signal_mask, &probe);
    const int unblocked[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL}, blocked[] = {SIGINT, SIGALRM};
    for (int i = 0; i < COUNT(unblocked); i++)
        assert_int_equal(sigismember(&probe.pool_mask, unblocked[i]), 0);
    for (int i = 0; i < COUNT(blocked); i++)
        assert_int_equal(sigismember(&probe.pool_mask, blocked[i]), 1);
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {
        {"contexts_run_concurrently_on_any_thread_count",
         contexts_run_concurrently_on_any_thread_count, true},
        {"a_forked_child_gives_the_same_bytes", a_forked_child_gives_the_same_bytes, true},
        {"a_small_image_stays_on_the_calling_thread", a_small_image_stays_on_the_calling_thread,
         true},
        {"pool_threads_block_only_asynchronous_signals",
         pool_threads_block_only_asynchronous_signals, true},
        {"an_idle_pool_sleeps", an_idle_pool_sleeps, true}};
    REGISTER_UNIT_TESTS(unit_tests);
}
