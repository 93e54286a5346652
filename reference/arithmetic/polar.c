/* Computes the magnitude and the phase by their own kernels, a chunk at a time. */
#include "reference/arithmetic/polar.h"

/* A chunk's gradients stay in the L1 cache for the second kernel. */
enum { CHUNK_SIZE = 1024 };

/* The phase goes first, since the magnitude may overwrite a gradient. */
void fvi_run_magnitude_phase(const fvi_kernel_args *args)
{
    const fvi_polar_params *params = args->params;
    const void *in[1][FVI_MAX_PORTS];
    void *out[1][FVI_MAX_PORTS];
    fvi_kernel_args chunk = {.in = in, .out = out, .params = &params->range};
    for (size_t offset = 0; offset < args->count; offset += CHUNK_SIZE) {
        chunk.count = args->count - offset < CHUNK_SIZE ? args->count - offset : CHUNK_SIZE;
        in[0][0] = (const uint8_t *)fvi_get_input(args, 0) + offset * params->element_bytes;
        in[0][1] = (const uint8_t *)fvi_get_input(args, 1) + offset * params->element_bytes;
        out[0][0] = (uint8_t *)fvi_get_output(args, 1) + offset;
        params->phase->run(&chunk);
        out[0][0] = (uint8_t *)fvi_get_output(args, 0) + offset * params->element_bytes;
        params->magnitude->run(&chunk);
    }
}

FVI_DEFINE_VARIANT(fvi_magnitude_phase, scalar, .run = fvi_run_magnitude_phase);
