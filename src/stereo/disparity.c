#include "src/stereo/disparity.h"

bool fvi_check_disparity_search(fv_context *fv, const fv_image *left, const fv_image *right,
                                fv_image *disparity, int min_disparity, int disparity_count,
                                fvi_disparity_search *search)
{
    if (!fvi_check_src(fv, "left", left, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !fvi_check_src_like(fv, "right", right, left, FV_U8, 1) ||
        !fvi_check_int(fv, "options.min_disparity", min_disparity, -FVI_MAX_MIN_DISPARITY,
                       FVI_MAX_MIN_DISPARITY) ||
        !fvi_check_int(fv, "options.disparity_count", disparity_count, 16, 256) ||
        (disparity_count % 16 &&
         !fvi_set_error(fv, FV_ERROR_RANGE,
                        "options.disparity_count is %d; expected a multiple of 16",
                        disparity_count)) ||
        !fvi_check_dst_like(fv, "disparity", disparity, left, FV_S16, 1))
        return false;
    search->disparity_count = disparity_count;
    search->max_disparity = min_disparity + disparity_count - 1;
    search->first_column = fvi_clamp(search->max_disparity, 0, left->width);
    search->column_count =
        fvi_max(left->width + fvi_min(min_disparity, 0) - search->first_column, 0);
    search->padded_count = fvi_round_up((size_t)fvi_max(search->column_count, 1), 16);
    search->refine = FVI_SELECT(fv, fvi_refine_disparity);
    return true;
}

fvi_winners fvi_reserve_winners(fvi_bump_allocator *allocator, const fvi_disparity_search *search)
{
    uint16_t *arrays[4];
    for (int i = 0; i < 4; i++)
        arrays[i] = fvi_reserve_bytes(allocator, search->padded_count, sizeof(uint16_t));
    return (fvi_winners){arrays[0], arrays[1], arrays[2], arrays[3]};
}

void fvi_write_disparity_row(const fvi_band *band, const fvi_disparity_search *search,
                             const fvi_winners *winners, int y)
{
    int16_t *dst = fvi_get_plane_row(&band->out[0], y);
    int16_t invalid_value = (int16_t)(16 * (search->max_disparity - search->disparity_count));
    if (search->column_count) {
        search->refine->run(winners, (int16_t *)winners->cost, search->padded_count,
                            search->max_disparity, invalid_value);
        memcpy(dst + search->first_column, winners->cost,
               (size_t)search->column_count * sizeof *dst);
    }
    for (int x = 0; x < search->first_column; x++)
        dst[x] = invalid_value;
    for (int x = search->first_column + search->column_count; x < band->stage->width; x++)
        dst[x] = invalid_value;
}

void fvi_copy_replicated(uint8_t *dst, const uint8_t *row, int width, int first, int count)
{
    int start = fvi_max(-first, 0), end = fvi_min(width - first, count);
    memset(dst, row[0], (size_t)start);
    memcpy(dst + start, row + first + start, (size_t)(end - start));
    memset(dst + end, row[width - 1], (size_t)(count - end));
}
