/* What a teacher prints and hands out, each as one HTML file. A student's part starts a new page
 * and names nobody else. `students` ascend, and have their cells in `mastery`. */
#pragma once

#include "insight/handouts/choose.h"

#include <stdio.h>

typedef struct {
    Insight *insight;
    const ClassMastery *mastery;
    const int *students;
    int count;
    FILE *out;
    Progress *progress;
} Handout;

/* A page for each student's parents. */
bool handout_reports(const Handout *handout, bool ranks, Error *error);

/* Each student's questions on which their latest try lost marks: in one test, or in all for -1. */
bool handout_mistakes(const Handout *handout, int test, Error *error);

/* A sheet for each student, and then all the answer keys. */
bool handout_practice(const Handout *handout, const QuestionPool *pool, int length, Error *error);

/* A quiz, and its key on a page of its own. */
bool handout_quiz(const Handout *handout, const char *title, const QuestionPool *pool,
                  const ChosenQuestions *quiz, Error *error);
