/* The table of an experiment or a cross-validation: runs that differ only in fold and seed make
 * one row, with the mean and the sample standard deviation of their figures. */
#pragma once

#include "base/table.h"
#include "store/runs.h"

typedef struct {
    const Run *runs; /* unfinished ones count towards `planned` alone */
    int count;
    const char *time_to; /* a model: adds the training time to its best validation AUC */
    bool mean_over_datasets;
} Summary;

enum {
    SUMMARY_DATASET,
    SUMMARY_MODEL,
    SUMMARY_SETTINGS, /* those that tell the row from the model's other rows */
    SUMMARY_PROTOCOL,
    SUMMARY_RUNS,
    SUMMARY_PLANNED,
    SUMMARY_AUC,
    SUMMARY_AUC_SD,
    SUMMARY_BASELINE_AUC,
};

bool summary_table(Workspace *workspace, const Summary *summary, Table *table, Error *error);
