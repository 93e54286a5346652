/* Scalar type conversion: dst = saturate(round((src + shift)·scale + offset)), in F32. */
#include "reference/common/convert.h"

FVI_INLINE void convert_elements(const fvi_kernel_args *args, fv_type src_type, fv_type dst_type)
{
    const fvi_convert_params params = *(const fvi_convert_params *)args->params;
    const void *src = fvi_get_input(args, 0);
    void *dst = fvi_get_output(args, 0);
    for (size_t i = 0, count = args->count; i < count; i++)
        fvi_store_converted(dst, i,
                            (fvi_load_converted(src, i, src_type) + params.shift) * params.scale +
                                params.offset,
                            dst_type);
}

FVI_SCALAR_KERNEL(fvi_convert_same)
{
    fv_type type = ((const fvi_convert_params *)args->params)->dst_type;
    memmove(fvi_get_output(args, 0), fvi_get_input(args, 0),
            args->count * fvi_get_element_bytes(type));
}

FVI_SCALAR_KERNEL(fvi_convert_from_f32)
{
    FVI_WITH_TYPE(((const fvi_convert_params *)args->params)->dst_type, convert_elements, args,
                  FV_F32);
}

void fvi_convert_through_floats(const fvi_kernel_args *args, fv_type src_type,
                                fv_kernel_function *to_floats, fv_kernel_function *from_floats)
{
    enum { CHUNK_SIZE = 256 };
    const fvi_convert_params unscaled = {((const fvi_convert_params *)args->params)->dst_type,
                                         -0.0f, 1, -0.0f};
    if (unscaled.dst_type == FV_F32) {
        to_floats(args);
        return;
    }
    fvi_convert_params scaled = *(const fvi_convert_params *)args->params;
    scaled.dst_type = FV_F32;
    float floats[CHUNK_SIZE];
    for (size_t offset = 0; offset < args->count; offset += CHUNK_SIZE) {
        size_t count = args->count - offset < CHUNK_SIZE ? args->count - offset : CHUNK_SIZE;
        const void *in[2][FVI_MAX_PORTS] = {
            {(const uint8_t *)fvi_get_input(args, 0) + offset * fvi_get_element_bytes(src_type)},
            {floats}};
        void *out[2][FVI_MAX_PORTS] = {{floats},
                                       {(uint8_t *)fvi_get_output(args, 0) +
                                        offset * fvi_get_element_bytes(unscaled.dst_type)}};
        to_floats(&(fvi_kernel_args){in, out, &scaled, .count = count});
        from_floats(&(fvi_kernel_args){in + 1, out + 1, &unscaled, .count = count});
    }
}

/* A source type other than F32 converts through an F32 buffer, which takes 13 loops instead of
 * 49. */
#define CONVERT_FROM(name, type)                                                                   \
    static void convert_##name##_to_floats(const fvi_kernel_args *args)                            \
    {                                                                                              \
        convert_elements(args, type, FV_F32);                                                      \
    }                                                                                              \
    FVI_SCALAR_KERNEL(fvi_convert_from_##name)                                                     \
    {                                                                                              \
        fvi_convert_through_floats(args, type, convert_##name##_to_floats,                         \
                                   fvi_convert_from_f32_scalar.run);                               \
    }

CONVERT_FROM(u8, FV_U8)
CONVERT_FROM(s8, FV_S8)
CONVERT_FROM(u16, FV_U16)
CONVERT_FROM(s16, FV_S16)
CONVERT_FROM(f16, FV_F16)
CONVERT_FROM(s32, FV_S32)
