/* Describes a sampler, and calls it on chunks of any length. */
#include "src/geometry/sample.h"

#include "reference/geometry/sample_cubic.h"
#include "src/base/border.h"

/* How many bytes a gather loads from an interior pixel's row, starting at that pixel. */
static int get_gathered_bytes(const fvi_sampler *sampler)
{
    int bytes = (int)sampler->pixel_bytes, padded_bytes = bytes % 3 ? bytes : bytes / 3 * 4;
    return sampler->precision == FVI_INTEGER_PIXELS ? padded_bytes
           : sampler->precision == FVI_FRACTION_Q8  ? 8
                                                    : bytes + padded_bytes;
}

bool fvi_describe_sampler(fv_context *fv, const fv_image *src, fv_interpolation interpolation,
                          const fv_border *border, fvi_sampler *sampler)
{
    if (interpolation != FV_NEAREST && interpolation != FV_BILINEAR)
        return fvi_set_error(fv, FV_ERROR_RANGE,
                             "interpolation is %d; expected FV_NEAREST or FV_BILINEAR",
                             (int)interpolation);
    if (!fvi_check_border(fv, border, src->type, src->channels, true))
        return false;
    int pixel_bytes = (int)fvi_get_pixel_bytes(src);
    *sampler = (fvi_sampler){
        .src = fv_wrap(NULL, src->width, src->height, 0, src->type, src->channels),
        .pixel_bytes = (size_t)pixel_bytes,
        .precision = interpolation == FV_NEAREST ? FVI_INTEGER_PIXELS
                     : src->type == FV_U8        ? FVI_FRACTION_Q8
                                                 : FVI_FRACTION_Q16,
        .mode = border->mode,
        .interior_height = src->height - (interpolation == FV_BILINEAR),
    };
    sampler->interior_width =
        fvi_max(src->width - (get_gathered_bytes(sampler) - 1) / pixel_bytes, 0);
    fvi_store_border_pixel(border, src->type, src->channels, sampler->constant);
    for (int i = pixel_bytes; i < FVI_MAX_SAMPLE_BYTES; i++)
        sampler->constant[i] = sampler->constant[i - pixel_bytes];
    return true;
}

bool fvi_check_sampling(fv_context *fv, const fv_image *src, fv_interpolation interpolation,
                        const fv_border *border, fvi_sampling_params *params)
{
    bool is_cubic = interpolation == FV_BICUBIC;
    if (!fvi_check_src(fv, "src", src, FVI_SAMPLED_TYPES, FVI_ANY_CHANNELS))
        return false;
    if (interpolation != FV_NEAREST && interpolation != FV_BILINEAR && !is_cubic)
        return fvi_set_error(fv, FV_ERROR_RANGE,
                             "interpolation is %d; expected FV_NEAREST, FV_BILINEAR or FV_BICUBIC",
                             (int)interpolation);
    if (!fvi_describe_sampler(fv, src, is_cubic ? FV_BILINEAR : interpolation, border,
                              &params->sampler))
        return false;
    if (is_cubic)
        params->sampler.precision = FVI_FRACTION_Q16;
    params->variants = fvi_select_sample_variants(fv, is_cubic ? fvi_sample_cubic : fvi_sample);
    return true;
}

bool fvi_check_maps(fv_context *fv, const fv_image *map_x, const fv_image *map_y)
{
    if (!fvi_check_src(fv, "map_x", map_x, FVI_TYPES(F32), FVI_CHANNELS(1) | FVI_CHANNELS(2)))
        return false;
    if (map_x->channels == 1)
        return fvi_check_src_like(fv, "map_y", map_y, map_x, FV_F32, 1);
    return !map_y ||
           fvi_set_error(fv, FV_ERROR_SHAPE, "map_x has 2 channels, so map_y must be null");
}

fvi_sampling *fvi_start_sampling(const fvi_band *band, const fvi_sampler *sampler,
                                 fvi_sample_variants variants)
{
    fvi_sampling *sampling = band->state;
    const fv_image *src = band->stage->in[0].image;
    sampling->sampler = *sampler;
    sampling->sampler.src = *src;
    for (int y = 0; y < FVI_WINDOW_HEIGHT; y++)
        sampling->sampler.rows[y] = fv_image_row(src, fvi_min(y, src->height - 1));
    sampling->sampler.second_row = sampling->sampler.rows[1];
    if (band->restart)
        sampling->scratch.backoff_pixels = 0;
    /* NEON lanes hold offsets into the source in 32 bits. */
    uint64_t stride_bytes =
        (uint64_t)(src->stride_bytes < 0 ? -src->stride_bytes : src->stride_bytes);
    bool exceeds_32_bits =
        stride_bytes > INT32_MAX || stride_bytes * (uint64_t)src->height > INT32_MAX;
    sampling->variant = exceeds_32_bits ? variants.scalar : variants.selected;
    return sampling;
}

/* Copies a short row of a map, and repeats its last entry so that the group stays compact. */
static void pad_entries(const float *entries, int count, int channels, float *padded)
{
    memcpy(padded, entries, sizeof(float) * (size_t)(count * channels));
    for (int i = count * channels; i < FVI_GROUP * channels; i++)
        padded[i] = padded[i - channels];
}

static fvi_coordinates pad_short_map(const fvi_coordinates *coordinates, int count, float *buffer)
{
    pad_entries(coordinates->map_x, count, coordinates->kind == FVI_FROM_PAIRS ? 2 : 1, buffer);
    if (coordinates->kind == FVI_FROM_PLANES)
        pad_entries(coordinates->map_y, count, 1, buffer + FVI_GROUP);
    return (fvi_coordinates){
        .kind = coordinates->kind, .map_x = buffer, .map_y = buffer + FVI_GROUP};
}

void fvi_sample_chunk(fvi_sampling *sampling, const fvi_coordinates *coordinates, int count,
                      uint8_t *dst)
{
    const fvi_sample_variant *variant = sampling->variant;
    fvi_sample_job job = {&sampling->sampler, coordinates, &sampling->scratch};
    size_t body_count = fvi_round_down((size_t)count, (size_t)FVI_GET_VECTOR_WIDTH(variant));
    size_t tail_count = (size_t)count - body_count, pixel_bytes = sampling->sampler.pixel_bytes;
    if (body_count)
        variant->run(&job, 0, body_count, dst);
    if (!tail_count)
        return;

    /* A map cannot be read past its end, so its last group overlaps the one before. The output
     * aliases no input. */
    if (fvi_is_map(coordinates->kind) && body_count) {
        size_t first = (size_t)count - FVI_GROUP;
        variant->run(&job, first, FVI_GROUP, dst + first * pixel_bytes);
        return;
    }

    /* Other coordinates are padded to a group, as a short map is here. */
    fvi_coordinates padded;
    if (fvi_is_map(coordinates->kind)) {
        padded = pad_short_map(coordinates, count, sampling->tail_maps);
        job.coordinates = &padded;
    }
    variant->run(&job, body_count, FVI_GROUP, sampling->tail_pixels);
    memcpy(dst + body_count * pixel_bytes, sampling->tail_pixels, tail_count * pixel_bytes);
}
