/* A bank with its taxonomy: what every part of reviewing starts from. One thread at a time. */
#pragma once

#include "store/labels.h"
#include "tag/examples.h"
#include "tag/tagger.h"

/* The source of labels that ktlab's own tagger gave. */
#define SOURCE_TAGGER "tagger"

/* The functions that take no Error remember their first failure, for desk_ok. */
typedef struct {
    Bank bank;
    Taxonomy *taxonomy;
    Names parsed_cells; /* a bank has few distinct sets of labels, so each is parsed once */
    Examples parsed;
    Buffer scratch;
    bool failed;
    Error failure;
} Desk;

bool desk_open(Workspace *workspace, const char *bank, Desk *desk, Progress *progress,
               Error *error);

/* A desk without questions, for reading and writing labels alone. */
bool desk_open_taxonomy(const char *json, Desk *desk, Error *error);

/* Reports the remembered failure, and forgets it. */
bool desk_ok(Desk *desk, Error *error);

/* Safe on a zeroed Desk, and after a failed open. */
void desk_close(Desk *desk);

/* The question with this id, or -1 and an error. */
int desk_find(const Desk *desk, const char *id, Error *error);

static inline BankQuestion *desk_question(const Desk *desk, int question) {
    return &desk->bank.questions.items[question];
}

/* From cells to terms, and back to cells in the taxonomy's order. Results last as long as the
 * desk. Cells may hold names and aliases, and an unknown one is a failure. */
Example desk_terms(Desk *desk, const Labels *labels);
Labels desk_labels(Desk *desk, const Example *example);

/* The same for an example, or a tagger's result, whose terms are those of any taxonomy. */
Labels desk_foreign_labels(Desk *desk, const Taxonomy *taxonomy, const Example *example);
Labels desk_tagged(Desk *desk, const Taxonomy *taxonomy, const Tagging *tagging);

/* Adds a question's text to the examples, with these labels. */
bool desk_add_example(Desk *desk, int question, const Labels *labels, Examples *examples,
                      Error *error);

/* Whether one says of some term that it holds, and the other that it does not. */
bool desk_conflict(Desk *desk, const Labels *a, const Labels *b);

/* These append the terms' names in the language of the interface: of one kind, or of all, where
 * "AWP" goes without saying. */
void example_describe(const Taxonomy *taxonomy, const Example *example, Buffer *out);
void desk_describe_kind(Desk *desk, const Labels *labels, TermKind kind, Buffer *out);
void desk_describe(Desk *desk, const Labels *labels, Buffer *out);

/* The tagger that the workspace has chosen, or else the shipped one. */
Tagger *desk_tagger(Workspace *workspace, Error *error);

/* Checks the model file, then chooses it. NULL is the shipped one. */
bool desk_choose_tagger(Workspace *workspace, const char *path, Error *error);

typedef struct {
    const char *bank;    /* created if it is missing, with the examples' taxonomy */
    const char *dataset; /* may be NULL; the examples' ids are then this dataset's question ids */
    const char *source;  /* a file, a classifier or a person */
    bool predicted;      /* a classifier gave the labels */
    /* Optional. Its labels, marked as predicted, go to the examples that have none. */
    const Tagger *tagger;
    int labelled, added; /* the result: how many came with labels, and how many were new */
} Intake;

/* Adds all the examples or none. One without an id gets a hash of its text. */
bool desk_add(Workspace *workspace, Intake *intake, const Examples *examples, Progress *progress,
              Error *error);

/* Adds questions with the labels of the workspace's tagger, marked as predicted. `*added` counts
 * those that the bank lacked. */
bool desk_add_texts(Workspace *workspace, const char *bank, const char *const *texts, int count,
                    int *added, Progress *progress, Error *error);
