/* The Review pane's state, shared by its files. */
#pragma once

#include "bank/review/decide.h"
#include "bank/review/queue.h"
#include "ui/pane.h"
#include "ui/panes/review/banks.h"
#include "ui/panes/review/trainer.h"
#include "ui/widgets/list.h"
#include "ui/widgets/text_view.h"

enum { ANNOTATOR_SIZE = 256, QUEUE_COLUMNS = 5 };
enum { REVIEW_QUEUE, REVIEW_QUESTION, REVIEW_PARTS };

/* A bank as a task loaded it. */
typedef struct {
    LoadedBank loaded;
    Orders orders;
    int *queue; /* the list's rows. A decided question stays until the queue is next filled */
} OpenBank;

typedef struct {
    char name[BANK_NAME_SIZE]; /* of the bank that is wanted; "" when there is none */
    OpenBank *bank;            /* NULL until it has come */
    Task *task;                /* that loads or ranks it */
    bool failed;               /* loading did, with `failure` */
    Error failure;
    bool ranking_stopped; /* it failed or was cancelled, so it does not start again by itself */

    char annotator[ANNOTATOR_SIZE];
    QueueKind queue;
    ReviewProgress progress;
    struct {
        int64_t bank;
        int question;
        DecisionKind kind;
    } pending; /* what the open dialog decides */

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
void open_bank_free(OpenBank *bank);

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

/* agreement.c */
void review_show_agreement(App *app, void *self);
