/* Finds the first positive root of a polynomial by bisection. */
#include "src/geometry/polynomial.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static bool is_positive_at(const double *coefficients, int degree, double x)
{
    double value = coefficients[degree];
    for (int i = degree - 1; i >= 0; i--)
        value = value * x + coefficients[i];
    return value > 0;
}

/* The last x before the sign changes. Non-negative doubles are ordered as their bit patterns, so
 * bisecting those takes at most 63 iterations at any scale. */
static double bisect_root(const double *coefficients, int degree, double low, double high)
{
    bool low_sign = is_positive_at(coefficients, degree, low);
    uint64_t low_bits, high_bits;
    memcpy(&low_bits, &low, sizeof low);
    memcpy(&high_bits, &high, sizeof high);
    while (high_bits - low_bits > 1) {
        uint64_t middle_bits = low_bits + (high_bits - low_bits) / 2;
        double middle;
        memcpy(&middle, &middle_bits, sizeof middle);
        if (is_positive_at(coefficients, degree, middle) == low_sign) {
            low_bits = middle_bits;
            low = middle;
        } else {
            high_bits = middle_bits;
        }
    }
    return low;
}

/* A polynomial is monotonic between the roots of its derivative, so the roots of each derivative
 * bracket those of the next lower order. */
double fvi_find_first_root(const double coefficients[FVI_MAX_POLYNOMIAL_TERMS], double limit)
{
    int degree = FVI_MAX_POLYNOMIAL_TERMS - 1, root_count = 0;
    while (degree > 0 && coefficients[degree] == 0)
        degree--;
    double roots[FVI_MAX_POLYNOMIAL_TERMS];
    for (int order = degree - 1; order >= 0; order--) {
        double derivative[FVI_MAX_POLYNOMIAL_TERMS], binomial = 1; /* divided by order! */
        for (int i = 0; i <= degree - order; i++) {
            derivative[i] = coefficients[i + order] * binomial;
            binomial = binomial * (i + order + 1) / (i + 1);
        }
        roots[root_count] = limit;
        int interval_count = root_count + 1;
        root_count = 0;
        double low = 0;
        for (int i = 0; i < interval_count; i++) {
            double high = roots[i];
            if (is_positive_at(derivative, degree - order, low) !=
                is_positive_at(derivative, degree - order, high))
                roots[root_count++] = bisect_root(derivative, degree - order, low, high);
            low = high;
        }
    }
    return root_count ? roots[0] : limit;
}
