/* Rows of corner responses, and the entry point of fv_corner_response(). Column sums slide down
 * the image exactly, so a block's height costs nothing. The state is their three rows, a row of
 * zero gradients, and flags. */
#include "src/feature/structure.h"

#include "src/feature/gradients.h"

#include <math.h>

enum { MARGIN = FV_MAX_CORNER_BLOCK / 2 + 1, ROOT_OF_INT32_MAX = 46340, MAX_GRADIENT = 16383 };
enum { MIN_DIRECT_WIDTH = 32 };

bool fvi_check_cornerness(fv_context *fv, const fv_cornerness *cornerness)
{
    return fvi_check_int(fv, "cornerness.measure", (int)cornerness->measure, FV_SHI_TOMASI,
                         FV_HARRIS) &&
           fvi_check_int(fv, "cornerness.block", cornerness->block, 1, FV_MAX_CORNER_BLOCK) &&
           fvi_check_odd(fv, "cornerness.size", cornerness->size, 3, 7) &&
           fvi_check_real(fv, "cornerness.k", cornerness->k, 0, 1);
}

fvi_structure fvi_record_structure(fv_context *fv, const fv_image *src, fv_image *gx, fv_image *gy,
                                   const fv_cornerness *cornerness, fv_border border)
{
    int max_gradient = UINT8_MAX * (cornerness->size == 3   ? 4
                                    : cornerness->size == 5 ? 48
                                                            : 640),
        shift = 0;
    for (; max_gradient > fvi_min(ROOT_OF_INT32_MAX / cornerness->block, MAX_GRADIENT); shift++)
        max_gradient = (max_gradient + 1) / 2;
    fvi_record_gradients(fv, src, gx, gy, cornerness->size, shift, border);

    bool is_harris = cornerness->measure == FV_HARRIS;
    double unit =
        (double)(1 << shift) / ((UINT8_MAX * cornerness->block) << (cornerness->size - 1));
    double square = unit * unit, root_of_sum = max_gradient * cornerness->block;
    size_t width = (size_t)src->width;
    size_t sums_bytes = fvi_align_to_cache_line(
        (width + 2 * (size_t)MARGIN + FVI_STRUCTURE_PADDING) * sizeof(int32_t));
    fvi_structure structure = {{cornerness->block, is_harris, (float)cornerness->k,
                                (float)(is_harris ? square * square : square)},
                               FVI_SELECT_FOR_COUNT(fv, fvi_slide_moments, width),
                               FVI_SELECT(fv, fvi_flag_moments),
                               FVI_SELECT_FOR_COUNT(fv, fvi_compute_responses, width),
                               border.mode,
                               {{0}},
                               cornerness->block / 2 + 1,
                               root_of_sum * root_of_sum,
                               sums_bytes,
                               fvi_align_to_cache_line(3 * sums_bytes + width * sizeof(int16_t) +
                                                       fvi_count_structure_blocks(src->width) +
                                                       FVI_SPARSE_PADDING)};
    for (int i = 0; i < cornerness->block / 2; i++) {
        int outer[2] = {-1 - i, src->width + i};
        for (int end = 0; end < 2; end++) /* the zeros of a constant border stay as they are */
            structure.outer_columns[i][end] =
                border.mode == FV_BORDER_CONSTANT
                    ? outer[end]
                    : fvi_get_border_index(border.mode, outer[end], src->width);
    }
    return structure;
}

void fvi_prefer_direct_responses(fv_context *fv, fvi_structure *structure, int width)
{
    FVI_ASSERT(structure->border == FV_BORDER_REFLECT);
    if (structure->config.side != 3 || width < MIN_DIRECT_WIDTH)
        return;
    structure->flag_squares = FVI_SELECT(fv, fvi_flag_squares);
    structure->direct_responses = FVI_SELECT(fv, fvi_compute_direct_responses);
}

/* With m = min(a, c), the smaller eigenvalue is at most m, and Harris's response at most
 * m²·(1 − 4k) / 4k. The 10⁻⁶ terms allow for the rounding of responses. */
