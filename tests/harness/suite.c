/* Turns operations and unit tests into cmocka tests. */
#include "src/base/core_class.h"
#include "tests/harness/internal.h"

#include <stdio.h>
#include <stdlib.h>

static FILE *digests;

static unsigned long long get_environment_integer(const char *name,
                                                  unsigned long long default_value)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 0) : default_value;
}

void check_elements(const fv_image *image, const double *values, int count, const char *file,
                    int line)
{
    int row_length = image->width * image->channels;
    assert_int_equal(row_length * image->height % count, 0);
    for (int i = 0; i < row_length * image->height; i++) {
        double actual = get_element(image, i % row_length / image->channels, i / row_length,
                                    i % image->channels);
        if (actual != values[i % count]) {
            print_error("element %d is %.9g, not %.9g\n", i, actual, values[i % count]);
            _fail(file, line);
        }
    }
}

void check_same(const fv_image *a, const fv_image *b, const char *file, int line)
{
    const char *difference = find_first_difference(a, b);
    if (difference) {
        print_error("the images differ at %s\n", difference);
        _fail(file, line);
    }
}

void check_status(fv_context *fv, fv_status status, fv_status expected, const char *substring,
                  const char *file, int line)
{
    if (status != expected || !strstr(fv_error(fv), substring)) {
        print_error("status %d, \"%s\"; expected %d, \"%s\"\n", (int)status, fv_error(fv),
                    (int)expected, substring);
        _fail(file, line);
    }
}

static void run_operation(void **state)
{
    const operation *op = *state;
    int trials =
        (int)get_environment_integer("FOVEA_TRIALS", op->trials ? (unsigned)op->trials : 40);
    uint64_t digest = test_operation(op, get_environment_integer("FOVEA_SEED", 1), trials);
    if (digests)
        (void)fprintf(digests, "%016llx %s\n", (unsigned long long)digest, op->name);
}

fv_context *create_context_for_other_core_class(void)
{
    fv_core_class detected = fvi_detect_core_class();
    if (detected == FV_CORE_GENERIC)
        return NULL;
    return fv_create(&(fv_options){.core_class = detected == FV_CORE_IN_ORDER ? FV_CORE_OUT_OF_ORDER
                                                                              : FV_CORE_IN_ORDER});
}

static void run_unit_test(void **state)
{
    const unit_test *test = *state;
    static const unsigned paths[] = {0, FV_CPU_NEON, FV_CPU_NEON | FV_CPU_DOTPROD};
    for (int i = 0; i < COUNT(paths) && !(paths[i] & ~fv_cpu_features()); i++) {
        if (test->once && paths[i] != fv_cpu_features())
            continue;
        fv_context *fv = fv_create(NULL);
        fv_restrict_features(fv, paths[i]);
        if (USES_REAL_THREADS && !test->once)
            use_test_workers(fv, 3);
        test->run(fv);
        fv_destroy(fv);
        release_memory(0);
    }
}

/* A run that silently fell back to a slower path would prove nothing about the faster one. */
static int check_cpu_features(void **)
{
    unsigned expected =
        (unsigned)get_environment_integer("FOVEA_EXPECT_FEATURES", fv_cpu_features());
    if (fv_cpu_features() != expected)
        print_error("the CPU's features are %u, not %u\n", fv_cpu_features(), expected);
    return fv_cpu_features() != expected;
}

typedef struct {
    const operation *operations;
    int operation_count;
    const unit_test *unit_tests;
    int unit_test_count;
} test_suite;

enum { MAX_SUITES = 256 };

static test_suite suites[MAX_SUITES];
static int suite_count;

void register_tests(const operation *operations, int operation_count, const unit_test *unit_tests,
                    int unit_test_count)
{
    if (suite_count == MAX_SUITES)
        abort();
    suites[suite_count++] = (test_suite){operations, operation_count, unit_tests, unit_test_count};
}

const operation *get_registered_operation(int index)
{
    for (int i = 0; i < suite_count; index -= suites[i++].operation_count)
        if (index < suites[i].operation_count)
            return &suites[i].operations[index];
    return NULL;
}

/* Runs the first suite that was registered. */
int main(int argc, char **argv)
{
    const operation *operations = suites[0].operations;
    const unit_test *unit_tests = suites[0].unit_tests;
    int operation_count = suites[0].operation_count, unit_test_count = suites[0].unit_test_count;
    if (argc > 3 && strcmp(argv[1], "--sweep") == 0)
        return sweep_operations(operations, operation_count, (int)strtol(argv[2], NULL, 10),
                                argv + 3);
    const char *slash = strrchr(argv[0], '/'), *name = slash ? slash + 1 : argv[0];
    const char *directory = getenv("FOVEA_DIGESTS");
    if (directory) {
        char path[4096];
        (void)snprintf(path, sizeof path, "%s/%s", directory, name);
        digests = fopen(path, "w");
        if (!digests) {
            perror(path);
            return 1;
        }
    }
    int count = operation_count + unit_test_count;
    struct CMUnitTest *tests = calloc((size_t)count, sizeof *tests);
    for (int i = 0; i < operation_count; i++)
        tests[i] = (struct CMUnitTest){operations[i].name, run_operation,
                                       .initial_state = (void *)&operations[i]};
    for (int i = 0; i < unit_test_count; i++)
        tests[operation_count + i] = (struct CMUnitTest){unit_tests[i].name, run_unit_test,
                                                         .initial_state = (void *)&unit_tests[i]};
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    int failure_count =
        _cmocka_run_group_tests(name, tests, (size_t)count, check_cpu_features, NULL);
    free(tests);
    return (digests && fclose(digests) != 0) || failure_count != 0;
}
