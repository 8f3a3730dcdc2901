/* Where a run does well and badly. Each function fills an empty table. */
#pragma once

#include "base/table.h"
#include "research/scored.h"

typedef bool Diagnosis(const Scored *scored, Table *table, Error *error);

/* A question is rare when the training students answered it fewer times than this. */
enum { RARE_ANSWERS = 10 };

enum {
    SLICE_NAME,
    SLICE_CONCEPT,
    SLICE_RESPONSES,
    SLICE_CORRECT,
    SLICE_AUC,
    SLICE_BASELINE_AUC,
    SLICE_ACCURACY,
    SLICE_LOG_LOSS,
};

/* The metrics of all responses, of first and later answers to a concept, of questions by how
 * often training saw them, and of each concept. Empty slices are left out. */
bool diagnose_slices(const Scored *scored, Table *table, Error *error);

/* The words for a value of the SLICE_NAME column. */
const char *slice_title(const char *name);

enum { ROC_THRESHOLD, ROC_FALSE, ROC_TRUE, ROC_BASELINE_FALSE, ROC_BASELINE_TRUE };

/* The shares of wrong and of right answers with p at or above each threshold, from 1 to 0. */
bool diagnose_roc(const Scored *scored, Table *table, Error *error);

enum { BIN_FROM, BIN_TO, BIN_RESPONSES, BIN_PREDICTED, BIN_OBSERVED };

/* The mean p and the share correct, in each of ten equal bins of p that holds a response. */
bool diagnose_calibration(const Scored *scored, Table *table, Error *error);
