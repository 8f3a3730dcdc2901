/* The curve from ability to marks, and what one mark says about ability. */
#pragma once

#include "base/numeric.h"

/* If x is normal with mean m and this variance, the mean of sigmoid(x) is close to
 * sigmoid(m * flattening). 0.346 is (16 sqrt(3) / (15 pi))^2, which matches the logistic curve to
 * the normal one over its whole range. */
INLINE float logistic_flattening(float variance) {
    return 1 / sqrtf(1 + 0.346f * variance);
}

/* A share y of the marks has the likelihood p^y (1 - p)^(1 - y), where
 * p = guessing + (1 - guessing) sigmoid(z). */
typedef struct {
    float p;
    float slope;       /* of the log likelihood in z */
    float information; /* its expected curvature */
} MarkEvidence;

INLINE MarkEvidence logistic_evidence(float z, float guessing, float y) {
    float known = sigmoid(CLAMP(z, -12.0f, 12.0f)), p = guessing + (1 - guessing) * known;
    float unguessed = guessing > 0 ? known / p : 1;
    return (MarkEvidence){p, (y - p) * unguessed, p * (1 - p) * unguessed * unguessed};
}

INLINE float logistic_log_likelihood(float p, float y) {
    return (y > 0 ? y * logf(p) : 0) + (y < 1 ? (1 - y) * logf(1 - p) : 0);
}

INLINE float logit(float p) {
    return logf(p / (1 - p));
}

/* A variance that is there only by chance, and otherwise 0. */
typedef struct {
    float chance, variance;
} Jump;

/* What has been seen has the log likelihood slope * d - information * d^2 / 2 in the size d of the
 * jump. Returns the log odds, given that, that there was a jump. */
INLINE float jump_log_odds(Jump jump, float slope, float information) {
    float widening = 1 + jump.variance * information;
    return logit(jump.chance) + (slope * slope * jump.variance / widening - logf(widening)) / 2;
}

/* The variance of the one normal change that has the same posterior mean as a jump of this
 * variance and this posterior chance. */
INLINE float jump_allowance(float variance, float chance, float information) {
    return chance * variance / (1 + (1 - chance) * variance * information);
}
