/* What the files that store banks share. */
#pragma once

#include "store/labels.h"

/* The five values of a Labels, for a query. */
#define CELLS_OF(labels)                                                                           \
    (labels).cell[0], (labels).cell[1], (labels).cell[2], (labels).cell[3], (labels).cell[4]

/* For SQL: now, or just after an earlier time if the clock is behind that. */
#define TIME_AFTER(earlier)                                                                        \
    "max(strftime('%Y-%m-%dT%H:%M:%fZ'),"                                                          \
    " coalesce(strftime('%Y-%m-%dT%H:%M:%fZ', " earlier ", '+0.001 seconds'), ''))"

/* Keeps others from adding to the bank or deleting it, until bank_unclaim. */
bool bank_claim(Workspace *workspace, int64_t id, const char *name, Error *error);
void bank_unclaim(Workspace *workspace, int64_t id);

/* `*id` is 0 when there is no such bank. */
bool banks_find_id(Workspace *workspace, const char *name, int64_t *id, Error *error);

/* Free the hidden banks that nobody is filling, and a claimed bank's hidden questions. */
bool banks_sweep(Workspace *workspace, Error *error);
bool bank_sweep_questions(Workspace *workspace, int64_t id, Error *error);

enum { BANK_ROWS_A_TRANSACTION = 2000 };
