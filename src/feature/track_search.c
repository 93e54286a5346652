/* The Lucas–Kanade iteration for one window. The mismatch Σ gradient·(next − previous) is linear
 * in the next image's pixels, so between integer positions it is the bilinear blend of its
 * values at the four nearest ones. Those are summed once, and steps that stay among them touch
 * no pixel. */
#include "src/feature/track_search.h"

#include <limits.h>
#include <math.h>

/* The part of a window inside both images. Both ends are included. */
typedef struct {
    int left, top, right, bottom;
} window_extent;

/* The inverse structure tensor, which maps a mismatch to a step. */
typedef struct {
    float xx, xy, yy;
} inverse_tensor;

static void run_patch_kernel(const fvi_patch_variant *variant, fvi_patch *patch,
                             const fv_image *image, int x, int y)
{
    patch->origin = (const uint8_t *)fv_image_row(image, y) + x;
    patch->stride_bytes = image->stride_bytes;
    variant->run(patch);
}

/* ---- Normalised brightness ----
 *
 * With n pixels, I the previous window and J the next, the mismatch becomes
 * Σ g·((J − mean J) / gain − (I − mean I)), where gain is the ratio of their standard deviations.
 * The part of the gradient g that a gain or an offset explains is removed from the tensor. */

typedef struct {
    float mean, variance;
} window_statistics;

typedef struct {
    window_statistics previous, next[4];      /* at the four positions */
    float gradient_sums[2], centered_sums[2]; /* Σ g and Σ g·(I − mean I) */
} brightness_model;

/* The variance includes that of rounding to whole grey levels, and so is positive. */
static window_statistics measure_window(const fvi_search *search, const fvi_patch *patch,
                                        const int8_t *values)
{
    fvi_moments moments = search->moments->run(patch, values);
    int64_t count = (int64_t)patch->width * patch->height;
    float inverse_count = 1 / (float)count;
    return (window_statistics){
        (float)moments.sum * inverse_count,
        (float)(count * moments.square_sum - (int64_t)moments.sum * moments.sum) * inverse_count *
                inverse_count +
            1 / 12.0f};
}

static void remove_brightness_terms(const fvi_search *search, const fvi_patch *patch,
                                    brightness_model *model, float *xx, float *xy, float *yy)
{
    model->previous = measure_window(search, patch, patch->before + fvi_get_patch_pitch(patch) + 1);
    for (int axis = 0; axis < 2; axis++) {
        model->gradient_sums[axis] =
            (float)search->moments->run(patch, axis ? patch->gy : patch->gx).sum;
        model->centered_sums[axis] =
            (float)patch->reference_sums[axis] - model->previous.mean * model->gradient_sums[axis];
    }
    const float *g = model->gradient_sums, *c = model->centered_sums;
    float offset_weight = 1 / (float)(patch->width * patch->height),
          gain_weight = offset_weight / model->previous.variance;
    *xx -= g[0] * g[0] * offset_weight + c[0] * c[0] * gain_weight;
    *xy -= g[0] * g[1] * offset_weight + c[0] * c[1] * gain_weight;
    *yy -= g[1] * g[1] * offset_weight + c[1] * c[1] * gain_weight;
}

/* The gain and offset that take the previous window's values to the next one's. */
typedef struct {
    float gain, offset;
} brightness_change;

static brightness_change estimate_brightness_change(const brightness_model *model, float fraction_x,
                                                    float fraction_y)
{
    float mean = 0, variance = 0;
    for (int k = 0; k < 4; k++) {
        float weight =
            (k % 2 ? fraction_x : 1 - fraction_x) * (k / 2 ? fraction_y : 1 - fraction_y);
        mean += weight * model->next[k].mean;
        variance += weight * model->next[k].variance;
    }
    float gain = fminf(fmaxf(sqrtf(variance / model->previous.variance), 0.125f), 7.999f);
    return (brightness_change){gain, mean - gain * model->previous.mean};
}

