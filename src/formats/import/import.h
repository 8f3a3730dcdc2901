/* Reading a file of responses into a dataset, all or nothing. */
#pragma once

#include "base/buffer.h"
#include "base/table.h"
#include "formats/cells/dates.h"
#include "formats/import/columns.h"
#include "store/staging.h"

enum { LONGEST_NAME = 200 }; /* of a dataset, in bytes */

#define MAXIMUM_TOP (-1.0)
#define USUAL_PASS 0.6

/* What an empty cell is. By default, blanks.h decides. */
typedef enum { BLANKS_IF_SET, BLANKS_ZERO, BLANKS_SKIP } BlankRule;

/* What a grade sheet's numbers are. By default, its words and signs decide. */
typedef enum { CELLS_AS_SHOWN, CELLS_GAINED, CELLS_LOST } CellRule;

/* Only `files` and `name` are needed; zero is the default of the rest. */
typedef struct {
    const char *const *files; /* files or folders; "-" is standard input */
    int file_count;
    const char *name;
    const char *questions;     /* a question bank or Q-matrix */
    const char *concept_names; /* the names of numbered concepts */
    const char *students;      /* a class list */
    const char *format, *encoding, *sheet;
    const char *map;               /* "ROLE=COLUMN,questions.ROLE=COLUMN,students.ROLE=COLUMN" */
    const char *assessment, *date; /* instead of what the sheet says */
    double pass;                   /* the share of the maximum that is right; 0 is usual */
    double maximum;                /* where the file gives none; MAXIMUM_TOP: the best mark given */
    DateOrder dates;
    BlankRule blanks;
    CellRule cells;
    bool anonymous;    /* messages name no student */
    bool append;       /* to the dataset of that name */
    bool new_attempts; /* rows without times are all new, however like the stored ones */
    bool rehearsal;    /* the report says what would change, and nothing is stored */
    bool confirmed;    /* the user has agreed to the report's `question` */
} ImportOptions;

typedef struct {
    Dataset dataset;        /* afterwards; in a preview, only its counts */
    const char *layout;     /* its name for --format */
    const char *assessment; /* NULL for none */
    int64_t rows;           /* read from the files */
    int64_t added, right;   /* responses stored, and the right ones among those read */
    int64_t merged;         /* rows that listed one answer under another concept */
    int64_t blank;          /* cells that are no answer */
    int64_t left_blank;     /* responses that were set and left empty */
    int64_t file_rows, headings, skipped; /* all the rows, and those that hold no answers */
    MergeReport merge;                    /* with what the dataset had */
    Buffer changed_marks;                 /* the first of those, one a line */
    Buffer text;                          /* all of that and more in sentences, one a line */
    const char *question;                 /* set with a failure that `confirmed` would get past */

    /* For a preview. */
    Table sample; /* the first responses, as understood */
    Table grid;   /* a grade sheet's first students, with a column for each question */
    ARRAY(const char *) columns; /* the file's header, or its first row */
    int mapped[ROLE_COUNT];      /* each role's place in `columns`, or -1 */
    ARRAY(const char *) sheets;
    Arena storage;
    char unfinished[sizeof(Error)]; /* what failed after the marks were stored, or "" */
} ImportReport;

/* Sets `pass` from a percentage, and `maximum` from a number or "top". "" leaves the default. */
bool import_set_marking(ImportOptions *options, const char *pass, const char *maximum,
                        Error *error);

/* Refuses a name that no dataset may have. */
bool import_check_name(const char *name, Error *error);

/* The names that `format` takes; NULL after the last. */
const char *import_layout_name(int index);

/* Free the report whatever the outcome. */
bool import_run(Workspace *workspace, const ImportOptions *options, ImportReport *report,
                Progress *progress, Error *error);

/* Reads the start of the files as import_run would, and stores nothing. */
bool import_preview(const ImportOptions *options, ImportReport *report, Progress *progress,
                    Error *error);
void import_report_free(ImportReport *report);

/* Appends the reports of a dataset's imports, the newest first. */
bool import_history(Workspace *workspace, int64_t dataset, Buffer *text, Error *error);
