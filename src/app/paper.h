/* What can be made of a pasted test paper; text/paste.h says how it is taken apart. */
#pragma once

#include "app/edits.h"
#include "base/progress.h"

/* Each may be NULL or empty but the first. */
typedef struct {
    const char *dataset; /* created if it is missing */
    const char *name;    /* by default, the paper's title */
    const char *date;
} PaperTest;

/* Adds the paper as a test that is ready for marks, with its questions' numbers, options, answers
 * and marks. They get concepts as join_update gives them. It is one change, which edit_undo takes
 * back. */
bool paper_make_test(Workspace *workspace, const char *text, const PaperTest *test,
                     EditResult *done, Progress *progress, Error *error);

/* Saves `count` of its questions to a bank, as bank_add_texts does, with their answers and marks.
 */
bool paper_save(Workspace *workspace, const char *text, int first, int count, const char *bank,
                int *added, Progress *progress, Error *error);
