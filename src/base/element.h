/* Numbers as elements of each type. */
#pragma once

#include <fovea/core.h>

/* Writes `value` as one element: rounded to nearest, ties up for integers, and saturated. */
void fvi_store_element(void *element, fv_type type, double value);
