/* A cost is the sum over a block of min(|left − right|, max_difference). That limit is at most 127
 * and at most 65535 / block_size², so a column's change fits a signed byte and a cost 16 bits. */
#include "reference/stereo/stereo_bm.h"
#include "kernels/neon.h"

static void prefilter_row(const uint8_t *const rows[3], uint8_t *dst, size_t count, int cap)
{
    const uint8_t *above = rows[0], *center = rows[1], *below = rows[2];
    int8x16_t high = vdupq_n_s8((int8_t)cap), low = vnegq_s8(high);
    for (size_t start = 0; start < count; start += 16) {
        size_t x = fvi_min_size(start, count - 16);
        uint16x8x2_t middle = fvi_subtract_wide(vld1q_u8(center + x + 2), vld1q_u8(center + x));
        uint16x8x2_t sum =
            fvi_add_pairs(fvi_subtract_wide(vld1q_u8(above + x + 2), vld1q_u8(above + x)),
                          fvi_subtract_wide(vld1q_u8(below + x + 2), vld1q_u8(below + x)));
        sum = fvi_add_pairs(sum, fvi_add_pairs(middle, middle));
        int8x16_t gradient =
            vqmovn_high_s16(vqmovn_s16((int16x8_t)sum.val[0]), (int16x8_t)sum.val[1]);
        vst1q_u8(dst + x, (uint8x16_t)vaddq_s8(vminq_s8(vmaxq_s8(gradient, low), high), high));
    }
}
FVI_DEFINE_VARIANT(fvi_bm_prefilter, neon, .run = prefilter_row, .vector_width = 16);

/* The change of a column's cost, for 16 indices. */
FVI_INLINE int8x16_t compute_delta(uint8x16_t entering_left, const uint8_t *entering_right,
                                   uint8x16_t leaving_left, const uint8_t *leaving_right,
                                   uint8x16_t max_difference, bool is_small)
{
    uint8x16_t added = vabdq_u8(entering_left, vld1q_u8(entering_right));
    uint8x16_t removed = vabdq_u8(leaving_left, vld1q_u8(leaving_right));
    if (!is_small) {
        added = vminq_u8(added, max_difference);
        removed = vminq_u8(removed, max_difference);
    }
    return (int8x16_t)vsubq_u8(added, removed);
}

/* Slides a group's running sums over four columns, and adds them to `costs`. Returns the minimum
 * costs, in two lanes for each pixel. With `is_small`, no difference needs clipping and the
 * difference of two deltas fits a byte. */
FVI_INLINE uint16x8_t update_quad(int16x8_t running[2], const int8x16_t deltas[4],
                                  const int8_t *oldest, int8_t *newest, uint16_t *costs,
                                  bool is_small)
{
    uint16x8_t sums[4][2], lanes[4];
    FVI_EACH (i, 4) {
        int8x16_t expired = vld1q_s8(oldest + FVI_BM_DELTA_BYTES * i);
        if (is_small) {
            int8x16_t change = vsubq_s8(deltas[i], expired);
            running[0] = vaddw_s8(running[0], vget_low_s8(change));
            running[1] = vaddw_high_s8(running[1], change);
        } else {
            running[0] =
                vaddq_s16(running[0], vsubl_s8(vget_low_s8(deltas[i]), vget_low_s8(expired)));
            running[1] = vaddq_s16(running[1], vsubl_high_s8(deltas[i], expired));
        }
        FVI_EACH (half, 2)
            sums[i][half] =
                vaddq_u16(vld1q_u16(costs + 16 * i + 8 * half), (uint16x8_t)running[half]);
        lanes[i] = vminq_u16(sums[i][0], sums[i][1]);
    }
    /* A block is at least 5 wide, so these four columns read none of their own deltas. */
    FVI_EACH (i, 4)
        vst1q_s8(newest + FVI_BM_DELTA_BYTES * i, deltas[i]);
    FVI_EACH (i, 8)
        vst1q_u16(costs + 8 * i, sums[i / 2][i % 2]);
    return vpminq_u16(vpminq_u16(lanes[0], lanes[1]), vpminq_u16(lanes[2], lanes[3]));
}

