/* Included before every kernel of a build with AddressSanitizer; see meson.build here. */
#pragma once

#include <arm_neon.h>
#include <stddef.h>

static inline const void *check_load(const void *address, size_t bytes)
{
    __builtin___asan_loadN((void *)address, bytes);
    return address;
}

static inline void *check_store(void *address, size_t bytes)
{
    __builtin___asan_storeN(address, bytes);
    return address;
}
