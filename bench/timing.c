/* Times cases and reports them. */
#define _POSIX_C_SOURCE 200809L
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "machine.h"
#include "recorded.h"
#include "run.h"
#include "source_image.h"

typedef struct timing {
    double seconds;          /* the median */
    double spread;           /* between the quartiles, as a fraction of the median */
    double cycles_per_pixel; /* the median; 0 if unknown */
    double modelled_cycles;  /* per pixel; 0 if the model does not apply */
    double pixel_count;
    char variant[16];
} timing;

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The recorded figures hold for the default settings only. */
static bool has_default_settings(const bench_settings *settings)
{
    return !settings->image_path && !settings->width && !settings->pad_bytes &&
           settings->threads == 1 && settings->features == ~0u;
}

static timing time_case(const bench_case *entry, const bench_settings *settings)
{
    bench_run *run = bench_start_run(entry, settings, BENCH_TIMED);
    int count = run->sample_count;
    qsort(run->seconds, count, sizeof *run->seconds, compare_doubles);
    qsort(run->cycles, count, sizeof *run->cycles, compare_doubles);
    timing result = {.seconds = run->seconds[count / 2],
                     .pixel_count = (double)run->public_state.width * run->public_state.height};
    result.spread = (run->seconds[3 * count / 4] - run->seconds[count / 4]) / result.seconds;
    if (settings->threads == 1)
        result.cycles_per_pixel = run->cycles[count / 2] / result.pixel_count;
    if (has_default_settings(settings))
        result.modelled_cycles = bench_get_modelled_cycles(entry->name, machine_describe().board);
    snprintf(result.variant, sizeof result.variant, "%s",
             strchr(entry->name, '/') ? "peer" : fv_last_variant(run->public_state.fv));
    bench_finish_run(run);
    return result;
}

/* 0 where there is nothing to compare. */
static double measure_gain_over_scalar(const bench_case *entry, const bench_settings *settings,
                                       const timing *best)
{
    if (strcmp(best->variant, "scalar") == 0 || strcmp(best->variant, "peer") == 0)
        return 0;
    bench_settings scalar = *settings;
    scalar.features = 0;
    return time_case(entry, &scalar).seconds / best->seconds;
}

static void print_heading(const bench_settings *settings)
{
    machine_description machine = machine_describe();
    fv_image image = bench_load_source_image(settings);
    if (machine.emulated)
        fputs("This is an emulator, so these times mean nothing. Run on a board, or model the "
              "cases with scripts/bench.\n",
              stderr);
    if (settings->json) {
        printf("{\"cpu\": \"%s\", \"emulated\": %s, \"width\": %d, \"height\": %d, "
               "\"threads\": %d, \"cases\": [",
               machine.cpu, machine.emulated ? "true" : "false", image.width, image.height,
               settings->threads);
        return;
    }
    printf("CPU: %s%s; image: %dx%d; threads: %d\n\n", machine.emulated ? "emulated on " : "",
           machine.cpu, image.width, image.height, settings->threads);
    printf("%-34s %10s %7s %9s %-8s %9s %10s %10s\n", "case", "median ms", "spread", "Mpixel/s",
           "variant", "vs scalar", "cycles/px", "modelled");
}

static void print_cycles(double cycles)
{
    if (cycles > 0)
        printf(" %10.3f", cycles);
    else
        printf(" %10s", "-");
}

static void print_row(const char *name, const timing *result, double gain)
{
    printf("%-34s %10.4f %6.1f%% %9.1f %-8s", name, result->seconds * 1e3, result->spread * 100,
           result->pixel_count / result->seconds * 1e-6, result->variant);
    if (gain > 0)
        printf(" %8.2fx", gain);
    else
        printf(" %9s", "-");
    print_cycles(result->cycles_per_pixel);
    print_cycles(result->modelled_cycles);
    putchar('\n');
}

static void print_json_figure(const char *key, double figure)
{
    if (figure > 0)
        printf(", \"%s\": %.6g", key, figure);
    else
        printf(", \"%s\": null", key);
}

static void print_json_row(const char *name, const timing *result, double gain)
{
    printf("\n  {\"name\": \"%s\", \"variant\": \"%s\", \"spread\": %.4f", name, result->variant,
           result->spread);
    print_json_figure("median_ms", result->seconds * 1e3);
    print_json_figure("megapixels_per_second", result->pixel_count / result->seconds * 1e-6);
    print_json_figure("gain_over_scalar", gain);
    print_json_figure("cycles_per_pixel", result->cycles_per_pixel);
    print_json_figure("modelled_cycles_per_pixel", result->modelled_cycles);
    putchar('}');
}

void bench_time_cases(const bench_case *const *cases, int count, const bench_settings *settings)
{
    bool shows_progress = isatty(STDERR_FILENO) && !(settings->json && isatty(STDOUT_FILENO));
    print_heading(settings);
    for (int i = 0; i < count; i++) {
        fflush(stdout);
        if (shows_progress)
            fprintf(stderr, "[%d/%d] %s\r", i + 1, count, cases[i]->name);
        timing result = time_case(cases[i], settings);
        double gain = measure_gain_over_scalar(cases[i], settings, &result);
        if (shows_progress)
            fputs("\033[K", stderr);
        if (settings->json && i > 0)
            putchar(',');
        (settings->json ? print_json_row : print_row)(cases[i]->name, &result, gain);
    }
    if (settings->json)
        puts("\n]}");
}