/* One group, or two that share the broadcasts of left pixels. */
FVI_INLINE void update_groups(const fvi_bm_row *row, fvi_bm_pair entering, fvi_bm_pair leaving,
                              size_t first, size_t group_count, bool is_small)
{
    size_t count = row->count;
    uint16_t *costs[2], *minima = row->minima + first * count, *end = minima + count;
    const int8_t *oldest = row->deltas;
    int8_t *newest = row->deltas + FVI_BM_DELTA_BYTES;
    uint8x16_t max_difference = vdupq_n_u8((uint8_t)row->max_difference);
    int16x8_t running[2][2] = {0};
    const uint8_t *new_left = entering.left, *new_right = entering.right + 16 * first;
    const uint8_t *old_left = leaving.left, *old_right = leaving.right + 16 * first;
    FVI_EACH (g, group_count) {
        costs[g] = fvi_get_bm_cost(row, 0, 16 * (first + g));
        vst1q_s8(row->deltas + 16 * g, vdupq_n_s8(0));
    }
    for (size_t i = row->block_size - 1; i > 0; i--, newest += FVI_BM_DELTA_BYTES) {
        FVI_EACH (g, group_count) {
            int8x16_t delta =
                compute_delta(vld1q_dup_u8(new_left), new_right + 16 * g, vld1q_dup_u8(old_left),
                              old_right + 16 * g, max_difference, is_small);
            vst1q_s8(newest + 16 * g, delta);
            running[g][0] = vaddw_s8(running[g][0], vget_low_s8(delta));
            running[g][1] = vaddw_high_s8(running[g][1], delta);
        }
        new_left++, new_right++, old_left++, old_right++;
    }
    for (; minima < end; minima += 4) {
        int8x16_t deltas[2][4];
        FVI_EACH (i, 4) {
            uint8x16_t added = vld1q_dup_u8(new_left + i), removed = vld1q_dup_u8(old_left + i);
            FVI_EACH (g, group_count)
                deltas[g][i] = compute_delta(added, new_right + 16 * g + i, removed,
                                             old_right + 16 * g + i, max_difference, is_small);
        }
        uint16x8_t quads[2];
        FVI_EACH (g, group_count) {
            quads[g] = update_quad(running[g], deltas[g], oldest + 16 * g, newest + 16 * g,
                                   costs[g], is_small);
            costs[g] += 64;
        }
        uint16x8_t group_minima = vpminq_u16(quads[0], quads[group_count - 1]);
        FVI_EACH (g, group_count)
            vst1_u16(minima + g * count,
                     g ? vget_high_u16(group_minima) : vget_low_u16(group_minima));
        new_left += 4, new_right += 4, old_left += 4, old_right += 4;
        oldest += 4 * (size_t)FVI_BM_DELTA_BYTES, newest += 4 * (size_t)FVI_BM_DELTA_BYTES;
    }
}

static void update_costs(const fvi_bm_row *row, fvi_bm_pair entering, fvi_bm_pair leaving)
{
    uint8x16_t cap = vdupq_n_u8((uint8_t)row->prefilter_cap);
    uint16_t *columns = row->texture_columns;
    for (size_t x = 0, count = row->count + row->block_size - 1; x < count; x += 16) {
        uint16x8x2_t change = fvi_subtract_wide(vabdq_u8(vld1q_u8(entering.left + x), cap),
                                                vabdq_u8(vld1q_u8(leaving.left + x), cap));
        fvi_store_halves(columns + x, fvi_add_pairs(fvi_load_pair(columns + x), change));
    }
    bool is_small = row->prefilter_cap < 32 && row->max_difference >= 2 * row->prefilter_cap;
    size_t group = 0;
    for (; is_small && group + 1 < row->group_count; group += 2)
        update_groups(row, entering, leaving, group, 2, true);
    for (; group < row->group_count; group++)
        update_groups(row, entering, leaving, group, 1, false);
}
FVI_DEFINE_VARIANT(fvi_bm_update, neon, .run = update_costs);

/* fvi_get_uniqueness_limit(), saturated. The multiplier is 2³¹·ratio / 100, rounded upwards, and
 * its error is below 1/100 for any 16-bit cost. */
FVI_INLINE uint16x8_t compute_limits(uint16x8_t costs, int ratio)
{
    int32_t multiplier = ratio % 100 * 21474837;
    uint16x8x2_t wide = vzipq_u16(costs, vdupq_n_u16(0));
    int32x4_t low = vqdmulhq_n_s32((int32x4_t)wide.val[0], multiplier);
    int32x4_t high = vqdmulhq_n_s32((int32x4_t)wide.val[1], multiplier);
    return vqaddq_u16(
        costs, ratio == 100 ? costs : fvi_unzip_low_halves((uint32x4_t)low, (uint32x4_t)high));
}

/* For each pixel, writes its minimum to `cost`, the first group with it to `index`, the uniqueness
 * limit to `previous_cost`, and to `next_cost` the number of other groups within that limit, which
 * is large if the block lacks texture. */
