/* Near-duplicates within a bank. */
#pragma once

#include "bank/bank.h"
#include "text/similar.h"

/* An index of some of the bank's questions; its rows are positions in `questions`. NULL is all. */
SimilarIndex *twins_index(const LoadedBank *loaded, const int *questions, int count,
                          Progress *progress, Error *error);

/* Sets each question's twin: its nearest near-duplicate, or the nearest whose labels conflict with
 * its own if there is one. `families` gets, by question, the first of those that near-duplicates
 * lead to. */
bool twins_find(LoadedBank *loaded, int *families, Progress *progress, Error *error);

/* Joins the families of two questions, and returns the first of them all. Each starts as its own.
 */
int families_join(int *families, int a, int b);
