/* AdamW with gradient clipping and a running average of the weights. Matrices marked `orthogonal`
 * take Muon's steps instead.
 * Only rows that got a gradient are visited, so a large embedding table costs what a batch uses. */
#pragma once

#include "base/pool.h"
#include "nn/tape.h"

typedef struct {
    float rate, decay;
    float clip;      /* the largest gradient norm */
    float averaging; /* the share of the average that a step keeps; 0 for no average */
} AdamSettings;

typedef struct {
    AdamSettings settings;
    Params *params;
    int64_t steps;
    float *mean, *variance, *average; /* mirror the parameters */
    float *scratch;                   /* for the orthogonal steps; four times the parameters */
    int64_t *averaged_at;             /* by row: the step that `average` has reached */
} Adam;

/* The parameters must have their starting values. */
bool adam_init(Adam *adam, Params *params, AdamSettings settings, Error *error);
void adam_free(Adam *adam);

/* Sums the gradients of the pool's tapes, in order, applies them and clears them.
 * Returns false, having changed no weight, when a gradient is not finite. */
bool adam_step(Adam *adam, Tape *tapes, Pool *pool);

/* The weights to predict with: the up-to-date average, or the current ones. */
float *adam_result(Adam *adam);
