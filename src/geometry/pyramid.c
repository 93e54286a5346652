/* The layout and validation of pyramids, and the Gaussian and resized pyramids. */
#include <fovea/pad.h>
#include <fovea/resize.h>

#include "src/geometry/pyramid.h"

static int get_level_side(int side, int level, double ratio)
{
    if (ratio == 2)
        return ((side - 1) >> level) + 1;
    double scale = 1;
    for (int i = 0; i < level; i++)
        scale *= ratio;
    return fvi_max(fvi_round(side / scale), 1);
}

fv_pyramid fv_wrap_pyramid(void *data, const fv_image *like, fv_type type, int count, double ratio,
                           int padding)
{
    fv_pyramid pyramid = {count, padding};
    if (!fv_image_bytes(like) || count > FV_MAX_LEVELS || !(ratio > 1) || padding < 0 ||
        padding > FV_MAX_SIDE)
        return pyramid;
    size_t offset = 0;
    for (int i = 0; i < count && offset <= PTRDIFF_MAX; i++) {
        pyramid.levels[i] =
            fv_wrap(data ? (uint8_t *)data + offset : NULL,
                    get_level_side(like->width, i, ratio) + 2 * padding,
                    get_level_side(like->height, i, ratio) + 2 * padding, 0, type, like->channels);
        offset = fvi_add_bytes(offset, fv_image_bytes(&pyramid.levels[i]));
    }
    return pyramid;
}

size_t fv_pyramid_bytes(const fv_pyramid *pyramid)
{
    size_t bytes = 0;
    for (int i = 0; pyramid && pyramid->count <= FV_MAX_LEVELS && i < pyramid->count; i++) {
        size_t level = fv_image_bytes(&pyramid->levels[i]);
        bytes = fvi_add_bytes(bytes, level ? level : SIZE_MAX);
    }
    return bytes > PTRDIFF_MAX ? 0 : bytes;
}

fv_image fv_pyramid_level(const fv_pyramid *pyramid, int level)
{
    if (!pyramid || level < 0 || level >= fvi_min(pyramid->count, FV_MAX_LEVELS) ||
        (unsigned)pyramid->padding > FV_MAX_SIDE || !fv_image_bytes(&pyramid->levels[level]))
        return (fv_image){.type = FV_U8};
    const fv_image *padded = &pyramid->levels[level];
    int padding = pyramid->padding;
    return padding ? fv_crop(padded, padding, padding, padded->width - 2 * padding,
                             padded->height - 2 * padding)
                   : *padded;
}

static bool check_level(fv_context *fv, const char *name, const fv_pyramid *pyramid, int i,
                        const fv_image *like, fv_type type, bool halves)
{
    const fv_image *level = &pyramid->levels[i];
    if (!level->type)
        return fvi_set_error(fv, FV_ERROR_SHAPE,
                             "%s has no level %d; fv_wrap_pyramid needs a ratio above 1", name, i);
    if (!fvi_check_src(fv, "a level of pyramid", level, 1u << type, FVI_CHANNELS(like->channels)))
        return false;
    int width = level->width - 2 * pyramid->padding, height = level->height - 2 * pyramid->padding;
    if (width < 1 || height < 1)
        return fvi_set_error(fv, FV_ERROR_SHAPE, "level %d of %s is all padding", i, name);
    int expected_width = get_level_side(like->width, i, 2),
        expected_height = get_level_side(like->height, i, 2);
    if ((halves || i == 0) && (width != expected_width || height != expected_height))
        return fvi_set_error(fv, FV_ERROR_SHAPE, "level %d of %s is %dx%d, not %dx%d", i, name,
                             width, height, expected_width, expected_height);
    fvi_port port = {"a level of pyramid", level};
    for (int other = 0; other < i; other++)
        if (!fvi_check_no_overlap(fv, (fvi_port){"another level", &pyramid->levels[other]}, port,
                                  false))
            return false;
    return fvi_check_no_overlap(fv, (fvi_port){"the full-size image", like}, port, i == 0);
}

bool fvi_check_pyramid(fv_context *fv, const char *name, const fv_pyramid *pyramid,
                       const fv_image *like, fv_type type, bool halves)
{
    if (!fvi_check_pointer(fv, name, pyramid) ||
        !fvi_check_int(fv, "pyramid.count", pyramid->count, 1, FV_MAX_LEVELS) ||
        !fvi_check_int(fv, "pyramid.padding", pyramid->padding, 0, FV_MAX_SIDE / 2))
        return false;
    for (int i = 0; i < pyramid->count; i++)
        if (!check_level(fv, name, pyramid, i, like, type, halves))
            return false;
    return true;
}

typedef fv_status downscale_function(fv_context *fv, const fv_image *src, fv_image *dst,
                                     fv_border border);

static fv_status build_pyramid(fv_context *fv, const fv_image *src, fv_pyramid *pyramid,
                               fv_border border, downscale_function *downscale, bool halves)
{
    if (!fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_ANY_CHANNELS) ||
        !fvi_check_border(fv, &border, FV_U8, src->channels, false) ||
        !fvi_check_pyramid(fv, "pyramid", pyramid, src, FV_U8, halves))
        return fvi_get_status(fv);
    int margin = pyramid->padding;
    fv_padding padding = {margin, margin, margin, margin};
    fv_image inner[FV_MAX_LEVELS];
    margin ? fvi_begin_composite(fv) : fvi_begin_unfused_composite(fv);
    if (!src->data || !fvi_is_same_view(src, &pyramid->levels[0]))
        fv_pad(fv, src, &pyramid->levels[0], padding, border);
    for (int i = 1; i < pyramid->count; i++) {
        fv_image *level = &pyramid->levels[i], *smaller = margin ? &inner[i] : level;
        inner[i] = fv_wrap(NULL, level->width - 2 * margin, level->height - 2 * margin, 0, FV_U8,
                           src->channels);
        downscale(fv, src, smaller, border);
        if (margin)
            fv_pad(fv, smaller, level, padding, border);
        src = smaller;
    }
    return fvi_end_composite(fv);
}

fv_status fv_gaussian_pyramid(fv_context *fv, const fv_image *src, fv_pyramid *pyramid,
                              fv_border border)
{
    return fvi_begin_call(fv, __func__)
               ? build_pyramid(fv, src, pyramid, border, fv_pyramid_down, true)
               : fvi_get_status(fv);
}

static fv_status resize_level(fv_context *fv, const fv_image *src, fv_image *dst, fv_border border)
{
    (void)border;
    return fv_resize(fv, src, dst, FV_BILINEAR);
}

fv_status fv_resized_pyramid(fv_context *fv, const fv_image *src, fv_pyramid *pyramid,
                             fv_border border)
{
    return fvi_begin_call(fv, __func__)
               ? build_pyramid(fv, src, pyramid, border, resize_level, false)
               : fvi_get_status(fv);
}
