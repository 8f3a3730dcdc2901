/* A model's weights at full precision, and the steps of gradient descent on them. */
#pragma once

#include "base/random.h"
#include "tag/training_set.h"

typedef struct {
    const TrainingSet *set;
    const TagTraining *training;
    float *weights;                 /* [features, then links][width] */
    float *bias, *top;              /* laid out as a Tagger's */
    float *rates;                   /* by column: its share of the rate */
    bool apart[TERM_KINDS];         /* the kind learns "none" apart from the order of its terms */
    float joint_slopes[TERM_KINDS]; /* along all of such a kind's logits at once, of the last row */
    float *sums, *slopes;           /* [width], of the last row */
    signed char *truths;            /* by term, of the last row */
    int *features;                  /* those of the last row that were not left out */
    float *values;
    int count;
    Random random;
    Arena storage;
} Learner;

/* Free the learner whatever the outcome. */
bool learner_create(Learner *learner, const TrainingSet *set, const TagTraining *training,
                    Error *error);
void learner_free(Learner *learner);

/* Goes back to the weights that training starts from. */
void learner_reset(Learner *learner);

/* Leaves the row's logits in `sums`, and returns its loss. */
float learner_predict(Learner *learner, int row);

/* Learns from the row, with a share of its features left out. Returns its loss before. */
float learner_step(Learner *learner, int row, float rate, float left_out);

/* The weights in 8 bits each. */
Tagger *learner_export(const Learner *learner, const Tuning *tuning, Error *error);
