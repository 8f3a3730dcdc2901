/* How far blind labels agree with others: Cohen's kappa. */
#pragma once

#include "bank/bank.h"
#include "base/table.h"

/* Fills an empty table: first, second, kind, term, questions, agreement, kappa, level.
 *
 * A blind label is paired with each other annotator's labels, and with the original ones under
 * their source's name. A pair has a row for each kind, in which a whole set of terms is one class.
 * A tree has a further row for each level above its last, where terms count as their ancestors
 * there. With `by_term`, also a row for each term that either used. Kappa is empty where both
 * always gave one and the same answer. */
bool bank_agreement(LoadedBank *loaded, bool by_term, Table *table, Error *error);
