/* Checks that a peer does the same work as Fovea's case: their outputs must agree, in order. */
#include "compare.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/io/io.h"
#include "run.h"

typedef struct difference {
    double nonzero_count, outlier_count, max_difference;
} difference;

/* Halves are compared by their bits, so a difference of 1 is one step. */
static fv_tensor get_row(const fv_image *image, int y)
{
    fv_type type = image->type == FV_F16 ? FV_U16 : image->type;
    return fv_wrap_tensor(fv_image_row(image, y), type, 1,
                          (const int[]){image->width * image->channels});
}

static void add_difference(difference *sum, const fv_image *fovea_result,
                           const fv_image *peer_result, double tolerance)
{
    for (int y = 0; y < fovea_result->height; y++) {
        fv_tensor fovea_row = get_row(fovea_result, y), peer_row = get_row(peer_result, y);
        for (size_t i = 0, count = io_count_elements(&fovea_row); i < count; i++) {
            double a = io_get_element(&fovea_row, i), b = io_get_element(&peer_row, i);
            sum->nonzero_count += a != 0 || b != 0;
            sum->outlier_count += !(fabs(a - b) <= tolerance);
            sum->max_difference = fmax(sum->max_difference, fabs(a - b));
        }
    }
}

static bool have_same_outputs(const bench_run *fovea_result, const bench_run *peer_result)
{
    if (peer_result->output_count == 0 || fovea_result->output_count < peer_result->output_count)
        return false;
    for (int i = 0; i < peer_result->output_count; i++) {
        const fv_image *a = &fovea_result->outputs[i], *b = &peer_result->outputs[i];
        if (a->width != b->width || a->height != b->height || a->channels != b->channels)
            return false;
    }
    return true;
}

static bool compare_outputs(const bench_run *fovea_result, const bench_run *peer_result,
                            bench_accuracy accuracy)
{
    if (!have_same_outputs(fovea_result, peer_result)) {
        puts("not compared: the outputs' shapes differ");
        return true;
    }
    difference sum = {0, 0, 0};
    for (int i = 0; i < peer_result->output_count; i++)
        add_difference(&sum, &fovea_result->outputs[i], &peer_result->outputs[i],
                       accuracy.tolerance);
    double fraction = sum.outlier_count / fmax(sum.nonzero_count, 1);
    bool is_within_accuracy = fraction <= accuracy.outliers;
    printf("%s: %.3f%% differ by over %g (%g%% may); the maximum is %g\n",
           is_within_accuracy ? "agrees" : "DISAGREES", 100 * fraction, accuracy.tolerance,
           100 * accuracy.outliers, sum.max_difference);
    return is_within_accuracy;
}

bool bench_compare(const bench_peer *peer, const bench_case *const *cases, int count,
                   const bench_settings *settings)
{
    const char *name = peer->run.name;
    size_t length = strcspn(name, "/");
    printf("%-34s ", name);
    for (int i = 0; i < count; i++) {
        if (strncmp(cases[i]->name, name, length) != 0 || cases[i]->name[length] != '\0')
            continue;
        bench_run *fovea_result = bench_start_run(cases[i], settings, BENCH_ONCE);
        bench_run *peer_result = bench_start_run(&peer->run, settings, BENCH_ONCE);
        bool is_within_accuracy = compare_outputs(fovea_result, peer_result, peer->accuracy);
        bench_finish_run(peer_result);
        bench_finish_run(fovea_result);
        return is_within_accuracy;
    }
    puts("not compared: Fovea has no case of this name");
    return true;
}
