#include "research/paired_test.h"

#include "research/average.h"

#include <stdlib.h>

/* P(|T| >= |t|) for whole degrees of freedom v: Abramowitz and Stegun 26.7.3 and 26.7.4. With
 * a = atan(|t| / sqrt v) and c = cos a, P(|T| < |t|) is
 *     v even:  sin a (1 + 1/2 c^2 + 1*3/(2*4) c^4 + ... up to c^(v-2))
 *     v odd:   2/pi (a + sin a (c + 2/3 c^3 + 2*4/(3*5) c^5 + ... up to c^(v-2))) */
static double two_tails(double t, int freedom) {
    double angle = atan(fabs(t) / sqrt(freedom)), c = cos(angle), sum = 0;
    double term = freedom % 2 ? c : 1;
    for (int power = freedom % 2; power <= freedom - 2; power += 2) {
        sum += term;
        term *= c * c * (power + 1) / (power + 2);
    }
    return fmax(0, 1 - (freedom % 2 ? M_2_PI * (angle + sin(angle) * sum) : sin(angle) * sum));
}

PairedTest paired_test(const double *a, const double *b, int count) {
    static const double ROUNDING = 1e-12;
    Average gaps = {0};
    for (int i = 0; i < count; i++)
        average_add(&gaps, a[i] - b[i]);
    if (!(average_spread(gaps) > ROUNDING))
        return (PairedTest){average_mean(gaps), NAN, NAN};
    double t = gaps.mean / (average_spread(gaps) / sqrt(gaps.count));
    return (PairedTest){gaps.mean, t, two_tails(t, gaps.count - 1)};
}

static int by_p_value(const void *a, const void *b, void *context) {
    const double *p = context;
    double left = p[*(const int *)a], right = p[*(const int *)b];
    return (left > right) - (left < right);
}

void holm_correct(double *p, int count, int *order) {
    int tests = 0;
    for (int i = 0; i < count; i++)
        if (!isnan(p[i]))
            order[tests++] = i;
    qsort_r(order, tests, sizeof *order, by_p_value, p);
    double highest = 0;
    for (int rank = 0; rank < tests; rank++)
        p[order[rank]] = highest = fmin(1, fmax(highest, (tests - rank) * p[order[rank]]));
}
