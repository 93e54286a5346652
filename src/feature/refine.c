/* The entry point of sub-pixel refinement. Each gradient near a corner is orthogonal to the line
 * from the corner. Each iteration solves that condition for the corner by weighted least
 * squares. */
#include <fovea/corners.h>

#include "reference/feature/refine.h"
#include "src/common/list.h"

#include <math.h>

enum { SUBPIXEL_SCALE = 4096, PADDING_COLUMNS = 9, MAX_ITERATIONS = 100 };

/* A worker's state is the samples, and then a copy of the pixels of a window that meets an edge. */
typedef struct {
    fvi_list_shape list;
    fv_refinement refinement;
    int columns;
    size_t copy_offset;
    const fvi_refine_variant *variant;
} refine_params;
_Static_assert(offsetof(refine_params, list) == 0, "list must be first in the stage's parameters");

/* Rounding keeps the last bits of exp() out of the result. */
static float compute_gaussian(int offset, int radius)
{
    return (float)fvi_round(exp(-(double)(offset * offset) / (radius * radius)) * SUBPIXEL_SCALE) /
           SUBPIXEL_SCALE;
}

static void prepare_weights(const fvi_stage *stage, void *table)
{
    const refine_params *params = stage->params;
    int radius = params->refinement.radius;
    float *weights = table, gaussian[FV_MAX_REFINE_RADIUS + FVI_REFINE_LANES] = {0};
    for (int i = 0; i <= radius; i++)
        gaussian[i] = compute_gaussian(i, radius);
    for (int y = -radius; y <= radius; y++) {
        for (int x = -radius; x < params->columns - radius; x++) {
            int abs_x = fvi_max(x, -x), abs_y = fvi_max(y, -y);
            *weights++ = fvi_max(abs_x, abs_y) > params->refinement.dead_zone
                             ? gaussian[abs_x] * gaussian[abs_y]
                             : 0;
        }
    }
}

static fvi_refine_window load_window(const fvi_band *band, int x_q12, int y_q12)
{
    const refine_params *params = band->stage->params;
    const fv_image *src = band->stage->in[0].image;
    int radius = params->refinement.radius, width = params->columns + PADDING_COLUMNS,
        height = 2 * radius + 4;
    int left = x_q12 / SUBPIXEL_SCALE - radius - 1, top = y_q12 / SUBPIXEL_SCALE - radius - 1;
    uint8_t *copy = (uint8_t *)band->state + params->copy_offset;
    fvi_refine_window window = {radius,
                                params->columns,
                                copy,
                                width,
                                (float)(x_q12 % SUBPIXEL_SCALE) / SUBPIXEL_SCALE,
                                (float)(y_q12 % SUBPIXEL_SCALE) / SUBPIXEL_SCALE};
    if (left >= 0 && top >= 0 && left + width <= src->width && top + height <= src->height) {
        window.pixels = (const uint8_t *)fv_image_row(src, top) + left;
        window.stride_bytes = src->stride_bytes;
        return window;
    }
    for (int y = top; y < top + height; y++) {
        const uint8_t *pixels = fv_image_row(src, fvi_clamp(y, 0, src->height - 1));
        for (int x = left; x < left + width; x++)
            *copy++ = pixels[fvi_clamp(x, 0, src->width - 1)];
    }
    return window;
}

static bool is_inside(const fv_image *image, double x, double y)
{
    return x >= 0 && x < image->width && y >= 0 && y < image->height;
}

static void refine_corner(const fvi_band *band, fv_keypoint *corner)
{
    const refine_params *params = band->stage->params;
    const fv_refinement *refinement = &params->refinement;
    const fv_image *src = band->stage->in[0].image;
    fvi_refine_sums sums;

    double x = corner->x, y = corner->y;
    for (int step = 0; step < refinement->iterations && is_inside(src, x, y); step++) {
        int x_q12 = fvi_round(x * SUBPIXEL_SCALE), y_q12 = fvi_round(y * SUBPIXEL_SCALE);
        fvi_refine_window window = load_window(band, x_q12, y_q12);
        params->variant->run(&window, band->stage->table, band->state, &sums);
        double totals[5];
        for (int i = 0; i < 5; i++)
            totals[i] =
                (sums.lanes[i][0] + sums.lanes[i][1]) + (sums.lanes[i][2] + sums.lanes[i][3]);
        double determinant = totals[0] * totals[2] - totals[1] * totals[1];
        if (determinant <= 1e-6 * totals[0] * totals[2]) /* flat, or one straight edge */
            break;
        double dx = (totals[2] * totals[3] - totals[1] * totals[4]) / determinant,
               dy = (totals[0] * totals[4] - totals[1] * totals[3]) / determinant;
        x = (double)x_q12 / SUBPIXEL_SCALE + dx;
        y = (double)y_q12 / SUBPIXEL_SCALE + dy;
        if (dx * dx + dy * dy <= refinement->epsilon * refinement->epsilon)
            break;
    }
    if (is_inside(src, x, y) && fabs(x - corner->x) <= refinement->radius &&
        fabs(y - corner->y) <= refinement->radius) {
        corner->x = (float)x;
        corner->y = (float)y;
    }
}

static void refine_items(const fvi_band *band)
{
    fv_keypoints *corners = fvi_get_argument(band->stage, 0);
    fv_window items = fvi_get_band_items(band, fvi_min(corners->count, corners->capacity));
    for (int i = items.top; i < items.bottom; i++)
        refine_corner(band, &corners->items[i]);
}

fv_status fv_refine_corners(fv_context *fv, const fv_image *src, fv_keypoints *corners,
                            fv_refinement refinement)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !fvi_check_list(fv, "corners", corners, fvi_is_running(fv)) ||
        !fvi_check_int(fv, "refinement.radius", refinement.radius, 1, FV_MAX_REFINE_RADIUS) ||
        !fvi_check_int(fv, "refinement.dead_zone", refinement.dead_zone, -1,
                       refinement.radius - 1) ||
        !fvi_check_int(fv, "refinement.iterations", refinement.iterations, 1, MAX_ITERATIONS) ||
        !fvi_check_real(fv, "refinement.epsilon", refinement.epsilon, 0, 100))
        return fvi_get_status(fv);
    size_t side = 2 * (size_t)refinement.radius + 1, columns = fvi_round_up(side, FVI_REFINE_LANES);
    refine_params params = {{sizeof *corners->items, corners->capacity},
                            refinement,
                            (int)columns,
                            (side + 2) * fvi_get_sample_pitch((int)columns) * sizeof(float),
                            FVI_SELECT(fv, fvi_refine_step)};
    fvi_argument list = fvi_make_list_argument("corners", FVI_WRITTEN, corners);
    return fvi_submit_stage(
        fv, &(fvi_stage_desc){
                .in = {{"src", src, .full_frame = true}},
                .arguments = &list,
                .argument_count = 1,
                .width = 1,
                .row_cost = side * columns * (size_t)fvi_min(refinement.iterations, 8),
                .height = fvi_max(corners->capacity, 1),
                .table_bytes = side * columns * sizeof(float),
                .prepare = prepare_weights,
                .state_bytes = params.copy_offset + (side + 3) * (columns + PADDING_COLUMNS),
                .iterate = refine_items,
                FVI_PARAMS(params)});
}
