/* Compiler attributes and assertions. */
#pragma once

#define FVI_INLINE static inline __attribute__((always_inline))
#define FVI_NOINLINE __attribute__((noinline))
#define FVI_COLD __attribute__((cold, noinline))

/* Precedes a loop with a small constant trip count, so that its arrays become registers. */
#define FVI_UNROLL _Pragma("GCC unroll 32")

/* States an internal contract, never a check of a user's argument. The Meson option `assertions`
 * enables it; otherwise the condition is compiled but not evaluated. */
#ifdef FVI_BUILD_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define FVI_ASSERT(condition) assert(condition)
#else
#define FVI_ASSERT(condition) ((void)(0 && (condition)))
#endif
