/* What the panes share: the current dataset, run and student. It follows the workspace, whoever
 * writes to it: this thread, a task or another process.
 *
 * A pointer from here lasts until the workbench next waits for input. A pane may keep one until
 * its `changed` hears of the matching bit, but its task and dialog callbacks should ask again. */
#pragma once

#include "insight/insight.h"
#include "ui/app.h"
#include "ui/draw.h"
#include "ui/key.h"

enum {
    CHANGED_WORKSPACE = 1, /* something was committed, so lists are worth reading again */
    CHANGED_DATASET = 2,   /* another is current, or shared_log gives something else */
    CHANGED_RUN = 4,       /* another is current, or it has other weights or another state */
    CHANGED_STUDENT = 8,
    CHANGED_NAMES = 16,    /* they were hidden or shown */
    CHANGED_PROGRESS = 32, /* a task started, moved on (at most four times a second) or ended */
    CHANGED_RETRY = 64,    /* the user asks again for whatever failed or was cancelled */
};

/* The current dataset's name; NULL in a workspace without any. At first, the newest. */
const char *shared_dataset(App *app);
void shared_choose_dataset(App *app, const char *name);

/* The current dataset in memory. The first call starts a task that loads it, and the result is
 * NULL until CHANGED_DATASET says that it has come. */
const Log *shared_log(App *app);

/* Keep a shared log alive beyond its turn as the current one. Both accept NULL. */
const Log *shared_hold(const Log *log);
void shared_release(const Log *log);

/* The research run whose forecasts the user has asked to see in place of measured mastery; as a
 * rule, NULL. */
const Run *shared_run(App *app);
void shared_choose_run(App *app, const char *name);

/* Unless the log is ready, draws why not: what to do next, the progress or the failure. Returns
 * whether it is ready. */
bool shared_draw_until_log(App *app, Rect area);

/* A number in shared_log, or -1. The choice survives reloading. */
int shared_student(App *app);
void shared_choose_student(App *app, int student);

/* While names are hidden, no pane shows a student's name or id. */
bool shared_names_hidden(const App *app);

/* By student of a shared log: the name, followed by the id where others have that name too. */
const char *const *shared_student_labels(const Log *log);

/* Appends the student's label, or a stand-in while names are hidden. */
void shared_add_student_name(const App *app, const Log *log, int student, Buffer *out);
