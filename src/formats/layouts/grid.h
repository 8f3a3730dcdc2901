/* What the layouts with a row for each student and a column for each question share. */
#pragma once

#include "formats/layouts/layout.h"

typedef struct {
    int column;
    int question; /* in the catalog */
    const char *label;
    const char *key;            /* the right choice, where cells hold choices; else NULL */
    double maximum;             /* NaN when not given */
    bool binary;                /* 1 is right and 0 is wrong, whatever the question is worth */
    int choices, maxima, times; /* columns that say more about each mark, or -1 */
    bool ticked;                /* the sheet has only ticks, so an empty cell here is not right */
} GridColumn;

typedef struct {
    ARRAY(GridColumn) columns;
    RowSum *sums;  /* by question, for grid_check_counts; may be NULL */
    int total;     /* the column from layout_total */
    bool lost;     /* cells hold the points lost, and an empty one is full marks */
    bool crosses;  /* and only the wrong answers are marked, so full marks need not be known */
    bool certain;  /* the cells are known to be marks, and not answers */
    bool separate; /* the columns are separate pieces of work, and an empty one was not handed in */
} QuestionGrid;

/* Adds a question and returns it, or NULL. It moves when the next is added. */
GridColumn *grid_add(Intake *intake, QuestionGrid *grid, int column, const char *label,
                     double maximum);

/* Takes a student's answer to each question, and checks their total. Fails for a student of -1.
 * In an `unfinished` row, empty cells have yet to be marked. */
bool grid_read_row(Intake *intake, const QuestionGrid *grid, const Row *row, int student,
                   double time, bool unfinished);

/* Checks the answers read so far against a row that says how many students had each right. */
bool grid_check_counts(Intake *intake, const QuestionGrid *grid, const Row *row, const char *label);

/* Reads a tool's rows under intake->header, each of which is one attempt. */
bool grid_read_submissions(Intake *intake, const QuestionGrid *grid, const Columns *columns);

/* The text of the rows above `row` that have a title's few cells; "" for none. */
const char *grid_title(Intake *intake, int row);

/* A header without its full marks, as in "Q1 (5 pts)", "Q. 1 /5.00" or "第1题（5分）". With `bare`,
 * also "Q1 (5)". The maximum is NaN when there is none. */
const char *grid_label(Intake *intake, const char *header, bool bare, double *maximum);
