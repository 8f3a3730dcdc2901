/* Near-duplicates within a bank. */
#pragma once

#include "bank/bank.h"
#include "text/similar.h"

/* An index of some of the bank's questions; its rows are positions in `questions`. */
SimilarIndex *twins_index(const LoadedBank *loaded, const int *questions, int count,
                          Progress *progress, Error *error);

/* Sets each question's twin: the nearest near-duplicate whose labels conflict with its own. */
bool twins_find(LoadedBank *loaded, Progress *progress, Error *error);
