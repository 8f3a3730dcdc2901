/* A bank as tables. */
#pragma once

#include "base/table.h"
#include "tag/review/queue.h"

/* A table of decisions: its columns, and one row. */
void history_columns(Table *table);
void history_row(const Desk *desk, const Decision *decision, Table *table);

/* One row: how many questions there are, how many were reviewed, and how many have each status. */
bool desk_progress_table(Desk *desk, const char *annotator, Table *table, Error *error);

/* The first `most` questions of a queue. The blind one shows no labels. */
bool desk_queue_table(Desk *desk, QueueKind kind, const char *annotator, int most, Table *table,
                      Error *error);
