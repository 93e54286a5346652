#include "libraries.h"

const bench_peer *const bench_peer_tables[] = {acl_peers,
                                               libyuv_peers,
                                               opencv_peers,
                                               opencv_feature_peers,
                                               opencv_forms_peers,
                                               opencv_shape_peers,
                                               opencv_app_peers,
                                               opencv_range_peers,
                                               opencv_header_peers,
                                               list_combination_peers(),
                                               nullptr};
