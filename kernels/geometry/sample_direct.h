/* The direct path of the sampler, for AArch64. */
#pragma once

#include "kernels/geometry/sample_locate.h"
#include "kernels/neon.h"

FVI_INLINE bool fvi_can_sample_directly(const fvi_sample_job *job)
{
    const fvi_sampler *sampler = job->sampler;
    size_t max_pixel_bytes = sampler->precision == FVI_INTEGER_PIXELS ? 4 : 1;
    return FVI_HAS_32_VECTORS && fvi_is_map(job->coordinates->kind) &&
           sampler->precision != FVI_FRACTION_Q16 && sampler->pixel_bytes <= max_pixel_bytes &&
           fvi_has_16_bit_size(&sampler->src);
}

/* Samples strips until one may not be interior, and returns their count of pixels. `count` is at
 * least a group. */
size_t fvi_sample_directly(const fvi_sample_job *job, size_t first, size_t count, uint8_t *dst);
