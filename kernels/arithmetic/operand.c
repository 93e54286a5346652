/* The NEON variants of the constant-operand kernels, which differ only in their vector widths. */
#include "reference/arithmetic/operand.h"

FVI_DEFINE_VARIANT(fvi_apply_constant_16, neon, .run = fvi_run_with_constant, .vector_width = 16);
FVI_DEFINE_VARIANT(fvi_apply_constant_32, neon, .run = fvi_run_with_constant, .vector_width = 32);
FVI_DEFINE_VARIANT(fvi_apply_constant_64, neon, .run = fvi_run_with_constant, .vector_width = 64);
