/* Pseudonyms, for results that leave the school. */
#pragma once

#include "store/catalog.h"

/* Replaces every student's id and name in a Log that nothing else uses yet. A student always gets
 * the same pseudonym from one workspace. Students are renumbered in the order of their pseudonyms,
 * as the order of a class list would give them away; `*student`, if given, follows.
 * A test's title that has a student's name has their pseudonym instead. */
bool pseudonyms_apply(Workspace *workspace, Log *log, int *student, Error *error);

/* The same for bare ids. Returns, by each new number, the old one. */
int *pseudonyms_replace(Workspace *workspace, Names *ids, Arena *arena, Error *error);

/* The same for a Catalog, whose students keep their indexes. Returns each one's place in the order
 * of their pseudonyms; pseudonyms_rank gives only that, and changes nothing. */
int *pseudonyms_catalog(Workspace *workspace, Catalog *catalog, Error *error);
int *pseudonyms_rank(Workspace *workspace, Catalog *catalog, Error *error);
