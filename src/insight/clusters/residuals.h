/* What is left of the marks once the questions' ease, the students' general level and their
 * classes are taken out: a sparse table of students by columns, which are concepts or questions.
 * For insight/ alone. */
#pragma once

#include "base/random.h"
#include "insight/clusters/similarity.h"

/* Student s has the entries from first[s] up to first[s + 1]. */
typedef struct {
    int students, columns;
    size_t *first;
    int *column;
    float *value; /* with a variance of about 1 where nothing links the columns */
    float *level; /* a student's row is orthogonal to these, which make a unit vector */
} Residuals;

/* The arrays come from the arena. */
bool residuals_measure(const Log *log, Subject subject, Arena *arena, Residuals *residuals,
                       Progress *progress, Error *error);

/* Values that unrelated columns might have given: each with a random sign, and each row with its
 * general level taken out again. */
void residuals_scramble(const Residuals *residuals, Random *random, float *values);
