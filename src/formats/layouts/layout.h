/* The ways in which files arrange their answers. A new layout is one file here, and one row of
 * LAYOUTS in layout.c. */
#pragma once

#include "formats/import/intake.h"

typedef struct {
    const char *name; /* for --format */

    /* Whether this row of intake->head is the layout's header, or its first row if it has none. */
    bool (*starts_at)(Intake *intake, int row);

    /* Reads from the file's first row; intake->header is the row that starts_at accepted. */
    bool (*read)(Intake *intake);
    bool file_per_student;
} Layout;

extern const Layout ASSISTMENTS_LAYOUT, DATASHOP_LAYOUT, EDNET_LAYOUT, PYKT_LAYOUT, MOODLE_LAYOUT,
    CANVAS_LAYOUT, TABLE_LAYOUT, SHEET_LAYOUT, TURNED_LAYOUT, BLOCKS_LAYOUT, MATRIX_LAYOUT,
    FORMS_LAYOUT, GRADESCOPE_LAYOUT, ZIPGRADE_LAYOUT, KAHOOT_LAYOUT, RIIID_LAYOUT, XAPI_LAYOUT;

/* The layout of the open file, or the one that the options name. Sets intake->header. */
const Layout *layout_choose(Intake *intake);

/* The roles of a row of the head, as the options map them. False when the map does not fit. */
bool layout_columns(const Intake *intake, int row, Columns *columns);

/* The same for the roles that say who a row is about, and when. They are guessed only within
 * `lead`, which is the start of intake->header. */
void layout_student_columns(const Intake *intake, const Row *lead, Columns *columns);

/* Whether the row has a student's id or name, and not the label of a total. */
bool layout_names_student(const Columns *columns, const Row *row);

/* Makes this column of intake->header, or the one that the user has mapped, the rows' totals, for
 * intake->checksum. Returns it; -1 is none. */
int layout_total(Intake *intake, int column);

/* Gives the role this column, unless the user has mapped it. */
void layout_prefer(const Intake *intake, Columns *columns, Role role, int column);

/* How many cells the row has, without the empty ones at its end. */
int row_width(const Row *row);

/* How many of the row's cells are not empty. */
int row_filled(const Row *row);

/* The same, with a merged cell counted once. */
int row_texts(const Row *row);
bool row_starts_text(const Row *row, int column);

/* Whether the cells from `first` on are all 0, 1 or missing. */
bool row_is_binary(const Row *row, int first);

/* The same for any numbers from 0 to 1. */
bool row_holds_shares(const Row *row, int first);

/* Whether a cell labels a row or column of totals, averages or ranks. Where it `may_be_name`, as
 * "Mean Sokha" is, all its words must say so. */
bool label_is_summary(const char *text, bool may_be_name);

/* A table with a row for each answer, which the layouts of several tools are. */
typedef struct LongTable LongTable;
struct LongTable {
    Columns columns;
    const char *separators; /* of concepts */
    const char *student;    /* of every row, where no column names one */
    const char *title;      /* of the assessment that the table is; NULL if it is none */
    double duration_unit;   /* in seconds; 0 for what the header says */
    bool plain;             /* no tool's: an empty mark may be a question left blank */
    Repeat repeat;

    /* May replace the row's cells, or clear `*wanted`, before the row is read. May be NULL. */
    bool (*adapt)(Intake *intake, LongTable *table, Row *row, bool *wanted);
    void *context;

    bool named;           /* while reading: some row has a question id */
    int64_t unnamed_line; /* and the first that has none */
};

/* With the usual columns of intake->header. */
LongTable long_table(const Intake *intake);

/* With only the columns that the user has mapped. */
LongTable long_table_mapped(const Intake *intake);
bool long_table_read(Intake *intake, LongTable *table);

/* One student's answers, as parallel lists; a list that is not given has no cells. */
typedef struct {
    Row questions, concepts, marks, times, repeats, masks, durations;
    bool escaped; /* as pyKT writes names: _ joins concepts, #### is an underscore, @@@@ a comma */
} Sequence;

bool sequence_read(Intake *intake, int student, const Sequence *sequence, bool continued);
