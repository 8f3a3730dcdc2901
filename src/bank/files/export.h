/* A bank as a file that importing reads back. */
#pragma once

#include "bank/bank.h"
#include "base/table.h"

/* Every question with its current labels, its status, the decision behind those labels, and its
 * original ones. `trusted_only` leaves out the unlabelled and those with a classifier's unconfirmed
 * labels. The table is empty and has its output set. In JSON, categories and labels are lists, and
 * what is not labelled has no key. */
bool bank_export(LoadedBank *loaded, bool trusted_only, Table *table, Progress *progress,
                 Error *error);
