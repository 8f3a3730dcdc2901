/* The files of an import, with each folder replaced by the tables in it. */
#pragma once

#include "formats/import/import.h"

/* Rewrites the options. A folder's files come in the order of the numbers in their names. Those
 * with the usual names of a question bank, a Q-matrix or concept names become the companions. */
bool folders_expand(ImportOptions *options, Arena *arena, Error *error);
