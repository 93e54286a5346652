#include "src/draw/painter.h"

#include "src/base/border.h"

enum { CANVAS_TYPES = FVI_PIXEL_TYPES | FVI_TYPES(S32) };

fv_canvas fv_image_canvas(fv_image *image)
{
    return (fv_canvas){.image = image};
}

fv_canvas fv_frame_canvas(fv_frame *frame)
{
    return (fv_canvas){.frame = frame};
}

fv_pen fv_make_pen(double first, double second, double third, double thickness)
{
    return (fv_pen){{first, second, third, 255}, thickness, 1, false};
}

fv_pen fv_pen_defaults(void)
{
    return fv_make_pen(255, 255, 255, 1);
}

static bool check_canvas(fv_context *fv, fv_canvas canvas)
{
    if (!canvas.image == !canvas.frame)
        return fvi_set_error(fv, FV_ERROR_NULL, "canvas has %s; expected an image or a frame",
                             canvas.image ? "both" : "neither");
    if (canvas.image)
        return fvi_check_src(fv, "canvas", canvas.image, CANVAS_TYPES, FVI_ANY_CHANNELS);
    return fvi_check_src_frame(fv, "frame", canvas.frame, FVI_ANY_FORMAT) &&
           (fvi_has_byte_components(canvas.frame->format) ||
            fvi_set_error(fv, FV_ERROR_TYPE, "frame is %s; expected components of 8 bits",
                          fv_format_name(canvas.frame->format)));
}

bool fvi_begin_drawing(fv_context *fv, const char *function, fv_canvas canvas, const fv_pen *pen)
{
    if (!fvi_begin_call(fv, function) || !check_canvas(fv, canvas) ||
        !fvi_check_real(fv, "opacity", pen->opacity, 0, 1) ||
        (pen->thickness != FV_FILLED &&
         !fvi_check_real(fv, "pen.thickness", pen->thickness, 1, FV_MAX_SIDE)))
        return false;
    fv_type type = canvas.image ? canvas.image->type : FV_U8;
    for (int c = 0; c < (canvas.image ? canvas.image->channels : 3); c++)
        if (!fvi_check_element(fv, "pen.color", pen->color[c], type, false))
            return false;
    return type == FV_U8 || (pen->opacity == 1 && !pen->antialias) ||
           fvi_set_error(fv, FV_ERROR_TYPE, "canvas is %s; opacity and antialiasing need U8",
                         fv_type_name(type));
}

static fv_image get_canvas_size(fv_canvas canvas)
{
    return canvas.image ? *canvas.image
                        : (fv_image){.width = canvas.frame->width, .height = canvas.frame->height};
}

bool fvi_check_canvas_mask(fv_context *fv, const char *name, const fv_image *mask, fv_canvas canvas)
{
    fv_image size = get_canvas_size(canvas);
    return fvi_check_src_like(fv, name, mask, &size, FV_U8, 1);
}

static size_t get_mask_stride(int width)
{
    return fvi_round_up((size_t)width, 16) + 32;
}

static size_t get_mask_bytes(int width)
{
    return get_mask_stride(width) * (FVI_BLEND_ROWS + 1) * sizeof(uint16_t);
}

fv_status fvi_submit_drawing(fv_context *fv, fv_canvas canvas, fvi_drawing *drawing,
                             const fvi_argument *arguments, int argument_count,
                             const fv_image *mask, void (*draw)(const fvi_band *band))
{
    drawing->width = get_canvas_size(canvas).width;
    drawing->height = get_canvas_size(canvas).height;
    drawing->fill = FVI_SELECT(fv, fvi_fill_spans);
    drawing->blend = FVI_SELECT(fv, fvi_blend_samples);
    if (mask) {
        drawing->select_range = FVI_SELECT(fv, fvi_threshold_range_u8);
        drawing->find_runs = FVI_SELECT(fv, fvi_find_runs);
    }
    size_t crossing_bytes =
        ((size_t)drawing->width / 64 + 2) * FVI_MAX_BAND_ROWS * sizeof(uint64_t);
    fvi_stage_desc desc = {.out = {{"canvas", canvas.image}},
                           .arguments = arguments,
                           .argument_count = argument_count,
                           .width = 1,
                           .height = 1,
                           .serial = true,
                           .in_place = true,
                           .state_bytes = fvi_round_up(sizeof(fvi_painter), 16) +
                                          get_mask_bytes(drawing->width) + crossing_bytes,
                           .iterate = draw,
                           FVI_PARAMS(*drawing)};
    if (canvas.frame) {
        drawing->format = canvas.frame->format;
        drawing->model = fvi_get_color_model(canvas.frame);
        fvi_get_frame_ports(desc.out, "frame", canvas.frame);
    }
    int count = 0;
    for (; count < FV_MAX_PLANES && desc.out[count].image; count++) {
        desc.in[count] = desc.out[count] =
            (fvi_port){desc.out[count].name, desc.out[count].image, .full_frame = true};
        if (mask && !fvi_check_no_overlap(fv, (fvi_port){"mask", mask}, desc.out[count], false))
            return fvi_get_status(fv);
    }
    desc.in[count] = (fvi_port){"mask", mask, .full_frame = true};
    return fvi_submit_stage(fv, &desc);
}

