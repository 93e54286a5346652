/* Argument checks for entry points. Each returns false after setting the error, so they chain:
 *
 *     if (!fvi_begin_call(fv, __func__) || !fvi_check_int(fv, "shift", shift, 0, 15))
 *         return fvi_get_status(fv);
 */
#pragma once

#include "src/base/memory.h"
#include "src/base/view.h"

/* Sets of types and of channel counts: FVI_TYPES(U8) | FVI_TYPES(F32), FVI_CHANNELS(1). */
#define FVI_TYPES(type) (1u << FV_##type)
#define FVI_ANY_TYPE ((2u << FV_U64) - 2)
#define FVI_PIXEL_TYPES (FVI_TYPES(U8) | FVI_TYPES(U16) | FVI_TYPES(S16) | FVI_TYPES(F32))
#define FVI_CHANNELS(count) (1u << (count))
#define FVI_ANY_CHANNELS ((2u << FV_MAX_CHANNELS) - 2)

FVI_INLINE bool fvi_check_pointer(fv_context *fv, const char *name, const void *pointer)
{
    if (!pointer)
        fvi_set_error(fv, FV_ERROR_NULL, "%s is null", name);
    return pointer != NULL;
}

/* `low` and `high` are inclusive. NaN is rejected. */
bool fvi_check_int(fv_context *fv, const char *name, int value, int low, int high);
bool fvi_check_odd(fv_context *fv, const char *name, int value, int low, int high);
bool fvi_check_real(fv_context *fv, const char *name, double value, double low, double high);

/* Nearly every view passes these few inline instructions. These two functions decide the
 * others, and set the error. They reject null, which the callers repeat for static analyzers. */
FVI_COLD bool fvi_diagnose_src(fv_context *fv, const char *name, const fv_image *image,
                               unsigned types, unsigned channels);
FVI_COLD bool fvi_diagnose_shape(fv_context *fv, const char *name, const fv_image *image, int width,
                                 int height, fv_type type, int channels);

FVI_INLINE bool fvi_is_in_set(unsigned set, unsigned member)
{
    return member < 32 && (set >> member & 1);
}

FVI_INLINE bool fvi_has_valid_size(const fv_image *image)
{
    return (unsigned)image->width - 1 < FV_MAX_SIDE && (unsigned)image->height - 1 < FV_MAX_SIDE;
}

FVI_INLINE bool fvi_has_fast_path_layout(const fv_image *image)
{
    size_t stride = (size_t)image->stride_bytes;
    return image->data && stride >= fvi_get_row_bytes(image) && stride <= PTRDIFF_MAX >> 16 &&
           !(((uintptr_t)image->data | stride) & (fvi_get_element_bytes(image->type) - 1));
}

FVI_INLINE bool fvi_matches_fast_path(const fv_image *image, int width, int height, fv_type type,
                                      int channels)
{
    return image && image->width == width && image->height == height && image->type == type &&
           image->channels == channels && fvi_has_fast_path_layout(image);
}

/* A valid view with one of these types and channel counts. */
static inline bool fvi_check_src(fv_context *fv, const char *name, const fv_image *image,
                                 unsigned types, unsigned channels)
{
    return (image && fvi_has_valid_size(image) && fvi_is_in_set(types, image->type) &&
            fvi_is_in_set(channels, (unsigned)image->channels) &&
            fvi_has_fast_path_layout(image)) ||
           (fvi_diagnose_src(fv, name, image, types, channels) && image);
}

/* The same where pixels and stride do not matter. */
bool fvi_check_shape(fv_context *fv, const char *name, const fv_image *image, unsigned types,
                     unsigned channels);

/* A valid view of the size of `like`, an image that is already checked. */
static inline bool fvi_check_src_like(fv_context *fv, const char *name, const fv_image *image,
                                      const fv_image *like, fv_type type, int channels)
{
    return fvi_matches_fast_path(image, like->width, like->height, type, channels) ||
           (fvi_diagnose_shape(fv, name, image, like->width, like->height, type, channels) &&
            image);
}

/* An output of this shape, which it is given if it is empty and the call does not run. */
bool fvi_check_dst(fv_context *fv, const char *name, fv_image *image, int width, int height,
                   fv_type type, int channels);

/* The same with the size of `like`. */
static inline bool fvi_check_dst_like(fv_context *fv, const char *name, fv_image *image,
                                      const fv_image *like, fv_type type, int channels)
{
    /* An output that gives its own size has not had it checked. */
    return (image != like &&
            fvi_matches_fast_path(image, like->width, like->height, type, channels)) ||
           (fvi_check_dst(fv, name, image, like->width, like->height, type, channels) && image);
}

/* For an output whose type the caller chooses: its own, or `default_type` if it has none yet. */
static inline fv_type fvi_get_type_or_default(const fv_image *image, fv_type default_type)
{
    return image && image->type ? image->type : default_type;
}

bool fvi_check_type(fv_context *fv, const char *name, fv_type type, unsigned types);

/* A value within the type's range. With `is_exact`, an integer type requires an integer. */
bool fvi_check_element(fv_context *fv, const char *name, double value, fv_type type, bool is_exact);

/* A known mode, and a constant that the image's type can hold. */
bool fvi_check_border(fv_context *fv, const fv_border *border, fv_type type, int channels,
                      bool may_wrap);

bool fvi_check_src_tensor(fv_context *fv, const char *name, const fv_tensor *tensor,
                          unsigned types);

/* An output of this shape whose elements do not overlap. Inferred as by fvi_check_dst_like(). */
bool fvi_check_dst_tensor(fv_context *fv, const char *name, fv_tensor *tensor, fv_type type,
                          int rank, const int *shape);
