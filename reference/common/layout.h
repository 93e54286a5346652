/* The memory layout of a frame's components, for kernels whose ports are its planes. */
#pragma once

#include "reference/kernel.h"

/* Sample x of a component is at byte first_byte + x·step_bytes of a row of `plane`. */
typedef struct {
    uint8_t plane;
    uint8_t first_byte, step_bytes; /* within a row */
} fvi_channel_layout;

typedef enum {
    FVI_NO_CHROMA,
    FVI_SEMI_PLANAR_420,
    FVI_PLANAR_420,
    FVI_PACKED_422,
    FVI_PLANAR_444,
    FVI_SEMI_PLANAR_422,
    FVI_PLANAR_422
} fvi_yuv_kind;

typedef struct {
    fvi_yuv_kind kind;
    fvi_channel_layout luma, chroma[2];
} fvi_yuv_layout;

/* The number of pixel columns, and of pixel rows, per chroma sample. */
FVI_INLINE int fvi_get_chroma_columns(fvi_yuv_kind kind)
{
    return kind == FVI_PLANAR_444 ? 1 : 2;
}

FVI_INLINE int fvi_get_chroma_rows(fvi_yuv_kind kind)
{
    return kind >= FVI_PACKED_422 ? 1 : 2;
}

FVI_INLINE const uint8_t *fvi_get_input_samples(const fvi_kernel_args *args,
                                                fvi_channel_layout component, int dy)
{
    return (const uint8_t *)fvi_get_input_row(args, component.plane, dy) + component.first_byte;
}

FVI_INLINE uint8_t *fvi_get_output_samples(const fvi_kernel_args *args,
                                           fvi_channel_layout component, int dy)
{
    return (uint8_t *)fvi_get_output_row(args, component.plane, dy) + component.first_byte;
}

/* SQDMULH and SQRDMULH, for products that do not saturate. */
FVI_INLINE int fvi_multiply_q15(int value, int factor)
{
    return (value * factor) >> 15;
}

FVI_INLINE int fvi_multiply_q15_rounded(int value, int factor)
{
    return (value * factor + 0x4000) >> 15;
}

/* Calls `function(..., kind)` with the kind of a YUV format as a constant. */
#define FVI_WITH_YUV_KIND(kind, function, ...)                                                     \
    ((kind) == FVI_SEMI_PLANAR_420   ? function(__VA_ARGS__, FVI_SEMI_PLANAR_420)                  \
     : (kind) == FVI_PLANAR_420      ? function(__VA_ARGS__, FVI_PLANAR_420)                       \
     : (kind) == FVI_SEMI_PLANAR_422 ? function(__VA_ARGS__, FVI_SEMI_PLANAR_422)                  \
     : (kind) == FVI_PLANAR_422      ? function(__VA_ARGS__, FVI_PLANAR_422)                       \
     : (kind) == FVI_PACKED_422      ? function(__VA_ARGS__, FVI_PACKED_422)                       \
                                     : function(__VA_ARGS__, FVI_PLANAR_444))
