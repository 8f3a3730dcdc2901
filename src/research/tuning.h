/* A search of one model's settings, on one fold's validation students, within a time budget.
 *
 * The first trial has the defaults, the next few are drawn at random, and after that two in three
 * are a step or two from the best so far. A trial is dropped at the end of an epoch if its best
 * validation AUC is below the median of the earlier trials' best at that epoch: the median
 * stopping rule of Golovin and others, 2017, on best values in place of running means.
 *
 * The trials are runs of an experiment whose name comes from the search's definition, so the same
 * request goes on where it stopped. The experiment is open, and shows no test figure, until the
 * search ends. */
#pragma once

#include "research/search_space.h"
#include "trace/train.h"

enum { USUAL_TUNING_SECONDS = 600, USUAL_TRIALS = 50, MOST_TRIALS = 1000 };

typedef struct {
    RunRequest base;      /* its settings are the fixed ones */
    const char *searched; /* see search_space_make */
    double seconds;       /* of training, all trials together */
    int trials;
} TuningRequest;

/* All are optional, and are called on the working thread. */
typedef struct {
    void (*started)(void *context, const Run *trial);
    void (*point)(void *context, const CurvePoint *point);
    void (*ended)(void *context, int number, const Run *trial);
    void *context;
} TuningWatcher;

/* "90s", "10m" or "2h"; a bare number is seconds. */
bool tuning_read_time(const char *text, double *seconds, Error *error);

/* What can be checked without reading the responses. Writes nothing. */
bool tuning_check(Workspace *workspace, const TuningRequest *request, Error *error);

/* `chosen` gets the best trial, with its strings in the arena. */
bool tuning_run(Workspace *workspace, const TuningRequest *request, const TuningWatcher *watcher,
                Arena *arena, Run *chosen, Progress *progress, Error *error);