static int32_t compute_min_sum(const fvi_structure *structure, float min_response)
{
    double unscaled = (double)min_response / structure->config.scale,
           k = (structure->config.k < 0.2 ? structure->config.k : 0.2) - 1e-6;
    double lower_bound = !structure->config.is_harris ? unscaled - 2e-6 * structure->max_sum
                         : k > 0 ? sqrt(unscaled * 4 * k / (1 - 4 * k)) * (1 - 1e-6)
                                 : 0;
    return lower_bound > 0 ? (int32_t)lower_bound : 0;
}

/* Points `rows` to row y of gx and gy, extended by the border. */
FVI_INLINE void set_gradient_pointers(const fvi_band *band, const fvi_structure *structure, int y,
                                      const void *zeros, const int16_t **rows)
{
    int source = fvi_get_border_index(structure->border, y, band->stage->height);
    FVI_UNROLL
    for (int i = 0; i < 2; i++)
        rows[i] = source < 0 ? zeros : fvi_get_plane_row(&band->in[i], source);
}

/* The response of an end of the row, whose reflected block has the `inner` column twice. */
FVI_INLINE float compute_end_response(const int16_t *const gradients[6], int outer, int inner,
                                      const fvi_response_params *config)
{
    int32_t sums[3] = {0};
    FVI_UNROLL
    for (size_t i = 0; i < 6; i++) {
        int x = i < 3 ? outer : inner, weight = i < 3 ? 1 : 2;
        int gx = gradients[i % 3 * 2][x], gy = gradients[i % 3 * 2 + 1][x];
        sums[0] += weight * gx * gx;
        sums[1] += weight * gx * gy;
        sums[2] += weight * gy * gy;
    }
    return fvi_compute_response(sums, config);
}

/* Sets the finest scale of squares at which `min_sum` is within their range. */
static void set_square_scale(fvi_square_update *update, int32_t min_sum)
{
    int64_t limit = 2 * (int64_t)min_sum;
    for (update->shift = FVI_MAX_SQUARE_SHIFT; update->shift && limit > FVI_MAX_SQUARE_LIMIT;
         update->shift--)
        limit >>= 2;
    update->limit = fvi_min((int)limit, FVI_MAX_SQUARE_LIMIT) -
                    (update->shift < FVI_MAX_SQUARE_SHIFT ? FVI_SQUARES_PER_BOUND : 0);
}

/* The three rows of the state hold two rows of squares, and their shift. */
static float compute_direct_row(const fvi_band *band, const fvi_structure *structure, int y,
                                bool restart, const fvi_response_params *config, float *responses,
                                fvi_sparse *blocks)
{
    int width = band->stage->width;
    uint8_t *state = band->state, *squares_shift = state + 2 * structure->sums_bytes;
    uint8_t *flags = state + 3 * structure->sums_bytes;
    const int16_t *gradients[6];
    FVI_UNROLL
    for (int i = 0; i < 3; i++)
        set_gradient_pointers(band, structure, y + i - 1, NULL, gradients + 2 * (ptrdiff_t)i);
    fvi_square_update update;
    set_square_scale(&update, config->min_sum);
    if (restart)
        memset(state, 0, structure->state_bytes);
    for (size_t i = restart || *squares_shift != update.shift ? 0 : 2; i < 3; i++) {
        size_t parity = ((size_t)y + i) % 2;
        update.gx = gradients[2 * i];
        update.gy = gradients[2 * i + 1];
        update.squares[0] = (void *)(state + parity * structure->sums_bytes);
        update.squares[1] = (void *)(state + (1 - parity) * structure->sums_bytes);
        structure->flag_squares->run(&update, flags, (size_t)width);
    }
    *squares_shift = (uint8_t)update.shift;
    fvi_list_flags(blocks, flags, fvi_count_structure_blocks(width));
    float maximum =
        structure->direct_responses->run(gradients, responses, blocks, (size_t)width, config);
    responses[0] = compute_end_response(gradients, 0, 1, config);
    responses[width - 1] = compute_end_response(gradients, width - 1, width - 2, config);
    return fmaxf(maximum, fmaxf(responses[0], responses[width - 1]));
}

