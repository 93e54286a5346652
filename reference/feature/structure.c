/* Scalar kernels of the structure tensor: sliding column sums and corner responses; see
 * structure.h. */
#include "reference/feature/structure.h"

static void slide_moments_scalar(const fvi_moment_update *update, size_t count)
{
    const int16_t *gx = update->gradients[0], *gy = update->gradients[1],
                  *old_x = update->gradients[2], *old_y = update->gradients[3];
    int32_t *xx = update->sums[0], *xy = update->sums[1], *yy = update->sums[2];
    for (size_t i = 0; i < count; i++) {
        xx[i] += gx[i] * gx[i] - old_x[i] * old_x[i];
        xy[i] += gx[i] * gy[i] - old_x[i] * old_y[i];
        yy[i] += gy[i] * gy[i] - old_y[i] * old_y[i];
    }
}

FVI_DEFINE_VARIANT(fvi_slide_moments, scalar, .run = slide_moments_scalar);

static void flag_moments_scalar(const int32_t *const moments[3], uint8_t *flags, size_t count,
                                const fvi_response_params *config)
{
    (void)moments;
    (void)config;
    memset(flags, UINT8_MAX, (count + FVI_STRUCTURE_BLOCK - 1) / FVI_STRUCTURE_BLOCK);
}

FVI_DEFINE_VARIANT(fvi_flag_moments, scalar, .run = flag_moments_scalar);

static float compute_response(const int32_t *const moments[3], const fvi_response_params *config,
                              size_t x)
{
    int32_t sums[3] = {0};
    for (int moment = 0; moment < 3; moment++)
        for (size_t i = 0; i < (size_t)config->side; i++)
            sums[moment] += moments[moment][x + i];
    return fvi_compute_response(sums, config);
}

static float compute_responses_scalar(const int32_t *const moments[3], float *responses,
                                      fvi_sparse *blocks, size_t count,
                                      const fvi_response_params *config)
{
    float max_response = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        size_t x = (size_t)blocks->indices[i] * FVI_STRUCTURE_BLOCK;
        for (size_t end = fvi_min_size(x + FVI_STRUCTURE_BLOCK, count); x < end; x++) {
            responses[x] = compute_response(moments, config, x);
            max_response = responses[x] > max_response ? responses[x] : max_response;
        }
    }
    return max_response;
}

FVI_DEFINE_VARIANT(fvi_compute_responses, scalar, .run = compute_responses_scalar);
