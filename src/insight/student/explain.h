/* Why the model predicts what it does, in the terms of item response theory. */
#pragma once

#include "insight/mastery.h"

typedef struct {
    int dimension; /* from 0; shown from 1 */
    float alpha, theta, beta;
    float effect; /* on the logit: weight * alpha * (theta - beta) */
} IrtTerm;

/* The bias and the effects add up to the logit of p. */
typedef struct {
    float p, bias;
    bool known_question; /* false: training never saw it, and p rests on its concepts */
    int term_count;      /* 0 for a model without IRT terms */
    IrtTerm *terms;      /* most influential first */
    const char *reading; /* one sentence */
} Explanation;

/* The student's chance on the question, once their first `after` answers (or ALL_ANSWERS) are
 * known. For their answer number n, counted from 0, `after` is n. */
bool explain_prediction(Insight *insight, int student, int after, int question, Arena *arena,
                        Explanation *explanation, Error *error);

enum { MOST_TIES = 3 };

/* The concepts whose questions lean on a dimension more than other concepts' questions do. */
typedef struct {
    int count;
    int concept[MOST_TIES];
    float strength[MOST_TIES]; /* its mean alpha, less the mean over all concepts */
} DimensionTies;

/* One for each dimension of tracer_irt_scale. The same for every student, so keep it. */
bool explain_dimensions(Insight *insight, Arena *arena, DimensionTies **ties, Error *error);
