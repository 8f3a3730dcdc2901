/* A bank as tables. */
#pragma once

#include "bank/review/queue.h"
#include "base/table.h"

/* A table of decisions: its columns, and one row. */
void history_columns(const LoadedBank *loaded, Table *table);
void history_row(const LoadedBank *loaded, const Decision *decision, Table *table);

/* One row: how many questions there are, how many were reviewed, and how many have each status. */
bool bank_progress_table(LoadedBank *loaded, const char *annotator, Table *table, Error *error);

/* The first `most` questions of a queue that the search finds, which may be NULL. The blind one
 * shows no labels. */
bool bank_queue_table(LoadedBank *loaded, QueueKind kind, const char *annotator, const char *search,
                      int most, Table *table, Error *error);
