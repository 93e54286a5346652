/* Brackets the code that the cycle model measures. The marks are unallocated hints, which real Arm
 * cores run as no-ops. */
#ifndef FOVEA_MODEL_MARKS_H
#define FOVEA_MODEL_MARKS_H

#include <stdio.h>

#if defined(__aarch64__)
#define MODEL_HINT(number) "hint #0x" number
#elif defined(__thumb2__)
#define MODEL_HINT(number) ".inst.w 0xf3af80" number
#elif defined(__arm__)
#define MODEL_HINT(number) ".inst 0xe320f0" number
#else
#define MODEL_HINT(number) ""
#endif

/* The region's figures are divided by `units`. */
static inline void model_begin(const char *name, long units)
{
    printf("region %s %ld\n", name, units);
    __asm__ volatile(MODEL_HINT("7e")::: "memory");
}

static inline void model_end(void)
{
    __asm__ volatile(MODEL_HINT("7f")::: "memory");
}

#endif
