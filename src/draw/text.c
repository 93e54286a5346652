#include "src/draw/text.h"

#include "src/draw/font.h"

enum { CELL_WIDTH = FVI_GLYPH_WIDTH + 1, CELL_HEIGHT = FVI_GLYPH_HEIGHT + 1 };

/* Whether a byte continues a UTF-8 character, and so has no cell. */
static bool is_continuation(const fvi_text *text, size_t index)
{
    return index && (text->characters[index] & 0xC0) == 0x80 &&
           (text->characters[index - 1] & 0x80);
}

fv_rect fvi_get_text_bounds(const fvi_text *text)
{
    int column_count = 0, line_count = 0, column = 0;
    for (size_t i = 0; i < text->byte_count && text->characters[i]; i++) {
        bool is_newline = text->characters[i] == '\n';
        column = is_newline ? 0 : column + !is_continuation(text, i);
        column_count = fvi_max(column_count, column);
        line_count += (i == 0) + is_newline;
    }
    return (fv_rect){text->origin.x, text->origin.y, column_count * CELL_WIDTH * text->scale,
                     line_count * CELL_HEIGHT * text->scale};
}

/* Each run of a row extends down over the rows that repeat it. */
static void add_glyph(fvi_painter *painter, const uint8_t *rows, int64_t x, int64_t y,
                      int64_t scale)
{
    for (int top = 0, bottom; top < FVI_GLYPH_HEIGHT; top = bottom) {
        for (bottom = top + 1; bottom < FVI_GLYPH_HEIGHT && rows[bottom] == rows[top];)
            bottom++;
        for (unsigned ends = rows[top] ^ (unsigned)rows[top] << 1; ends; ends &= ends - 1) {
            int right = FVI_GLYPH_WIDTH - __builtin_ctz(ends);
            ends &= ends - 1;
            int left = FVI_GLYPH_WIDTH - __builtin_ctz(ends);
            fvi_add_pixels(painter, x + left * scale, y + top * scale, x + right * scale,
                           y + bottom * scale);
        }
    }
}

static void rasterize_text(fvi_painter *painter, const void *shape)
{
    const fvi_text *text = shape;
    int64_t x = text->origin.x, y = text->origin.y, scale = text->scale;
    int top = painter->clip.top >> painter->sample_shift,
        bottom = painter->clip.bottom >> painter->sample_shift;
    for (size_t i = 0; i < text->byte_count && text->characters[i] && y < bottom; i++) {
        unsigned char character = (unsigned char)text->characters[i];
        if (character == '\n') {
            x = text->origin.x;
            y += CELL_HEIGHT * scale;
        } else if (!is_continuation(text, i)) {
            if (x < painter->drawing->width && x > -CELL_WIDTH * scale &&
                y + CELL_HEIGHT * scale > top)
                add_glyph(
                    painter,
                    fvi_glyphs[(character >= ' ' && character <= '~' ? character : '?') - ' '], x,
                    y, scale);
            x += CELL_WIDTH * scale;
        }
    }
}

void fvi_paint_text(fvi_painter *painter, const fvi_text *text)
{
    fvi_paint_shape(painter, text->origin.y,
                    (double)text->origin.y + fvi_get_text_bounds(text).height, rasterize_text,
                    text);
}

/* Also sets `byte_count`. */
static bool check_text(fv_context *fv, fvi_text *text)
{
    if (!fvi_check_pointer(fv, "text", text->characters) ||
        !fvi_check_int(fv, "scale", text->scale, 1, FVI_MAX_TEXT_SCALE))
        return false;
    while (text->byte_count <= FV_MAX_TEXT_BYTES && text->characters[text->byte_count])
        text->byte_count++;
    return text->byte_count <= FV_MAX_TEXT_BYTES ||
           fvi_set_error(fv, FV_ERROR_RANGE, "text has over %d bytes", FV_MAX_TEXT_BYTES);
}

static void draw_text(const fvi_band *band)
{
    const fvi_drawing *drawing = band->stage->params;
    fvi_paint_text(fvi_get_painter(band),
                   &(fvi_text){fvi_get_argument(band->stage, 0), band->stage->arguments[0].bytes,
                               drawing->shape.text.origin, drawing->shape.text.scale});
}

fv_status fv_draw_text(fv_context *fv, fv_canvas canvas, const char *text, fv_int_point origin,
                       int scale, fv_pen pen)
{
    fvi_text checked = {text, 0, origin, scale};
    if (!fvi_begin_drawing(fv, __func__, canvas, &pen) || !check_text(fv, &checked))
        return fvi_get_status(fv);
    fvi_drawing drawing = {.pen = pen, .shape.text = {origin, scale}};
    fvi_argument characters = {"text", FVI_COPIED, text, checked.byte_count + 1};
    return fvi_submit_drawing(fv, canvas, &drawing, &characters, 1, NULL, draw_text);
}

fv_status fv_measure_text(fv_context *fv, const char *text, fv_int_point origin, int scale,
                          fv_rect *bounds)
{
    fvi_text checked = {text, 0, origin, scale};
    if (fvi_begin_call(fv, __func__) && check_text(fv, &checked) &&
        fvi_check_pointer(fv, "bounds", bounds))
        *bounds = fvi_get_text_bounds(&checked);
    return fvi_get_status(fv);
}