float fvi_compute_response_row(const fvi_band *band, const fvi_structure *structure, int y,
                               bool restart, float min_response, float *responses,
                               fvi_sparse *blocks)
{
    fvi_response_params config = structure->config;
    config.min_response = min_response;
    config.min_sum = min_response < 0 ? 0 : compute_min_sum(structure, min_response);
    if (structure->direct_responses)
        return compute_direct_row(band, structure, y, restart, &config, responses, blocks);
    int width = band->stage->width, before = config.side / 2, after = config.side - 1 - before;
    uint8_t *state = band->state, *zeros = state + 3 * structure->sums_bytes;
    uint8_t *flags = zeros + (size_t)width * sizeof(int16_t);
    fvi_moment_update update = {{NULL, NULL, (void *)zeros, (void *)zeros}};
    FVI_UNROLL
    for (size_t i = 0; i < 3; i++)
        update.sums[i] = (int32_t *)(void *)(state + i * structure->sums_bytes) + MARGIN;
    if (restart)
        memset(state, 0, structure->state_bytes);
    else
        set_gradient_pointers(band, structure, y - before - 1, zeros, update.gradients + 2);
    for (int dy = restart ? -before : after; dy <= after; dy++) {
        set_gradient_pointers(band, structure, y + dy, zeros, update.gradients);
        structure->slide->run(&update, (size_t)width);
    }
    for (int i = 0; i < before; i++) {
        int left = structure->outer_columns[i][0], right = structure->outer_columns[i][1];
        FVI_UNROLL
        for (int k = 0; k < 3; k++) {
            int32_t *sums = update.sums[k];
            sums[-1 - i] = sums[left];
            sums[width + i] = sums[right];
        }
    }

    const int32_t *const moments[3] = {update.sums[0] - before, update.sums[1] - before,
                                       update.sums[2] - before};
    (min_response < 0 ? FVI_GET_SCALAR_VARIANT(fvi_flag_moments) : structure->flag)
        ->run(moments, flags, (size_t)width, &config);
    fvi_list_flags(blocks, flags, fvi_count_structure_blocks(width));
    return structure->response->run(moments, responses, blocks, (size_t)width, &config);
}

static void compute_response_rows(const fvi_band *band)
{
    const fvi_structure *structure = band->stage->params;
    for (int y = band->top; y < band->bottom; y++)
        fvi_compute_response_row(band, structure, y, band->restart && y == band->top, -1,
                                 fvi_get_plane_row(&band->out[0], y),
                                 (void *)((uint8_t *)band->state + structure->state_bytes));
}

fv_status fv_corner_response(fv_context *fv, const fv_image *src, fv_image *dst,
                             fv_cornerness cornerness, fv_border border)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !fvi_check_cornerness(fv, &cornerness) || !fvi_check_border(fv, &border, FV_U8, 1, false) ||
        !fvi_check_dst_like(fv, "dst", dst, src, FV_F32, 1) ||
        !fvi_check_no_overlap(fv, (fvi_port){"src", src}, (fvi_port){"dst", dst}, false))
        return fvi_get_status(fv);
    fv_image gx, gy;
    fvi_begin_composite(fv);
    fvi_structure structure = fvi_record_structure(fv, src, &gx, &gy, &cornerness, border);
    fvi_submit_stage(
        fv, &(fvi_stage_desc){.in = {{"gx", &gx}, {"gy", &gy}},
                              .out = {{"dst", dst}},
                              .radius_y = structure.radius_y,
                              .state_bytes =
                                  structure.state_bytes +
                                  fvi_get_sparse_bytes(fvi_count_structure_blocks(src->width)),
                              .iterate = compute_response_rows,
                              FVI_PARAMS(structure)});
    return fvi_end_composite(fv);
}
