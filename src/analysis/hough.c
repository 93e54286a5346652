#include "src/analysis/hough.h"

#include <math.h>

enum { MAX_CELLS = 1 << 28 };

fv_hough_options fv_hough_defaults(void)
{
    return (fv_hough_options){1, 180, 80, 30, 10};
}

bool fvi_check_hough(fv_context *fv, const fv_image *edges, const char *list_name, const void *list,
                     size_t item_bytes, const fv_hough_options *options, fvi_hough_params *params)
{
    if (!fvi_check_src(fv, "edges", edges, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !fvi_check_list(fv, list_name, list, false) ||
        !fvi_check_real(fv, "options.rho_step", options->rho_step, 0.1, 1000) ||
        !fvi_check_int(fv, "options.angle_count", options->angle_count, 1, 3600) ||
        !fvi_check_int(fv, "options.min_votes", options->min_votes, 1, INT16_MAX))
        return false;
    double diagonal =
        sqrt((double)edges->width * edges->width + (double)edges->height * edges->height);
    int max_rho = (int)(diagonal / options->rho_step) + 2;
    if (2 * max_rho + 1 > MAX_CELLS / options->angle_count)
        return fvi_set_error(fv, FV_ERROR_RANGE,
                             "options.rho_step %g gives %d steps; with %d angles the maximum is %d",
                             options->rho_step, 2 * max_rho + 1, options->angle_count,
                             MAX_CELLS / options->angle_count);
    fv_keypoints header;
    memcpy(&header, list, sizeof header);
    *params = (fvi_hough_params){{item_bytes, header.capacity}, *options, max_rho};
    return true;
}

double fvi_get_hough_theta(const fvi_hough_params *params, int angle)
{
    return FVI_PI * angle / params->options.angle_count;
}

fv_point fvi_get_hough_normal(const fvi_hough_params *params, int angle)
{
    double theta = fvi_get_hough_theta(params, angle), step = params->options.rho_step;
    return (fv_point){(float)(cos(theta) / step), (float)(sin(theta) / step)};
}

size_t fvi_collect_edge_points(const uint8_t *row, int width, int y, uint32_t *points)
{
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7F;
    size_t count = 0;
    for (int x = 0; x < width; x += 8) {
        uint64_t bytes = 0;
        if (x + 8 <= width)
            memcpy(&bytes, row + x, 8);
        else
            memcpy(&bytes, row + x, (size_t)(width - x));
        for (bytes = (((bytes & low_bits) + low_bits) | bytes) & ~low_bits; bytes;
             bytes &= bytes - 1)
            points[count++] = (uint32_t)y << 16 | (uint32_t)(x + __builtin_ctzll(bytes) / 8);
    }
    return count;
}
