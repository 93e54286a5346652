/* An elementwise kernel from gx and gy to the magnitude (output 0) and the phase (output 1). */
#pragma once

#include "reference/arithmetic/magnitude.h"
#include "reference/arithmetic/phase.h"

typedef struct {
    const fvi_variant *magnitude, *phase; /* their vector widths divide this kernel's */
    size_t element_bytes;
    fv_phase_range range;
} fvi_polar_params;

FVI_DECLARE_KERNEL(fvi_magnitude_phase, neon, scalar);

/* The L2 magnitude and the phase of S16 from one load of the gradients. The parameter is the
 * fv_phase_range. Armv7 has too few registers for it. */
#ifdef __aarch64__
FVI_DECLARE_KERNEL(fvi_polar_l2_s16, neon);
#endif

/* The body of both variants of fvi_magnitude_phase. */
void fvi_run_magnitude_phase(const fvi_kernel_args *args);
