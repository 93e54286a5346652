/* Samples from float maps in one pass. Vector instructions locate a strip while scalar ones load
 * the pixels of the strip before it, so the two kinds issue together. */
#include "kernels/geometry/sample_direct.h"
#include "kernels/geometry/sample_cursor.h"
#include "kernels/geometry/sample_taps.h"

#ifdef __aarch64__

typedef struct {
    fvi_cursor cursor;
    float32x4_t limits[2]; /* on each axis, coordinates from 0 and below this are interior */
    int16x4_t steps_bytes; /* of a column and of a row */
    int32_t *offsets;      /* of the strip that was located last */
} map_reader;

/* Coordinates are rounded to multiples of `unit`. */
FVI_INLINE map_reader make_reader(fvi_coordinate_kind kind, const fvi_sample_job *job, size_t first,
                                  float unit)
{
    const fvi_sampler *sampler = job->sampler;
    const int sizes[2] = {sampler->interior_width, sampler->interior_height};
    map_reader reader = {
        fvi_make_cursor(kind, false, job->coordinates, first),
        .steps_bytes = {(int16_t)sampler->pixel_bytes, (int16_t)sampler->src.stride_bytes},
        .offsets = job->scratch->offsets};
    FVI_EACH (axis, 2)
        reader.limits[axis] = vdupq_n_f32(sizes[axis] ? (float)sizes[axis] - unit / 2 : 0);
    return reader;
}

/* Loads the next strip's coordinates, and returns whether all of them are interior. */
FVI_INLINE bool read_strip(map_reader *reader, float32x4x2_t entries[4])
{
    uint32x4_t is_outside[2];
    FVI_EACH (v, 4)
        entries[v] = fvi_load_map_entries(&reader->cursor);
    FVI_EACH (axis, 2) {
        uint32x4_t bits[4];
        FVI_EACH (v, 4)
            bits[v] = (uint32x4_t)entries[v].val[axis];
        is_outside[axis] = fvi_find_outside_entries(bits, bits + 2, reader->limits[axis]);
    }
    return !vget_lane_u64((uint64x1_t)vaddhn_u32(is_outside[0], is_outside[1]), 0);
}

FVI_INLINE void store_offsets(const map_reader *reader, const int32x4_t offsets[4])
{
    FVI_EACH (v, 4)
        vst1q_s32(reader->offsets + 4 * v, offsets[v]);
}

/* ---- Nearest ---- */

FVI_INLINE bool locate_pixels(map_reader *reader, size_t pixel_bytes, int32x4_t offsets[4])
{
    float32x4x2_t entries[4];
    bool is_interior = read_strip(reader, entries);
    FVI_EACH (block, 2) {
        uint32x4_t pixels[2][2];
        int16x8_t narrow_pixels[2];
        FVI_EACH (axis, 2) {
            FVI_EACH (half, 2)
                pixels[axis][half] = vcvtaq_u32_f32(entries[2 * block + half].val[axis]);
            narrow_pixels[axis] = (int16x8_t)fvi_unzip_low_halves(pixels[axis][0], pixels[axis][1]);
        }
        int32x4_t low = (int32x4_t)pixels[0][0], high = (int32x4_t)pixels[0][1];
        if (pixel_bytes > 1) {
            low = vmull_lane_s16(vget_low_s16(narrow_pixels[0]), reader->steps_bytes, 0);
            high = vmull_high_lane_s16(narrow_pixels[0], reader->steps_bytes, 0);
        }
        offsets[2 * block] =
            vmlal_lane_s16(low, vget_low_s16(narrow_pixels[1]), reader->steps_bytes, 1);
        offsets[2 * block + 1] =
            vmlal_high_lane_s16(high, narrow_pixels[1], reader->steps_bytes, 1);
    }
    return is_interior;
}

FVI_INLINE uint32_t load_two_bytes(const uint8_t *src)
{
    uint16_t bytes;
    memcpy(&bytes, src, sizeof bytes);
    return bytes;
}

/* Pixels of one or two bytes are packed into words. One of three bytes moves as a word, and the
 * next pixel overwrites the excess. */
