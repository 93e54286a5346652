/* Detections, with their masks and labels. */
#include "src/draw/raster.h"
#include "src/draw/text.h"

enum { COLOR_COUNT = 12, MAX_NAME_BYTES = 48, LABEL_BYTES = MAX_NAME_BYTES + 16 };

typedef struct {
    fv_rect outline, label;
    uint8_t mask_value;
} annotation;

fv_box_style fv_box_style_defaults(void)
{
    return (fv_box_style){.thickness = 2, .text_scale = 2, .mask_opacity = 0.4};
}

/* All are light enough for black text. */
static fv_pen get_class_pen(int class_index)
{
    static const uint8_t colors[COLOR_COUNT][3] = {
        {255, 110, 100}, {80, 220, 100},  {100, 170, 255}, {255, 215, 50},
        {240, 120, 240}, {60, 225, 225},  {255, 160, 60},  {175, 145, 255},
        {190, 240, 70},  {255, 175, 200}, {130, 200, 170}, {215, 190, 150}};
    const uint8_t *color = colors[(unsigned)class_index % COLOR_COUNT];
    return fv_make_pen(color[0], color[1], color[2], 1);
}

static size_t append_number(char *label, size_t length, unsigned number)
{
    size_t end = length + 1;
    for (unsigned quotient = number / 10; quotient; quotient /= 10)
        end++;
    for (size_t i = end; i > length; number /= 10)
        label[--i] = (char)('0' + number % 10);
    return end;
}

static size_t format_label(char label[LABEL_BYTES], const fv_object_box *box,
                           const fv_box_style *style)
{
    size_t length = 0;
    unsigned index = (unsigned)box->class_index;
    const char *name = index < (unsigned)style->name_count ? style->names[index] : NULL;
    for (; name && length < MAX_NAME_BYTES && name[length]; length++)
        label[length] = name[length];
    if (!name)
        length = append_number(label, 0, index);
    label[length++] = ' ';
    length = append_number(label, length,
                           box->score > 0 ? (unsigned)(fminf(box->score, 1) * 100 + 0.5f) : 0);
    label[length++] = '%';
    return length;
}

static int round_edge(float edge)
{
    return fvi_round(fminf(fmaxf(edge, -0x1p29f), 0x1p29f));
}

static void rasterize_instance(fvi_painter *painter, const void *shape)
{
    const annotation *item = shape;
    const fv_image *masks = painter->stage->in[painter->stage->input_count - 1].image;
    fv_rect box = item->outline;
    fvi_add_mask(painter, masks,
                 (fvi_span){fvi_max(box.x - 1, 0), box.y, fvi_min(box.x + box.width, masks->width),
                            box.y + box.height},
                 item->mask_value, item->mask_value);
}

static void rasterize_outline(fvi_painter *painter, const void *shape)
{
    const annotation *item = shape;
    if (painter->drawing->shape.style.thickness)
        fvi_add_rect(painter, item->outline, painter->drawing->shape.style.thickness);
    fvi_add_rect(painter, item->label, FV_FILLED);
}

static void draw_box(fvi_painter *painter, const fv_object_box *box, int index, bool is_mask_pass)
{
    const fv_box_style *style = &painter->drawing->shape.style;
    int width = painter->drawing->width, height = painter->drawing->height,
        scale = style->text_scale;
    if (!(box->left <= box->right && box->top <= box->bottom && box->right > 0 && box->bottom > 0 &&
          box->left < (float)width && box->top < (float)height))
        return;
    int left = round_edge(box->left), top = round_edge(box->top), bottom = round_edge(box->bottom);
    annotation item = {{left, top, round_edge(box->right) - left, bottom - top},
                       .mask_value = (uint8_t)(index + 1)};
    fv_pen pen = get_class_pen(box->class_index);
    pen.opacity = is_mask_pass ? style->mask_opacity : 1;
    fvi_set_pen(painter, &pen);
    if (is_mask_pass) {
        fvi_paint_shape(painter, top, bottom, rasterize_instance, &item);
        return;
    }
    char characters[LABEL_BYTES];
    fvi_text text = {characters, format_label(characters, box, style), .scale = scale};
    fv_rect size = fvi_get_text_bounds(&text);
    item.label =
        (fv_rect){fvi_max(fvi_min(left, width - size.width - scale), 0),
                  fvi_max(top - size.height - scale, 0), size.width + scale, size.height + scale};
    fvi_paint_shape(painter, item.label.y, fvi_max(bottom, item.label.y + item.label.height),
                    rasterize_outline, &item);
    if (scale) {
        pen = fv_make_pen(0, 0, 0, 1);
        fvi_set_pen(painter, &pen);
        /* Black needs only luma, and leaving chroma alone keeps the strokes sharp. */
        painter->layer_count = 1;
        text.origin = (fv_int_point){item.label.x + scale, item.label.y + scale};
        fvi_paint_text(painter, &text);
    }
}

static void draw_boxes(const fvi_band *band)
{
    fvi_painter *painter = fvi_get_painter(band);
    const fv_boxes *boxes = fvi_get_argument(band->stage, 0);
    bool has_masks = band->stage->input_count > band->stage->output_count;
    for (int i = 0; has_masks && i < fvi_min(boxes->count, UINT8_MAX); i++)
        draw_box(painter, &boxes->items[i], i, true);
    for (int i = boxes->count - 1; i >= 0; i--)
        draw_box(painter, &boxes->items[i], i, false);
}

fv_status fv_draw_boxes(fv_context *fv, fv_canvas canvas, const fv_boxes *boxes, fv_box_style style)
{
    fvi_drawing drawing = {.pen = fv_pen_defaults(), .shape.style = style};
    drawing.pen.opacity = style.masks ? style.mask_opacity : 1;
    drawing.shape.style.masks = NULL;
    if (!fvi_begin_drawing(fv, __func__, canvas, &drawing.pen) ||
        !fvi_check_list(fv, "boxes", boxes, false) ||
        !fvi_check_int(fv, "style.thickness", style.thickness, 0, FV_MAX_SIDE) ||
        !fvi_check_int(fv, "style.text_scale", style.text_scale, 0, FVI_MAX_TEXT_SCALE) ||
        !fvi_check_int(fv, "style.name_count", style.name_count, 0, INT_MAX) ||
        (style.name_count && !fvi_check_pointer(fv, "style.names", style.names)) ||
        (style.masks && !fvi_check_canvas_mask(fv, "style.masks", style.masks, canvas)))
        return fvi_get_status(fv);
    drawing.lists[0] = (fvi_list_shape){sizeof(fv_object_box), boxes->capacity};
    fvi_argument list = fvi_make_list_argument("boxes", FVI_READ, boxes);
    return fvi_submit_drawing(fv, canvas, &drawing, &list, 1, style.masks, draw_boxes);
}
