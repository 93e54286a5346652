/* Remap with F32 maps. */
#include <fovea/warp.h>

#include "src/geometry/sample.h"

static void iterate_remap_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    const fvi_sampling_params *params = stage->params;
    fvi_sampling *sampling = fvi_start_sampling(band, &params->sampler, params->variants);
    bool has_planes = stage->in[2].image;
    fvi_coordinates coordinates = {.kind = has_planes ? FVI_FROM_PLANES : FVI_FROM_PAIRS};
    /* A block that straddled two rows would fit no window. */
    bool is_contiguous = stage->width % FVI_BLOCK == 0 &&
                         fvi_are_rows_contiguous(&band->out[0], &stage->out[0]) &&
                         fvi_are_rows_contiguous(&band->in[1], &stage->in[1]) &&
                         fvi_are_rows_contiguous(&band->in[2], &stage->in[2]);
    int row_count = is_contiguous ? band->bottom - band->top : 1;
    size_t length = (size_t)stage->width * (size_t)row_count;
    for (int y = band->top; y < band->bottom; y += row_count) {
        uint8_t *dst = fvi_get_plane_row(&band->out[0], y);
        for (size_t x = 0; x < length; x += FVI_CHUNK) {
            coordinates.map_x =
                (const float *)fvi_get_plane_row(&band->in[1], y) + (has_planes ? x : 2 * x);
            if (has_planes)
                coordinates.map_y = (const float *)fvi_get_plane_row(&band->in[2], y) + x;
            fvi_sample_chunk(sampling, &coordinates,
                             length - x < FVI_CHUNK ? (int)(length - x) : FVI_CHUNK,
                             dst + x * sampling->sampler.pixel_bytes);
        }
    }
}

fv_status fv_remap(fv_context *fv, const fv_image *src, fv_image *dst, const fv_image *map_x,
                   const fv_image *map_y, fv_interpolation interpolation, fv_border border)
{
    fvi_sampling_params params;
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_sampling(fv, src, interpolation, &border, &params) ||
        !fvi_check_maps(fv, map_x, map_y) ||
        !fvi_check_dst_like(fv, "dst", dst, map_x, src->type, src->channels))
        return fvi_get_status(fv);
    const fvi_stage_desc desc = {
        .in = {[1] = {"map_x", map_x}, {"map_y", map_y}},
        FVI_PARAMS(params),
        .iterate = iterate_remap_rows,
    };
    return fvi_submit_gather(fv, src, dst, desc);
}
