/* Welford's running mean and spread. Zeroed, it is empty and ready. */
#pragma once

#include <math.h>

typedef struct {
    int count;
    double mean, squares;
} Average;

/* NaN is left out. */
static inline void average_add(Average *average, double value) {
    if (isnan(value))
        return;
    double gap = value - average->mean;
    average->mean += gap / ++average->count;
    average->squares += gap * (value - average->mean);
}

static inline double average_mean(Average average) {
    return average.count ? average.mean : NAN;
}

/* The sample standard deviation. */
static inline double average_spread(Average average) {
    return average.count > 1 ? sqrt(average.squares / (average.count - 1)) : NAN;
}
