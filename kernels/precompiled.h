/* Parsing arm_neon.h takes half of the kernels' build time, so -Db_pch=true does it once. */
#include <arm_neon.h>
