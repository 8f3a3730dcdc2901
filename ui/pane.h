/* A pane: one table of callbacks and one table of actions. This header brings in all that a
 * pane needs but its widgets. Everything here runs on the interface's thread, where nothing may
 * take longer than a frame (16 ms): slower work is a task. */
#pragma once

#include "base/i18n.h"
#include "base/numeric.h"
#include "ui/app.h"
#include "ui/dialogs/dialogs.h"
#include "ui/draw.h"
#include "ui/key.h"
#include "ui/shared.h"
#include "ui/task.h"

enum {
    ACTION_FOOTER = 1, /* the footer shows it while it is available, in the table's order */
    ACTION_WRITES = 2, /* it writes, exports or browses files, so --read-only refuses it */
};

/* The keys, the footer, the help, the `:` list and `ktlab keys` all come from these. Since the
 * list runs any action, none needs its letter. Taken everywhere: 1 to 7, F1 to F10, ? : q x H D R
 * ^C ^L ^P ^T ^Z; and by lists: arrows, j k / s S < >. Several rows may share a key: the first
 * that is available runs, and a pane's come before the workbench's. */
struct Action {
    int32_t key;                       /* 0: only in the list */
    const char *name;                  /* N_(); a word or two in lower case */
    const char *help;                  /* N_(); one sentence */
    void (*run)(App *app, void *self); /* NULL for a key that the pane's `key` handles */
    /* NULL, or a function that gives NULL when the action can run and otherwise a translated
     * sentence that says why not. It is asked for every frame. */
    const char *(*unavailable)(App *app, void *self);
    unsigned flags;
};

/* `self` is `size` bytes that start zeroed and stay in place. Only `draw` is required. */
typedef struct {
    const char *title;   /* N_() */
    const char *summary; /* N_(); the question that the pane answers */
    size_t size;
    const Action *actions; /* ended by {0} */

    /* Called before any other callback whenever there are CHANGED_ bits that the pane has not
     * heard of; the first time, with all of them. A hidden pane hears when it next shows. */
    void (*changed)(App *app, void *self, unsigned changes);
    void (*draw)(App *app, void *self, Rect area);

    /* Sees each key before the action tables do. Returns whether it used the key. */
    bool (*key)(App *app, void *self, const Key *key);

    /* Another pane has opened this one on something. */
    void (*open)(App *app, void *self, const Target *target);

    /* At exit, after every task has ended. Also for a pane that never showed. */
    void (*free)(void *self);
} Pane;

extern const Pane DATA_PANE, TRAIN_PANE, CLASS_PANE, STUDENT_PANE, CONCEPTS_PANE, TAG_PANE,
    REVIEW_PANE;
extern const Pane *const PANES[PANE_COUNT];

/* Moves the focus among a pane's parts on Tab and Shift-Tab, and then returns true. The mouse
 * also moves it, to the part under the pointer, and leaves the key for that part. Parts with an
 * empty area are skipped. */
bool pane_focus_key(int *focus, const Rect *parts, int count, const Key *key);
