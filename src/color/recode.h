/* The steps that convert formats which have a base format, and chroma that is sited left. */
#pragma once

#include "src/common/frame.h"

/* Inside a composite: submits a conversion between checked frames of different formats, one of
 * which has a base format. Returns false if that takes an intermediate frame. */
bool fvi_try_recoding(fv_context *fv, const fv_frame *src, const fv_frame *dst);

/* dst(x) = (src(x) + src(x + offset)) / 2 */
void fvi_submit_chroma_shift(fv_context *fv, const fv_image *src, const fv_image *dst, int offset);
