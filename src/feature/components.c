/* The entry point of connected components. Workers run-length encode the rows. The finaliser
 * merges adjacent runs by union-find, then numbers and measures the components. A second pass
 * writes the labels. */
#include <fovea/components.h>

#include "reference/feature/components.h"
#include "src/common/list.h"

typedef struct {
    fvi_list_shape list;
    int radius; /* 1 if runs join at their corners */
    const fvi_find_runs_variant *find;
    const fvi_fill_runs_variant *fill;
} components_params;
_Static_assert(offsetof(components_params, list) == 0,
               "list must be first in the stage's parameters");

typedef struct {
    uint64_t twice_x, y; /* summed over the pixels */
    uint32_t area;
    int left, top, right, bottom;
} component_sums;

static void find_row_runs(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const components_params *params = stage->params;
    for (int y = band->top; y < band->bottom; y++)
        params->find->run(fvi_get_plane_row(&band->in[0], y), fv_image_row(stage->out[0].image, y),
                          (size_t)stage->width, band->state);
}

/* Each run's parent is an earlier run of its component, or itself. Uses path halving.
 */
FVI_INLINE uint32_t find_root(uint32_t *parents, uint32_t run)
{
    while (parents[run] != run)
        run = parents[run] = parents[parents[run]];
    return run;
}

FVI_INLINE uint32_t merge_sets(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = find_root(parents, a);
    b = find_root(parents, b);
    return parents[a] = parents[b] = a < b ? a : b;
}

/* `above` gets a sentinel run that starts beyond all others, so the loops need no bounds test. */
static void join_rows(fvi_runs *above, const fvi_runs *current, uint32_t *parents, int radius)
{
    const fvi_run *upper = above->items, *last = upper + above->count;
    const uint32_t *upper_parent = parents + above->first;
    above->items[above->count] = (fvi_run){UINT16_MAX, UINT16_MAX};
    for (uint32_t i = 0, run_index = current->first, count = current->count; i < count;
         i++, run_index++) {
        int start = current->items[i].start - radius, end = current->items[i].end + radius;
        while (upper->end <= start)
            upper++, upper_parent++;
        uint32_t parent = run_index;
        if (upper->start < end && upper < last) {
            parent = *upper_parent;
            while (upper[1].start < end && upper + 1 < last) {
                upper++, upper_parent++;
                if (*upper_parent != parent)
                    parent = merge_sets(parents, parent, *upper_parent);
            }
        }
        parents[run_index] = parent;
    }
}

/* Replaces parents with labels. Returns the component count. */
static uint32_t number_runs(uint32_t *parents, uint32_t count)
{
    uint32_t found = 0;
    for (uint32_t run = 0; run < count; run++) {
        uint32_t parent = parents[run];
        found += parent == run;
        parents[run] = found; /* a root reads this back, which avoids a branch */
        parents[run] = parents[parent];
    }
    return found;
}

static void measure_components(const fv_image *rows, const uint32_t *labels, component_sums *sums,
                               fv_components *list)
{
    uint32_t count = (uint32_t)list->count;
    for (uint32_t i = 0; i < count; i++)
        sums[i] = (component_sums){.left = FV_MAX_SIDE};
    for (int y = rows->height - 1; y >= 0 && count; y--) {
        const fvi_runs *runs = fv_image_row(rows, y);
        const uint32_t *label = labels + runs->first;
        for (const fvi_run *run = runs->items, *last = run + runs->count; run < last;
             run++, label++) {
            if (*label > count)
                continue;
            component_sums *component = &sums[*label - 1];
            uint32_t start = run->start, end = run->end, length = end - start;
            *component = (component_sums){component->twice_x + (uint64_t)length * (start + end - 1),
                                          component->y + (uint64_t)length * (uint32_t)y,
                                          component->area + length,
                                          fvi_min(component->left, (int)start),
                                          y,
                                          fvi_max(component->right, (int)end),
                                          fvi_max(component->bottom, y + 1)};
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const component_sums *component = &sums[i];
        double inverse_area = 1.0 / component->area;
        fv_point center = {(float)((double)component->twice_x * inverse_area / 2),
                           (float)((double)component->y * inverse_area)};
        list->items[i] = (fv_component){component->left,
                                        component->top,
                                        component->right - component->left,
                                        component->bottom - component->top,
                                        component->area,
                                        center};
    }
}

static void label_runs(const fvi_stage *stage)
{
    const fv_image *rows = stage->out[0].image;
    uint32_t *parents = stage->out[1].image->data, count = 0;
    union {
        fvi_runs runs;
        uint8_t storage[sizeof(fvi_runs) + sizeof(fvi_run)];
    } empty_row = {{0}};
    fvi_runs *above = &empty_row.runs;
    for (int y = 0; y < rows->height; y++) {
        fvi_runs *current = fv_image_row(rows, y);
        current->first = count;
        count += current->count;
        join_rows(above, current, parents, ((const components_params *)stage->params)->radius);
        above = current;
    }
    uint32_t found = number_runs(parents, count);
    if (stage->argument_count) {
        fv_components *list = fvi_get_argument(stage, 0);
        list->found = found;
        list->count = fvi_min((int)found, list->capacity);
        measure_components(rows, parents, stage->shared, list);
    }
}

static void write_label_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const components_params *params = stage->params;
    for (int y = band->top; y < band->bottom; y++) {
        const fvi_runs *runs = fv_image_row(stage->in[0].image, y);
        params->fill->run(runs, (const uint32_t *)stage->in[1].image->data + runs->first,
                          fvi_get_plane_row(&band->out[0], y), (size_t)stage->width);
    }
}

