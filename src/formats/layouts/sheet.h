/* A teacher's grade sheet, once its rows and columns have been told apart. */
#pragma once

#include "formats/layouts/cell_counts.h"
#include "formats/layouts/grid.h"

typedef enum {
    SHEET_MAXIMA,
    SHEET_CONCEPTS,
    SHEET_KEYS,
    SHEET_TEXTS,
    SHEET_STRANDS,
    SHEET_LABELS, /* a second row of the header, or the questions' numbers */
    SHEET_DESCRIBING_ROWS,
    SHEET_STUDENT = SHEET_DESCRIBING_ROWS,
    SHEET_ASIDE, /* totals, remarks, the header again */
} SheetRow;

typedef struct {
    const Row *header;
    Columns columns;
    int width;
    int lists;                             /* of students, side by side and each `width` wide */
    Row describing[SHEET_DESCRIBING_ROWS]; /* without cells where the sheet has none */
    Row sections;                          /* the header's upper row, where it has two */
    CellCounts *tallies;
    Row counts; /* of right answers, where one such row follows all the students */
    int count_rows;
    int statistics;     /* rows that the first reading took for such by their numbers alone */
    bool surveyed;      /* that reading is over */
    bool holds_answers; /* a form wrote it, so no cell is a mark */
    bool after_student; /* while reading: the last row was one */
    bool students_seen; /* and some row was */
} Sheet;

/* The first cell that says who the row is about; sets whether no other says something else. */
const char *sheet_identity(const Sheet *sheet, const Row *row, bool *alone);
SheetRow sheet_kind_of_label(const Sheet *sheet, const char *label, bool alone);
bool sheet_repeats_header(const Sheet *sheet, const Row *row);

/* Whether the cell is full marks by its own words, as "5分" and "/5" are. */
bool sheet_says_maximum(const char *cell);

/* What the row just read is, in one of the lists that stand side by side. */
SheetRow sheet_next_kind(const Intake *intake, Sheet *sheet, const Row *row, int list);

/* Whether the sheet at intake->header numbers its questions, as a roll or a summary does not. */
bool sheet_lists_questions(const Intake *intake);

/* Whether its first rows have any marks, or keys for their answers. */
bool sheet_has_marks(const Intake *intake);

/* Whether the header is of something known not to be a question, such as a rank or a remark. */
bool sheet_is_other_column(const char *header);

/* Whether the header is a question's number, with or without words. */
bool sheet_is_numbered_question(const char *header);

/* Whether the cell labels the row of concepts. */
bool sheet_labels_concepts(const char *cell);

/* A column that may be a question. */
typedef struct {
    const char *label, *section;
    double maximum;
    int choices; /* the column of the answers that its marks are for, or -1 */
    bool numbered, wanted;
} Candidate;

/* Gives each column of marks the column of answers beside it, which is then no question. */
void sheet_pair_choices(const Sheet *sheet, Candidate *candidates);

/* Whether the column holds what students wrote, by its label. */
bool sheet_holds_choices(const char *label);

/* Sets whether the cells hold points lost. Beside points gained, those are only skipped. */
void sheet_find_direction(Intake *intake, const Sheet *sheet, Candidate *candidates,
                          QuestionGrid *grid);

/* Sets what an empty cell is in a sheet that has only crosses, or only ticks. */
bool sheet_find_one_sided(Intake *intake, const Sheet *sheet, QuestionGrid *grid);

/* Finds the column of totals among those that are no questions. */
void sheet_find_total(Intake *intake, const Sheet *sheet, const Candidate *candidates,
                      QuestionGrid *grid);

/* Adds the columns that are questions, and notes the others in the report. */
bool sheet_find_questions(Intake *intake, const Sheet *sheet, QuestionGrid *grid);
