/* Creates, queries and destroys the contexts that own resources. */
#include "src/base/core_class.h"
#include "src/base/cpu.h"
#include "src/base/memory.h"

/* Waking a thread takes tens of microseconds, about as long as a 3x3 filter on this many pixels. */
enum { MIN_BAND_PIXELS = 32768 };

typedef struct {
    fv_context context;
    fvi_resources resources;
} root_context;

FVI_COLD static fv_context *create_root_context(const fv_options *options, fvi_mode mode)
{
    static const fv_options defaults;
    options = options ? options : &defaults;
    if ((unsigned)options->core_class > FV_CORE_OUT_OF_ORDER)
        return NULL;
    fvi_heap heap;
    root_context *root = fvi_init_heap(&heap, options, sizeof *root);
    if (!root)
        return NULL;
    unsigned features = (fv_cpu_features() | options->features) & FVI_BUILT_FEATURES;
    fv_core_class core_class = options->core_class ? options->core_class : fvi_detect_core_class();
    features |= core_class == FV_CORE_IN_ORDER       ? FVI_CPU_IN_ORDER
                : core_class == FV_CORE_OUT_OF_ORDER ? FVI_CPU_OUT_OF_ORDER
                                                     : 0;
    *root =
        (root_context){.context = {{.mode = mode, .allowed_features = features}, &root->resources},
                       .resources = {.root = &root->context,
                                     .root_mode = mode,
                                     .available_features = features,
                                     .worker_count = 1,
                                     .min_band_pixels = MIN_BAND_PIXELS,
                                     .heap = heap,
                                     .is_message_locked = ATOMIC_FLAG_INIT}};
    return &root->context;
}

fv_context *fv_create(const fv_options *options)
{
    return create_root_context(options, FVI_MODE_RUN);
}

fv_context *fv_create_checker(const fv_options *options)
{
    return create_root_context(options, FVI_MODE_CHECK);
}

void fv_destroy(fv_context *fv)
{
    if (!fv || fv->resources->root != fv)
        return;
    if (fv->resources->stop_pool)
        fv->resources->stop_pool(fv);
    fvi_release_scratch(fv);
    fvi_release_memory(fv, fv);
}

const char *fv_error(const fv_context *fv)
{
    return fv ? fv->call.message : "the context is null";
}

unsigned fv_restrict_features(fv_context *fv, unsigned allowed)
{
    if (!fv)
        return 0;
    unsigned features = fv->resources->available_features & (allowed | FVI_CPU_CLASS_MASK);
    fv->call.allowed_features = allowed & FV_CPU_NEON ? features : 0;
    return fv->call.allowed_features & ~(unsigned)FVI_CPU_CLASS_MASK;
}

fv_core_class fv_get_core_class(const fv_context *fv)
{
    unsigned features = fv ? fv->resources->available_features : 0;
    return features & FVI_CPU_IN_ORDER       ? FV_CORE_IN_ORDER
           : features & FVI_CPU_OUT_OF_ORDER ? FV_CORE_OUT_OF_ORDER
                                             : FV_CORE_GENERIC;
}

const char *fv_last_variant(const fv_context *fv)
{
    return fvi_get_instruction_set_name(fv ? fv->call.used_features : 0);
}

size_t fv_scratch_bytes(const fv_context *fv)
{
    return fv ? fv->resources->scratch.peak_bytes : 0;
}

size_t fv_block_bytes(const fv_context *fv)
{
    return fv ? fvi_add_bytes(fv->resources->heap.peak_allocated_bytes, fv_scratch_bytes(fv)) : 0;
}
