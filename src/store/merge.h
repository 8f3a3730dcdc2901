/* Merging an import with the dataset that it joins. For staging.c and the merge_*.c files.
 *
 * The files were read as if nobody had touched the dataset, into a copy of its catalog and hidden
 * rows. Then, in this order:
 * 1. merge_students and merge_tests find what the files call by an old name, and who is forgotten;
 * 2. merge_questions keeps each edit by hand unless the files' own value has changed;
 * 3. merge_marks pairs the new rows with stored ones. A row without a pair stays. One with a pair
 *    is dropped, and updates the stored mark if it differs from what the files said before.
 * Nothing that others can see is written until merge_apply, and it removes no mark. */
#pragma once

#include "store/edits.h"
#include "store/staging.h"

/* One file or sheet. */
typedef struct {
    int64_t import, rows, fingerprint;
    const char *file;
    int assessment; /* in the catalog; -1 unless the part is a sheet */
    bool named, new_attempts;
    /* It has a student, and a question, that the dataset or an earlier part had. */
    bool known_student, known_question;
} MergePart;

/* A sheet of that time put the student in that class. */
typedef struct {
    int student;
    double time;
    const char *group;
} Sighting;

typedef struct {
    int assessment;   /* its stored number */
    const char *name; /* NULL to keep it */
    double time;      /* NaN to keep it */
} TestCorrection;

typedef struct {
    int student; /* in the catalog */
    int former;  /* the number that they had */
} ForgottenStudent;

/* A row of file_values. The item is a number, or else a concept. */
typedef struct {
    const char *field, *concept, *value;
    int number;
    bool outdated; /* the files now say something else */
} FileValue;

typedef struct {
    Workspace *workspace;
    int64_t dataset;
    Progress *progress;
    Catalog stored;   /* as it was; `catalog` has the same entries first, at the same indexes */
    Catalog *catalog; /* as the files have left it */
    Marker marker;
    double old_pass;
    ARRAY(MergePart) parts;
    ARRAY(Sighting) sightings;
    MergeReport *report;

    /* By the catalog's index: the entry that it stands for, or -1 for a forgotten student. */
    int *student_of, *question_of;
    ARRAY(int) test_of;
    ARRAY(ForgottenStudent) forgotten;
    bool redirected; /* some rows must be changed before they are paired */

    /* By question: how the new rows follow an edit that stays, and stored ones a new key. */
    Remarking *for_new, *for_stored;
    bool *paired;                 /* by question: some stored response to it is in the files */
    ARRAY(FileValue) file_values; /* sorted */
    ResponseRows file_marks;      /* by id */

    /* What merge_apply will write, beside the catalog. */
    ResponseRows updates; /* by id */
    ARRAY(TestCorrection) corrections;
    ARRAY(ClassMove) moves;
    bool rewrites; /* something that the dataset had will change */
    Arena storage;
} Merger;

/* ---- merge.c ---- */

bool merge_plan(Merger *merger, Error *error);

/* Publishes the parts and makes the changes. */
bool merge_apply(Merger *merger, DatasetChange *change, const char *report, Error *error);
void merge_free(Merger *merger);

/* Adds a line to the report. */
void merge_note(Merger *merger, const char *format, ...) PRINTF_LIKE(2);

/* Whether someone has set the field by hand, and the files still say what they said before.
 * If they say something new, the edit will be forgotten. */
bool merge_keeps_edit(Merger *merger, const char *field, int number, const char *concept,
                      const char *given);
FileValue *merge_file_value(const Merger *merger, const char *field, int number,
                            const char *concept);

/* The row of `rows`, which are sorted by id, with this id; or NULL. */
Response *merge_find_row(const ResponseRows *rows, int64_t id);
void merge_sort_rows(ResponseRows *rows);

/* Visits the hidden rows of a part. */
bool merge_scan_part(Merger *merger, const MergePart *part, ResponseVisitor *visit, void *context,
                     Error *error);

/* ---- the steps ---- */

bool merge_students(Merger *merger, Error *error);
bool merge_tests(Merger *merger, Error *error);
bool merge_questions(Merger *merger, Error *error);
bool merge_marks(Merger *merger, MergePart *part, Error *error);

/* The text, with a stand-in for the name of each forgotten student that the files list. */
const char *merge_hide_forgotten(Merger *merger, const char *text);

/* The stored assessment that a new one repeats under a corrected title or date, or -1. `alias` is
 * one that used to have its name. */
bool merge_find_twin(Merger *merger, int assessment, int alias, int *twin, Error *error);

/* The name without the date that tells it from a namesake. */
size_t merge_title_size(const char *name);
