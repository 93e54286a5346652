/* When allocations occur, and how their failures are handled. */
#include "tests/harness/harness.h"

#include <stdlib.h>

typedef struct {
    int call_count, live_count, failing_call;
} allocation_counter;

/* Returns odd addresses, and null on call number `failing_call`. */
static void *allocate_misaligned(void *user, size_t bytes)
{
    allocation_counter *counter = user;
    if (++counter->call_count == counter->failing_call)
        return NULL;
    counter->live_count++;
    return (char *)memset(malloc(bytes + 1), 0xA5, bytes + 1) + 1;
}

static void release_misaligned(void *user, void *memory)
{
    ((allocation_counter *)user)->live_count--;
    free((char *)memory - 1);
}

typedef struct {
    fv_image image, gx;
    uint32_t counts[4];
    fv_pipeline *pipeline;
} test_job;

static test_job create_job(void)
{
    return (test_job){make_noise_image(300, 260, FV_U8, 1, 1),
                      make_filled_image(300, 260, FV_S16, 1, 0)};
}

static fv_status prepare_job(fv_context *fv, test_job *job)
{
    fv_status status = fv_use_threads(fv, 3);
    if (status != FV_OK)
        return status;
    job->pipeline = fv_pipeline_create(fv);
    fv_context *record = fv_pipeline_recorder(job->pipeline);
    fv_image blurred = {0}, gy = {0};
    fv_gaussian(record, &job->image, &blurred, 5, 0, fv_border_constant(1));
    fv_sobel(record, &blurred, &job->gx, &gy, 3, fv_border_constant(1));
    fv_histogram(record, &gy, NULL, job->counts, (fv_bins){4, -100, 100});
    return fv_pipeline_finish(job->pipeline);
}

static fv_status blur_in_place(fv_context *fv, test_job *job)
{
    return fv_gaussian(fv, &job->image, &job->image, 3, 0, fv_border_constant(1));
}

/* Prepares and runs a whole job. */
static fv_status run_job(const fv_options *options, test_job *job)
{
    fv_context *fv = fv_create(options);
    fv_status status = fv ? prepare_job(fv, job) : FV_ERROR_MEMORY;
    status = status != FV_OK ? status : fv_pipeline_run(job->pipeline);
    status = status != FV_OK ? status : blur_in_place(fv, job);
    if (fv && status != FV_OK)
        assert_non_null(strstr(fv_error(fv), "bytes failed"));
    fv_pipeline_destroy(job->pipeline);
    fv_destroy(fv);
    return status;
}

static void frames_allocate_nothing(fv_context *)
{
    allocation_counter counter = {0};
    test_job job = create_job();
    fv_context *fv =
        fv_create(&(fv_options){.allocator = {allocate_misaligned, release_misaligned, &counter}});
    assert_ok(fv, prepare_job(fv, &job));
    int call_count = counter.call_count;
    assert_ok(fv, fv_pipeline_run(job.pipeline));
    assert_int_equal(counter.call_count, call_count);
    assert_ok(fv, blur_in_place(fv, &job)); /* scratch grows once */
    call_count = counter.call_count;
    assert_ok(fv, blur_in_place(fv, &job));
    assert_ok(fv, fv_pipeline_run(job.pipeline));
    assert_int_equal(counter.call_count, call_count);
    fv_pipeline_destroy(job.pipeline);
    fv_destroy(fv);
    assert_int_equal(counter.live_count, 0);
}

static void any_allocation_may_fail(fv_context *)
{
    allocation_counter counter = {0};
    test_job valid = create_job(), untouched = create_job();
    fv_options options = {.allocator = {allocate_misaligned, release_misaligned, &counter}};
    assert_int_equal(run_job(&options, &valid), FV_OK);
    int call_count = counter.call_count, failure_count = 0;
    for (int call = 1; call <= call_count; call++) {
        counter = (allocation_counter){.failing_call = call};
        test_job job = create_job();
        fv_status status = run_job(&options, &job);
        assert_true(status == FV_OK || status == FV_ERROR_MEMORY);
        assert_same_image(&job.image, status == FV_OK ? &valid.image : &untouched.image);
        assert_int_equal(counter.live_count, 0);
        failure_count += status != FV_OK;
    }
    assert_int_equal(failure_count,
                     call_count - 1); /* the last only keeps scratch for later calls */
}

