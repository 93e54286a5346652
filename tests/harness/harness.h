/* The test harness. A test program lists its operations and its unit tests, and registers them in
 * TEST_SUITE.
 *
 * For each operation the harness generates seeded calls, checks the scalar result against the
 * operation's oracle, and then requires the same bytes from every variant, from several workers, a
 * fixed block of the size that a checker reported, windows, a pipeline, and in place. It also tries
 * bad views, out-of-range parameters and extreme sizes. Every buffer is between guard pages.
 *
 * FOVEA_SEED and FOVEA_TRIALS change the cases; an argument runs only the tests that match it. */
#pragma once

#include <fovea/fovea.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))

enum { MAX_VIEWS = 6, PARAMS_BYTES = 1024 };

/* One generated call. */
typedef struct {
    int width, height; /* the harness's choice; size the images from it */
    fv_image in[MAX_VIEWS], out[MAX_VIEWS];
    fv_image before[MAX_VIEWS]; /* for oracles: an updated output's initial contents */

    /* Set by the operation's `generate`. */
    fv_border border;
    _Alignas(16) char storage[PARAMS_BYTES]; /* see GET_PARAMS */

    /* An element may differ from the rounded oracle by tolerance + relative_tolerance * |value|,
     * modulo `period` if that is set. By output. */
    double tolerance[MAX_VIEWS], relative_tolerance[MAX_VIEWS], period[MAX_VIEWS];
    /* For integer outputs: the error that single precision may add before the rounding. */
    double rounding_margin;
    bool is_scalar_only; /* this call only copies, so it may report the scalar variant */

    /* Set by the harness. */
    uint64_t random;
    bool fuzz_parameters;
    /* Pixels are noise from a separate seed, so the size changes no later random value. */
    bool is_sweep;
    int inputs, outputs;
    unsigned raw_inputs, raw_outputs, updated; /* a bit for each view */
} trial;

/* Whether the oracle would be slow with a large window. A sweep has no oracle, and needs the same
 * parameters at every size. */
static inline bool has_slow_oracle(const trial *t)
{
    return !t->is_sweep && t->width + t->height > 1000;
}

/* The trial's parameters, as the test's own struct type. They are zero before `generate`, are
 * copied with the trial, and outlive `call`, so a pipeline may use them in place. */
#define GET_PARAMS(t, type)                                                                        \
    ((void)sizeof(char[sizeof(type) <= PARAMS_BYTES ? 1 : -1]), (type *)(void *)(t)->storage)

enum {
    IN_PLACE = 1,        /* out[0] may be in[0], whenever their sizes and pixel sizes agree */
    SIZED_BY_CALLER = 2, /* the outputs' sizes and channels are not inferred */
    NO_WINDOWS = 4,      /* a window is rejected, at least for some parameters */
    NO_VECTOR_ROWS = 8,  /* the operation has no NEON kernel; see also trial.is_scalar_only */
    COST_BY_INPUT = 16   /* the cost depends on a list or map, so the sweep compares no sizes */
};

typedef struct {
    const char *name;
    /* Adds the views and chooses the parameters. Digests must agree across compilers, so never
     * generate twice within one call's arguments or one expression: their order is unspecified. */
    void (*generate)(trial *t);
    /* Calls the library on t->in and t->out. A call that copies an output into a frame copies it
     * back afterwards, since recording stamps it. */
    fv_status (*call)(fv_context *fv, trial *t);
    /* The real-number value of an output element, by code that shares nothing with the library. The
     * harness rounds and saturates it. NAN skips the element; skipping most fails the test. */
    double (*compute_expected)(const trial *t, int output, int x, int y, int channel);
    unsigned flags;
    /* Optional: asserts what an oracle cannot, such as raw outputs. Not called on extreme sizes. */
    void (*verify)(const trial *t);
    /* Optional: after each run, copies counts and the like from `storage` into a raw output. */
    void (*collect)(trial *t);
    int trials, max_width, max_height; /* 0 for 40, 200 and 24 */
} operation;

/* ---- Generating calls ---- */

/* From 0 to count - 1. For choices that the test itself relies on. */
int random_index(trial *t, int count);
#define RANDOM_CHOICE(t, ...)                                                                      \
    ((const int[]){__VA_ARGS__})[random_index(t, COUNT(((const int[]){__VA_ARGS__})))]
double random_uniform(trial *t, double low, double high);

/* Parameters from `low` to `high`, both ends favoured. In a fuzz trial they may be anything, NaN
 * and INT_MIN included, and the call must work or reject: pass them on without indexing by them. */
