/* Compares outputs with an operation's oracle. */
#include "tests/harness/internal.h"

#include <stdio.h>
#include <stdlib.h>

bool is_oracle_enabled(void)
{
    return !getenv("FOVEA_SKIP_ORACLES");
}

static bool is_within_tolerance(const trial *t, int output, double actual, double exact)
{
    fv_type type = t->out[output].type;
    double period = t->period[output], margin = t->rounding_margin;
    double expected = period ? floor(exact + 0.5) : round_to_type(type, exact);
    double error = fabs(period ? remainder(actual - expected, period) : actual - expected);
    return actual == expected ||
           error <= t->tolerance[output] + t->relative_tolerance[output] * fabs(expected) ||
           (margin > 0 && actual >= round_to_type(type, exact - margin) &&
            actual <= round_to_type(type, exact + margin));
}

/* Large outputs are sampled, at a stride that is prime to most widths. */
const char *compare_with_oracle(const operation *op, const trial *t, oracle_counts *counts)
{
    static char message[128];
    for (int output = 0; output < t->outputs; output++) {
        const fv_image *image = &t->out[output];
        int64_t pixel_count = (int64_t)image->width * image->height;
        int64_t stride = pixel_count > 50000 ? 331 : 1;
        for (int64_t pixel = pixel_count - 1; pixel >= 0; pixel -= stride) {
            int x = (int)(pixel % image->width), y = (int)(pixel / image->width);
            for (int c = 0; c < image->channels; c++) {
                double exact = op->compute_expected(t, output, x, y, c),
                       actual = get_element(image, x, y, c);
                if (isnan(exact)) {
                    counts->skipped_count++;
                } else if (is_within_tolerance(t, output, actual, exact)) {
                    counts->compared_count++;
                } else {
                    (void)snprintf(message, sizeof message,
                                   "output %d at x %d, y %d, channel %d is %.9g; expected %.9g",
                                   output, x, y, c, actual, exact);
                    return message;
                }
            }
        }
    }
    return NULL;
}
