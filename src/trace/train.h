/* Creating runs and training them. */
#pragma once

#include "store/log_load.h"
#include "store/runs.h"

/* Zero or NULL means the default, except for `fold` and `seed`. */
typedef struct {
    const char *dataset;
    const char *model, *settings; /* see settings_parse */
    const char *name;             /* default: the model and the first free number */
    const char *experiment;
    const char *from;   /* a run whose model, settings and weights it starts from */
    const char *freeze; /* with `from`: see warm_start_freeze */
    Protocol protocol;
    int fold, seed, threads, exact_epochs;
} RunRequest;

enum { USUAL_SEED = 1, MOST_EXACT_EPOCHS = 100000 };

/* Checks everything that can be checked without reading the responses: names, settings, enough
 * students to split, and enough memory. Writes nothing. */
bool run_check(Workspace *workspace, const RunRequest *request, Error *error);

/* Spells out the model and every setting, which may be those of the run to start from. */
bool run_settle(Workspace *workspace, RunRequest *request, Arena *arena, Error *error);

/* Checks that the loaded dataset has students for each side of the request's split. */
bool run_check_split(const RunRequest *request, const Log *log, Error *error);

/* Checks that the run to start from, if any, has not learned from the answers to be held out. */
bool run_check_origin(Workspace *workspace, const RunRequest *request, const Log *log,
                      Error *error);

/* Checks the request and stores a queued run. Quick. Its strings come from the arena. */
bool run_create(Workspace *workspace, const RunRequest *request, Arena *arena, Run *run,
                Error *error);

/* Hears of each new point, on the training thread: about ten inside an epoch, and one with
 * validation figures at its end. They reach the workspace with the next checkpoint. */
typedef struct {
    void (*point)(void *context, const CurvePoint *point);
    void *context;
} RunWatcher;

/* Trains a queued run, or resumes a paused or cancelled one, to the same weights as if it had
 * never stopped. A stop request saves a checkpoint and ends with ERROR_STOPPED.
 * `log` may be the run's dataset, already loaded, or NULL. `watcher` may be NULL. */
bool run_train(Workspace *workspace, const char *name, const Log *log, const RunWatcher *watcher,
               Progress *progress, Error *error);

/* Marks a run that is not training as cancelled. */
bool run_cancel(Workspace *workspace, const char *name, Error *error);

/* Whether a teacher may be shown the run: it has weights, and its protocol is not leaky. */
bool run_is_trustworthy(const Run *run);
