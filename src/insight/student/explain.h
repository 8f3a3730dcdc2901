/* Why a student's chance on a question is what it is, in the terms of item response theory. */
#pragma once

#include "insight/mastery.h"

typedef struct {
    const char *name; /* general ability, a strand, a concept, guessing; or a run's dimension */
    const char *kind; /* "general", "strand", "concept", "guessing"; "dimension" or "bias" */
    int dimension;    /* from 0, in the model's own order; -1 for a run's bias */
    float alpha, theta, beta; /* NaN for a run's bias */
    float effect; /* on the logit: alpha * (theta - beta), which a run's own weight multiplies */
    float own;    /* of a concept: the student's own strength or gap, which is part of theta */
} IrtTerm;

/* The effects add up to the logit of p. */
typedef struct {
    float p; /* the expected share of the marks */
    bool
        known_question; /* false: nobody's answer to it has been seen, so p rests on its concepts */
    int term_count;     /* 0 for a run without IRT terms */
    IrtTerm *terms;     /* general first; of a run, the most influential first */
    const char *reading; /* one sentence */
} Explanation;

/* The student's chance on the question, once their first `after` answers (or ALL_ANSWERS) are
 * known. For their answer number n, counted from 0, `after` is n. */
bool explain_prediction(Insight *insight, int student, int after, int question, Arena *arena,
                        Explanation *explanation, Error *error);

/* A row for each concept that the student has answered, on its usual question. Theta is their whole
 * ability there, general and strand included. It is always measured, also with a named run. */
typedef struct {
    int count;
    IrtTerm *terms;
    float *p; /* which is the mastery */
} ConceptBars;

bool explain_concepts(Insight *insight, int student, int after, Arena *arena, ConceptBars *bars,
                      Error *error);
