/* NEON Hamming distances: popcount(query ^ candidate), from 0 to 256, eight candidates at a
 * time. */
#include "reference/feature/match.h"
#include "kernels/neon.h"

/* Counts of at most 16 are added in pairs three times, to at most 128, and once more widened. */
FVI_INLINE uint16x8_t compute_eight_distances(uint8x16x2_t query, const uint8_t *candidates)
{
    uint8x16_t counts[8];
    FVI_UNROLL
    for (int i = 0; i < 8; i++)
        counts[i] = vaddq_u8(vcntq_u8(veorq_u8(query.val[0], vld1q_u8(candidates + 32 * i))),
                             vcntq_u8(veorq_u8(query.val[1], vld1q_u8(candidates + 32 * i + 16))));
    FVI_UNROLL
    for (int i = 0; i < 4; i++)
        counts[i] = vpaddq_u8(counts[2 * i], counts[2 * i + 1]);
    return vpaddlq_u8(vpaddq_u8(vpaddq_u8(counts[0], counts[1]), vpaddq_u8(counts[2], counts[3])));
}

/* Each lane keeps the two smallest distances of every eighth candidate, and the block of the
 * smallest. */
static void find_nearest_neon(const fv_descriptor *descriptor, const fv_descriptor *items,
                              int first_index, size_t count, fvi_nearest *result)
{
    FVI_ASSERT(count % 8 == 0 && count <= FVI_MAX_COUNT);
    static const uint32_t lanes[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    uint8x16x2_t query = fvi_load_32((const uint8_t *)descriptor);
    const uint8_t *candidates = (const uint8_t *)items, *end = candidates + 32 * count;
    uint16x8_t min_distances = vdupq_n_u16(FVI_NO_DISTANCE), second_distances = min_distances;
    uint16x8_t block = vdupq_n_u16(0), min_block = block;
    for (; candidates < end; candidates += 256) {
        uint16x8_t distances = compute_eight_distances(query, candidates);
        second_distances = vminq_u16(second_distances, vmaxq_u16(distances, min_distances));
        min_block = vbslq_u16(vcltq_u16(distances, min_distances), block, min_block);
        min_distances = vminq_u16(min_distances, distances);
        block = vaddq_u16(block, vdupq_n_u16(1));
    }
    /* A key is the distance, and below it the 18 bits of the index. */
    uint32x4_t keys[2];
    FVI_UNROLL
    for (int i = 0; i < 2; i++) {
        uint32x4_t distances =
            i ? vmovl_high_u16(min_distances) : vmovl_u16(vget_low_u16(min_distances));
        uint32x4_t indices =
            i ? vshll_high_n_u16(min_block, 3) : vshll_n_u16(vget_low_u16(min_block), 3);
        keys[i] = vsliq_n_u32(vorrq_u32(indices, vld1q_u32(lanes + 4 * i)), distances, 18);
    }
    uint32_t key = vminvq_u32(vminq_u32(keys[0], keys[1]));
    uint16x8_t is_nearest = fvi_unzip_low_halves(vceqq_u32(keys[0], vdupq_n_u32(key)),
                                                 vceqq_u32(keys[1], vdupq_n_u32(key)));

    fvi_update_nearest(result, first_index + (int)(key % FVI_MAX_COUNT), (int)(key >> 18));
    result->second_distance =
        fvi_min(result->second_distance,
                vminvq_u16(vbslq_u16(is_nearest, second_distances, min_distances)));
}

FVI_DEFINE_VARIANT(fvi_hamming_nearest, neon, .run = find_nearest_neon, .vector_width = 8);

static int compute_distances_neon(const fv_descriptor *descriptor, const fv_descriptor *items,
                                  size_t count, uint16_t *distances)
{
    uint8x16x2_t query = fvi_load_32((const uint8_t *)descriptor);
    uint16x8_t min_distances = vdupq_n_u16(FVI_NO_DISTANCE);
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        uint16x8_t block = compute_eight_distances(query, (const uint8_t *)(items + i));
        min_distances = vminq_u16(min_distances, block);
        vst1q_u16(distances + i, block);
    }
    int min_distance = vminvq_u16(min_distances);
    for (; i < count; i++) {
        uint8x16x2_t item = fvi_load_32((const uint8_t *)(items + i));
        distances[i] = vaddlvq_u8(vaddq_u8(vcntq_u8(veorq_u8(query.val[0], item.val[0])),
                                           vcntq_u8(veorq_u8(query.val[1], item.val[1]))));
        min_distance = fvi_min(min_distance, distances[i]);
    }
    return min_distance;
}

FVI_DEFINE_VARIANT(fvi_hamming_distances, neon, .run = compute_distances_neon);
