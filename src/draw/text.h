/* Text in the built-in font. */
#pragma once

#include "src/draw/painter.h"

enum { FVI_MAX_TEXT_SCALE = 1024 };

typedef struct {
    const char *characters;
    size_t byte_count; /* a terminator may come sooner */
    fv_int_point origin;
    int scale;
} fvi_text;

fv_rect fvi_get_text_bounds(const fvi_text *text);

void fvi_paint_text(fvi_painter *painter, const fvi_text *text);