int random_int(trial *t, int low, int high);
double random_real(trial *t, double low, double high);

/* Sets t->border to any mode, with a constant that suits the type. */
void generate_border(trial *t, fv_type type, bool may_wrap);

/* Inputs and updated outputs are filled with noise, extremes, a checkerboard or a smooth pattern,
 * which `generate` may overwrite. F32 is within +-1000, but anything in a fuzz trial. */
fv_image *add_input(trial *t, int width, int height, fv_type type, int channels);
fv_image *add_output(trial *t, int width, int height, fv_type type, int channels);
fv_image *add_updated(trial *t, int width, int height, fv_type type, int channels);
/* A U8 input that is 0 at about half of its pixels. */
fv_image *add_mask(trial *t, int width, int height);
/* The second input, or null if none was added. */
static inline const fv_image *get_mask(const trial *t)
{
    return t->inputs > 1 ? &t->in[1] : NULL;
}

/* Packed elements that are not passed as images: tensors, tables, lists and results. The view is
 * `count` x 1, so oracles work on them too. An output starts as bytes of 0xA5. */
fv_image *add_raw_input(trial *t, size_t count, fv_type type);
fv_image *add_raw_output(trial *t, size_t count, fv_type type);

/* ---- Elements ---- */

double get_element(const fv_image *image, int x, int y, int channel);
double get_border_element(const fv_image *image, const fv_border *border, int x, int y,
                          int channel);
/* Which of `size` pixels is used for `i`, for any border but a constant. */
int get_border_index(fv_border_mode mode, int i, int size);
/* Rounds and saturates. */
void set_element(const fv_image *image, int x, int y, int channel, double value);
static inline double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}
double get_type_min(fv_type type);
double get_type_max(fv_type type);

/* ---- Unit tests: chosen inputs, run once on each CPU path ---- */

typedef struct {
    const char *name;
    void (*run)(fv_context *fv);
    bool once; /* only on the best path, and without ThreadSanitizer's three workers */
} unit_test;
// clang-format off
#define UNIT_TEST(function) {#function, function}
// clang-format on

/* These live until the test ends. Images are packed, and end at a guard page. */
void *allocate_test_memory(size_t bytes);
fv_image make_filled_image(int width, int height, fv_type type, int channels, double value);
fv_image make_image(int width, int height, fv_type type, int channels, const double *values);
fv_image make_noise_image(int width, int height, fv_type type, int channels, uint64_t seed);
/* A file of photos/, with 1 or 3 channels. */
fv_image load_test_image(const char *name, int channels);

/* A single row of one channel: ROW(FV_U8, 10, 20, 30). */
#define ROW(type, ...)                                                                             \
    make_image(COUNT(((const double[]){__VA_ARGS__})), 1, type, 1, (const double[]){__VA_ARGS__})

void check_elements(const fv_image *image, const double *values, int count, const char *file,
                    int line);
void check_same(const fv_image *a, const fv_image *b, const char *file, int line);
void check_status(fv_context *fv, fv_status status, fv_status expected, const char *substring,
                  const char *file, int line);

/* The image holds these values, repeated to its element count. */
#define assert_elements(image, ...)                                                                \
    check_elements(image, (const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__})),   \
                   __FILE__, __LINE__)
#define assert_same_image(a, b) check_same(a, b, __FILE__, __LINE__)
#define assert_ok(fv, call) check_status(fv, call, FV_OK, "", __FILE__, __LINE__)
/* The call fails with this status, and its message contains `substring`. */
#define assert_rejected(fv, status, substring, call)                                               \
    check_status(fv, call, status, substring, __FILE__, __LINE__)

/* Makes the context split even tiny images among workers, which run serially in reverse order. */
void use_serial_workers(fv_context *fv, int workers);
/* As use_serial_workers(), but under ThreadSanitizer each worker is a thread. */
void use_test_workers(fv_context *fv, int worker_count);

/* Starts the function that lists a file's tests, and ends with one of the REGISTER macros. It runs
 * before the harness's main(), so one program can also link the operations of every file. */
#define TEST_SUITE __attribute__((constructor)) static void register_suite(void)

void register_tests(const operation *operations, int operation_count, const unit_test *unit_tests,
                    int unit_test_count);
#define REGISTER_TESTS(operations, unit_tests)                                                     \
    register_tests(operations, COUNT(operations), unit_tests, COUNT(unit_tests))
#define REGISTER_UNIT_TESTS(unit_tests) register_tests(NULL, 0, unit_tests, COUNT(unit_tests))
