/* The stage of bilinear reduction for U16 and F32. */
#include "reference/geometry/resize_blend.h"
#include "src/geometry/resize.h"

typedef struct {
    fvi_axis x_axis, y_axis;
    const fvi_resize_blend_variant *blend;
} blend_plan;

static void prepare_blend_taps(const fvi_stage *stage, void *table)
{
    const fvi_axis x_axis = ((const blend_plan *)stage->params)->x_axis;
    size_t pixel_bytes = fvi_get_pixel_bytes(stage->in[0].image);
    for (int x = 0; x < x_axis.count; x++) {
        fvi_pair_taps *taps = (fvi_pair_taps *)table + x / 4;
        fvi_sample_pair pair = fvi_get_sample_pair(&x_axis, x);
        taps->offsets[x % 4] = (uint32_t)((size_t)pair.first * pixel_bytes);
        taps->right_weights[x % 4] = pair.last > pair.first ? pair.last_weight : 0;
    }
}

static fv_window get_blend_source_rows(const fvi_stage *stage, int input, int y)
{
    (void)input;
    fvi_sample_pair pair = fvi_get_sample_pair(&((const blend_plan *)stage->params)->y_axis, y);
    return (fv_window){pair.first, pair.last + 1};
}

static void iterate_blend_rows(const fvi_band *band)
{
    const blend_plan *plan = band->stage->params;
    const fv_image *src = band->stage->in[0].image;
    int interior_count = plan->x_axis.count, overread = src->channels == 3 ? 2 : 1;
    while (interior_count > 0 &&
           fvi_get_sample_pair(&plan->x_axis, interior_count - 1).first + overread >= src->width)
        interior_count--;
    fvi_pair_params params = {band->stage->table, src->type, (size_t)src->channels, 0,
                              (size_t)interior_count};

    for (int y = band->top; y < band->bottom; y++) {
        fvi_sample_pair pair = fvi_get_sample_pair(&plan->y_axis, y);

        params.lower_weight = pair.last > pair.first ? pair.last_weight : 1;
        plan->blend->run(
            fvi_get_plane_row(&band->out[0], y), fvi_get_plane_row(&band->in[0], pair.first),
            fvi_get_plane_row(&band->in[0], pair.last), &params, (size_t)plan->x_axis.count);
    }
}

fv_status fvi_submit_blend(fv_context *fv, const fv_image *src, const fv_image *dst,
                           fvi_axis x_axis, fvi_axis y_axis)
{
    blend_plan plan = {x_axis, y_axis, FVI_SELECT(fv, fvi_resize_blend)};
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 .table_bytes =
                                     ((size_t)dst->width + 3) / 4 * sizeof(fvi_pair_taps),
                                 .prepare = prepare_blend_taps,
                                 .iterate = iterate_blend_rows,
                                 .get_source_rows = get_blend_source_rows,
                                 FVI_PARAMS(plan)};
    return fvi_submit_stage(fv, &desc);
}
