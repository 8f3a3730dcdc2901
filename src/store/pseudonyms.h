/* Pseudonyms, for results that leave the school. */
#pragma once

#include "store/log_load.h"

/* Replaces every student's id and name in a Log that nothing else uses yet. A student always gets
 * the same pseudonym from one workspace. Students are renumbered in the order of their pseudonyms,
 * as the order of a class list would give them away; `*student`, if given, follows. */
bool pseudonyms_apply(Workspace *workspace, Log *log, int *student, Error *error);

/* The same for bare ids. Returns, by each new number, the old one. */
int *pseudonyms_replace(Workspace *workspace, Names *ids, Arena *arena, Error *error);
