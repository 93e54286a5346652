/* The scalar one-pass box blur of U8; box_narrow.h gives its formula and range. */
#include "reference/filter/box_narrow.h"

FVI_SCALAR_KERNEL(fvi_narrow_box)
{
    const fvi_narrow_box_params params = *(const fvi_narrow_box_params *)args->params;
    size_t count = args->count * params.channels,
           margin = (size_t)(params.width - 1) * params.channels;
    size_t left_margin = (size_t)(params.width / 2) * params.channels;
    int16_t *columns = (int16_t *)fvi_reserve_column_sums(args, count + margin);
    int first_dy = -(params.height / 2), last_dy = first_dy + params.height - 1;
    if (args->restart)
        memset(columns, 0, (count + margin) * sizeof *columns);
    for (int dy = args->restart ? first_dy : last_dy; dy <= last_dy; dy++) {
        const uint8_t *entering = (const uint8_t *)fvi_get_input_row(args, 0, dy) - left_margin;
        for (size_t i = 0; i < count + margin; i++)
            columns[i] = (int16_t)(columns[i] + entering[i] - 128);
    }
    uint8_t *dst = fvi_get_output(args, 0);
    for (size_t c = 0; c < params.channels; c++) {
        int32_t sum = 0;
        for (size_t i = c; i < margin; i += params.channels)
            sum += columns[i];
        for (size_t i = c; i < count; sum -= columns[i], i += params.channels) {
            sum += columns[i + margin];
            dst[i] = fvi_saturate_u8(128 + ((sum * params.inverse_area_q18 + (1 << 17)) >> 18));
        }
    }
    const uint8_t *leaving = (const uint8_t *)fvi_get_input_row(args, 0, first_dy) - left_margin;
    for (size_t i = 0; i < count + margin; i++)
        columns[i] = (int16_t)(columns[i] - leaving[i] + 128);
}
