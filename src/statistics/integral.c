/* fv_integral(). Each row depends on the one above, so the stage is serial. */
#include <fovea/statistics.h>

#include "reference/statistics/integral.h"
#include "src/common/operation.h"

typedef struct {
    fvi_integral_params format;
    const fvi_variant *variant;
    const fvi_integrate_rows_variant *rows_variant; /* null unless it applies */
} output_params;

/* Rows `top` to `top` + `row_count` of one output. */
static void integrate_rows(const fvi_band *band, const output_params *output, const fv_image *dst,
                           int top, int row_count)
{
    size_t width = (size_t)band->stage->width, element_bytes = output->format.is_u64 ? 8 : 4;
    int margin = dst->width - band->stage->width;
    size_t margin_words = (size_t)margin * element_bytes / 4;
    const uint8_t *src_rows[FVI_INTEGRAL_ROWS];
    uint32_t *dst_rows[FVI_INTEGRAL_ROWS];
    for (int y = 0; y < row_count; y++) {
        uint32_t *row = fv_image_row(dst, top + y + margin);
        dst_rows[y] = row + margin_words;
        src_rows[y] = fvi_get_plane_row(&band->in[0], top + y);
        if (margin)
            row[0] = dst_rows[y][-1] = 0;
    }
    /* Without a margin, row 0 is added to its own zeros. The fast path cannot do that, because
     * the tail needs `above` after it. */
    const uint32_t *above =
        (const uint32_t *)fv_image_row(dst, fvi_max(top + margin - 1, 0)) + margin_words;
    size_t done_count = 0;
    if (output->rows_variant && row_count == FVI_INTEGRAL_ROWS && top + margin > 0) {
        done_count = width & -(size_t)output->rows_variant->vector_width;
        output->rows_variant->run(src_rows, above, dst_rows, done_count);
    }
    if (done_count == width)
        return;
    uint32_t sum;
    const fvi_point_call call = {output->variant,
                                 FVI_GET_SCALAR_VARIANT(fvi_integrate),
                                 &output->format,
                                 .state = &sum,
                                 .in_bytes = {1, (uint8_t)element_bytes},
                                 .out_bytes = {(uint8_t)element_bytes}};
    for (int y = 0; y < row_count; above = dst_rows[y++]) {
        const void *in[FVI_MAX_PORTS] = {src_rows[y] + done_count, above + done_count};
        void *out[FVI_MAX_PORTS] = {dst_rows[y] + done_count};
        sum = done_count ? dst_rows[y][done_count - 1] - above[done_count - 1] : 0;
        fvi_run_points(&call, in, out, width - done_count);
    }
}

static void iterate_integral_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    for (int i = 0; i < stage->output_count; i++) {
        const fv_image *dst = stage->out[i].image;
        if (band->top == 0)
            memset(dst->data, 0, fvi_get_row_bytes(dst));
        for (int y = band->top; y < band->bottom; y += FVI_INTEGRAL_ROWS)
            integrate_rows(band, (const output_params *)stage->params + i, dst, y,
                           fvi_min(band->bottom - y, FVI_INTEGRAL_ROWS));
    }
}

static bool add_output(fv_context *fv, fvi_stage_desc *desc, output_params *params, fv_image *dst,
                       bool is_squared)
{
    const char *name = is_squared ? "squares" : "sums";
    fv_type type = fvi_get_type_or_default(dst, is_squared ? FV_U64 : FV_U32);
    int width = desc->width, height = desc->height, margin = dst->width != width;
    if (!fvi_check_type(fv, name, type, FVI_TYPES(U32) | FVI_TYPES(U64)))
        return false;
    if (type == FV_U32 &&
        (uint64_t)width * (uint64_t)height * (is_squared ? 65025 : 255) > UINT32_MAX)
        return fvi_set_error(fv, FV_ERROR_OVERFLOW, "%s could overflow U32 at %dx%d; use U64", name,
                             width, height);
    if (!fvi_check_dst(fv, name, dst, width + margin, height + margin, type, 1))
        return false;
    int index = desc->out[0].image != NULL;
    desc->out[index] = (fvi_port){name, dst, .full_frame = true};
    params[index] =
        (output_params){{is_squared, type == FV_U64},
                        FVI_SELECT(fv, fvi_integrate),
                        is_squared || type == FV_U64 ? NULL : FVI_SELECT(fv, fvi_integrate_rows)};
    return true;
}

fv_status fv_integral(fv_context *fv, const fv_image *src, fv_image *sums, fv_image *squares)
{
    if (!fvi_begin_call(fv, __func__) ||
        !fvi_check_src(fv, "src", src, FVI_TYPES(U8), FVI_CHANNELS(1)) ||
        (!squares && !fvi_check_pointer(fv, "sums", sums)))
        return fvi_get_status(fv);
    output_params params[2] = {0};
    fvi_stage_desc desc = {.in = {{"src", src}},
                           .width = src->width,
                           .height = src->height,
                           .serial = true,
                           .iterate = iterate_integral_rows,
                           FVI_PARAMS(params)};
    if ((sums && !add_output(fv, &desc, params, sums, false)) ||
        (squares && !add_output(fv, &desc, params, squares, true)))
        return fvi_get_status(fv);
    return fvi_submit_stage(fv, &desc);
}
