/* What the verbs about datasets share. */
#pragma once

#include "app/edits.h"
#include "cli/verb.h"

/* Acts on the dataset that the first operand names. */
bool with_dataset(Call *call, bool (*act)(Call *, const Dataset *, Error *), Error *error);

/* A dataset's name and counts, as the first columns of a table. */
void dataset_columns(Table *table);
void dataset_cells(Table *table, const Dataset *dataset);

/* Each prints on standard output, with control characters made visible. */
bool print_dataset(const Dataset *dataset, Error *error);
bool print_lines(const char *text, Error *error);

/* Says what was done, if it was. Returns `ok`. */
bool report_edit(bool ok, const EditResult *done);

/* Makes an edit whose operands are the dataset, what to change, and its new text. */
bool run_text_edit(Call *call, TextEdit *edit, Error *error);
