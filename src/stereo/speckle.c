/* One stage merges each row's runs with those above, by union-find. Another copies the rows and
 * fills the runs of small regions. */
#include <fovea/stereo.h>

#include "reference/stereo/speckle.h"
#include "src/common/operation.h"

typedef struct {
    int invalid_value, max_area, max_difference;
    const fvi_flag_runs_variant *flag_runs;
} speckle_params;

/* Runs are numbered in raster order. `parents` holds an earlier run of the region, or at its root
 * minus the area. `starts` holds a run's first column. `row_ends` counts the runs up to each row.
 */
enum { PARENTS, STARTS, ROW_ENDS };

FVI_INLINE int32_t find_root(int32_t *parents, int32_t run)
{
    int32_t root = run;
    while (parents[root] >= 0)
        root = parents[root];
    while (run != root) {
        int32_t parent = parents[run];
        parents[run] = root;
        run = parent;
    }
    return root;
}

FVI_INLINE void merge_regions(int32_t *parents, int32_t a, int32_t b)
{
    a = find_root(parents, a);
    b = find_root(parents, b);
    if (a != b) {
        parents[fvi_min(a, b)] = parents[a] + parents[b];
        parents[fvi_max(a, b)] = fvi_min(a, b);
    }
}

/* Appends the runs of a row from index `run`, and returns the next index. */
static int32_t add_runs(const uint8_t *flags, int width, int32_t *parents, uint16_t *starts,
                        int32_t above, int32_t run)
{
    int32_t root = run--; /* of the current run's region, which counts its first pixel */
    int start = 0;
    above--;
    parents[root] = -1;
    for (int block = 0; block < width; block += 8) {
        uint64_t bits;
        memcpy(&bits, flags + block, sizeof bits);
        while (bits) {
            int shift = __builtin_ctzll(bits) & -8, x = block + shift / 8;
            unsigned flag = flags[x];
            bits ^= (uint64_t)flag << shift;
            above += (flag & FVI_RUN_ABOVE_STARTS) != 0;
            if (flag & FVI_RUN_STARTS) {
                parents[root] -= x - start - 1;
                root = ++run;
                parents[run] = -1;
                starts[run] = (uint16_t)(start = x);
            }
            if (flag & FVI_RUNS_JOIN) {
                merge_regions(parents, above, root);
                root = find_root(parents, root);
            }
        }
    }
    parents[root] -= width - start - 1;
    return run + 1;
}

static void label_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const speckle_params *params = stage->params;
    int32_t *parents = stage->out[PARENTS].image->data,
            *row_ends = stage->out[ROW_ENDS].image->data;
    uint8_t *flags = band->state;
    memset(flags + stage->width, 0, sizeof(uint64_t));
    for (int y = band->top; y < band->bottom; y++) {
        const int16_t *row = fvi_get_plane_row(&band->in[0], y),
                      *above = fvi_get_plane_row(&band->in[0], fvi_max(y - 1, 0));
        params->flag_runs->run(above, row, flags + 1, (size_t)stage->width - 1,
                               params->invalid_value, params->max_difference);
        flags[0] = FVI_RUN_STARTS | FVI_RUN_ABOVE_STARTS |
                   fvi_are_linked(above[0], row[0], params->invalid_value, params->max_difference) *
                       FVI_RUNS_JOIN;
        for (int x = 0; y == 0 && x < stage->width; x++)
            flags[x] &= FVI_RUN_STARTS;
        row_ends[y] = add_runs(flags, stage->width, parents, stage->out[STARTS].image->data,
                               y > 1 ? row_ends[y - 2] : 0, y ? row_ends[y - 1] : 0);
    }
}

/* Gives every run minus its region's area. */
static void propagate_areas(const fvi_stage *stage)
{
    int32_t *parents = stage->out[PARENTS].image->data;
    const int32_t *row_ends = stage->out[ROW_ENDS].image->data;
    for (int32_t run = 0, count = row_ends[stage->height - 1]; run < count; run++)
        parents[run] = parents[parents[run] < 0 ? run : parents[run]];
}

static void fill_speckle_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const speckle_params params = *(const speckle_params *)stage->params;
    const int32_t *areas = stage->in[1 + PARENTS].image->data,
                  *row_ends = stage->in[1 + ROW_ENDS].image->data;
    const uint16_t *starts = stage->in[1 + STARTS].image->data;
    for (int y = band->top; y < band->bottom; y++) {
        int16_t *dst = fvi_get_plane_row(&band->out[0], y);
        memmove(dst, fvi_get_plane_row(&band->in[0], y), (size_t)stage->width * sizeof *dst);
        for (int32_t run = y ? row_ends[y - 1] : 0; run < row_ends[y]; run++)
            if (-areas[run] <= params.max_area)
                for (int x = starts[run],
                         end = run + 1 < row_ends[y] ? starts[run + 1] : stage->width;
                     x < end; x++)
                    dst[x] = (int16_t)params.invalid_value;
    }
}

fv_status fv_filter_speckles(fv_context *fv, const fv_image *src, fv_image *dst, int invalid_value,
                             int max_area, int max_difference)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(S16), FVI_CHANNELS(1)) ||
        !fvi_check_int(fv, "invalid_value", invalid_value, INT16_MIN, INT16_MAX) ||
        !fvi_check_int(fv, "max_area", max_area, 0, INT_MAX) ||
        !fvi_check_int(fv, "max_difference", max_difference, 0, UINT16_MAX) ||
        !fvi_check_int(fv, "src.height", src->height, 1, INT32_MAX / src->width) ||
        !fvi_check_dst_like(fv, "dst", dst, src, FV_S16, 1))
        return fvi_get_status(fv);
    speckle_params params = {
        invalid_value, max_area, max_difference,
        FVI_SELECT_FOR_COUNT(fv, fvi_flag_runs, (size_t)fvi_max(src->width - 1, 1))};
    fv_image parents = fvi_make_virtual_image(src->width, src->height, FV_S32);
    fv_image starts = fvi_make_virtual_image(src->width, src->height, FV_U16);
    fv_image row_ends = fvi_make_virtual_image(src->height, 1, FV_S32);
    const fvi_port tables[] = {{"parents", &parents, .full_frame = true},
                               {"starts", &starts, .full_frame = true},
                               {"row_ends", &row_ends, .full_frame = true}};
    fvi_begin_composite(fv);
    fvi_submit_stage(fv, &(fvi_stage_desc){.in = {{"src", src}},
                                           .out = {tables[0], tables[1], tables[2]},
                                           .serial = true,
                                           .radius_y = 1,
                                           .state_bytes = (size_t)src->width + sizeof(uint64_t),
                                           .iterate = label_rows,
                                           .finalize = propagate_areas,
                                           FVI_PARAMS(params)});
    fvi_submit_stage(fv, &(fvi_stage_desc){.in = {{"src", src}, tables[0], tables[1], tables[2]},
                                           .out = {{"dst", dst}},
                                           .in_place = true,
                                           .iterate = fill_speckle_rows,
                                           FVI_PARAMS(params)});
    return fvi_end_composite(fv);
}