FVI_INLINE void copy_strip(const uint8_t *base, const int32_t *offsets, size_t pixel_bytes,
                           uint8_t *dst)
{
    const size_t word_pixels = 4 / pixel_bytes, word_count = FVI_BLOCK / word_pixels;
    FVI_EACH (block, 2) {
        uint32_t words[FVI_BLOCK] = {0};
        FVI_EACH (k, FVI_BLOCK) {
            const uint8_t *src = base + *offsets++;
            if (pixel_bytes > 2)
                memcpy(words + k, src, sizeof *words);
            else
                words[k / word_pixels] |= (pixel_bytes == 1 ? *src : load_two_bytes(src))
                                          << k % word_pixels * 8 * pixel_bytes;
        }
        FVI_EACH (k, word_count) {
            memcpy(dst, words + k, sizeof *words);
            dst += word_pixels * pixel_bytes;
        }
    }
}

FVI_INLINE size_t sample_nearest(fvi_coordinate_kind kind, size_t pixel_bytes,
                                 const fvi_sample_job *job, size_t first, size_t count,
                                 uint8_t *dst)
{
    const uint8_t *base = job->sampler->src.data;
    map_reader reader = make_reader(kind, job, first, 1);
    int32x4_t offsets[4];
    size_t done_count = 0;
    bool is_interior = locate_pixels(&reader, pixel_bytes, offsets);
    store_offsets(&reader, offsets);
    for (; is_interior && done_count + FVI_STRIP < count; done_count += FVI_STRIP) {
        is_interior = locate_pixels(&reader, pixel_bytes, offsets);
        copy_strip(base, reader.offsets, pixel_bytes, dst + done_count * pixel_bytes);
        store_offsets(&reader, offsets);
    }
    if (!is_interior)
        return done_count;
    /* No pixel follows the last strip, so it must not write any excess. */
    fvi_gather_pixels(base, pixel_bytes, reader.offsets, FVI_STRIP, dst + done_count * pixel_bytes);
    return count;
}

FVI_INLINE size_t sample_nearest_by_size(fvi_coordinate_kind kind, const fvi_sample_job *job,
                                         size_t first, size_t count, uint8_t *dst)
{
    switch (job->sampler->pixel_bytes) {
    case 1: return sample_nearest(kind, 1, job, first, count, dst);
    case 2: return sample_nearest(kind, 2, job, first, count, dst);
    case 3: return sample_nearest(kind, 3, job, first, count, dst);
    default: return sample_nearest(kind, 4, job, first, count, dst);
    }
}

/* ---- Bilinear U8 grey, with the formula and ranges of bilinear.h ---- */

typedef struct {
    uint8x16_t x, y;
} strip_fractions;

/* The bits of 2¹⁵ plus a coordinate end in its Q8 value. Those above the fraction add this to each
 * offset. */
enum { OFFSET_BIAS = 0x470000 };

FVI_INLINE bool locate_taps(map_reader *reader, int32x4_t offsets[4], strip_fractions *fractions)
{
    float32x4x2_t entries[4];
    uint32x4_t q8[2][4];
    uint8x16_t low_bytes[2];
    bool is_interior = read_strip(reader, entries);
    FVI_EACH (axis, 2) {
        FVI_EACH (v, 4)
            q8[axis][v] = (uint32x4_t)vaddq_f32(entries[v].val[axis], vdupq_n_f32(0x1p15f));
        low_bytes[axis] = fvi_unzip_low_bytes(fvi_unzip_low_halves(q8[axis][0], q8[axis][1]),
                                              fvi_unzip_low_halves(q8[axis][2], q8[axis][3]));
    }
    FVI_EACH (v, 4) {
        int32x4_t row_offsets =
            vmull_lane_s16((int16x4_t)vshrn_n_u32(q8[1][v], 8), reader->steps_bytes, 1);
        offsets[v] = (int32x4_t)vsraq_n_u32((uint32x4_t)row_offsets, q8[0][v], 8);
    }
    *fractions = (strip_fractions){low_bytes[0], low_bytes[1]};
    return is_interior;
}

