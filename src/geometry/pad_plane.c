/* The left and right borders are split into segments once. Each segment is then written for a
 * batch of rows, so a row costs its copy and a few instructions per segment. */
#include "src/geometry/pad_plane.h"

#include "reference/geometry/pad.h"
#include "src/base/copy.h"

enum { BATCH_ROWS = 32, BATCH_BYTES = 128 * 1024 };

typedef struct {
    size_t dst_offset, src_offset, bytes;
    bool is_shuffled; /* by `order`, from the sixteen bytes at `src_offset`; otherwise copied */
    uint8_t order[FVI_SHUFFLE_BYTES];
} border_segment;

static size_t get_source_offset(const fvi_pad_row *row, int x)
{
    return (size_t)fvi_get_border_index(row->mode, x, row->x.size) * row->pixel_bytes;
}

/* The longest segment that starts at column `x` and ends by `end`. */
static border_segment find_segment(const fvi_pad_row *row, int x, int end)
{
    size_t pixel_bytes = row->pixel_bytes, row_bytes = (size_t)row->x.size * pixel_bytes;
    border_segment segment = {(size_t)(x + row->x.before) * pixel_bytes, get_source_offset(row, x),
                              pixel_bytes};
    for (int next = x + 1;
         next < end && get_source_offset(row, next) == segment.src_offset + segment.bytes; next++)
        segment.bytes += pixel_bytes;
    if (segment.bytes > pixel_bytes || 2 * pixel_bytes > FVI_SHUFFLE_BYTES ||
        row_bytes < FVI_SHUFFLE_BYTES)
        return segment;
    /* Neighbouring columns are neighbours in the source too, except where a wrap restarts. */
    size_t offsets[FVI_SHUFFLE_BYTES], count = 0, min_offset = segment.src_offset,
                                       max_offset = segment.src_offset;
    for (; x < end && (count + 1) * pixel_bytes <= FVI_SHUFFLE_BYTES; x++) {
        size_t offset = get_source_offset(row, x);
        if (offset + pixel_bytes > min_offset + FVI_SHUFFLE_BYTES ||
            max_offset + pixel_bytes > offset + FVI_SHUFFLE_BYTES)
            break;
        min_offset = offset < min_offset ? offset : min_offset;
        max_offset = offset > max_offset ? offset : max_offset;
        offsets[count++] = offset;
    }
    if (count < 2)
        return segment;
    segment.is_shuffled = true;
    segment.bytes = count * pixel_bytes;
    segment.src_offset =
        min_offset < row_bytes - FVI_SHUFFLE_BYTES ? min_offset : row_bytes - FVI_SHUFFLE_BYTES;
    for (size_t i = 0; i < segment.bytes; i++)
        segment.order[i] =
            (uint8_t)(offsets[i / pixel_bytes] + i % pixel_bytes - segment.src_offset);
    return segment;
}

static size_t split_borders(const fvi_pad_row *row, border_segment *segments)
{
    size_t count = 0;
    for (int x = -row->x.before; row->mode != FV_BORDER_CONSTANT; count++) {
        x = x == 0 ? row->x.size : x;
        if (x == row->x.size + row->x.after)
            break;
        border_segment segment = find_segment(row, x, x < 0 ? 0 : row->x.size + row->x.after);
        if (segments)
            segments[count] = segment;
        x += (int)(segment.bytes / row->pixel_bytes);
    }
    return count;
}

size_t fvi_measure_pad_table(fvi_pad_row *row)
{
    row->segment_count = split_borders(row, NULL);
    return fvi_multiply_bytes(row->segment_count, sizeof(border_segment));
}

void fvi_prepare_pad_table(const fvi_pad_row *row, void *table)
{
    split_borders(row, table);
}

static void fill_constant(const fvi_pad_row *row, uint8_t *dst, ptrdiff_t stride, int pixel_count,
                          int row_count)
{
    size_t bytes = (size_t)pixel_count * row->pixel_bytes;
    if (pixel_count == 0)
        return;
    fvi_repeat_pixel(dst, row->constant, row->constant_bytes, bytes / row->constant_bytes);
    if (row_count > 1)
        fvi_copy_rows(dst + stride, stride, dst, 0, bytes, row_count - 1);
}

