/* The scalar strip resampler, which evaluates the contract's formula for one column at a time. */
#include "reference/geometry/resize_strip.h"

#include "reference/common/layout.h"

static int sum_taps(const fvi_strip_block *block, size_t lane, const uint8_t *row)
{
    int sum = 8;
    for (size_t k = 0; k < FVI_STRIP_TAPS; k++) {
        int tap = row[block->windows[k / 2] + block->indices[k][lane]];
        sum += tap * (block->excess[k][lane] - 16 * block->coarse[k][lane]);
    }
    return sum >> 4;
}

static void resize_column(const fvi_strip_job *job, const fvi_strip_block *block, size_t lane,
                          size_t x)
{
    int sums[FVI_STRIP_SOURCE_ROWS] = {0};
    for (size_t y = 0; y < job->source_count; y++)
        sums[y] = sum_taps(block, lane, job->source_rows[y]);
    for (const fvi_strip_row *row = job->rows; row < job->rows + job->row_count; row++) {
        const int *s = sums + row->first_source;
        int inner = (s[1] + s[2]) >> 1, outer = (s[0] + s[3]) >> 1;
        int even = fvi_multiply_q15_rounded(inner - outer, row->factors_q14[0]) - (inner >> 1);
        int odd = fvi_multiply_q15_rounded(s[2] - s[1], row->factors_q14[1]) +
                  fvi_multiply_q15_rounded(s[3] - s[0], row->factors_q14[2]);
        for (size_t k = 0; k < 2; k++)
            if (row->dst[k])
                row->dst[k][x] = fvi_saturate_u8(((k ? even - odd : even + odd) + 16) >> 5);
    }
}

static void resize_strips(const fvi_strip_job *job)
{
    for (size_t strip = 0; strip < fvi_get_strip_count(job->element_count); strip++)
        for (size_t i = 0; i < FVI_STRIP_ELEMENTS; i++)
            resize_column(job, &job->blocks[FVI_STRIP_BLOCKS * strip + i / 8], i % 8,
                          fvi_get_strip_start(strip, job->element_count) + i);
}
FVI_DEFINE_VARIANT(fvi_resize_strips, scalar, .run = resize_strips);
