/* A paper's table: models against datasets, with the mean and spread of a test figure over folds.
 *
 * On each fold a model is represented by the settings that validation chose, and by the mean of
 * their seeds. Only the cells that have all the folds that their dataset has compete. */
#pragma once

#include "base/names.h"
#include "base/table.h"
#include "data/log.h"
#include "research/paired_test.h"
#include "store/runs.h"

typedef struct {
    char *const *names; /* of experiments, models or runs; none stands for all */
    int name_count;
    const char *metric;  /* "auc", "accuracy", "log_loss" or "rmse"; NULL for the first */
    const char *against; /* the model that the others are tested against; NULL for the best */
} ResultsRequest;

typedef struct {
    double folds[FOLD_COUNT]; /* NaN where there is no run */
    int fold_count;
    double mean, spread;
    bool competes, best;
    PairedTest test; /* this cell minus the reference */
    double corrected_p;
} ResultsCell;

typedef struct {
    int metric;
    bool against_best;
    Names models, datasets;
    ResultsCell *cells; /* by dataset, then model */
    int *reference;     /* by dataset: the model that the others are tested against, or -1 */
    int left_out;       /* finished runs: leaky, without a test fold, or from older data */
    int pending;        /* finished runs whose experiment or search has not chosen yet */
    Arena storage;
} ResultsTable;

bool results_table_make(Workspace *workspace, const ResultsRequest *request, ResultsTable *results,
                        Error *error);
void results_table_free(ResultsTable *results); /* also after a failure */

static inline ResultsCell *results_cell(const ResultsTable *results, int dataset, int model) {
    return &results->cells[(size_t)dataset * results->models.count + model];
}

/* "AUC", "log loss"..., in English, as a paper has them. */
const char *results_metric_title(const ResultsTable *results);

/* A row for each dataset and model. */
void results_table_rows(const ResultsTable *results, Table *table);

/* A float with its caption, which needs no packages; or else a whole document that holds it. */
bool results_table_latex(const ResultsTable *results, bool standalone, FILE *out, Error *error);
