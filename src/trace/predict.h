/* A run's predictions for the responses that students really gave. */
#pragma once

#include "store/log_load.h"
#include "store/runs.h"

typedef enum { SPLIT_TRAIN, SPLIT_VALID, SPLIT_TEST, SPLIT_ALL } Split;

typedef struct {
    const Log *log; /* see predict_split; under the paper protocol, it is expanded */
    int student_count;
    int *students; /* of the split, ascending */
    /* One for each of those students' responses, in that order. Figures leave out each
     * student's first. */
    float *p;
    size_t count;
    bool *known;     /* by question: training saw it */
    int *answers;    /* by question: how often the training students answered it */
    float *baseline; /* by question: their share of right answers; the trivial prediction */
    Log earlier, expanded;
    Arena storage;
} Predictions;

/* Splits other than SPLIT_ALL are refused for a dataset that is not the run's own. If answers
 * have been added to that since, they cover the rows that the run was scored on, and `log` is not
 * the one given. */
bool predict_split(Workspace *workspace, const Run *run, const Log *log, Split split,
                   Predictions *predictions, Progress *progress, Error *error);
void predictions_free(Predictions *predictions);
