/* Entry points of alpha premultiplication and of overlays. */
#include <fovea/alpha.h>

#include "reference/color/alpha.h"
#include "src/common/frame.h"

static fv_status submit_alpha_scaling(fv_context *fv, const char *function, const fv_image *src,
                                      fv_image *dst, fvi_kernel kernel)
{
    if (!fvi_begin_call(fv, function) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(4)) ||
        !fvi_check_dst_like(fv, "dst", dst, src, FV_U8, 4))
        return fvi_get_status(fv);
    const fvi_stage_desc desc = {.in = {{"src", src}}, .out = {{"dst", dst}}, .kernel = kernel};
    return fvi_submit_point(fv, &desc);
}

fv_status fv_premultiply_alpha(fv_context *fv, const fv_image *src, fv_image *dst)
{
    return submit_alpha_scaling(fv, __func__, src, dst, fvi_premultiply);
}

fv_status fv_unpremultiply_alpha(fv_context *fv, const fv_image *src, fv_image *dst)
{
    return submit_alpha_scaling(fv, __func__, src, dst, fvi_unpremultiply);
}

/* The stage's inputs are the frame's planes, then the overlay. */
typedef struct {
    int x, y;
    fvi_overlay_params rgb;
    fvi_overlay_yuv_params yuv;
    const fvi_variant *blend, *blend_chroma, *premultiply;
    const fvi_variant *resite; /* null for centred chroma */
} overlay_plan;

/* The frame's columns that the overlay covers, and the overlay's pixels there. */
typedef struct {
    int left, count;
    const uint8_t *pixels;
} covered_span;

static covered_span get_covered_span(const fvi_band *band, int y)
{
    const overlay_plan *plan = band->stage->params;
    const fv_image *overlay = band->stage->in[band->stage->output_count].image;
    int left = fvi_max(plan->x, 0), right = fvi_min(plan->x + overlay->width, band->stage->width);
    if (left >= right || y < plan->y || y >= plan->y + overlay->height)
        return (covered_span){0};
    return (covered_span){left, right - left,
                          (const uint8_t *)fv_image_row(overlay, y - plan->y) +
                              4 * (left - plan->x)};
}

static void iterate_rgb_rows(const fvi_band *band)
{
    const overlay_plan *plan = band->stage->params;
    uint8_t channels = (uint8_t)plan->rgb.channels;
    const fvi_point_call call = {plan->blend, .params = &plan->rgb, .in_bytes = {4, channels},
                                 .out_bytes = {channels}};
    for (int y = band->top; y < band->bottom; y++) {
        covered_span span = get_covered_span(band, y);
        void *out[FVI_MAX_PORTS] = {(uint8_t *)fvi_get_plane_row(&band->out[0], y) +
                                    span.left * channels};
        const void *in[FVI_MAX_PORTS] = {span.pixels, out[0]};
        fvi_run_points(&call, in, out, (size_t)span.count);
    }
}

/* Blends the luma of row y. Leaves its premultiplied overlay in `row`, at the frame's columns, with
 * two more pixels at each end for the chroma filter. */
static void blend_luma_row(const fvi_band *band, int y, covered_span span, uint8_t *row)
{
    const overlay_plan *plan = band->stage->params;
    const fvi_point_call premultiply = {plan->premultiply, .in_bytes = {4}, .out_bytes = {4}};
    const fvi_point_call blend = {plan->blend, .params = &plan->yuv, .in_bytes = {4, 1},
                                  .out_bytes = {1}};
    size_t count = (size_t)span.count;
    uint8_t *start = row + 4 * span.left, *end = start + 4 * count;
    const void *in[FVI_MAX_PORTS] = {span.pixels};
    void *out[FVI_MAX_PORTS] = {start};
    if (plan->rgb.is_straight)
        fvi_run_points(&premultiply, in, out, count);
    else
        memcpy(start, span.pixels, 4 * count);
    memset(start - 8, 0, 8);
    memset(end, 0, 8);
    if (span.left == 0)
        memcpy(start - 4, start, 4);
    if (span.left + span.count == band->stage->width)
        memcpy(end, end - 4, 4);
    in[0] = start;
    in[1] = out[0] = (uint8_t *)fvi_get_plane_row(&band->out[0], y) + span.left;
    fvi_run_points(&blend, in, out, count);
}

/* The state has two rows of the overlay, and two more for their resited pixels. */
static size_t get_state_row_bytes(int width)
{
    return 4 * ((size_t)width + 4);
}

