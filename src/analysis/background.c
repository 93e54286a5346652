#include <fovea/background.h>

#include "reference/analysis/background.h"
#include "src/common/operation.h"

/* The model's pixels are this large so that the widest frame's model is a valid image. */
enum { MODEL_CHANNELS = 3, MODEL_PIXELS_PER_BLOCK = 6 };
_Static_assert(sizeof(uint64_t[MODEL_PIXELS_PER_BLOCK][MODEL_CHANNELS]) ==
                   sizeof(int16_t[FVI_MODEL_BLOCK_ELEMENTS]),
               "a block is a number of model pixels");
static const double complexity_prior = 0.05; /* MOG2's */

typedef struct {
    fvi_mixture_params mixture;
    const fvi_update_mixture_variant *update;
} background_params;

/* The planes of a row of `block_count` blocks, from block `first`. */
static fvi_mixture_row locate_planes(int16_t *row, size_t block_count, size_t first)
{
    fvi_mixture_row model;
    for (size_t plane = 0; plane < 4; plane++) {
        size_t block_elements = fvi_get_plane_vectors(plane) * FVI_MODEL_BLOCK_PIXELS;
        model.planes[plane] = row + first * block_elements;
        row += block_count * block_elements;
    }
    return model;
}

static void update_model_rows(const fvi_band *band)
{
    const background_params *params = band->stage->params;
    size_t width = (size_t)band->stage->width, full_count = width / FVI_MODEL_BLOCK_PIXELS,
           tail_count = width % FVI_MODEL_BLOCK_PIXELS, block_count = full_count + (tail_count > 0);
    size_t row_bytes = fvi_get_row_bytes(band->stage->in[1].image);
    for (int y = band->top; y < band->bottom; y++) {
        const uint8_t *frame = fvi_get_plane_row(&band->in[0], y);
        uint8_t *foreground = fvi_get_plane_row(&band->out[0], y),
                tail[FVI_MODEL_BLOCK_PIXELS] = {0};
        int16_t *row = fvi_get_plane_row(&band->out[1], y);
        if (row != fvi_get_plane_row(&band->in[1], y))
            memcpy(row, fvi_get_plane_row(&band->in[1], y), row_bytes);
        /* Rounding would still change a model at a rate of 0, so a copy is updated. */
        if (!params->mixture.rate_q15)
            row = memcpy(band->state, row, row_bytes);
        fvi_mixture_row model = locate_planes(row, block_count, 0);
        params->update->run(&params->mixture, frame, &model, foreground, full_count);
        if (tail_count) {
            model = locate_planes(row, block_count, full_count);
            memcpy(tail, frame + width - tail_count, tail_count);
            params->update->run(&params->mixture, tail, &model, tail, 1);
            memcpy(foreground + width - tail_count, tail, tail_count);
        }
    }
}

fv_background_options fv_background_defaults(void)
{
    return (fv_background_options){0.002, 16, 9, 0.9, 15, 4, 75};
}

fv_image fv_get_background_model_shape(int width, int height)
{
    if (width < 1 || width > FV_MAX_SIDE)
        return (fv_image){0};
    int block_count = (width - 1) / FVI_MODEL_BLOCK_PIXELS + 1;
    return fv_wrap(NULL, block_count * MODEL_PIXELS_PER_BLOCK, height, 0, FV_U64, MODEL_CHANNELS);
}

static int16_t convert_to_fixed(double value, int fraction_bits)
{
    return fvi_saturate_s16(fvi_round(value * (1 << fraction_bits)));
}

static bool check_model(fv_context *fv, const fv_image *frame, const fv_image *model)
{
    fv_image shape = fv_get_background_model_shape(frame->width, frame->height);
    return fvi_check_src_like(fv, "model", model, &shape, shape.type, shape.channels);
}

fv_status fv_subtract_background(fv_context *fv, const fv_image *frame, fv_image *model,
                                 fv_image *foreground, fv_background_options options)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "frame", frame, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !check_model(fv, frame, model) ||
        !fvi_check_real(fv, "options.learning_rate", options.learning_rate, 0, 1) ||
        !fvi_check_real(fv, "options.threshold", options.threshold, 0, 127) ||
        !fvi_check_real(fv, "options.match_threshold", options.match_threshold, 0, 127) ||
        !fvi_check_real(fv, "options.background_ratio", options.background_ratio, 0, 1) ||
        !fvi_check_real(fv, "options.max_variance", options.max_variance, 1, 127) ||
        !fvi_check_real(fv, "options.min_variance", options.min_variance, 1,
                        options.max_variance) ||
        !fvi_check_real(fv, "options.initial_variance", options.initial_variance,
                        options.min_variance, options.max_variance) ||
        !fvi_check_dst_like(fv, "foreground", foreground, frame, FV_U8, 1))
        return fvi_get_status(fv);
    int16_t rate_q15 =
        (int16_t)fvi_max(convert_to_fixed(options.learning_rate, 15), options.learning_rate > 0);
    background_params params = {
        {rate_q15, convert_to_fixed(rate_q15 * FVI_RATE_GAIN / 2, 0),
         convert_to_fixed(rate_q15 * complexity_prior, 0), convert_to_fixed(options.threshold, 8),
         convert_to_fixed(options.match_threshold, 8),
         convert_to_fixed(options.background_ratio, 15),
         convert_to_fixed(options.initial_variance, 8), convert_to_fixed(options.min_variance, 8),
         convert_to_fixed(options.max_variance, 8)},
        FVI_SELECT(fv, fvi_update_mixture)};
    return fvi_submit_stage(fv,
                            &(fvi_stage_desc){.in = {{"frame", frame}, {"model", model}},
                                              .out = {{"foreground", foreground}, {"model", model}},
                                              .row_cost = 8 * (size_t)frame->width,
                                              .in_place = true,
                                              .state_bytes = fvi_get_row_bytes(model),
                                              .iterate = update_model_rows,
                                              FVI_PARAMS(params)});
}
