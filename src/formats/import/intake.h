/* What a layout reads rows from, and hands students, questions and answers to. The rules that all
 * layouts share are here: who is who, what counts as right, and which rows are one answer.
 * A function that fails fills intake->error and gives false or -1; the importer adds the place. */
#pragma once

#include "formats/cells/values.h"
#include "formats/import/checksum.h"
#include "formats/import/import.h"
#include "store/staging.h"

enum { HEAD_ROWS = 40, PREVIEW_ROWS = 5000, LISTED_ROWS = 10 };

/* Texts that stand for other texts. */
typedef struct {
    Names keys;
    ARRAY(const char *) meanings;
} Aliases;

void aliases_free(Aliases *aliases);

/* What one reading has shown that the next must know from its start. */
typedef struct {
    DateOrder dates;
    bool sort;          /* rows of one answer may lie far apart */
    Names topped;       /* questions */
    ARRAY(double) tops; /* the best mark given for each */
    bool tops_known;
    Names duplicates;    /* the numbers of the files that add nothing */
    Names copies;        /* and of the sheets that repeat earlier ones */
    bool named_by_sheet; /* a workbook has several tests under one title */
    bool samples;        /* a DataShop export may repeat its rows */
} FirstPass;

/* A student's or question's latest answer, to recognise its repeats. */
typedef struct {
    int other; /* the question, or the student */
    bool correct;
    double order;
    uint64_t concepts; /* a bit for each of the question's concepts that it was listed under */
} Latest;

typedef struct {
    Latest latest;
    uint64_t hash;
    bool unpadded;               /* this import writes the id without its zeros */
    int file;                    /* the last one that named the student, from 1 */
    int marked_file, assessment; /* where they last had a mark */
    uint64_t marks_hash;         /* of their marks in that file */
    struct {
        int file, assessment;
        uint64_t hash;
    } earlier; /* the same, of a workbook's earlier sheet */
} IntakeStudent;

typedef struct {
    Latest latest;
    uint64_t hash;
    uint64_t cell, concepts; /* the hash of its last cell of concepts, and that cell's bits */
    int file;                /* the last one that had a column for it, from 1 */
    bool seen;               /* in this import */
    bool described;          /* an earlier import gave it concepts */
    bool worded, weighed;    /* this import has given it text, and full marks */
    enum { KEY_UNSEEN, KEY_GIVEN, KEY_VARIES } key;
    int marked_file, last_sitting; /* where it last had a mark */
    int64_t marks;                 /* in that file */
} IntakeQuestion;

/* A student has marks in an assessment, or outside any (-1). */
typedef struct {
    int assessment, student;
} Sitting;

typedef struct {
    int assessment, question, student;
    double maximum, time, order;
} EmptyCell;

typedef struct {
    const ImportOptions *options;
    ImportReport *report;
    FirstPass *first_pass;
    Error *error;
    Staging *staging; /* NULL in a preview */
    bool again;       /* the files must be read once more, with first_pass */

    Catalog catalog, bank;
    bool bank_by_position;      /* it is a Q-matrix without ids */
    int bank_key, bank_maximum; /* its attributes for right answers and full marks, or -1 */
    int bank_strand, bank_options;
    Names bank_numbers;        /* its ids as bare numbers: "3" for "Q3" */
    ARRAY(int) numbered;       /* by those: the bank's question, or -1 for several */
    Aliases concept_names;     /* each way of writing a concept, or its number: its name */
    Aliases concept_spellings; /* by word_spelling: the name that was seen first */
    Aliases concept_parents;   /* by a concept's name: its parent, as the file of names writes it */
    Aliases class_names, class_spellings; /* as the first two, for classes */
    ARRAY(IntakeStudent) students;
    ARRAY(IntakeQuestion) questions;
    Names names;                           /* of students */
    ARRAY(int) bearer;                     /* by name: the student who has it, or -1 for several */
    bool namesakes;                        /* some student's id ends in their class */
    const char *map, *bank_map, *list_map; /* the options' map, parted by the file that it is for */
    bool in_companion[ROLE_COUNT];         /* the map's column may be a companion file's */

    /* The file being read. Each of a workbook's sheets counts as a file. */
    Rows *rows;
    int file; /* from 1 */
    Row head[HEAD_ROWS];
    int head_count, header; /* the header's place in `head`, once a layout is chosen */
    int64_t position;       /* rows given so far */
    int64_t headings;       /* rows that describe the others */
    int64_t line;           /* named in a message, unless 0 */
    const char *column;     /* likewise, unless NULL */
    bool rewound, file_per_student;
    bool glancing, cut; /* a preview reads few rows, and may not reach the end */
    Arena file_storage;
    DateReader dates;
    const char *guessed_date; /* the first whose day and month could be either way round */
    int64_t guessed_line;
    const char *assessment;
    double assessment_time;
    int numbered_students;
    const char *number_prefix;
    uint64_t fingerprint;
    int64_t answers;
    const char *cover; /* the title of a workbook's first sheet; NULL for none */
    bool *used;        /* by the header's column: the layout reads it */
    Checksum checksum;
    ARRAY(Sitting) sittings; /* these four are for blanks.c */
    ARRAY(EmptyCell) empty;
    int64_t sheet_marks;
    bool mostly_empty;
    int64_t skipped, skipped_lines[LISTED_ROWS];

    int last_student;
    double last_order;
    bool scored;           /* some marks were points */
    int64_t odd_numbers;   /* durations and counts that could not be read */
    ARRAY(Response) shown; /* for preview.c */
    Buffer id, concept, scratch, notes;
} Intake;

/* ---- intake_rows.c ---- */

/* Discards whatever is not published. */
void intake_free(Intake *intake);

/* Makes `rows` the file being read, and copies its first rows to `head`. */
bool intake_open(Intake *intake, Rows *rows);

