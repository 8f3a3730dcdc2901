/* The Rasch fit of measure/rasch.h, on a model's items and training students. */
#pragma once

#include "measure/rasch.h"
#include "trace/model.h"

/* Fills `fit`, whose arrays the caller provides. Answers count as right or wrong. */
bool rasch_fit(const Vocabulary *vocabulary, const Sample *sample, RaschFit fit, Error *error);

/* The facts of an item that nobody has answered. */
void rasch_unseen(const Vocabulary *vocabulary, const float *concepts, int item,
                  float facts[FACTS]);
