/* The taps of bicubic pixels that are not interior. Offsets are in bytes, and fit 32 bits. */
#include "kernels/geometry/sample_border.h"
#include "kernels/geometry/sample_cubic.h"
#include "kernels/geometry/sample_taps.h"

/* For each axis and tap of four pixels: its offset, and whether it is the border's constant. */
typedef struct {
    int32x4_t offsets[2][4];
    uint32x4_t is_outside[2][4];
} tap_positions;

static void locate_taps(const fvi_border_axis axes[2], fv_border_mode mode, fvi_positions positions,
                        tap_positions *taps)
{
    for (size_t axis = 0; axis < 2; axis++) {
        int32x4_t first =
            vsraq_n_s32(vdupq_n_s32(-1), vld1q_s32(axis ? positions.y_q8 : positions.x_q8), 8);
        int32x4_t *offsets = taps->offsets[axis];
        uint32x4_t *is_outside = taps->is_outside[axis];
        if (fvi_is_periodic_border(mode)) {
            fvi_fold_indices(&axes[axis], FV_BORDER_WRAP, first, 4, offsets, is_outside);
            continue;
        }
        /* The constant's taps are clamped too, so that every offset is inside the source. */
        fvi_fold_indices(&axes[axis], FV_BORDER_REPLICATE, first, 4, offsets, is_outside);
        FVI_EACH (k, 4)
            if (mode == FV_BORDER_CONSTANT)
                is_outside[k] = vcgtq_u32((uint32x4_t)vaddq_s32(first, vdupq_n_s32((int32_t)k)),
                                          (uint32x4_t)axes[axis].last);
    }
    uint32x4_t is_invalid =
        vceqq_s32(vld1q_s32(positions.x_q8), vdupq_n_s32(FVI_INVALID_COORDINATE));
    FVI_EACH (k, 4)
        taps->is_outside[0][k] = vorrq_u32(taps->is_outside[0][k], is_invalid);
}

/* The low bytes of four vectors, as a word for each pixel. */
FVI_INLINE uint8x16_t pack_taps(const uint32x4_t taps[4])
{
    return (uint8x16_t)vsliq_n_u32(vsliq_n_u32(taps[0], taps[1], 8),
                                   vsliq_n_u32(taps[2], taps[3], 8), 16);
}

/* For pixels of up to 4 bytes, in rows of 16 or more. In every mode, a tap is in the 16 bytes that
 * start at the leftmost tap or in those that end at the rightmost, so one lookup gives a row. */
static void look_up_patches(const fvi_sampler *sampler, const tap_positions *taps, uint8_t *patches)
{
    static const uint8_t taps_by_byte[4][16] = {{0, 1, 2, 3},
                                                {0, 0, 1, 1, 2, 2, 3, 3},
                                                {0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3},
                                                {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3}};
    const uint8x16_t lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    int32_t pixel_bytes = (int32_t)sampler->pixel_bytes, row_offsets[4][4], window_offsets[2][4];
    const int32x4_t *columns = taps->offsets[0];
    int32x4_t max_index = vdupq_n_s32(16 - pixel_bytes);
    int32x4_t left =
                  vminq_s32(vminq_s32(columns[0], columns[1]), vminq_s32(columns[2], columns[3])),
              right =
                  vmaxq_s32(vmaxq_s32(columns[0], columns[1]), vmaxq_s32(columns[2], columns[3]));
    left = vminq_s32(left, vdupq_n_s32(sampler->src.width * pixel_bytes - 16));
    right = vmaxq_s32(vsubq_s32(right, max_index), vdupq_n_s32(0));
    vst1q_s32(window_offsets[0], left);
    vst1q_s32(window_offsets[1], right);
    uint32x4_t indices[4];
    FVI_EACH (k, 4) {
        int32x4_t left_index = vsubq_s32(columns[k], left),
                  right_index = vaddq_s32(vsubq_s32(columns[k], right), vdupq_n_s32(16));
        indices[k] =
            (uint32x4_t)vbslq_s32(vcleq_s32(left_index, max_index), left_index, right_index);
        vst1q_s32(row_offsets[k], taps->offsets[1][k]);
    }
    /* An index of 255 leaves the constant. */
    uint8x16_t starts = vorrq_u8(pack_taps(indices), pack_taps(taps->is_outside[0])),
               outside_rows = pack_taps(taps->is_outside[1]),
               constant = vld1q_u8(sampler->constant),
               tap = vld1q_u8(taps_by_byte[pixel_bytes - 1]),
               byte_in_pixel = vmlsq_u8(lanes, tap, vdupq_n_u8((uint8_t)pixel_bytes));
    const uint8_t *data = sampler->src.data;
    for (size_t i = 0; i < 4; i++, patches += 64) {
        uint8x16_t order = vqaddq_u8(vqtbl1q_u8(starts, tap), byte_in_pixel), rows[4];
        FVI_EACH (y, 4) {
            const uint8_t *row = data + row_offsets[y][i];
            uint8x16x2_t windows = {
                {vld1q_u8(row + window_offsets[0][i]), vld1q_u8(row + window_offsets[1][i])}};
            rows[y] = vqtbx2q_u8(constant, windows, vorrq_u8(order, vdupq_n_u8(outside_rows[y])));
        }
        fvi_store_vectors(patches, rows, 4);
        starts = vextq_u8(starts, starts, 4);
        outside_rows = vextq_u8(outside_rows, outside_rows, 4);
    }
}

