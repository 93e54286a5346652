/* Writes `byte_count` bytes, any number, by repeating `pattern`. */
#pragma once

#include "reference/kernel.h"

typedef struct {
    uint8_t bytes[96]; /* a multiple of every pixel size */
} fvi_pattern;

FVI_DEFINE_KERNEL_TYPE(fvi_fill_variant, void, void *dst, const fvi_pattern *pattern,
                       size_t byte_count);
FVI_DECLARE_TYPED_KERNEL(fvi_fill_variant, fvi_fill, neon, scalar);
