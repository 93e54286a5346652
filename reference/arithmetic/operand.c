/* Runs a binary kernel against a row of copies of a constant, in chunks of that row's length. */
#include "reference/arithmetic/operand.h"

void fvi_run_with_constant(const fvi_kernel_args *args)
{
    const fvi_constant_params *params = args->params;
    const void *in[1][FVI_MAX_PORTS] = {{NULL, args->table}};
    void *out[1][FVI_MAX_PORTS];
    fvi_kernel_args chunk = {.in = in, .out = out, .params = params->binary_params};
    for (size_t x = 0; x < args->count; x += FVI_CONSTANT_PIXELS) {
        size_t remaining = args->count - x;
        chunk.count = (remaining < FVI_CONSTANT_PIXELS ? remaining : FVI_CONSTANT_PIXELS) *
                      params->units_per_pixel;
        in[0][0] = (const uint8_t *)fvi_get_input(args, 0) + x * params->pixel_bytes;
        in[0][2] = params->has_mask ? (const uint8_t *)fvi_get_input(args, 1) + x : NULL;
        out[0][0] = (uint8_t *)fvi_get_output(args, 0) + x * params->dst_pixel_bytes;
        params->binary->run(&chunk);
    }
}

FVI_DEFINE_VARIANT(fvi_apply_constant_16, scalar, .run = fvi_run_with_constant);
FVI_DEFINE_VARIANT(fvi_apply_constant_32, scalar, .run = fvi_run_with_constant);
FVI_DEFINE_VARIANT(fvi_apply_constant_64, scalar, .run = fvi_run_with_constant);
