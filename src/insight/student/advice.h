/* What a student should practise, and what their next answer would change. */
#pragma once

#include "insight/mastery.h"

typedef struct {
    int concept, question;
    float mastery, p;
} Practice;

enum { MOST_PRACTICE = 5 };

typedef struct {
    int count;                     /* 0: every concept seen so far is secure */
    Practice items[MOST_PRACTICE]; /* weakest concept first */
} Advice;

/* For each weak concept, a question within reach, if possible one not yet answered correctly.
 * `mastery` is from mastery_of_student with the same `after`. */
bool advice_practise(Insight *insight, int student, int after, const StudentMastery *mastery,
                     Advice *advice, Error *error);

/* A concept's mastery, and what it would be after one more answer. */
typedef struct {
    float now, if_right, if_wrong;
    float low, high; /* the interval of `now` */
} WhatIf;

/* One for each of the concepts. `question` is the one answered next, or -1 for each concept's
 * usual one. */
bool advice_what_if(Insight *insight, int student, int after, const int *concepts, int count,
                    int question, WhatIf *what_ifs, Error *error);