static void select_groups(const fvi_bm_row *row, const fvi_winners *winners)
{
    const fvi_bm_row local_row = *row;
    const fvi_winners local_winners = *winners;
    for (size_t x = 0; x < local_row.count; x += 16) {
        uint16x8x2_t best = fvi_load_pair(local_row.minima + x),
                     texture = fvi_load_pair(local_row.texture_columns + x), limits;
        uint16x8x2_t groups = {{vdupq_n_u16(0), vdupq_n_u16(0)}}, competitors;
        for (size_t group = 1; group < local_row.group_count; group++) {
            FVI_EACH (v, 2) {
                uint16x8_t minima =
                    vld1q_u16(local_row.minima + group * local_row.count + x + 8 * v);
                groups.val[v] = vbslq_u16(vcltq_u16(minima, best.val[v]),
                                          vdupq_n_u16((uint16_t)group), groups.val[v]);
                best.val[v] = vminq_u16(best.val[v], minima);
            }
        }
        FVI_EACH (v, 2) {
            limits.val[v] = compute_limits(best.val[v], local_row.uniqueness_ratio);
            competitors.val[v] = vdupq_n_u16(local_row.uniqueness_ratio ? UINT16_MAX : 0);
        }
        for (size_t group = 0; local_row.uniqueness_ratio && group < local_row.group_count; group++)
            FVI_EACH (v, 2)
                competitors.val[v] = vsubq_u16(
                    competitors.val[v],
                    vcleq_u16(vld1q_u16(local_row.minima + group * local_row.count + x + 8 * v),
                              limits.val[v]));
        /* The sum stops once it has passed the threshold in every lane. */
        uint16x8_t threshold = vdupq_n_u16((uint16_t)local_row.texture_threshold);
        for (size_t i = 1;
             i < local_row.block_size &&
             vminvq_u16(vminq_u16(texture.val[0], texture.val[1])) < local_row.texture_threshold;
             i += 2)
            FVI_EACH (v, 2) {
                const uint16_t *columns = local_row.texture_columns + x + 8 * v + i;
                texture.val[v] = vqaddq_u16(texture.val[v],
                                            vaddq_u16(vld1q_u16(columns), vld1q_u16(columns + 1)));
            }
        FVI_EACH (v, 2)
            competitors.val[v] =
                vorrq_u16(competitors.val[v], vcltq_u16(texture.val[v], threshold));
        fvi_store_halves(local_winners.cost + x, best);
        fvi_store_halves(local_winners.index + x, groups);
        fvi_store_halves(local_winners.previous_cost + x, limits);
        fvi_store_halves(local_winners.next_cost + x, competitors);
    }
}

/* In a pixel's count of candidates, another group counts this much, and an index of the winner's
 * group counts 1. */
enum { GROUP_COUNT_SHIFT = 5 };

FVI_INLINE uint8x16_t find_within_limit(uint16x8x2_t costs, uint16x8_t limit)
{
    return fvi_unzip_low_bytes(vcleq_u16(costs.val[0], limit), vcleq_u16(costs.val[1], limit));
}

/* Copies the costs on both sides of eight winners, which are at `offsets` from their pixels' first.
 */
FVI_INLINE void gather_neighbors(const uint16_t *costs, const uint32_t offsets[8],
                                 fvi_winners local_winners, size_t x)
{
    FVI_EACH (i, 8) {
        const uint16_t *cost = costs + 16 * x + offsets[i] + 16 * i;
        uint16_t previous = cost[-1], next = cost[1];
        local_winners.previous_cost[x + i] = previous;
        local_winners.next_cost[x + i] = next;
    }
}

/* Replaces each group in `index` by its first index with the minimum. Copies the limits, and counts
 * the candidates within them, the winner's neighbors included. Gathers the neighbors, apart from
 * those of a group's ends, one block later, so that the integer and vector units overlap. */
