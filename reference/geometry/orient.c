/* The scalar mirror and transposition, as strided copies of pixels. */
#include "reference/geometry/orient.h"

FVI_INLINE void copy_strided(uint8_t *dst, const uint8_t *src, ptrdiff_t step_bytes, size_t count,
                             size_t pixel_bytes)
{
    for (size_t i = 0; i < count; i++)
        memcpy(dst + i * pixel_bytes, src + (ptrdiff_t)i * step_bytes, pixel_bytes);
}

static void copy_strided_pixels(uint8_t *dst, const uint8_t *src, ptrdiff_t step_bytes,
                                size_t count, size_t pixel_bytes)
{
    FVI_WITH_PIXEL_BYTES(pixel_bytes, copy_strided,
                         copy_strided(dst, src, step_bytes, count, pixel_bytes), dst, src,
                         step_bytes, count);
}

static void mirror_row(uint8_t *dst, const uint8_t *src, size_t count, size_t pixel_bytes)
{
    FVI_ASSERT(count > 0);
    copy_strided_pixels(dst, src + (count - 1) * pixel_bytes, -(ptrdiff_t)pixel_bytes, count,
                        pixel_bytes);
}

FVI_DEFINE_VARIANT(fvi_mirror, scalar, .run = mirror_row);

static void transpose_rows(const fvi_transposition *job, size_t count)
{
    FVI_ASSERT(job->pixel_bytes > 0);

    for (size_t y = 0; y < job->row_count; y++)
        copy_strided_pixels(job->dst + (ptrdiff_t)y * job->dst_stride,
                            job->src + y * job->pixel_bytes, job->src_stride, count,
                            job->pixel_bytes);
}

FVI_DEFINE_VARIANT(fvi_transpose, scalar, .run = transpose_rows);
