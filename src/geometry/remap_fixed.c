/* Remap with OpenCV's fixed-point maps, which become F32 maps one cached chunk at a time. */
#include <fovea/warp.h>

#include "reference/geometry/remap_fixed.h"
#include "src/geometry/sample.h"

typedef struct {
    fvi_sampling_params sampling;
    const fvi_decode_fixed_map_variant *decode;
} remap_params;

typedef struct {
    fvi_sampling sampling;
    _Alignas(16) float map_x[FVI_CHUNK], map_y[FVI_CHUNK];
} remap_state;

static void iterate_fixed_map_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const remap_params *params = stage->params;
    remap_state *state = band->state;
    fvi_sampling *sampling =
        fvi_start_sampling(band, &params->sampling.sampler, params->sampling.variants);
    const fvi_coordinates coordinates = {
        .kind = FVI_FROM_PLANES, .map_x = state->map_x, .map_y = state->map_y};
    for (int y = band->top; y < band->bottom; y++) {
        const int16_t *pixels = fvi_get_plane_row(&band->in[1], y);
        const uint16_t *fractions = stage->in[2].image ? fvi_get_plane_row(&band->in[2], y) : NULL;
        uint8_t *dst = fvi_get_plane_row(&band->out[0], y);
        for (size_t x = 0; x < (size_t)stage->width; x += FVI_CHUNK) {
            size_t count = fvi_min_size((size_t)stage->width - x, FVI_CHUNK);
            params->decode->run(pixels + 2 * x, fractions ? fractions + x : NULL, state->map_x,
                                state->map_y, count);
            fvi_sample_chunk(sampling, &coordinates, (int)count,
                             dst + x * sampling->sampler.pixel_bytes);
        }
    }
}

fv_status fv_remap_fixed(fv_context *fv, const fv_image *src, fv_image *dst, const fv_image *pixels,
                         const fv_image *fractions, fv_interpolation interpolation,
                         fv_border border)
{
    remap_params params;
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_sampling(fv, src, interpolation, &border, &params.sampling) ||
        !fvi_check_src(fv, "pixels", pixels, FVI_TYPES(S16), FVI_CHANNELS(2)) ||
        (fractions && !fvi_check_src_like(fv, "fractions", fractions, pixels, FV_U16, 1)) ||
        !fvi_check_dst_like(fv, "dst", dst, pixels, src->type, src->channels))
        return fvi_get_status(fv);
    params.decode = FVI_SELECT(fv, fvi_decode_fixed_map);
    const fvi_stage_desc desc = {
        .in = {[1] = {"pixels", pixels}, {"fractions", fractions}},
        FVI_PARAMS(params),
        .state_bytes = sizeof(remap_state),
        .iterate = iterate_fixed_map_rows,
    };
    return fvi_submit_gather(fv, src, dst, desc);
}
