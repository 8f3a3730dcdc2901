/* Question banks: their questions, the labels that those came with, and what people decided. */
#pragma once

#include "base/buffer.h"
#include "base/names.h"
#include "base/progress.h"
#include "store/workspace.h"

enum { LABEL_CELLS = 3, BANK_NAME_SIZE = 512 };

/* The verdict, the categories and the labels, each as example_format writes it. Never NULL: ""
 * is "not labelled". */
typedef struct {
    const char *cell[LABEL_CELLS];
} Labels;

typedef struct {
    int64_t id; /* never reused */
    const char *name;
    const char *dataset;  /* whose questions it holds, under their own ids; "" for none */
    const char *taxonomy; /* JSON */
    int questions;
    int rankings;        /* how often its scores were computed */
    const char *created; /* UTC, ISO 8601 */
} BankInfo;

typedef enum {
    DECISION_ACCEPT,  /* the labels shown were right */
    DECISION_CORRECT, /* they were wrong, and these are right */
    DECISION_BLIND,   /* labels given without seeing any */
    DECISION_SETTLE,  /* labels that end a disagreement */
    DECISION_SKIP,
    DECISION_NOTE,
    DECISION_UNDO,
    DECISION_KINDS,
} DecisionKind;

typedef struct Decision {
    const char *uid; /* random, and the same in every workspace that holds the decision */
    int question;
    DecisionKind kind;
    const char *annotator, *note;
    const char *time;   /* UTC, ISO 8601, in milliseconds */
    Labels labels;      /* of the first four kinds */
    const char *undoes; /* the uid of the decision that an undo takes back */
    bool undone;
    struct Decision *next; /* on the same question, in time order */
} Decision;

/* What the last ranking found. */
typedef struct {
    float error, uncertainty; /* from 0 to 1; NaN without a model, or labels to doubt */
    Labels suggested;
    int twin;         /* the nearest near-duplicate with other labels, or -1 */
    float similarity; /* 0 without a twin, and NaN before any ranking */
} QuestionScore;

typedef struct {
    const char *id, *text;
    Labels original;
    const char *source; /* a file, a classifier or a person */
    bool predicted;     /* a classifier gave the original labels */

    /* The rest is filled in by loading. */
    Labels current;
    const Decision *decided; /* which gave the current labels; NULL while they are the original */
    Decision *history;
    QuestionScore score;
} BankQuestion;

/* A bank in memory. Zeroed, it is empty. */
typedef struct {
    BankInfo info;
    Names ids; /* in the order of `questions` */
    ARRAY(BankQuestion) questions;
    ARRAY(Decision *) decisions; /* in the order that this workspace got them */
    int64_t last_decision;
    Names words; /* each cell, source and annotator once */
    Arena storage;
} Bank;

/* Strings and arrays come from the arena. Oldest first. */
bool banks_list(Workspace *workspace, Arena *arena, BankInfo **banks, int *count, Error *error);
bool banks_find(Workspace *workspace, const char *name, Arena *arena, BankInfo *bank, Error *error);
bool banks_check_name(const char *name, Error *error);
bool banks_exists(Workspace *workspace, const char *name, bool *exists, Error *error);

typedef struct {
    const char *bank;     /* created if it is missing */
    const char *taxonomy; /* of a new bank */
    const char *dataset;  /* of a new bank; may be NULL */
    const BankQuestion *questions;
    int count;
    /* An id that the bank has with another text is an error, unless the question was `reworded`:
     * then the earlier wording keeps its decisions under the id "ID~NUMBER". */
    bool reworded;
    int added; /* the result */
} BankAddition;

/* Adds all the questions or none, in short transactions. One whose id and text the bank already
 * has is passed over, and keeps its labels. */
bool banks_add(Workspace *workspace, BankAddition *addition, Progress *progress, Error *error);

/* One commit hides the bank, and short ones then free its room. */
bool banks_delete(Workspace *workspace, const char *name, Progress *progress, Error *error);

bool bank_load(Workspace *workspace, const char *name, Bank *bank, Progress *progress,
               Error *error);

/* Reads the decisions made since the load. `*outdated` says that questions or scores have changed
 * too, or that the bank is gone, which takes a new load. */
bool bank_refresh(Workspace *workspace, Bank *bank, bool *outdated, Error *error);

/* Safe on a zeroed Bank, and after a failed load. */
void bank_free(Bank *bank);

/* Commits a decision, and refreshes the bank. Without a uid and a time, it gets new ones; with a
 * uid that the workspace has, nothing is added. Joins the caller's transaction, if there is one. */
bool bank_record(Workspace *workspace, Bank *bank, const Decision *decision, Error *error);

/* Stores every question's `score`, in short transactions. */
bool bank_save_scores(Workspace *workspace, Bank *bank, Progress *progress, Error *error);

/* "accept", "correct"...; marked for translation. */
const char *decision_name(DecisionKind kind);

/* Whether it stands, and gives labels. */
static inline bool decision_labels(const Decision *decision) {
    return !decision->undone && decision->kind <= DECISION_SETTLE;
}

bool labels_empty(const Labels *labels);
bool labels_equal(const Labels *a, const Labels *b);

/* Whether a person gave or confirmed the current labels. */
bool question_trusted(const BankQuestion *question);

/* Changes when a question or a decision comes, or a bank goes. */
bool labels_stamp(Workspace *workspace, int64_t *stamp, Error *error);

/* The model file that the workspace tags with; empty, or NULL, for the shipped one. */
bool labels_chosen_tagger(Workspace *workspace, Buffer *path, Error *error);
bool labels_choose_tagger(Workspace *workspace, const char *path, Error *error);
