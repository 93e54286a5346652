/* The farthest point from a segment. Float lanes are a conservative prefilter for the scalar
 * variant.
 *
 * For an offset o from the segment's start and its unit vector u, the squared distance is
 *     (o × u)² + (o·u − clamp(o·u, 0, length))².
 * No operand exceeds the diameter, and 16 roundings of 2⁻²⁴ of it bound a distance's error. A point
 * is selected within twice that of the maximum distance, and 2⁻⁵⁰ more for subnormals that Armv7
 * flushes. */
#include "reference/shape/simplify.h"
#include "kernels/shape/points.h"

enum { BLOCK_POINTS = 16, CHUNK_BLOCKS = 16, MIN_POINTS = 6 };

typedef struct {
    fv_point origin, axis;
    float length;
} float_segment;

/* The bits of squared distances, which order as unsigned integers. */
typedef struct {
    uint32x4_t maximum;
    uint32_t values[BLOCK_POINTS];
} distance_block;

/* Measures the points from `first`, and returns the maximum. A vector that would pass `end`
 * takes the four points before it. Each step covers a whole block, which hides its latency. */
FVI_INLINE uint32_t measure_blocks(fv_polygon polygon, float_segment segment, int first, int end,
                                   distance_block *blocks, int block_count)
{
    uint32x4_t maximum = vdupq_n_u32(0);
    for (distance_block *block = blocks; block < blocks + block_count;
         block++, first += BLOCK_POINTS) {
        float32x4x2_t offsets[4];
        float32x4_t along[4], perpendicular[4];
        uint32x4_t squared[4];
        FVI_EACH (i, 4)
            offsets[i] =
                fvi_load_offsets(&polygon, fvi_min(first + 4 * (int)i, end - 4), segment.origin);
        FVI_EACH (i, 4) {
            float32x4_t x = offsets[i].val[0], y = offsets[i].val[1];
            along[i] = vaddq_f32(vmulq_n_f32(x, segment.axis.x), vmulq_n_f32(y, segment.axis.y));
            perpendicular[i] =
                vsubq_f32(vmulq_n_f32(x, segment.axis.y), vmulq_n_f32(y, segment.axis.x));
        }
        FVI_EACH (i, 4)
            along[i] = vsubq_f32(along[i], vminq_f32(vmaxq_f32(along[i], vdupq_n_f32(0)),
                                                     vdupq_n_f32(segment.length)));
        FVI_EACH (i, 4)
            squared[i] = fvi_compute_squared_lengths(perpendicular[i], along[i]);
        FVI_EACH (i, 4)
            vst1q_u32(block->values + 4 * i, squared[i]);
        block->maximum =
            vmaxq_u32(vmaxq_u32(squared[0], squared[1]), vmaxq_u32(squared[2], squared[3]));
        maximum = vmaxq_u32(maximum, block->maximum);
    }
    return vmaxvq_u32(maximum);
}

/* Not inlined, so that the loop keeps its constants in registers that calls would overwrite. */
__attribute__((noinline)) static uint32_t measure_chunk(const fv_polygon *polygon,
                                                        const float_segment *segment, int first,
                                                        int end, distance_block *blocks,
                                                        int block_count)
{
    if (polygon->type == FV_S32)
        return measure_blocks((fv_polygon){polygon->points, 0, FV_S32}, *segment, first, end,
                              blocks, block_count);
    return measure_blocks((fv_polygon){polygon->points, 0, FV_F32}, *segment, first, end, blocks,
                          block_count);
}

static int find_farthest(fvi_farthest_search *search, int first, int end)
{
    if (end - first < MIN_POINTS)
        return fvi_find_farthest_scalar.run(search, first, end);
    fvi_vector edge = fvi_subtract_vectors(search->end, search->start);
    double length = __builtin_sqrt(fvi_compute_dot(edge, edge)),
           scale = length > 0 ? 1 / length : 0;
    const float_segment segment = {
        {(float)search->start.x, (float)search->start.y},
        {length > 0 ? (float)(edge.x * scale) : 1, (float)(edge.y * scale)},
        (float)length};
    double origin_error = __builtin_fabs(search->start.x - segment.origin.x) +
                          __builtin_fabs(search->start.y - segment.origin.y);
    float margin = (float)(search->diameter * 0x1p-19 + 3 * origin_error) + 0x1p-50f;
    int farthest = -1;
    while (first < end) {
        distance_block blocks[CHUNK_BLOCKS];
        int block_count = fvi_min((end - first - 1) / BLOCK_POINTS + 1, CHUNK_BLOCKS);
        float maximum = fvi_bitcast_to_f32(
            measure_chunk(search->polygon, &segment, first, end, blocks, block_count));
        float root = __builtin_sqrtf(
                         maximum > search->squared_limit ? maximum : (float)search->squared_limit) -
                     margin;
        uint32_t limit = root > 0 ? fvi_bitcast_to_u32(root * root) : 0;
        for (const distance_block *block = blocks; block < blocks + block_count;
             block++, first += BLOCK_POINTS) {
            if (!fvi_has_set_lane(vcgeq_u32(block->maximum, vdupq_n_u32(limit))))
                continue;
            for (int i = 0; i < BLOCK_POINTS && first + (i & ~3) < end; i++) {
                if (block->values[i] < limit)
                    continue;
                int index = fvi_min(first + (i & ~3), end - 4) + i % 4;
                if (fvi_find_farthest_scalar.run(search, index, index + 1) >= 0)
                    farthest = index;
            }
        }
    }
    return farthest;
}

FVI_DEFINE_VARIANT(fvi_find_farthest, neon, .run = find_farthest);