/* From the plain mismatch Σ g·(J − I). */
static float normalize_mismatch(const fvi_patch *patch, const brightness_model *model,
                                brightness_change change, int axis, float mismatch)
{
    return (mismatch + (1 - change.gain) * (float)patch->reference_sums[axis] -
            change.offset * model->gradient_sums[axis]) /
           change.gain;
}

/* ---- The search ---- */

/* False if the window is flat. */
FVI_INLINE bool invert_tensor(const fvi_search *search, const fvi_patch *patch,
                              brightness_model *model, inverse_tensor *result)
{
    float gain = (float)patch->gain, xx = (float)patch->xx, xy = (float)patch->xy,
          yy = (float)patch->yy;
    if (model)
        remove_brightness_terms(search, patch, model, &xx, &xy, &yy);
    float min_value = search->min_eigenvalue * gain * gain +
                      FVI_PATCH_ROUNDING * (float)(patch->width * patch->height);
    /* Both eigenvalues are above `min_value` if the tensor minus `min_value`·I is positive
     * definite. */
    if (!(xx > min_value && ((double)xx - min_value) * ((double)yy - min_value) > (double)xy * xy))
        return false;
    float scale = gain / (float)((double)xx * yy - (double)xy * xy);
    *result = (inverse_tensor){yy * scale, -xy * scale, xx * scale};
    return true;
}

FVI_INLINE float interpolate_mismatch(const fvi_patch *patch, int axis, float fraction_x,
                                      float fraction_y)
{
    const int32_t *shifted_sums = patch->shifted_sums[axis];
    float top = (float)(shifted_sums[0] - patch->reference_sums[axis]) +
                fraction_x * (float)(shifted_sums[1] - shifted_sums[0]);
    float bottom = (float)(shifted_sums[2] - patch->reference_sums[axis]) +
                   fraction_x * (float)(shifted_sums[3] - shifted_sums[2]);
    return top + fraction_y * (bottom - top);
}

FVI_INLINE float compute_mean_error(const fvi_search *search, fvi_patch *patch, float fraction_x,
                                    float fraction_y)
{
    int x_q7 = (int)(fraction_x * 128 + 0.5f), y_q7 = (int)(fraction_y * 128 + 0.5f);
    int xy_q7 = (x_q7 * y_q7 + 64) >> 7;
    const int weights[4] = {128 - x_q7 - y_q7 + xy_q7, x_q7 - xy_q7, y_q7 - xy_q7, xy_q7};
    for (int k = 0; k < 4; k++)
        patch->minus_weights_q7[k] = (int8_t)-weights[k];
    search->residual->run(patch);
    return (float)patch->residual_q7 / (float)(128 * patch->width * patch->height);
}

FVI_INLINE int round_down(float value)
{
    int truncated = (int)value;
    return truncated - ((float)truncated > value);
}

