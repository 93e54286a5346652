/* Splits rows into bands, and assigns bands to workers on demand. */
#pragma once

#include "src/base/context.h"
#include "src/base/scalar.h"

typedef struct {
    fv_window rows;
    int rows_per_band, count;
    int worker_count;
} fvi_bands;

FVI_INLINE fvi_bands fvi_make_single_band(fv_window rows)
{
    return (fvi_bands){rows, rows.bottom - rows.top, 1, 1};
}

FVI_INLINE fv_window fvi_get_band_rows(const fvi_bands *bands, int band_index)
{
    int top = bands->rows.top + band_index * bands->rows_per_band;
    return (fv_window){top, top + fvi_min(bands->rows_per_band, bands->rows.bottom - top)};
}

typedef void fvi_band_task(const void *job, int worker, int band_index);

/* The multi-worker halves of the two functions below. Only programs with threads link them. */
struct fvi_scheduler_ops {
    fvi_bands (*split_rows)(const fvi_resources *resources, fv_window rows, int align,
                            uint64_t cost, int halo_rows);
    void (*schedule_bands)(const fvi_resources *resources, const fvi_bands *bands,
                           fvi_band_task *task, const void *job);
};

/* Bands are a multiple of `align` rows. `cost` is the work of all `rows`, in pixels, and each band
 * recomputes `halo_rows` rows. */
FVI_INLINE fvi_bands fvi_split_rows(const fvi_resources *resources, fv_window rows, int align,
                                    uint64_t cost, int halo_rows)
{
    return resources->worker_count > 1
               ? resources->scheduler_ops->split_rows(resources, rows, align, cost, halo_rows)
               : fvi_make_single_band(rows);
}

/* Returns when every band is complete. Worker indices are below `bands->worker_count`. */
FVI_INLINE void fvi_schedule_bands(const fvi_resources *resources, const fvi_bands *bands,
                                   fvi_band_task *task, const void *job)
{
    /* A pipeline's bands may have been planned for more workers than the context has now. */
    if (bands->worker_count > 1 && resources->worker_count > 1)
        resources->scheduler_ops->schedule_bands(resources, bands, task, job);
    else
        for (int band_index = 0; band_index < bands->count; band_index++)
            task(job, 0, band_index);
}
