/* Entry points of the copies from uncached memory. */
#include <fovea/stream.h>

#include "reference/color/stream.h"
#include "src/common/frame.h"

typedef struct {
    const fvi_stream_variant *stream;
} stream_params;

static void iterate_stream_rows(const fvi_band *band)
{
    const stream_params *params = band->stage->params;
    size_t row_bytes = fvi_get_row_bytes(band->stage->in[0].image);
    for (int y = band->top; y < band->bottom; y++)
        params->stream->run(fvi_get_plane_row(&band->out[0], y), fvi_get_plane_row(&band->in[0], y),
                            row_bytes);
}

static fv_status submit_stream(fv_context *fv, const fv_image *src, const fv_image *dst)
{
    const stream_params params = {FVI_SELECT(fv, fvi_stream)};
    const fvi_stage_desc desc = {.in = {{"src", src}},
                                 .out = {{"dst", dst}},
                                 FVI_PARAMS(params),
                                 .iterate = iterate_stream_rows};
    return fvi_submit_stage(fv, &desc);
}

fv_status fv_stream_image(fv_context *fv, const fv_image *src, fv_image *dst)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_ANY_TYPE, FVI_ANY_CHANNELS) ||
        !fvi_check_dst_like(fv, "dst", dst, src, src->type, src->channels))
        return fvi_get_status(fv);
    return submit_stream(fv, src, dst);
}

fv_status fv_stream_frame(fv_context *fv, const fv_frame *src, fv_frame *dst)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_src_frame(fv, "src", src, FVI_ANY_FORMAT) ||
        !fvi_check_same_format(fv, dst, src) ||
        !fvi_check_dst_frame(fv, dst, src->width, src->height, FVI_ANY_FORMAT) ||
        !fvi_check_no_frame_overlap(fv, src, dst, false))
        return fvi_get_status(fv);
    fvi_begin_composite(fv);
    for (int i = 0; i < fvi_get_format_layout(src->format)->plane_count; i++)
        submit_stream(fv, &src->planes[i], &dst->planes[i]);
    return fvi_end_composite(fv);
}
