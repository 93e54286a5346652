/* The vertical and horizontal passes of dilation and erosion by a rectangle. */
#include "kernels/filter/morphology.h"

enum { ROWS = 8 };

/* The vertical pass for `row_count` rows, which must be at most `size`. Their windows share the
 * middle rows. Each adds a running extremum of the rows above those, and one of the rows below. */
FVI_INLINE void filter_row_group(const fvi_kernel_args *args, int top, int row_count, fv_type type,
                                 bool is_max)
{
    const fvi_kernel_args local_args = *args;
    const fvi_rectangle_params params = *(const fvi_rectangle_params *)local_args.params;
    const void *(*rows_start)[FVI_MAX_PORTS] = local_args.in + top - params.anchor,
               *(*rows_end)[FVI_MAX_PORTS] = rows_start + params.size;
    const uint8_t *above[ROWS], *below[ROWS];
    FVI_UNROLL
    for (int y = 0; y < row_count; y++) {
        above[y] = rows_start[y][0];
        below[y] = rows_end[y - 1][0];
    }
    void *(*out)[FVI_MAX_PORTS] = local_args.out + top;
    for (size_t i = 0, bytes = local_args.count * params.channels * fvi_get_element_bytes(type);
         i < bytes; i += 32) {
        /* The middle rows are read in pairs. An unpaired row is read twice. */
        uint8x16x2_t windows[ROWS], lines[ROWS],
            upper = fvi_load_byte_pair(above[row_count - 1], i);
        uint8x16x2_t lower = fvi_load_byte_pair(below[0], i);
        for (const void *(*middle)[FVI_MAX_PORTS] = rows_start + row_count; middle + 1 < rows_end;
             middle += 2) {
            const uint8_t *upper_row = middle[0][0], *lower_row = middle[1][0];
            uint8x16x2_t line = fvi_load_byte_pair(upper_row, i),
                         next_line = fvi_load_byte_pair(lower_row, i);
            upper = fvi_select_extrema(upper, line, type, is_max);
            lower = fvi_select_extrema(lower, next_line, type, is_max);
        }
        FVI_UNROLL
        for (int y = row_count - 1; y >= 0; y--) {
            if (y > 0)
                lines[y - 1] = fvi_load_byte_pair(above[y - 1], i);
            windows[y] = y == row_count - 1
                             ? fvi_select_extrema(upper, lower, type, is_max)
                             : fvi_select_extrema(windows[y + 1], lines[y], type, is_max);
        }
        uint8_t *dst = out[0][0];
        if (row_count > 1)
            lower = fvi_load_byte_pair(below[1], i);
        FVI_UNROLL
        for (int y = 1; y <= row_count; y++) {
            uint8x16x2_t line = fvi_load_byte_pair(below[fvi_min(y + 1, row_count - 1)], i);
            FVI_EACH (v, 2) {
                if (y < row_count)
                    windows[y].val[v] =
                        fvi_select_extremum(windows[y].val[v], lower.val[v], type, is_max);
                vst1q_u8(dst + (i + 16 * v), windows[y - 1].val[v]);
            }
            lower = fvi_select_extrema(lower, line, type, is_max);
            dst = out[fvi_min(y, row_count - 1)][0];
        }
    }
}

FVI_INLINE void filter_vertical(const fvi_kernel_args *args, fv_type type, bool is_max)
{
    int size = ((const fvi_rectangle_params *)args->params)->size;
    if (size >= ROWS)
        filter_row_group(args, 0, ROWS, type, is_max);
    for (int top = 0; size >= 4 && size < ROWS && top < ROWS; top += 4)
        filter_row_group(args, top, 4, type, is_max);
    for (int top = 0; size < 4 && top < ROWS; top++)
        filter_row_group(args, top, 1, type, is_max);
}

/* Points `windows_src` to four windows of `span` pixels, which may overlap, that together cover
 * `extended_span` pixels, at most 4·span. */
FVI_INLINE void set_window_pointers(const uint8_t *windows_src[4], const uint8_t *src, size_t span,
                                    size_t extended_span, size_t pixel_bytes)
{
    size_t last = (extended_span - span) * pixel_bytes,
           second = span * pixel_bytes < last ? span * pixel_bytes : last;
    windows_src[0] = src;
    windows_src[1] = src + second;
    windows_src[2] = src + last - second;
    windows_src[3] = src + last;
}

FVI_INLINE uint8x16_t reduce_four_windows(const uint8_t *windows_src[4], fv_type type, bool is_max)
{
    return fvi_select_extremum(fvi_select_extremum(fvi_load_next(&windows_src[0]),
                                                   fvi_load_next(&windows_src[1]), type, is_max),
                               fvi_select_extremum(fvi_load_next(&windows_src[2]),
                                                   fvi_load_next(&windows_src[3]), type, is_max),
                               type, is_max);
}

/* `bytes` is 64 or more, and the last iteration overlaps the one before. */
FVI_INLINE void extend_windows(const uint8_t *windows_src[4], uint8_t *dst, size_t bytes,
                               fv_type type, bool is_max)
{
    for (size_t remaining_bytes = bytes; remaining_bytes > 0; remaining_bytes -= 64, dst += 64) {
        if (remaining_bytes < 64) {
            FVI_UNROLL
            for (size_t k = 0; k < 4; k++)
                windows_src[k] -= 64 - remaining_bytes;
            dst -= 64 - remaining_bytes;
            remaining_bytes = 64;
        }
        uint8x16_t windows[4];
        FVI_UNROLL
        for (size_t v = 0; v < 4; v++)
            windows[v] = reduce_four_windows(windows_src, type, is_max);
        fvi_store_vectors(dst, windows, 4);
    }
}

