/* Copies bytes with ascending loads that read each once. Every load is aligned to its size, and
 * only those at the two ends are narrower than the variant's widest. */
#pragma once

#include "reference/kernel.h"

FVI_DEFINE_KERNEL_TYPE(fvi_stream_variant, void, uint8_t *dst, const uint8_t *src, size_t bytes);
FVI_DECLARE_TYPED_KERNEL(fvi_stream_variant, fvi_stream, neon, scalar);

/* The same in loads of up to eight bytes. */
void fvi_stream_words(uint8_t *dst, const uint8_t *src, size_t bytes);
