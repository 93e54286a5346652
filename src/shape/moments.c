#include "src/shape/moments.h"

void fvi_shift_moments(const double sums[16], fvi_vector offset, double dst[4][4])
{
    double shifted[16];
    FVI_UNROLL
    for (size_t i = 0; i < 16; i++)
        shifted[i] = i / 4 + i % 4 < 4 ? sums[i] : 0;
    FVI_UNROLL
    for (size_t i = 0; i < 4; i++)
        fvi_shift_powers(shifted + i, 4, 3 - i, offset.x);
    FVI_UNROLL
    for (size_t i = 0; i < 4; i++)
        fvi_shift_powers(shifted + 4 * i, 1, 3 - i, offset.y);
    FVI_UNROLL
    for (size_t i = 0; i < 16; i++)
        dst[i / 4][i % 4] = shifted[i];
}

void fvi_finish_moments(fv_moments *moments, const double sums[16], fvi_vector origin)
{
    if (sums[0] == 0) {
        *moments = (fv_moments){0};
        return;
    }
    const double x = sums[4] / sums[0], y = sums[1] / sums[0];
    fvi_shift_moments(sums, origin, moments->raw);
    fvi_shift_moments(sums, (fvi_vector){-x, -y}, moments->central);
    moments->central[0][1] = moments->central[1][0] = 0;
    moments->center_x = origin.x + x;
    moments->center_y = origin.y + y;
}
