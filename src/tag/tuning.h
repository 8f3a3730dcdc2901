/* Fits each term's probability and threshold to rows that the model did not learn from. */
#pragma once

#include "tag/examples.h"
#include "tag/model.h"

typedef struct {
    const Taxonomy *taxonomy;
    int rows;
    float *logits;       /* [rows][terms] */
    signed char *truths; /* [rows][terms] */
    float *weights;      /* [rows] */
} HeldOut;

/* Turns the logits into probabilities. A term with few rows stays close to the base model's
 * tuning for it, if there is one, and otherwise to that of its kind. */
void tuning_fit(HeldOut *held, const Tagger *base, Tuning *tuning);