/* Copies each pixel's left and right taps, from the top row and then from the bottom row. */
FVI_INLINE void stage_taps(const uintptr_t rows[2], const int32_t *offsets, uint8_t *taps)
{
    FVI_EACH (block, 2) {
        uint64_t words[2][2] = {{0}};
        FVI_EACH (k, FVI_BLOCK) {
            ptrdiff_t offset = *offsets++;
            FVI_EACH (y, 2) {
                /* NOLINTNEXTLINE(performance-no-int-to-ptr): a biased row is outside the image */
                uint64_t pair = load_two_bytes((const uint8_t *)(rows[y] + (uintptr_t)offset));
                words[y][k / 4] |= pair << k % 4 * 16;
            }
        }
        FVI_EACH (y, 2)
            FVI_EACH (k, 2)
                memcpy(taps + 32 * y + 16 * block + 8 * k, &words[y][k], sizeof **words);
    }
}

FVI_INLINE uint8x16_t blend_strip(const uint8_t *taps, strip_fractions fractions)
{
    uint8x16x2_t top = vld2q_u8(taps), bottom = vld2q_u8(taps + 2 * FVI_STRIP);
    uint16x8x2_t left = fvi_blend_v(top.val[0], bottom.val[0], fractions.y),
                 right = fvi_blend_v(top.val[1], bottom.val[1], fractions.y);
    uint8x16x2_t centered_x_q16 = vzipq_u8(vdupq_n_u8(0), veorq_u8(fractions.x, vdupq_n_u8(128)));
    fvi_bilinear_partial blends[2];
    FVI_EACH (block, 2)
        blends[block] =
            fvi_blend_h(left.val[block], right.val[block], (int16x8_t)centered_x_q16.val[block]);
    return fvi_finish_blends(blends[0], blends[1]);
}

/* An iteration blends one strip, stages the next one's taps and locates a third. */
FVI_INLINE size_t sample_bilinear(fvi_coordinate_kind kind, const fvi_sample_job *job, size_t first,
                                  size_t count, uint8_t *dst)
{
    const uintptr_t rows[2] = {(uintptr_t)job->sampler->rows[0] - OFFSET_BIAS,
                               (uintptr_t)job->sampler->rows[1] - OFFSET_BIAS};
    map_reader reader = make_reader(kind, job, first, 0x1p-8f);
    uint8_t *taps = job->scratch->taps[0];
    int32x4_t offsets[4];
    strip_fractions staged, located;
    if (!locate_taps(&reader, offsets, &staged))
        return 0;
    store_offsets(&reader, offsets);
    bool is_interior = locate_taps(&reader, offsets, &located);
    stage_taps(rows, reader.offsets, taps);
    store_offsets(&reader, offsets);
    size_t done_count = 0;
    for (; is_interior && done_count + 2 * FVI_STRIP < count; done_count += FVI_STRIP) {
        uint8x16_t pixels = blend_strip(taps, staged);
        staged = located;
        is_interior = locate_taps(&reader, offsets, &located);
        stage_taps(rows, reader.offsets, taps);
        store_offsets(&reader, offsets);
        vst1q_u8(dst + done_count, pixels);
    }
    vst1q_u8(dst + done_count, blend_strip(taps, staged));
    if (!is_interior)
        return done_count + FVI_STRIP;
    stage_taps(rows, reader.offsets, taps);
    vst1q_u8(dst + done_count + FVI_STRIP, blend_strip(taps, located));
    return count;
}

FVI_AARCH64_OPTIONS("no-tree-reassoc", "no-sched-pressure")
static FVI_NOINLINE size_t sample_bilinear_map(const fvi_sample_job *job, size_t first,
                                               size_t count, uint8_t *dst)
{
    return job->coordinates->kind == FVI_FROM_PLANES
               ? sample_bilinear(FVI_FROM_PLANES, job, first, count, dst)
               : sample_bilinear(FVI_FROM_PAIRS, job, first, count, dst);
}

/* Reassociation would turn each chain of ORs, whose shifts are free, into a tree. */
FVI_AARCH64_OPTIONS("no-tree-reassoc")
size_t fvi_sample_directly(const fvi_sample_job *job, size_t first, size_t count, uint8_t *dst)
{
    if (job->sampler->precision == FVI_FRACTION_Q8)
        return sample_bilinear_map(job, first, count, dst);
    return job->coordinates->kind == FVI_FROM_PLANES
               ? sample_nearest_by_size(FVI_FROM_PLANES, job, first, count, dst)
               : sample_nearest_by_size(FVI_FROM_PAIRS, job, first, count, dst);
}

#endif