static void pad_rows(const fvi_stage *stage, const fvi_pad_row *row, uint8_t *dst,
                     ptrdiff_t dst_stride, const uint8_t *src, ptrdiff_t src_stride, int row_count)
{
    uint8_t *middle = dst + (size_t)row->x.before * row->pixel_bytes;
    size_t bytes = (size_t)row->x.size * row->pixel_bytes;
    if (middle != src)
        fvi_copy_rows(middle, dst_stride, src, src_stride, bytes, row_count);
    int border_count = row->x.before + row->x.after;
    if (row->mode == FV_BORDER_CONSTANT && row_count > 1 &&
        dst_stride == (ptrdiff_t)(bytes + (size_t)border_count * row->pixel_bytes)) {
        /* Each right border adjoins the next row's left one. */
        fill_constant(row, middle + bytes, dst_stride, border_count, row_count - 1);
        memcpy(dst, middle + bytes, (size_t)(middle - dst));
        memcpy(middle + bytes + (row_count - 1) * dst_stride, middle + bytes,
               (size_t)row->x.after * row->pixel_bytes);
    } else if (row->mode == FV_BORDER_CONSTANT) {
        fill_constant(row, dst, dst_stride, row->x.before, row_count);
        fill_constant(row, middle + bytes, dst_stride, row->x.after, row_count);
    }
    uint8_t shuffled[BATCH_ROWS][FVI_SHUFFLE_BYTES];
    for (size_t i = 0; i < row->segment_count; i++) {
        const border_segment *segment = (const border_segment *)stage->table + i;
        if (!segment->is_shuffled) {
            fvi_copy_rows(dst + segment->dst_offset, dst_stride, src + segment->src_offset,
                          src_stride, segment->bytes, row_count);
            continue;
        }
        row->shuffle->run((uint8_t *)shuffled, src + segment->src_offset, src_stride,
                          segment->order, (size_t)row_count);
        fvi_copy_rows(dst + segment->dst_offset, dst_stride, shuffled, FVI_SHUFFLE_BYTES,
                      segment->bytes, row_count);
    }
}

static const uint8_t *get_source_row(const fvi_pad_row *row, fvi_pad_axis y, const fvi_plane *src,
                                     int dst_y)
{
    int index = src ? fvi_get_border_index(row->mode, dst_y - y.before, y.size) : -1;
    return index < 0 ? NULL : fvi_get_plane_row(src, index);
}

void fvi_pad_plane(const fvi_stage *stage, const fvi_pad_row *row, fvi_pad_axis y,
                   const fvi_plane *src, const fvi_plane *dst, fv_window rows)
{
    int width = row->x.before + row->x.size + row->x.after;
    size_t cached_rows = BATCH_BYTES / ((size_t)width * row->pixel_bytes);
    int batch_rows = fvi_clamp((int)cached_rows, 1, BATCH_ROWS);
    for (int dst_y = rows.top, count; dst_y < rows.bottom; dst_y += count) {
        int max_count = fvi_min(fvi_count_rows_before_wrap(dst, dst_y, rows.bottom), batch_rows),
            src_y = dst_y - y.before;
        const uint8_t *src_row = get_source_row(row, y, src, dst_y);
        ptrdiff_t stride = 0;
        count = 1;
        if (!src_row) {
            fill_constant(row, fvi_get_plane_row(dst, dst_y), 0, width, 1);
            continue;
        }
        if (src_y >= 0 && src_y < y.size) {
            count = fvi_min(max_count, fvi_count_rows_before_wrap(src, src_y, y.size));
            stride = src->stride_bytes;
        } else { /* border rows are evenly spaced too, up to the next reflection */
            max_count = src_y < 0 ? fvi_min(max_count, -src_y) : max_count;
            stride = max_count > 1 ? get_source_row(row, y, src, dst_y + 1) - src_row : 0;
            while (count < max_count &&
                   get_source_row(row, y, src, dst_y + count) - src_row == count * stride)
                count++;
        }
        pad_rows(stage, row, fvi_get_plane_row(dst, dst_y), dst->stride_bytes, src_row, stride,
                 count);
    }
}
