/* Nearest and bilinear resizing of rows of bytes. A table gives the source of each output byte, so
 * these kernels are independent of channels and formats. */
#pragma once

#include "reference/geometry/axis.h"

/* One output byte: 21 bits of its left source byte's offset, 3 of the distance to its right one,
 * and 8 of the right one's weight. A weight of 0 has a distance of 0. */
typedef uint32_t fvi_resize_tap;
enum { FVI_TAP_OFFSET_SHIFT = 11, FVI_TAP_DISTANCE_SHIFT = 8 };

/* Sixteen source bytes, as a lookup in up to eight windows of sixteen consecutive bytes. On Armv7,
 * where more than four are needed they have eight bytes, which always suffice for a bilinear
 * row. */
enum { FVI_MAX_WINDOWS = 8 };
typedef struct {
    uint8_t indices[16], weights[16];
    uint32_t windows[FVI_MAX_WINDOWS];
} fvi_shuffle_entry;

/* There are at least this many taps: in a narrower row, the last one repeats. */
enum { FVI_MAX_BLOCK_TAPS = 64 };

typedef struct {
    uint32_t count, source_bytes; /* of taps, and in a source row */
    bool is_nearest;
    size_t tap_bytes; /* 1, unless each nearest tap moves a pixel */
    int window_count; /* the maximum per lookup; 0 if there are no lookups */
    fvi_shuffle_entry *lookups;
    fvi_resize_tap taps[];
} fvi_columns;

enum {
    FVI_EVEN_CHANGED = 1, /* source[0] differs from that of the previous step */
    FVI_ODD_CHANGED = 2,  /* source[1] does */
    FVI_NONE_CHANGED = 4,
    FVI_ODD_IS_NEARER = 8,
    /* These two only permit shortcuts, and are set for common ratios such as 1.5 and 2. */
    FVI_IS_MIDWAY = 16,  /* the weight is a half */
    FVI_IS_MIRRORED = 32 /* the next step has the same rows and weight, and the other nearer row */
};

/* One output row. `source` is indexed by row parity, so a reused row keeps its index. */
typedef struct {
    const uint8_t *source[2];
    uint8_t *dst;
    int16_t weight; /* of the farther row, at most a half, times −65536 */
    uint8_t flags;
} fvi_resize_step;

/* Enough steps to amortise loading the lookups of a block, and few enough rows for the
 * prefetcher. */
enum { FVI_MAX_RESIZE_STEPS = 16 };

/* The output rows of one kernel call. */
typedef struct {
    const fvi_columns *columns;
    const fvi_resize_step *steps; /* followed by one whose `flags` are 0 */
    size_t step_count;            /* at most FVI_MAX_RESIZE_STEPS */
    bool reloads_rows; /* no step reuses a source row, and each lists its nearer row first */
} fvi_resize_batch;

/* The parameters of fvi_compute_taps. Each sample of the axis gets `bytes` taps, `stride` after
 * those of the last. In the source, each of its bytes lies `pitch` after the one before. */
typedef struct {
    fvi_axis axis;
    fvi_resize_tap *taps;
    size_t bytes, stride;
    uint32_t first_byte, step_bytes; /* of the source's samples */
    int pitch;
} fvi_tap_params;

/* A tap of an enlarged area is fvi_get_axis_position() without its division: the 31 highest bits
 * of the fraction of the sample's end, times this, are the weight of the source sample that it
 * ends in. */
enum { FVI_AREA_SHIFT = FVI_AXIS_BITS - 31 };
FVI_INLINE float fvi_get_area_scale(const fvi_axis *axis)
{
    return (float)(256 << FVI_AREA_SHIFT) / (float)axis->step;
}

FVI_DEFINE_KERNEL_TYPE(fvi_compute_taps_variant, void, const fvi_tap_params *params);
FVI_DECLARE_TYPED_KERNEL(fvi_compute_taps_variant, fvi_compute_taps, neon, scalar);

/* Computes `lookups` and `windows` from the taps. Only the NEON resize kernels need them. */
FVI_DEFINE_KERNEL_TYPE(fvi_find_lookups_variant, void, fvi_columns *columns);
FVI_DECLARE_TYPED_KERNEL(fvi_find_lookups_variant, fvi_find_lookups, neon, scalar);

FVI_DEFINE_KERNEL_TYPE(fvi_resize_variant, void, const fvi_resize_batch *job);
FVI_DECLARE_TYPED_KERNEL(fvi_resize_variant, fvi_resize_nearest, neon, scalar);
FVI_DECLARE_TYPED_KERNEL(fvi_resize_variant, fvi_resize_bilinear, neon, scalar);
/* Writes U16 in Q8. */
FVI_DECLARE_TYPED_KERNEL(fvi_resize_variant, fvi_resize_bilinear_q8, neon, scalar);
