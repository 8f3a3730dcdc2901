/* Questions in memory with what is known of their terms, which may be all, some or nothing. */
#pragma once

#include "tag/taxonomy.h"

typedef struct {
    const char *id; /* the user's own; may be NULL */
    const char *text;
    TermList yes, no;          /* terms of any kind that are known to hold, and not to */
    bool complete[TERM_KINDS]; /* `yes` has every term of the kind that holds */
    float weight;              /* in training; 0 reads as 1 */
} Example;

/* With its taxonomy set and the rest zeroed, a set is empty and ready. */
typedef struct {
    const Taxonomy *taxonomy; /* not owned */
    ARRAY(Example) rows;
    /* By row, the number of a row that stands for it and its near-duplicates; not owned. When it
     * is NULL, training looks for them itself. */
    const int *families;
    Arena storage;
} Examples;

/* Adds a copy. Refuses a text that tagger_tag would, and terms that exclude each other. */
bool examples_add(Examples *examples, const Example *example, Error *error);

/* As examples_add, with the terms as people write them: for each kind a cell of ids, names or
 * aliases, joined by ";", "," or "|". NULL or a blank cell is "not labelled" and "-" is "none";
 * "!name" rules a term out, and a "?" in the list says that there may be more. A name of another
 * kind counts as if it stood in that kind's cell. An unknown name is an error. */
bool examples_add_named(Examples *examples, const char *id, const char *text,
                        const char *const cells[TERM_KINDS], Error *error);

/* Steps over the next name of such a cell and gives it, trimmed. False at the cell's end. */
bool example_next_name(const char **cell, Buffer *name);

/* Appends the cell that examples_add_named reads back. */
void example_format(const Taxonomy *taxonomy, const Example *example, TermKind kind, Buffer *out);
void examples_free(Examples *examples);

typedef enum { TRUTH_UNKNOWN = -1, TRUTH_NO, TRUTH_YES } Truth;

/* Whether the example gives no term below this one. */
bool example_ends_at(const Taxonomy *taxonomy, const Example *example, int term);

/* What the example says of a term, counting what its other terms exclude. A given term's ancestors
 * hold too, and if it ends at a branch, the terms below that are unknown. Labels are unknown where
 * the verdict is a reason against an AWP. */
Truth example_truth(const Taxonomy *taxonomy, const Example *example, int term);

/* The same for every term at once. */
void example_truths(const Taxonomy *taxonomy, const Example *example, signed char *truths);

/* The example's verdict, or -1. */
int example_verdict(const Taxonomy *taxonomy, const Example *example);
