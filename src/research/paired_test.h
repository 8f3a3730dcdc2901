/* Student's paired t test, and Holm's correction for making several. */
#pragma once

typedef struct {
    double difference; /* the mean of a - b */
    double t, p;       /* two-sided; NaN for fewer than two pairs, or differences all alike */
} PairedTest;

/* Pairs with a NaN are left out. */
PairedTest paired_test(const double *a, const double *b, int count);

/* Raises each p so that the chance of any false rejection at a level stays within that level.
 * NaNs stay, and are no part of the family. `order` has room for `count`. */
void holm_correct(double *p, int count, int *order);
