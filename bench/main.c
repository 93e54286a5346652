/* fovea-bench: the command line, and the choice of cases. */
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cases.h"
#include "cli/io/io.h"
#include "compare.h"
#include "machine.h"
#include "run.h"
#include "source_image.h"
#include "timing.h"

enum { MAX_CASES = 2048, MAX_CORE = 1023, MAX_PAD_BYTES = 65536, MAX_MILLISECONDS = 60000 };

static const char usage[] =
    "usage: fovea-bench [OPTION]... [CASE]...\n"
    "Times the cases whose names start with a CASE, or all of them.\n\n"
    "  --image FILE    the image, instead of the built-in 1280x720 photograph\n"
    "  --size WxH      crop or tile the image to this size\n"
    "  --pad BYTES     the padding after each row of every image\n"
    "  --cpu PATH      scalar, neon or best (the default)\n"
    "  --threads N     split each call among N threads\n"
    "  --pin CORE      run on this core, or on a range such as 4-7\n"
    "  --time MS       the measuring time of each case (default 200)\n"
    "  --json          print JSON instead of a table\n"
    "  --marks         run each case to warm up, then once between the cycle model's marks\n"
    "  --compare       check peers' outputs against Fovea's, in a build that has peers\n"
    "  --exact         each CASE is a complete name\n"
    "  --save FILE     write the input image, as RGB\n"
    "  --list          print the cases' names\n";

typedef enum action { TIME, MARK, COMPARE, LIST, SAVE } action;

/* Reads one integer, or with a `separator` up to two. Returns their count, or 0 on error. */
static int parse_numbers(const char *text, char separator, int min_value, int max_value,
                         int numbers[2])
{
    for (int count = 0; count < 2; count++) {
        char *end;
        long value = strtol(text, &end, 10);
        if (end == text || value < min_value || value > max_value)
            break;
        numbers[count] = (int)value;
        if (*end == '\0')
            return count + 1;
        if (*end != separator)
            break;
        text = end + 1;
    }
    return 0;
}

static int parse_number(const char *option, const char *text, int min_value, int max_value)
{
    int numbers[2];
    if (!parse_numbers(text, '\0', min_value, max_value, numbers))
        bench_fail("%s takes an integer from %d to %d, not '%s'", option, min_value, max_value,
                   text);
    return numbers[0];
}

static void parse_size(const char *text, bench_settings *settings)
{
    int sides[2];
    if (parse_numbers(text, 'x', 1, FV_MAX_SIDE, sides) != 2)
        bench_fail("--size takes WxH, each from 1 to %d, not '%s'", FV_MAX_SIDE, text);
    settings->width = sides[0];
    settings->height = sides[1];
}

static unsigned parse_cpu(const char *text)
{
    if (strcmp(text, "scalar") == 0)
        return 0;
    if (strcmp(text, "best") == 0)
        return ~0u;
    if (strcmp(text, "neon") != 0)
        bench_fail("--cpu takes scalar, neon or best, not '%s'", text);
    if (!(fv_cpu_features() & FV_CPU_NEON))
        bench_fail("--cpu neon: this CPU has no NEON");
    return FV_CPU_NEON;
}

static void pin_cores(const char *text)
{
    int cores[2], count = parse_numbers(text, '-', 0, MAX_CORE, cores);
    if (!count)
        bench_fail("--pin takes a core's number or a range such as 4-7, not '%s'", text);
    if (!machine_pin(cores[0], cores[count - 1]))
        bench_fail("cannot pin to core %s: %s", text, strerror(errno));
}

static action parse_options(int argc, char **argv, bench_settings *settings)
{
    static const struct option options[] = {
        {"image", required_argument, NULL, 'i'},
        {"size", required_argument, NULL, 's'},
        {"pad", required_argument, NULL, 'p'},
        {"cpu", required_argument, NULL, 'c'},
        {"threads", required_argument, NULL, 't'},
        {"pin", required_argument, NULL, 'P'},
        {"time", required_argument, NULL, 'T'},
        {"json", no_argument, NULL, 'j'},
        {"marks", no_argument, NULL, 'm'},
        {"compare", no_argument, NULL, 'C'},
        {"exact", no_argument, NULL, 'e'},
        {"save", required_argument, NULL, 'S'},
        {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    action selected_action = TIME;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'i': settings->image_path = optarg; break;
        case 's': parse_size(optarg, settings); break;
        case 'p': settings->pad_bytes = parse_number("--pad", optarg, 0, MAX_PAD_BYTES); break;
        case 'c': settings->features = parse_cpu(optarg); break;
        case 't': settings->threads = parse_number("--threads", optarg, 1, FV_MAX_WORKERS); break;
        case 'P': pin_cores(optarg); break;
        case 'T':
            settings->seconds = parse_number("--time", optarg, 0, MAX_MILLISECONDS) * 1e-3;
            break;
        case 'j': settings->json = true; break;
        case 'm': selected_action = MARK; break;
        case 'C': selected_action = COMPARE; break;
        case 'e': settings->has_exact_names = true; break;
        case 'S':
            settings->save_path = optarg;
            selected_action = SAVE;
            break;
        case 'l': selected_action = LIST; break;
        case 'h': fputs(usage, stdout); exit(EXIT_SUCCESS);
        default: exit(EXIT_FAILURE);
        }
    }
    return selected_action;
}

