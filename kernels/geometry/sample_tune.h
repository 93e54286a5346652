/* Include this first. GCC's default model lets an in-order core issue two 128-bit operations a
 * cycle, so it groups loads together. This one spreads them among the arithmetic, where they are
 * free: the loop over windows takes 30% fewer cycles on an A55. */
#pragma once

#if defined(__aarch64__) && !defined(__clang__)
#pragma GCC target("tune=cortex-a57")
#endif
