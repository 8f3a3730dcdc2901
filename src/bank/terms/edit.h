/* Adding, renaming, moving and merging a bank's terms, and what they count. */
#pragma once

#include "bank/bank.h"
#include "base/table.h"

/* Terms are given by id, name or alias. */
typedef struct {
    TermAction action;
    const char *annotator;
    const char *term;   /* not for adding or an undo */
    const char *name;   /* for adding and renaming */
    const char *target; /* the parent, or what the term is merged into; NULL or "" is the top */
    TermKind kind;      /* of a term that is added at the top */
} TermEdit;

/* Checks the change and commits it, and appends a sentence on what was done. An undo takes back
 * the latest change that stands, whoever made it; a term that questions have cannot be taken back.
 */
bool bank_edit_terms(Workspace *workspace, const char *bank, const TermEdit *edit, Buffer *done,
                     Error *error);

/* By term: the questions that have it or a term under it, each counted once; those that have
 * exactly it; and those of the first whose labels a person gave or confirmed, and decided on here.
 */
typedef struct {
    int questions, own, trusted, reviewed;
} TermCount;

/* `counts` has room for the taxonomy, and is zeroed. */
bool bank_count_terms(LoadedBank *loaded, TermCount *counts, Error *error);

/* Fills an empty table with the terms down to a level, from 1, in the tree's order. */
bool bank_terms_table(LoadedBank *loaded, int levels, Table *table, Error *error);

/* Fills an empty table: time, annotator, action, was, became, undone. */
void bank_term_history(const LoadedBank *loaded, Table *table);
