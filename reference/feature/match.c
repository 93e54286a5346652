/* Scalar Hamming distances: popcount(a ^ b), from 0 to 256. */
#include "reference/feature/match.h"

FVI_INLINE int compute_distance(const fv_descriptor *a, const fv_descriptor *b)
{
    int distance = 0;
    for (int k = 0; k < 8; k++)
        distance += __builtin_popcount(a->words[k] ^ b->words[k]);
    return distance;
}

static void find_nearest_scalar(const fv_descriptor *descriptor, const fv_descriptor *items,
                                int first_index, size_t count, fvi_nearest *result)
{
    const fv_descriptor query = *descriptor;
    fvi_nearest nearest = *result;
    for (size_t i = 0; i < count; i++)
        fvi_update_nearest(&nearest, first_index + (int)i, compute_distance(&query, &items[i]));
    *result = nearest;
}

FVI_DEFINE_VARIANT(fvi_hamming_nearest, scalar, .run = find_nearest_scalar);

static int compute_distances_scalar(const fv_descriptor *descriptor, const fv_descriptor *items,
                                    size_t count, uint16_t *distances)
{
    int min_distance = FVI_NO_DISTANCE;
    for (size_t i = 0; i < count; i++) {
        distances[i] = (uint16_t)compute_distance(descriptor, &items[i]);
        min_distance = fvi_min(min_distance, distances[i]);
    }
    return min_distance;
}

FVI_DEFINE_VARIANT(fvi_hamming_distances, scalar, .run = compute_distances_scalar);