static void iterate_yuv_rows(const fvi_band *band)
{
    const overlay_plan *plan = band->stage->params;
    uint8_t chroma_step_bytes = plan->yuv.is_interleaved ? 2 : 1;
    const fvi_point_call call = {plan->blend_chroma, .params = &plan->yuv,
                                 .in_bytes = {8, 8, chroma_step_bytes, chroma_step_bytes == 1},
                                 .out_bytes = {chroma_step_bytes, chroma_step_bytes == 1}};
    const fvi_point_call resite = {plan->resite, .in_bytes = {8, 8}, .out_bytes = {8}};
    size_t row_bytes = get_state_row_bytes(band->stage->width);
    uint8_t *rows[2] = {(uint8_t *)band->state + 8, (uint8_t *)band->state + 8 + row_bytes};
    for (int y = band->top; y < band->bottom; y += 2) {
        int row_count = fvi_min(band->stage->height - y, 2);
        covered_span spans[2] = {get_covered_span(band, y),
                                 get_covered_span(band, y + row_count - 1)};
        covered_span span = spans[!spans[0].count];
        if (!span.count)
            continue;
        int right = fvi_min(span.left + span.count + (resite.variant != NULL), band->stage->width);
        size_t first = (size_t)span.left / 2, count = (size_t)(right + 1) / 2 - first;
        const void *in[FVI_MAX_PORTS] = {0};
        void *out[FVI_MAX_PORTS] = {0};
        for (int i = 0; i < row_count; i++) {
            uint8_t *pairs = rows[i] + 8 * first;
            if (spans[i].count)
                blend_luma_row(band, y + i, spans[i], rows[i]);
            else
                memset(pairs - 8, 0, 8 * count + 8);
            in[i] = out[0] = resite.variant ? pairs + 2 * row_bytes : pairs;
            if (resite.variant)
                fvi_run_points(&resite, (const void *[FVI_MAX_PORTS]){pairs - 8, pairs}, out,
                               count);
        }
        in[1] = in[row_count - 1];
        for (int plane = 0; plane < 3 - chroma_step_bytes; plane++)
            in[2 + plane] = out[plane] =
                (uint8_t *)fvi_get_plane_row(&band->out[1 + plane], y / 2) +
                first * chroma_step_bytes;
        fvi_run_points(&call, in, out, count);
    }
}

static fvi_overlay_yuv_params make_yuv_params(const fv_frame *dst, int red)
{
    fvi_color_model model = fvi_get_color_model(dst);
    bool is_v_first = dst->format == FV_NV21 || dst->format == FV_YV12;
    fvi_overlay_yuv_params params = {.is_interleaved = dst->format <= FV_NV21};
    for (int c = 0; c < 3; c++) {
        double yuv[3] = {c == red, c == 1, c == 2 - red};
        fvi_compute_yuv_offsets(&model, yuv, yuv);
        for (int component = 0; component < 3; component++)
            params.weights_q14[component && is_v_first ? 3 - component : component][c] =
                (int16_t)fvi_round(16384 * yuv[component]);
    }
    params.weights_q14[0][3] = (int16_t)fvi_round(16384.0 * model.black / 255);
    return params;
}

fv_status fv_composite_overlay(fv_context *fv, const fv_frame *overlay, fv_frame *dst, int x, int y,
                               fv_alpha_mode mode)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src_frame(fv, "overlay", overlay, FVI_FORMATS(RGBA) | FVI_FORMATS(BGRA)) ||
        !fvi_check_src_frame(fv, "dst", dst, FVI_RGB_FORMATS | FVI_420_FORMATS) ||
        !fvi_check_int(fv, "mode", (int)mode, FV_STRAIGHT_ALPHA, FV_PREMULTIPLIED_ALPHA) ||
        !fvi_check_no_frame_overlap(fv, overlay, dst, false))
        return fvi_get_status(fv);
    const fvi_format_layout *layout = fvi_get_format_layout(dst->format);
    int red = fvi_get_format_layout(overlay->format)->components[0].first_byte;
    overlay_plan plan = {fvi_clamp(x, -FV_MAX_SIDE, FV_MAX_SIDE),
                         fvi_clamp(y, -FV_MAX_SIDE, FV_MAX_SIDE),
                         {layout->planes[0].channels, red != layout->components[0].first_byte,
                          mode == FV_STRAIGHT_ALPHA},
                         make_yuv_params(dst, red),
                         FVI_SELECT(fv, layout->is_yuv ? fvi_overlay_luma : fvi_overlay_rgb),
                         FVI_SELECT(fv, fvi_overlay_chroma),
                         FVI_SELECT(fv, fvi_premultiply),
                         fvi_is_left_sited(dst) ? FVI_SELECT(fv, fvi_overlay_resite) : NULL};
    fvi_stage_desc desc = {FVI_PARAMS(plan), .row_align = layout->is_yuv ? 2 : 1,
                           .iterate = layout->is_yuv ? iterate_yuv_rows : iterate_rgb_rows,
                           .in_place = true,
                           .state_bytes = layout->is_yuv ? 4 * get_state_row_bytes(dst->width) : 0};
    fvi_get_frame_ports(desc.out, "dst", dst);
    for (int i = 0; i < layout->plane_count; i++) {
        desc.out[i].full_frame = true;
        desc.in[i] = desc.out[i];
    }
    desc.in[layout->plane_count] = (fvi_port){"overlay", overlay->planes, .full_frame = true};
    return fvi_submit_stage(fv, &desc);
}
