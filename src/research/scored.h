/* The responses that a run's figures rest on, each with its prediction. */
#pragma once

#include "trace/predict.h"

typedef struct {
    Run run;
    const Log *log; /* that the numbers below refer to */
    Predictions predictions;

    /* Every response of the split but each student's first, student by student. */
    size_t count;
    float *p, *baseline;
    uint8_t *correct;
    int *question;
    size_t *first; /* the split's i-th student has those from first[i] up to first[i + 1] */

    Log loaded;
    Arena storage;
} Scored;

/* Predicts the run's test fold or, when `validation` is set or it has none, its validation fold.
 * `log` is a dataset that is already in memory, or NULL; it is used if it is the run's. */
bool scored_load(Workspace *workspace, const char *run, bool validation, const Log *log,
                 Scored *scored, Progress *progress, Error *error);

/* Scores a run's test fold, and stores those figures and the baseline's. */
bool scored_store_test(Workspace *workspace, Run *run, const Log *log, Error *error);

/* Safe on a zeroed Scored, and after a failed load. */
void scored_free(Scored *scored);
