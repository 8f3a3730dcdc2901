/* Which of two runs is better, and how surely. */
#pragma once

#include "base/progress.h"
#include "base/table.h"
#include "store/runs.h"

enum { USUAL_RESAMPLES = 2000 };

typedef struct {
    const char *runs[2];
    bool validation; /* score the validation fold, and leave the test fold alone */
    int resamples, seed;
} Comparison;

/* The columns of compare_runs. */
enum {
    COMPARE_METRIC,
    COMPARE_FIRST,
    COMPARE_SECOND,
    COMPARE_BASELINE,
    COMPARE_DIFFERENCE,
    COMPARE_LOW,
    COMPARE_HIGH,
    COMPARE_P_VALUE,
    COMPARE_BETTER, /* a run's name; empty when the interval holds zero */
    COMPARE_STUDENTS,
    COMPARE_PROTOCOL,
};

/* Why the two are scored on different responses, or NULL. */
const char *compare_obstacle(const Run *a, const Run *b);

/* One row a metric. Refuses runs that are scored on different responses. */
bool compare_runs(Workspace *workspace, const Comparison *comparison, Table *table,
                  Progress *progress, Error *error);
