/* What a student's past answers say about them, as features for evidence-irt. Past questions'
 * easiness is taken into account; that of the question in hand is not. */
#pragma once

#include "trace/parts/ability.h"

enum { EVIDENCE_ABILITY = 0, EVIDENCE_FEATURES = 40, OUTCOME_FEATURES = 3 };
enum { EVIDENCE_NOTES = 13 }; /* the first of a record's notes are taken by this and the filter */

/* `filter` holds the constants of the ability filter. */
void evidence_describe(const float *filter, const Recall *recall,
                       float features[EVIDENCE_FEATURES]);
void evidence_learn(const float *filter, const Recall *recall, float easiness,
                    const float *features, bool correct);

/* What an answer adds, given the features from before it. */
void evidence_outcome(float easiness, const float *features, bool correct,
                      float outcome[OUTCOME_FEATURES]);
