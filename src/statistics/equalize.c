/* Histogram equalisation: a histogram stage writes the table that a lookup stage applies. */
#include <fovea/histogram.h>

#include "reference/statistics/histogram.h"
#include "src/arithmetic/lookup.h"
#include "src/statistics/equalize.h"

/* The minimum value in use maps to 0, unless it is the only one. */
static void make_equalize_table(const fvi_stage *stage, fvi_worker_states states)
{
    uint8_t *table = ((const fv_tensor *)fvi_get_argument(stage, 0))->data;
    uint32_t pixel_count = (uint32_t)stage->width * (uint32_t)stage->height, first_count = 0,
             cumulative = 0;
    float scale = 0;
    for (int value = 0; value < 256; value++) {
        for (int worker = 0; worker < states.count; worker++)
            cumulative += fvi_get_byte_count(fvi_get_worker_state(states, worker), value);
        if (!first_count) {
            first_count = cumulative;
            scale = 255 / (float)(pixel_count - first_count);
        }
        table[value] = first_count == pixel_count
                           ? (uint8_t)value
                           : fvi_equalize_count(cumulative - first_count, scale);
    }
}

fv_status fv_equalize(fv_context *fv, const fv_image *src, fv_image *dst)
{
    if (!fvi_begin_call(fv, __func__) || !fvi_check_equalize_images(fv, src, dst, FVI_TYPES(U8)))
        return fvi_get_status(fv);
    fv_tensor table = fv_wrap_tensor(NULL, FV_U8, 1, (const int[]){256});
    const fvi_stage_desc count_desc = {.in = {{"src", src}},
                                       .arguments =
                                           &(fvi_argument){"table", FVI_TENSOR_WRITTEN, &table},
                                       .argument_count = 1,
                                       .kernel = fvi_count_bytes,
                                       .state_bytes = sizeof(fvi_byte_counts),
                                       .init_state = fvi_clear_state,
                                       .merge_states = make_equalize_table};
    fvi_begin_composite(fv);
    fvi_submit_point(fv, &count_desc);
    fvi_submit_lookup(fv, src, dst, (fvi_argument){"table", FVI_TENSOR_READ, &table});
    return fvi_end_composite(fv);
}
