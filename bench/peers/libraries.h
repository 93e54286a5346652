// The peers' tables, and the accuracies that several of them share.
#ifndef FOVEA_BENCH_LIBRARIES_H
#define FOVEA_BENCH_LIBRARIES_H

#include "../peer.h"

extern const bench_peer acl_peers[], libyuv_peers[], opencv_peers[], opencv_feature_peers[],
    opencv_forms_peers[], opencv_shape_peers[], opencv_app_peers[], opencv_range_peers[],
    opencv_header_peers[];

// Fovea's cases and OpenCV's, named any_OPERATION_TYPExCHANNELS.
const bench_peer *list_combination_peers();

constexpr bench_accuracy EXACT = {0, 0};
// The peer rounds, and Fovea is within 1.
constexpr bench_accuracy ROUNDED = {1, 0};
// The peer truncates, or rounds twice.
constexpr bench_accuracy TRUNCATED = {2, 0};
// A position halfway between pixels may go either way.
constexpr bench_accuracy NEAREST = {0, 0.002};

#endif
