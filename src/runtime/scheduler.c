#include "src/runtime/scheduler.h"

#include "src/base/check.h"

#include <stdatomic.h>

/* With more bands than workers, the fast cores of a big.LITTLE chip process more of them. */
enum { BANDS_PER_WORKER = 4 };
/* Bands beyond one per worker must be this many times as tall as the halo that each recomputes. */
enum { ROWS_PER_HALO_ROW = 24 };

static fvi_bands split_rows(const fvi_resources *resources, fv_window rows, int align,
                            uint64_t cost, int halo_rows)
{
    int height = rows.bottom - rows.top, worker_count = resources->worker_count;
    int bands_per_worker =
        halo_rows > 0
            ? fvi_clamp(height / ROWS_PER_HALO_ROW / halo_rows / worker_count, 1, BANDS_PER_WORKER)
            : BANDS_PER_WORKER;
    int count = worker_count * bands_per_worker;
    while (count > 1 && (uint64_t)count * resources->min_band_pixels > cost)
        count--;
    if (count == 1 || height <= align)
        return fvi_make_single_band(rows);
    int rows_per_band = (int)fvi_round_up((size_t)(height - 1) / (size_t)count + 1, (size_t)align);
    count = (height - 1) / rows_per_band + 1;
    return (fvi_bands){rows, rows_per_band, count, fvi_min(count, worker_count)};
}

typedef struct {
    fvi_band_task *task;
    const void *job;
    int band_count;
    atomic_int next_band;
} band_queue;

/* Each worker starts with the band that has its own index. */
static void drain_band_queue(void *job, int worker)
{
    band_queue *queue = job;
    for (int band = worker; band < queue->band_count; band = atomic_fetch_add(&queue->next_band, 1))
        queue->task(queue->job, worker, band);
}

static void schedule_bands(const fvi_resources *resources, const fvi_bands *bands,
                           fvi_band_task *task, const void *job)
{
    int worker_count = fvi_min(bands->worker_count, resources->worker_count);
    band_queue queue = {task, job, bands->count, worker_count};
    resources->parallel_for(resources->parallel_user, worker_count, drain_band_queue, &queue);
}

fv_status fv_use_parallel_for(fv_context *fv, int workers, fv_parallel_for *parallel_for,
                              void *user)
{
    static const struct fvi_scheduler_ops ops = {split_rows, schedule_bands};
    if (!fvi_begin_root_call(fv, __func__) ||
        !fvi_check_int(fv, "workers", workers, 1, FV_MAX_WORKERS))
        return fvi_get_status(fv);
    if (!parallel_for && workers > 1) {
        fvi_set_error(fv, FV_ERROR_NULL, "parallel_for is null");
        return fvi_get_status(fv);
    }
    fvi_resources *resources = fv->resources;
    if (resources->stop_pool)
        resources->stop_pool(fv);
    resources->stop_pool = NULL;
    resources->worker_count = workers;
    resources->scheduler_ops = &ops;
    resources->parallel_for = parallel_for;
    resources->parallel_user = user;
    return FV_OK;
}
