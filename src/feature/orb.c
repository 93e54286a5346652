/* Entry points of ORB angles and descriptors. The errors of atan2(), sin() and cos() are far
 * below the precision that is kept of their results. */
#include "src/feature/orb.h"

#include "src/common/list.h"

#include <fovea/filter.h>

#include <math.h>

enum { KEYPOINTS, DESCRIPTORS, PATTERN };

bool fvi_set_orb_patch(fvi_orb_state *state, const fv_image *image, const fv_keypoint *keypoint,
                       int radius)
{
    double shifted_x = keypoint->x + 0.5, shifted_y = keypoint->y + 0.5;
    if (!(shifted_x >= 0 && shifted_x < image->width && shifted_y >= 0 &&
          shifted_y < image->height))
        return false;
    int x = (int)shifted_x, y = (int)shifted_y;
    fvi_orb_patch *patch = &state->patch;
    patch->center = (const uint8_t *)fv_image_row(image, y) + x;
    patch->stride_bytes = image->stride_bytes;
    if (x >= radius && y >= radius && x < image->width - radius && y < image->height - radius)
        return true;
    uint8_t *center = state->extended + FVI_ORB_LOAD_RADIUS * (FVI_ORB_SIDE + 1);
    int left = fvi_max(-radius, -x), end = fvi_min(radius + 1, image->width - x);
    for (int dy = -radius; dy <= radius; dy++) {
        const uint8_t *src =
            fv_image_row(image, fvi_get_border_index(FV_BORDER_REFLECT, y + dy, image->height));
        memcpy(center + dy * FVI_ORB_SIDE + left, src + x + left, (size_t)(end - left));
    }
    for (int dx = -radius; dx <= radius; dx++) {
        int src_dx = fvi_get_border_index(FV_BORDER_REFLECT, x + dx, image->width) - x;
        for (int dy = -radius; src_dx != dx && dy <= radius; dy++)
            center[dy * FVI_ORB_SIDE + dx] = center[dy * FVI_ORB_SIDE + src_dx];
    }
    patch->center = center;
    patch->stride_bytes = FVI_ORB_SIDE;
    return true;
}

typedef struct {
    fvi_list_shape list;
    const fvi_orb_sums_variant *moments;
} orient_params;
_Static_assert(offsetof(orient_params, list) == 0, "list must be first in the stage's parameters");

static void orient_keypoints(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const orient_params *params = stage->params;
    fv_keypoints *keypoints = fvi_get_argument(stage, KEYPOINTS);
    fvi_orb_state *state = band->state;
    fv_window items = fvi_get_band_items(band, fvi_min(keypoints->count, keypoints->capacity));
    for (int i = items.top; i < items.bottom; i++) {
        float angle = 0;
        if (fvi_set_orb_patch(state, stage->in[0].image, &keypoints->items[i], FV_ORB_RADIUS + 1)) {
            params->moments->run(&state->patch);
            double degrees =
                atan2(state->patch.sums[1], state->patch.sums[0]) / FVI_RADIANS_PER_DEGREE;
            angle = (float)(degrees < 0 ? degrees + 360 : degrees);
        }
        keypoints->items[i].angle = angle < 360 ? angle : 0;
    }
}

fv_status fvi_submit_orb_angles(fv_context *fv, const fv_image *src, fv_keypoints *keypoints,
                                int max_count)
{
    orient_params params = {{sizeof(fv_keypoint), keypoints->capacity},
                            FVI_SELECT(fv, fvi_orb_moments)};
    fvi_argument list = fvi_make_list_argument("keypoints", FVI_WRITTEN, keypoints);
    return fvi_submit_stage(fv, &(fvi_stage_desc){.in = {{"src", src, .full_frame = true}},
                                                  .arguments = &list,
                                                  .argument_count = 1,
                                                  .width = 1,
                                                  .row_cost = 512,
                                                  .height = fvi_max(max_count, 1),
                                                  .state_bytes = sizeof(fvi_orb_state),
                                                  .iterate = orient_keypoints,
                                                  FVI_PARAMS(params)});
}

fv_status fv_orb_orient(fv_context *fv, const fv_image *src, fv_keypoints *keypoints)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !fvi_check_list(fv, "keypoints", keypoints, true))
        return fvi_get_status(fv);
    return fvi_submit_orb_angles(fv, src, keypoints, keypoints->capacity);
}

typedef struct {
    fvi_list_shape lists[2];
    const fvi_orb_rotate_variant *rotate;
} describe_params;
_Static_assert(offsetof(describe_params, lists) == 0,
               "lists must be first in the stage's parameters");

static void prepare_offsets(const fvi_stage *stage, void *table)
{
    const fv_orb_pattern *pattern = fvi_get_argument(stage, PATTERN);
    fvi_orb_offsets *offsets = table;
    for (int i = 0; i < 2 * FVI_ORB_BITS; i++) {
        offsets->x[i] = (int16_t)(1024 * pattern->pairs[i / 2][i % 2 * 2]);
        offsets->y[i] = (int16_t)(1024 * pattern->pairs[i / 2][i % 2 * 2 + 1]);
    }
}

static int16_t convert_to_q15(double value)
{
    return (int16_t)fvi_clamp(fvi_round(value * 32768), -INT16_MAX, INT16_MAX);
}