/* Steps through the file from its first row. The importer checks for a failure afterwards. */
bool intake_next(Intake *intake, Row *row);
void intake_rewind(Intake *intake);

/* Steps past the header, so that intake_next gives what follows it. */
void intake_pass_header(Intake *intake);

/* A copy that lasts as long as the file. False when memory ran out. */
bool intake_keep_row(Intake *intake, const Row *row, Row *copy);

/* Refuses a row that was cut short or has cells beyond the header's. */
bool intake_check_width(Intake *intake, const Row *row, int width);

/* Counts a row that holds no answers: a total, a remark or the header again. */
void intake_skip(Intake *intake, const Row *row);

/* Fails with a question, unless the user has agreed already. */
bool intake_ask(Intake *intake, const char *format, ...) PRINTF_LIKE(2);

/* Adds a sentence to the report, unless it is there. */
void intake_note(Intake *intake, const char *format, ...) PRINTF_LIKE(2);

/* The same with a list of any length for the sentence's %s, unless it is empty. Frees the list. */
void intake_note_list(Intake *intake, const char *sentence, Buffer *list);

/* Notes the roles' columns, which are then used. */
void intake_note_columns(Intake *intake, const Row *header, const Columns *columns);

/* Says that the layout reads this column of the header, unless it is -1. Returns it. */
int intake_use(Intake *intake, int column);

/* Notes the header's columns that are not used, and the rows that were skipped. */
void intake_note_unread(Intake *intake);

/* The file's name without its folder, its extensions and a browser's " (2)". */
const char *intake_file_stem(Intake *intake);

bool intake_time(Intake *intake, const char *text, double *time);

/* From the row's time and date columns. */
bool intake_row_time(Intake *intake, const Columns *columns, const Row *row, double *time);

/* ---- intake_students.c ---- */

typedef struct {
    const char *id, *name, *group, *fold; /* NULL or "" for none */
    bool once;                            /* the layout has one row for each student */
} StudentCells;

/* Each gives the student's index in the catalog. */
int intake_student(Intake *intake, StudentCells who);
int intake_row_student(Intake *intake, const Columns *columns, const Row *row, bool once);

/* A student's name or id as a message may show it. */
const char *intake_shown(const Intake *intake, const char *text);

/* The next student of a file that has no ids. */
int intake_numbered_student(Intake *intake);

/* Prepares for the students that the catalog has already. */
bool intake_index_students(Intake *intake);

/* ---- intake_assessment.c ---- */

/* Says that the file is one assessment, which scopes its questions. `title` may be "". */
bool intake_assessment(Intake *intake, const char *title);

/* ---- intake_questions.c ---- */

/* The question's index in the catalog. `assessment` is NULL for the file's own, if it is one. */
int intake_question(Intake *intake, const char *assessment, const char *label);

/* In a log without question ids, the question that stands for these concepts. */
int intake_question_of_concepts(Intake *intake, const char *cell, const char *separators);

/* Adds a cell's concepts to the question's. They replace what an assessment's had before. */
bool intake_concepts(Intake *intake, int question, const char *cell, const char *separators);

/* What the key stands for, which is `meaning` if it is new. NULL when memory ran out. */
const char *intake_alias(Intake *intake, Aliases *aliases, const char *key, const char *meaning);

/* Prepares for the concepts that the catalog has already. */
bool intake_index_concepts(Intake *intake);

/* Says what a concept that files write as `text` is called, unless that is known. Returns its
 * name: the first of those that differ only as word_spelling ignores. */
const char *intake_name_concept(Intake *intake, const char *text, const char *name);

typedef struct {
    const char *at, *separators;
    bool bracketed;
} ConceptList;

ConceptList concept_list(const char *cell, const char *separators);

/* Puts the list's next concept, by its name if it has one, into intake->concept. */
bool intake_next_concept(Intake *intake, ConceptList *list);

/* Gives intake->concept to a question of the catalog or the bank. Returns its bit, or 0. */
uint64_t intake_add_concept(Intake *intake, Catalog *catalog, int question);

/* Each replaces what an earlier import gave the question, unless it is "". A key that differs from
 * row to row is not the question's. */
void intake_text(Intake *intake, int question, const char *text);
void intake_key(Intake *intake, int question, const char *key);

/* Notes a concept's parent, by its number or name. intake_give_parents hands them to the catalog.
 */
bool intake_set_parent(Intake *intake, const char *concept, const char *parent);
void intake_give_parents(Intake *intake);

/* Makes the strand the parent of the question's concepts. */
void intake_strand(Intake *intake, int question, const char *strand);

/* ---- intake_answers.c ---- */

typedef enum {
    REPEAT_MAYBE, /* the rows tell */
    REPEAT_NO,
    REPEAT_YES,         /* it lists the answer before it under another concept */
    REPEAT_BY_ORDER_ID, /* rows with one `order` are one answer */
} Repeat;

typedef struct {
    int student, question;
    Mark mark;
    Mark verdict;                /* right or wrong, where the file says so beside the points */
    double maximum, time, order; /* NaN where there is none */
    double duration, hints, attempts;
    const char *choice; /* what was chosen or written; "" for nothing */
    Repeat repeat;
    enum {
        POINTS_DOUBTFUL, /* the cells may be answers */
        POINTS_CERTAIN,
        POINTS_TOPPED, /* the best mark given is the full marks */
    } points;
    bool absent; /* from the whole assessment */
} Answer;

Answer answer_blank(void);

/* Takes the answer as listed under the concepts that its question was last given, and adds it to
 * the row of intake->checksum. */
bool intake_answer(Intake *intake, const Answer *answer);

/* Stores the answers that were set aside for sorting. */
bool intake_release(Intake *intake);
