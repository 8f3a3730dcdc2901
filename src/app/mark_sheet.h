/* One test as a teacher's mark book shows it: a row for each student, and a column for each
 * question. */
#pragma once

#include "base/table.h"
#include "store/responses.h"

typedef struct {
    Dataset dataset;
    Catalog catalog;
    int *students, student_count;   /* all of the catalog's, by class and then id */
    int *questions, question_count; /* the test's */
    double *full_marks;             /* by column; 0 for right or wrong */
    Response *cells; /* by row and column: the last response; its question is -1 for none */
    bool *absent;    /* by row: the test's roll lists them */
} MarkSheet;

/* Free it whatever the outcome. */
bool mark_sheet_load(Workspace *workspace, const char *dataset, const char *test, bool pseudonyms,
                     MarkSheet *sheet, Error *error);
void mark_sheet_free(MarkSheet *sheet);

static inline Response *mark_sheet_cell(const MarkSheet *sheet, int row, int column) {
    return &sheet->cells[(size_t)row * sheet->question_count + column];
}

static inline double mark_sheet_full_marks(const MarkSheet *sheet, int column) {
    return sheet->full_marks[column] > 0 ? sheet->full_marks[column] : 1;
}

/* Each is NaN without any mark. */
double mark_sheet_points(const MarkSheet *sheet, int row, int column);
double mark_sheet_total(const MarkSheet *sheet, int row);

void mark_sheet_table(const MarkSheet *sheet, Table *table);
