/* Point kernels that run a binary kernel with a constant as its input 1. The table is a row of
 * FVI_CONSTANT_PIXELS copies of the constant. Input 1, if there is one, is the mask. */
#pragma once

#include "reference/kernel.h"

enum { FVI_CONSTANT_PIXELS = 512, FVI_OPERAND_PARAMS_BYTES = 32 };

typedef struct {
    _Alignas(8) uint8_t binary_params[FVI_OPERAND_PARAMS_BYTES];
    const fvi_variant *binary;
    uint8_t pixel[FV_MAX_CHANNELS * sizeof(uint64_t)];
    size_t pixel_bytes, dst_pixel_bytes, units_per_pixel;
    bool has_mask;
} fvi_constant_params;

/* The suffix is the vector width, which must be a multiple of that of `binary`. */
FVI_DECLARE_KERNEL(fvi_apply_constant_16, neon, scalar);
FVI_DECLARE_KERNEL(fvi_apply_constant_32, neon, scalar);
FVI_DECLARE_KERNEL(fvi_apply_constant_64, neon, scalar);

/* The body of every variant. */
void fvi_run_with_constant(const fvi_kernel_args *args);