/* The sixteen bytes that start 2^`level` bytes before `bytes`. */
FVI_INLINE uint8x16_t shift_bytes(uint8x16_t before, uint8x16_t bytes, size_t level)
{
    return level == 0   ? vextq_u8(before, bytes, 15)
           : level == 1 ? vextq_u8(before, bytes, 14)
                        : vextq_u8(before, bytes, 12);
}

/* With three levels, only the first and the last window are needed. */
FVI_INLINE uint8x16_t reduce_byte_windows(const uint8_t *windows_src[4], size_t levels, bool is_max)
{
    return levels == 2 ? reduce_four_windows(windows_src, FV_U8, is_max)
                       : fvi_select_extremum(fvi_load_next(&windows_src[0]),
                                             fvi_load_next(&windows_src[3]), FV_U8, is_max);
}

/* extend_windows() for one-byte pixels, which then doubles the span `levels` times, 2 or 3, by
 * shifts in registers. */
FVI_INLINE void extend_byte_windows(const uint8_t *windows_src[4], uint8_t *dst, size_t bytes,
                                    size_t levels, bool is_max)
{
    uint8x16_t previous[3], first = reduce_byte_windows(windows_src, levels, is_max);
    first = levels == 2 ? vextq_u8(first, first, 3) : vextq_u8(first, first, 7);
    FVI_EACH (level, levels) {
        previous[level] = first;
        first = fvi_select_extremum(shift_bytes(first, first, level), first, FV_U8, is_max);
    }
    FVI_EACH (k, 4)
        windows_src[k] -= 17 - (1 << levels);
    for (uint8_t *end = dst + bytes; dst < end; dst += 64) {
        uint8x16_t windows[4], shifted[4];
        FVI_EACH (v, 4)
            windows[v] = reduce_byte_windows(windows_src, levels, is_max);
        FVI_EACH (level, levels) {
            FVI_EACH (v, 4)
                shifted[v] = shift_bytes(v ? windows[v - 1] : previous[level], windows[v], level);
            previous[level] = windows[3];
            FVI_EACH (v, 4)
                windows[v] = fvi_select_extremum(shifted[v], windows[v], FV_U8, is_max);
        }
        fvi_store_vectors(dst, windows, 4);
    }
}

/* Each sweep multiplies the span of the windows by up to 4, and alternates between two buffers
 * in the state. Sweeps commute, so for one-byte pixels the sweep from span 1 is done last, in
 * registers. */
FVI_INLINE void filter_horizontal(const fvi_kernel_args *args, fv_type type, bool is_max)
{
    const fvi_kernel_args local_args = *args;
    const fvi_rectangle_params params = *(const fvi_rectangle_params *)local_args.params;
    size_t pixel_bytes = params.channels * fvi_get_element_bytes(type), size = (size_t)params.size;
    size_t buffer_bytes = (local_args.count + size) * pixel_bytes;
    bool extends_in_registers = type == FV_U8 && pixel_bytes == 1 && size >= 4;
    for (int y = 0; y < ROWS; y++) {
        const uint8_t *src = (const uint8_t *)fvi_get_input_row(&local_args, 0, y) -
                             (size_t)params.anchor * pixel_bytes,
                      *windows_src[4];
        if (extends_in_registers && size >= 8 && size <= 16) {
            set_window_pointers(windows_src, src, 8, size, 1);
            extend_byte_windows(windows_src, fvi_get_output_row(&local_args, 0, y),
                                local_args.count, 3, is_max);
            continue;
        }
        size_t span = extends_in_registers ? 4 : 1, padding = size - 1, buffer_offset = 0;
        for (;; span *= 4, buffer_offset ^= buffer_bytes) {
            size_t extended_span = 4 * span < size ? 4 * span : size;
            set_window_pointers(windows_src, src, span, extended_span, pixel_bytes);
            padding -= extended_span - span;
            if (extended_span == size)
                break;
            src = (uint8_t *)local_args.state + buffer_offset;
            extend_windows(windows_src, (uint8_t *)src, (local_args.count + padding) * pixel_bytes,
                           type, is_max);
        }
        if (extends_in_registers)
            extend_byte_windows(windows_src, fvi_get_output_row(&local_args, 0, y),
                                local_args.count, 2, is_max);
        else
            extend_windows(windows_src, fvi_get_output_row(&local_args, 0, y),
                           local_args.count * pixel_bytes, type, is_max);
    }
}

/* `lane_count` is the elements in a vector. */
#define DEFINE_KERNELS(name, type, lane_count, is_max)                                             \
    FVI_IN_ORDER_INDEXED                                                                           \
    FVI_NEON_KERNEL(name##_v, .vector_width = 2 * (lane_count), .row_count = ROWS)                 \
    {                                                                                              \
        filter_vertical(args, type, is_max);                                                       \
    }                                                                                              \
    FVI_NEON_KERNEL(name##_h, .vector_width = 4 * (lane_count), .row_count = ROWS)                 \
    {                                                                                              \
        filter_horizontal(args, type, is_max);                                                     \
    }

DEFINE_KERNELS(fvi_dilate_u8, FV_U8, 16, true)
DEFINE_KERNELS(fvi_dilate_u16, FV_U16, 8, true)
DEFINE_KERNELS(fvi_erode_u8, FV_U8, 16, false)
DEFINE_KERNELS(fvi_erode_u16, FV_U16, 8, false)
