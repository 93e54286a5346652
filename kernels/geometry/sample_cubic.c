/* The NEON bicubic sampler; the contract has its formulas. A batch is located first, which gives
 * each block its fractions, its offsets, and whether it is interior:
 *
 *     offset = (⌊y⌋ − 1)·stride_bytes + (⌊x⌋ − 1)·pixel_bytes
 *
 * That fits S32 for an interior pixel. Other blocks copy patches to the scratch, and are then
 * blended by the same code. */
#include "kernels/geometry/sample_cubic.h"
#include "kernels/geometry/sample_cursor.h"
#include "kernels/geometry/sample_line.h"
#include "kernels/geometry/sample_locate.h"
#include "kernels/geometry/sample_taps.h"

/* Fills the scratch's offsets and fractions, and returns a bit for each block that is not interior.
 */
static uint64_t locate_positions(const fvi_sample_job *job, fvi_positions positions, size_t count)
{
    _Static_assert(FVI_GATHER_BATCH <= 64 * FVI_BLOCK, "each block needs a bit of the result");
    const fv_image *src = &job->sampler->src;
    fvi_sample_scratch *scratch = job->scratch;
    uint32_t stride_bytes = (uint32_t)src->stride_bytes,
             pixel_bytes = (uint32_t)job->sampler->pixel_bytes;
    int loaded_pixels = pixel_bytes == 1 ? 8 : 4;
    /* The counts of interior positions of the top left tap. */
    const uint32x4_t sizes[2] = {vdupq_n_u32((uint32_t)fvi_max(src->width - loaded_pixels + 1, 0)),
                                 vdupq_n_u32((uint32_t)fvi_max(src->height - 3, 0))};
    uint64_t border_blocks = 0;
    for (size_t i = 0; i < count; i += FVI_STRIP) {
        uint32x4_t q8[2][4], is_border[4]; /* [axis][quarter] */
        FVI_EACH (k, 8)
            q8[k / 4][k % 4] =
                (uint32x4_t)vld1q_s32((k < 4 ? positions.x_q8 : positions.y_q8) + i + k % 4 * 4);
        FVI_EACH (k, 4) {
            uint32x4_t left = (uint32x4_t)vsraq_n_s32(vdupq_n_s32(-1), (int32x4_t)q8[0][k], 8),
                       top = (uint32x4_t)vsraq_n_s32(vdupq_n_s32(-1), (int32x4_t)q8[1][k], 8);
            is_border[k] = vorrq_u32(vcgeq_u32(left, sizes[0]), vcgeq_u32(top, sizes[1]));
            vst1q_s32(scratch->offsets + i + 4 * k,
                      (int32x4_t)vmlaq_n_u32(vmulq_n_u32(left, pixel_bytes), top, stride_bytes));
        }
        uint16x8_t low_bits[2][2];
        FVI_EACH (k, 4)
            low_bits[k / 2][k % 2] =
                fvi_unzip_low_halves(q8[k / 2][k % 2 * 2], q8[k / 2][k % 2 * 2 + 1]);
        fvi_store_fractions(low_bits[0], low_bits[1], &scratch->fractions[i / FVI_GROUP],
                            i % FVI_GROUP);
        FVI_EACH (k, 2)
            border_blocks |=
                (uint64_t)fvi_has_set_lane(vorrq_u32(is_border[2 * k], is_border[2 * k + 1]))
                << (i / FVI_BLOCK + k);
    }
    return border_blocks;
}

