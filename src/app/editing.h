/* What the files behind app/edits.h share. */
#pragma once

#include "app/edits.h"
#include "store/edits.h"

typedef struct {
    Dataset dataset;
    DatasetChange change;
    EditResult *done;
    Arena arena;
} Editing;

/* As change_begin and change_end: a beginning that succeeds must be ended. */
bool editing_begin(Editing *editing, Workspace *workspace, const char *dataset, int scope,
                   EditResult *done, Error *error);
bool editing_end(Editing *editing, bool ok, Error *error);

/* Words what was done. Always true. */
bool editing_say(Editing *editing, const char *format, ...) PRINTF_LIKE(2);

/* A name without the spaces around it, in the editing's arena. Refuses one that is empty or has
 * control characters. */
bool editing_name(Editing *editing, const char *text, const char **name, Error *error);

/* A date as a person types it; NaN for none. Refuses one whose day and month could be swapped. */
bool editing_date(const char *text, double *time, Error *error);
