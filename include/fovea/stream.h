/** @file
 * Reading uncached memory, such as many V4L2 buffers, where each load goes to DRAM.
 *
 * These copy, with loads that ascend through each plane and read each byte once. All but the ends
 * of a row are read in aligned vectors, 64 bytes at a time. Record one as the first step of a
 * pipeline, with an empty `dst`: the later steps then read a ring of cached rows. With several
 * workers, the few halo rows at each band's boundary are read twice.
 */
#ifndef FOVEA_STREAM_H
#define FOVEA_STREAM_H

#include "frame.h"

/** Copies an image of any type. */
FV_API fv_status fv_stream_image(fv_context *fv, const fv_image *src, fv_image *dst);

/** Copies a frame to one of the same format, matrix and range. */
FV_API fv_status fv_stream_frame(fv_context *fv, const fv_frame *src, fv_frame *dst);

#endif
