/** @file
 * Matching 256-bit descriptors by Hamming distance.
 */
#ifndef FOVEA_MATCH_H
#define FOVEA_MATCH_H

#include "keypoint.h"

/** 256 bits. On a little-endian CPU these are the 32 bytes of a row of OpenCV's. */
typedef struct fv_descriptor {
    uint32_t words[8]; /**< Bit i is bit i % 32 of word i / 32. */
} fv_descriptor;

/** A list of descriptors in the caller's memory; see keypoint.h. */
typedef struct fv_descriptors {
    fv_descriptor *items; /**< May be null if `capacity` is 0. */
    int capacity;         /**< From 0 to #FV_MAX_ITEMS. */
    int count;            /**< The items in use. */
    int64_t found;        /**< How many keypoints there were to describe. */
} fv_descriptors;

/** A query and its nearest candidate. */
typedef struct fv_match {
    int query;     /**< An index into the queries. */
    int candidate; /**< An index into the candidates. */
    int distance;  /**< The bits in which they differ. */
} fv_match;

/** A list of matches in the caller's memory; see keypoint.h. */
typedef struct fv_matches {
    fv_match *items; /**< May be null if `capacity` is 0. */
    int capacity;    /**< From 0 to #FV_MAX_ITEMS. */
    int count;       /**< The items in use. */
    int64_t found;   /**< How many there were, whether or not they fitted. */
} fv_matches;

/** Which matches are kept. All zeros keeps every one. */
typedef struct fv_match_checks {
    /** If above 0, the distance must be below this times that of the second nearest candidate,
     * where there is one. At most 1; usually about 0.8. */
    double ratio;
    /** The query must also be its candidate's nearest. */
    bool cross;
    /** If above 0, the distance must be below this. At most 257. */
    int distance_limit;
} fv_match_checks;

/** A ratio of 0.8, and no other check. */
FV_API fv_match_checks fv_match_defaults(void);

/** Finds each query's nearest candidate by comparing every pair; ties go to the lowest index.
 * Matches are in the order of the queries. A list that is too small gets the closest. */
FV_API fv_status fv_match_hamming(fv_context *fv, const fv_descriptors *queries,
                                  const fv_descriptors *candidates, fv_matches *matches,
                                  fv_match_checks checks);

#define FV_MAX_NEIGHBORS 64 /**< The maximum fv_nearest_options::count. */

/** Which of a query's nearest candidates are listed. */
typedef struct fv_nearest_options {
    int count;          /**< The maximum for each query, from 1 to #FV_MAX_NEIGHBORS. */
    double ratio;       /**< As in fv_match_checks. A query that fails it gets no match. */
    int distance_limit; /**< As in fv_match_checks, for each match. */
} fv_nearest_options;

/** The two nearest, with no checks. */
FV_API fv_nearest_options fv_nearest_defaults(void);

/** Lists each query's nearest candidates: by query, then by distance, then by index.
 *
 * `matches` needs a capacity of `options.count` for each query, or in a pipeline for the queries'
 * capacity. `mask` is null, or U8 with a row for each query and a column for each candidate. Pairs
 * where it is 0 are left out. */
FV_API fv_status fv_match_nearest(fv_context *fv, const fv_descriptors *queries,
                                  const fv_descriptors *candidates, const fv_image *mask,
                                  fv_matches *matches, fv_nearest_options options);

/** As fv_match_nearest(), among the candidates whose position is at most `radius` from the query's
 * prediction. `predictions` has an item for each query, and `positions` for each candidate; one
 * that is not finite matches nothing. A grid over the positions keeps the time in proportion to
 * the lists and the nearby pairs. */
FV_API fv_status fv_match_nearby(fv_context *fv, const fv_descriptors *queries,
                                 const fv_keypoints *predictions, const fv_descriptors *candidates,
                                 const fv_keypoints *positions, fv_matches *matches, double radius,
                                 fv_nearest_options options);

#endif