static void compare_pairs(const fvi_orb_patch *patch, fv_descriptor *descriptor)
{
    const uint8_t *pixels = patch->pixels;
    const uint16_t *indices = patch->indices;
    for (int word = 0; word < 8; word++, indices += 64) {
        uint32_t bits = 0;
        FVI_UNROLL
        for (int i = 31; i >= 0; i--)
            bits =
                bits << 1 | (uint32_t)(pixels[indices[2 * i]] - pixels[indices[2 * i + 1]]) >> 31;
        descriptor->words[word] = bits;
    }
}

static int get_descriptor_count(const fvi_stage *stage)
{
    return fvi_min(((const fv_keypoints *)fvi_get_argument(stage, KEYPOINTS))->count,
                   ((const fv_descriptors *)fvi_get_argument(stage, DESCRIPTORS))->capacity);
}

static void describe_keypoints(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const describe_params *params = stage->params;
    const fv_keypoints *keypoints = fvi_get_argument(stage, KEYPOINTS);
    const fv_descriptors *descriptors = fvi_get_argument(stage, DESCRIPTORS);
    fvi_orb_state *state = band->state;
    fv_window items = fvi_get_band_items(band, get_descriptor_count(stage));
    for (int i = items.top; i < items.bottom; i++) {
        if (!fvi_set_orb_patch(state, stage->in[0].image, &keypoints->items[i],
                               FVI_ORB_LOAD_RADIUS)) {
            descriptors->items[i] = (fv_descriptor){0};
            continue;
        }
        double degrees = keypoints->items[i].angle;
        if (!(fabs(degrees) <= 360))
            degrees = isfinite(degrees) ? fmod(degrees, 360) : 0;
        state->patch.cosine_q15 = convert_to_q15(cos(degrees * FVI_RADIANS_PER_DEGREE));
        state->patch.sine_q15 = convert_to_q15(sin(degrees * FVI_RADIANS_PER_DEGREE));
        params->rotate->run(&state->patch, stage->table);
        compare_pairs(&state->patch, &descriptors->items[i]);
    }
}

static void set_descriptor_counts(const fvi_stage *stage)
{
    fv_descriptors *descriptors = fvi_get_argument(stage, DESCRIPTORS);
    descriptors->count = get_descriptor_count(stage);
    descriptors->found = ((const fv_keypoints *)fvi_get_argument(stage, KEYPOINTS))->count;
}

static bool check_pattern(fv_context *fv, const fvi_stage *stage, const void *pattern)
{
    (void)stage;
    const int8_t *offsets = pattern;
    for (size_t i = 0; i < sizeof(fv_orb_pattern); i++)
        if (offsets[i] < -FV_ORB_RADIUS || offsets[i] > FV_ORB_RADIUS)
            return fvi_check_int(fv, "an offset of the pattern", offsets[i], -FV_ORB_RADIUS,
                                 FV_ORB_RADIUS);
    return true;
}

void fvi_record_orb_descriptors(fv_context *fv, const fv_image *src, const fv_keypoints *keypoints,
                                int max_count, fv_descriptors *descriptors,
                                const fv_orb_pattern *pattern)
{
    describe_params params = {{{sizeof(fv_keypoint), keypoints->capacity},
                               {sizeof(fv_descriptor), descriptors->capacity}},
                              FVI_SELECT(fv, fvi_orb_rotate)};
    const fvi_argument arguments[] = {
        fvi_make_list_argument("keypoints", FVI_READ, keypoints),
        fvi_make_list_argument("descriptors", FVI_WRITTEN, descriptors),
        {"pattern", FVI_COPIED, pattern ? pattern : fv_orb_default_pattern(), sizeof *pattern,
         check_pattern}};
    fv_image blurred = {0};
    if (max_count)
        fv_gaussian(fv, src, &blurred, 7, 2, fv_border_of(FV_BORDER_REFLECT));
    fvi_submit_stage(
        fv, &(fvi_stage_desc){.in = {{"src", max_count ? &blurred : src, .full_frame = true}},
                              .arguments = arguments,
                              .argument_count = 3,
                              .width = 1,
                              .row_cost = 2048,
                              .height = fvi_max(max_count, 1),
                              .table_bytes = sizeof(fvi_orb_offsets),
                              .prepare = prepare_offsets,
                              .state_bytes = sizeof(fvi_orb_state),
                              .finalize = set_descriptor_counts,
                              .iterate = describe_keypoints,
                              FVI_PARAMS(params)});
}

fv_status fv_orb_describe(fv_context *fv, const fv_image *src, const fv_keypoints *keypoints,
                          fv_descriptors *descriptors, const fv_orb_pattern *pattern)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !fvi_check_list(fv, "keypoints", keypoints, true) ||
        !fvi_check_list(fv, "descriptors", descriptors, false) ||
        !fvi_check_no_list_overlap(fv, "descriptors", descriptors, sizeof(fv_descriptor), "src",
                                   src) ||
        !fvi_check_int(fv, "descriptors.capacity", descriptors->capacity,
                       fvi_get_max_item_count(fv, keypoints), FV_MAX_ITEMS))
        return fvi_get_status(fv);
    int max_count = fvi_min(keypoints->capacity, descriptors->capacity);
    fvi_begin_composite(fv);
    fvi_record_orb_descriptors(fv, src, keypoints, max_count, descriptors, pattern);
    return fvi_end_composite(fv);
}