fvi_painter *fvi_get_painter(const fvi_band *band)
{
    fvi_painter *painter = band->state;
    const fvi_drawing *drawing = band->stage->params;
    uint8_t *masks = (uint8_t *)band->state + fvi_round_up(sizeof *painter, 16);
    painter->stage = band->stage;
    painter->drawing = drawing;
    painter->span_count = 0;
    painter->has_clear_masks = false;
    painter->masks = (uint16_t *)masks;
    painter->mask_stride = get_mask_stride(drawing->width);
    painter->crossings = (uint64_t *)(masks + get_mask_bytes(drawing->width));
    fvi_set_pen(painter, &drawing->pen);
    return painter;
}

/* Components that are equally far apart in one plane share a layer. */
static void set_frame_layers(fvi_painter *painter, const fv_pen *pen, uint8_t opacity,
                             uint8_t pixels[][FVI_MAX_PIXEL_BYTES])
{
    const fvi_color_model *model = &painter->drawing->model;
    const fvi_format_layout *layout = fvi_get_format_layout(painter->drawing->format);
    double values[3] = {pen->color[0], pen->color[1], pen->color[2]};
    bool is_gray = layout->plane_count == 1 && layout->planes[0].channels == 1;
    if (layout->is_yuv || is_gray) {
        fvi_compute_yuv_offsets(model, values, values);
        for (int c = 0; c < 3; c++)
            values[c] += c ? 128 : model->black;
    }
    painter->layer_count = 0;
    for (int c = 0; c < (is_gray ? 1 : 3); c++) {
        fvi_channel_layout component = layout->components[c];
        if (c == 0 || component.plane != layout->components[c - 1].plane ||
            component.step_bytes != layout->components[c - 1].step_bytes) {
            const fv_image *plane = painter->stage->out[component.plane].image;
            fvi_layer *layer = &painter->layers[painter->layer_count];
            *layer = (fvi_layer){plane->data, plane->stride_bytes, component.step_bytes,
                                 c ? layout->shift_x : 0, c ? layout->shift_y : 0};
            memset(layer->opacity, layout->is_yuv ? 0 : opacity, sizeof layer->opacity);
            memset(pixels[painter->layer_count++], 255, FV_MAX_CHANNELS);
        }
        painter->layers[painter->layer_count - 1].opacity[component.first_byte] = opacity;
        pixels[painter->layer_count - 1][component.first_byte] =
            fvi_saturate_u8(fvi_round(values[c]));
    }
    /* Layers that share a plane must keep each other's bytes. */
    painter->is_blended |= painter->layer_count > layout->plane_count;
}

void fvi_set_pen(fvi_painter *painter, const fv_pen *pen)
{
    uint8_t pixels[3][FVI_MAX_PIXEL_BYTES], opacity = (uint8_t)(pen->opacity * 255 + 0.5);
    painter->is_blended = opacity < 255 || pen->antialias;
    painter->sample_shift = pen->antialias ? 2 : 0;
    if (painter->drawing->format) {
        set_frame_layers(painter, pen, opacity, pixels);
    } else {
        const fv_image *image = painter->stage->out[0].image;
        painter->layer_count = 1;
        painter->layers[0] =
            (fvi_layer){image->data, image->stride_bytes, (int)fvi_get_pixel_bytes(image),
                        .opacity = {opacity, opacity, opacity, opacity}};
        for (int c = 0; c < image->channels; c++)
            fvi_store_element(pixels[0] + (size_t)c * fvi_get_element_bytes(image->type),
                              image->type, pen->color[c]);
    }
    for (int i = 0; i < painter->layer_count; i++) {
        size_t pixel_bytes = (size_t)painter->layers[i].pixel_bytes;
        fvi_repeat_pixel(&painter->layers[i].pattern, pixels[i], pixel_bytes,
                         sizeof(fvi_pattern) / pixel_bytes);
    }
}

/* Sets bits in `count` masks, four at a time. */
static void set_mask_bits(uint16_t *masks, int count, unsigned bits)
{
    for (; count >= 4; count -= 4, masks += 4) {
        uint64_t word;
        memcpy(&word, masks, sizeof word);
        word |= bits * 0x0001000100010001u;
        memcpy(masks, &word, sizeof word);
    }
    while (count-- > 0)
        masks[count] |= (uint16_t)bits;
}

