/* An annotator's decisions, and the state in which they leave a question. */
#pragma once

#include "bank/bank.h"

enum { LONGEST_NOTE = 4096 };

/* The name that was given, or else the login name. */
const char *annotator_or_login(const char *given);

typedef struct {
    const int *questions;
    int count;
    DecisionKind kind;
    const char *annotator;
    /* For correcting and settling, a NULL cell keeps the current one. Names and aliases are read,
     * and accepting needs none. */
    Labels labels;
    const char *note;         /* may be NULL, like the next three */
    const char *add, *remove; /* lists of terms to give each question, and to take from it */
    const char *text;         /* of an edit */
    bool suggested;           /* each question starts from its own suggestion */
} Choice;

/* Checks a decision on each of the questions, and commits them all or none. Among several, those
 * that would be left without labels, or with a model's "none", are passed over. `*made` counts the
 * others, and may be NULL. */
bool bank_decide(Workspace *workspace, LoadedBank *loaded, const Choice *choice, int *made,
                 Error *error);

/* Takes back the annotator's latest decision that still stands, with those that were made at once
 * with it, and returns it. `*count` says how many. */
const Decision *bank_undo(Workspace *workspace, LoadedBank *loaded, const char *annotator,
                          int *count, Error *error);

/* What accepting confirms: the current labels, or the suggested ones where there are none. */
const Labels *question_shown(const BankQuestion *question);

/* The current labels, with the suggestion in place of each kind that they label. */
Labels question_as_suggested(const BankQuestion *question);

/* How sure the model is of that, from 0 to 1: of the kind that it is least sure of. NaN if unknown.
 */
double question_sureness(const BankQuestion *question);

/* The annotator's latest decision of any kind that stands, or NULL. */
const Decision *question_last_word(const BankQuestion *question, const char *annotator);

/* The annotator's latest labels that stand, or NULL. */
const Decision *question_opinion(const BankQuestion *question, const char *annotator);

/* Whether the annotator's last word on it was to skip it. */
bool question_skipped(const BankQuestion *question, const char *annotator);

/* Whether someone's latest labels, given since it was last settled, go against the current; or it
 * came disputed, and nobody has decided it. */
bool bank_disputed(LoadedBank *loaded, const BankQuestion *question);

typedef enum {
    STATUS_UNLABELLED,
    STATUS_PREDICTED,
    STATUS_UNCHECKED, /* with a person's labels, as it came */
    STATUS_ACCEPTED,
    STATUS_CORRECTED,
    STATUS_LABELLED, /* it came without any */
    STATUS_DISPUTED,
    STATUS_KINDS,
} QuestionStatus;

QuestionStatus bank_status(LoadedBank *loaded, const BankQuestion *question);

/* "unlabelled", "predicted"...; marked for translation. */
const char *status_name(QuestionStatus status);

/* The status with that name, in English or translated; or -1. */
int status_named(const char *name);

typedef struct {
    int by_status[STATUS_KINDS];
    int reviewed; /* the last four together */
    int skipped;  /* by the annotator, and not reviewed */
} ReviewProgress;

ReviewProgress bank_progress(LoadedBank *loaded, const char *annotator);
