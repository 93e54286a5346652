/* The coefficients of BT.601, BT.709 and BT.2020. */
#include "src/common/frame.h"

fvi_color_model fvi_get_color_model(const fv_frame *frame)
{
    static const double red_and_blue[][2] = {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}};
    bool is_yuv = fvi_get_format_layout(frame->format)->is_yuv;
    bool is_limited = is_yuv && frame->range == FV_LIMITED_RANGE;
    const double *weights = red_and_blue[is_yuv ? frame->matrix - FV_BT601 : 0];
    fvi_color_model model = {weights[0], weights[1], is_limited ? 219.0 / 255 : 1,
                             is_limited ? 16 : 0};
    for (int c = 0; c < 2; c++) {
        model.chroma_gain[c] = (1 - weights[!c]) * (is_limited ? 255.0 / 112 : 2);
        model.green[c] = -model.chroma_gain[c] * weights[!c] / (1 - model.red - model.blue);
    }
    return model;
}

void fvi_compute_yuv_offsets(const fvi_color_model *model, const double rgb[3], double yuv[3])
{
    double luma = rgb[1] + model->red * (rgb[0] - rgb[1]) + model->blue * (rgb[2] - rgb[1]);
    double u = (rgb[2] - luma) / model->chroma_gain[0], v = (rgb[0] - luma) / model->chroma_gain[1];
    yuv[0] = luma * model->luma_scale;
    yuv[1] = u;
    yuv[2] = v;
}