static void append_case(const bench_case **cases, int *count, const bench_case *entry)
{
    if (*count == MAX_CASES)
        bench_fail("there are more than %d cases", MAX_CASES);
    cases[(*count)++] = entry;
}

static int list_cases(const bench_case **cases)
{
#define GROUP(name) bench_##name##_cases,
    static const bench_case *const tables[] = {BENCH_GROUPS};
    int count = 0;
    for (size_t table = 0; table < sizeof tables / sizeof(const bench_case *); table++)
        for (const bench_case *entry = tables[table]; entry->name; entry++)
            append_case(cases, &count, entry);
    for (const bench_peer *const *table = bench_peer_tables; *table; table++)
        for (const bench_peer *peer = *table; peer->run.name; peer++)
            append_case(cases, &count, &peer->run);
    return count;
}

/* In this order a case comes just before its peers, since '/' sorts before letters and digits. */
static int compare_names(const void *left, const void *right)
{
    return strcmp((*(const bench_case *const *)left)->name,
                  (*(const bench_case *const *)right)->name);
}

static bool has_name_prefix(const bench_case *entry, const char *prefix)
{
    return strncmp(entry->name, prefix, strlen(prefix)) == 0;
}

static int select_cases(const bench_case *const *all_cases, int count, char *const *prefixes,
                        bool is_exact, const bench_case **selected_cases)
{
    bool is_selected[MAX_CASES] = {false};
    for (char *const *prefix = prefixes; *prefix; prefix++) {
        bool has_match = false;
        for (int i = 0; i < count; i++)
            if (is_exact ? strcmp(all_cases[i]->name, *prefix) == 0
                         : has_name_prefix(all_cases[i], *prefix))
                has_match = is_selected[i] = true;
        if (!has_match)
            bench_fail("no case %s '%s'; --list names them", is_exact ? "is named" : "starts with",
                       *prefix);
    }
    /* The any_* cases number in the hundreds, so they run only when they are named. */
    int selected_count = 0;
    for (int i = 0; i < count; i++)
        if (is_selected[i] || (!*prefixes && !has_name_prefix(all_cases[i], "any_")))
            selected_cases[selected_count++] = all_cases[i];
    return selected_count;
}

static void save_input_image(const bench_settings *settings)
{
    io_error error;
    fv_image image = bench_load_source_image(settings);
    if (!io_write_image(settings->save_path, &image, &error))
        bench_fail("%s", error.message);
}

int main(int argc, char **argv)
{
    static const bench_case *all_cases[MAX_CASES], *selected_cases[MAX_CASES];
    bench_settings settings = {.threads = 1, .features = ~0u, .seconds = 0.2};
    action selected_action = parse_options(argc, argv, &settings);
    int total_count = list_cases(all_cases);
    qsort(all_cases, total_count, sizeof(const bench_case *), compare_names);
    int count = select_cases(all_cases, total_count, argv + optind, settings.has_exact_names,
                             selected_cases);
    bool do_all_agree = true;
    if (selected_action == SAVE)
        save_input_image(&settings);
    if (selected_action == TIME)
        bench_time_cases(selected_cases, count, &settings);
    if (selected_action == COMPARE && !*bench_peer_tables)
        bench_fail("this build has no peers to compare; scripts/bench --peers makes one");
    for (int i = 0; i < count; i++) {
        if (selected_action == LIST)
            puts(selected_cases[i]->name);
        else if (selected_action == MARK)
            bench_finish_run(bench_start_run(selected_cases[i], &settings, BENCH_MARKED));
        else if (selected_action == COMPARE && strchr(selected_cases[i]->name, '/'))
            do_all_agree &= bench_compare((const bench_peer *)selected_cases[i], all_cases,
                                          total_count, &settings);
    }
    if (fflush(stdout) != 0)
        bench_fail("cannot write the results: %s", strerror(errno));
    return do_all_agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
