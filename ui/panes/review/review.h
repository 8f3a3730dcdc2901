/* The Review pane's state, shared by its files. */
#pragma once

#include "bank/review/decide.h"
#include "bank/review/queue.h"
#include "ui/derived.h"
#include "ui/panes/review/banks.h"
#include "ui/panes/review/trainer.h"
#include "ui/widgets/list.h"
#include "ui/widgets/text_view.h"

enum { ANNOTATOR_SIZE = 256, SEARCH_SIZE = 1024, QUEUE_COLUMNS = 6 };
enum { REVIEW_QUEUE, REVIEW_QUESTION, REVIEW_PARTS };

typedef struct {
    char name[BANK_NAME_SIZE]; /* "" when there is no bank */
    char search[SEARCH_SIZE];
    int64_t reloads; /* rises when the bank has changed in more than its decisions */
} BankRequest;

/* A bank as it was loaded. The interface's thread then keeps its decisions up to date. */
typedef struct {
    DerivedResult head;
    LoadedBank loaded;
    Orders orders;
    bool *found; /* by the search; NULL without one */
    int *queue;  /* the list's rows. A decided question stays until the queue is next filled */
} OpenBank;

typedef struct {
    BankRequest wanted;
    Derived loading;
    OpenBank *bank; /* NULL until it has come */
    Task *ranking;
    bool ranking_stopped; /* it failed or was cancelled, so it does not start again by itself */
    Task *following;      /* brings the bank's dataset into step */
    atomic_bool follow_wanted;
    Derived table;   /* of the open dialog */
    int64_t commits; /* that the pane has heard of */

    char annotator[ANNOTATOR_SIZE];
    QueueKind queue;
    ReviewProgress progress;
    struct {
        int64_t bank;
        int question;
        DecisionKind kind;
        ARRAY(int) questions; /* of a decision on all that are listed */
        bool suggested, removes;
        char term[LONGEST_TERM_NAME + 1]; /* an id */
    } pending;                            /* what the open dialog decides */

    ListColumn columns[QUEUE_COLUMNS];
    List list;
    TextView question;
    int focus;
    Rect parts[REVIEW_PARTS], tabs[QUEUE_KINDS];
    BankImporter importer;
    TaggerTrainer trainer;
} Review;

/* load.c */
void review_changed(App *app, void *self, unsigned changes);
void review_choose_bank(App *app, void *self, const char *name);
void review_rank(App *app, void *self);

/* Shows only the questions that a search finds; "" shows all. */
bool review_search(App *app, Review *review, const char *search, Error *error);

/* After a decision: brings the bank's dataset into step in the background. */
void review_decided(App *app, Review *review);

/* queue.c */

/* Fills the list afresh, and selects the question if it is there, or else the first. */
void review_fill(Review *review, int question);

/* Whether there is a queue to show: not while the bank loads, or is ranked for the first time. */
bool review_ready(const Review *review);
int review_selected(const Review *review); /* or -1 */

/* draw.c and question.c */
void review_draw(App *app, void *self, Rect area);
void review_draw_question(Review *review, Rect area);

/* decisions.c: actions on the selected question. */
void review_accept(App *app, void *self);
void review_take(App *app, void *self);
void review_edit(App *app, void *self);
void review_take_side(App *app, void *self);
void review_skip(App *app, void *self);
void review_note(App *app, void *self);
void review_undo(App *app, void *self);

/* Fixes what is being decided, since the list may change under a dialog. */
const BankQuestion *review_begin(Review *review, DecisionKind kind);

/* The bank that the open dialog is about, or NULL and an error. */
LoadedBank *review_pending_bank(Review *review, Error *error);

/* Commits that decision, with the labels, note or text of the choice. */
bool review_commit(App *app, Review *review, Choice choice, Error *error);

/* wording.c */
void review_edit_text(App *app, void *self);

/* many.c: actions on every question that is listed. */
void review_accept_all(App *app, void *self);
void review_take_all(App *app, void *self);
void review_add_to_all(App *app, void *self);
void review_remove_from_all(App *app, void *self);

/* Offers the terms of a kind, or with TERM_KINDS all, by their paths. `first` may be NULL, or an
 * item to come before them. review_picked_term gives the id in an item, and "" for that one. */
void review_pick_term(App *app, Review *review, const char *title, const Taxonomy *taxonomy,
                      TermKind kind, const char *first, Picked *picked);
const char *review_picked_term(const char *item);

/* tables.c: the bank's tables, which are computed in the background for a dialog. */
typedef enum { SHOW_AGREEMENT, SHOW_TERMS, SHOW_TERM_HISTORY } BankTableKind;

typedef struct {
    DerivedResult head;
    Table table;
    Taxonomy *taxonomy; /* of SHOW_TERMS; the pane's own may be older */
} BankTable;

/* Returns whether review->table.shown has changed. */
bool review_update_table(App *app, Review *review, BankTableKind kind);
void review_show_agreement(App *app, void *self);
void review_show_term_history(App *app, void *self);

/* terms.c */
void review_show_terms(App *app, void *self);
