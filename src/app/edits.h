/* Every edit that a person can make to a dataset. Each is one durable change in its history, which
 * edit_undo takes back, also after a restart. Datasets, tests, questions and concepts go by their
 * names and ids, and students by the numbers that edit_find_student gives. */
#pragma once

#include "base/buffer.h"
#include "data/response.h"
#include "store/changes.h"

typedef struct {
    int64_t change; /* for edit_undo; 0 if nothing was any different */
    int64_t marks;  /* how many responses changed */
    char text[512]; /* what was done, in a sentence that names no student */
} EditResult;

/* `exact`: the id comes from a Log or a Catalog. One that a person has typed is refused if
 * students of several classes share it. `description`, such as "1 (Ann, 5A)", may be NULL. */
bool edit_find_student(Workspace *workspace, const char *dataset, const char *id, bool exact,
                       int *student, Buffer *description, Error *error);

typedef struct {
    int student;
    const char *question;
    /* Points, "3/5", 1 or 0, an option where the question has a key, "blank" or "absent". */
    const char *mark;
    /* Which response, where there are several: the nth from 1, or the one with this id. */
    int attempt;
    int64_t response;
} MarkEdit;

/* Changes, adds or removes one mark. `now`, if given, gets the response; its question is -1 for
 * none. */
bool edit_mark(Workspace *workspace, const char *dataset, const MarkEdit *mark, Response *now,
               EditResult *done, Error *error);

/* Says that the student missed the test, and removes their marks in it. */
bool edit_absence(Workspace *workspace, const char *dataset, const char *test, int student,
                  EditResult *done, Error *error);

/* The edits that give a question, a concept or a test a new text. */
typedef bool TextEdit(Workspace *workspace, const char *dataset, const char *subject,
                      const char *text, EditResult *done, Error *error);

/* The first two mark the question's responses again. Concepts are listed with ; between them. */
bool edit_key(Workspace *workspace, const char *dataset, const char *question, const char *key,
              EditResult *done, Error *error);
bool edit_full_marks(Workspace *workspace, const char *dataset, const char *question,
                     const char *full_marks, EditResult *done, Error *error);
bool edit_wording(Workspace *workspace, const char *dataset, const char *question, const char *text,
                  EditResult *done, Error *error);
bool edit_concepts(Workspace *workspace, const char *dataset, const char *question,
                   const char *concepts, EditResult *done, Error *error);

/* Giving a concept another's name merges the two. An empty strand is none. */
bool edit_concept_name(Workspace *workspace, const char *dataset, const char *concept,
                       const char *name, EditResult *done, Error *error);
bool edit_strand(Workspace *workspace, const char *dataset, const char *concept, const char *strand,
                 EditResult *done, Error *error);

bool edit_test_name(Workspace *workspace, const char *dataset, const char *test, const char *name,
                    EditResult *done, Error *error);
bool edit_test_date(Workspace *workspace, const char *dataset, const char *test, const char *date,
                    EditResult *done, Error *error);
bool edit_remove_test(Workspace *workspace, const char *dataset, const char *test, EditResult *done,
                      Error *error);

bool edit_merge_students(Workspace *workspace, const char *dataset, int from, int into,
                         EditResult *done, Error *error);

/* From that date on; without one, the student always was in the class. */
bool edit_class(Workspace *workspace, const char *dataset, int student, const char *class_name,
                const char *date, EditResult *done, Error *error);

/* Takes back that change, or with 0 the latest. Refuses if the dataset has been changed since.
 * Taking back the change that made the dataset deletes it. Call datasets_sweep afterwards. */
bool edit_undo(Workspace *workspace, const char *dataset, int64_t change, EditResult *done,
               Error *error);

/* Finds the latest change, and words in `done` the question to ask before undoing it. */
bool edit_undo_question(Workspace *workspace, const char *dataset, int64_t *change,
                        EditResult *done, Error *error);

/* ---- new_test.c ---- */

/* Every text may be NULL. Without a label, a question is Q1, Q2 and so on. */
typedef struct {
    const char *label, *text, *answer, *options;
    double full_marks; /* 0 for right or wrong */
    const char *const *concepts;
    int concept_count;
} NewQuestion;

/* Adds a test that nobody has sat yet, and the dataset if that is new. `time` is NaN for no date.
 */
bool edit_create_test(Workspace *workspace, const char *dataset, const char *name, double time,
                      const NewQuestion *questions, int count, EditResult *done, Error *error);

/* A test as a person types it. Each list has an entry for each question, with commas between; one
 * entry serves for all. `concepts` and `keys` may be empty, and so may `date`. */
typedef struct {
    const char *name, *date, *questions; /* how many; empty for as many as the lists have */
    const char *full_marks, *concepts, *keys;
} TypedTest;

bool edit_type_test(Workspace *workspace, const char *dataset, const TypedTest *test,
                    EditResult *done, Error *error);

/* Adds students from a list such as "1 Ann Abel, 2 Bob Best", with commas or line breaks between
 * them. A first word with a digit is an id; without one, the name is the id. */
bool edit_add_students(Workspace *workspace, const char *dataset, const char *list,
                       const char *class_name, EditResult *done, Error *error);
