/* Tone tables for the raw pipeline, of 2^fvi_get_tone_bits(type) entries. */
#pragma once

#include <fovea/core.h>

void fvi_fill_gamma_table(void *table, fv_type type, double gamma);
void fvi_fill_curve_table(void *table, fv_type type, const uint16_t *curve, int curve_size);
