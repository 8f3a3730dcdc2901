/* Reviewing, with what follows from it: a dataset whose questions are in a bank follows each change
 * at once. The pane, which must not wait, decides by itself and calls review_follow in a task. */
#pragma once

#include "bank/review/decide.h"
#include "bank/terms/edit.h"

/* Brings the dataset of a bank, if it has one and that still exists, into step. NULL is every bank.
 */
bool review_follow(Workspace *workspace, const char *bank, Progress *progress, Error *error);

/* As bank_edit_terms. */
bool review_edit_terms(Workspace *workspace, const char *bank, const TermEdit *edit, Buffer *done,
                       Progress *progress, Error *error);

/* Makes the workspace tag with a model file, or with NULL the shipped one. The datasets' questions
 * that nobody has reviewed are tagged again. */
bool review_use_tagger(Workspace *workspace, const char *path, Progress *progress, Error *error);
