/* Runs as rows of a table. */
#pragma once

#include "cli/verb.h"
#include "store/runs.h"

/* Every field of each run or, as text, those that fit a terminal. */
bool print_runs(Call *call, const Run *runs, int count, Error *error);

/* Every field; as text, one a line. */
bool print_run(Call *call, const Run *run, Error *error);

/* The columns of Metrics, and their cells. */
enum { METRIC_COUNT = 5 };
extern const Column VALID_COLUMNS[METRIC_COUNT];
void table_metrics(Table *table, Metrics metrics);
