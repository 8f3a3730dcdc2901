/* The index from a taxonomy's ids, names and aliases to its terms, for the files that build one. */
#pragma once

#include "tag/taxonomy.h"

/* In a tree, an id beats another term's name, and a name beats an alias. */
typedef enum { SPELT_ID, SPELT_NAME, SPELT_ALIAS } SpellingRank;

typedef struct TermMeaning {
    TermList terms;
    SpellingRank rank;
} TermMeaning;

/* The name without spaces, capitals or full-width forms; false if it is too long. */
bool spelling_fold(const char *name, char folded[static LONGEST_TERM_NAME + 1]);

/* Needs the terms' kinds and subtrees. In a plain list, a spelling of two terms is an error. */
bool spelling_add(Taxonomy *taxonomy, const char *name, TermMeaning meaning, Error *error);
