/* A paired bootstrap by student: how surely one set of predictions beats another. */
#pragma once

#include "base/progress.h"

#include <stddef.h>

typedef enum { FIGURE_AUC, FIGURE_ACCURACY, FIGURE_LOG_LOSS, FIGURE_RMSE, FIGURE_COUNT } Figure;

/* Two predictions, each from 0 to 1, for every response. */
typedef struct {
    int students;
    const size_t *first; /* student s has the responses from first[s] up to first[s + 1] */
    const uint8_t *correct;
    const float *p[2];
} Pairs;

/* The interval and p-value are of value[0] - value[1]. NaN where undefined. */
typedef struct {
    double value[2];
    double low, high; /* the 95% percentile interval */
    double p_value;   /* two-sided */
} Difference;

/* The result depends on the seed, and not on the number of cores. */
bool bootstrap_pairs(const Pairs *pairs, int resamples, int seed,
                     Difference differences[static FIGURE_COUNT], Progress *progress, Error *error);
