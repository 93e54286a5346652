/* The NEON variant of fvi_magnitude_phase, which only sets the vector width. */
#include "reference/arithmetic/polar.h"

FVI_DEFINE_VARIANT(fvi_magnitude_phase, neon, .run = fvi_run_magnitude_phase, .vector_width = 32);
