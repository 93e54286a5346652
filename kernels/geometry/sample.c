/* Dispatches each part of a chunk to a path. From fastest to most general:
 *
 *   direct   the interior of a float map on AArch64, nearest or U8 grey: one pass, without planning
 *   line     the interior of a U8 warp: windows or gathers, with no planning or bounds tests
 *   windows  U8 grey, where eight pixels come from a 16×4 patch: whole-row loads and table lookups
 *   gather   interior pixels: one load from each source row, at offsets that a first pass finds
 *   taps     borders, U16 and F32: each of the four taps is copied to a row, and those are blended
 *
 * `first` and `count` select coordinates, and `dst` is pixel `first`. Both are multiples of a
 * strip, except that maps may start anywhere. */
#include "kernels/geometry/sample_border.h"
#include "kernels/geometry/sample_direct.h"
#include "kernels/geometry/sample_gather.h"
#include "kernels/geometry/sample_line.h"
#include "kernels/geometry/sample_locate.h"
#include "kernels/geometry/sample_plan.h"
#include "kernels/geometry/sample_taps.h"
#include "kernels/geometry/sample_window.h"

/* If windows do not fit one chunk they are unlikely to fit the next, so planning backs off. */
enum { BACKOFF_PIXELS = 4096 };

/* Whether fvi_locate_pixels() can read these coordinates in 16 bits. */
static bool fits_16_bits(const fvi_sample_job *job)
{
    return job->sampler->precision != FVI_FRACTION_Q16 &&
           job->coordinates->kind != FVI_FROM_PATCHES && fvi_has_16_bit_size(&job->sampler->src);
}

/* The count of consecutive pixels from `start`, up to index `count`, whose strips have the same bit
 * in `border_strips`. Sets `is_border` to that bit. */
FVI_INLINE size_t get_run_length(uint64_t border_strips, size_t start, size_t count,
                                 bool *is_border)
{
    *is_border = border_strips >> start / FVI_STRIP & 1;
    /* The bit after the last strip ends the last run. */
    uint64_t other_strips =
        (*is_border ? ~border_strips : border_strips) | (uint64_t)1 << count / FVI_STRIP;
    return (size_t)__builtin_ctzll(other_strips >> start / FVI_STRIP) * FVI_STRIP;
}

/* Bilinear U8 with a border that is not constant first folds `positions` into the source, which
 * makes most strips interior. Overwrites the first `count` entries of the scratch's lists. */
static void sample_border_strips(fvi_sample_job job, fvi_positions positions, size_t count,
                                 uint8_t *dst)
{
    const fvi_sampler *sampler = job.sampler;
    if (sampler->mode == FV_BORDER_CONSTANT || sampler->precision != FVI_FRACTION_Q8) {
        fvi_sample_border(&job, positions, count, dst);
        return;
    }
    fvi_coordinates folded = {.kind = FVI_FROM_POSITIONS,
                              .positions = fvi_fold_positions(&job, positions, count)};
    job.coordinates = &folded;
    uint32_t border_strips = fvi_locate_pixels(&job, 0, count);
    for (size_t start = 0, run_length; start < count;
         start += run_length, dst += run_length * sampler->pixel_bytes) {
        bool is_border;
        run_length = get_run_length(border_strips, start, count, &is_border);
        if (is_border)
            fvi_sample_border(&job, fvi_offset_positions(folded.positions, start), run_length, dst);
        else
            fvi_gather_bilinear(&job, job.scratch->fractions, sizeof(fvi_fractions), start,
                                run_length, dst);
    }
}

/* Locates up to FVI_GATHER_BATCH pixels, then samples each run of interior or border strips. */
static void gather_batch(fvi_sample_job job, size_t first, size_t count, uint8_t *dst)
{
    const fvi_sampler *sampler = job.sampler;
    const fvi_sample_scratch *scratch = job.scratch;
    fvi_coordinates exact;
    if (!fits_16_bits(&job)) {
        exact.kind = FVI_FROM_POSITIONS;
        exact.positions = fvi_read_positions(&job, first, count);
        job.coordinates = &exact;
        first = 0;
    }
    uint32_t border_strips = fvi_locate_pixels(&job, first, count);
    for (size_t start = 0, run_length; start < count;
         start += run_length, dst += run_length * sampler->pixel_bytes) {
        bool is_border;
        run_length = get_run_length(border_strips, start, count, &is_border);
        if (is_border)
            sample_border_strips(job, fvi_read_positions(&job, first + start, run_length),
                                 run_length, dst);
        else if (sampler->precision == FVI_INTEGER_PIXELS)
            fvi_gather_pixels(sampler->src.data, sampler->pixel_bytes, scratch->offsets + start,
                              run_length, dst);
        else if (sampler->precision == FVI_FRACTION_Q16)
            fvi_sample_taps(&job, fvi_read_positions(&job, first + start, run_length),
                            scratch->offsets + start, run_length, dst);
        else if (job.coordinates->kind == FVI_FROM_INTERIOR_PATCHES)
            fvi_gather_bilinear(&job, &job.coordinates->groups[first / FVI_GROUP].fractions,
                                sizeof(fvi_group), start, run_length, dst);
        else
            fvi_gather_bilinear(&job, scratch->fractions, sizeof(fvi_fractions), start, run_length,
                                dst);
    }
}

