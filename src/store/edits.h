/* Edits to a stored dataset, each within an open change. Things are named by their stored numbers.
 *
 * An edit by hand notes what the files had said (the tables file_marks and file_values), and a
 * renaming notes the old name (the aliases), so that importing the same files again undoes nothing.
 */
#pragma once

#include "data/marking.h"
#include "store/changes.h"
#include "store/responses.h"

/* ---- edit_marks.c: these need CHANGES_MARKS ---- */

/* May change the response, or remove it by setting its question to -1. */
typedef bool ResponseRewriter(void *context, Response *response, Error *error);

/* Passes every response to `rewrite`, and what the files had said of the corrected ones.
 * Adds the responses that have changed to `*changed`. */
bool edits_rewrite(DatasetChange *change, ResponseRewriter *rewrite, void *context,
                   int64_t *changed, Error *error);

/* What the files had said of responses that were since corrected or removed, by id. A mark that was
 * added by hand had been blank. For one student, or for all with -1. */
bool edits_read_file_marks(Workspace *workspace, int64_t dataset, int student, ResponseRows *marks,
                           Error *error);

/* Replaces `before` by `after`; either is NULL for none. `assessment` is the question's, or -1. */
bool edits_set_mark(DatasetChange *change, const Response *before, const Response *after,
                    int assessment, Error *error);

/* Each puts the student on the test's roll, and the second removes their marks in it. */
bool edits_enrol(const DatasetChange *change, int assessment, int student, Error *error);
bool edits_set_absent(DatasetChange *change, int assessment, int student, int64_t *marks,
                      Error *error);

/* The number of a choice's text, which is added when new. */
bool edits_choice(Workspace *workspace, int64_t dataset, const char *text, int *number,
                  Error *error);

/* ---- edit_questions.c: these need CHANGES_QUESTIONS, and those about tests CHANGES_MARKS ---- */

typedef struct {
    int number;
    int assessment;     /* or -1 */
    double time;        /* the assessment's */
    const char *answer; /* NULL for none */
    double full_marks;  /* 0 where unknown */
} StoredQuestion;

/* Each fails for an unknown name. */
bool edits_find_question(Workspace *workspace, int64_t dataset, const char *id, Arena *arena,
                         StoredQuestion *question, Error *error);
bool edits_find_test(Workspace *workspace, int64_t dataset, const char *name, int *assessment,
                     Error *error);

/* The question's own, or else the maximum of its responses; 0 for none. */
bool edits_full_marks(Workspace *workspace, int64_t dataset, const StoredQuestion *question,
                      double *full_marks, Error *error);

/* The names of the fields in file_values. Concepts are listed with CONCEPT_BREAK between them. */
#define FIELD_TEXT "text"
#define FIELD_ANSWER "answer"
#define FIELD_FULL_MARKS "full_marks"
#define FIELD_CONCEPTS "concepts"
#define FIELD_STRAND "strand"
#define FIELD_CLASS "class"
#define CONCEPT_BREAK "\x1f"

/* Each sets the question's field, and the last two mark its responses again. */
bool edits_set_text(DatasetChange *change, int question, const char *text, Error *error);
bool edits_set_key(DatasetChange *change, const Marker *marker, const char *id, const char *key,
                   int64_t *marks, Error *error);
bool edits_set_full_marks(DatasetChange *change, const Marker *marker, const char *id,
                          double full_marks, int64_t *marks, Error *error);

bool edits_rename_test(DatasetChange *change, int assessment, const char *name, Error *error);

/* Responses with times of their own move by as much as the test does. */
bool edits_redate_test(DatasetChange *change, int assessment, double time, Error *error);
bool edits_remove_test(DatasetChange *change, int assessment, int64_t *marks, Error *error);

/* ---- edit_concepts.c: these need CHANGES_QUESTIONS ---- */

bool edits_set_concepts(DatasetChange *change, const QuestionConcepts *question, Error *error);

/* Giving a concept another's name merges the two. */
bool edits_rename_concept(DatasetChange *change, const char *concept, const char *name,
                          Error *error);
bool edits_set_strand(DatasetChange *change, const char *concept, const char *strand, Error *error);

/* ---- edit_students.c: these need CHANGES_STUDENTS, and merging CHANGES_MARKS ---- */

/* Fails if they have been forgotten or merged since their number was found. */
bool edits_need_student(const DatasetChange *change, int student, Error *error);

/* Gives `from`'s responses to `into`. Fails if the two have different marks in one test. */
bool edits_merge_students(DatasetChange *change, int from, int into, int64_t *marks, Error *error);

/* The student is in the class from `time` on; with NaN, they always were. */
bool edits_move_student(DatasetChange *change, int student, const char *group, double time,
                        Error *error);

/* Names the student for a person to check: "1 (Ann, 5A)". Fails, naming them all, if the id is
 * shared by students of several classes; "1 (5A)" then says which. */
bool edits_identify_student(Workspace *workspace, int64_t dataset, const char *id, int *student,
                            Buffer *description, Error *error);
