/* Selects evenly spread keypoints, by splitting a quadtree until it has enough leaves. */
#include "src/feature/spread.h"

#include "src/common/list.h"
#include "src/feature/top_k.h"

typedef struct {
    fvi_list_shape list;
    fv_rect area;
    int quota;
} spread_params;
_Static_assert(offsetof(spread_params, list) == 0, "list must be first in the stage's parameters");

/* A leaf of the tree. Its corners are a range of the list. */
typedef struct {
    fv_rect area;
    int first, count, depth;
} tree_leaf;

/* A split adds up to three leaves, so there are at most `quota` + 2. */
typedef struct {
    fv_keypoint *corners;
    tree_leaf *leaves;
    uint64_t *heap; /* the leaves that can be split */
    size_t heap_count;
    int leaf_count;
} quadtree;

enum { INDEX_BITS = 27, COUNT_BITS = 27 };

/* The next leaf to split has the minimum depth, and then the maximum count. */
static void store_leaf(quadtree *tree, int index, tree_leaf leaf)
{
    tree->leaves[index] = leaf;
    if (leaf.count < 2)
        return;
    uint64_t key = ((uint64_t)leaf.depth << COUNT_BITS | (uint64_t)(FV_MAX_ITEMS - leaf.count))
                       << INDEX_BITS |
                   (uint64_t)index;
    size_t i = tree->heap_count++;
    for (; i > 0 && tree->heap[(i - 1) / 2] > key; i = (i - 1) / 2)
        tree->heap[i] = tree->heap[(i - 1) / 2];
    tree->heap[i] = key;
}

/* Halves a leaf along one axis, and returns the second half. */
static tree_leaf halve_leaf(fv_keypoint *corners, tree_leaf *leaf, bool is_vertical)
{
    tree_leaf second = *leaf;
    int *size = is_vertical ? &leaf->area.height : &leaf->area.width;
    int *start = is_vertical ? &second.area.y : &second.area.x;
    *(is_vertical ? &second.area.height : &second.area.width) = *size / 2;
    *size -= *size / 2;
    *start += *size;
    for (int i = leaf->first; i < leaf->first + leaf->count; i++) {
        fv_keypoint corner = corners[i];
        if ((is_vertical ? corner.y : corner.x) < (float)*start) {
            corners[i] = corners[second.first];
            corners[second.first++] = corner;
        }
    }
    leaf->count = second.first - leaf->first;
    second.count -= leaf->count;
    return second;
}

/* An elongated leaf is halved along its longer side only, which keeps leaves near square. */
static void split_leaf(quadtree *tree, int index)
{
    tree_leaf parts[4] = {tree->leaves[index]};
    fv_rect area = parts[0].area;
    int part_count = 1;
    parts[0].depth++;
    if (3 * area.width > 2 * area.height)
        parts[part_count++] = halve_leaf(tree->corners, &parts[0], false);
    for (int i = 0, count = part_count; 3 * area.height > 2 * area.width && i < count; i++)
        parts[part_count++] = halve_leaf(tree->corners, &parts[i], true);
    for (int i = 0, stored_count = 0; i < part_count; i++)
        if (parts[i].count)
            store_leaf(tree, stored_count++ ? tree->leaf_count++ : index, parts[i]);
}

static uint64_t find_strongest_key(const fv_keypoint *corners, int count)
{
    uint64_t max_key = 0;
    for (int i = 0; i < count; i++) {
        uint64_t key =
            fvi_make_key((uint32_t)corners[i].score, (int)corners[i].x, (int)corners[i].y);
        max_key = key > max_key ? key : max_key;
    }
    return max_key;
}

static void spread_corners(const fvi_band *band)
{
    const spread_params *params = band->stage->params;
    fv_keypoints *corners = fvi_get_argument(band->stage, 0);
    if (corners->count <= params->quota)
        return;
    uint64_t *keys = band->state;
    quadtree tree = {corners->items, (void *)(keys + params->quota + 2), keys, .leaf_count = 1};
    store_leaf(&tree, 0, (tree_leaf){params->area, 0, corners->count});
    while (tree.heap_count && tree.leaf_count < params->quota)
        split_leaf(&tree, (int)(fvi_pop_heap_min(keys, tree.heap_count--) % (1u << INDEX_BITS)));
    for (int i = 0; i < tree.leaf_count; i++)
        keys[i] = find_strongest_key(corners->items + tree.leaves[i].first, tree.leaves[i].count);
    for (int i = 0; i < tree.leaf_count; i++)
        corners->items[i] =
            (fv_keypoint){(float)fvi_get_key_x(keys[i]), (float)fvi_get_key_y(keys[i]),
                          (float)fvi_get_key_score(keys[i])};
    corners->count = tree.leaf_count;
}

fv_status fvi_submit_spread(fv_context *fv, fv_keypoints *corners, fv_rect area, int quota)
{
    spread_params params = {{sizeof(fv_keypoint), corners->capacity}, area, quota};
    fvi_argument list = fvi_make_list_argument("corners", FVI_WRITTEN, corners);
    return fvi_submit_stage(
        fv, &(fvi_stage_desc){.arguments = &list,
                              .argument_count = 1,
                              .width = 1,
                              .height = 1,
                              .state_bytes = fvi_multiply_bytes(
                                  (size_t)quota + 2, sizeof(uint64_t) + sizeof(tree_leaf)),
                              .iterate = spread_corners,
                              FVI_PARAMS(params)});
}
