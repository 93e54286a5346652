/* Matrices inside the library. */
#pragma once

#include "reference/kernel.h"
#include "src/base/check.h"

#include <math.h>

/* Requires that `values` is not null, and that its `count` numbers are finite. */
bool fvi_check_finite(fv_context *fv, const char *name, const double *values, int count);

/* False if the matrix is singular to working precision. Not in place. */
bool fvi_invert_3x3(const double matrix[9], double inverse[9]);

/* matrix·(x, y, 1). */
FVI_INLINE void fvi_transform_point(const double matrix[9], double x, double y, double result[3])
{
    FVI_UNROLL
    for (int i = 0; i < 3; i++)
        result[i] = matrix[3 * i] * x + (matrix[3 * i + 1] * y + matrix[3 * i + 2]);
}

/* The same, divided by its third component. A divisor of zero gives NaN. */
FVI_INLINE void fvi_project_point(const double matrix[9], double x, double y, double point[2])
{
    double result[3];
    fvi_transform_point(matrix, x, y, result);
    double divisor = result[2] == 0 ? NAN : result[2];
    point[0] = result[0] / divisor;
    point[1] = result[1] / divisor;
}
