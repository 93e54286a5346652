/* Selects a variant from a kernel's list, for kernels of any type. */
#pragma once

#include "reference/kernel.h"
#include "src/base/context.h"

/* The start of a variant of any type, and an entry of its list. */
typedef struct __attribute__((may_alias)) {
    FVI_VARIANT_FIELDS
} fvi_variant_header;
typedef const fvi_variant_header *__attribute__((may_alias)) fvi_list_entry;

/* Returns the first variant that the call's features allow, and reports it to fv_last_variant().
 * Null only if the list has no scalar variant. */
#define FVI_SELECT(fv, kernel) ((__typeof__(&**(kernel)))fvi_select_variant(fv, kernel))

/* For a kernel that handles its tail by overlapping the last vector with the one before, and so
 * accepts any count of at least its vector width: skips variants that are wider than `count`. */
#define FVI_SELECT_FOR_COUNT(fv, kernel, count)                                                    \
    ((__typeof__(&**(kernel)))fvi_select_variant_for_count(fv, kernel, count))

#define FVI_GET_SCALAR_VARIANT(kernel) ((__typeof__(&**(kernel)))fvi_get_scalar_variant(kernel))

const void *fvi_select_variant(fv_context *fv, const void *kernel);
const void *fvi_select_variant_for_count(fv_context *fv, const void *kernel, size_t count);

FVI_INLINE const void *fvi_select_variant_inline(fv_context *fv, const void *kernel)
{
    const fvi_list_entry *entry = kernel;
    for (; *entry; entry++) {
        if (!((*entry)->features & ~fv->call.allowed_features)) {
            fv->call.used_features |= (*entry)->features;
            break;
        }
    }
    return *entry;
}

FVI_INLINE const void *fvi_get_scalar_variant(const void *kernel)
{
    const fvi_list_entry *entry = kernel;
    while (*entry && (*entry)->features)
        entry++;
    return *entry;
}
