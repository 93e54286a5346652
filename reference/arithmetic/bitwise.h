/* Elementwise kernels on any integer type. The parameter is a size_t: the bytes of an element.
 *
 * dst = a & b, a | b, a ^ b or ~a, on each byte. */
#pragma once

#include "reference/kernel.h"

FVI_DECLARE_KERNEL(fvi_and, neon, scalar);
FVI_DECLARE_KERNEL(fvi_or, neon, scalar);
FVI_DECLARE_KERNEL(fvi_xor, neon, scalar);
FVI_DECLARE_KERNEL(fvi_not, neon, scalar);
