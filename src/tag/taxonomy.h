/* What a tagger can say about a question: verdicts, categories, labels, topics and forms. Terms are
 * numbered in that order, and every other part of the tagger uses those numbers.
 *
 * Categories, labels and topics may each be a tree of any depth. A term comes before those under
 * it, so its subtree is the terms from itself to `end` - 1. A question that has a term has all of
 * the term's ancestors too. The shipped tree of topics has strands, topics and knowledge points. */
#pragma once

#include "base/buffer.h"
#include "base/names.h"

typedef enum {
    TERM_VERDICT,
    TERM_CATEGORY,
    TERM_LABEL,
    TERM_TOPIC,
    TERM_FORM,
    TERM_KINDS
} TermKind;

enum {
    VERDICT_AWP = 0, /* the first verdict accepts a question; the others are reasons, in order */
    MOST_TERMS = 5000,
    LONGEST_TERM_NAME = 1000, /* in bytes; an id may be a whole path */
};

enum { LEVEL_STRAND, LEVEL_TOPIC, LEVEL_POINT }; /* in the tree of topics */

#define PATH_JOINT " > "

typedef struct {
    const int *terms;
    int count;
} TermList;

typedef struct {
    const char *id, *english, *chinese; /* a missing name is the id */
    const char *quoted_id;              /* as JSON */
    const char **aliases;
    int alias_count;
    TermKind kind;
    int parent; /* -1 at the top */
    int level;  /* 0 at the top */
    int end;    /* the first later term that is not under this one */
    int grade;  /* in which it is usually taught, or 0 */
    int group;  /* terms of one group exclude each other, as verdicts and forms do; else -1 */
    TermList excludes; /* terms of any kind that cannot hold beside it, nor can those under them */
    bool alone;        /* a category that excludes all others */
    bool typed;        /* a verdict on word problems, which all have a category */
    bool untyped; /* a verdict on texts that are seldom word problems, and so need no category */
    bool options; /* the form of a question that has answer options */
} Term;

typedef struct {
    Term *terms;
    int count;
    int first[TERM_KINDS + 1]; /* the terms of kind k are first[k] to first[k + 1] - 1 */
    int levels[TERM_KINDS];    /* 0 for a kind without terms, 1 for a plain list */
    int group_count;
    bool bare;        /* categories alone, with no alias or group, as taxonomy_of_paths makes */
    const char *json; /* the source, which taxonomy_parse reads back */
    Names ids;        /* numbered as the terms */
    Names spellings;  /* each a kind's digit and a folded name */
    ARRAY(struct TermMeaning) meanings; /* by spelling */
    Arena storage;
} Taxonomy;

/* Each kind is a list of terms in any order, in which "parent" is another term's id. */
Taxonomy *taxonomy_parse(const char *json, Error *error);

/* A file of JSON, or an outline. NULL is the shipped taxonomy. */
Taxonomy *taxonomy_load(const char *path, Error *error);

/* A taxonomy of categories alone. A name such as "Number > Fractions > Adding" is a path: it makes
 * a term at each level, whose id is the path that far and whose name is its last part. */
Taxonomy *taxonomy_of_paths(const Names *paths, Error *error);

/* The same from one name or path a line. Indents, "#" headings, and numbers such as "2.1" give
 * the levels. */
Taxonomy *taxonomy_of_outline(const char *text, Error *error);

/* Appends a name to a path, without the characters that separate the names in a cell. */
void path_add_name(Buffer *path, const char *name);
void taxonomy_free(Taxonomy *taxonomy);

/* The terms that an id, a name or an alias stands for, whatever its case, width or spacing. A
 * compound alias gives several. An unknown name gives none, and so does one that two branches of a
 * tree share; a shared alias gives their nearest common ancestor. Kinds may share a name, and the
 * first kind that has it answers. */
TermList taxonomy_resolve(const Taxonomy *taxonomy, const char *name);

/* The same, but this kind answers first. */
TermList taxonomy_resolve_as(const Taxonomy *taxonomy, TermKind kind, const char *name);

/* The number of the term with exactly this id, or -1. */
int taxonomy_find(const Taxonomy *taxonomy, const char *id);

/* The number of the term that a term of another taxonomy names by its id, or -1. The tree of
 * topics and the forms match only their own kind. */
int taxonomy_match(const Taxonomy *taxonomy, const Term *foreign);

/* Whether two different terms cannot both hold for one question. */
bool taxonomy_excludes(const Taxonomy *taxonomy, int a, int b);

/* Whether a term is `ancestor` or lies under it. */
static inline bool taxonomy_within(const Taxonomy *taxonomy, int term, int ancestor) {
    return term >= ancestor && term < taxonomy->terms[ancestor].end;
}

static inline bool taxonomy_is_leaf(const Taxonomy *taxonomy, int term) {
    return taxonomy->terms[term].end == term + 1;
}

/* The term's ancestor at a level, or the term itself if it is no deeper. */
int taxonomy_at_level(const Taxonomy *taxonomy, int term, int level);

/* Appends the names from the top down to the term, in the language of the interface. */
void taxonomy_add_path(const Taxonomy *taxonomy, int term, Buffer *out);

/* The name in the language of the interface. */
const char *term_name(const Term *term);

/* "verdict", "categories", "labels", "topics" or "form": the kind's CSV header and JSON key. */
const char *term_kind_key(TermKind kind);

/* The kind's heading for people, translated. */
const char *term_kind_name(TermKind kind);

bool term_list_has(TermList list, int term);

/* Whether the list has the term or one of its ancestors. */
bool term_list_covers(const Taxonomy *taxonomy, TermList list, int term);

/* Appends the ids, joined by ";". */
void term_list_format(const Taxonomy *taxonomy, TermList list, Buffer *out);
