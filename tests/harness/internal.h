/* Internal declarations of the harness. */
#pragma once

#include "tests/harness/harness.h"

enum { CANARY = 0xA5 };

/* Whether bit `view_index` of one of a trial's masks, such as `raw_inputs`, is set. */
static inline bool has_view(unsigned mask, int view_index)
{
    return mask >> view_index & 1;
}

/* ---- memory.c ---- */

/* Wraps malloc() and free(), and increments `*allocation_count` on each allocation. */
fv_allocator make_counting_allocator(int *allocation_count);

/* Test memory is released in the reverse order of allocation, back to a mark. */
int get_memory_mark(void);
void release_memory(int mark);

/* A copy of an image, or canaries if it has no pixels, against a guard page. Unless `is_packed`,
 * its stride may be odd or negative, with canaries between the rows. */
fv_image copy_to_guarded_memory(trial *t, const fv_image *image, bool is_packed, bool is_read_only);
/* Whether every byte outside the pixels of a guarded image is still CANARY. */
bool has_intact_canaries(const fv_image *image);

/* ---- elements.c ---- */

uint64_t next_random(uint64_t *state);
size_t get_row_bytes(const fv_image *image);
double round_to_type(fv_type type, double value);
/* The first element that differs, as "x, y, channel: a and b", or null. All NaNs compare equal, and
 * subnormals compare equal to zero. */
const char *find_first_difference(const fv_image *a, const fv_image *b);
uint64_t digest_image(uint64_t digest, const fv_image *image);

/* ---- oracle.c ---- */

typedef struct {
    long long compared_count, skipped_count;
} oracle_counts;

/* False if FOVEA_SKIP_ORACLES is set: the digests are then compared with a run that had them. */
bool is_oracle_enabled(void);
/* Describes the first output element of `t` that differs from op->compute_expected, or returns
 * null. */
const char *compare_with_oracle(const operation *op, const trial *t, oracle_counts *counts);

/* ---- threads.c ---- */

#ifdef __SANITIZE_THREAD__
enum { USES_REAL_THREADS = true };
#else
enum { USES_REAL_THREADS = false };
#endif

/* ---- properties.c ---- */

static inline bool may_run_scalar(const operation *op, const trial *t)
{
    return op->flags & NO_VECTOR_ROWS || t->is_scalar_only;
}

/* Runs an operation's trials, and returns a digest of its outputs. */
uint64_t test_operation(const operation *op, uint64_t seed, int trials);

/* ---- suite.c ---- */

/* The operations of all suites in the program, then null. */
const operation *get_registered_operation(int index);

/* ---- sweep.c ---- */

/* `runs` ends with null. Returns the program's status. */
int sweep_operations(const operation *operations, int count, int case_count, char **runs);

/* ---- copy_stage.c ---- */

/* Copies an image through a stencil stage of this radius, which puts its source in a ring. */
fv_status copy_stage(fv_context *fv, const fv_image *src, fv_image *dst, int radius);

/* A context for the core class that this CPU is not of, or null if its class is unknown. */
fv_context *create_context_for_other_core_class(void);