static void sample_by_gathering(const fvi_sample_job *job, size_t first, size_t count, uint8_t *dst)
{
    for (size_t i = 0; i < count; i += FVI_GATHER_BATCH)
        gather_batch(*job, first + i, count - i < FVI_GATHER_BATCH ? count - i : FVI_GATHER_BATCH,
                     dst + i * job->sampler->pixel_bytes);
}

/* Returns the count of groups that fell back to gathering. */
static size_t sample_by_windows(fvi_sample_job job, size_t first, size_t group_count, uint8_t *dst)
{
    const fvi_group *groups = job.scratch->groups;
    size_t gathered_count = 0;
    fvi_plan_windows(&job, first, group_count * FVI_GROUP);
    for (size_t i = 0; i < group_count;) {
        i += fvi_sample_windows(job.sampler, groups + i, group_count - i, dst + i * FVI_GROUP);
        if (i == group_count)
            break;
        size_t start = i++;
        while (i < group_count && !(fvi_has_fitting_windows(groups + i) &&
                                    fvi_has_usable_windows(job.sampler, groups + i)))
            i++;
        sample_by_gathering(&job, first + start * FVI_GROUP, (i - start) * FVI_GROUP,
                            dst + start * FVI_GROUP);
        gathered_count += i - start;
    }
    return gathered_count;
}

/* After a backoff, one group is planned as a probe. */
static bool should_plan_windows(const fvi_sample_job *job, size_t first, size_t count)
{
    int *backoff_pixels = &job->scratch->backoff_pixels;
    if (job->coordinates->kind > FVI_FROM_CURVES || !fvi_uses_windows(job->sampler))
        return false;
    if (*backoff_pixels > (int)count) {
        *backoff_pixels -= (int)count;
    } else if (*backoff_pixels) {
        const fvi_group *probe = job->scratch->groups;
        fvi_plan_windows(job, first + count / FVI_GROUP / 2 * FVI_GROUP, FVI_GROUP);
        *backoff_pixels =
            fvi_has_fitting_windows(probe) && fvi_has_usable_windows(job->sampler, probe)
                ? 0
                : BACKOFF_PIXELS;
    }
    return *backoff_pixels == 0;
}

static void sample_groups(const fvi_sample_job *job, size_t first, size_t count, uint8_t *dst)
{
    size_t group_count = count / FVI_GROUP;
    if (count == 0)
        return;
    if (!should_plan_windows(job, first, count))
        sample_by_gathering(job, first, count, dst);
    else if (sample_by_windows(*job, first, group_count, dst) > group_count / 2 + 1)
        job->scratch->backoff_pixels = BACKOFF_PIXELS;
}

/* After a strip that is not interior, the other paths take a run of groups. It grows while the
 * direct path makes no progress, so that a long border is not split into many calls. */
static void sample_map(const fvi_sample_job *job, size_t first, size_t count, uint8_t *dst)
{
    size_t pixel_bytes = job->sampler->pixel_bytes, run_length = FVI_GROUP / 4;
    for (size_t i = 0; i < count; i += run_length) {
        size_t direct_count = fvi_sample_directly(job, first + i, count - i, dst + i * pixel_bytes);
        i += direct_count / FVI_GROUP * FVI_GROUP;
        run_length = fvi_min_size(direct_count ? FVI_GROUP : 4 * run_length, count - i);
        sample_groups(job, first + i, run_length, dst + i * pixel_bytes);
    }
}

static void sample_chunk(const fvi_sample_job *job, size_t first, size_t count, uint8_t *dst)
{
    FVI_ASSERT(count % FVI_GROUP == 0 && count <= FVI_CHUNK);
    size_t start = 0, length = 0;
    if (job->sampler->precision == FVI_FRACTION_Q8 && fvi_is_line(job, count))
        length = fvi_find_line(job, first, count, &start);
    if (length) {
        size_t end = start + length, pixel_bytes = job->sampler->pixel_bytes;
        sample_groups(job, first, start, dst);
        fvi_sample_line(job, first + start, length, dst + start * pixel_bytes);
        sample_groups(job, first + end, count - end, dst + end * pixel_bytes);
    } else if (job->coordinates->kind == FVI_FROM_WINDOWS) {
        fvi_sample_windows(job->sampler, job->coordinates->groups + first / FVI_GROUP,
                           count / FVI_GROUP, dst);
    } else if (job->coordinates->kind == FVI_FROM_INVALID) {
        fvi_sample_constant(job->sampler, count, dst);
    } else if (fvi_can_sample_directly(job)) {
        sample_map(job, first, count, dst);
    } else {
        sample_groups(job, first, count, dst);
    }
}

FVI_DEFINE_VARIANT(fvi_sample, neon, .run = sample_chunk, .vector_width = FVI_GROUP);
