/* Background work for panes. Several tasks may run at once. The top bar shows their progress and
 * time left, and `x` cancels one. */
#pragma once

#include "store/log_load.h"
#include "ui/app.h"
#include "ui/draw.h"

typedef struct Task Task;

typedef struct {
    const char *title; /* translated; copied */

    /* On a thread of its own, with a connection of its own. It must not touch the App or a pane. */
    bool (*work)(void *context, Workspace *workspace, Progress *progress, Error *error);

    /* On the interface's thread, exactly once, even if the task could not start or the program
     * is ending: free the context here. `error` is NULL on success; app_error shows it. */
    void (*done)(App *app, void *context, const Error *error);
    void *context;

    /* Optional. Points at the task while it runs, and is NULL again before `done`. A task that is
     * already there is abandoned. */
    Task **slot;

    const Log *log; /* optional: shared_log's, held until after `done` */
    bool view_only; /* it only computes something to show, so quitting need not ask */
    /* It usually ends within a frame, so task_start waits a moment and may call `done` itself.
     * It gets no connection. */
    bool brief;
} TaskSpec;

void task_start(App *app, TaskSpec spec);

/* Asks the work to stop. Quitting and a hang-up ask every task to STOP_PAUSE, and wait. */
void task_stop(Task *task, StopRequest request);

/* Cancels the task in the slot, if any, and empties the slot. Its `done` gets an ERROR_STOPPED
 * even if the work succeeds, so a late result is never taken for a fresh one. */
void task_abandon(Task **slot);

/* Whether `done` got that error, as opposed to a failure or the user's own cancelling. */
bool task_was_abandoned(const Error *error);

const Progress *task_progress(const Task *task);

/* Appends " 61% 12s", as far as those are known. */
void task_add_figures(const Task *task, Buffer *out);

/* The title, stage, bar and time left, in the middle of an area. */
void task_draw(const Task *task, Rect area);

/* Why a view is missing. ^L tries again: every pane then hears CHANGED_RETRY. */
void task_draw_failure(const Error *error, Rect area);