/* A vector is four consecutive elements of a row of taps. */
FVI_INLINE void blend_floats(const fvi_sampler *sampler, const fvi_cubic_run *run, uint8_t *dst,
                             fv_type type)
{
    for (size_t i = run->first; i < run->end; i++, dst += sampler->pixel_bytes) {
        const fvi_fractions *fractions = &run->fractions[i / FVI_GROUP];
        const uint8_t *src = run->base + run->offsets[i];
        int x_q16 = (fractions->centered_x[i % FVI_GROUP] + 128) << 8 | run->fine_x[i],
            y_q16 = fractions->y[i % FVI_GROUP] << 8 | run->fine_y[i];
        float weights[4], sums[4 * FV_MAX_CHANNELS];
        fvi_compute_cubic_weights(y_q16, weights);
        int channels = sampler->src.channels, k = 0;
        do {
            float32x4_t taps[4];
            FVI_EACH (y, 4) {
                const void *row = src + (ptrdiff_t)y * run->stride_bytes;
                taps[y] = type == FV_F32
                              ? vld1q_f32((const float *)row + 4 * k)
                              : vcvtq_f32_u32(vmovl_u16(vld1_u16((const uint16_t *)row + 4 * k)));
            }
            float32x4_t sum = vaddq_f32(
                vaddq_f32(vmulq_n_f32(taps[0], weights[0]), vmulq_n_f32(taps[1], weights[1])),
                vaddq_f32(vmulq_n_f32(taps[2], weights[2]), vmulq_n_f32(taps[3], weights[3])));
            vst1q_f32(sums + 4 * k, y_q16 ? sum : taps[1]);
        } while (++k < channels);
        fvi_finish_cubic_pixel(sums, x_q16, channels, type, dst);
    }
}

static void blend_run(const fvi_sampler *sampler, const fvi_cubic_run *run, uint8_t *dst)
{
    if (sampler->src.type == FV_U8)
        fvi_blend_cubic_u8(run, sampler->src.channels, dst);
    else if (sampler->src.type == FV_U16)
        blend_floats(sampler, run, dst, FV_U16);
    else
        blend_floats(sampler, run, dst, FV_F32);
}

/* The count of leading blocks, up to `count`, whose taps are all outside the source. */
static size_t count_outside_blocks(const fv_image *src, fvi_positions positions, size_t count)
{
    const int32_t *coordinates[2] = {positions.x_q8, positions.y_q8};
    const uint32x4_t limits[2] = {vdupq_n_u32(256 * ((uint32_t)src->width + 3)),
                                  vdupq_n_u32(256 * ((uint32_t)src->height + 3))};
    size_t block = 0;
    for (; block < count; block++) {
        uint32x4_t is_near[2][2];
        FVI_EACH (i, 4)
            is_near[i / 2][i % 2] = vcltq_u32(
                vaddq_u32((uint32x4_t)vld1q_s32(coordinates[i / 2] + FVI_BLOCK * block + i % 2 * 4),
                          vdupq_n_u32(512)),
                limits[i / 2]);
        uint32x4_t any = vorrq_u32(vandq_u32(is_near[0][0], is_near[1][0]),
                                   vandq_u32(is_near[0][1], is_near[1][1]));
        if (vget_lane_u64((uint64x1_t)vmovn_u32(any), 0))
            break;
    }
    return block;
}

/* Writes the constant to `count` blocks of U8. */
static void fill_blocks(const fvi_sampler *sampler, size_t count, uint8_t *dst)
{
    size_t bytes = sampler->pixel_bytes;
    uint8x16_t pattern = vld1q_u8(sampler->constant);
    if (bytes == 1)
        memset(dst, sampler->constant[0], FVI_BLOCK * count);
    for (; bytes > 1 && count > 0; count--, dst += FVI_BLOCK * bytes) {
        vst1q_u8(dst, pattern);
        if (bytes == 4) {
            vst1q_u8(dst + 16, pattern);
        } else if (bytes == 3) {
            memcpy(dst + 12, sampler->constant, 12);
        }
    }
}

/* Samples the pixels of `run`, whose first is at `dst`, from patches that have the border applied.
 */
