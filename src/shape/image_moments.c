/* Raw and central moments of images, up to order 3. */
#include "src/shape/moments.h"
#include "src/shape/polygon.h"

typedef struct {
    const fvi_block_moments_variant *sum;
    uint8_t limit;
} moments_params;

/* Shared memory has the four sums of each row, which are added in order whatever the workers. */
static void sum_rows(const fvi_band *band)
{
    const moments_params *params = band->stage->params;
    size_t width = (size_t)band->stage->width, full_block_count = width / FVI_MOMENT_BLOCK;
    uint32_t *block_sums = band->state;
    for (int y = band->top; y < band->bottom; y++) {
        const uint8_t *src = fvi_get_plane_row(&band->in[0], y);
        uint8_t tail[FVI_MOMENT_BLOCK] = {0};
        memcpy(tail, src + full_block_count * FVI_MOMENT_BLOCK, width % FVI_MOMENT_BLOCK);
        params->sum->run(src, block_sums, full_block_count, params->limit);
        params->sum->run(tail, block_sums + 4 * full_block_count, 1, params->limit);
        double row[4] = {0};
        for (size_t block = full_block_count + 1; block-- > 0;) {
            fvi_shift_powers(row, 1, 3, FVI_MOMENT_BLOCK);
            for (size_t p = 0; p < 4; p++)
                row[p] += block_sums[4 * block + p];
        }
        memcpy((double *)band->stage->shared + 4 * (size_t)y, row, sizeof row);
    }
}

static void add_row_sums(const fvi_stage *stage)
{
    double sums[16] = {0};
    const double *row = stage->shared;
    for (int y = 0; y < stage->height; y++, row += 4) {
        for (int p = 0; p < 4; p++) {
            double term = row[p];
            for (int q = 0; p + q < 4; q++) {
                sums[4 * p + q] += term;
                term *= y;
            }
        }
    }
    fvi_finish_moments(fvi_get_argument(stage, 0), sums, (fvi_vector){0});
}

fv_status fv_image_moments(fv_context *fv, const fv_image *src, fv_moments *moments, bool is_binary)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        !fvi_check_pointer(fv, "moments", moments))
        return fvi_get_status(fv);
    moments_params params = {FVI_SELECT(fv, fvi_block_moments), is_binary ? 1 : UINT8_MAX};
    return fvi_submit_stage(
        fv, &(fvi_stage_desc){
                .in = {{"src", src}},
                .arguments = &(fvi_argument){"moments", FVI_WRITTEN, moments, sizeof *moments},
                .argument_count = 1,
                .shared_bytes = (size_t)src->height * 4 * sizeof(double),
                .state_bytes = ((size_t)src->width / FVI_MOMENT_BLOCK + 1) * 4 * sizeof(uint32_t),
                .iterate = sum_rows,
                .finalize = add_row_sums,
                FVI_PARAMS(params)});
}
