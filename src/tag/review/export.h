/* A bank as a file that importing reads back. */
#pragma once

#include "base/table.h"
#include "tag/review/desk.h"

/* Every question with its current labels, its status, the decision behind those labels, and its
 * original ones. `trusted_only` leaves out the unlabelled and those with a classifier's unconfirmed
 * labels. The table is empty and has its output set. In JSON, categories and labels are lists, and
 * what is not labelled has no key. */
bool desk_export(Desk *desk, bool trusted_only, Table *table, Progress *progress, Error *error);
