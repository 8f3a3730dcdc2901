/* What the answers say about each item, from a ridge-penalised Rasch model:
 *   logit = student + student on the concept set + concepts + the item's kin + item.
 * All the cross-fitting parts are fitted at once, side by side in vector registers. */
#pragma once

#include "trace/model.h"

enum {
    FACT_EASINESS,
    FACT_OWN,     /* the part of the easiness that is the item's alone */
    FACT_KIN,     /* the part beyond its concepts that it shares with its kin */
    FACT_DOUBT,   /* the variance of its own part */
    FACT_ANSWERS, /* how many, on a log scale */
    FACT_COMPANY, /* the mean ability of those who answered */
    FACT_SLOPE,   /* how much more than usual it favours able students */
    FACT_ECHO,    /* how much its residual follows that of the response before */
    FACT_CUE,     /* whether it tends to come after a right answer or a wrong one */
    FACTS,
};

typedef struct {
    float (*items)[PARTS][FACTS];
    float *concepts; /* the easiness of each known concept, and lastly of any other */
} RaschFit;

/* Fills `fit`, whose arrays the caller provides. */
bool rasch_fit(const Vocabulary *vocabulary, const Sample *sample, RaschFit fit, Error *error);

/* The facts of an item that nobody has answered. */
void rasch_unseen(const Vocabulary *vocabulary, const float *concepts, int item,
                  float facts[FACTS]);
