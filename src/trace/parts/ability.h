/* A Kalman filter on a student's ability: an overall part plus a part for each concept, which
 * drift, and a gain from practice. Its few constants are fitted to each dataset. */
#pragma once

#include "trace/parts/rasch.h"

enum {
    OVERALL_VARIANCE,
    CONCEPT_VARIANCE,
    OVERALL_DRIFT, /* the variance that a response adds */
    CONCEPT_DRIFT,
    NOVICE,   /* the offset before any practice of a concept */
    PRACTICE, /* the gain for each unit of log(1 + answers) */
    FILTER_CONSTANTS,
};

/* The first of a record's notes: its part's mean, and how far that part's variance has fallen. */
enum { NOTE_BELIEF, NOTE_SURE, FILTER_NOTES };

/* On the scale of the Rasch model. */
float ability_estimate(const float *constants, const Recall *recall);

/* `p` is the chance that the estimate gave a right answer. */
void ability_update(const float *constants, const Recall *recall, float p, bool correct);

/* Chooses the constants that best predict the start of the sample, given cross-fitted facts. */
bool ability_fit(float *constants, const Vocabulary *vocabulary, const Sample *sample, RaschFit fit,
                 Error *error);
