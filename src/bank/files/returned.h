/* The rows of a file whose questions the bank already has. What a person did to them elsewhere
 * comes back as decisions, which one undo takes back. */
#pragma once

#include "bank/bank.h"

typedef struct {
    int count;
    const char *first; /* the id of the first one */
} RowCount;

/* With the first four set and the rest zeroed, it is ready. */
typedef struct {
    LoadedBank *loaded;
    const char *annotator, *note; /* of the decisions */
    bool predicted;               /* a classifier wrote the whole file */
    ARRAY(Decision) decisions;
    RowCount taken, edited;
    RowCount overruled, guessed; /* labels not taken: the bank has a person's, or these are not */
} ReturnedRows;

/* Finds the decisions. An edited row gets the bank's wording back, so that adding passes over it.
 */
bool returned_rows_compare(ReturnedRows *returned, Examples *examples, const QuestionExtras *extras,
                           Error *error);

/* Appends a sentence a line. */
void returned_rows_describe(const ReturnedRows *returned, Buffer *notes);
