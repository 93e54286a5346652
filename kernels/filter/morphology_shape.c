/* Dilation and erosion by a disc, or by a list of taps. */
#include "kernels/filter/morphology.h"

enum { ROWS = 8 };

/* For each radius, stores the vertical extrema about rows `y` and y + 1 in the state. The two
 * windows differ only in one end each. The last iteration overlaps the one before. */
FVI_INLINE void compute_column_extrema(const fvi_kernel_args *args, const fvi_disc_params *params,
                                       int y, fv_type type, bool is_max)
{
    size_t pixel_bytes = params->channels * fvi_get_element_bytes(type),
           stride_bytes = params->stride_bytes;
    size_t last = (args->count + (size_t)(params->left + params->right)) * pixel_bytes - 32;
    ptrdiff_t margin = params->left * (ptrdiff_t)pixel_bytes;
    const void *(*upper)[FVI_MAX_PORTS] = args->in + y,
               *(*top)[FVI_MAX_PORTS] = upper - params->top;
    const void *(*bottom)[FVI_MAX_PORTS] = upper + 1 + params->bottom;
    for (size_t i = 0; i < last + 32; i += 32) {
        ptrdiff_t offset = (ptrdiff_t)(i < last ? i : last) - margin;
        const void *(*above)[FVI_MAX_PORTS] = upper, *(*below)[FVI_MAX_PORTS] = upper + 1;
        uint8_t *columns = (uint8_t *)args->state + margin + offset;
        uint8x16x2_t first = fvi_load_byte_pair((const uint8_t *)above[0][0] + offset, 0);
        uint8x16x2_t second = fvi_load_byte_pair((const uint8_t *)below[0][0] + offset, 0);
        for (;; columns += 2 * stride_bytes) {
            fvi_store_vectors(columns, first.val, 2);
            fvi_store_vectors(columns + stride_bytes, second.val, 2);
            if (above-- == top) {
                if (below < bottom) { /* a reflected even height's last step is downwards only */
                    uint8x16x2_t lower =
                        fvi_load_byte_pair((const uint8_t *)below[1][0] + offset, 0);
                    first = fvi_select_extrema(first, second, type, is_max);
                    second = fvi_select_extrema(second, lower, type, is_max);
                    fvi_store_vectors(columns + 2 * stride_bytes, first.val, 2);
                    fvi_store_vectors(columns + 3 * stride_bytes, second.val, 2);
                }
                break;
            }
            uint8x16x2_t higher = fvi_load_byte_pair((const uint8_t *)above[0][0] + offset, 0);
            uint8x16x2_t shared = fvi_select_extrema(first, second, type, is_max);
            if (below++ == bottom) { /* an even height's last step is upwards only */
                first = fvi_select_extrema(first, higher, type, is_max);
                second = shared;
                continue;
            }
            uint8x16x2_t lower = fvi_load_byte_pair((const uint8_t *)below[0][0] + offset, 0);
            first = fvi_select_extrema(shared, higher, type, is_max);
            second = fvi_select_extrema(shared, lower, type, is_max);
        }
    }
}

/* A disc is the extremum over dx of the vertical extremum of radius radii[|dx|]. */
FVI_INLINE void filter_disc(const fvi_kernel_args *args, fv_type type, bool is_max)
{
    const fvi_kernel_args local_args = *args;
    const fvi_disc_params *params = local_args.params;
    size_t pixel_bytes = params->channels * fvi_get_element_bytes(type),
           stride_bytes = params->stride_bytes;
    size_t left = (size_t)params->left * pixel_bytes, right = (size_t)params->right * pixel_bytes;
    for (int y = 0; y < ROWS; y += 2) {
        uint8_t *upper = fvi_get_output_row(&local_args, 0, y),
                *lower = fvi_get_output_row(&local_args, 0, y + 1);
        compute_column_extrema(&local_args, params, y, type, is_max);
        for (size_t i = 0; i < local_args.count * pixel_bytes; i += 32) {
            const uint8_t *center = (const uint8_t *)local_args.state + left + i,
                          *radius = params->radii;
            const uint8_t *columns = center + 2 * stride_bytes * *radius;
            uint8x16x2_t first = fvi_load_byte_pair(columns, 0),
                         second = fvi_load_byte_pair(columns, stride_bytes);
            for (size_t dx = pixel_bytes; dx <= (left > right ? left : right); dx += pixel_bytes) {
                columns = center + 2 * stride_bytes * *++radius;
                const uint8_t *before = columns - (dx < left ? dx : left),
                              *after = columns + (dx < right ? dx : right);
                first = fvi_select_extrema(first,
                                           fvi_select_extrema(fvi_load_byte_pair(before, 0),
                                                              fvi_load_byte_pair(after, 0), type,
                                                              is_max),
                                           type, is_max);
                second = fvi_select_extrema(
                    second,
                    fvi_select_extrema(fvi_load_byte_pair(before, stride_bytes),
                                       fvi_load_byte_pair(after, stride_bytes), type, is_max),
                    type, is_max);
            }
            fvi_store_vectors(upper + i, first.val, 2);
            fvi_store_vectors(lower + i, second.val, 2);
        }
    }
}

/* Each tap is applied to four vectors of two rows. */
FVI_INLINE void filter_shape(const fvi_kernel_args *args, fv_type type, bool is_max)
{
    const fvi_kernel_args local_args = *args;
    const fvi_shape_taps *shape = local_args.table;
    const fvi_tap *end = shape->taps + shape->count;
    for (size_t i = 0, bytes = local_args.count * shape->channels * fvi_get_element_bytes(type);
         i < bytes; i += 64) {
        uint8x16_t extremum[8];
        FVI_EACH (v, 8)
            extremum[v] = vdupq_n_u8(is_max ? 0 : 255);
        for (const fvi_tap *tap = shape->taps; tap < end; tap++) {
            const void *(*lines)[FVI_MAX_PORTS] = local_args.in + tap->dy;
            ptrdiff_t offset = (ptrdiff_t)i + tap->dx_bytes;
            const uint8_t *src[2] = {(const uint8_t *)lines[0][0] + offset,
                                     (const uint8_t *)lines[1][0] + offset};
            FVI_EACH (v, 8)
                extremum[v] =
                    fvi_select_extremum(extremum[v], fvi_load_next(&src[v / 4]), type, is_max);
        }
        fvi_store_vectors((uint8_t *)fvi_get_output(&local_args, 0) + i, extremum, 4);
        fvi_store_vectors((uint8_t *)fvi_get_output_row(&local_args, 0, 1) + i, extremum + 4, 4);
    }
}

/* `lane_count` is the elements in a vector. */
#define DEFINE_KERNELS(name, type, lane_count, is_max)                                             \
    FVI_NEON_KERNEL(name##_disc, .vector_width = 2 * (lane_count), .row_count = ROWS)              \
    {                                                                                              \
        filter_disc(args, type, is_max);                                                           \
    }                                                                                              \
    FVI_NEON_KERNEL(name##_shape, .vector_width = 4 * (lane_count), .row_count = 2)                \
    {                                                                                              \
        filter_shape(args, type, is_max);                                                          \
    }

DEFINE_KERNELS(fvi_dilate_u8, FV_U8, 16, true)
DEFINE_KERNELS(fvi_dilate_u16, FV_U16, 8, true)
DEFINE_KERNELS(fvi_erode_u8, FV_U8, 16, false)
DEFINE_KERNELS(fvi_erode_u16, FV_U16, 8, false)
