#include "cli/command.h"

/* Allocates both lists. Their unused pages are never touched. */
static fv_status find_contours(fv_context *fv, cli_call *call, fv_contours *contours,
                               fv_int_points *points, int contour_capacity, int point_capacity)
{
    *contours = (fv_contours){cli_allocate(call, (size_t)contour_capacity, sizeof(fv_contour)),
                              contour_capacity};
    *points = (fv_int_points){cli_allocate(call, (size_t)point_capacity, sizeof(fv_int_point)),
                              point_capacity};
    if (!contours->items || !points->items)
        return FV_ERROR_MEMORY;
    return fv_find_contours(
        fv, &call->in[0].image, contours, points, (fv_contour_mode)cli_get_choice(call, "mode"),
        cli_get_flag(call, "corners") ? FV_CONTOUR_CORNERS : FV_CONTOUR_ALL_PIXELS);
}

static fv_status run_contours(fv_context *fv, cli_call *call)
{
    int capacity = call->is_checking ? 1 : 1 << 19;
    fv_contours contours;
    fv_int_points points;
    fv_status status = find_contours(fv, call, &contours, &points, capacity, capacity);
    if (call->is_checking || status != FV_OK) {
        cli_create_output_list(call, 0, FV_S32, 1, 3);
        return status;
    }
    if (points.found > FV_MAX_ITEMS)
        return cli_fail(call, "the contours have over %d points", FV_MAX_ITEMS);
    /* Every contour has a point, so the contours fit if the points do. */
    if (points.found > points.capacity)
        status =
            find_contours(fv, call, &contours, &points, (int)contours.found, (int)points.found);
    int32_t *rows = cli_allocate(call, (size_t)points.count, 3 * sizeof *rows);
    if (status != FV_OK || !rows)
        return rows ? status : FV_ERROR_MEMORY;
    call->out[0].tensor = fv_wrap_tensor(rows, FV_S32, 2, (const int[]){1, 3});
    call->out[0].tensor.shape[0] = points.count;
    for (int index = 0; index < contours.count; index++) {
        const fv_int_point *point = points.items + contours.items[index].first_point;
        for (int i = 0; i < contours.items[index].point_count; i++) {
            *rows++ = index;
            *rows++ = point[i].x;
            *rows++ = point[i].y;
        }
    }
    return status;
}

const cli_command cli_shape_commands[] = {
    {
        .name = "contours",
        .summary = "List the boundary pixels of a mask's shapes, as rows of contour index, x and y",
        .run = run_contours,
        .inputs = {{"SRC", CLI_GRAY, FV_U8}},
        .outputs = {"POINTS"},
        .options = {{"mode", "external|list|tree", "list",
                     "outermost boundaries, all, or all with each before its children"},
                    {"corners", NULL, NULL, "list only the ends of straight runs"}},
    },
    {0},
};
