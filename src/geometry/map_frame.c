/* Prepared maps for camera frames: one stage for each plane. */
#include "src/color/convert_frame.h"
#include "src/geometry/map.h"

static void convert_to_yuv(const fv_frame *frame, double color[3])
{
    fvi_color_model model = fvi_get_color_model(frame);
    fvi_compute_yuv_offsets(&model, color, color);
    color[0] += model.black;
    for (int c = 1; c < 3; c++)
        color[c] = color[c] > 127 ? 255 : color[c] + 128;
}

/* The border of one plane, from one whose constant is red, green, blue and alpha, or gray. */
static fv_border get_plane_border(const fv_frame *frame, int plane, fv_border border)
{
    bool is_p010 = frame->format == FV_P010;
    const fvi_format_layout *layout = fvi_get_format_layout(is_p010 ? FV_NV12 : frame->format);
    fv_border plane_border = border;
    plane_border.value[0] = border.value[3]; /* it stays only where alpha is first */
    if (layout->is_yuv)
        convert_to_yuv(frame, border.value);
    for (int i = 0; is_p010 && i < 3; i++) {
        double origin = i ? 128 : 0, gain = frame->range == FV_FULL_RANGE ? 1023.0 / 255 : 4;
        border.value[i] =
            64 * fvi_clamp(fvi_round(4 * origin + (border.value[i] - origin) * gain), 0, 1023);
    }
    for (int i = 2; i >= 0; i--)
        if (layout->components[i].plane == plane)
            plane_border.value[layout->components[i].first_byte] = border.value[i];
    return plane_border;
}

/* Checks every field but the planes, which need not exist yet. */
static bool check_frame_shape(fv_context *fv, const fv_frame *src)
{
    return fvi_check_pointer(fv, "src", src) &&
           fvi_check_format(fv, "src", src->format, FVI_ANY_FORMAT) &&
           fvi_check_int(fv, "src.siting", (int)src->siting, 0, FV_CHROMA_LEFT) &&
           fvi_check_int(fv, "src.width", src->width, 1, FV_MAX_SIDE) &&
           fvi_check_int(fv, "src.height", src->height, 1, FV_MAX_SIDE) &&
           (!fvi_get_format_layout(src->format)->is_yuv ||
            (fvi_check_int(fv, "src.matrix", (int)src->matrix, FV_BT601, FV_BT2020) &&
             fvi_check_int(fv, "src.range", (int)src->range, FV_LIMITED_RANGE, FV_FULL_RANGE)));
}

static bool check_color(fv_context *fv, const fv_frame *src, const fv_border *border)
{
    const fvi_format_layout *layout = fvi_get_format_layout(src->format);
    bool is_gray = !layout->is_yuv && layout->planes[0].channels == 1;
    return fvi_check_border(fv, border, is_gray ? fvi_get_plane_type(layout) : FV_U8,
                            is_gray ? 1 : 3, true);
}

static bool describe_planes(fv_context *fv, const fv_frame *src, fv_interpolation interpolation,
                            const fv_border *border, fv_map *map_template)
{
    fv_frame shape = fv_wrap_frame(NULL, src->width, src->height, 0,
                                   fvi_get_sampled_format(src->format), src->matrix, src->range);
    const fvi_format_layout *layout = fvi_get_format_layout(shape.format);
    /* A layer suits one size and one channel count. */
    *map_template =
        (fv_map){.format = src->format,
                 .matrix = src->matrix,
                 .range = src->range,
                 .has_chroma_layer = layout->shift_x || layout->plane_count == 2,
                 .chroma_grid = {layout->shift_x, layout->shift_y, fvi_is_left_sited(src)}};
    for (int plane = 0; plane < layout->plane_count; plane++) {
        fv_border plane_border = get_plane_border(&shape, plane, *border);
        if (!fvi_describe_sampler(fv, &shape.planes[plane], interpolation, &plane_border,
                                  &map_template->samplers[plane]))
            return false;
    }
    return true;
}

fv_status fv_map_prepare_frame(fv_context *fv, const fv_map_source *source, const fv_frame *src,
                               fv_interpolation interpolation, fv_border border, fv_map **map)
{
    fv_map map_template;
    if (!fvi_begin_root_call(fv, __func__) || !check_frame_shape(fv, src) ||
        !check_color(fv, src, &border) ||
        !describe_planes(fv, src, interpolation, &border, &map_template))
        return fvi_get_status(fv);
    return fvi_build_map(fv, source, &map_template, map);
}

static bool check_format(fv_context *fv, const fv_frame *src, const fv_map *map)
{
    if (src->format != map->format)
        return fvi_set_error(fv, FV_ERROR_TYPE, "src is %s, but map was prepared for %s",
                             fv_format_name(src->format),
                             map->format ? fv_format_name(map->format) : "an image");
    if (!fvi_get_format_layout(src->format)->is_yuv)
        return true;
    static const char *const matrices[] = {
        [FV_BT601] = "FV_BT601", [FV_BT709] = "FV_BT709", [FV_BT2020] = "FV_BT2020"};
    static const char *const ranges[] = {[FV_LIMITED_RANGE] = "FV_LIMITED_RANGE",
                                         [FV_FULL_RANGE] = "FV_FULL_RANGE"};
    static const char *const sitings[] = {"FV_CHROMA_CENTER", "FV_CHROMA_LEFT"};
    if (src->matrix != map->matrix)
        return fvi_set_error(fv, FV_ERROR_TYPE, "src.matrix is %s; map was prepared for %s",
                             matrices[src->matrix], matrices[map->matrix]);
    if (fvi_is_left_sited(src) != map->chroma_grid.is_left_sited)
        return fvi_set_error(fv, FV_ERROR_TYPE, "src.siting is %s; map was prepared for %s",
                             sitings[fvi_is_left_sited(src)],
                             sitings[map->chroma_grid.is_left_sited]);
    return src->range == map->range ||
           fvi_set_error(fv, FV_ERROR_TYPE, "src.range is %s; map was prepared for %s",
                         ranges[src->range], ranges[map->range]);
}

static void remap_planes(fv_context *fv, const fv_frame *src, const fv_frame *dst,
                         const fv_map *map)
{
    for (int plane = 0; plane < fvi_get_format_layout(src->format)->plane_count; plane++)
        fvi_submit_prepared(fv, &src->planes[plane], &dst->planes[plane], map, plane);
}

fv_status fv_remap_prepared_frame(fv_context *fv, const fv_frame *src, fv_frame *dst,
                                  const fv_map *map)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_src_frame(fv, "src", src, FVI_ANY_FORMAT) ||
        !fvi_check_pointer(fv, "map", map) || !check_format(fv, src, map) ||
        !fvi_check_same_format(fv, dst, src) ||
        !fvi_check_dst_frame(fv, dst, map->layers[0].width, map->layers[0].height,
                             FVI_ANY_FORMAT) ||
        !fvi_check_no_frame_overlap(fv, src, dst, false))
        return fvi_get_status(fv);
    fvi_begin_composite(fv);
    fv_format format = fvi_get_sampled_format(src->format);
    if (format == src->format) {
        remap_planes(fv, src, dst, map);
    } else {
        fv_frame unpacked_src = fvi_make_virtual_frame(src, format),
                 unpacked_dst = fvi_make_virtual_frame(dst, format);
        fvi_submit_frame_conversion(fv, src, &unpacked_src);
        remap_planes(fv, &unpacked_src, &unpacked_dst, map);
        fvi_submit_frame_conversion(fv, &unpacked_dst, dst);
    }
    return fvi_end_composite(fv);
}