static void a_checker_sizes_a_block(fv_context *)
{
    test_job job = create_job(), expected = create_job(), shapes = job;
    shapes.image.data = NULL;
    fv_context *checker = fv_create_checker(NULL);
    assert_ok(checker, prepare_job(checker, &job));
    assert_ok(checker, blur_in_place(checker, &shapes));
    size_t bytes = fv_block_bytes(checker);
    assert_in_range(fv_scratch_bytes(checker), 300, bytes);
    fv_pipeline_destroy(job.pipeline);
    fv_destroy(checker);

    allocation_counter counter = {0};
    char *block = allocate_test_memory(bytes + 1);
    fv_options options = {{allocate_misaligned, release_misaligned, &counter}, block, bytes};
    assert_int_equal(run_job(&options, &job), FV_OK);
    assert_int_equal(run_job(NULL, &expected), FV_OK);
    assert_same_image(&job.image, &expected.image);
    assert_same_image(&job.gx, &expected.gx);
    for (options.block_bytes = 0; options.block_bytes < bytes / 2;
         options.block_bytes += bytes / 37) {
        job.pipeline = NULL;
        options.block = block + bytes + 1 - options.block_bytes;
        assert_int_equal(run_job(&options, &job), FV_ERROR_MEMORY);
    }
    assert_int_equal(counter.call_count, 0);
}

static void a_block_reclaims_destroyed_pipelines(fv_context *)
{
    enum { BYTES = 400 * 1024 };
    fv_context *fv =
        fv_create(&(fv_options){.block = allocate_test_memory(BYTES), .block_bytes = BYTES});
    test_job job = create_job();
    for (int i = 0; i < 20; i++) {
        assert_ok(fv, prepare_job(fv, &job));
        assert_true(fv_pipeline_memory_used(job.pipeline).total_bytes > BYTES / 20);
        fv_pipeline_destroy(job.pipeline);
    }
    fv_destroy(fv);
}

/* Prepares each map before it destroys the previous one, so memory is released oldest first. */
static void swap_maps(fv_context *fv, int swap_count)
{
    fv_image src = fv_wrap(NULL, 64, 24, 0, FV_U8, 1);
    fv_map *current = NULL, *next;
    for (int i = 0; i < swap_count; i++) {
        fv_map_source source =
            fv_map_from_matrix((double[]){1, 0, 0.25 * (i % 3), 0, 1, 0, 0, 0, 1}, 64, 24);
        assert_ok(fv, fv_map_prepare(fv, &source, &src, FV_BILINEAR,
                                     fv_border_of(FV_BORDER_REPLICATE), &next));
        fv_map_destroy(current);
        current = next;
    }
    fv_map_destroy(current);
}

static void a_block_reuses_memory_in_any_order(fv_context *)
{
    fv_context *checker = fv_create_checker(NULL);
    swap_maps(checker, 2);
    size_t bytes = fv_block_bytes(checker);
    fv_destroy(checker);
    fv_context *fv =
        fv_create(&(fv_options){.block = allocate_test_memory(bytes), .block_bytes = bytes});
    swap_maps(fv, 50);
    fv_destroy(fv);
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {
        {"a_block_reuses_memory_in_any_order", a_block_reuses_memory_in_any_order, .once = true},
        {"frames_allocate_nothing", frames_allocate_nothing, .once = true},
        {"any_allocation_may_fail", any_allocation_may_fail, .once = true},
        {"a_checker_sizes_a_block", a_checker_sizes_a_block, .once = true},
        {"a_block_reclaims_destroyed_pipelines", a_block_reclaims_destroyed_pipelines,
         .once = true}};
    REGISTER_UNIT_TESTS(unit_tests);
}
