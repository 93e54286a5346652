#define _GNU_SOURCE /* NOLINT: sched_setaffinity */
#include "src/base/core_class.h"
#include "tests/harness/harness.h"

#include <ftw.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static void options_override_detection(fv_context *fv)
{
    assert_int_equal(fv_get_core_class(fv), fvi_detect_core_class());
    for (fv_core_class expected = FV_CORE_GENERIC; expected <= FV_CORE_OUT_OF_ORDER; expected++) {
        fv_context *other = fv_create(&(fv_options){.core_class = expected});
        fv_restrict_features(other, 0);
        fv_restrict_features(other, ~0u);
        assert_int_equal(fv_get_core_class(other), expected);
        fv_destroy(other);
    }
    assert_null(fv_create(&(fv_options){.core_class = (fv_core_class)4}));
}

#if defined(DETECTS_CORE_CLASS)

enum { A53 = 0x410FD034, A55 = 0x412FD050, A76 = 0x414FD0B1, APPLE = 0x611F0221 };

static void cores_are_classified_by_midr(fv_context *)
{
    static const uint32_t in_order[] = {A53, A55, 0x411FD461, 0x410FD801, 0x517F805D};
    static const uint32_t out_of_order[] = {0x410FD083, A76, 0x410FD421, 0x410FD811, 0x517F804D};
    for (int i = 0; i < COUNT(in_order); i++) {
        assert_int_equal(fvi_classify_core(in_order[i]), FV_CORE_IN_ORDER);
        assert_int_equal(fvi_classify_core(out_of_order[i]), FV_CORE_OUT_OF_ORDER);
    }
    assert_int_equal(fvi_classify_core(APPLE), FV_CORE_GENERIC);
    assert_int_equal(fvi_classify_core(0x410FEEE0), FV_CORE_GENERIC);

    const char *emulated = getenv("QEMU_CPU");
    if (emulated && strcmp(emulated, "cortex-a53") == 0)
        assert_int_equal(fvi_detect_core_class(), FV_CORE_IN_ORDER);
    if (emulated && strcmp(emulated, "cortex-a76") == 0)
        assert_int_equal(fvi_detect_core_class(), FV_CORE_OUT_OF_ORDER);
}

static void write_midr(const char *cpu_directory, int cpu, uint32_t midr)
{
    static const char *const suffixes[] = {"", "/regs", "/regs/identification",
                                           "/regs/identification/midr_el1"};
    char path[128];
    for (int i = 0; i < COUNT(suffixes); i++) {
        (void)snprintf(path, sizeof path, "%s/cpu%d%s", cpu_directory, cpu, suffixes[i]);
        if (i + 1 < COUNT(suffixes))
            (void)mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    (void)fprintf(file, "0x%016x\n", midr);
    assert_int_equal(fclose(file), 0);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

static void a_mixed_chip_selects_its_fastest_allowed_core(fv_context *)
{
    char directory[] = "/tmp/fovea-cpu-XXXXXX";
    assert_non_null(mkdtemp(directory));
    cpu_set_t original, pinned;
    assert_int_equal(sched_getaffinity(0, sizeof original, &original), 0);
    size_t cpu = (size_t)sched_getcpu();
    CPU_ZERO(&pinned);
    CPU_SET(cpu, &pinned);
    assert_int_equal(sched_setaffinity(0, sizeof pinned, &pinned), 0);

    write_midr(directory, (int)cpu + 1, A76); /* outside the affinity mask */
    assert_int_equal(fvi_find_fastest_core_class(directory, FV_CORE_IN_ORDER), FV_CORE_IN_ORDER);
    static const struct {
        uint32_t midr;
        fv_core_class current, expected;
    } cases[] = {{A55, FV_CORE_IN_ORDER, FV_CORE_IN_ORDER},
                 {A76, FV_CORE_IN_ORDER, FV_CORE_OUT_OF_ORDER},
                 {APPLE, FV_CORE_IN_ORDER, FV_CORE_GENERIC},
                 {A55, FV_CORE_GENERIC, FV_CORE_GENERIC},
                 {APPLE, FV_CORE_OUT_OF_ORDER, FV_CORE_OUT_OF_ORDER}};
    for (int i = 0; i < COUNT(cases); i++) {
        write_midr(directory, (int)cpu, cases[i].midr);
        assert_int_equal(fvi_find_fastest_core_class(directory, cases[i].current),
                         cases[i].expected);
    }
    assert_int_equal(sched_setaffinity(0, sizeof original, &original), 0);
    assert_int_equal(nftw(directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

#endif

TEST_SUITE
{
    static const unit_test unit_tests[] = {
        UNIT_TEST(options_override_detection),
#if defined(DETECTS_CORE_CLASS)
        UNIT_TEST(cores_are_classified_by_midr),
        UNIT_TEST(a_mixed_chip_selects_its_fastest_allowed_core),
#endif
    };
    REGISTER_UNIT_TESTS(unit_tests);
}