static bool check_outputs(fv_context *fv, const fv_image *src, fv_image *labels,
                          const fv_components *list)
{
    if (!labels && !list)
        return fvi_set_error(fv, FV_ERROR_NULL, "labels and components are both null");
    return (!labels || (fvi_check_dst_like(fv, "labels", labels, src, FV_S32, 1) &&
                        fvi_check_no_overlap(fv, (fvi_port){"src", src},
                                             (fvi_port){"labels", labels}, false))) &&
           (!list || (fvi_check_list(fv, "components", list, false) &&
                      fvi_check_no_list_overlap(fv, "components", list, sizeof *list->items,
                                                "labels", labels)));
}

fv_status fv_connected_components(fv_context *fv, const fv_image *src, fv_image *labels,
                                  fv_components *components, int connectivity)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        (connectivity != 4 && connectivity != 8 &&
         !fvi_set_error(fv, FV_ERROR_RANGE, "connectivity is %d; expected 4 or 8", connectivity)) ||
        !check_outputs(fv, src, labels, components))
        return fvi_get_status(fv);
    components_params params = {{sizeof(fv_component), components ? components->capacity : 0},
                                connectivity == 8,
                                FVI_SELECT_FOR_COUNT(fv, fvi_find_runs, (size_t)src->width),
                                FVI_SELECT_FOR_COUNT(fv, fvi_fill_runs, (size_t)src->width)};
    int row_runs = (src->width + 1) / 2;
    size_t max_measured =
        fvi_min_size((size_t)params.list.capacity, (size_t)row_runs * (size_t)src->height);
    fv_image runs = fvi_make_virtual_image(row_runs + 1 + sizeof(fvi_runs) / sizeof(fvi_run),
                                           src->height, FV_U32);
    fv_image parents = fvi_make_virtual_image(row_runs, src->height, FV_U32);
    fvi_argument list = fvi_make_list_argument("components", FVI_WRITTEN, components);
    fvi_begin_composite(fv);
    fvi_submit_stage(
        fv,
        &(fvi_stage_desc){
            .in = {{"src", src}},
            .out = {{"runs", &runs, .full_frame = true}, {"parents", &parents, .full_frame = true}},
            .arguments = &list,
            .argument_count = components != NULL,

            .width = src->width,
            .height = src->height,
            .shared_bytes = fvi_multiply_bytes(max_measured, sizeof(component_sums)),
            .state_bytes = ((size_t)src->width / 64 + 1) * sizeof(uint64_t),
            .iterate = find_row_runs,
            .finalize = label_runs,
            FVI_PARAMS(params)});
    if (labels)
        fvi_submit_stage(fv, &(fvi_stage_desc){.in = {{"runs", &runs, .full_frame = true},
                                                      {"parents", &parents, .full_frame = true}},
                                               .out = {{"labels", labels}},
                                               FVI_PARAMS(params),
                                               .iterate = write_label_rows});
    return fvi_end_composite(fv);
}
