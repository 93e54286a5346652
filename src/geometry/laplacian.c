/* Laplacian pyramids, as composites of pyramid steps and arithmetic. */
#include <fovea/arithmetic.h>
#include <fovea/convert.h>

#include "src/geometry/pyramid.h"

static bool check_laplacian(fv_context *fv, const fv_pyramid *pyramid, const fv_image *full,
                            const fv_border *border)
{
    return fvi_check_border(fv, border, FV_U8, full->channels, false) &&
           fvi_check_pyramid(fv, "pyramid", pyramid, full, FV_S16, true) &&
           fvi_check_int(fv, "pyramid.padding", pyramid->padding, 0, 0);
}

static fv_image make_intermediate(const fv_image *like, fv_type type)
{
    return fv_wrap(NULL, like->width, like->height, 0, type, like->channels);
}

fv_status fv_laplacian_pyramid(fv_context *fv, const fv_image *src, fv_pyramid *pyramid,
                               fv_border border)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_ANY_CHANNELS) ||
        !check_laplacian(fv, pyramid, src, &border))
        return fvi_get_status(fv);
    fv_image gaussian[FV_MAX_LEVELS] = {{0}};
    int last = pyramid->count - 1;
    fvi_begin_composite(fv);
    for (int i = 0; i < last; src = &gaussian[i++]) {
        fv_image predicted = make_intermediate(src, FV_U8);
        fv_pyramid_down(fv, src, &gaussian[i], border);
        fv_pyramid_up(fv, &gaussian[i], &predicted, border);
        fv_subtract(fv, src, fv_operand_image(&predicted), &pyramid->levels[i]);
    }
    fv_convert(fv, src, &pyramid->levels[last], 1, 0);
    return fvi_end_composite(fv);
}

fv_status fv_collapse_pyramid(fv_context *fv, const fv_pyramid *pyramid, fv_image *dst,
                              fv_border border)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_pointer(fv, "pyramid", pyramid) ||
        !fvi_check_src(fv, "a level of pyramid", pyramid->levels, FVI_TYPES(S16),
                       FVI_ANY_CHANNELS) ||
        !fvi_check_dst_like(fv, "dst", dst, pyramid->levels, FV_U8, pyramid->levels->channels) ||
        !check_laplacian(fv, pyramid, dst, &border))
        return fvi_get_status(fv);
    fv_image sum = pyramid->levels[pyramid->count - 1];
    fvi_begin_composite(fv);
    for (int i = pyramid->count - 2; i >= 0; i--) {
        const fv_image *detail = &pyramid->levels[i];
        fv_image gaussian = make_intermediate(&sum, FV_U8),
                 predicted = make_intermediate(detail, FV_U8);
        fv_image wide = make_intermediate(detail, FV_S16);
        fv_convert(fv, &sum, &gaussian, 1, 0);
        fv_pyramid_up(fv, &gaussian, &predicted, border);
        fv_convert(fv, &predicted, &wide, 1, 0);
        sum = (fv_image){0};
        fv_add(fv, &wide, fv_operand_image(detail), &sum);
    }
    fv_convert(fv, &sum, dst, 1, 0);
    return fvi_end_composite(fv);
}
