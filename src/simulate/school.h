/* A simulated school, whose students' true knowledge is known.
 *
 * Concepts form strands and are taught in order. A student has a general ability, an aptitude for
 * each strand and concept, and rates of learning and forgetting; a few lose heart part-way.
 * Questions differ in difficulty, discrimination and popularity; some can be guessed, some need
 * two concepts, and a few are flawed. Each student depends on the seed and their number alone. */
#pragma once

#include "base/progress.h"

#include <stdio.h>

enum { CLASS_SIZE = 30 };

typedef struct {
    int students, answers; /* answers for each student */
    int questions, concepts;
    int seed;
    /* NULL, or two concepts for each question, the second -1 for none. Every concept must be the
     * first of some question. */
    const int (*question_concepts)[2];
} SchoolPlan;

typedef struct {
    int question;
    bool correct;
    int64_t time; /* seconds since 1970 */
} SchoolAnswer;

typedef struct School School;

School *school_create(const SchoolPlan *plan, Error *error);
void school_free(School *school);

/* The question's two concepts; the second may be -1. */
const int *school_concepts(const School *school, int question);

/* Lives through a student's term. The plan's number of answers, valid until the next call. */
const SchoolAnswer *school_attend(School *school, int student);

/* For the student who attended last, at the time of their last answer: the mean chance of
 * answering the concept's questions. */
double school_true_mastery(const School *school, int concept);

/* Writes the native table, with a time, a fold and a class. `truth`, if not NULL, gets
 * student,concept,mastery,answers for each concept that a student has answered. */
bool school_write(const SchoolPlan *plan, FILE *out, FILE *truth, Progress *progress, Error *error);
