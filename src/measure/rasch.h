/* What the answers say about each item, from a ridge-penalised Rasch model:
 *   logit = student + student on the concept set + concepts + the item's kin + item.
 * All the cross-fitting parts are fitted at once, side by side in vector registers.
 * The measurement model and evidence-irt both start from it. */
#pragma once

#include "base/pool.h"
#include "base/progress.h"
#include "data/log.h"

/* Student i is left out of the part i % RASCH_WHOLE, and nobody out of the part RASCH_WHOLE. */
enum { RASCH_WHOLE = 15, RASCH_PARTS };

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

/* Items are the questions to be measured, in the caller's own numbering. */
typedef struct {
    const Log *log;     /* for its questions' attributes */
    const int *item_of; /* by the log's question; `item_count` or more for one not measured */
    int item_count, concept_count, student_count;
    const char *const *ids;             /* by item */
    const int *concept_first, *concept; /* by item, as in a Log; each has at least one */
    const Responses *histories;         /* by student, on measured questions only */
    Pool *pool;
    Progress *progress;
} RaschData;

typedef struct {
    const int *at;
    int count;
} RaschGroups;

static inline RaschGroups rasch_concepts(const RaschData *data, int item) {
    const int *first = data->concept_first + item;
    return (RaschGroups){data->concept + first[0], first[1] - first[0]};
}

typedef struct {
    float (*items)[RASCH_PARTS][FACTS];
    float *concepts; /* the easiness of each concept, and lastly of any other */
} RaschFit;

/* Fills `fit`, whose arrays the caller provides. */
bool rasch_estimate(const RaschData *data, RaschFit fit, Error *error);
