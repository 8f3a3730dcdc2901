/* Putting responses and assessments in time order. Equal times keep the order of import.
 * A row of a log without a time stays just after the row before it. An assessment without a date
 * comes after everything that was imported before it. Each is false or NULL when memory ran out. */
#pragma once

#include "data/log.h"

/* In place of NaN, this time puts a response after everything that was stored before it, like an
 * assessment without a date. Sorting turns it back into NaN. */
#define TIME_AFTER_ALL INFINITY

/* One student's responses. `assessment` is by question, as in a Log. */
bool history_sort(Responses *history, const int *assessment, Arena *scratch);
bool log_sort_histories(Log *log, Arena *scratch);

/* The indexes of the assessments with these times. */
size_t *assessments_in_order(const double *times, int count, Arena *arena);
