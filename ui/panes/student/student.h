/* The Student pane's state, for the files in this folder. */
#pragma once

#include "data/ease.h"
#include "insight/class/options.h"
#include "insight/student/advice.h"
#include "insight/student/explain.h"
#include "ui/panes/describe.h"
#include "ui/panes/measured.h"
#include "ui/widgets/list.h"

enum {
    PART_CONCEPTS,
    PART_MISTAKES,
    PART_ANSWERS,
    PART_TERMS,
    PART_PRACTICE,
    PART_STUDENTS,
    PART_COUNT
};

/* Where the user is looking. */
typedef struct {
    int student;
    int after;             /* how many answers are known, or ALL_ANSWERS */
    int concept, question; /* -1 in a request: whichever suits */
} StudentCursor;

/* All that the pane shows from one StudentCursor. */
typedef struct {
    DerivedResult head;
    StudentCursor at; /* its concept stays -1 for a question without any */
    int answer;       /* the place in their history of the answer that is explained, or -1 */
    int test_count, mistake_count;
    int *tests; /* those sat or missed, in order */
    size_t *mistakes;
    StudentMastery mastery;
    Advice advice;
    Timeline timeline;
    WhatIf what_if;
    Explanation explanation;
} Profile;

/* How one class answered. The request is its number in the TestResults. */
typedef struct {
    DerivedResult head;
    const Ease *ease;
    const QuestionAnswers *answers;
} Classmates;

typedef struct {
    App *app;
    const Log *log; /* shared_log's */
    Derived model, profile, classmates, curves;
    StudentCursor wanted;
    Buffer target[3]; /* ids of a student, concept and question, while the log loads */

    int focus;
    List lists[PART_COUNT];
    Rect areas[PART_COUNT];
    bool tests_shown;
    ListColumn student_columns[3], concept_columns[4], mistake_columns[3], term_columns[4],
        practice_columns[3];
    const int *offered; /* the questions in an open dialog; NULL for all */
    int offered_count;  /* 0 once they have gone */
} StudentPane;

/* What the pane shows, for the callbacks of its lists. */
static inline const Profile *profile_of(const void *pane) {
    return ((const StudentPane *)pane)->profile.shown;
}

/* profile.c */
extern const DerivedType PROFILE_TYPE, CLASSMATES_TYPE;
int student_class(const Profile *profile);

/* tests.c */
int student_test_in_view(const Profile *profile); /* or -1 */
void student_draw_tests(const StudentPane *pane, Rect box);
void student_bind_mistakes(StudentPane *pane);

/* pane.c: appends the name and class of the student on show. */
void student_add_name(const StudentPane *pane, Buffer *out);

/* knowledge.c: mastery, and what to practise. */
void knowledge_bind(StudentPane *pane);
void knowledge_draw_concepts(StudentPane *pane, Rect area);

/* timeline.c */
void timeline_draw(const StudentPane *pane, Rect area);

/* prediction.c */
void prediction_bind(StudentPane *pane);
void prediction_draw(StudentPane *pane, Rect area);

/* history.c: the students, one student's answers, and moving among them. */
void history_bind_students(StudentPane *pane);
void history_show_student(StudentPane *pane, int student);
void history_show_answer(StudentPane *pane, int position); /* past the last: today */
void history_step(StudentPane *pane, int direction, bool within_concept);
void history_step_test(StudentPane *pane, int direction);
