/* A simulated term of weekly tests, in classes, whose students' true knowledge is known.
 *
 * Concepts are taught in order, and each test has the current one and some revision. A third of a
 * test is multiple choice, and the rest is marked step by step. The term also holds what a teacher
 * should find in it: see TermEvent. None of it follows the measurement model's equations. */
#pragma once

#include "base/arena.h"
#include "base/table.h"

enum { TERM_OPTIONS = 4 };

/* The first students of the first class have these numbers and these stories. */
typedef enum {
    TERM_COLLAPSES, /* in everything, over the last quarter of the term */
    TERM_IMPROVES,  /* all term */
    TERM_LONE_GAP,  /* is strong, but for the concept TermPlan.concepts / 2 */
    TERM_ABSENT,    /* misses most tests */
    TERM_EVENTS,
} TermEvent;

/* The last class is taught the second concept badly, and again just after half-term. The first
 * question of the half-term test has the wrong key. */
typedef struct {
    int students, class_size;
    int tests, questions; /* questions in each test */
    int concepts;
    int seed;
} TermPlan;

typedef struct {
    int concept, full_marks;
    bool multiple_choice;
    int right, key; /* options, from 0; the key is what the teacher marks by */
    int lure;       /* the wrong option that a misconception leads to */
    float difficulty, discrimination;
} TermQuestion;

/* Test t has the questions from t * plan.questions on. */
typedef struct {
    TermPlan plan;
    TermQuestion *questions;
} SchoolTerm;

/* What to call things. Each may be NULL, for c1, test1, class1, and no names or texts. */
typedef struct {
    const char *const *concepts, *const *tests, *const *classes, *const *students;
    const char *const *texts; /* by question */
} TermNames;

bool term_create(const TermPlan *plan, Arena *arena, SchoolTerm *term, Error *error);

/* Fills an empty table with the marks, as the native table has them. */
void term_list_marks(const SchoolTerm *term, const TermNames *names, Table *table);

/* Fills an empty table with student, concept and mastery: the share of marks that the student
 * would get at the last test on the concept's questions. */
void term_list_truth(const SchoolTerm *term, Table *table);
