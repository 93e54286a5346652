/* What remap, warps and prepared maps share: their checks, and calling the sampler on a band. */
#pragma once

#include "reference/geometry/sample.h"
#include "src/common/operation.h"

#define FVI_SAMPLED_TYPES (FVI_TYPES(U8) | FVI_TYPES(U16) | FVI_TYPES(F32))

/* Checks how an image of the shape and type of `src` is to be sampled, and describes that. */
bool fvi_describe_sampler(fv_context *fv, const fv_image *src, fv_interpolation interpolation,
                          const fv_border *border, fvi_sampler *sampler);

/* F32 maps: two planes, or `map_x` alone with two channels. */
bool fvi_check_maps(fv_context *fv, const fv_image *map_x, const fv_image *map_y);

typedef struct {
    const fvi_sample_variant *selected;
    const fvi_sample_variant *scalar; /* for a source whose byte offsets exceed 32 bits */
} fvi_sample_variants;

FVI_INLINE fvi_sample_variants fvi_select_sample_variants(fv_context *fv,
                                                          const fvi_sample_variant *const *kernel)
{
    return (fvi_sample_variants){FVI_SELECT(fv, kernel), FVI_GET_SCALAR_VARIANT(kernel)};
}

/* The stage parameters of remap and warps. */
typedef struct {
    fvi_sampler sampler;
    fvi_sample_variants variants;
} fvi_sampling_params;

/* Validates `src`, describes its sampler and selects the kernel, which may be bicubic. */
bool fvi_check_sampling(fv_context *fv, const fv_image *src, fv_interpolation interpolation,
                        const fv_border *border, fvi_sampling_params *params);

/* The start of a sampling stage's state. Its input 0 is the source, and output 0 the result. */
typedef struct {
    fvi_sample_scratch scratch;
    fvi_sampler sampler;
    const fvi_sample_variant *variant;
    float tail_maps[2 * FVI_GROUP];
    _Alignas(float) uint8_t tail_pixels[FVI_GROUP * FVI_MAX_SAMPLE_BYTES];
} fvi_sampling;

fvi_sampling *fvi_start_sampling(const fvi_band *band, const fvi_sampler *sampler,
                                 fvi_sample_variants variants);

/* Whether a port's rows follow each other with no gap, so that a band of them is one long row. */
FVI_INLINE bool fvi_are_rows_contiguous(const fvi_plane *plane, const fvi_port *port)
{
    return !port->image || (plane->ring_mask == INT_MAX &&
                            plane->stride_bytes == (ptrdiff_t)fvi_get_row_bytes(port->image));
}

/* Computes up to a chunk of pixels. Coordinates other than maps must be padded to a full group. */
void fvi_sample_chunk(fvi_sampling *sampling, const fvi_coordinates *coordinates, int count,
                      uint8_t *dst);

/* Completes `desc` with the source and the output of a sampling stage, and submits it. It has at
 * most one argument, and its state is at least an fvi_sampling. */
FVI_INLINE fv_status fvi_submit_gather(fv_context *fv, const fv_image *src, const fv_image *dst,
                                       fvi_stage_desc desc)
{
    desc.in[0] = (fvi_port){"src", src, .full_frame = true};
    desc.out[0] = (fvi_port){"dst", dst};
    desc.argument_count = desc.arguments != NULL;
    desc.state_bytes = fvi_max_size(desc.state_bytes, sizeof(fvi_sampling));
    return fvi_submit_stage(fv, &desc);
}
