/* The table of an experiment, a search or a cross-validation. Runs that differ only in fold and
 * seed make one row. Only what was chosen on validation has test figures: see selection.h. */
#pragma once

#include "base/table.h"
#include "research/selection.h"

typedef struct {
    const Run *runs; /* unfinished ones count towards `planned` alone */
    int count;
    StoredExperiment experiment;
} Summary;

enum { SUMMARY_DATASET, SUMMARY_MODEL, SUMMARY_SETTINGS, SUMMARY_PROTOCOL };

bool summary_table(Workspace *workspace, const Summary *summary, Table *table, Error *error);

/* The same for all the runs that the workspace has under an experiment's name. */
bool summary_of_stored(Workspace *workspace, const char *experiment, Table *table, Error *error);