/* For any pixels: each tap is one copy. */
static void copy_patches(const fvi_sample_job *job, const tap_positions *taps, uint8_t *patches)
{
    int32_t offsets[4][16];
    for (size_t i = 0; i < 4; i++) {
        int32x4_t columns = {taps->offsets[0][0][i], taps->offsets[0][1][i], taps->offsets[0][2][i],
                             taps->offsets[0][3][i]};
        uint32x4_t is_outside = {taps->is_outside[0][0][i], taps->is_outside[0][1][i],
                                 taps->is_outside[0][2][i], taps->is_outside[0][3][i]};
        FVI_EACH (y, 4)
            vst1q_s32(offsets[i] + 4 * y,
                      vbslq_s32(vorrq_u32(is_outside, vdupq_n_u32(taps->is_outside[1][y][i])),
                                vdupq_n_s32(FVI_OUTSIDE_OFFSET),
                                vaddq_s32(columns, vdupq_n_s32(taps->offsets[1][y][i]))));
    }
    const fvi_sampler *sampler = job->sampler;
    fvi_copy_pixels_or_constant(sampler->src.data, sampler->constant, sampler->pixel_bytes,
                                (const int32_t *)offsets, 64, patches);
}

size_t fvi_stage_cubic_patches(const fvi_sample_job *job, fvi_positions positions)
{
    _Static_assert(sizeof job->scratch->taps >= (size_t)(16 * FVI_BLOCK + 1) * FVI_MAX_SAMPLE_BYTES,
                   "a block's patches must fit");
    const fvi_sampler *sampler = job->sampler;
    size_t pixel_bytes = sampler->pixel_bytes;
    bool uses_lookups = pixel_bytes <= 4 && (size_t)sampler->src.width * pixel_bytes >= 16;
    size_t stride_bytes = uses_lookups ? 16 : 4 * pixel_bytes;
    const fvi_border_axis axes[2] = {
        fvi_make_border_axis(sampler->mode, sampler->src.width, (ptrdiff_t)pixel_bytes),
        fvi_make_border_axis(sampler->mode, sampler->src.height, sampler->src.stride_bytes)};
    for (size_t i = 0; i < FVI_BLOCK; i += 4) {
        tap_positions taps;
        locate_taps(axes, sampler->mode, fvi_offset_positions(positions, i), &taps);
        uint8_t *patches = (uint8_t *)job->scratch->taps + 4 * i * stride_bytes;
        if (uses_lookups)
            look_up_patches(sampler, &taps, patches);
        else
            copy_patches(job, &taps, patches);
    }
    return stride_bytes;
}
