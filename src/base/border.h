/* Border constants as bytes. view.h has fvi_get_border_index(). */
#pragma once

#include "src/base/element.h"

enum { FVI_MAX_PIXEL_BYTES = FV_MAX_CHANNELS * 8 };

/* Writes the border's constant as one pixel. */
void fvi_store_border_pixel(const fv_border *border, fv_type type, int channels, void *pixel);

/* Writes `count` copies of a pixel. */
void fvi_repeat_pixel(void *row, const void *pixel, size_t pixel_bytes, size_t count);
