/* Question banks: their questions, the labels that those came with, and what people decided. */
#pragma once

#include "base/buffer.h"
#include "base/names.h"
#include "base/progress.h"
#include "store/workspace.h"

enum { LABEL_CELLS = 5, BANK_NAME_SIZE = 512 };

/* A cell for each kind of term, as example_format writes it. Never NULL: "" is "not labelled". */
typedef struct {
    const char *cell[LABEL_CELLS];
} Labels;

#define NO_LABELS ((Labels){{"", "", "", "", ""}})

typedef struct {
    int64_t id; /* never reused */
    const char *name;
    const char *dataset;  /* whose questions it holds, under their own ids; "" for none */
    const char *taxonomy; /* JSON, as the bank began; see label_terms.h */
    int questions;
    int rankings;        /* how often its scores were computed */
    const char *created; /* UTC, ISO 8601 */
    int revision;        /* rises when its terms, or the stored questions, change */
    bool stale; /* its terms or the workspace's tagger have changed since the last ranking */
    const char *tagged_by; /* stamps what gave a dataset's bank its predicted labels */
    int applied;           /* how many of its decisions have reached the dataset */
} BankInfo;

typedef enum {
    DECISION_ACCEPT,  /* the labels shown were right */
    DECISION_CORRECT, /* they were wrong, and these are right */
    DECISION_BLIND,   /* labels given without seeing any */
    DECISION_SETTLE,  /* labels that end a disagreement */
    DECISION_SKIP,
    DECISION_NOTE,
    DECISION_EDIT, /* of the text */
    DECISION_UNDO,
    DECISION_KINDS,
} DecisionKind;

typedef struct Decision {
    const char *uid; /* random, and the same in every workspace that holds the decision */
    int number;      /* its place in the bank's `decisions` */
    int question;
    DecisionKind kind;
    const char *annotator, *note;
    const char *time;   /* UTC, ISO 8601, in milliseconds */
    Labels labels;      /* of the first four kinds */
    const char *undoes; /* the uid of the decision that an undo takes back */
    const char *text;   /* of an edit */
    int64_t batch;      /* shared by decisions that were made at once; else 0 */
    bool undone;
    struct Decision *next; /* on the same question, in time order */
} Decision;

/* What the last ranking found. */
typedef struct {
    float error, uncertainty; /* from 0 to 1; NaN without a model, or labels to doubt */
    Labels suggested;
    uint8_t sure[LABEL_CELLS]; /* of each suggested cell, in per cent; 0 where unknown */
    int twin;         /* the nearest near-duplicate, one with other labels if there is any; or -1 */
    float similarity; /* 0 without a twin, and NaN before any ranking */
} QuestionScore;

typedef struct {
    const char *id, *original_text;
    Labels original;
    const char *cells; /* of the user's own columns; see question_cell */
    size_t cells_size;
    const char *source; /* a file, a classifier or a person */
    bool predicted;     /* a classifier gave the original labels */

    /* The rest is filled in by loading. */
    const char *text; /* after any edits */
    Labels current;
    const Decision *decided; /* which gave the current labels; NULL while they are the original */
    Decision *history;
    QuestionScore score;
} BankQuestion;

/* A column that a bank's questions came with, and that holds no labels. */
typedef struct {
    const char *heading;
    const char *part; /* of a question, such as "answer", that it holds; "" for none */
} OwnColumn;

/* Terms are stored under keys that never change, and are shown under their present ids. Each
 * function turns a cell from one into the other, and its result lasts as long as the bank. */
typedef struct {
    const char *(*shown)(void *context, const char *stored);
    const char *(*stored)(void *context, const char *shown);
    void *context; /* NULL while keys and ids are the same */
} CellSpelling;

/* A bank in memory. Zeroed, it is empty. */
typedef struct {
    BankInfo info;
    CellSpelling spelling;
    ARRAY(OwnColumn) columns;
    Names ids; /* in the order of `questions` */
    ARRAY(BankQuestion) questions;
    ARRAY(Decision *) decisions; /* in the order that this workspace got them */
    int64_t last_decision;
    bool edited; /* some decision is an edit */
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
    const OwnColumn *columns; /* of the questions' cells; matched to the bank's by heading */
    int column_count;
    bool renews_cells; /* of questions that the bank has; else only their blank ones are filled */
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

/* Fills a Bank that has its `info`, and perhaps its `spelling`. Call it in the transaction that
 * found the bank. */
bool bank_load(Workspace *workspace, Bank *bank, Progress *progress, Error *error);

/* Adds to `columns` those of the bank with this id. */
bool bank_load_columns(Workspace *workspace, Bank *bank, Error *error);

/* The question's cell in one of the bank's own columns; "" where it has none. */
const char *question_cell(const BankQuestion *question, int column);

/* The labels as the bank stores them. */
Labels bank_stored_labels(const Bank *bank, const Labels *labels);

/* Reads the decisions made since the load. `*outdated` says that questions, terms or scores have
 * changed too, or that the bank is gone, which takes a new load. */
bool bank_refresh(Workspace *workspace, Bank *bank, bool *outdated, Error *error);

/* Safe on a zeroed Bank, and after a failed load. */
void bank_free(Bank *bank);

/* Commits all the decisions or none, and refreshes the bank. Those without a uid get one, a time
 * and a common batch; one whose uid the workspace has is passed over. */
bool bank_record(Workspace *workspace, Bank *bank, const Decision *decisions, int count,
                 Error *error);

/* Stores the `original` labels of these questions, which a tagger has given again, and its stamp.
 */
bool bank_save_predictions(Workspace *workspace, Bank *bank, const int *questions, int count,
                           const char *tagged_by, Error *error);

/* Notes, in the caller's transaction, that the loaded decisions have reached the dataset. */
bool bank_save_applied(Workspace *workspace, const Bank *bank, Error *error);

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

/* The model file that the workspace tags with; empty, or NULL, for the shipped one. Choosing
 * makes every ranking stale. */
bool labels_chosen_tagger(Workspace *workspace, Buffer *path, Error *error);
bool labels_choose_tagger(Workspace *workspace, const char *path, Error *error);