static void sample_border_run(const fvi_sample_job *job, fvi_positions positions, fvi_cubic_run run,
                              uint8_t *dst)
{
    const fvi_sampler *sampler = job->sampler;
    size_t pixel_bytes = sampler->pixel_bytes;
    /* Only a U8 blend of constants is exactly the constant. */
    bool is_u8 = sampler->src.type == FV_U8;
    run.base = (const uint8_t *)job->scratch->taps;
    for (size_t end = run.end; run.first < end;
         dst += (run.end - run.first) * pixel_bytes, run.first = run.end) {
        fvi_positions block_positions = fvi_offset_positions(positions, run.first);
        size_t outside_count = is_u8 && sampler->mode == FV_BORDER_CONSTANT
                                   ? count_outside_blocks(&sampler->src, block_positions,
                                                          (end - run.first) / FVI_BLOCK)
                                   : 0;
        run.end = run.first + FVI_BLOCK * fvi_max_size(outside_count, 1);
        if (outside_count) {
            fill_blocks(sampler, outside_count, dst);
            continue;
        }
        run.stride_bytes = (ptrdiff_t)fvi_stage_cubic_patches(job, block_positions);
        FVI_EACH (i, FVI_BLOCK)
            job->scratch->offsets[run.first + i] = (int32_t)(4 * i * (size_t)run.stride_bytes);
        blend_run(sampler, &run, dst);
        for (size_t i = 0; !is_u8 && i < FVI_BLOCK; i++)
            if (block_positions.x_q8[i] == FVI_INVALID_COORDINATE)
                memcpy(dst + i * pixel_bytes, sampler->constant, pixel_bytes);
    }
}

/* The first `count` pixels that the scratch locates, in the source and without fine bits. */
static fvi_cubic_run make_run(const fvi_sample_job *job, size_t count)
{
    static const uint8_t zeros[FVI_GATHER_BATCH];
    const fv_image *src = &job->sampler->src;
    return (fvi_cubic_run){src->data,
                           src->stride_bytes,
                           job->scratch->offsets,
                           job->scratch->fractions,
                           zeros,
                           zeros,
                           0,
                           count};
}

static void sample_batch(const fvi_sample_job *job, size_t first, size_t count, uint8_t *dst)
{
    fvi_positions positions = fvi_read_positions(job, first, count);
    uint64_t border_blocks = locate_positions(job, positions, count);
    fvi_cubic_run run = make_run(job, 0);
    if (positions.fine_x) {
        run.fine_x = positions.fine_x;
        run.fine_y = positions.fine_y;
    }
    for (; run.first < count; run.first = run.end) {
        uint64_t remaining_bits = border_blocks >> run.first / FVI_BLOCK;
        bool is_border = remaining_bits & 1;
        uint64_t other_blocks = is_border ? ~remaining_bits : remaining_bits;
        run.end =
            other_blocks
                ? fvi_min_size(run.first + FVI_BLOCK * (size_t)__builtin_ctzll(other_blocks), count)
                : count;
        uint8_t *run_dst = dst + run.first * job->sampler->pixel_bytes;
        if (is_border)
            sample_border_run(job, positions, run, run_dst);
        else
            blend_run(job->sampler, &run, run_dst);
    }
}

/* The interior of a line needs no positions and no bounds tests. */
static void sample_line_batch(const fvi_sample_job *job, size_t first, size_t count, uint8_t *dst)
{
    const fvi_sampler *sampler = job->sampler;
    fvi_locate_line(job, first, count,
                    -(int32_t)(sampler->src.stride_bytes + (ptrdiff_t)sampler->pixel_bytes));
    fvi_cubic_run run = make_run(job, count);
    blend_run(sampler, &run, dst);
}

static void sample_cubic_chunk(const fvi_sample_job *job, size_t first, size_t count, uint8_t *dst)
{
    FVI_ASSERT(count % FVI_GROUP == 0 && count <= FVI_CHUNK);
    if (job->coordinates->kind == FVI_FROM_INVALID) {
        fvi_sample_constant(job->sampler, count, dst);
        return;
    }
    size_t line_start = 0, line_end = 0;
    if (fvi_is_line(job, count)) {
        line_end = fvi_find_line(job, first, count, &line_start);
        line_end += line_start;
    }
    for (size_t i = 0, end; i < count; i = end) {
        bool is_in_line = i >= line_start && i < line_end;
        end = fvi_min_size(i + FVI_GATHER_BATCH, is_in_line       ? line_end
                                                 : i < line_start ? line_start
                                                                  : count);
        (is_in_line ? sample_line_batch : sample_batch)(job, first + i, end - i,
                                                        dst + i * job->sampler->pixel_bytes);
    }
}

FVI_DEFINE_VARIANT(fvi_sample_cubic, neon, .run = sample_cubic_chunk, .vector_width = FVI_GROUP);
