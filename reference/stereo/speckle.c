#include "reference/stereo/speckle.h"

static void flag_runs(const int16_t *above, const int16_t *row, uint8_t *flags, size_t count,
                      int invalid_value, int max_difference)
{
    for (size_t x = 0; x < count; x++) {
        bool continues = fvi_are_linked(row[x], row[x + 1], invalid_value, max_difference);
        bool above_continues =
            fvi_are_linked(above[x], above[x + 1], invalid_value, max_difference);
        bool joins = fvi_are_linked(above[x + 1], row[x + 1], invalid_value, max_difference) &&
                     !(continues && above_continues &&
                       fvi_are_linked(above[x], row[x], invalid_value, max_difference));
        flags[x] = (uint8_t)(!continues * FVI_RUN_STARTS + !above_continues * FVI_RUN_ABOVE_STARTS +
                             joins * FVI_RUNS_JOIN);
    }
}
FVI_DEFINE_VARIANT(fvi_flag_runs, scalar, .run = flag_runs);
