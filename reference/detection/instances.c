#include "reference/detection/instances.h"

static void combine_planes(const uint8_t *src, ptrdiff_t plane_stride_bytes, const float *weights,
                           int plane_count, float *dst, size_t count)
{
    for (size_t x = 0; x < count; x++) {
        float sum = 0;
        for (int k = 0; k < plane_count; k++)
            sum += weights[k] * ((const float *)(src + k * plane_stride_bytes))[x];
        dst[x] = sum;
    }
}

FVI_DEFINE_VARIANT(fvi_combine_planes, scalar, .run = combine_planes);

static void combine_pixels(const float *src, const float *weights, int plane_count, float *dst,
                           size_t count)
{
    for (size_t x = 0; x < count; x++, src += plane_count) {
        float sums[4] = {0};
        int k = 0;
        for (; k < (plane_count & ~3); k++)
            sums[k % 4] += weights[k] * src[k];
        dst[x] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        for (; k < plane_count; k++)
            dst[x] += weights[k] * src[k];
    }
}

FVI_DEFINE_VARIANT(fvi_combine_pixels, scalar, .run = combine_pixels);
