/* The image from which every input is derived. */
#ifndef FOVEA_BENCH_SOURCE_IMAGE_H
#define FOVEA_BENCH_SOURCE_IMAGE_H

#include "state.h"

/* The RGB image that `settings` describes, loaded on first use. */
fv_image bench_load_source_image(const bench_settings *settings);

#endif
