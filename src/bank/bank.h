/* A bank with its taxonomy: what every part of reviewing starts from. One thread at a time. */
#pragma once

#include "bank/terms/replay.h"
#include "tag/examples.h"
#include "tag/tagger.h"

#include <string.h>

/* The source of labels that ktlab's own tagger gave. */
#define SOURCE_TAGGER "tagger"

/* The source of labels that were disputed when they were exported. They are stored as predicted. */
#define SOURCE_DISPUTED "disputed"

/* Goes before the heading of a user's column, if an export needs that heading for itself. */
#define RENAMED_PREFIX "imported_"

/* The functions that take no Error remember their first failure, for bank_ok. An open bank must
 * stay in place. */
typedef struct {
    Bank bank;
    const Taxonomy *taxonomy; /* as it now stands */
    TermChanges changes;
    ReplayedTerms terms;
    Names stored_cells; /* each is respelt once */
    ARRAY(const char *) shown_cells;
    Names parsed_cells; /* a bank has few distinct sets of labels, so each is parsed once */
    Examples parsed;
    Buffer scratch;
    bool failed;
    Error failure;
} LoadedBank;

bool bank_open(Workspace *workspace, const char *bank, LoadedBank *loaded, Progress *progress,
               Error *error);

/* A bank without questions, for reading and writing labels alone: a stored one, or any. */
bool bank_open_terms(Workspace *workspace, const char *bank, LoadedBank *loaded, Error *error);
bool bank_open_taxonomy(const char *json, LoadedBank *loaded, Error *error);

/* Reports the remembered failure, and forgets it. */
bool bank_ok(LoadedBank *loaded, Error *error);

/* Safe on a zeroed LoadedBank, and after a failed open. */
void bank_close(LoadedBank *loaded);

/* The question with this id, or -1 and an error. */
int bank_find(const LoadedBank *loaded, const char *id, Error *error);

static inline BankQuestion *bank_question(const LoadedBank *loaded, int question) {
    return &loaded->bank.questions.items[question];
}

/* Whether its labels are still those that ktlab's own tagger gave. */
static inline bool question_is_guess(const BankQuestion *question) {
    return !question->decided && question->predicted && !strcmp(question->source, SOURCE_TAGGER);
}

/* Tables always have a column for the first three kinds, and for the others if the bank has them.
 */
static inline bool bank_shows_kind(const LoadedBank *loaded, TermKind kind) {
    return kind < TERM_TOPIC || loaded->taxonomy->levels[kind];
}

/* From cells to terms, and back to cells in the taxonomy's order. Results last as long as the
 * loaded bank. Cells may hold names and aliases, and an unknown one is a failure. */
Example bank_terms(LoadedBank *loaded, const Labels *labels);
Labels bank_labels(LoadedBank *loaded, const Example *example);

/* The same for an example whose terms are those of any taxonomy, under their own ids. */
Labels bank_foreign_labels(LoadedBank *loaded, const Taxonomy *taxonomy, const Example *example);

/* The bank's labels for such an example. Terms pass by id, and one that it lacks is a failure. */
Labels bank_translate(LoadedBank *loaded, const Taxonomy *taxonomy, const Example *example);

/* A tagger's result in the bank's terms. A kind is not labelled if the bank lacks one of its terms.
 */
Labels bank_tagged(LoadedBank *loaded, const Taxonomy *taxonomy, const Tagging *tagging);

/* Adds a question's text to the examples, with these labels. */
bool bank_add_example(LoadedBank *loaded, int question, const Labels *labels, Examples *examples,
                      Error *error);

/* Whether one says of some term that it holds, and the other that it does not. */
bool bank_conflict(LoadedBank *loaded, const Labels *a, const Labels *b);

/* These append the terms' names in the language of the interface: of one kind, or of all, where
 * "AWP" goes without saying. */
void example_describe(const Taxonomy *taxonomy, const Example *example, Buffer *out);
void bank_describe_kind(LoadedBank *loaded, const Labels *labels, TermKind kind, Buffer *out);
void bank_describe(LoadedBank *loaded, const Labels *labels, Buffer *out);

/* The terms that say what a question is about: its topics, then its categories. `room` holds the
 * result. */
enum { MOST_SUBJECTS = 32 };
TermList subject_terms(const Taxonomy *taxonomy, TermList terms, int room[MOST_SUBJECTS]);
TermList tagging_subjects(const Tagging *tagging, int room[MOST_SUBJECTS]);

/* The tagger that the workspace has chosen, or else the shipped one. */
Tagger *bank_tagger(Workspace *workspace, Error *error);

/* Appends a text that changes when that tagger, or its file, does. */
bool bank_tagger_stamp(Workspace *workspace, Buffer *stamp, Error *error);

/* Checks the model file, then chooses it. NULL is the shipped one. */
bool bank_choose_tagger(Workspace *workspace, const char *path, Error *error);

/* What a question comes with, beside its text and labels. */
typedef struct {
    const char *cells; /* as a BankQuestion's */
    size_t cells_size;
    const char *classifier; /* that gave its labels, if its file says so; else NULL */
} QuestionExtra;

/* Zeroed, it is empty and ready. */
typedef struct {
    ARRAY(OwnColumn) columns;
    ARRAY(QuestionExtra) rows; /* by example */
    Arena storage;
} QuestionExtras;

void question_extras_free(QuestionExtras *extras);

typedef struct {
    const char *bank;    /* created if it is missing, with the examples' taxonomy */
    const char *dataset; /* may be NULL; the examples' ids are then this dataset's question ids */
    const char *source;  /* a file, a classifier or a person */
    bool predicted;      /* a classifier gave the labels */
    const QuestionExtras *extras; /* may be NULL */
    /* Optional. Its labels, marked as predicted, go to the examples that have none. */
    const Tagger *tagger;
    int labelled, added; /* the result: how many came with labels, and how many were new */
} BankSource;

/* Each example's id, or else a hash of its text. NULL when memory runs out. */
const char **bank_example_ids(const Examples *examples, Arena *arena);

/* Adds all the examples or none, under those ids. */
bool bank_add(Workspace *workspace, BankSource *intake, const Examples *examples,
              Progress *progress, Error *error);

/* Adds questions with the labels of the workspace's tagger, marked as predicted. `*added` counts
 * those that the bank lacked. `extras` may be NULL. */
bool bank_add_texts(Workspace *workspace, const char *bank, const char *const *texts, int count,
                    const QuestionExtras *extras, int *added, Progress *progress, Error *error);
