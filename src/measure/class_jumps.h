/* Which of several classes jumped at a stage. levels.c gives the model. */
#pragma once

#include "measure/calibration.h"

typedef struct ClassTrack {
    float offset, variance; /* from the concept's shared level: m[c], and the variance of e[c] */
    float earlier;          /* the offset before this stage */
    float surprise, noise;  /* r[c] - m[c], and the variance of noise[c] */
    float jump;             /* the variance allowed for one */
    float hardness;         /* of the class's latest paper on the concept */
} ClassTrack;

/* `z` and `b` are those two's variances, without a jump. Adds the posterior mean of e[c] to each
 * track's `offset`, and updates its `variance` and `jump`. Returns the posterior mean of z with the
 * posterior variance of b, which is what stays unknown of every class's level. */
Gaussian class_jumps_filter(ClassTrack *tracks, int count, float z, float b);
