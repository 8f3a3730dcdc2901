/* The rows of a table of questions: their labels, who gave those, and the user's own cells. */
#pragma once

#include "bank/files/columns.h"
#include "bank/files/label_studio.h"

/* With `columns` read and the rest zeroed, it is ready for question_table_settle. */
typedef struct {
    BankColumns columns;
    const Bank *bank; /* optional: the one that the rows go to */
    bool exported;    /* by `bank export`, so its status says whether a person gave the labels */
    bool tagged;      /* by `ktlab tag` or `ktlab paper` */
    int source, originals[TERM_KINDS]; /* columns of an export, or -1 */
    int *kept; /* by column: its place among the extras' columns, or one of KEPT_ */
    BankCells original;
    Buffer path, cells;
} QuestionTable;

/* Settles what the headings leave open by the first rows, which it reads. A column headed "status",
 * "topics" or "form" is the user's own unless it holds ktlab's words. Without `rows`, the labels
 * come from elsewhere, and only mapped columns add to them. */
bool question_table_settle(QuestionTable *table, Rows *rows, const Taxonomy *taxonomy,
                           Error *error);

/* Adds the row's labels. Returns the classifier that gave them, or NULL. */
const char *question_table_labels(QuestionTable *table, const Row *row, BankCells *cells);

/* Fills in the user's own cells of a row, and adds the columns that are new. */
bool question_table_keep(QuestionTable *table, const Row *row, QuestionExtras *extras,
                         QuestionExtra *extra, Error *error);

/* Appends the headings of the columns that say nothing to a tagger, joined by commas. */
void question_table_unread(const QuestionTable *table, Buffer *out);
void question_table_free(QuestionTable *table);
