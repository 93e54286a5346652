/* The default value of each options struct. */
#include <fovea/fovea.h>

fv_options fv_context_defaults(void)
{
    return (fv_options){0};
}

fv_adaptive_options fv_adaptive_defaults(void)
{
    return (fv_adaptive_options){.size = 11, .offset = 2, .weights = FV_BOX_WEIGHTS};
}

fv_convolve_options fv_convolve_defaults(void)
{
    return (fv_convolve_options){.anchor_x = -1, .anchor_y = -1};
}

fv_derivative_options fv_derivative_defaults(void)
{
    return (fv_derivative_options){.order_x = 1, .size = 3, .scale = 1};
}

fv_corner_limits fv_corner_limit_defaults(void)
{
    return (fv_corner_limits){.quality = 0.01, .spacing = 10};
}

fv_refinement fv_refinement_defaults(void)
{
    return (fv_refinement){.radius = 5, .dead_zone = -1, .iterations = 40, .epsilon = 0.001};
}

fv_fast_cells fv_fast_cell_defaults(void)
{
    return (fv_fast_cells){.width = 32, .height = 32, .count = 4, .low_threshold = 7};
}

fv_hog_search fv_hog_search_defaults(void)
{
    return (fv_hog_search){
        .window_step = 1, .scales = FV_MAX_HOG_SCALES, .ratio = 1.05, .overlap = 0.5};
}

fv_match_checks fv_match_defaults(void)
{
    return (fv_match_checks){.ratio = 0.8};
}

fv_nearest_options fv_nearest_defaults(void)
{
    return (fv_nearest_options){.count = 2};
}

fv_network_input fv_network_input_defaults(void)
{
    return (fv_network_input){
        .format = FV_RGB, .layout = FV_NCHW, .fit = FV_STRETCH, .std = {255, 255, 255}};
}

fv_cornerness fv_shi_tomasi(int block)
{
    return (fv_cornerness){FV_SHI_TOMASI, block, 3, 0};
}

fv_cornerness fv_harris(int block, double k)
{
    return (fv_cornerness){FV_HARRIS, block, 3, k};
}

fv_hog_layout fv_hog_defaults(void)
{
    return (fv_hog_layout){8, 9, FV_PHASE_UNSIGNED, 2, 1, FV_HOG_L2_HYS, 0.2};
}

fv_orb_options fv_orb_defaults(void)
{
    return (fv_orb_options){8, 1.2, 20, 31, NULL};
}

fv_track_options fv_track_defaults(void)
{
    return (fv_track_options){21, 4, 30, 0.01, 1e-4, 0, false};
}
