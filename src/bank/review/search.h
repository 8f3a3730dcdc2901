/* Finding questions in a bank. A search is words, all of which must hold:
 *
 *   train            it is the id, or is in the text or one of the user's own cells
 *   "two trains"     the same for a phrase
 *   term:Fractions   the labels have this term, or one under it; suggested:NAME asks the model's
 *   status:predicted
 *   grade=5          the user's own column has this value, or none with "grade="
 *   -word            the word does not hold
 *
 * Capitals, full-width forms and spaces make no difference. */
#pragma once

#include "bank/bank.h"

/* The questions found, in the bank's order. NULL finds all. Free `*questions` whatever the outcome.
 */
bool bank_search(LoadedBank *loaded, const char *text, int **questions, int *count, Error *error);

/* Whether it asks for the model's suggestions. `text` may be NULL. */
bool search_needs_ranking(const char *text);

/* Fails where bank_search would refuse the search, without running it. */
bool bank_check_search(LoadedBank *loaded, const char *text, Error *error);

/* The one term with this id, name or alias, or -1 and an error. */
int bank_find_term(const LoadedBank *loaded, const char *name, Error *error);
