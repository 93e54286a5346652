/* Marked regions whose costs are known, for the model's tests. */
#include <stdint.h>

#include "bench/model/marks.h"

enum { ITERATIONS = 20000, BUFFER_BYTES = 1 << 20 };

#ifdef __aarch64__
#define LOOP(body) "1:\n" body "subs %w0, %w0, #1\n b.ne 1b"
#else
#define LOOP(body) "1:\n" body "subs %0, %0, #1\n bne 1b"
#endif

static volatile uint8_t buffer[BUFFER_BYTES];

__attribute__((noinline)) static void run_short_loop(int iterations)
{
    __asm__ volatile(LOOP("nop\n") : "+r"(iterations) : : "cc");
}

__attribute__((noinline)) static void run_long_loop(int iterations)
{
    __asm__ volatile(LOOP("nop\n nop\n nop\n nop\n") : "+r"(iterations) : : "cc");
}

static void read_twice(const char *name, int bytes)
{
    model_begin(name, bytes);
    for (int i = 0; i < 2 * bytes; i += 64)
        (void)buffer[i % bytes];
    model_end();
}

/* A branch on one bit of a random number, or with a mask of 0 a branch that never varies. */
__attribute__((noinline)) static void run_branches(const char *name, uint32_t mask)
{
    uint32_t state = 1;
    __asm__("" : "+r"(mask));
    model_begin(name, ITERATIONS);
    for (int i = 0; i < ITERATIONS; i++) {
        state = state * 1664525 + 1013904223;
        if (state & mask)
            __asm__ volatile("nop");
    }
    model_end();
}

int main(void)
{
    run_short_loop(ITERATIONS);
    model_begin("loops", ITERATIONS);
    run_short_loop(ITERATIONS);
    run_long_loop(ITERATIONS);
    model_end();
    read_twice("cached", BUFFER_BYTES / 8);
    read_twice("uncached", BUFFER_BYTES);
    run_branches("steady", 0);
    run_branches("random", 1u << 30);
    return 0;
}
