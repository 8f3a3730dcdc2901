/* Another tool's predictions, kept as a run so that everything that scores a run can score them.
 *
 * Such a run has no weights. It holds one probability for each response of its test students, in
 * the order of Predictions.p, and loses them when its dataset is rewritten. */
#pragma once

#include "base/table.h"
#include "trace/predict.h"

enum { FOLD_INFERRED = -2, FOLD_EACH = FOLD_COUNT };

typedef struct {
    const char *path, *dataset;
    const char *tool;           /* stands where a run has its model */
    const char *name;           /* NULL for the tool's and the fold's */
    const char *map, *encoding; /* may be NULL */
    int fold;                   /* or FOLD_INFERRED from the file's students, or FOLD_EACH */
} ExternalImport;

/* Stores one run for each fold, all or none. Every scored response must have a prediction.
 * `runs` has room for FOLD_COUNT, and their strings come from the arena. */
bool external_import(Workspace *workspace, const ExternalImport *request, Arena *arena, Run *runs,
                     int *count, Progress *progress, Error *error);

/* As predict_split, for the test students of such a run. `log` is the run's own revision. */
bool external_predictions(Workspace *workspace, const Run *run, const Log *log,
                          Predictions *predictions, Error *error);

/* Each student's part in each fold, for training the other tool on the same students. */
bool folds_table(const Log *log, Table *table, Error *error);

/* external_file.c: reads a table of predictions. `p` has one for each of the log's responses, and
 * gets NaN for those that the file lacks. */
bool external_read(const ExternalImport *request, const Log *log, float *p, Progress *progress,
                   Error *error);
