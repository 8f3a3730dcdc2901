/* Fits each term's probability and threshold to rows that the model did not learn from. */
#pragma once

#include "tag/examples.h"
#include "tag/model.h"

/* By row and column. A row that was not held out has no weight. */
typedef struct {
    const Wiring *wiring;
    const Example *examples;
    int rows, columns;
    float *logits;
    signed char *truths;
    float *weights;
} HeldOut;

/* What a term has before anything is fitted. */
Tuning tuning_usual(TermKind kind, KindRule rule);

/* Fills the tuning by term, and turns the logits into probabilities. A term with few rows stays
 * close to the tuning of its origin, if it has one, and otherwise to that of its kind. */
void tuning_fit(HeldOut *held, Tuning *tuning);