FVI_INLINE void locate_winners(fvi_bm_row local_row, fvi_winners local_winners, uint16_t *limits,
                               uint16_t *candidate_counts)
{
    const uint8x16_t reversed_lanes = {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
    uint32_t offsets[8] = {0};
    for (size_t x = 0; x < local_row.count; x += 8) {
        uint16x8_t minima = vld1q_u16(local_winners.cost + x),
                   limit = vld1q_u16(local_winners.previous_cost + x);
        uint8x16_t lanes[8], counts[8];
        FVI_EACH (i, 8) {
            uint16x8x2_t costs = fvi_load_pair(
                local_row.costs + 16 * (local_winners.index[x + i] * local_row.count + x + i));
            lanes[i] = vandq_u8(find_within_limit(costs, vdupq_n_u16(minima[i])), reversed_lanes);
            counts[i] = find_within_limit(costs, vdupq_n_u16(limit[i]));
            /* Reduces pairs, quads and then all eight, as each is complete. */
            FVI_EACH (level, 3) {
                if ((i + 1) % (2u << level) == 0) {
                    lanes[i] = vpmaxq_u8(lanes[i - (1u << level)], lanes[i]);
                    counts[i] = vpaddq_u8(counts[i - (1u << level)], counts[i]);
                }
            }
        }
        uint8x8_t lane = veor_u8(vget_low_u8(vpmaxq_u8(lanes[7], lanes[7])), vdup_n_u8(15)),
                  other_count = vmvn_u8(vget_low_u8(vpaddq_u8(counts[7], counts[7])));
        vst1q_u16(candidate_counts + x,
                  vorrq_u16(vqshlq_n_u16(vld1q_u16(local_winners.next_cost + x), GROUP_COUNT_SHIFT),
                            vmovl_u8(other_count)));
        uint16x8_t starts = vshlq_n_u16(vld1q_u16(local_winners.index + x), 4),
                   inner = vmovl_u8(vmin_u8(vmax_u8(lane, vdup_n_u8(1)), vdup_n_u8(14)));
        vst1q_u16(local_winners.index + x, vaddw_u8(starts, lane));
        vst1q_u16(limits + x, limit);
        if (x > 0)
            gather_neighbors(local_row.costs, offsets, local_winners, x - 8);
        /* The count is a multiple of 16, up to 2¹⁶. */
        uint16_t factor = (uint16_t)(local_row.count / 16);
        starts = vshlq_n_u16(starts, 4);
        vst1q_u32(offsets,
                  vmlal_n_u16(vmovl_u16(vget_low_u16(inner)), vget_low_u16(starts), factor));
        vst1q_u32(offsets + 4, vmlal_high_n_u16(vmovl_high_u16(inner), starts, factor));
    }
    gather_neighbors(local_row.costs, offsets, local_winners, local_row.count - 8);
}

/* For a winner at an end of its group, one of whose neighbors is in the adjacent group. Writes the
 * neighbors' costs, and returns the count of candidates as if both were in the winner's group. */
FVI_INLINE uint16_t finish_group_end(const fvi_bm_row *row, const fvi_winners *winners, size_t x,
                                     size_t index, uint16_t limit, unsigned candidate_count)
{
    unsigned group_count = candidate_count >> GROUP_COUNT_SHIFT;
    size_t neighbor = index % 16 ? index + 1 : index - 1;
    fvi_set_bm_neighbors(row, winners, x, index);
    if (group_count > 1 || (index % 16 ? winners->next_cost[x] : winners->previous_cost[x]) > limit)
        return (uint16_t)candidate_count;
    /* At an end of the range, the one neighbor is counted as both. */
    if (neighbor >= 16 * row->group_count || group_count == 0)
        return (uint16_t)(candidate_count + 1);
    uint8x16_t is_within = find_within_limit(fvi_load_pair(fvi_get_bm_cost(row, x, neighbor & -16)),
                                             vdupq_n_u16(limit));
    return (uint16_t)(candidate_count - (1u << GROUP_COUNT_SHIFT) +
                      vaddlvq_u8(vshrq_n_u8(is_within, 7)));
}

static void select_winners(const fvi_bm_row *row, const fvi_winners *winners)
{
    select_groups(row, winners);
    const fvi_bm_row local_row = *row;
    const fvi_winners local_winners = *winners;
    uint16_t *limits = local_row.selection, *candidate_counts = limits + local_row.count;
    locate_winners(local_row, local_winners, limits, candidate_counts);
    for (size_t start = 0; start < local_row.count; start += 8) {
        uint8x8_t lanes = vmovn_u16(vld1q_u16(local_winners.index + start));
        uint8x8_t is_inner = vtst_u8(vadd_u8(lanes, vdup_n_u8(1)), vdup_n_u8(14));
        for (uint64_t ends = ~vget_lane_u64((uint64x1_t)is_inner, 0) & 0x0101010101010101; ends;
             ends &= ends - 1) {
            size_t x = start + (size_t)__builtin_ctzll(ends) / 8;
            candidate_counts[x] =
                finish_group_end(&local_row, &local_winners, x, local_winners.index[x], limits[x],
                                 candidate_counts[x]);
        }
    }
    uint16x8_t tested_bits =
        vdupq_n_u16((uint16_t)(UINT16_MAX << (local_row.uniqueness_ratio ? 0 : GROUP_COUNT_SHIFT)));
    for (size_t x = 0; x < local_row.count; x += 8) {
        uint16x8_t limit = vld1q_u16(limits + x);
        uint16x8_t count =
            vaddq_u16(vld1q_u16(candidate_counts + x),
                      vaddq_u16(vcleq_u16(vld1q_u16(local_winners.previous_cost + x), limit),
                                vcleq_u16(vld1q_u16(local_winners.next_cost + x), limit)));
        vst1q_u16(local_winners.index + x,
                  vorrq_u16(vld1q_u16(local_winners.index + x), vtstq_u16(count, tested_bits)));
    }
}
FVI_DEFINE_VARIANT(fvi_bm_select, neon, .run = select_winners);