/* `model` is null unless brightness is normalised. */
FVI_INLINE fv_track_status search_window(const fvi_search *search, fvi_patch *patch,
                                         brightness_model *model, const fv_image *previous,
                                         const fv_image *next, int x, int y, fv_point *flow,
                                         float *error)
{
    int radius = search->window / 2, far_radius = (search->window - 1) / 2;
    int last_x = previous->width - 2, last_y = previous->height - 2;
    window_extent previous_window = {0},
                  full_window = {fvi_max(x - radius, 1), fvi_max(y - radius, 1),
                                 fvi_min(x + far_radius, last_x), fvi_min(y + far_radius, last_y)};
    int cell_x = INT_MIN, cell_y = INT_MIN, max_overhang = radius / 2 + 1;
    inverse_tensor solver = {0};
    fv_point previous_step = {0, 0};
    bool has_converged = false;
    for (int steps = 0; !has_converged || error; steps++) {
        if (!(fabsf(flow->x) < FV_MAX_SIDE && fabsf(flow->y) < FV_MAX_SIDE))
            return FV_TRACK_OUTSIDE;
        int dx = round_down(flow->x), dy = round_down(flow->y);
        if (dx != cell_x || dy != cell_y) {
            cell_x = dx;
            cell_y = dy;
            /* Beyond `max_overhang`, too little of the window is inside the image. */
            if (x + dx < -max_overhang || y + dy < -max_overhang ||
                x + dx > last_x + max_overhang || y + dy > last_y + max_overhang)
                return FV_TRACK_OUTSIDE;
            window_extent window = {fvi_max(full_window.left, -dx), fvi_max(full_window.top, -dy),
                                    fvi_min(full_window.right, last_x - dx),
                                    fvi_min(full_window.bottom, last_y - dy)};
            int width = window.right - window.left + 1, height = window.bottom - window.top + 1;
            if (width < 1 || height < 1)
                return FV_TRACK_FLAT;
            if (window.left != previous_window.left || window.top != previous_window.top ||
                window.right != previous_window.right || window.bottom != previous_window.bottom) {
                previous_window = window;
                patch->width = width;
                patch->height = height;
                run_patch_kernel(search->gradients, patch, previous, window.left - 1,
                                 window.top - 1);
                if (!invert_tensor(search, patch, model, &solver))
                    return FV_TRACK_FLAT;
            }
            run_patch_kernel(search->correlate, patch, next, window.left + dx, window.top + dy);
            for (int k = 0; model && k < 4; k++)
                model->next[k] = measure_window(
                    search, patch, patch->after + k / 2 * fvi_get_patch_pitch(patch) + k % 2);
        }
        float fraction_x = flow->x - (float)dx, fraction_y = flow->y - (float)dy;
        brightness_change change = {1, 0};
        if (model)
            change = estimate_brightness_change(model, fraction_x, fraction_y);
        if (has_converged) {
            if (model)
                search->relight->run(patch, (int16_t)fvi_round(change.gain * 4096),
                                     (int16_t)fvi_round(change.offset * 16));
            *error = compute_mean_error(search, patch, fraction_x, fraction_y);
            break;
        }
        float mismatch_x = interpolate_mismatch(patch, 0, fraction_x, fraction_y),
              mismatch_y = interpolate_mismatch(patch, 1, fraction_x, fraction_y);
        if (model) {
            mismatch_x = normalize_mismatch(patch, model, change, 0, mismatch_x);
            mismatch_y = normalize_mismatch(patch, model, change, 1, mismatch_y);
        }
        fv_point step = {solver.xx * mismatch_x + solver.xy * mismatch_y,
                         solver.xy * mismatch_x + solver.yy * mismatch_y};
        has_converged = steps + 1 == search->iterations ||
                        step.x * step.x + step.y * step.y <= search->epsilon_squared;
        /* A step that cancels the previous one is an oscillation, so the midpoint is the result. */
        if (steps && fabsf(step.x + previous_step.x) < 0.01f &&
            fabsf(step.y + previous_step.y) < 0.01f) {
            step = (fv_point){step.x / 2, step.y / 2};
            has_converged = true;
        }
        *flow = (fv_point){flow->x - step.x, flow->y - step.y};
        previous_step = step;
    }
    return FV_TRACK_FOUND;
}

static FVI_NOINLINE fv_track_status search_normalized_window(const fvi_search *search,
                                                             fvi_patch *patch,
                                                             const fv_image *previous,
                                                             const fv_image *next, int x, int y,
                                                             fv_point *flow, float *error)
{
    brightness_model model = {0};
    return search_window(search, patch, &model, previous, next, x, y, flow, error);
}

fv_track_status fvi_search_window(const fvi_search *search, fvi_patch *patch,
                                  const fv_image *previous, const fv_image *next, int x, int y,
                                  fv_point *flow, float *error)
{
    if (search->moments)
        return search_normalized_window(search, patch, previous, next, x, y, flow, error);
    return search_window(search, patch, NULL, previous, next, x, y, flow, error);
}
