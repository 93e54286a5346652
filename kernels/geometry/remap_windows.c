/* The weighted windows of a prepared map: dst = (Σ tap·weight + 128) >> 8. The four weights sum to
 * 256, so the sum is at most 255·256 and fits U16. A block takes one lookup in the window's even
 * rows, one in its odd rows, and four multiplies. */
#include "kernels/geometry/sample_tune.h"

#include "kernels/geometry/remap_windows.h"

typedef struct {
    const uint8_t *first[FVI_WINDOW_HEIGHT];
    int stride_bytes;
    const uint8_t *patterns_end;
} source_rows;

/* The state of the software pipeline. Taps and weights are eight left ones, then eight right ones.
 */
typedef struct {
    uint8x16_t even_taps, odd_taps; /* of one block */
    uint8x16_t weights[FVI_TAPS];   /* of its pair: the three stored vectors, and the implied one */
    uint8x16_t cells;               /* of the block after it */
    ptrdiff_t corner;
} pipeline_state;

FVI_INLINE ptrdiff_t get_corner_offset(const source_rows *rows, const fvi_weighted_windows *group,
                                       int block)
{
    return (ptrdiff_t)group->top[block] * rows->stride_bytes + group->left[block];
}

/* The table is rows 0 and 2. FVI_LOWER_EVEN_ROW is 16, so that flag selects row 2. */
FVI_INLINE uint8x16_t look_up_even_rows(const source_rows *rows, bool has_four_rows,
                                        const pipeline_state *state)
{
    uint8x16x2_t table = {
        {vld1q_u8(rows->first[0] + state->corner), vld1q_u8(rows->first[2] + state->corner)}};
    return vqtbl2q_u8(table, has_four_rows
                                 ? vandq_u8(state->cells, vdupq_n_u8(FVI_LOWER_ODD_ROW - 1))
                                 : state->cells);
}

/* The table is rows 1 and 3. Shifting FVI_LOWER_ODD_ROW right makes it 16, which selects row 3. */
FVI_INLINE uint8x16_t look_up_odd_rows(const source_rows *rows, bool has_four_rows,
                                       const pipeline_state *state)
{
    uint8x16_t columns = vdupq_n_u8(FVI_WINDOW_WIDTH - 1);
    uint8x16x2_t table = {
        {vld1q_u8(rows->first[1] + state->corner), vld1q_u8(rows->first[3] + state->corner)}};
    return has_four_rows
               ? vqtbl2q_u8(table, vbslq_u8(columns, state->cells, vshrq_n_u8(state->cells, 1)))
               : vqtbl1q_u8(table.val[0], vandq_u8(state->cells, columns));
}

/* The implied weights are 256 minus the other three, modulo 256: b's odd left, then a's odd right.
 */
FVI_INLINE void load_weights(const uint8_t *stored, uint8x16_t weights[FVI_TAPS])
{
    FVI_EACH (v, 3)
        weights[v] = vld1q_u8(stored + 16 * v);
    uint8x16_t sums = vaddq_u8(weights[0], weights[1]);
    weights[3] = vsubq_u8(vsubq_u8(vdupq_n_u8(0), weights[2]), vextq_u8(sums, sums, FVI_BLOCK));
}

/* Sums `block` of the first group, looks up the block after it, and locates the one after that.
 */
FVI_INLINE uint16x8_t advance_block(const source_rows *rows, bool has_four_rows,
                                    const fvi_weighted_windows *const groups[2], int block,
                                    pipeline_state *state)
{
    const fvi_weighted_windows *next = groups[(block + 1) / FVI_GROUP_BLOCKS],
                               *second_next = groups[(block + 2) / FVI_GROUP_BLOCKS];
    const pipeline_state previous = *state;
    uint16x8_t sum;
    state->even_taps = look_up_even_rows(rows, has_four_rows, &previous);
    state->odd_taps = look_up_odd_rows(rows, has_four_rows, &previous);
    state->cells =
        vld1q_u8(rows->patterns_end + second_next->pattern[(block + 2) % FVI_GROUP_BLOCKS]);
    const uint8x16_t *weights = previous.weights;
    sum = vmull_u8(vget_low_u8(previous.even_taps), vget_low_u8(weights[block % 2 ? 2 : 0]));
    sum = vmlal_high_u8(sum, previous.even_taps, weights[block % 2 ? 0 : 2]);
    sum = vmlal_u8(sum, vget_low_u8(previous.odd_taps), vget_low_u8(weights[block % 2 ? 3 : 1]));
    sum = vmlal_high_u8(sum, previous.odd_taps, weights[block % 2 ? 1 : 3]);
    if (block % 2)
        load_weights(next->weights[(block + 1) % FVI_GROUP_BLOCKS / 2], state->weights);
    state->corner = get_corner_offset(rows, second_next, (block + 2) % FVI_GROUP_BLOCKS);
    return sum;
}

FVI_INLINE void sample_groups(const fvi_sample_job *job, bool has_four_rows, size_t first,
                              size_t count, uint8_t *dst)
{
    const fvi_sampler *sampler = job->sampler;
    const fvi_weighted_windows *group =
        (const fvi_weighted_windows *)job->coordinates->weighted + first / FVI_GROUP;
    const source_rows rows = {
        {sampler->rows[0], sampler->rows[1], sampler->rows[2], sampler->rows[3]},
        (int)sampler->src.stride_bytes,
        job->coordinates->patterns_end};
    const fvi_weighted_windows *last = group + count / FVI_GROUP - 1;
    pipeline_state state = {.cells = vld1q_u8(rows.patterns_end + group->pattern[0]),
                            .corner = get_corner_offset(&rows, group, 0)};
    advance_block(&rows, has_four_rows, (const fvi_weighted_windows *[]){group, group},
                  FVI_GROUP_BLOCKS - 1, &state);
    for (const uint8_t *end = dst + count; dst < end; dst += FVI_GROUP, group++) {
        const fvi_weighted_windows *groups[2] = {group, group < last ? group + 1 : last};
        uint16x8_t sums[FVI_GROUP_BLOCKS];
        FVI_UNROLL
        for (int block = 0; block < FVI_GROUP_BLOCKS; block++)
            sums[block] = advance_block(&rows, has_four_rows, groups, block, &state);
        FVI_UNROLL
        for (int block = 0; block < FVI_GROUP_BLOCKS; block++)
            vst1_u8(dst + block * FVI_BLOCK, vqrshrn_n_u16(sums[block], 8));
    }
}

FVI_ARMV7_SCHEDULE_LATE
void fvi_sample_weighted_windows(const fvi_sample_job *job, size_t first, size_t count,
                                 uint8_t *dst)
{
    if (job->coordinates->kind == FVI_FROM_FOUR_ROW_WEIGHTS)
        sample_groups(job, true, first, count, dst);
    else
        sample_groups(job, false, first, count, dst);
}