/* A mask has four bits for each row of samples. */
static void add_span_to_masks(fvi_painter *painter, fvi_span span)
{
    int shift = painter->sample_shift, first = span.left >> shift, last = (span.right - 1) >> shift;
    unsigned first_bits = shift ? (15u << (span.left & 3) & 15) * 0x1111 : 0xFFFF;
    unsigned last_bits = shift ? (15u >> (-span.right & 3)) * 0x1111 : 0xFFFF;
    if (first == last)
        first_bits = last_bits &= first_bits;
    for (int y = span.top; y < span.bottom; y++) {
        int row = (y - painter->clip.top) >> shift;
        uint16_t *masks = painter->masks + (size_t)row * painter->mask_stride;
        unsigned bits = shift ? 15u << 4 * (y & 3) : 0xFFFF;
        masks[first] |= (uint16_t)(bits & first_bits);
        masks[last] |= (uint16_t)(bits & last_bits);
        set_mask_bits(masks + first + 1, last - first - 1, bits);
        painter->extents[row].left = fvi_min(painter->extents[row].left, first);
        painter->extents[row].right = fvi_max(painter->extents[row].right, last + 1);
    }
}

void fvi_flush_spans(fvi_painter *painter)
{
    for (size_t i = 0; painter->is_blended && i < painter->span_count; i++)
        add_span_to_masks(painter, painter->spans[i]);
    for (int i = 0; !painter->is_blended && i < painter->layer_count; i++)
        painter->drawing->fill->run(&painter->layers[i], painter->spans, painter->span_count);
    painter->span_count = 0;
}

void fvi_add_pixels(fvi_painter *painter, int64_t left, int64_t top, int64_t right, int64_t bottom)
{
    const fvi_span clip = painter->clip;
    int64_t scale = 1 << painter->sample_shift;
    left = left > 0 ? left * scale : 0;
    top = top * scale > clip.top ? top * scale : clip.top;
    right = right * scale < clip.right ? right * scale : clip.right;
    bottom = bottom * scale < clip.bottom ? bottom * scale : clip.bottom;
    if (left < right && top < bottom)
        fvi_add_span(painter, (fvi_span){(int)left, (int)top, (int)right, (int)bottom});
}

/* Blends the row of a layer that row `row` of the band starts. */
static void blend_layer_row(fvi_painter *painter, const fvi_layer *layer, int top, int row)
{
    int second_row = row + layer->shift_y;
    fvi_span span = {
        fvi_min(painter->extents[row].left, painter->extents[second_row].left), top + row,
        fvi_max(painter->extents[row].right, painter->extents[second_row].right), top + row + 1};
    if (span.left >= span.right)
        return;
    const uint16_t *masks = painter->masks + (size_t)row * painter->mask_stride;
    const uint16_t *samples = masks + span.left;
    fvi_span_bytes bytes = fvi_locate_span(layer, span);
    size_t count = bytes.byte_count / (size_t)layer->pixel_bytes;
    if (layer->shift_x) {
        const uint16_t *upper = masks + (span.left & ~1);
        const uint16_t *lower = upper + (size_t)layer->shift_y * painter->mask_stride;
        uint16_t *chroma_masks = painter->masks + FVI_BLEND_ROWS * painter->mask_stride;
        for (size_t x = 0; x < count; x++) {
            uint32_t pairs[2];
            memcpy(&pairs[0], upper + 2 * x, sizeof *pairs);
            memcpy(&pairs[1], lower + 2 * x, sizeof *pairs);
            chroma_masks[x] = (uint16_t)((pairs[0] | pairs[1]) >> 16 | pairs[0] | pairs[1]);
        }
        samples = chroma_masks;
    }
    painter->drawing->blend->run(layer, bytes.first, samples, count);
}

static void blend_band(fvi_painter *painter, int top)
{
    for (const fvi_layer *layer = painter->layers; layer < painter->layers + painter->layer_count;
         layer++)
        for (int row = 0; row < FVI_BLEND_ROWS; row += 1 + layer->shift_y)
            blend_layer_row(painter, layer, top, row);
    for (size_t row = 0; row < FVI_BLEND_ROWS; row++) {
        int left = painter->extents[row].left, right = painter->extents[row].right;
        if (left < right)
            memset(painter->masks + row * painter->mask_stride + left, 0,
                   (size_t)(right - left) * sizeof(uint16_t));
    }
}

void fvi_paint_shape(fvi_painter *painter, double top, double bottom,
                     void (*rasterize)(fvi_painter *painter, const void *shape), const void *shape)
{
    int width = painter->drawing->width, height = painter->drawing->height;
    if (!(top < height && bottom >= 0))
        return;
    int first = top > 0 ? (int)top & ~1 : 0, end = bottom < height - 1 ? (int)bottom + 1 : height;
    int band_rows = painter->is_blended ? FVI_BLEND_ROWS : FVI_MAX_BAND_ROWS;
    int shift = painter->sample_shift;
    if (painter->is_blended && !painter->has_clear_masks) {
        memset(painter->masks, 0, get_mask_bytes(width));
        painter->has_clear_masks = true;
    }
    for (int y = first; y < end; y += band_rows) {
        painter->clip =
            (fvi_span){0, y << shift, width << shift, fvi_min(y + band_rows, end) << shift};
        for (int row = 0; painter->is_blended && row < FVI_BLEND_ROWS; row++) {
            painter->extents[row].left = width;
            painter->extents[row].right = 0;
        }
        rasterize(painter, shape);
        fvi_flush_spans(painter);
        if (painter->is_blended)
            blend_band(painter, y);
    }
}
