/* What a tagger can say about a question: verdicts, categories and labels, read from JSON.
 * Terms are numbered in that order, and every other part of the tagger uses those numbers. */
#pragma once

#include "base/buffer.h"
#include "base/names.h"

typedef enum { TERM_VERDICT, TERM_CATEGORY, TERM_LABEL, TERM_KINDS } TermKind;

enum {
    VERDICT_AWP = 0, /* the first verdict accepts a question; the others are reasons, in order */
    MOST_TERMS = 5000,
};

typedef struct {
    const char *id, *english, *chinese; /* a missing name is the id */
    const char *quoted_id;              /* as JSON */
    TermKind kind;
    int group;    /* terms of one group exclude each other; the verdicts are one; else -1 */
    bool alone;   /* a category that excludes all others */
    bool untyped; /* a verdict on texts that are seldom word problems, and so need no category */
} Term;

typedef struct {
    const int *terms;
    int count;
} TermList;

typedef struct {
    Term *terms;
    int count;
    int first[TERM_KINDS + 1]; /* the terms of kind k are first[k] to first[k + 1] - 1 */
    int group_count;
    const char *json; /* the source, which taxonomy_parse reads back */
    Names spellings;
    ARRAY(TermList) meanings; /* by spelling */
    Arena storage;
} Taxonomy;

Taxonomy *taxonomy_parse(const char *json, Error *error);

/* NULL is the shipped taxonomy. */
Taxonomy *taxonomy_load(const char *path, Error *error);

/* A taxonomy of categories alone, for a flat set of labels. */
Taxonomy *taxonomy_flat(const Names *ids, Error *error);
void taxonomy_free(Taxonomy *taxonomy);

/* The terms that an id, a name or an alias stands for, whatever its case, width or spacing. A
 * compound alias gives several, and an unknown name none. */
TermList taxonomy_resolve(const Taxonomy *taxonomy, const char *name);

/* The number of the term with exactly this id, or -1. */
int taxonomy_find(const Taxonomy *taxonomy, const char *id);

/* The number of the term that a term of another taxonomy names by its id, or -1. */
int taxonomy_match(const Taxonomy *taxonomy, const Term *foreign);

/* Whether it is a bare list of categories, as taxonomy_flat makes. */
bool taxonomy_is_flat(const Taxonomy *taxonomy);

/* Whether two different terms cannot both hold for one question. */
bool taxonomy_excludes(const Taxonomy *taxonomy, int a, int b);

/* The name in the language of the interface. */
const char *term_name(const Term *term);

/* "verdict", "categories" or "labels": the kind's CSV header and JSON key. */
const char *term_kind_key(TermKind kind);

bool term_list_has(TermList list, int term);

/* Appends the ids, joined by ";". */
void term_list_format(const Taxonomy *taxonomy, TermList list, Buffer *out);
