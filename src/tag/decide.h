/* From probabilities to the terms that are given. */
#pragma once

#include "tag/model.h"

/* The first verdict if it reaches its threshold, else the likeliest reason; -1 if none was learnt.
 */
int decide_verdict(const Taxonomy *taxonomy, const Tuning *tuning, const float *probability);

/* Fills a cleared result, whose lists go in its arena. */
bool decide_terms(const Wiring *wiring, const Tuning *tuning, const float *probability,
                  Tagging *tagging, Error *error);
