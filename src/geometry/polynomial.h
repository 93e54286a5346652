/* Polynomials in one variable, as arrays of coefficients in ascending order of power. */
#pragma once

enum { FVI_MAX_POLYNOMIAL_TERMS = 16 };

/* The end of the interval from 0 on which the polynomial is positive, at most `limit`.
 * `coefficients[0]` and `limit` must be positive. */
double fvi_find_first_root(const double coefficients[FVI_MAX_POLYNOMIAL_TERMS], double limit);
