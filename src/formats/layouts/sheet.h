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
    int gains, losses; /* the marks above 0, and below it */
    int ones, scores;  /* the marks of 1, and those that are neither 0 nor 1 */
} CellCounts;

typedef struct {
    const Row *header;
    Columns columns;
    int width;
    int lists;                             /* of students, side by side and each `width` wide */
    Row describing[SHEET_DESCRIBING_ROWS]; /* without cells where the sheet has none */
    Row sections;                          /* the header's upper row, where it has two */
    CellCounts *tallies;
    bool after_student; /* while reading: the last row was one */
    bool students_seen; /* and some row was */
} Sheet;

/* Whether the sheet at intake->header numbers its questions, as a roll or a summary does not. */
bool sheet_lists_questions(const Intake *intake);

/* Whether the header is of something known not to be a question, such as a rank or a remark. */
bool sheet_is_other_column(const char *header);

/* Whether the header is a question's number, with or without words. */
bool sheet_is_numbered_question(const char *header);

/* Whether the cell labels the row of concepts. */
bool sheet_labels_concepts(const char *cell);

/* Adds the columns that are questions, and notes the others in the report. */
bool sheet_find_questions(Intake *intake, const Sheet *sheet, Grid *grid);
