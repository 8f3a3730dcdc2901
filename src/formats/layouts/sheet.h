/* A teacher's grade sheet, once its rows and columns have been told apart. */
#pragma once

#include "formats/layouts/grid.h"

typedef enum {
    SHEET_MAXIMA,
    SHEET_CONCEPTS,
    SHEET_KEYS,
    SHEET_TEXTS,
    SHEET_LABELS, /* a second row of the header, or the questions' numbers */
    SHEET_DESCRIBING_ROWS,
    SHEET_STUDENT = SHEET_DESCRIBING_ROWS,
    SHEET_ASIDE, /* totals, remarks, the header again */
} SheetRow;

/* What a column's cells hold in the students' rows. */
typedef struct {
    int marks, others;
} Tally;

typedef struct {
    const Row *header;
    Columns columns;
    int width;
    Row describing[SHEET_DESCRIBING_ROWS]; /* without cells where the sheet has none */
    Row sections;                          /* the header's upper row, where it has two */
    Tally *tallies;
    bool after_student; /* while reading: the last row was one */
} Sheet;

/* Whether the header is of something known not to be a question, such as a rank or a remark. */
bool sheet_is_other_column(const char *header);

/* Adds the columns that are questions, and notes the others in the report. */
bool sheet_find_questions(Intake *intake, const Sheet *sheet, Grid *grid);
